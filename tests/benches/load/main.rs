//! The server under load, beside its baselines: `cargo bench --bench load [-- PART…]`.
//! `docs/performance.md` gives the method.

mod client;
mod drive;
mod fairness;
mod peers;
mod scale;
mod scripts;
mod seat;
mod server;

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use serde::Deserialize;

use self::client::{Connection, Request};
use self::drive::{Figures, Made, Pair, Style};
use self::scripts::Script;
use self::server::{Server, Usage};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PARTS: [&str; 7] = ["acting", "following", "replay", "storage", "idle", "scale", "fairness"];
const PASS: Duration = Duration::from_secs(5);
/// A figure and its baseline take turns this many times, and each is the median of its passes.
const PASSES: usize = 3;
const IDLE_STREAMS: usize = 10_000;

struct Bench<'a> {
    dir: &'a Path,
    server: Server,
    pairs: Vec<Pair>,
    scripts: &'static [Script],
}

fn main() -> Result<()> {
    let asked: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    ensure!(asked.iter().all(|part| PARTS.contains(&part.as_str())), "the parts are {PARTS:?}");
    let (_, most_files) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, most_files.min(1 << 20), most_files)?;
    // Not in /tmp, which can be in memory, where `fsync` costs nothing.
    let dir = tempfile::Builder::new()
        .prefix("fogwood-bench-")
        .permissions(Permissions::from_mode(0o755))
        .tempdir_in("/var/tmp")?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    tokio::task::LocalSet::new().block_on(&runtime, async {
        let server = Server::start(dir.path())?;
        let safe = "SELECT (current_setting('fsync') = 'on' AND current_setting('synchronous_commit') = 'on')::int::float8";
        ensure!(server.sql(safe).await? == 1.0, "commits do not wait for the disk");
        let (pairs, scripts) = (drive::register(&server.address).await?, scripts::write()?.leak());
        let bench = Bench { dir: dir.path(), server, pairs, scripts };
        // Warms everything up, and leaves finished games for the parts that read them.
        bench.play(&bench.server, Style::Act).await?;
        for part in PARTS.into_iter().filter(|part| asked.is_empty() || asked.iter().any(|asked| asked == part)) {
            println!("\n{part}");
            match part {
                "acting" => bench.acting().await?,
                "following" => bench.following().await?,
                "replay" => bench.replay().await?,
                "storage" => bench.storage().await?,
                "idle" => bench.idle().await?,
                "scale" => bench.scale().await?,
                _ => bench.fairness().await?,
            }
        }
        Ok(())
    })
}

fn median(figures: impl IntoIterator<Item = f64>) -> f64 {
    let mut figures = Vec::from_iter(figures);
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// A pass of play, and the microseconds of CPU that an action took in the server, in Postgres and
/// in the driver.
struct Pass(Figures, [f64; 3]);

/// Prints the medians, and gives that of the rate.
fn report(name: &str, passes: &[Pass]) -> f64 {
    let middle = |figure: fn(&Pass) -> f64| median(passes.iter().map(figure));
    let (rate, p50, p99) =
        (middle(|it| it.0.per_second), middle(|it| it.0.p50_ms), middle(|it| it.0.p99_ms));
    let [server, postgres, driver] =
        [0, 1, 2].map(|part| median(passes.iter().map(|pass| pass.1[part])));
    println!("  {name}: {rate:.0} actions/s, p50 {p50:.1} ms, p99 {p99:.1} ms");
    println!(
        "    CPU for each: server {server:.0} µs, Postgres {postgres:.0} µs, driver {driver:.0} µs"
    );
    rate
}

impl Bench<'_> {
    async fn play(&self, server: &Server, style: Style) -> Result<Pass> {
        let cpu = || {
            [server.usage(), Usage::of_postgres(self.dir), Usage::of(std::process::id())]
                .map(|usage| usage.cpu)
        };
        let before = cpu();
        let figures = drive::play(&server.address, &self.pairs, self.scripts, style, PASS).await?;
        let after = cpu();
        let each = [0, 1, 2].map(|part| {
            after[part].saturating_sub(before[part]).as_micros() as f64 / figures.count as f64
        });
        Ok(Pass(figures, each))
    }

    async fn acting(&self) -> Result<()> {
        let (mut baselines, mut acts, mut moves) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..PASSES {
            baselines.push(peers::pgbench(&self.server.url, PASS)?);
            acts.push(self.play(&self.server, Style::Act).await?);
            moves.push(self.play(&self.server, Style::Choose).await?);
        }
        let baseline = median(baselines);
        println!("  pgbench: {baseline:.0} commits/s");
        for (name, passes) in [("choosing from the last answer", moves), ("acting alone", acts)] {
            println!("    {:.2} × pgbench", report(name, &passes) / baseline);
        }
        Ok(())
    }

    async fn following(&self) -> Result<()> {
        let (mut in_memory, mut passes) = (Vec::new(), Vec::new());
        for _ in 0..PASSES {
            in_memory.push(peers::boardgame_io("memory", PASS * 2)?);
            passes.push(self.play(&self.server, Style::Follow).await?);
        }
        // Its matches slow down as their logs grow, so it needs long enough to finish some.
        let stored = peers::boardgame_io(&self.server.url, Duration::from_secs(90))?;
        let rate = report("acting, with both seats on streams", &passes);
        for (place, baseline) in [("on Postgres", stored), ("in memory", median(in_memory))] {
            println!("    {:.1} × boardgame.io {place} ({baseline:.0} moves/s)", rate / baseline);
        }
        Ok(())
    }

    /// A node that has just started replays each game once.
    async fn replay(&self) -> Result<()> {
        #[derive(Deserialize)]
        struct Page {
            games: Vec<Made>,
        }

        let cold = Server::join(self.dir, "fogwood")?;
        let mut connection = Connection::open(&cold.address).await?;
        for title in fogwood_engine::TitleId::ALL {
            let path = format!("/v1/games?status=finished&title={title}&limit=200");
            let page: Page = connection.json(Request { path: &path, ..Request::default() }).await?;
            let mut latencies = Vec::new();
            for Made { id, .. } in page.games {
                let sent = Instant::now();
                connection
                    .send(Request { path: &format!("/v1/games/{id}/replay"), ..Request::default() })
                    .await?;
                latencies.push(sent.elapsed());
            }
            let [p50, p99] = [0.5, 0.99].map(|share| drive::percentile_ms(&mut latencies, share));
            println!("  {title}, {} games: p50 {p50:.2} ms, p99 {p99:.2} ms", latencies.len());
        }
        Ok(())
    }

    /// Every table and index as play left it, with no vacuum but Postgres's own.
    async fn storage(&self) -> Result<()> {
        let tables = "SELECT sum(pg_total_relation_size(oid))::float8 FROM pg_class
            WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace";
        let actions = self
            .server
            .sql("SELECT count(*)::float8 FROM events WHERE entry->>'type' = 'acted'")
            .await?;
        let each = self.server.sql(tables).await? / actions;
        println!("  {each:.0} bytes an action, over {actions} actions");
        Ok(())
    }

    /// Both players of 5,000 games follow them, on a node that then serves a pass of play.
    async fn idle(&self) -> Result<()> {
        let node = Server::join(self.dir, "fogwood")?;
        let (mut connection, mut streams) = (Connection::open(&node.address).await?, Vec::new());
        for (pair, script) in
            self.pairs.iter().cycle().zip(self.scripts.iter().cycle()).take(IDLE_STREAMS / 2)
        {
            let path = drive::start_game(&mut connection, pair, &script.create).await? + "/stream";
            for token in pair {
                let request = Request { path: &path, token, ..Request::default() };
                streams.push(Connection::open(&node.address).await?.follow(request).await?);
            }
        }
        report("acting meanwhile", &[self.play(&node, Style::Act).await?]);
        let metrics = connection.send(Request { path: "/metrics", ..Request::default() }).await?;
        let open = format!("\nfogwood_followers {IDLE_STREAMS}\n");
        ensure!(String::from_utf8_lossy(metrics).contains(&open), "some streams were closed");
        let (mib, postgres) = (node.usage().mib, Usage::of_postgres(self.dir).mib);
        println!("  {IDLE_STREAMS} streams: {mib:.0} MiB in the server");
        println!("    Postgres, which holds nothing for a stream: {postgres:.0} MiB");
        Ok(())
    }
}
