//! Events in plain sentences.

use super::{AbortReason, Entry, LeaveReason, OnTimeout, SeenEvent};
use crate::{Names, Ruleset, TitleId};

impl SeenEvent {
    /// The event of a game of `title` in plain sentences. They reveal nothing that was masked.
    pub fn narrate(&self, title: TitleId, names: &Names) -> Vec<String> {
        let outcomes = self.outcomes.iter().map(|outcome| outcome.narrate(title, names));
        narrate(&self.entry, names).into_iter().chain(outcomes).collect()
    }
}

/// Seats change hands before the start, so those events speak of seats rather than names. An
/// action is told by its outcomes.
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
            format!("A game of {name} for {seats} seats is created, under the {rules} rules.")
        }
        Entry::Joined(joined) => match joined.bot {
            Some(bot) => format!("The {bot} bot takes seat {}.", joined.seat),
            None => format!("A player takes seat {}.", joined.seat),
        },
        Entry::Left(left) => match left.reason {
            LeaveReason::Left => format!("The player at seat {} leaves.", left.seat),
            LeaveReason::Declined => format!("The invitation to seat {} is declined.", left.seat),
            LeaveReason::Removed => format!("The host frees seat {}.", left.seat),
        },
        Entry::Started(_) => "The game starts.".to_owned(),
        Entry::TimedOut(timeout) => match (timeout.on_timeout, &names[timeout.seat]) {
            (OnTimeout::Autoplay, name) => {
                format!("{name} runs out of time, and a bot steps in for this turn.")
            }
            (OnTimeout::Forfeit, name) => format!("{name} runs out of time, and forfeits."),
        },
        Entry::Resigned(resigned) => format!("{} resigns.", &names[resigned.seat]),
        Entry::Aborted(aborted) => match aborted.reason {
            AbortReason::Host => "The host aborts the game.".to_owned(),
            AbortReason::Expired => "The game expires without starting.".to_owned(),
        },
    })
}
