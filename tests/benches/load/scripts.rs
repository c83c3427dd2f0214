//! Whole games between `greedy` players, worked out beforehand so that the driver need not think.

use anyhow::{Context, Result};
use fogwood_engine::{Bot, By, Game, GameId, NewGame, PlayerId, Seed, Timestamp, TitleId};
use serde_json::json;

const SCRIPTS: u8 = 200;

pub struct Script {
    /// The body that creates the game, with the seed that the moves follow from.
    pub create: String,
    pub moves: Vec<Move>,
}

pub struct Move {
    pub seat: usize,
    /// As the server lists it.
    pub action: String,
    pub body: String,
    /// Whether the other seat has a decision open too.
    pub simultaneous: bool,
    /// Of the event that it makes.
    pub seq: u32,
}

/// The titles take turns.
pub fn write() -> Result<Vec<Script>> {
    (0..SCRIPTS)
        .zip(TitleId::ALL.iter().cycle())
        .map(|(number, &title)| script(number, title))
        .collect()
}

fn script(number: u8, title: TitleId) -> Result<Script> {
    let create = json!({"title": title, "seed": hex::encode([number; 32])});
    let ([host, guest], now) =
        ([[1; 16], [2; 16]].map(PlayerId::from_bytes), Timestamp::from_millis(0));
    let new = NewGame::read(create.clone())?;
    let (mut game, _) =
        Game::create(GameId::from_bytes([0; 16]), host, new, Seed::from_bytes([0; 32]), now)?;
    game.record(now, game.join(guest, None, None)?)?;
    let mut moves = Vec::new();
    while let Some(seat) = game.waiting_on().iter().next() {
        let action =
            Bot::Greedy.choose(game.perspective(seat, [number; 32]).context("not waited on")?);
        let body = json!({"action": action, "expected_seq": game.seq()}).to_string();
        let (text, simultaneous) =
            (serde_json::to_string(&action)?, game.waiting_on().iter().count() > 1);
        game.record(now, game.act(seat, By::Player, action, None)?)?;
        moves.push(Move {
            seat: seat.number().into(),
            action: text,
            body,
            simultaneous,
            seq: game.seq().0,
        });
    }
    Ok(Script { create: create.to_string(), moves })
}
