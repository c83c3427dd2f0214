//! `fogwood simulate`: plays bots against each other, with no server or database.

mod entrant;
mod games;
mod program;
mod protocol;
mod referee;
mod report;
mod tally;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use clap::builder::{BoolishValueParser, PossibleValuesParser};
use fogwood_engine::{Seat, TitleId};
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use self::entrant::{Entrant, ListParser};
use self::games::Series;
use self::referee::{Referee, Stop};
use self::report::Report;
use self::tally::Tally;
use super::Verdict;
use super::printable::printable;
use super::verify::print;

/// One use of `--bots`, which may be repeated.
type EntrantList = Vec<Entrant>;

#[derive(clap::Args)]
pub(super) struct Simulate {
    /// The board game to play.
    #[arg(long, env = "FOGWOOD_TITLE",
        value_parser = PossibleValuesParser::new(TitleId::ALL.iter().map(|title| title.as_str())))]
    title: String,
    /// The rules to play by.
    #[arg(long, env = "FOGWOOD_RULESET", default_value = "house",
        value_parser = ["house", "rulebook"])]
    ruleset: String,
    /// The title's options, such as '{"adventure": "escape"}'.
    #[arg(long, env = "FOGWOOD_OPTIONS", value_name = "JSON")]
    options: Option<String>,
    /// The bots at the table, one for each seat. They take the seats in turn. `exec:COMMAND` runs a
    /// program, which reads a line of JSON for each decision and writes one back.
    #[arg(long, env = "FOGWOOD_BOTS", default_value = "greedy,random", value_parser = ListParser)]
    bots: Vec<EntrantList>,
    /// How long an `exec:` bot may take over one decision.
    #[arg(long, env = "FOGWOOD_MOVE_SECONDS", value_name = "SECONDS", default_value = "30",
        value_parser = seconds)]
    move_seconds: Duration,
    /// How many games to play. A multiple of the number of bots gives each the same deals.
    #[arg(long, env = "FOGWOOD_GAMES", default_value_t = 120,
        value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Any text, from which every deal and every choice follows. By default a new one is drawn.
    #[arg(long, env = "FOGWOOD_SEED", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Write each game to this directory as `ID.json`, for `fogwood verify` and `fogwood replay`.
    #[arg(long, env = "FOGWOOD_EXPORT", value_name = "DIR")]
    export: Option<PathBuf>,
    /// Report in JSON.
    #[arg(long, env = "FOGWOOD_JSON", value_parser = BoolishValueParser::new())]
    json: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("it takes 0.001 to 86400 seconds")
}

impl Simulate {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let error = match self.report() {
            Ok(report) => {
                print(&if self.json { report.json()? } else { report.to_string() })?;
                return Ok(Verdict::Passed);
            }
            Err(error) => error,
        };
        // An error can quote an option, a path or a program's output.
        let text = printable(&format!("{error:#}"));
        match error.downcast_ref() {
            Some(Stop::Signal(number)) => std::process::exit(128 + number),
            Some(Stop::Fault(_)) => {
                eprintln!("error: {text}");
                Ok(Verdict::Failed)
            }
            None => Err(anyhow!(text)),
        }
    }

    fn report(&self) -> anyhow::Result<Report> {
        let series = self.series()?;
        if let Some(directory) = &self.export {
            fs::create_dir_all(directory)
                .with_context(|| format!("--export: cannot create {}", directory.display()))?;
        }
        let referee = Referee::new(&series.entrants, self.move_seconds)?;
        let progress = super::sweep::progress(self.games.into())?;
        let tally = (0..self.games)
            .into_par_iter()
            .map(|number| series.play(number, &referee, self.export.as_deref()))
            .inspect(|_| progress.inc(1))
            .try_reduce(Tally::default, |all, more| Ok(all.plus(more)));
        progress.finish_and_clear();
        let report = Report::new(series, &tally?);
        referee.finish();
        Ok(report)
    }

    fn series(&self) -> anyhow::Result<Series> {
        let entrants = self.bots.concat();
        let seats = entrants.len();
        if !(2..=Seat::MOST.into()).contains(&seats) {
            bail!("--bots takes 2 to 4 bots, such as `greedy,random`, not {seats}");
        }
        let options: Map<String, Value> =
            serde_json::from_str(self.options.as_deref().unwrap_or("{}"))
                .context("--options is not a JSON object")?;
        let seed = match &self.seed {
            Some(seed) => seed.clone(),
            None => getrandom::u32().map_err(|error| anyhow!("no seed: {error}"))?.to_string(),
        };
        let proposal = json!({
            "title": self.title, "ruleset": self.ruleset, "options": options,
            "seats": seats, "host_plays": false,
        });
        Series::new(proposal, entrants, seed)
    }
}
