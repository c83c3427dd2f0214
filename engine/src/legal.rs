//! The actions that a seat may take, as they are listed for a client.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{Action, Seat, Table, menu};

/// Something that a seat may do now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct LegalAction {
    /// Can be posted back unchanged.
    pub action: Action,
    /// The exact chance that the action's roll succeeds. Absent if it has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false, minimum = 0, maximum = 1)]
    pub odds: Option<f64>,
}

/// Something that a seat may do now, with words for a client that knows no rules.
// The fields of `LegalAction` are repeated, since a flattened schema loses its own name.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct LabelledAction {
    /// Can be posted back unchanged.
    pub action: Action,
    /// The exact chance that the action's roll succeeds. Absent if it has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false, minimum = 0, maximum = 1)]
    pub odds: Option<f64>,
    /// The action in one line, with its odds. No two in a list are the same.
    pub label: String,
    /// The short choices that lead to the action. Within a list, no action's steps begin
    /// another's, and no menu built from them has more than 25 entries.
    pub steps: Vec<String>,
}

impl Table {
    pub(crate) fn legal_actions(&self, seat: Seat) -> Vec<LegalAction> {
        let mut actions = Vec::new();
        self.legal(seat, &mut actions);
        let with_odds = |action| LegalAction { action, odds: self.odds(seat, action) };
        actions.into_iter().map(with_odds).collect()
    }

    pub(crate) fn labelled_actions(&self, seat: Seat) -> Vec<LabelledAction> {
        let (mut actions, mut choices) = (Vec::new(), Vec::new());
        for LegalAction { action, odds } in self.legal_actions(seat) {
            let Some(wording) = self.word(seat, action) else { continue };
            let label = match odds {
                Some(odds) => format!("{} ({})", wording.label, percent(odds)),
                None => wording.label,
            };
            actions.push(LabelledAction { action, odds, label, steps: Vec::new() });
            choices.push(wording.choices);
        }
        for (action, steps) in actions.iter_mut().zip(menu::steps(choices)) {
            action.steps = steps;
        }
        actions
    }
}

/// Rounds to a whole percentage, but says 0% and 100% only of a certain result.
fn percent(odds: f64) -> String {
    match (odds * 100.0).round() as u8 {
        0 if odds > 0.0 => "under 1%".to_owned(),
        100 if odds < 1.0 => "over 99%".to_owned(),
        rounded => format!("{rounded}%"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn odds_are_never_rounded_to_a_certainty() {
        let texts = [0.0, 0.004, 0.625, 0.996, 1.0].map(super::percent);
        assert_eq!(texts, ["0%", "under 1%", "63%", "over 99%", "100%"]);
    }
}
