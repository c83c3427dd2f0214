//! The games of a simulation. Each follows from the seed and its own number, so they can be played
//! in any order, on any number of threads.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Context;
use fogwood_engine::{
    By, Event, Export, Game, NewGame, PlayerId, Seed, Settings, Signer, Stream, Timestamp,
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::tally::Tally;

/// No clock is read, so that exports repeat too.
const EPOCH: Timestamp = Timestamp::from_millis(0);
const HOST: PlayerId = PlayerId::from_bytes([0; 16]);

pub(super) struct Series {
    /// The request that creates a game, with the bots as they were listed.
    proposal: Value,
    pub settings: Settings,
    pub seed: String,
    signer: Signer,
}

/// Bytes for one `purpose`, which tell nothing of those for another.
fn derive(seed: &str, purpose: &str, number: u32) -> [u8; 32] {
    Sha256::digest(json!(["fogwood/simulate/1", seed, purpose, number]).to_string()).into()
}

impl Series {
    pub fn new(proposal: Value, seed: String) -> anyhow::Result<Self> {
        let settings = NewGame::read(proposal.clone())?.settings().clone();
        let signer = Signer::from_bytes(derive(&seed, "signer", 0));
        Ok(Self { proposal, settings, seed, signer })
    }

    /// Plays game `number`, and writes it to `export`.
    pub fn play(&self, number: u32, export: Option<&Path>) -> anyhow::Result<Tally> {
        let seats = u32::from(self.settings.seats);
        let (deal, shift) = (number / seats, (number % seats) as usize);
        let (mut game, mut events) = self.create(number, deal, shift)?;
        let mut luck = Stream::new(derive(&self.seed, "luck", number), 0);
        let mut actions = 0;
        while let Some(seat) = game.waiting_on().iter().next() {
            let (bot, perspective) = (game.bot_at(seat).zip(game.perspective(seat, luck.key())))
                .context("a game waits on a seat that has no bot")?;
            let entry = game.act(seat, By::Bot, bot.choose(perspective), None)?;
            let recorded = game.record(EPOCH, entry)?;
            actions += 1;
            if export.is_some() {
                events.extend(recorded);
            }
        }
        if let Some(directory) = export {
            self.write(&game, &events, directory)?;
        }
        Tally::of(&game, shift, actions).context("a game stopped without results")
    }

    /// The game with this `deal`, in which each bot sits `shift` seats after its place in the list.
    fn create(&self, number: u32, deal: u32, shift: usize) -> anyhow::Result<(Game, Vec<Event>)> {
        let (mut proposal, mut bots) = (self.proposal.clone(), self.settings.bots.clone());
        let seed = Seed::from_bytes(derive(&self.seed, "deal", deal));
        bots.rotate_right(shift);
        (proposal["bots"], proposal["seed"]) = (json!(bots), json!(seed.reveal()));
        // The id covers the settings, so that different simulations can share a directory.
        let bytes = derive(&self.seed, &json!(self.settings).to_string(), number);
        let id = uuid::Builder::from_custom_bytes(std::array::from_fn(|i| bytes[i])).into_uuid();
        Ok(Game::create(id.into(), HOST, NewGame::read(proposal)?, seed, EPOCH)?)
    }

    /// An interrupted run leaves whole exports, and at worst a hidden file that `verify` skips.
    fn write(&self, game: &Game, events: &[Event], directory: &Path) -> anyhow::Result<()> {
        let mut bytes =
            serde_json::to_vec(&Export::new(game, events, BTreeMap::new(), &self.signer)?)?;
        bytes.push(b'\n');
        let file = directory.join(format!("{}.json", game.id()));
        let temporary = directory.join(format!(".{}.part", game.id()));
        fs::write(&temporary, bytes)
            .and_then(|()| fs::rename(&temporary, &file))
            .with_context(|| format!("--export: cannot write {}", file.display()))
    }
}
