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

/// A stretch of time in which no token was revoked, no name changed and no webhook added. Whatever
/// was read of them in an epoch holds for as long as it lasts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Epoch(pub(super) Uuid);

/// Where a game stands.
pub struct Stand {
    pub seq: Seq,
    pub hash: Hash,
    /// The first bad event, if an audit has found one.
    pub damaged: Option<Seq>,
}

/// What to look up. Whatever is left out costs nothing.
#[derive(Clone, Copy, Default)]
pub struct Probe {
    pub owner_of: Option<TokenDigest>,
    pub head_of: Option<GameId>,
    pub names_in: Option<GameId>,
}

/// Each part of a probe that was asked for and exists.
pub struct Probed {
    pub caller: Option<Caller>,
    pub stand: Option<Stand>,
    /// Of the caller, and of the game's people.
    pub names: Names,
    /// Whether any of those named has a webhook.
    pub any_webhook: bool,
    pub epoch: Option<Epoch>,
}

impl Store {
    pub async fn probe(&self, probe: Probe) -> Result<Probed> {
        let started = std::time::Instant::now();
        match self.probes.submit(probe).await {
            // A connection that was cut fails at once, and a read is safe to repeat on a new one.
            Err(Error::Unavailable(_)) if started.elapsed() < PATIENCE / 4 => {
                self.probes.submit(probe).await
            }
            answer => answer,
        }
    }
}

/// All that is asked about a game whose people are cached. Naming fewer tables, it starts sooner.
const HEADS: &str = "SELECT NULL::uuid, NULL::uuid, g.seq, g.hash, g.damaged_seq,
        (SELECT id FROM epoch WHERE only_row), NULL::uuid[], NULL::text[], NULL::boolean
    FROM unnest($1::uuid[]) WITH ORDINALITY AS asked (head_of, n)
    LEFT JOIN LATERAL (SELECT * FROM games WHERE id = head_of LIMIT 1) g ON true
    ORDER BY asked.n";
/// In both, LIMIT keeps each subquery a lookup for one input, whatever the planner believes.
const WITH_PEOPLE: &str = "SELECT t.player_id, t.id, g.seq, g.hash, g.damaged_seq,
        (SELECT id FROM epoch WHERE only_row), people.*
    FROM unnest($1::uuid[], $2::bytea[], $3::uuid[])
        WITH ORDINALITY AS asked (head_of, owner_of, names_in, n)
    LEFT JOIN LATERAL (SELECT * FROM tokens WHERE digest = owner_of LIMIT 1) t ON true
    LEFT JOIN LATERAL (SELECT * FROM games WHERE id = head_of LIMIT 1) g ON true
    LEFT JOIN LATERAL (
        SELECT array_agg(person),
            array_agg(coalesce((SELECT name FROM players WHERE id = person), '')),
            bool_or((SELECT true FROM webhooks WHERE player_id = person LIMIT 1))
        FROM (SELECT player_id FROM members WHERE game_id = names_in
              UNION ALL SELECT t.player_id WHERE t.player_id IS NOT NULL) present (person)
        HAVING names_in IS NOT NULL OR owner_of IS NOT NULL
    ) people (ids, names, any_webhook) ON true
    ORDER BY asked.n";

pub(super) struct Probes;

impl Statement for Probes {
    type Input = Probe;
    type Output = Probed;

    async fn run(connection: &mut PgConnection, inputs: &[Probe]) -> sqlx::Result<Vec<Probed>> {
        type Id = Option<Uuid>;
        type Row = (
            Id,
            Id,
            Option<i32>,
            Option<Vec<u8>>,
            Option<i32>,
            Id,
            Option<Vec<Uuid>>,
            Option<Vec<String>>,
            Option<bool>,
        );
        let heads = super::column(inputs, |probe| probe.head_of.map(GameId::uuid));
        let query = if inputs.iter().all(|it| it.owner_of.is_none() && it.names_in.is_none()) {
            sqlx::query_as(HEADS).bind(heads)
        } else {
            sqlx::query_as(WITH_PEOPLE)
                .bind(heads)
                .bind(super::column(inputs, |probe| probe.owner_of.map(|token| token.0)))
                .bind(super::column(inputs, |probe| probe.names_in.map(GameId::uuid)))
        };
        let rows: Vec<Row> = query.fetch_all(connection).await?;
        let probed =
            |(player, token, seq, hash, damaged, epoch, ids, labels, hooked): Row| Probed {
                caller: player.zip(token).map(|(id, token_id)| Caller { id: id.into(), token_id }),
                stand: seq.zip(hash).map(|(seq, hash)| Stand {
                    seq: log::seq(seq),
                    hash: log::hash(&hash),
                    damaged: damaged.map(log::seq),
                }),
                names: names(ids, labels),
                any_webhook: hooked.is_some(),
                epoch: epoch.map(Epoch),
            };
        Ok(rows.into_iter().map(probed).collect())
    }
}
