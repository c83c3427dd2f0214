//! Scores and tie-breaks.

use super::Dragonwood;
use super::wood::WoodCard;
use crate::{Ruleset, ScoreLine, Seat};

impl Dragonwood {
    pub(super) fn points(&self, seat: Seat) -> i32 {
        self.players[seat].creatures.iter().map(|card| i32::from(card.face().points)).sum()
    }

    /// The rulebook's bonus for the most creatures.
    pub(super) fn bonus(&self, seat: Seat) -> i32 {
        let own = self.creature_count(seat);
        let mut others =
            self.all_seats().filter(|&other| other != seat).map(|other| self.creature_count(other));
        if self.ruleset == Ruleset::House || own == 0 || others.clone().any(|other| other > own) {
            0
        } else if others.any(|other| other == own) {
            2
        } else {
            3
        }
    }

    fn creature_count(&self, seat: Seat) -> i32 {
        self.players[seat].creatures.len() as i32
    }
}

pub(super) fn lines(game: &Dragonwood, seat: Seat) -> Vec<ScoreLine> {
    let creatures = game.creature_count(seat);
    let mut lines = vec![ScoreLine::new("creatures", creatures, game.points(seat))];
    if game.ruleset == Ruleset::Rulebook {
        lines.push(ScoreLine::new("most_creatures", creatures, game.bonus(seat)));
    }
    lines
}

pub(super) fn tie_breaks(game: &Dragonwood, seat: Seat) -> [i32; 2] {
    let (player, creatures) = (&game.players[seat], game.creature_count(seat));
    match game.ruleset {
        Ruleset::House => [creatures, player.hand.len().into()],
        Ruleset::Rulebook => [player.creatures.contains(&WoodCard::OrangeDragon).into(), creatures],
    }
}

pub(super) fn tie_break_names(ruleset: Ruleset) -> &'static [&'static str] {
    match ruleset {
        Ruleset::House => &["more creatures", "more cards in hand"],
        Ruleset::Rulebook => &["the Orange Dragon", "more creatures"],
    }
}
