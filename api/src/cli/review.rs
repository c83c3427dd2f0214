//! `fogwood review`: says why exported games went as they did, with no server or database.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use fogwood_engine::{Game, Names, ReviewVerdict, Seat, Seq, Trust, Verification, Viewer};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use super::Verdict;
use super::files::{Source, sources};
use super::findings::{Findings, seat_name};
use super::printable::printable;
use crate::json::name_of;
use crate::threads::cores;

/// The length of each game's part of the progress bar.
const STEPS: u64 = 1000;

#[derive(clap::Args)]
pub(super) struct Review {
    /// Exports: files of one or several, directories of such files, or `-` for standard input.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Give the review as the server does, a line of JSON for each export.
    #[arg(long, env = "FOGWOOD_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
}

/// What to print of one export.
struct Report {
    /// There is none on what could not be read.
    verdict: Option<Verdict>,
    out: String,
    err: String,
}

impl Review {
    /// Reviews only what verifies, a game on each core.
    pub fn run(self) -> Result<Verdict> {
        let mut waiting = self.files.iter().flat_map(|path| sources(path)).peekable();
        let style = ProgressStyle::with_template("Reviewing {wide_bar} {percent}%, {eta} to go")?;
        let (mut all, mut failed, mut unreadable) = (0u64, 0u64, 0u64);
        while waiting.peek().is_some() {
            let batch = Vec::from_iter(waiting.by_ref().take(cores()));
            let bar = ProgressBar::new(batch.len() as u64 * STEPS).with_style(style.clone());
            let bar = bar.with_finish(ProgressFinish::AndClear);
            let reports: Vec<_> = batch.par_iter().map(|it| self.report(it, &bar)).collect();
            drop(bar);
            for report in reports {
                let Report { verdict, out, err } = report?;
                all += 1;
                failed += u64::from(verdict == Some(Verdict::Failed));
                unreadable += u64::from(verdict.is_none());
                eprint!("{err}");
                io::stdout().write_all(out.as_bytes())?;
            }
        }
        match (failed, unreadable) {
            (0, 0) => Ok(Verdict::Passed),
            (0, _) => bail!("{unreadable} of {all} could not be read"),
            _ => Ok(Verdict::Failed),
        }
    }

    fn report(&self, source: &Source, bar: &ProgressBar) -> Result<Report> {
        let trust = Trust::default();
        let outcome = source.document.verify(&trust);
        let findings = Findings { source, trust: &trust, outcome: outcome.as_ref() };
        let verdict = findings.verdict();
        let (Some(Verdict::Passed), Ok(checked @ Verification { game: Some(game), .. })) =
            (verdict, &outcome)
        else {
            bar.inc(STEPS);
            // This keeps a line for each export.
            let out = if self.json { findings.json() } else { String::new() };
            return Ok(Report { verdict, out, err: findings.text() });
        };
        let mut shown = 0;
        let review = fogwood_engine::Review::of(game, &checked.events, |done| {
            let steps = shown.max((done * STEPS as f64) as u64);
            bar.inc(steps - std::mem::replace(&mut shown, steps));
        })?;
        let lines = match self.json {
            true => vec![serde_json::to_string(&review)?],
            false => Telling { checked, game, review: &review }.lines(&source.place()),
        };
        let out = lines.iter().map(|line| printable(line) + "\n").collect();
        Ok(Report { verdict, out, err: String::new() })
    }
}

/// A review in words. Chances are in percent.
struct Telling<'a> {
    checked: &'a Verification,
    game: &'a Game,
    review: &'a fogwood_engine::Review,
}

impl Telling<'_> {
    fn lines(&self, place: &str) -> Vec<String> {
        let (title, decisions) = (self.game.settings().title.name(), self.review.decisions.len());
        if self.review.seats.is_empty() {
            return vec![format!("{place}: {title}, never started, so there is nothing to review")];
        }
        let mut lines = vec![format!("{place}: {title}, {decisions} decisions"), String::new()];
        for seat in &self.review.seats {
            let (name, loss, luck) = (self.name(seat.seat), seat.loss * 100.0, seat.luck * 100.0);
            lines.push(format!("{name}: {loss:.0} points given up by choices, {luck:+.0} by luck"));
            lines.push(format!("  {}", seat.summary));
        }
        for (heading, part) in
            [("Turning points", self.turning_points()), ("Errors", self.errors())]
        {
            if !part.is_empty() {
                lines.extend([String::new(), heading.to_owned()].into_iter().chain(part));
            }
        }
        let key = "A point is a 1% chance of winning. `fogwood replay --at SEQ` draws the table.";
        lines.extend([String::new(), key.to_owned()]);
        lines
    }

    fn turning_points(&self) -> Vec<String> {
        let names = Names::new(|seat| seat_name(self.checked, self.game, seat));
        let mut lines = Vec::new();
        for [before, after] in self.review.chances.array_windows() {
            if !self.review.turning_points.contains(&after.seq) {
                continue;
            }
            let chances = before.chances.iter().zip(&after.chances);
            let swings =
                Seat::all(self.game.settings().seats).zip(chances).map(|(seat, (from, to))| {
                    format!("{} {:.0}% to {:.0}%", self.name(seat), from * 100.0, to * 100.0)
                });
            lines.push(at(after.seq, &Vec::from_iter(swings).join(", ")));
            let event = self.checked.events.get(after.seq.0 as usize);
            let title = self.game.settings().title;
            let story = event.map(|event| event.seen_by(Viewer::All).narrate(title, &names));
            lines.extend(story.into_iter().flatten().map(|sentence| format!("      {sentence}")));
        }
        lines
    }

    fn errors(&self) -> Vec<String> {
        let errors = self.review.decisions.iter().filter(|it| it.verdict != ReviewVerdict::Fine);
        Vec::from_iter(errors.flat_map(|error| {
            let (name, verdict) = (self.name(error.seat), name_of(error.verdict));
            let (loss, noise) = (error.loss * 100.0, error.noise * 100.0);
            [
                at(error.seq, &format!("{name}: {verdict}, {loss:.1} ± {noise:.1} points")),
                format!("      played  {}", error.played_label),
                format!("      better  {}", error.best_label),
            ]
        }))
    }

    fn name(&self, seat: Seat) -> String {
        let name = seat_name(self.checked, self.game, seat).map(|name| format!(" ({name})"));
        format!("Seat {seat}{}", name.unwrap_or_default())
    }
}

/// `text` with an event's number in the margin, as `fogwood replay` has it.
fn at(seq: Seq, text: &str) -> String {
    format!("{:>4}  {text}", seq.0)
}
