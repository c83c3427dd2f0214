//! Whole games, played through the engine and exported.

use fogwood_engine::{
    Bot, By, Event, Export, Game, GameId, NewGame, PlayerId, Seed, Signer, Timestamp, TitleId,
};
use serde_json::json;

pub const ADA: PlayerId = PlayerId::from_bytes([0xa; 16]);
pub const BEN: PlayerId = PlayerId::from_bytes([0xb; 16]);

pub fn server() -> Signer {
    Signer::from_bytes([1; 32])
}

pub struct Played {
    pub game: Game,
    pub events: Vec<Event>,
}

impl Played {
    /// A game that Ada hosts, which starts as Ben joins with `entropy`. Its id and seed follow
    /// from `number`.
    pub fn start(title: TitleId, number: u8, entropy: &str) -> Self {
        let new = NewGame::read(json!({"title": title})).expect("the defaults are valid");
        let (id, seed) = (GameId::from_bytes([number; 16]), Seed::from_bytes([number; 32]));
        let at = Timestamp::from_millis(1_800_000_000_000);
        let (mut game, mut events) = Game::create(id, ADA, new, seed, at).expect("a new game");
        let joined = game.join(BEN, None, Some(entropy.to_owned())).expect("a free seat");
        events.extend(game.record(at, joined).expect("a start"));
        Self { game, events }
    }

    /// Makes up to `moves` more moves, as `bot` would choose them.
    pub fn play(mut self, bot: Bot, moves: usize) -> Self {
        for _ in 0..moves {
            let Some(seat) = self.game.waiting_on().iter().next() else { break };
            let perspective = self.game.perspective(seat, self.game.hash().0).expect("a decision");
            let entry = self.game.act(seat, By::Player, bot.choose(perspective), None);
            let at = self.game.updated_at().plus(1234);
            self.events.extend(self.game.record(at, entry.expect("a turn")).expect("a legal move"));
        }
        self
    }

    /// Plays to the end, and gives the export as a server writes it.
    pub fn export(self) -> String {
        let Self { game, events } = self.play(Bot::Greedy, usize::MAX);
        let names = [(ADA, "Ada".to_owned()), (BEN, "Bén 🐉".to_owned())].into();
        let export = Export::new(&game, &events, names, &server()).expect("a finished game");
        serde_json::to_string(&export).expect("an export is JSON")
    }
}
