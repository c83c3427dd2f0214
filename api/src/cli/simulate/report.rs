//! What a simulation found, as text and as JSON. The JSON's fields are frozen, and may only grow.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use fogwood_engine::{Options, Ruleset, Settings, TitleId};
use serde::Serialize;
use serde_json::json;

use super::games::Series;
use super::tally::{Spread, Tally, WHOLE_WIN};
use crate::cli::printable::printable;

/// A longer command is printed whole, and pushes its own row out of line.
const MAX_NAME_COLUMN: usize = 60;

#[derive(Serialize)]
pub(super) struct Report {
    title: TitleId,
    ruleset: Ruleset,
    options: Options,
    seed: String,
    games: u64,
    /// A row for each bot listed, over all the seats that it took.
    seats: Vec<Row>,
    turns: Spread,
    actions: Spread,
    endings: BTreeMap<&'static str, u64>,
}

#[derive(Serialize)]
struct Row {
    bot: String,
    /// A win that `n` seats share counts as `1/n`, so the rates add up to 1.
    win_rate: f64,
    /// At 95% confidence.
    win_rate_interval: [f64; 2],
    wins: u64,
    shared_wins: u64,
    score: Spread,
}

/// Wilson's 95% interval, which stays honest for rates near 0 and 1.
fn interval(rate: f64, games: u64) -> [f64; 2] {
    const Z: f64 = 1.959_964;
    let pull = Z * Z / games as f64;
    let reach = (pull * rate * (1.0 - rate) + pull * pull / 4.0).sqrt();
    let [low, high] = [-reach, reach].map(|reach| (rate + pull / 2.0 + reach) / (1.0 + pull));
    [low.clamp(0.0, rate), high.clamp(rate, 1.0)]
}

impl Report {
    pub fn new(series: Series, tally: &Tally) -> Self {
        let Settings { title, ruleset, options, .. } = series.settings;
        let games = tally.games;
        let rows = series.entrants.iter().zip(tally.bots).map(|(entrant, record)| {
            let win_rate = record.win_parts as f64 / (games * WHOLE_WIN) as f64;
            Row {
                bot: entrant.to_string(),
                win_rate,
                win_rate_interval: interval(win_rate, games),
                wins: record.wins,
                shared_wins: record.shared_wins,
                score: record.scores.spread(games),
            }
        });
        Self {
            title,
            ruleset,
            options,
            seed: series.seed,
            games,
            seats: rows.collect(),
            turns: tally.turns.spread(games),
            actions: tally.actions.spread(games),
            endings: tally.endings.clone(),
        }
    }

    pub fn json(&self) -> serde_json::Result<String> {
        Ok(printable(&serde_json::to_string(self)?) + "\n")
    }
}

impl Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} ({} to {})", self.mean, self.min, self.max)
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (title, ruleset, seed) =
            (self.title.name(), json!(self.ruleset), printable(&self.seed));
        let (ruleset, games) = (ruleset.as_str().unwrap_or_default(), self.games);
        let plural = if games == 1 { "" } else { "s" };
        writeln!(f, "{title}, {ruleset} rules: {games} game{plural} from seed {seed}\n")?;
        let lengths = self.seats.iter().map(|row| printable(&row.bot).chars().count());
        let width = lengths.fold("greedy".len(), usize::max).min(MAX_NAME_COLUMN);
        writeln!(
            f,
            "{:width$}  win rate      95% interval      wins    shared  mean score",
            "bot"
        )?;
        for Row { bot, win_rate, win_rate_interval, wins, shared_wins, score } in &self.seats {
            let percent = |rate: f64| format!("{:.1}%", 100.0 * rate);
            let (rate, interval) =
                (percent(*win_rate), win_rate_interval.map(percent).join(" to "));
            write!(f, "{:width$}", printable(bot))?;
            writeln!(f, "{rate:>10}{interval:>18}{wins:>10}{shared_wins:>10}  {score}")?;
        }
        let endings: Vec<_> =
            self.endings.iter().map(|(ending, games)| format!("{ending} {games}")).collect();
        writeln!(f, "\nTurns a game:   {}", self.turns)?;
        writeln!(f, "Actions a game: {}", self.actions)?;
        writeln!(f, "Endings:        {}", endings.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::interval;

    #[test]
    fn intervals_are_wilsons() {
        let rounded = |rate, games| interval(rate, games).map(|end| (end * 1e4).round() / 1e4);
        assert_eq!(rounded(0.5, 100), [0.4038, 0.5962]);
        assert_eq!(rounded(0.0, 10), [0.0, 0.2775]);
        assert_eq!(rounded(1.0, 400), [0.9905, 1.0]);
    }
}
