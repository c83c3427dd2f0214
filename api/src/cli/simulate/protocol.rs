//! The lines that an outside bot reads and writes. They have the shapes that the HTTP API has.

use std::collections::BTreeMap;

use fogwood_engine::{By, Event, Game, LegalAction, PlayerId, Seat};
use serde::Serialize;
use serde_json::Value;

use super::program::quoted;
use crate::accounts::PlayerKind;
use crate::http::views::GameView;

#[derive(Serialize)]
struct Question {
    game: GameView,
    actions: Vec<LegalAction>,
}

/// The line that asks `player` for a decision: the game as it would be served, and the legal actions.
pub(super) fn question(
    game: &Game,
    player: PlayerId,
    names: &BTreeMap<PlayerId, String>,
) -> anyhow::Result<String> {
    let actions = game.legal_actions(game.require_seat(player)?);
    let about = |id| Some((names.get(&id)?.clone(), PlayerKind::Bot));
    let game = GameView::offline(game, about, Some(player));
    Ok(serde_json::to_string(&Question { game, actions })? + "\n")
}

/// Plays the action in `answer`. Its other fields are ignored, so a listed action can be sent back
/// whole. An error says what the program did wrong.
pub(super) fn play(game: &mut Game, seat: Seat, answer: &[u8]) -> Result<Vec<Event>, String> {
    let json: Value = serde_json::from_slice(answer).unwrap_or_default();
    let Some(action) = json.get("action") else {
        return Err(format!("printed {}, which is not `{{\"action\": …}}`", quoted(answer)));
    };
    (game.settings().title.read_action(action))
        .and_then(|action| game.act(seat, By::Player, action, None))
        .and_then(|entry| game.record(game.updated_at(), entry))
        .map_err(|refusal| {
            let (action, code) = (quoted(action.to_string().as_bytes()), refusal.reason().code);
            format!("played the illegal action {action} ({code}: {refusal})")
        })
}
