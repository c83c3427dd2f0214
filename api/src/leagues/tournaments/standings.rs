//! Points and tie-breaks. They are counted in 24ths, in which every share is whole, so that level
//! players come out exactly level.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet};

use fogwood_engine::PlayerId;
use serde::Serialize;
use utoipa::ToSchema;

use super::Tournament;

const POINT: u32 = 24;

/// One player's line in the standings.
#[derive(Serialize, ToSchema)]
pub struct Standing {
    pub player: PlayerId,
    /// From 1. Players who are level on points and both tie-breaks share a rank, and the ranks after
    /// them are skipped.
    pub rank: usize,
    pub points: f64,
    /// How many of their games have finished.
    pub games: u32,
    /// The first tie-break: the points of each opponent in each finished game, added up.
    pub buchholz: f64,
    /// The second: the same, of the opponents that they beat, and half for those level with them.
    pub sonneborn_berger: f64,
}

#[derive(Clone, Copy, Default)]
struct Score {
    points: u32,
    buchholz: u32,
    sonneborn_berger: u32,
    games: u32,
}

/// How many halves of a win `rank` is over `other`.
fn halves(rank: u8, other: u8) -> u32 {
    match rank.cmp(&other) {
        Ordering::Less => 2,
        Ordering::Equal => 1,
        Ordering::Greater => 0,
    }
}

/// The share of the other seats that `rank` beat, where a level one counts half.
fn share(rank: u8, ranks: &[u8]) -> u32 {
    let over_others = ranks.iter().map(|&other| halves(rank, other)).sum::<u32>() - 1;
    over_others * POINT / (2 * (ranks.len() as u32 - 1))
}

fn in_points(parts: u32) -> f64 {
    f64::from(parts) / f64::from(POINT)
}

/// What each seat of a game with these `ranks` scores.
pub fn points(ranks: &[u8]) -> Vec<f64> {
    ranks.iter().map(|&rank| in_points(share(rank, ranks))).collect()
}

impl Tournament {
    /// What a bye scores: a win with two seats, and with more, what a seat gets on average.
    pub fn bye_points(&self) -> f64 {
        in_points(self.bye())
    }

    fn bye(&self) -> u32 {
        if self.seats() == 2 { POINT } else { POINT / 2 }
    }

    /// By rank, and then by id. They follow from the games that are over, and so from the export.
    pub fn standings(&self) -> Vec<Standing> {
        let mut scores =
            BTreeMap::from_iter(self.players().map(|it| (it.player, Score::default())));
        let over = || self.pairings.iter().filter(|pairing| pairing.status.is_over());
        let byes = over().flat_map(|it| it.byes.iter().map(|&player| (it.round, player)));
        for (_, player) in BTreeSet::from_iter(byes) {
            scores.entry(player).or_default().points += self.bye();
        }
        for pairing in over() {
            for (&player, &rank) in pairing.players.iter().zip(&pairing.ranks) {
                let score = scores.entry(player).or_default();
                score.points += share(rank, &pairing.ranks);
                score.games += 1;
            }
        }
        for pairing in over() {
            let seats = || pairing.players.iter().copied().zip(pairing.ranks.iter().copied());
            for (player, rank) in seats() {
                for (opponent, other) in seats().filter(|&(it, _)| it != player) {
                    let theirs = scores[&opponent].points;
                    let score = scores.entry(player).or_default();
                    score.buchholz += theirs;
                    score.sonneborn_berger += theirs * halves(rank, other) / 2;
                }
            }
        }
        let order = |score: &Score| Reverse((score.points, score.buchholz, score.sonneborn_berger));
        let mut scores = Vec::from_iter(scores);
        scores.sort_by_key(|(_, score)| order(score));
        Vec::from_iter(scores.iter().map(|(player, score)| Standing {
            player: *player,
            rank: scores.partition_point(|(_, other)| order(other) < order(score)) + 1,
            points: in_points(score.points),
            games: score.games,
            buchholz: in_points(score.buchholz),
            sonneborn_berger: in_points(score.sonneborn_berger),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::points;

    #[test]
    fn a_seat_scores_the_share_of_the_others_that_it_beat() {
        assert_eq!(points(&[2, 1]), [0.0, 1.0]);
        assert_eq!(points(&[1, 1]), [0.5, 0.5]);
        assert_eq!(points(&[1, 3, 1]), [0.75, 0.0, 0.75]);
        assert_eq!(points(&[1, 2, 3, 4]), [1.0, 2.0 / 3.0, 1.0 / 3.0, 0.0]);
        assert_eq!(points(&[1, 2, 2, 2]), [1.0, 1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0]);
    }
}
