//! Auditing a server from outside, as `docs/mirror.md` describes. It uses no database.
//!
//! This file decides which games a pass checks, and `check` checks one. `server` makes the requests,
//! and `store` keeps the files. Every text that comes out of here may quote the server, unescaped.

mod check;
mod server;
mod store;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fogwood_engine::{GameId, PlayerId, PublicKey};

use self::server::{Listed, Server};
pub use self::store::Finding;
use self::store::{State, Store};

/// How many games a pass asks about although the list shows no change in them. The list is unsigned
/// and has no hashes, so it can hide a rewrite.
const RECHECKS: usize = 200;
const MOST_GAMES: usize = 5_000_000;
const MOST_PAGES: usize = MOST_GAMES / server::PAGE_SIZE;
const MOST_KEYS: usize = 10_000;

/// An error that another pass would only meet again.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Fatal(String);

/// What a mirror tells its user as it works.
pub enum Notice {
    Progress { done: usize, of: usize },
    Note(String),
    Warning(String),
    Found(Finding),
}

/// What one pass did.
#[derive(Default)]
pub struct Tally {
    pub listed: usize,
    pub checked: usize,
    /// Games for which the server gave no answer that could be judged.
    pub unchecked: usize,
    pub new_receipts: usize,
    pub new_exports: usize,
}

pub struct Mirror<'a> {
    server: Server,
    store: Store,
    state: State,
    /// The token's owner.
    player: Option<PlayerId>,
    tally: Tally,
    tell: &'a dyn Fn(Notice),
}

impl<'a> Mirror<'a> {
    /// Takes `dir` for this process alone. It asks nothing of the server yet.
    pub fn open(
        url: &str,
        token: Option<&str>,
        dir: &Path,
        tell: &'a dyn Fn(Notice),
    ) -> Result<Self> {
        let server = Server::new(url, token)?;
        let store = Store::open(dir, token.is_some())?;
        let state = store.state()?;
        Ok(Self { server, store, state, player: None, tally: Tally::default(), tell })
    }

    /// All that has ever been found.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        self.store.findings()
    }

    /// How much longer the server has asked to be left alone.
    pub fn pause(&self) -> Duration {
        self.server.pause()
    }

    pub async fn pass(&mut self) -> Result<Tally> {
        self.identify_server().await?;
        self.player = self.server.player().await?;
        self.tally = Tally::default();
        let listed = self.list().await?;
        self.tally.listed = listed.len();
        let (due, rechecks) = self.choose(&listed)?;
        for (done, &id) in due.iter().chain(&rechecks).enumerate() {
            (self.tell)(Notice::Progress { done, of: due.len() + rechecks.len() });
            match self.check(id, listed.get(&id).copied()).await {
                Ok(()) => self.tally.checked += 1,
                Err(error) if error.is::<Fatal>() => return Err(error),
                Err(error) => {
                    // One game must not hold up the others, unless the whole server is away.
                    self.server.keys().await?;
                    self.tally.unchecked += 1;
                    self.warn(format!("game {id} could not be checked: {error:#}"));
                }
            }
            if done >= due.len() {
                self.state.rechecked = Some(id);
            }
        }
        self.store.save_state(&self.state)?;
        Ok(std::mem::take(&mut self.tally))
    }

    /// Refuses another server than the directory's. One that has moved is known by its keys.
    async fn identify_server(&mut self) -> Result<()> {
        let (keys, url) = (self.server.keys().await?, self.server.url().to_string());
        match &self.state.url {
            None => {
                ensure!(keys.len() <= MOST_KEYS, "the server lists more than {MOST_KEYS} keys");
                keys.iter()
                    .for_each(|key| (self.tell)(Notice::Note(format!("{url} signs with {key}"))));
                self.state.keys.clone_from(&keys);
            }
            Some(old) if *old == url => {}
            Some(old) if keys.iter().any(|key| self.state.keys.contains(key)) => {
                self.warn(format!(
                    "{url} lists a key of {old}, so it is taken for the same server"
                ));
            }
            Some(old) => {
                let dir = self.store.dir().display();
                let why =
                    format!("{dir} is the mirror of another server, {old}; use another directory");
                return Err(Fatal(why).into());
            }
        }
        self.state.url = Some(url);
        self.store.save_state(&self.state)?;
        keys.into_iter().try_for_each(|key| self.note_key(key, "the server lists"))
    }

    fn note_key(&mut self, key: PublicKey, how_seen: &str) -> Result<()> {
        if self.state.keys.contains(&key) {
            return Ok(());
        }
        ensure!(
            self.state.keys.len() < MOST_KEYS,
            "the server has used more than {MOST_KEYS} keys"
        );
        self.warn(format!("{how_seen} a new key, {key}; ask its operator whether that is theirs"));
        self.state.keys.push(key);
        self.store.save_state(&self.state)
    }

    /// Reads the whole list. A game can commit after newer ones, so no part of it is ever settled.
    async fn list(&mut self) -> Result<BTreeMap<GameId, Listed>> {
        let (mut listed, mut cursors, mut cursor) = (BTreeMap::new(), BTreeSet::new(), None);
        loop {
            let page =
                self.server.page(cursor.as_deref()).await.context("cannot list the games")?;
            for game in page.games {
                match serde_json::from_str::<Listed>(game.get()) {
                    Ok(game) => drop(listed.insert(game.id, game)),
                    Err(error) => {
                        self.tally.unchecked += 1;
                        self.warn(format!(
                            "a game in the list cannot be read: {:.200}",
                            error.to_string()
                        ));
                    }
                }
            }
            (self.tell)(Notice::Progress { done: 0, of: listed.len() });
            let Some(next) = page.next_cursor else { return Ok(listed) };
            ensure!(cursors.insert(next.clone()), "the list of games goes round in a circle");
            ensure!(cursors.len() < MOST_PAGES, "the list is longer than {MOST_GAMES} games");
            cursor = Some(next);
        }
    }

    /// The games that are new, changed or missing, and then those whose turn it is to be asked again.
    fn choose(&self, listed: &BTreeMap<GameId, Listed>) -> Result<(Vec<GameId>, Vec<GameId>)> {
        // A record that cannot be read makes its game due, and the check then says why.
        let (mut unchanged, mut due): (Vec<_>, Vec<_>) = listed.keys().partition(|&&id| {
            self.store.known(id).is_ok_and(|known| known.is_current(&listed[&id], self.player))
        });
        // A receipt cannot be had later, and an export can.
        due.sort_by_key(|id| listed[id].mark.status.is_over());
        due.extend(self.store.games()?.into_iter().filter(|&id| {
            !listed.contains_key(&id)
                && !self.store.has_finding(id, store::Kind::Vanished)
                && self.store.known(id).map_or(true, |known| known.is_owed_to(self.player))
        }));
        let done = unchanged.partition_point(|&id| Some(id) <= self.state.rechecked);
        unchanged.rotate_left(done);
        unchanged.truncate(RECHECKS);
        Ok((due, unchanged))
    }

    fn warn(&self, text: String) {
        (self.tell)(Notice::Warning(text));
    }
}
