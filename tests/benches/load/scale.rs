//! The same load on a small archive and on a large one, side by side.

use std::time::Duration;

use anyhow::Result;

use crate::drive::{self, Style};
use crate::server::Server;
use crate::{Bench, PASS, PASSES, median};

const SIZES: [u32; 2] = [10_000, 100_000];
const READS: [&str; 2] = ["/v1/me/games?waiting=true", "/v1/games?status=open"];
const READ_PASS: Duration = Duration::from_secs(2);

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

        // Acting comes last, since each pass of it leaves more games in the inboxes.
        let mut rows = Vec::new();
        for path in READS.map(Some).into_iter().chain([None]) {
            for _ in 0..PASSES + 2 {
                for (Bench { server, pairs, scripts, .. }, passes) in &mut archives {
                    passes.push(match path {
                        Some(path) => {
                            drive::read(&server.address, pairs, path, READ_PASS).await?.p50_ms
                        }
                        None => {
                            drive::play(&server.address, pairs, scripts, Style::Act, PASS)
                                .await?
                                .p50_ms
                        }
                    });
                }
            }
            let [small, large] = [0, 1].map(|size| median(archives[size].1.drain(..)));
            rows.push((path.unwrap_or("acting"), small, large));
        }
        println!("  p50 with {} games, and with {}", SIZES[0], SIZES[1]);
        for (name, small, large) in rows {
            println!("  {name}: {small:.1} ms, {large:.1} ms, {:.2} ×", large / small);
        }
        let [small, large] = [0, 1].map(|size| archives[size].0.server.usage().mib);
        println!("  the server's memory: {small:.0} MiB, {large:.0} MiB");
        Ok(())
    }

    /// Leaves `games` games in all: for each pair one open and a few in play, and the rest finished.
    async fn fill(&self, games: u32) -> Result<()> {
        self.play(&self.server, Style::Act).await?;
        let mut connection = crate::Connection::open(&self.server.address).await?;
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
                .send(crate::Request {
                    path: "/v1/games",
                    token: &pair[0],
                    body: &script.create,
                    key: "",
                })
                .await?;
        }
        self.server.sql(&include_str!("clone.sql").replace(":games", &games.to_string())).await?;
        self.server.sql("VACUUM ANALYZE").await.map(drop)
    }
}
