//! The one read that nearly every request makes: who is calling, and where the game's head is.
//!
//! Asking each time, in shared batches, means that no revoked token, old name or stale game is
//! ever served from a cache, whichever node changed it.

use std::collections::BTreeMap;

use fogwood_engine::{GameId, Hash, PlayerId, Seq};
use sqlx::PgConnection;
use uuid::Uuid;

use super::batch::Statement;
use super::{Caller, Error, PATIENCE, Result, Store, log};
use crate::identity::TokenDigest;

/// The names of the people in a game.
pub type Names = BTreeMap<PlayerId, String>;

pub(super) fn names(ids: Option<Vec<Uuid>>, names: Option<Vec<String>>) -> Names {
    ids.into_iter().flatten().map(PlayerId::from).zip(names.into_iter().flatten()).collect()
}

/// Where a game stands.
pub struct Stand {
    pub seq: Seq,
    pub hash: Hash,
    /// The first bad event, if an audit has found one.
    pub damaged: Option<Seq>,
    pub names: Names,
}

impl Store {
    /// The token's owner and the game's head, each where it was asked for and exists.
    pub async fn probe(
        &self,
        token: Option<TokenDigest>,
        game: Option<GameId>,
    ) -> Result<(Option<Caller>, Option<Stand>)> {
        let started = std::time::Instant::now();
        match self.probes.submit((token, game)).await {
            // A connection that was cut fails at once, and a read is safe to repeat on a new one.
            Err(Error::Unavailable(_)) if started.elapsed() < PATIENCE / 4 => {
                self.probes.submit((token, game)).await
            }
            answer => answer,
        }
    }
}

pub(super) struct Probes;

impl Statement for Probes {
    type Input = (Option<TokenDigest>, Option<GameId>);
    type Output = (Option<Caller>, Option<Stand>);

    async fn run(
        connection: &mut PgConnection,
        inputs: &[Self::Input],
    ) -> sqlx::Result<Vec<Self::Output>> {
        type Row = (
            Option<Uuid>,
            Option<Uuid>,
            Option<i32>,
            Option<Vec<u8>>,
            Option<i32>,
            Option<Vec<Uuid>>,
            Option<Vec<String>>,
        );
        let tokens: Vec<_> = inputs.iter().map(|(token, _)| token.map(|token| token.0)).collect();
        let games: Vec<_> = inputs.iter().map(|(_, game)| game.map(GameId::uuid)).collect();
        // LIMIT keeps each subquery a lookup for one input, whatever the planner believes.
        let rows: Vec<Row> = sqlx::query_as(
            "SELECT t.player_id, t.id, g.seq, g.hash, g.damaged_seq, people.ids, people.names
             FROM unnest($1::bytea[], $2::uuid[]) WITH ORDINALITY AS asked (digest, game_id, n)
             LEFT JOIN LATERAL (SELECT * FROM tokens WHERE digest = asked.digest LIMIT 1) t ON true
             LEFT JOIN LATERAL (SELECT * FROM games WHERE id = asked.game_id LIMIT 1) g ON true
             CROSS JOIN LATERAL (
                 SELECT array_agg(player_id) AS ids,
                     array_agg(coalesce((SELECT name FROM players WHERE id = player_id), '')) AS names
                 FROM members WHERE game_id = asked.game_id
             ) people
             ORDER BY asked.n",
        )
        .bind(tokens)
        .bind(games)
        .fetch_all(connection)
        .await?;
        let output = |(player, token, seq, hash, damaged, ids, labels): Row| {
            let caller =
                player.zip(token).map(|(player, token_id)| Caller { id: player.into(), token_id });
            let stand = seq.zip(hash).map(|(seq, hash)| Stand {
                seq: log::seq(seq),
                hash: log::hash(&hash),
                damaged: damaged.map(log::seq),
                names: names(ids, labels),
            });
            (caller, stand)
        };
        Ok(rows.into_iter().map(output).collect())
    }
}
