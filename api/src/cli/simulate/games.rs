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

use super::entrant::Entrant;
use super::protocol;
use super::referee::Referee;
use super::tally::Tally;

/// No clock is read, so that exports repeat too.
const EPOCH: Timestamp = Timestamp::from_millis(0);
const HOST: PlayerId = PlayerId::from_bytes([0; 16]);

pub(super) struct Series {
    /// The request that creates a game, with the bots as they were listed.
    proposal: Value,
    pub settings: Settings,
    pub entrants: Vec<Entrant>,
    /// Of the players that the outside bots play as.
    names: BTreeMap<PlayerId, String>,
    pub seed: String,
    signer: Signer,
}

/// Bytes for one `purpose`, which tell nothing of those for another.
fn derive(seed: &str, purpose: &str, number: u32) -> [u8; 32] {
    Sha256::digest(json!(["fogwood/simulate/1", seed, purpose, number]).to_string()).into()
}

fn uuid(bytes: [u8; 32]) -> uuid::Uuid {
    uuid::Builder::from_custom_bytes(std::array::from_fn(|i| bytes[i])).into_uuid()
}

/// The player that an outside bot plays as.
fn player(entrant: &Entrant, place: usize) -> PlayerId {
    uuid(derive(&entrant.to_string(), "player", place as u32)).into()
}

/// Puts each bot `shift` seats after its place in the list. The outside bots have their seats
/// reserved, and the built-in ones fill the rest in order.
fn seat(proposal: &mut Value, entrants: &[Entrant], shift: usize) {
    let mut by_seat: Vec<_> = entrants.iter().enumerate().collect();
    by_seat.rotate_right(shift);
    let (mut bots, mut reserved) = (Vec::new(), Vec::new());
    for (seat, (place, entrant)) in by_seat.into_iter().enumerate() {
        match entrant {
            Entrant::BuiltIn(bot) => bots.push(bot),
            Entrant::Program(_) => {
                reserved.push(json!({"seat": seat, "player": player(entrant, place)}));
            }
        }
    }
    (proposal["bots"], proposal["reserved"]) = (json!(bots), json!(reserved));
}

impl Series {
    pub fn new(mut proposal: Value, entrants: Vec<Entrant>, seed: String) -> anyhow::Result<Self> {
        seat(&mut proposal, &entrants, 0);
        let settings = NewGame::read(proposal.clone())?.settings().clone();
        let signer = Signer::from_bytes(derive(&seed, "signer", 0));
        // A command can hold a secret, so it is not the name that rivals and exports get.
        let names = entrants.iter().enumerate().filter_map(|(place, entrant)| {
            let name = format!("Program {}", place + 1);
            matches!(entrant, Entrant::Program(_)).then(|| (player(entrant, place), name))
        });
        Ok(Self { proposal, names: names.collect(), entrants, settings, seed, signer })
    }

    /// Plays game `number`, and writes it to `export`.
    pub fn play(
        &self,
        number: u32,
        referee: &Referee,
        export: Option<&Path>,
    ) -> anyhow::Result<Tally> {
        let seats = self.entrants.len();
        let (deal, shift) = (number / seats as u32, number as usize % seats);
        let (mut game, mut events) = self.create(number, deal, shift)?;
        let mut luck = Stream::new(derive(&self.seed, "luck", number), 0);
        let mut programs = referee.lend(&self.entrants)?;
        let mut actions = 0;
        while let Some(seat) = game.waiting_on().iter().next() {
            let place = (seat.index() + seats - shift) % seats;
            let recorded = if let Some(program) = programs.get_mut(&place) {
                let entrant = &self.entrants[place];
                (referee
                    .ask(program, &protocol::question(&game, player(entrant, place), &self.names)?))
                .and_then(|answer| protocol::play(&mut game, seat, &answer))
                .map_err(|fault| {
                    let location = self.locate(number, &game);
                    referee.stop(format!("`{entrant}` {fault}. It had seat {seat} in {location}"))
                })?
            } else {
                let (bot, view) = (game.bot_at(seat).zip(game.perspective(seat, luck.key())))
                    .context("a game waits on a seat that has no bot")?;
                game.record(EPOCH, game.act(seat, By::Bot, bot.choose(view), None)?)?
            };
            actions += 1;
            if export.is_some() {
                events.extend(recorded);
            }
        }
        referee.take_back(programs);
        if let Some(directory) = export {
            self.write(&game, &events, directory)?;
        }
        Tally::of(&game, shift, actions).context("a game stopped without results")
    }

    /// What is needed to find game `number` again, in this simulation or on a server.
    fn locate(&self, number: u32, game: &Game) -> String {
        let (count, seq, deal) = (number + 1, game.seq(), game.seed().reveal());
        format!(
            "game {count} from seed {}, at seq {seq}. That game's own seed is {deal}",
            self.seed
        )
    }

    /// The game with this `deal`, in which each bot sits `shift` seats after its place in the list.
    fn create(&self, number: u32, deal: u32, shift: usize) -> anyhow::Result<(Game, Vec<Event>)> {
        let mut proposal = self.proposal.clone();
        let seed = Seed::from_bytes(derive(&self.seed, "deal", deal));
        seat(&mut proposal, &self.entrants, shift);
        proposal["seed"] = json!(seed.reveal());
        // The id covers the settings, so that different simulations can share a directory.
        let id = uuid(derive(&self.seed, &json!(self.settings).to_string(), number));
        let (mut game, mut events) =
            Game::create(id.into(), HOST, NewGame::read(proposal)?, seed, EPOCH)?;
        for reserved in game.settings().reserved.clone() {
            events.extend(game.record(EPOCH, game.join(reserved.player, None, None)?)?);
        }
        Ok((game, events))
    }

    /// An interrupted run leaves whole exports, and at worst a hidden file that `verify` skips.
    fn write(&self, game: &Game, events: &[Event], directory: &Path) -> anyhow::Result<()> {
        let mut bytes =
            serde_json::to_vec(&Export::new(game, events, self.names.clone(), &self.signer)?)?;
        bytes.push(b'\n');
        let file = directory.join(format!("{}.json", game.id()));
        let temporary = directory.join(format!(".{}.part", game.id()));
        fs::write(&temporary, bytes)
            .and_then(|()| fs::rename(&temporary, &file))
            .with_context(|| format!("--export: cannot write {}", file.display()))
    }
}
