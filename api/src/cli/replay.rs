//! `fogwood replay`: tells an exported game in sentences, and draws its table.

use std::path::PathBuf;

use anyhow::{anyhow, bail};
use fogwood_engine::{Game, Names, Seat, SeenEvent, Seq, Trust, Verification, Viewer};
use serde_json::json;

use super::Verdict;
use super::files::sources;
use super::findings::{Findings, label, seat_name};
use super::printable::printable;
use super::verify::print;

#[derive(clap::Args)]
pub(super) struct Replay {
    /// An export, or `-` for standard input.
    file: PathBuf,
    /// Stop after this event, and draw the table as it stood then. The last, by default.
    #[arg(long, env = "FOGWOOD_AT", value_name = "SEQ")]
    at: Option<u32>,
    /// Whose eyes to see it through: a seat's number, `spectator` or `all`.
    #[arg(long = "as", env = "FOGWOOD_AS", default_value = "all", value_parser = viewer)]
    viewer: Viewer,
    /// Give the events, their sentences and the table as JSON.
    #[arg(long, env = "FOGWOOD_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
}

fn viewer(text: &str) -> Result<Viewer, &'static str> {
    match text {
        "all" => Ok(Viewer::All),
        "spectator" => Ok(Viewer::Spectator),
        number => (number.parse().ok().and_then(Seat::new).map(Viewer::Seat))
            .ok_or("expected a seat from 0 to 3, `spectator` or `all`"),
    }
}

impl Replay {
    /// Tells only what verifies. Of an export that fails, that is the events before the fault.
    pub fn run(self) -> anyhow::Result<Verdict> {
        let refuse = |why: &dyn std::fmt::Display| {
            anyhow!(printable(&format!("{}: {why}", self.file.display())))
        };
        let mut sources = sources(&self.file);
        let source = sources.next().ok_or_else(|| refuse(&"it is empty"))?;
        let trust = Trust::default();
        let checked = source.document.verify(&trust).map_err(|why| refuse(&why))?;
        if sources.next().is_some() {
            return Err(refuse(&"more follows the first export, and `replay` takes only one"));
        }
        if let Some(last) = checked.events.last().map(|event| event.seq) {
            match checked.game_at(self.at.map_or(last, Seq)) {
                Some(game) => self.tell(&checked, &game)?,
                None if checked.game.is_some() => bail!("--at: the log ends at seq {last}"),
                None => {}
            }
        }
        if checked.failures.is_empty() {
            return Ok(Verdict::Passed);
        }
        eprint!("{}", Findings { source: &source, trust: &trust, outcome: Ok(&checked) }.text());
        Ok(Verdict::Failed)
    }

    fn tell(&self, checked: &Verification, game: &Game) -> anyhow::Result<()> {
        let settings = game.settings();
        if matches!(self.viewer, Viewer::Seat(seat) if seat.number() >= settings.seats) {
            bail!("--as: this game's seats are 0 to {}", settings.seats - 1);
        }
        let players = checked.names.keys().filter_map(|&id| Some((id, label(checked, id)?)));
        let names = Names::new(|seat| seat_name(checked, game, seat)).with_players(players);
        let events = checked.events.iter().take_while(|event| event.seq <= game.seq());
        let events = events.map(|event| {
            let mut seen = event.seen_by(self.viewer);
            seen.narration = Some(seen.narrate(settings.title, &names));
            seen
        });
        if self.json {
            // Print an event at a time: a long log as one `Value` is many times its size as text.
            print(r#"{"events":["#)?;
            for event in events {
                let comma = if event.seq == Seq(0) { "" } else { "," };
                print(&printable(&format!("{comma}{}", json!(event))))?;
            }
            let rest = json!({
                "id": game.id(), "seq": game.seq(), "hash": game.hash(),
                "waiting_on": game.waiting_on(), "state": game.state(self.viewer),
            });
            print(&printable(&rest.to_string().replacen('{', "],", 1)))?;
            return Ok(print("\n")?);
        }
        let story: String = events.map(sentences).collect();
        Ok(print(&format!("{story}\n{}\n", game.picture(self.viewer, &names)))?)
    }
}

/// An event's sentences, a line each, with its `seq` in the margin of the first.
fn sentences(event: SeenEvent) -> String {
    let mut margin = event.seq.to_string();
    let line = |sentence| format!("{:>4}  {sentence}\n", std::mem::take(&mut margin));
    event.narration.into_iter().flatten().map(line).collect()
}
