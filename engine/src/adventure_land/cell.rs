//! Cells, start spaces and sets of cells. Their names are hashed into logs, and never change.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(super) const COLUMNS: u8 = 11;
pub(super) const ROWS: u8 = 10;
pub(super) const CELLS: usize = (COLUMNS * ROWS) as usize;
/// Start spaces along each of the two edges.
const STARTS: u8 = 5;
const WEST: u8 = CELLS as u8;
const NORTH: u8 = WEST + STARTS;
const SPACES: usize = (NORTH + STARTS) as usize;

macro_rules! names {
    ($($row:literal)*) => {
        [
            $(
                concat!("A", $row), concat!("B", $row), concat!("C", $row), concat!("D", $row),
                concat!("E", $row), concat!("F", $row), concat!("G", $row), concat!("H", $row),
                concat!("I", $row), concat!("J", $row), concat!("K", $row),
            )*
            "west-1", "west-2", "west-3", "west-4", "west-5",
            "north-A", "north-B", "north-C", "north-D", "north-E",
        ]
    };
}

/// The cells in cell order, then the start spaces.
static NAMES: [&str; SPACES] = names!(1 2 3 4 5 6 7 8 9 10);

/// A square of the grid, by its place in cell order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell(u8);

/// Where a party can stand: a cell or a start space.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Space(u8);

string_schema!(
    Cell as "AdventureLandCell",
    "A cell of the grid: a column from A in the west to K, and a row from 1 in the north to 10.",
    pattern("^[A-K]([1-9]|10)$"),
);
string_schema!(
    Space as "AdventureLandSpace",
    "A cell, or a start space: `west-3` lies before row 3, and `north-B` before column B.",
    pattern("^([A-K]([1-9]|10)|west-[1-5]|north-[A-E])$"),
);

/// Writes a type as its entry in [`NAMES`], and reads it from the first `$known` of them.
macro_rules! named {
    ($type:ty, $known:expr, $expected:literal) => {
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(NAMES[usize::from(self.0)])
            }
        }

        impl fmt::Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(NAMES[usize::from(self.0)])
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let name = String::deserialize(deserializer)?;
                let place = NAMES[..$known].iter().position(|&known| known == name);
                place
                    .map(|place| Self(place as u8))
                    .ok_or_else(|| D::Error::custom(format_args!("{name:?} is not {}", $expected)))
            }
        }
    };
}

named!(Cell, CELLS, "a cell, A1 to K10");
named!(Space, SPACES, "a cell or a start space: A1 to K10, west-1 to west-5, north-A to north-E");

impl Cell {
    /// K10, from which no move leads.
    pub(super) const CORNER: Self = Self(CELLS as u8 - 1);

    /// Every cell, in cell order.
    pub(super) fn all() -> [Self; CELLS] {
        std::array::from_fn(|index| Self(index as u8))
    }

    /// The column, from 0 for A in the west.
    pub const fn column(self) -> u8 {
        self.0 % COLUMNS
    }

    /// The row, from 0 for row 1 in the north.
    pub const fn row(self) -> u8 {
        self.0 / COLUMNS
    }

    pub(super) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// For each space, the cells east of it and the cells south of it.
static LINES: [[Cells; 2]; SPACES] = {
    let mut lines = [[Cells::NONE; 2]; SPACES];
    let mut space = 0;
    while space < SPACES as u8 {
        lines[space as usize] = match space {
            ..WEST => {
                let rest_of_row = COLUMNS - 1 - space % COLUMNS;
                let rest_of_column = ROWS - 1 - space / COLUMNS;
                let east = Cells::line(space + 1, 1, rest_of_row);
                [east, Cells::line(space + COLUMNS, COLUMNS, rest_of_column)]
            }
            WEST..NORTH => [Cells::row(space - WEST), Cells::NONE],
            _ => [Cells::NONE, Cells::column(space - NORTH)],
        };
        space += 1;
    }
    lines
};

/// For each space, the cells that any number of moves could lead to.
static AHEAD: [Cells; SPACES] = {
    let mut ahead = [Cells::NONE; SPACES];
    let mut space = 0;
    while space < SPACES {
        let [east, south] = LINES[space];
        let mut first_steps = east.0 | south.0;
        while first_steps != 0 {
            let step = first_steps.trailing_zeros() as usize;
            ahead[space].0 |= 1 << step | LINES[step][0].0 | LINES[step][1].0;
            first_steps &= first_steps - 1;
        }
        space += 1;
    }
    ahead
};

impl Space {
    /// The start spaces of a game of `seats`.
    pub(super) fn starts(seats: u8) -> impl Iterator<Item = Self> {
        let each_edge = if seats == 2 { STARTS } else { STARTS - 1 };
        (WEST..WEST + each_edge).chain(NORTH..NORTH + each_edge).map(Self)
    }

    /// The cell, unless this is a start space.
    pub const fn cell(self) -> Option<Cell> {
        if self.0 < WEST { Some(Cell(self.0)) } else { None }
    }

    /// The cells to the east, and those to the south. Each line runs in cell order.
    #[inline]
    pub(super) fn lines(self) -> [Cells; 2] {
        LINES[usize::from(self.0)]
    }

    /// The cells to the south-east, which are all that a party here can ever reach.
    #[inline]
    pub(super) fn ahead(self) -> Cells {
        AHEAD[usize::from(self.0)]
    }
}

impl From<Cell> for Space {
    fn from(cell: Cell) -> Self {
        Self(cell.0)
    }
}

/// A set of cells, which iterates in cell order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells(u128);

impl Cells {
    pub(super) const NONE: Self = Self(0);
    pub(super) const ALL: Self = Self((1 << CELLS) - 1);

    const fn line(first: u8, step: u8, length: u8) -> Self {
        let (mut bits, mut taken) = (0, 0);
        while taken < length {
            bits |= 1 << (first + taken * step);
            taken += 1;
        }
        Self(bits)
    }

    /// The row with this index, from 0.
    pub(super) const fn row(index: u8) -> Self {
        Self::line(index * COLUMNS, 1, COLUMNS)
    }

    const fn column(index: u8) -> Self {
        Self::line(index, COLUMNS, ROWS)
    }

    /// Whether `cell` is one of them.
    #[inline]
    pub fn has(self, cell: Cell) -> bool {
        !(self & cell.into()).is_empty()
    }

    /// How many cells there are.
    pub const fn len(self) -> u8 {
        self.0.count_ones() as u8
    }

    /// Whether there are none.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) const fn first(self) -> Option<Cell> {
        if self.is_empty() { None } else { Some(Cell(self.0.trailing_zeros() as u8)) }
    }

    /// The cells, row by row from the north-west.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Cell> + Clone {
        std::iter::from_fn(move || {
            let first = self.first()?;
            self.0 &= self.0 - 1;
            Some(first)
        })
    }

    /// These cells, up to and including the first that is one of `stops`.
    #[inline]
    pub(super) const fn as_far_as(self, stops: Self) -> Self {
        let met = self.0 & stops.0;
        Self(self.0 & (met ^ met.wrapping_sub(1)))
    }

    /// The cells that share an edge with any of these.
    pub(super) fn neighbours(self) -> Self {
        let east = (self - const { Self::column(COLUMNS - 1) }).0 << 1;
        let west = (self - const { Self::column(0) }).0 >> 1;
        Self(east | west | self.0 << COLUMNS | self.0 >> COLUMNS) & Self::ALL
    }

    /// The groups of these cells that are joined edge to edge, in the order of their first cells.
    pub(super) fn groups(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let (mut group, mut edge) = (Self::NONE, Self::from(self.first()?));
            while !edge.is_empty() {
                (group, self) = (group | edge, self - edge);
                edge = edge.neighbours() & self;
            }
            Some(group)
        })
    }
}

impl From<Cell> for Cells {
    #[inline]
    fn from(cell: Cell) -> Self {
        Space::from(cell).into()
    }
}

/// A start space gives no cell.
impl From<Space> for Cells {
    #[inline]
    fn from(space: Space) -> Self {
        /// Looking a bit up is quicker than shifting one across two words.
        static ALONE: [Cells; 128] = {
            let (mut alone, mut cell) = ([Cells::NONE; 128], 0);
            while cell < CELLS {
                alone[cell] = Cells(1 << cell);
                cell += 1;
            }
            alone
        };
        ALONE[usize::from(space.0) % ALONE.len()]
    }
}

impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::NONE, |set, cell| set | cell)
    }
}

impl<T: Into<Self>> BitOr<T> for Cells {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Self>> Sub<T> for Cells {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        Self(self.0 & !other.into().0)
    }
}

impl BitAnd for Cells {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<Cell>::deserialize(deserializer)?.into_iter().collect())
    }
}
