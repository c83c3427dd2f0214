//! Lists moves quickly, by taking a space's row and column as small sets of bits.
//!
//! Listing is half the cost of play. A loop over one party's cells would end at a point that the
//! processor cannot foresee, so they come from a table instead, a stretch of up to six at a time.

use super::{COLUMNS, Cell, Cells, NORTH, ROWS, SPACES, Space, WEST};

/// The rows in each half of the grid. A half fits in a word.
const HALF: u8 = ROWS / 2;
/// The most cells in a stretch. A row or a column is two stretches.
const STRETCH: usize = 6;
const SETS: usize = 1 << STRETCH;

/// Some cells of one row or column, as a bit for each, from the west or the north.
type Lane = u16;
/// Up to eight steps, each two bytes: its space, and then its cell.
type Steps = u128;

/// Where a space's row and column lie.
#[derive(Clone, Copy)]
struct Crossing {
    /// Which half of the grid has the row, and at which bit.
    row: (u8, u8),
    column: u8,
    /// The cells of the row, and of the column, that lie beyond the space.
    beyond: [Lane; 2],
    /// The step to the first cell of the row, and of the column, in each place of a stretch.
    firsts: [Steps; 2],
}

static CROSSINGS: [Crossing; SPACES] = {
    const fn repeated(space: u8, cell: u8) -> Steps {
        u16::from_le_bytes([space, cell]) as Steps * 0x0001_0001_0001_0001_0001_0001
    }
    let (whole_row, whole_column): (Lane, Lane) = ((1 << COLUMNS) - 1, (1 << ROWS) - 1);
    let mut all = [Crossing { row: (0, 0), column: 0, beyond: [0; 2], firsts: [0; 2] }; SPACES];
    let mut space = 0;
    while space < SPACES as u8 {
        let (row, column) = (space / COLUMNS, space % COLUMNS);
        let (row, column, beyond) = match space {
            ..WEST => (row, column, [whole_row & !1 << column, whole_column & !1 << row]),
            WEST..NORTH => (space - WEST, 0, [whole_row, 0]),
            _ => (0, space - NORTH, [0, whole_column]),
        };
        let firsts = [repeated(space, row * COLUMNS), repeated(space, column)];
        let row = (row / HALF, row % HALF * COLUMNS);
        all[space as usize] = Crossing { row, column, beyond, firsts };
        space += 1;
    }
    all
};

/// For each set of a stretch's cells: how many they are, and for the two stretches of a row and
/// then of a column, how far in cell order each is from the first cell of that row or column.
static STRETCHES: ([u8; SETS], [[Steps; SETS]; 4]) = {
    let (mut sizes, mut distances) = ([0; SETS], [[0; SETS]; 4]);
    let mut set = 1usize;
    while set < SETS {
        let last = set.ilog2() as usize;
        let (others, mut stretch) = (set ^ 1 << last, 0);
        while stretch < 4 {
            let apart = if stretch < 2 { 1 } else { COLUMNS as usize };
            let distance = ((stretch % 2 * STRETCH + last) * apart) as Steps;
            distances[stretch][set] =
                distances[stretch][others] | distance << (16 * sizes[others] + 8);
            stretch += 1;
        }
        sizes[set] = sizes[others] + 1;
        set += 1;
    }
    (sizes, distances)
};

impl Crossing {
    /// The row and the column of a set of cells. Bits past the end of either mean nothing.
    #[inline]
    fn lanes(&self, halves: &[u64; 2]) -> [Lane; 2] {
        const FIRST_COLUMN: u64 = 1 | 1 << 11 | 1 << 22 | 1 << 33 | 1 << 44;
        // Moves bits that are a row apart next to each other, at the top of the product.
        const CLOSE_UP: u64 = 1 << 54 | 1 << 44 | 1 << 34 | 1 << 24 | 1 << 14;
        let [north, south] = halves.map(|half| half >> self.column & FIRST_COLUMN);
        let column = (north | south << HALF).wrapping_mul(CLOSE_UP) >> 54;
        [(halves[usize::from(self.row.0) % 2] >> self.row.1) as Lane, column as Lane]
    }
}

/// Adds to `list` a `step` from each of `spaces` to each cell of its lines that is no further than
/// the first of `stops`, and is not one of `except`. Those to the east come first.
#[inline]
pub(in super::super) fn list_steps<T>(
    spaces: impl Iterator<Item = Space>,
    (stops, except): (Cells, Cells),
    list: &mut Vec<T>,
    step: impl Fn(Space, Cell) -> T,
) {
    let halve = |cells: Cells| [cells.0 as u64, (cells.0 >> (HALF * COLUMNS)) as u64];
    let (stops, except, (sizes, distances)) = (halve(stops), halve(except), &STRETCHES);
    // Each stretch is written whole, over the unused end of the last.
    let (mut steps, mut len) = ([[0; 2]; u8::MAX as usize + 8], 0u8);
    for from in spaces {
        let crossing = &CROSSINGS[usize::from(from.0)];
        let (stops, except) = (crossing.lanes(&stops), crossing.lanes(&except));
        let [east, south] = [0, 1].map(|way| {
            let met = crossing.beyond[way] & stops[way];
            usize::from(crossing.beyond[way] & (met ^ met.wrapping_sub(1)) & !except[way])
        });
        let sets = [east, east / SETS, south, south / SETS].map(|set| set % SETS);
        let stretches = [0, 1, 2, 3]
            .map(|at| (crossing.firsts[at / 2] + distances[at][sets[at]], sizes[sets[at]]));
        for (stretch, size) in stretches {
            steps[usize::from(len)..][..8]
                .as_flattened_mut()
                .copy_from_slice(&stretch.to_le_bytes());
            len += size;
        }
    }
    list.extend(steps[..usize::from(len)].iter().map(|&[from, to]| step(Space(from), Cell(to))));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Stream;

    #[test]
    fn steps_are_those_that_walking_each_line_finds() {
        let mut luck = Stream::new([5; 32], 0);
        for one_in in (1..40).chain([u32::MAX]) {
            let mut scatter = || Cells::ALL.iter().filter(|_| luck.below(one_in) == 0).collect();
            let (stops, except): (Cells, Cells) = (scatter(), scatter());
            let spaces: Vec<_> = (0..SPACES as u8).map(Space).collect();
            for spaces in spaces.chunks(10) {
                let (mut listed, mut walked) = (Vec::new(), Vec::new());
                list_steps(spaces.iter().copied(), (stops, except), &mut listed, |a, b| (a, b));
                for &from in spaces {
                    for line in from.lines() {
                        walked.extend((line.as_far_as(stops) - except).iter().map(|to| (from, to)));
                    }
                }
                assert_eq!(listed, walked);
            }
        }
    }
}
