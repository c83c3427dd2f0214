//! One player's latencies on a node with the default limits, while another client floods it.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio::time::{interval, sleep};

use crate::Bench;
use crate::client::{Connection, Request};
use crate::drive::{Made, percentile_ms};
use crate::server::Server;

const LENGTH: Duration = Duration::from_secs(15);
/// Keeps the player within the rate of a token.
const PAUSE: Duration = Duration::from_millis(50);

impl Bench<'_> {
    pub async fn fairness(&self) -> Result<()> {
        let node = Server::join_with_limits(self.dir)?;
        let mut setup = Connection::open(&self.server.address).await?;
        let mut tokens = Vec::new();
        for _ in 0..4 {
            tokens.push(post(&mut setup, "/v1/players", "", json!({"name": "Bench"})).await?.token);
        }
        let [player, host, guest, bots_host] = [0, 1, 2, 3].map(|it| tokens[it].as_str());
        let restless = restless_game(&mut setup, host, guest).await?;
        let own_turn = json!({"title": "dragonwood", "bots": ["greedy"], "first_seat": 0});
        for _ in 0..999 {
            post(&mut setup, "/v1/games", host, own_turn.clone()).await?;
        }
        println!("  p50 and p99 in ms of a move, the bot's answer to it, and the inbox");
        measure("quiet", &node, player).await?;

        for (name, route) in [("400 audits a second", "/audit"), ("400 reads a second", "")] {
            let mut flood = JoinSet::new();
            flood.spawn_local(ask_often(node.address.clone(), format!("{restless}{route}")));
            measure(name, &node, player).await?;
        }

        let mut streams = JoinSet::new();
        for _ in 0..200 {
            streams.spawn_local(follow(node.address.clone(), host.to_owned()));
        }
        measure("200 streams of 1,000 games", &node, player).await?;
        drop(streams);

        let clock = json!({"turn_seconds": 1, "on_timeout": "autoplay"});
        let busy =
            json!({"title": "dragonwood", "seats": 4, "bots": vec!["search"; 3], "clock": clock});
        for _ in 0..300 {
            post(&mut setup, "/v1/games", bots_host, busy.clone()).await?;
        }
        measure("300 games of `search` bots", &node, player).await?;
        println!("  the node's memory: {:.0} MiB", node.usage().mib);
        Ok(())
    }
}

async fn post(connection: &mut Connection, path: &str, token: &str, body: Value) -> Result<Made> {
    connection.json(Request { path, token, body: &body.to_string(), key: "" }).await
}

/// An open game of 1,000 events, half of them joins with 1 kB of entropy.
async fn restless_game(connection: &mut Connection, host: &str, guest: &str) -> Result<String> {
    let settings = json!({"title": "dragonwood", "seats": 3});
    let game = format!("/v1/games/{}", post(connection, "/v1/games", host, settings).await?.id);
    for time in 0..499 {
        let entropy = json!({"entropy": format!("{time:01000}")});
        post(connection, &format!("{game}/join"), guest, entropy).await?;
        post(connection, &format!("{game}/leave"), guest, json!({})).await?;
    }
    Ok(game)
}

/// Without a token, and without waiting for answers.
async fn ask_often(address: String, path: String) {
    let (mut ticks, mut asking) = (interval(Duration::from_micros(2500)), JoinSet::new());
    loop {
        ticks.tick().await;
        let (address, path) = (address.clone(), path.clone());
        asking.spawn_local(async move {
            let request = Request { path: &path, ..Request::default() };
            Connection::open(&address).await?.send(request).await.map(drop)
        });
    }
}

/// Connects again whenever it is refused.
async fn follow(address: String, token: String) -> Result<()> {
    let request = Request { path: "/v1/me/stream", token: &token, ..Request::default() };
    loop {
        match Connection::open(&address).await?.follow(request).await {
            Ok(stream) => stream.drain().await?,
            Err(_) => sleep(Duration::from_secs(1)).await,
        }
    }
}

async fn measure(name: &str, node: &Server, token: &str) -> Result<()> {
    let latencies = play_a_bot(&node.address, token, LENGTH).await?;
    let figures = latencies.map(|mut it| {
        format!("{:.1}, {:.1}", percentile_ms(&mut it, 0.5), percentile_ms(&mut it, 0.99))
    });
    println!("  {name}: {}", figures.join(" | "));
    Ok(())
}

/// Plays the first listed action against a bot, over and over. Gives the latencies of the moves, of
/// the bot's answers and of the inbox.
pub async fn play_a_bot(
    address: &str,
    token: &str,
    length: Duration,
) -> Result<[Vec<Duration>; 3]> {
    let mut connection = Connection::open(address).await?;
    let settings = json!({"title": "dragonwood", "bots": ["greedy"]});
    let (end, mut latencies) = (Instant::now() + length, [vec![], vec![], vec![]]);
    while Instant::now() < end {
        let id = post(&mut connection, "/v1/games", token, settings.clone()).await?.id;
        let act = format!("/v1/games/{id}/actions");
        let wait = format!("{act}?wait=30");
        let mut listed: Value =
            connection.json(Request { path: &wait, token, ..Request::default() }).await?;
        while Instant::now() < end && listed["status"] == "playing" {
            sleep(PAUSE).await;
            let body = json!({"action": listed["actions"][0]["action"]}).to_string();
            let steps =
                [(act.as_str(), body.as_str()), (&wait, ""), ("/v1/me/games?waiting=true", "")];
            for ((path, body), latencies) in steps.into_iter().zip(&mut latencies) {
                let sent = Instant::now();
                let answer = connection.send(Request { path, token, body, key: "" }).await?;
                latencies.push(sent.elapsed());
                if path == wait {
                    listed = serde_json::from_slice(answer)?;
                }
            }
        }
    }
    Ok(latencies)
}
