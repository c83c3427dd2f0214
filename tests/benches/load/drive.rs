//! Closed-loop load: each connection has one request in flight.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use futures_util::future::try_join_all;
use serde::Deserialize;
use tokio::task::spawn_local;

use crate::client::{Connection, Request};
use crate::scripts::Script;
use crate::seat::Seat;

pub const CONNECTIONS: usize = 64;
const WARM_UP: Duration = Duration::from_secs(1);

/// The tokens of two players, who play one game at a time.
pub type Pair = [String; 2];

/// How a pair plays.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Posts each action on one connection, without asking what is legal.
    Act,
    /// Each [`Seat`] has a connection, and finds its next action in its last answer.
    Choose,
    /// As `Act`, but both seats follow the game's stream, and play goes on once both have the event.
    Follow,
}

/// The latencies of what succeeded within a stretch of time.
pub struct Sample {
    from: Instant,
    until: Instant,
    latencies: RefCell<Vec<Duration>>,
}

pub struct Figures {
    pub per_second: f64,
    pub p50_ms: f64,
    pub p99_ms: f64,
    /// Those of the warm-up too.
    pub count: usize,
}

impl Sample {
    fn new(length: Duration) -> Rc<Self> {
        let from = Instant::now() + WARM_UP;
        Rc::new(Self { from, until: from + length, latencies: RefCell::default() })
    }

    /// Notes a success, and says whether to go on.
    fn note(&self, sent: Instant, now: Instant) -> bool {
        if (self.from..self.until).contains(&now) {
            self.latencies.borrow_mut().push(now - sent);
        }
        now < self.until
    }

    async fn figures(
        &self,
        tasks: impl Iterator<Item = impl Future<Output = Result<usize>> + 'static>,
    ) -> Result<Figures> {
        let counts = try_join_all(tasks.map(spawn_local).map(async |task| task.await?)).await?;
        let mut latencies = self.latencies.take();
        let per_second = latencies.len() as f64 / (self.until - self.from).as_secs_f64();
        let [p50_ms, p99_ms] = [0.5, 0.99].map(|share| percentile_ms(&mut latencies, share));
        Ok(Figures { per_second, p50_ms, p99_ms, count: counts.iter().sum() })
    }
}

pub fn percentile_ms(latencies: &mut [Duration], share: f64) -> f64 {
    latencies.sort();
    latencies
        .get((latencies.len() as f64 * share) as usize)
        .map_or(f64::NAN, |time| time.as_secs_f64() * 1000.0)
}

#[derive(Deserialize)]
pub struct Made {
    pub id: String,
    #[serde(default)]
    pub token: String,
}

pub async fn register(address: &str) -> Result<Vec<Pair>> {
    let mut connection = Connection::open(address).await?;
    let request =
        Request { path: "/v1/players", body: r#"{"name": "Bench"}"#, ..Request::default() };
    let mut pairs = Vec::new();
    for _ in 0..CONNECTIONS {
        pairs.push([
            connection.json::<Made>(request).await?.token,
            connection.json::<Made>(request).await?.token,
        ]);
    }
    Ok(pairs)
}

/// Creates and starts a game, and gives its path.
pub async fn start_game(
    connection: &mut Connection,
    [host, guest]: &Pair,
    create: &str,
) -> Result<String> {
    let request = Request { path: "/v1/games", token: host, body: create, key: "" };
    let game = format!("/v1/games/{}", connection.json::<Made>(request).await?.id);
    connection
        .send(Request { path: &format!("{game}/join"), token: guest, body: "{}", key: "" })
        .await?;
    Ok(game)
}

/// Has every pair play game after game. Creating and joining take time, but are not counted.
pub async fn play(
    address: &str,
    pairs: &[Pair],
    scripts: &'static [Script],
    style: Style,
    length: Duration,
) -> Result<Figures> {
    let sample = Sample::new(length);
    let tables = pairs.iter().cloned().enumerate().map(|(table, pair)| {
        let (address, sample) = (address.to_owned(), Rc::clone(&sample));
        let scripts = scripts.iter().cycle().skip(table * 3);
        async move {
            match style {
                Style::Choose => choose(&address, &pair, scripts, &sample).await,
                _ => act(&address, &pair, scripts, &sample, style == Style::Follow).await,
            }
        }
    });
    sample.figures(tables).await
}

/// A move's latency runs until the next mover has its actions.
async fn choose(
    address: &str,
    pair: &Pair,
    scripts: impl Iterator<Item = &Script>,
    sample: &Sample,
) -> Result<usize> {
    let mut seats = [Seat::open(address, &pair[0]).await?, Seat::open(address, &pair[1]).await?];
    let mut count = 0;
    for script in scripts {
        let game = start_game(&mut seats[0].connection, pair, &script.create).await?;
        seats[script.moves[0].seat].choose(&game, &script.moves[0]).await?;
        for (number, step) in script.moves.iter().enumerate() {
            let sent = Instant::now();
            seats[step.seat].play(&game, step).await?;
            if let Some(next) = script.moves.get(number + 1) {
                seats[next.seat].choose(&game, next).await?;
            } else {
                try_join_all(seats.iter_mut().map(Seat::read_answer)).await?;
            }
            count += 1;
            if !sample.note(sent, Instant::now()) {
                return Ok(count);
            }
        }
    }
    Ok(count)
}

async fn act(
    address: &str,
    pair: &Pair,
    scripts: impl Iterator<Item = &Script>,
    sample: &Sample,
    follow: bool,
) -> Result<usize> {
    let (mut connection, mut count) = (Connection::open(address).await?, 0);
    for script in scripts {
        let game = start_game(&mut connection, pair, &script.create).await?;
        let (actions, stream) = (format!("{game}/actions"), format!("{game}/stream"));
        let mut streams = Vec::new();
        for token in pair.iter().filter(|_| follow) {
            let request = Request { path: &stream, token, ..Request::default() };
            streams.push(Connection::open(address).await?.follow(request).await?);
        }
        for step in &script.moves {
            let (sent, key) = (Instant::now(), format!("move-{}", step.seq));
            let token = &pair[step.seat];
            connection.send(Request { path: &actions, token, key: &key, body: &step.body }).await?;
            for stream in &mut streams {
                stream.until(step.seq).await?;
            }
            count += 1;
            if !sample.note(sent, Instant::now()) {
                return Ok(count);
            }
        }
    }
    Ok(count)
}

/// Asks for each path over and over, with its token and on a connection of its own.
pub async fn read(
    address: &str,
    requests: Vec<(String, String)>,
    length: Duration,
) -> Result<Figures> {
    let sample = Sample::new(length);
    let readers = requests.into_iter().map(|(path, token)| {
        let (address, sample) = (address.to_owned(), Rc::clone(&sample));
        async move {
            let (mut connection, mut count) = (Connection::open(&address).await?, 0);
            loop {
                let sent = Instant::now();
                connection
                    .send(Request { path: &path, token: &token, ..Request::default() })
                    .await?;
                count += 1;
                if !sample.note(sent, Instant::now()) {
                    return Ok(count);
                }
            }
        }
    });
    sample.figures(readers).await
}
