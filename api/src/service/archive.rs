//! Whole stored logs: auditing them, exporting them, and rebuilding what is derived from them.

use fogwood_engine::{Entry, Event, Export, Game, GameId, Hash, Seq, Signer};

use super::folding::{Damage, Flaw};
use super::visit::log_damaged;
use super::write::{MOST_RACES, too_many_races};
use super::{Folded, Pass, Service, Visit, effects};
use crate::error::{Code, Error, Result};
use crate::store::{self, Append, ListingRows, Names, Stand};

/// What reading a game's whole stored log again found.
pub type Audit = Result<Box<Game>, Damage>;

/// Whether the stored head is past the log's last event, rather than that event misnumbered.
fn falls_short(game: &Game, stand: &Stand) -> bool {
    game.seq() < stand.seq && game.hash() != stand.hash
}

impl Service {
    /// Audits a game for someone who may see it.
    pub async fn audit_for(&self, pass: &Pass) -> Result<Audit> {
        match self.visit(pass).await {
            Err(error) if !error.is(Code::LOG_DAMAGED) => Err(error),
            _ => self.audit(pass.game).await,
        }
    }

    /// Folds the stored log again, without the cache. A damaged game stops being served, and one
    /// that is whole again is served again.
    pub async fn audit(&self, id: GameId) -> Result<Audit> {
        let (stand, at_head, log) = self.read_whole(id).await?;
        let audit = match log {
            Ok(game) if falls_short(&game, &stand) => Err(Flaw::Missing.at(game.seq().next())),
            Ok(_) if at_head != Some(stand.hash) => Err(Flaw::WrongHead.at(stand.seq)),
            // Events past the head are fine only if they came with a head of their own.
            Ok(game) if game.seq() > stand.seq && self.stand(id).await?.0.seq < game.seq() => {
                Err(Flaw::WrongHead.at(stand.seq.next()))
            }
            audit => audit,
        };
        self.note_verdict(id, &stand, audit).await
    }

    /// Whether a rebuild would mend what is derived from a game that has passed its audit.
    pub async fn is_stale(&self, game: &Game) -> Result<bool> {
        Ok(self.store.is_stale(game, effects::head(game)).await?)
    }

    /// Writes the game's head and listing again from its log, unless that is damaged. It goes by
    /// the same statement as an append, so it is safe while the game is played.
    pub async fn rebuild(&self, id: GameId) -> Result<Audit> {
        for _ in 0..MOST_RACES {
            let (stand, _, log) = self.read_whole(id).await?;
            let game = match log {
                // A head that is ahead of an unfinished log is the only sign that its end was lost.
                Ok(game) if falls_short(&game, &stand) && !game.status().is_over() => {
                    return self
                        .note_verdict(id, &stand, Err(Flaw::Missing.at(game.seq().next())))
                        .await;
                }
                Ok(game) => game,
                damaged => return self.note_verdict(id, &stand, damaged).await,
            };
            if stand.hash == Hash::default() {
                self.store.blank_malformed_head(id).await?;
            }
            let append = Append {
                id,
                parent: stand.hash,
                epoch: None,
                birth: None,
                head: effects::head(&game),
                events: Vec::new(),
                listing: Some(ListingRows::new(&game, true)),
                notices: Vec::new(),
            };
            if self.store.append(append).await?.is_some() {
                return self.note_verdict(id, &stand, Ok(game)).await;
            }
        }
        Err(too_many_races())
    }

    /// Forgets a game whose append failed. If the database refused it, a row that was added behind
    /// the server's back may be in the way.
    pub(super) async fn failed_append(&self, id: GameId, error: store::Error) -> Error {
        self.cache.forget(id);
        if matches!(error, store::Error::Failed(_))
            && let Ok(Err(damage)) = self.audit(id).await
        {
            return log_damaged(damage.seq);
        }
        error.into()
    }

    /// For the operator, what is wrong with a game that was not found, if it has left a log.
    pub async fn remains(&self, id: GameId) -> Result<Damage> {
        if self.store.events(id, Seq(0), Some(Seq(0))).await?.is_empty() {
            return Err(Error::no_such_game());
        }
        Ok(Flaw::NoSeed.at(Seq(0)))
    }

    async fn note_verdict(&self, id: GameId, stand: &Stand, audit: Audit) -> Result<Audit> {
        match &audit {
            Ok(_) if stand.damaged.is_some() => self.store.mark_damage(id, None).await?,
            Err(damage) if stand.damaged != Some(damage.seq) => {
                self.quarantine(id, *damage).await?
            }
            _ => {}
        }
        Ok(audit)
    }

    /// The stored head, the hash that the log has at that `seq`, and all that the log holds.
    async fn read_whole(&self, id: GameId) -> Result<(Stand, Option<Hash>, Audit)> {
        let (stand, _) = self.stand(id).await?;
        let secrets = self.store.secrets(id).await?.ok_or_else(Error::no_such_game)?;
        let rows = self.store.events(id, Seq(0), None).await?;
        let at_head = rows.iter().find(|row| row.seq == stand.seq).map(|row| row.hash);
        let log = Folded::from_start(id, &secrets, &rows, |_, _| {});
        Ok((stand, at_head, log.map(|folded| folded.game)))
    }

    /// All the visited game's events, from the stored log.
    pub async fn history(&self, visit: &Visit) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        self.replay(visit, visit.game().seq(), |_, event| events.push(Event::clone(event))).await?;
        Ok(events)
    }

    /// The signed record of a game that is over.
    pub async fn export(&self, visit: &Visit, signer: &Signer) -> Result<Export> {
        let game = visit.game();
        game.require_over().map_err(|refusal| Error::from(refusal).at(game.seq()))?;
        let events = self.history(visit).await?;
        let leavers = events.iter().filter_map(|event| match &event.entry {
            Entry::Left(left) => left.player,
            _ => None,
        });
        let (leavers, mut names): (Vec<_>, _) = (leavers.collect(), Names::clone(&visit.names));
        names.retain(|&player, _| game.involves(player));
        if !leavers.is_empty() {
            names.extend(self.store.names(&leavers).await?);
        }
        Ok(Export::new(game, &events, names, signer)?)
    }
}
