//! Reading tournaments, and the one way to change one.

use std::sync::LazyLock;

use fogwood_engine::{GameId, PlayerId, Status, TitleId, TournamentId};
use uuid::Uuid;

use super::progress::reconcile_job;
use super::{Tournament, Tournaments};
use crate::db::{self, Query, StoredTime, Transaction};
use crate::error::{Error, Result};
use crate::games::KeyDigests;
use crate::json::name_of;
use crate::live::{Topic, Version};
use crate::threads::ThreadPool;

/// A change holds a connection meanwhile, so it must not queue behind the folds of whole logs.
static THREADS: LazyLock<anyhow::Result<ThreadPool>> =
    LazyLock::new(|| ThreadPool::new("pairing", 3));

/// Which tournaments to list.
pub struct TournamentFilter {
    /// Their own private ones are listed too.
    pub viewer: Option<PlayerId>,
    /// Only those that this player hosts or has joined.
    pub player: Option<PlayerId>,
    pub status: Option<Status>,
    pub title: Option<TitleId>,
    pub before: Option<TournamentId>,
}

/// A tournament in a list, without its entrants and pairings.
pub struct Listed {
    pub tournament: Tournament,
    pub players: usize,
    /// Whether the viewer is one of them.
    pub joined: bool,
}

#[derive(sqlx::FromRow)]
struct Row {
    id: Uuid,
    host: Uuid,
    settings: String,
    invite: String,
    status: String,
    round: i16,
    version: i32,
    created_at: StoredTime,
    updated_at: StoredTime,
    #[sqlx(default)]
    entrants: Option<String>,
    #[sqlx(default)]
    pairings: Option<String>,
}

#[derive(sqlx::FromRow)]
struct ListedRow {
    #[sqlx(flatten)]
    row: Row,
    players: i64,
    joined: bool,
}

impl Row {
    fn read(self) -> Result<Tournament> {
        let [entrants, pairings] =
            [&self.entrants, &self.pairings].map(|it| it.as_deref().unwrap_or("[]"));
        Ok(Tournament {
            id: self.id.into(),
            host: self.host.into(),
            settings: serde_json::from_str(&self.settings).map_err(Error::internal)?,
            round: self.round.unsigned_abs(),
            version: self.version.unsigned_abs(),
            created_at: self.created_at.into(),
            updated_at: self.updated_at.into(),
            entrants: serde_json::from_str(entrants).map_err(Error::internal)?,
            pairings: serde_json::from_str(pairings).map_err(Error::internal)?,
            invite: self.invite,
            status: db::named(self.status)?,
        })
    }
}

/// One statement, so that all its parts are of one version.
fn whole(id: TournamentId) -> Query<'static, Row> {
    let query = sqlx::query_as(
        "SELECT *,
             (SELECT json_agg(e ORDER BY joined_at, player_id)::text FROM entrants e WHERE tournament_id = $1) entrants,
             (SELECT json_agg(p ORDER BY round, game_id)::text FROM pairings p WHERE tournament_id = $1) pairings
         FROM tournaments WHERE id = $1",
    );
    query.bind(id.uuid())
}

fn ids(players: &[PlayerId]) -> Vec<Uuid> {
    players.iter().map(|player| player.uuid()).collect()
}

impl Tournaments {
    pub(super) async fn load(&self, id: TournamentId) -> Result<Tournament> {
        self.db.first(whole(id)).await?.ok_or_else(Error::no_such_tournament)?.read()
    }

    /// Stores what `decide` makes of a tournament, unless `key` has been used.
    pub(super) async fn change(
        &self,
        id: TournamentId,
        key: Option<KeyDigests>,
        decide: impl FnOnce(&mut Tournament) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let _turn = self.locks.lock(id).await;
        let mut transaction = self.db.begin().await?;
        let lock = sqlx::query_as("SELECT FROM tournaments WHERE id = $1 FOR NO KEY UPDATE");
        transaction.run(lock.bind(id.uuid())).await?;
        if use_key(&mut transaction, key, id).await?.is_some() {
            return Ok(());
        }
        let row = transaction.first(whole(id)).await?.ok_or_else(Error::no_such_tournament)?;
        let decided = THREADS.as_ref().map_err(Error::internal)?.run(move || {
            let old = row.read()?;
            let mut new = old.clone();
            decide(&mut new).map(|()| (old, new))
        });
        let (old, new) = decided.await??;
        if old == new {
            return Ok(transaction.commit().await?);
        }
        save(&mut transaction, &old, &new).await?;
        self.jobs.commit_with(transaction, reconcile_job(&old, &new).as_slice()).await?;
        self.live.publish(Topic::Tournament(id), None, None);
        Ok(())
    }

    /// Newest first.
    pub async fn list(&self, filter: TournamentFilter, most: u32) -> Result<Vec<Listed>> {
        let query = sqlx::query_as(
            "SELECT t.*, field.* FROM tournaments t, LATERAL (
                 SELECT count(*) players, coalesce(bool_or(player_id = $1), false) joined
                 FROM entrants WHERE tournament_id = t.id AND (NOT withdrawn OR t.round > 0)
             ) field
             WHERE (public OR host = $1 OR id IN (SELECT tournament_id FROM entrants WHERE player_id = $1))
                 AND ($2::uuid IS NULL OR host = $2 OR EXISTS (
                     SELECT FROM entrants WHERE tournament_id = t.id AND player_id = $2 AND (NOT withdrawn OR t.round > 0)))
                 AND ($3::text IS NULL OR status = $3) AND ($4::text IS NULL OR title = $4) AND id < $5
             ORDER BY id DESC LIMIT $6",
        );
        let query = query
            .bind(filter.viewer.map(PlayerId::uuid))
            .bind(filter.player.map(PlayerId::uuid))
            .bind(filter.status.map(name_of))
            .bind(filter.title.map(TitleId::as_str))
            .bind(filter.before.map_or(Uuid::max(), TournamentId::uuid))
            .bind(i64::from(most));
        let listed = |ListedRow { row, players, joined }| {
            Ok(Listed { tournament: row.read()?, players: players as usize, joined })
        };
        self.db.all(query).await?.into_iter().map(listed).collect()
    }

    /// Those that `player` hosts or has joined, oldest first.
    pub async fn of_player(&self, player: PlayerId) -> Result<Vec<TournamentId>> {
        let query = sqlx::query_as(
            "SELECT id FROM tournaments WHERE host = $1
             UNION SELECT tournament_id FROM entrants WHERE player_id = $1 ORDER BY 1",
        );
        Ok(self
            .db
            .all(query.bind(player.uuid()))
            .await?
            .into_iter()
            .map(|(id,): (Uuid,)| id.into())
            .collect())
    }

    pub(super) async fn of_game(&self, game: GameId) -> Result<Option<TournamentId>> {
        let query = sqlx::query_as("SELECT tournament_id FROM pairings WHERE game_id = $1");
        Ok(self.db.first(query.bind(game.uuid())).await?.map(|(id,): (Uuid,)| id.into()))
    }

    /// For [`Live::poll`](crate::live::Live::poll).
    pub async fn versions(&self, ids: Vec<TournamentId>) -> Result<Vec<Version>> {
        let query = sqlx::query_as("SELECT id, version FROM tournaments WHERE id = ANY ($1)");
        let rows = self.db.all(query.bind(Vec::from_iter(ids.iter().map(|id| id.uuid())))).await?;
        let version = |(id, version): (Uuid, i32)| Version {
            topic: Topic::Tournament(id.into()),
            game: None,
            value: version.into(),
        };
        Ok(rows.into_iter().map(version).collect())
    }
}

/// Takes `key` for a request about tournament `id`. If an earlier request has it, gives the
/// tournament of that one.
pub(super) async fn use_key(
    transaction: &mut Transaction,
    key: Option<KeyDigests>,
    id: TournamentId,
) -> Result<Option<TournamentId>> {
    let Some(key) = key else { return Ok(None) };
    let query = sqlx::query_as(
        "INSERT INTO tournament_keys VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING true",
    );
    if transaction
        .first::<()>(query.bind(key.key).bind(key.request).bind(id.uuid()))
        .await?
        .is_some()
    {
        return Ok(None);
    }
    let query = sqlx::query_as(
        "SELECT request_digest, tournament_id FROM tournament_keys WHERE key_digest = $1",
    );
    let first: Option<(Uuid, Uuid)> = transaction.first(query.bind(key.key)).await?;
    first.map(|(request, id)| key.require_repeat_of(request).map(|()| id.into())).transpose()
}

/// Writes what differs.
async fn save(transaction: &mut Transaction, old: &Tournament, new: &Tournament) -> Result<()> {
    let id = new.id.uuid();
    let query = sqlx::query_as(
        "UPDATE tournaments SET (status, round, version, updated_at) = ($2, $3, version + 1, now()) WHERE id = $1",
    );
    transaction.run(query.bind(id).bind(name_of(new.status)).bind(new.round as i16)).await?;
    let gone = Vec::from_iter(
        old.entrants
            .iter()
            .map(|it| it.player)
            .filter(|&player| new.entrants.iter().all(|entrant| entrant.player != player)),
    );
    if !gone.is_empty() {
        let query = sqlx::query_as(
            "DELETE FROM entrants WHERE tournament_id = $1 AND player_id = ANY ($2)",
        );
        transaction.run(query.bind(id).bind(ids(&gone))).await?;
    }
    for entrant in new.entrants.iter().filter(|entrant| !old.entrants.contains(entrant)) {
        let query = sqlx::query_as(
            "INSERT INTO entrants VALUES ($1, $2, $3, $4)
             ON CONFLICT (tournament_id, player_id) DO UPDATE SET withdrawn = $4",
        );
        let query = query.bind(id).bind(entrant.player.uuid()).bind(entrant.lot);
        transaction.run(query.bind(entrant.withdrawn)).await?;
    }
    let changed =
        new.pairings.iter().enumerate().filter(|&(i, it)| old.pairings.get(i) != Some(it));
    for (_, pairing) in changed {
        let query = sqlx::query_as(
            "INSERT INTO pairings VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (tournament_id, game_id) DO UPDATE SET (status, ranks) = ($6, $7)",
        );
        let query = query
            .bind(id)
            .bind(pairing.game.uuid())
            .bind(pairing.round as i16)
            .bind(ids(&pairing.players))
            .bind(ids(&pairing.byes))
            .bind(name_of(pairing.status))
            .bind(Vec::from_iter(pairing.ranks.iter().map(|&rank| i16::from(rank))));
        transaction.run(query).await?;
    }
    Ok(())
}
