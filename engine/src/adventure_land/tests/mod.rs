//! Positions that whole games seldom reach, laid out by hand on the default map.

mod fights;
mod maps;
mod moves;
mod scores;
mod turns;
mod wording;

use std::iter::repeat_n;

use serde::Serialize;
use serde_json::{Value, json};

use super::piece::Piece;
use super::*;
use crate::Ruleset::{House, Rulebook};

const BLACK: Seat = Seat::new(0).unwrap();
const GREEN: Seat = Seat::new(1).unwrap();
const VIOLET: Seat = Seat::new(2).unwrap();
const ORANGE: Seat = Seat::new(3).unwrap();

fn read<T: serde::de::DeserializeOwned>(json: impl Serialize) -> T {
    serde_json::from_value(json!(json)).unwrap()
}

fn go(from: &str, to: &str) -> Value {
    json!({"type": "move", "from": from, "to": to})
}

fn plain(kind: &str) -> Value {
    json!({"type": kind})
}

fn kinds(outcomes: &[Value]) -> Vec<&str> {
    outcomes.iter().map(|outcome| outcome["type"].as_str().unwrap()).collect()
}

fn dealt(ruleset: Ruleset, adventure: &str, seats: u8) -> AdventureLand {
    let choices: options::Choices = read(json!({"adventure": adventure}));
    let options = choices.with_defaults().check().unwrap();
    let setup = Setup { rules_version: 1, ruleset, seats, first_seat: BLACK };
    AdventureLand::set_up(setup, &options, &mut Chance::new([1; 32]), &mut Log::none())
}

/// Black is to move on an empty board, and no seat has a party.
fn bare(ruleset: Ruleset, adventure: &str, seats: u8) -> AdventureLand {
    AdventureLand {
        players: PerSeat::default(),
        pieces: Cells::NONE,
        values: [0; CELLS],
        sprite: None,
        ..dealt(ruleset, adventure, seats)
    }
}

impl AdventureLand {
    fn with_party(mut self, seat: Seat, at: &str, companions: u8) -> Self {
        let party = Party { at: read(at), adventurers: 1, companions };
        self.players[seat].parties.push(party);
        self.occupied = self.occupied | party.at.cell().map_or(Cells::NONE, Cells::from);
        self
    }

    fn with_piece(mut self, cell: &str, value: u8) -> Self {
        let cell: Cell = read(cell);
        (self.pieces, self.values[cell.index()]) = (self.pieces | cell, value);
        self
    }

    fn with_goods(mut self, seat: Seat, swords: &[u8], herbs: &[u8], gold: u8) -> Self {
        let [swords, herbs] = [swords, herbs].map(|values| values.iter().copied().collect());
        self.players[seat] = Player { swords, herbs, gold, ..self.players[seat] };
        self
    }

    /// The turn has one move left, and these terrain cards come next.
    fn with_cards(self, cards: &[&str]) -> Self {
        Self { moves_left: 1, terrain_deck: Pile::new(&read::<Vec<Cell>>(cards)), ..self }
    }

    fn attempt(&mut self, action: &Value) -> Result<Vec<Value>, Refusal> {
        let (seat, mut outcomes) =
            (self.waiting_on().iter().next().unwrap(), Vec::<crate::Outcome>::new());
        self.apply(seat, read(action), &mut Chance::new([2; 32]), &mut Log::to(&mut outcomes))?;
        Ok(read(outcomes))
    }

    /// Plays for the seat that is waited on, and gives the outcomes as they are written.
    fn take(&mut self, action: Value) -> Vec<Value> {
        self.attempt(&action).unwrap()
    }

    /// "accepted", or the refusal's code and then its subject.
    fn verdict(mut self, action: &Value) -> String {
        let Err(refusal) = self.attempt(action) else { return "accepted".to_owned() };
        format!("{} {}", refusal.reason().code, refusal.subject().unwrap_or("")).trim().to_owned()
    }

    fn listed(&self) -> Vec<Value> {
        let mut actions = Vec::<Action>::new();
        self.legal(self.waiting_on().iter().next().unwrap(), &mut actions);
        actions.iter().map(|action| json!(action)).collect()
    }

    fn seen_by(&self, viewer: Viewer) -> Value {
        json!(self.view(viewer))
    }
}

pub(super) fn pieces(game: &AdventureLand) -> Vec<String> {
    let mut names = Vec::new();
    let mut add = |kind: &str, values: &mut dyn Iterator<Item = u8>| {
        names.extend(values.map(|value| format!("{kind} {value}")));
    };
    let alike = |number: u8| repeat_n(0, number.into());
    let (stacks, gone) = (&game.stacks, &game.out_of_play);
    add("creature", &mut stacks[Piece::Creature].iter());
    add("sword", &mut stacks[Piece::Sword].iter().chain(gone.swords.iter()));
    add("herb", &mut stacks[Piece::Herb].iter().chain(gone.herbs.iter()));
    add("gold", &mut alike(stacks[Piece::Gold].len() + gone.gold));
    add("companion", &mut alike(stacks[Piece::Companion].len() + gone.companions));
    add("adventurer", &mut alike(gone.adventurers));
    for cell in game.pieces.iter() {
        let piece = game.options.map.terrain(cell).piece();
        add(piece.name(), &mut [game.values[cell.index()]].into_iter());
    }
    for player in &game.players.0 {
        add("creature", &mut player.creatures.into_iter());
        add("sword", &mut player.swords.iter());
        add("herb", &mut player.herbs.iter());
        add("gold", &mut alike(player.gold));
        for party in player.parties {
            add("adventurer", &mut alike(party.adventurers));
            add("companion", &mut alike(party.companions));
        }
    }
    names
}
