//! A game in plain text: its events as sentences, and its table as a picture.

use super::{AbortReason, Entry, Game, LeaveReason, OnTimeout, SeenEvent};
use crate::{Names, Ruleset, TitleId, Viewer};

impl Game {
    /// The table as `viewer` sees it, in plain text for a fixed-width font. No line feed ends it.
    pub fn picture(&self, viewer: Viewer, names: &Names) -> String {
        match self.state(viewer) {
            Some(state) => state.draw(names).trim_end().to_owned(),
            None => "The table is not set up.".to_owned(),
        }
    }
}

impl SeenEvent {
    /// The event of a game of `title` in plain sentences. They reveal nothing that was masked.
    pub fn narrate(&self, title: TitleId, names: &Names) -> Vec<String> {
        let outcomes =
            self.outcomes.iter().map(|outcome| outcome.narrate(title, names, self.won_by));
        narrate(&self.entry, names).into_iter().chain(outcomes).collect()
    }
}

/// Seats change hands before the start, so those events name a player by id and not by seat. An
/// action is narrated by its outcomes.
fn narrate(entry: &Entry, names: &Names) -> Option<String> {
    Some(match entry {
        Entry::Acted(_) => return None,
        Entry::Created(created) => {
            let settings = &created.settings;
            let rules = match settings.ruleset {
                Ruleset::House => "house",
                Ruleset::Rulebook => "rulebook",
            };
            let (name, seats) = (settings.title.name(), settings.seats);
            let fork = created.fork.as_ref().map_or(String::new(), |fork| {
                format!(" It goes on from event {} of another game, with a new deal.", fork.at)
            });
            format!("A game of {name} for {seats} seats is created, under the {rules} rules.{fork}")
        }
        Entry::Joined(joined) => match joined.bot {
            Some(bot) => format!("The {bot} bot takes seat {}.", joined.seat),
            None => {
                let name = names.player(joined.caused_by).unwrap_or("A player");
                format!("{name} takes seat {}.", joined.seat)
            }
        },
        Entry::Reserved(reserved) => {
            let name = names.player(reserved.player).unwrap_or("a player");
            format!("The host reserves seat {} for {name}.", reserved.seat)
        }
        Entry::EntropyAdded(added) => {
            format!("{} adds to the shuffle.", names.player(added.caused_by).unwrap_or("A player"))
        }
        Entry::Left(left) => {
            let seat = left.seat;
            match (left.reason, left.player.and_then(|player| names.player(player))) {
                (LeaveReason::Left, Some(name)) => format!("{name} leaves seat {seat}."),
                (LeaveReason::Left, None) => format!("The player at seat {seat} leaves."),
                (LeaveReason::Declined, Some(name)) => {
                    format!("{name} declines the invitation to seat {seat}.")
                }
                (LeaveReason::Declined, None) => {
                    format!("The invitation to seat {seat} is declined.")
                }
                (LeaveReason::Removed, Some(name)) => {
                    format!("The host removes {name} from seat {seat}.")
                }
                (LeaveReason::Removed, None) => format!("The host frees seat {seat}."),
            }
        }
        Entry::Started(_) => "The game starts.".to_owned(),
        Entry::TimedOut(timeout) => match (timeout.on_timeout, &names[timeout.seat]) {
            (OnTimeout::Autoplay, name) => {
                format!("{name} runs out of time, and a bot steps in for this turn.")
            }
            (OnTimeout::Forfeit, name) => format!("{name} runs out of time, and forfeits."),
        },
        Entry::Resigned(resigned) if resigned.claimed => {
            let claimant = names.player(resigned.caused_by).unwrap_or("Another player");
            let absent = &names[resigned.seat];
            format!(
                "{claimant} claims that {absent} has been silent for 30 days, so {absent} resigns."
            )
        }
        Entry::Resigned(resigned) => format!("{} resigns.", &names[resigned.seat]),
        Entry::Aborted(aborted) if aborted.by_operator => {
            "The server's operator aborts the game.".to_owned()
        }
        Entry::Aborted(aborted) => match aborted.reason {
            AbortReason::Host => "The host aborts the game.".to_owned(),
            AbortReason::Expired => "The game expires without starting.".to_owned(),
        },
    })
}
