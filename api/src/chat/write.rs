//! Saying something, and deleting it.

use std::time::Duration;

use fogwood_engine::{Game, PlayerId};

use super::{Chat, Message, Row, Text, talkers};
use crate::accounts::{Principal, Scope};
use crate::db::Transaction;
use crate::error::{Code, Error, Result};
use crate::games::IdempotencyKey;
use crate::jobs::NewJob;
use crate::live::Topic;

/// Of one player in one game, on all nodes together.
const MOST_IN_A_MINUTE: i64 = 20;
const MOST_IN_A_GAME: i64 = 2000;

/// Locks a game's talk, and gives its last id and its next version.
async fn lock(transaction: &mut Transaction, game: &Game) -> Result<(i32, i32)> {
    let query = sqlx::query_as(
        "INSERT INTO talks VALUES ($1, 0, 1, now()) ON CONFLICT (game_id)
         DO UPDATE SET version = talks.version + 1, changed_at = excluded.changed_at RETURNING last_id, version",
    );
    Ok(transaction.first(query.bind(game.id().uuid())).await?.unwrap_or_default())
}

impl Chat {
    /// Stores a message, with the `jobs` that are to follow from its id. A repeat of `key` stores
    /// nothing, and gives the first answer.
    pub async fn say(
        &self,
        (game, player): (&Game, PlayerId),
        Text(text): Text,
        key: Option<IdempotencyKey>,
        jobs: impl AsyncFnOnce(u32) -> Result<Vec<NewJob>>,
    ) -> Result<Message> {
        let (id, digests) = (game.id().uuid(), key.map(|key| key.digests(player, Some(game.id()))));
        // One player's flood waits here, rather than on a connection each.
        let _turn = self.accounts.quotas.lock(player).await?;
        let mut transaction = self.db.begin().await?;
        let (last_id, version) = lock(&mut transaction, game).await?;
        if let Some(digests) = digests {
            let query =
                sqlx::query_as("SELECT * FROM messages WHERE game_id = $1 AND key_digest = $2");
            if let Some(first) = transaction.first::<Row>(query.bind(id).bind(digests.key)).await? {
                if first.request_digest.is_some_and(|request| request != digests.request) {
                    let detail = "this `Idempotency-Key` was first used with another message";
                    return Err(Code::IDEMPOTENCY_KEY_REUSED.because(detail));
                }
                drop(transaction);
                self.db.confirm().await?;
                return Row { text: Some(text), ..first }.message().ok_or_else(not_stored);
            }
        }
        self.check_rate(&mut transaction, game, player).await?;
        let count = sqlx::query_as("UPDATE talks SET last_id = $2 WHERE game_id = $1");
        transaction.run(count.bind(id).bind(last_id + 1)).await?;
        let query = sqlx::query_as(
            "INSERT INTO messages VALUES ($1, $2, $3, clock_timestamp(), $4, $5, $6, now(), $7, $8)
             RETURNING *",
        );
        let query = query.bind(id).bind(last_id + 1).bind(player.uuid()).bind(game.seq().0 as i32);
        let query = query.bind(text).bind(version);
        let query = query.bind(digests.map(|it| it.key)).bind(digests.map(|it| it.request));
        let message = transaction.first(query).await?.and_then(Row::message);
        let message = message.ok_or_else(not_stored)?;
        let jobs = jobs(message.id).await?;
        self.jobs.commit_with(transaction, &jobs).await?;
        self.publish(game);
        Ok(message)
    }

    async fn check_rate(
        &self,
        transaction: &mut Transaction,
        game: &Game,
        player: PlayerId,
    ) -> Result<()> {
        if !self.accounts.quotas.enforced {
            return Ok(());
        }
        let query = sqlx::query_as(
            "SELECT count(*), count(*) FILTER (WHERE age < 60), max(age) FILTER (WHERE age < 60)
             FROM (SELECT extract(epoch FROM now() - at)::float8 AS age FROM messages
                   WHERE game_id = $1 AND player_id = $2) own",
        );
        let counts = transaction.first(query.bind(game.id().uuid()).bind(player.uuid())).await?;
        let (all, lately, oldest): (i64, i64, Option<f64>) = counts.unwrap_or_default();
        if all >= MOST_IN_A_GAME {
            let detail = format!("a player can write {MOST_IN_A_GAME} messages in a game");
            return Err(Code::QUOTA_EXCEEDED.because(detail));
        }
        if lately >= MOST_IN_A_MINUTE {
            let detail =
                format!("a player can write {MOST_IN_A_MINUTE} messages a minute in a game");
            let wait = Duration::try_from_secs_f64(60.0 - oldest.unwrap_or_default());
            return Err(Code::RATE_LIMITED.because(detail).retry_after(wait.unwrap_or_default()));
        }
        Ok(())
    }

    /// Deletes a message for its author or the host. One that is deleted already stays so.
    pub async fn delete(&self, game: &Game, principal: Principal, id: u32) -> Result<()> {
        let (game_id, id) = (game.id().uuid(), i64::from(id));
        let query = sqlx::query_as("SELECT * FROM messages WHERE game_id = $1 AND id = $2");
        let found: Option<Row> = self.db.first(query.bind(game_id).bind(id)).await?;
        let found = found.ok_or_else(|| Code::NOT_FOUND.because("there is no such message"))?;
        if found.player_id == principal.player {
            principal.require(Scope::Play)?;
        } else if game.created().host == principal.player {
            principal.require(Scope::Host)?;
        } else {
            return Err(
                Code::NOT_AUTHOR.because("only its author or the host can delete a message")
            );
        }
        if found.text.is_none() {
            return Ok(());
        }
        let mut transaction = self.db.begin().await?;
        let (_, version) = lock(&mut transaction, game).await?;
        let query = sqlx::query_as(
            "UPDATE messages SET text = NULL, request_digest = NULL, version = $3, changed_at = now()
             WHERE game_id = $1 AND id = $2",
        );
        transaction.run(query.bind(game_id).bind(id).bind(version)).await?;
        transaction.commit().await?;
        self.publish(game);
        Ok(())
    }

    /// Erases all that a player has said, and how far they have read.
    pub async fn erase(&self, player: PlayerId) -> Result<()> {
        for sql in [
            "UPDATE messages SET text = NULL, request_digest = NULL
             WHERE player_id = $1 AND text IS NOT NULL",
            "DELETE FROM messages_read WHERE player_id = $1",
        ] {
            self.db.run(sqlx::query_as(sql).bind(player.uuid())).await?;
        }
        Ok(())
    }

    fn publish(&self, game: &Game) {
        for topic in talkers(game).map(Topic::Player).chain([Topic::Game(game.id())]) {
            self.live.publish(topic, Some(game.id()), None);
        }
    }
}

fn not_stored() -> Error {
    Error::internal("a message was not stored")
}
