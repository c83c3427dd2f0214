//! Whether a review means something, and what it costs, on one core:
//!
//! ```sh
//! cargo bench -p fogwood-engine --bench review -- [GAMES [TITLE]]
//! ```
//!
//! Each game is one bot against `greedy`, under `house` rules. Nothing was tuned on these deals.

use std::error::Error;
use std::time::Instant;

use fogwood_engine::{
    Bot, By, Event, Game, GameId, NewGame, PlayerId, Refusal, Review, ReviewVerdict, Seed, Stream,
    Timestamp, TitleId,
};
use serde_json::json;

/// The bots that play `greedy`, in turn. There is an odd number, so each has both seats.
const BOTS: [Bot; 5] = [Bot::Random, Bot::Greedy, Bot::Search, Bot::Greedy, Bot::Search];
const DEALS: [u8; 32] = *b"fogwood/benches/review/deals/v2.";

struct Reviewed {
    bot: Bot,
    /// The seat of `bot`.
    seat: usize,
    review: Review,
    seconds: f64,
}

fn play(title: TitleId, bots: [Bot; 2], number: usize) -> Result<(Game, Vec<Event>), Refusal> {
    let new = NewGame::read(json!({"title": title, "bots": bots, "host_plays": false}))?;
    let (id, host) = (GameId::from_bytes([1; 16]), PlayerId::from_bytes([2; 16]));
    let (mut rng, at) = (Stream::new(DEALS, number as u64), Timestamp::from_millis(0));
    let (mut game, mut events) = Game::create(id, host, new, Seed::from_bytes(rng.key()), at)?;
    while let Some(seat) = game.waiting_on().iter().next() {
        let perspective = game.perspective(seat, rng.key()).expect("it is waited on");
        let action = bots[seat.index()].choose(perspective);
        events.extend(game.record(at, game.act(seat, By::Bot, action, None)?)?);
    }
    Ok((game, events))
}

/// The seconds that `work` takes: of this thread's CPU time on Linux, and elsewhere of the clock.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let cpu = || {
        let statistics = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
        Some(statistics.split(' ').next()?.parse::<f64>().ok()? / 1e9)
    };
    let (cpu_before, start, result) = (cpu(), Instant::now(), work());
    let used = cpu().zip(cpu_before).map(|(after, before)| after - before);
    (result, used.unwrap_or(start.elapsed().as_secs_f64()))
}

/// The ratio of two sums, to which each game adds a pair, and two standard errors of it. Positions
/// of one game share its result, so only whole games count as independent.
fn ratio(games: impl Iterator<Item = (f64, f64)>) -> String {
    let games: Vec<_> = games.filter(|&(_, count)| count > 0.0).collect();
    let (number, count) = (games.len() as f64, games.iter().map(|it| it.1).sum::<f64>());
    let ratio = games.iter().map(|it| it.0).sum::<f64>() / count;
    let squares: f64 = games.iter().map(|(sum, count)| (sum - ratio * count).powi(2)).sum();
    if games.len() < 2 {
        return format!("{:16}", " too few games");
    }
    let error = (squares * number / (number - 1.0)).sqrt() / count;
    format!("{ratio:7.4} ± {:.4}", 2.0 * error)
}

/// A seat that is already lost has no chance left to give up, so a bot is compared with the `greedy`
/// that it played.
fn report_bots(games: &[Reviewed]) {
    println!("  bot    games  loss a game       greedy's          mistakes a game   luck a game");
    for &bot in Bot::ALL {
        let games = games.iter().filter(|game| game.bot == bot);
        let mean = |figure: fn(&Review, usize) -> f64| {
            ratio(games.clone().map(|game| (figure(&game.review, game.seat), 1.0)))
        };
        println!(
            "  {bot:7}{:5} {}  {}  {}  {}",
            games.clone().count(),
            mean(|review, seat| review.seats[seat].loss),
            mean(|review, seat| review.seats[1 - seat].loss),
            mean(|review, seat| {
                let own = review.decisions.iter().filter(|it| it.seat.index() == seat);
                own.filter(|it| it.verdict >= ReviewVerdict::Mistake).count() as f64
            }),
            mean(|review, seat| review.seats[seat].luck),
        );
    }
    let luck = games.iter().map(|game| (game.review.seats[game.seat].luck, 1.0));
    println!("  luck a game, of all three: {}", ratio(luck));
}

/// A chance assumes sensible play from there on, so the games of `random` are left out.
fn report_chances(games: &[Reviewed]) {
    println!("  given     games  positions  won");
    for percent in [60, 70, 80, 90] {
        let band = f64::from(percent - 5) / 100.0..f64::from(percent + 5) / 100.0;
        let sensible = games.iter().filter(|game| game.bot != Bot::Random);
        let tallies = sensible.filter_map(|game| {
            let (end, positions) = game.review.chances.split_last()?;
            let chances = positions.iter().flat_map(|it| it.chances.iter().zip(&end.chances));
            let results = chances.filter(|(given, _)| band.contains(given)).map(|(_, won)| won);
            Some((results.clone().sum(), results.count() as f64)).filter(|it| it.1 > 0.0)
        });
        let (count, positions) = (tallies.clone().count(), tallies.clone().map(|it| it.1));
        println!("  {percent}% ± 5 {count:7} {:10} {}", positions.sum::<f64>(), ratio(tallies));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1).filter(|it| it != "--bench");
    let count = arguments.next().map_or(Ok(100), |it| it.parse::<usize>());
    let count = count.map_err(|_| "GAMES is a whole number")?;
    let titles = match arguments.next() {
        Some(title) => vec![serde_json::from_value(json!(title))?],
        None => TitleId::ALL.to_vec(),
    };
    for title in titles {
        let mut games = Vec::new();
        for (number, &bot) in BOTS.iter().cycle().take(count).enumerate() {
            let (seat, mut bots) = (number % 2, [Bot::Greedy; 2]);
            bots[seat] = bot;
            let (game, events) = play(title, bots, number)?;
            let (review, seconds) = timed(|| Review::of(&game, &events, |_| {}));
            games.push(Reviewed { bot, seat, review: review?, seconds });
        }
        println!("{title}: {count} games against `greedy`. Each ± is two standard errors.");
        report_bots(&games);
        report_chances(&games);
        let seconds = games.iter().map(|game| game.seconds);
        let (mean, worst) =
            (seconds.clone().sum::<f64>() / count as f64, seconds.fold(0.0, f64::max));
        println!("  seconds a review: mean {mean:.1}, worst {worst:.1}\n");
    }
    Ok(())
}
