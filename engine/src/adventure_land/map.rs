//! The map: its terrain, its river and its cities. Its written form is hashed into logs.

use serde::ser::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

use super::action::INVALID_MAP;
use super::cell::{CELLS, COLUMNS, Cell, Cells, ROWS};
use super::piece::Piece;
use crate::Refusal;

pub(super) const RIVER_LENGTH: usize = 18;

/// The project's own map, which has the printed board's terrain counts and city sizes.
pub(super) const DEFAULT_MAP: [&str; ROWS as usize] = [
    "FFFMMMFFMMM",
    "FFMMMMFFCCC",
    "MMMMMMMFFCC",
    "MMMMMCMXFXR",
    "MCMFCCXXRRR",
    "MCCFFXRRRXF",
    "RRCXXXRXXFC",
    "FRRRXRRMCCC",
    "CCCRRRXCCCC",
    "CCCFFXMCCCC",
];

const FIELD: &str = "options.map";

/// What a cell is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = AdventureLandTerrain)]
#[non_exhaustive]
pub enum Terrain {
    Forest,
    Mountain,
    River,
    City,
    Fog,
}

impl Terrain {
    pub(super) const ALL: [Self; 5] =
        [Self::Forest, Self::Mountain, Self::River, Self::City, Self::Fog];

    pub(super) const fn letter(self) -> char {
        ['F', 'M', 'R', 'C', 'X'][self as usize]
    }

    pub(super) const fn name(self) -> &'static str {
        ["forest", "mountain", "river", "city", "fog"][self as usize]
    }

    /// How many cells of this terrain any map has, and so how many of its piece there are.
    pub(super) const fn cells(self) -> u8 {
        [20, 28, RIVER_LENGTH as u8, 30, 14][self as usize]
    }

    /// What this terrain's card brings.
    pub(super) const fn piece(self) -> Piece {
        [Piece::Herb, Piece::Sword, Piece::Gold, Piece::Companion, Piece::Creature][self as usize]
    }
}

/// A valid map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Map {
    terrain: [Cells; Terrain::ALL.len()],
    by_cell: [Terrain; CELLS],
    /// From one end to the other.
    river: [Cell; RIVER_LENGTH],
}

impl Map {
    pub(super) fn read(rows: &[impl AsRef<str>]) -> Result<Self, Refusal> {
        if rows.len() != usize::from(ROWS) {
            refuse!(INVALID_MAP, about FIELD, "a map has {ROWS} rows, not {}", rows.len());
        }
        let mut terrain = [Cells::NONE; Terrain::ALL.len()];
        let mut by_cell = [Terrain::Fog; CELLS];
        for (index, row) in (0..).zip(rows) {
            let letters = row.as_ref().trim().chars();
            let (number, length) = (index + 1, letters.clone().count());
            if length != usize::from(COLUMNS) {
                refuse!(INVALID_MAP, about FIELD,
                    "a row of a map has {COLUMNS} letters, and row {number} has {length}");
            }
            for (cell, letter) in Cells::row(index).iter().zip(letters) {
                let is_meant = |kind: &Terrain| kind.letter().eq_ignore_ascii_case(&letter);
                let Some(kind) = Terrain::ALL.into_iter().find(is_meant) else {
                    refuse!(INVALID_MAP, about cell,
                        "a map's letters are F, M, R, C and X, and {cell} is {letter:?}");
                };
                terrain[kind as usize] = terrain[kind as usize] | cell;
                by_cell[cell.index()] = kind;
            }
        }
        for (kind, cells) in Terrain::ALL.into_iter().zip(terrain) {
            if cells.len() != kind.cells() {
                refuse!(INVALID_MAP, about FIELD, "a map has {} {} cells ({}), not {}",
                    kind.cells(), kind.name(), kind.letter(), cells.len());
            }
        }
        Ok(Self { terrain, by_cell, river: trace_river(terrain[Terrain::River as usize])? })
    }

    #[inline]
    pub(super) fn cells(&self, terrain: Terrain) -> Cells {
        self.terrain[terrain as usize]
    }

    /// What `cell` is.
    pub fn terrain(&self, cell: Cell) -> Terrain {
        self.by_cell[cell.index()]
    }

    pub(super) fn river(&self) -> &[Cell] {
        &self.river
    }

    pub(super) fn cities(&self) -> impl Iterator<Item = Cells> + use<> {
        self.cells(Terrain::City).groups()
    }
}

/// The river's cells in a line, from the end that comes first in cell order.
fn trace_river(river: Cells) -> Result<[Cell; RIVER_LENGTH], Refusal> {
    const RULE: &str = "a map's river is one line, without branches or loops";
    let beside = |cell: Cell| Cells::from(cell).neighbours() & river;
    if let Some(cell) = river.iter().find(|&cell| beside(cell).len() > 2) {
        refuse!(INVALID_MAP, about cell, "{RULE}, and this one branches at {cell}");
    }
    let mut ahead = river.iter().find(|&cell| beside(cell).len() < 2);
    let (mut line, mut left) = ([Cell::default(); RIVER_LENGTH], river);
    for place in &mut line {
        let Some(cell) = ahead else { break };
        (*place, left) = (cell, left - cell);
        ahead = (beside(cell) & left).first();
    }
    match left.first() {
        None => Ok(line),
        Some(cell) if left == river => {
            refuse!(INVALID_MAP, about cell, "{RULE}, and this one loops through {cell}")
        }
        Some(cell) => {
            refuse!(INVALID_MAP, about cell, "{RULE}, and {cell} is not joined to {}", line[0])
        }
    }
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let letters = self.by_cell.map(|terrain| terrain.letter() as u8);
        let letters = str::from_utf8(&letters).map_err(S::Error::custom)?;
        let starts = (0..CELLS).step_by(COLUMNS.into());
        serializer.collect_seq(starts.map(|start| &letters[start..][..COLUMNS.into()]))
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(&Vec::<String>::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
