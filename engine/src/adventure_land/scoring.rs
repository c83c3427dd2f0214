//! The scoring of the three adventures.

use super::AdventureLand;
use super::cell::{Cell, Cells};
use super::map::Terrain;
use super::options::Adventure;
use super::piece::creature_points;
use crate::{Ruleset, ScoreLine, Seat, Viewer};

pub(super) const GOLD_POINTS: u8 = 2;
/// For a herb or a sword taken, in a `house` game of `fellowship`.
pub(super) const FIND_POINTS: u8 = 1;
pub(super) const FIGURE_POINTS: u8 = 3;
const MAJORITY_POINTS: [u8; 3] = [7, 3, 1];

/// A [`ScoreLine`] that costs no allocation.
pub(super) struct Line {
    kind: &'static str,
    /// A city's first cell.
    city: Option<Cell>,
    count: u8,
    pub points: i32,
}

fn line(kind: &'static str, count: u8, points: impl Into<i32>) -> Line {
    Line { kind, city: None, count, points: points.into() }
}

fn each(kind: &'static str, count: u8, points: impl Into<i32>) -> Line {
    line(kind, count, i32::from(count) * points.into())
}

impl From<Line> for ScoreLine {
    fn from(Line { kind, city, count, points }: Line) -> Self {
        Self { subject: city.map(|cell| cell.to_string()), ..Self::new(kind, count.into(), points) }
    }
}

/// What first, second and third place in a city are worth.
pub(super) fn city_points(city: Cells) -> [u8; 3] {
    [city.len(), city.len() / 2, city.len() / 4]
}

impl AdventureLand {
    /// Reports each line of a seat's score that `viewer` can know.
    pub(super) fn for_each_score_line(
        &self,
        seat: Seat,
        viewer: Viewer,
        mut report: impl FnMut(Line),
    ) {
        let player = &self.players[seat];
        let beaten = player.creatures.len() as u8;
        let points =
            player.creatures.iter().map(|&creature| creature_points(creature, self.ruleset));
        let points: i32 = points.map(i32::from).sum();
        match self.options.adventure {
            Adventure::Fellowship => {
                let taken = player.taken;
                report(line("creatures", beaten, points));
                report(line("companions", taken.companions, taken.companion_points));
                report(each("gold", taken.gold, GOLD_POINTS));
                if self.ruleset == Ruleset::House {
                    report(each("herbs", taken.herbs, FIND_POINTS));
                    report(each("swords", taken.swords, FIND_POINTS));
                }
            }
            Adventure::Magnificent => {
                let largest = player.parties.iter().map(|party| party.figures()).max();
                report(line("creatures", beaten, 2 * points));
                report(each("largest_party", largest.unwrap_or(0), FIGURE_POINTS));
                report(each("gold", player.gold, GOLD_POINTS));
                if viewer.knows(seat) {
                    report(line("herbs", player.herbs.len(), player.herbs.sum()));
                    report(line("swords", player.swords.len(), player.swords.sum()));
                }
            }
            Adventure::Escape => {
                report(line("creatures", beaten, points));
                report(each("gold", player.gold, GOLD_POINTS));
                self.escape_score_lines(seat, report);
            }
        }
    }

    fn escape_score_lines(&self, seat: Seat, mut report: impl FnMut(Line)) {
        let beaten = |seat| self.players[seat].creatures.len() as u8;
        report(self.majority("most_creatures", seat, MAJORITY_POINTS, beaten));
        report(self.majority("most_gold", seat, MAJORITY_POINTS, |seat| self.players[seat].gold));
        for city in self.options.map.cities() {
            let inside = |seat| self.figures_on(seat, city);
            let line = self.majority("city", seat, city_points(city), inside);
            report(Line { city: city.first(), ..line });
        }
        let all: u8 = self.players[seat].parties.iter().map(|party| party.figures()).sum();
        let outside = all - self.figures_on(seat, self.options.map.cells(Terrain::City));
        report(each("outside_cities", outside, -i32::from(self.creatures_on_board().len())));
    }

    /// Tied seats each get their place's full points, and the places after them are skipped.
    fn majority(
        &self,
        kind: &'static str,
        seat: Seat,
        places: [u8; 3],
        count: impl Fn(Seat) -> u8,
    ) -> Line {
        let own = count(seat);
        if own == 0 {
            return line(kind, 0, 0);
        }
        let ahead = self.all_seats().filter(|&other| count(other) > own).count();
        line(kind, own, places.get(ahead).copied().unwrap_or(0))
    }

    pub(super) fn figures_on(&self, seat: Seat, cells: Cells) -> u8 {
        let parties = self.players[seat].parties.iter();
        let there = parties.filter(|party| party.at.cell().is_some_and(|cell| cells.has(cell)));
        there.map(|party| party.figures()).sum()
    }
}
