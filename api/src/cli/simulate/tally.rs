//! What a simulation remembers of its games. It is all whole numbers, whose sums do not depend on
//! the order in which games finish.

use std::collections::BTreeMap;

use fogwood_engine::{Game, Seat};
use serde::Serialize;

/// A win, in parts that two, three or four seats can share evenly.
pub(super) const WHOLE_WIN: u64 = 12;

#[derive(Default)]
pub(super) struct Tally {
    pub games: u64,
    /// In the order that the bots were listed.
    pub bots: [Record; Seat::MOST as usize],
    pub turns: Sample,
    pub actions: Sample,
    pub endings: BTreeMap<&'static str, u64>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub wins: u64,
    pub shared_wins: u64,
    /// Both kinds of win, in parts of [`WHOLE_WIN`].
    pub win_parts: u64,
    pub scores: Sample,
}

/// A number from each game.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    sum: i64,
    min: i64,
    max: i64,
}

#[derive(Serialize)]
pub(super) struct Spread {
    pub mean: f64,
    pub min: i64,
    pub max: i64,
}

impl Default for Sample {
    fn default() -> Self {
        Self { sum: 0, min: i64::MAX, max: i64::MIN }
    }
}

impl Sample {
    fn of(value: impl Into<i64>) -> Self {
        let value = value.into();
        Self { sum: value, min: value, max: value }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            sum: self.sum + other.sum,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn spread(self, games: u64) -> Spread {
        Spread { mean: self.sum as f64 / games as f64, min: self.min, max: self.max }
    }
}

impl Tally {
    /// A finished game, in which each bot sat `shift` seats after its place in the list.
    pub fn of(game: &Game, shift: usize, actions: u32) -> Option<Self> {
        let results = game.results()?;
        let winners = results.iter().filter(|result| result.rank == 1).count() as u64;
        let mut bots = <[Record; Seat::MOST as usize]>::default();
        for (record, result) in bots.iter_mut().zip(results) {
            let won = result.rank == 1;
            *record = Record {
                wins: (won && winners == 1).into(),
                shared_wins: (won && winners > 1).into(),
                win_parts: if won { WHOLE_WIN / winners } else { 0 },
                scores: Sample::of(result.score),
            };
        }
        bots[..results.len()].rotate_left(shift);
        Some(Self {
            games: 1,
            bots,
            turns: Sample::of(game.turn()?.number),
            actions: Sample::of(actions),
            endings: [(game.ending()?, 1)].into(),
        })
    }

    pub fn plus(mut self, other: Self) -> Self {
        self.games += other.games;
        for (record, more) in self.bots.iter_mut().zip(other.bots) {
            record.wins += more.wins;
            record.shared_wins += more.shared_wins;
            record.win_parts += more.win_parts;
            record.scores = record.scores.plus(more.scores);
        }
        self.turns = self.turns.plus(other.turns);
        self.actions = self.actions.plus(other.actions);
        for (ending, games) in other.endings {
            *self.endings.entry(ending).or_default() += games;
        }
        self
    }
}
