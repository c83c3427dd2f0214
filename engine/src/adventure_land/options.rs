//! Adventure Land's options.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::map::{DEFAULT_MAP, Map, Terrain};
use crate::catalogue::{GridLetter, OptionInfo, OptionValues, Term};
use crate::title::required;
use crate::{Refusal, Ruleset};

/// How the game is scored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = AdventureLandAdventure)]
#[non_exhaustive]
pub enum Adventure {
    /// The Fellowship: companions, gold and creatures score as they are won.
    #[default]
    Fellowship,
    /// The Magnificent: creatures, the largest party and what is still held score at the end.
    Magnificent,
    /// Escape to the Cities: majorities score at the end, and figures outside the cities cost.
    Escape,
}

/// The options of a new game of Adventure Land.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = AdventureLandChoices, examples(json!({"adventure": "escape"})))]
pub struct Choices {
    /// `fellowship` by default.
    adventure: Option<Adventure>,
    /// Ten rows of eleven letters, from north to south: 20 F (forest), 28 M (mountain), 18 R
    /// (river, in one line), 30 C (city) and 14 X (fog). By default, the catalogue's map.
    #[schema(min_items = 10, max_items = 10)]
    map: Option<Vec<String>>,
}

/// The options of a game of Adventure Land.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = AdventureLandOptions)]
pub struct Options {
    pub(super) adventure: Adventure,
    /// Ten rows of eleven capital letters, from north to south.
    #[schema(value_type = Vec<String>)]
    pub(super) map: Map,
}

impl Choices {
    pub(super) fn with_defaults(self) -> Self {
        Self {
            adventure: self.adventure.or(Some(Adventure::default())),
            map: self.map.or_else(|| Some(DEFAULT_MAP.map(str::to_owned).into())),
        }
    }

    pub(super) fn check(self) -> Result<Options, Refusal> {
        Ok(Options {
            adventure: required("adventure", self.adventure)?,
            map: Map::read(&required("map", self.map)?)?,
        })
    }
}

impl Options {
    pub(super) fn info() -> Vec<OptionInfo> {
        let choices = vec![
            Term::new(
                "fellowship",
                "The Fellowship: companions, gold and creatures score as they are won.",
            ),
            Term::new(
                "magnificent",
                "The Magnificent: creatures, the largest party and what is still held score at the end.",
            ),
            Term::new(
                "escape",
                "Escape to the Cities: majorities score at the end, and figures outside the cities cost points.",
            ),
        ];
        let letters = Terrain::ALL.map(|terrain| GridLetter {
            letter: terrain.letter(),
            summary: terrain.name(),
            count: terrain.cells(),
        });
        let rulesets = vec![Ruleset::House, Ruleset::Rulebook];
        vec![
            OptionInfo {
                id: "adventure",
                summary: "How the game is scored.",
                rulesets: rulesets.clone(),
                values: OptionValues::Choice { choices, default: "fellowship" },
            },
            OptionInfo {
                id: "map",
                summary: "The board, row by row from the north. Its river is one line, without branches or loops.",
                rulesets,
                values: OptionValues::Grid { letters: letters.into(), default: DEFAULT_MAP.into() },
            },
        ]
    }
}
