//! What a caller can ask to have added to an answer, with `include` and `narrate`.

use std::sync::Arc;

use fogwood_engine::{Action, Event, Game, PlayerId, Receipt, SeenEvent, Viewer};
use serde::Serialize;
use utoipa::ToSchema;

use super::GameView;
use crate::error::Result;
use crate::games::viewer;
use crate::http::extract::invalid_query;
use crate::lobby::Lobby;

#[derive(Clone, Copy, Default)]
pub struct Include {
    pub game: bool,
    pub actions: bool,
    pub events: bool,
    pub messages: bool,
    pub receipt: bool,
    pub narration: bool,
}

/// Something that a seat may do now.
#[derive(Serialize, ToSchema)]
#[schema(as = LegalAction)]
pub struct ListedAction {
    /// Can be posted back unchanged.
    action: Action,
    /// The exact chance that the action's roll succeeds. Absent if it has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false, minimum = 0, maximum = 1)]
    pub odds: Option<f64>,
    /// With `narrate`: the action in one line, with its odds. No two in a list are the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    label: Option<String>,
    /// With `narrate`: the short choices that lead to the action. Within a list, no action's steps
    /// begin another's, and no menu built from them has more than 25 entries.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    steps: Option<Vec<String>>,
}

/// What `include` adds to a message of a stream.
#[derive(Serialize, ToSchema)]
pub struct Snapshot {
    /// With `include=game`: the game as the caller saw it at that point.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub game: Option<GameView>,
    /// With `include=actions`: what the caller could do at that point.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub actions: Option<Vec<ListedAction>>,
    /// With `include=receipt`: the server's signature on that event. An imported game has only the
    /// one that it came with, on its last event.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub receipt: Option<Receipt>,
}

impl Include {
    /// Reads the parameters of a route that can add the parts named in `offered`.
    pub fn read(list: Option<&str>, offered: &[&str], narrate: Option<bool>) -> Result<Self> {
        let parts = Vec::from_iter(list.iter().flat_map(|list| list.split(',')).map(str::trim));
        if let Some(unknown) = parts.iter().find(|part| !offered.contains(part)) {
            let fault = format!("this route can add `{}`, not `{unknown}`", offered.join("`, `"));
            return Err(invalid_query("include", fault));
        }
        let [game, actions, events, messages, receipt] =
            ["game", "actions", "events", "messages", "receipt"].map(|it| parts.contains(&it));
        Ok(Self { game, actions, events, messages, receipt, ..Self::narration(narrate) })
    }

    pub fn narration(narrate: Option<bool>) -> Self {
        Self { narration: narrate == Some(true), ..Self::default() }
    }

    /// What `player` may do, if that was asked for.
    pub fn actions_if_asked(
        self,
        game: &Game,
        player: Option<PlayerId>,
    ) -> Option<Vec<ListedAction>> {
        self.actions.then(|| self.list_actions(game, viewer(game, player)))
    }

    pub fn list_actions(self, game: &Game, viewer: Viewer) -> Vec<ListedAction> {
        let Viewer::Seat(seat) = viewer else { return Vec::new() };
        if self.narration {
            Vec::from_iter(game.labelled_actions(seat).into_iter().map(|it| ListedAction {
                action: it.action,
                odds: it.odds,
                label: Some(it.label),
                steps: Some(it.steps),
            }))
        } else {
            Vec::from_iter(game.legal_actions(seat).into_iter().map(|it| ListedAction {
                action: it.action,
                odds: it.odds,
                label: None,
                steps: None,
            }))
        }
    }

    /// `events` masked as `game` now masks them for `player`, and narrated with the names that `game` has.
    pub async fn show_events(
        self,
        lobby: &Lobby,
        game: &Game,
        player: Option<PlayerId>,
        events: &[Arc<Event>],
    ) -> Result<Vec<SeenEvent>> {
        let sight = game.sight(viewer(game, player));
        let mut seen = Vec::from_iter(events.iter().map(|event| event.seen_by(sight)));
        if self.narration {
            let names = lobby.names(game, events).await?;
            for event in &mut seen {
                event.narration = Some(event.narrate(game.settings().title, &names));
            }
        }
        Ok(seen)
    }
}
