//! The same load on a small archive and on a large one, side by side.

use std::time::Duration;

use anyhow::Result;

use crate::client::{Connection, Request};
use crate::drive::{self, Made, Style};
use crate::server::Server;
use crate::{Bench, PASS, PASSES, fairness, median};

const SIZES: [u32; 2] = [100_000, 1_000_000];
/// `{me}` is the caller, and `{rival}` the other player of their games.
const READS: [&str; 16] = [
    "/v1/me/games?waiting=true",
    "/v1/games?status=open",
    "/v1/games?status=finished",
    "/v1/games?title=adventure_land",
    "/v1/games?ruleset=rulebook",
    "/v1/games?seats=4",
    "/v1/games?since=2020-02-01",
    "/v1/games?until=2020-02-01",
    "/v1/games?player={rival}",
    "/v1/games?host={me}",
    "/v1/games?opponent={rival}",
    "/v1/games?winner={rival}",
    "/v1/players/{rival}",
    // The player who has a hundredth of all games.
    "/v1/players/cfcd2084-95d5-65ef-66e7-dff9f98764da",
    "/v1/leaderboards/dragonwood",
    "/v1/games",
];
const READ_PASS: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug)]
enum Work {
    Read(&'static str),
    /// One client waits for a bot's move, which is a job that is claimed, run and stored.
    BotsAnswer,
    Acting,
}

impl Bench<'_> {
    pub async fn scale(&self) -> Result<()> {
        let mut archives = Vec::new();
        for games in SIZES {
            let database = format!("archive_{games}");
            self.server.sql(&format!("CREATE DATABASE {database}")).await?;
            let server = Server::join(self.dir, &database)?;
            let archive = Bench { pairs: drive::register(&server.address).await?, server, ..*self };
            archive.fill(games).await?;
            archives.push((archive, Vec::new()));
        }
        self.server.sql("CHECKPOINT").await?;

        println!("  p50 with {} games, and with {}", SIZES[0], SIZES[1]);
        // Play comes last, since each pass of it leaves more games in the inboxes.
        for work in READS.map(Work::Read).into_iter().chain([Work::BotsAnswer, Work::Acting]) {
            for _ in 0..PASSES {
                for (archive, passes) in &mut archives {
                    passes.push(archive.p50_ms(work).await?);
                }
            }
            let [small, large] = [0, 1].map(|size| median(archives[size].1.drain(..)));
            println!("  {work:?}: {small:.1} ms, {large:.1} ms, {:.2} ×", large / small);
        }
        let [small, large] = [0, 1].map(|size| archives[size].0.server.usage().mib);
        println!("  the server's memory: {small:.0} MiB, {large:.0} MiB");
        Ok(())
    }

    async fn p50_ms(&self, work: Work) -> Result<f64> {
        let Self { server: Server { address, .. }, pairs, scripts, .. } = self;
        Ok(match work {
            Work::Read(path) => {
                let (mut connection, mut requests) = (Connection::open(address).await?, Vec::new());
                for pair in pairs {
                    let mut path = path.to_owned();
                    for (name, token) in ["{me}", "{rival}"].into_iter().zip(pair) {
                        let me = Request { path: "/v1/me", token, ..Request::default() };
                        path = path.replace(name, &connection.json::<Made>(me).await?.id);
                    }
                    requests.push((path, pair[0].clone()));
                }
                drive::read(address, requests, READ_PASS).await?.p50_ms
            }
            Work::BotsAnswer => {
                let [_, mut answers, _] = fairness::play_a_bot(address, &pairs[0][0], PASS).await?;
                drive::percentile_ms(&mut answers, 0.5)
            }
            Work::Acting => drive::play(address, pairs, scripts, Style::Act, PASS).await?.p50_ms,
        })
    }

    /// Leaves `games` games in all: for each pair one open and a few in play, and the rest finished.
    async fn fill(&self, games: u32) -> Result<()> {
        self.play(&self.server, Style::Act).await?;
        let mut connection = Connection::open(&self.server.address).await?;
        for (pair, script) in self.pairs.iter().zip(self.scripts) {
            for _ in 0..4 {
                drive::start_game(
                    &mut connection,
                    pair,
                    r#"{"title": "dragonwood", "first_seat": 0}"#,
                )
                .await?;
            }
            connection
                .send(Request { path: "/v1/games", token: &pair[0], body: &script.create, key: "" })
                .await?;
        }
        self.server.sql(&include_str!("clone.sql").replace(":games", &games.to_string())).await?;
        self.server.sql("VACUUM ANALYZE").await.map(drop)
    }
}
