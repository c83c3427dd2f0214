//! A player's channels: what all of them have, whatever their medium.

use std::collections::HashMap;
use std::sync::Arc;

use fogwood_engine::PlayerId;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::webhook::Format;
use super::{Digest, Kinds, pauses};
use crate::accounts::{Accounts, Edit, Principal, Quota};
use crate::db::lease::LeaseCache;
use crate::db::{self, Db, Lookup, StoredTime};
use crate::error::{Code, Error, Result};
use crate::jobs::Jobs;
use crate::json::name_of;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Medium {
    Webhook,
    Mail,
    Push,
}

impl TryFrom<String> for Medium {
    type Error = db::Error;

    fn try_from(name: String) -> db::Result<Self> {
        db::named(name)
    }
}

impl Medium {
    fn quota(self) -> Quota {
        match self {
            Self::Webhook => Quota { most: 10, what: "webhooks" },
            Self::Mail => Quota { most: 1, what: "mail address" },
            Self::Push => Quota { most: 20, what: "push subscriptions" },
        }
    }

    pub fn not_found(self) -> Error {
        Code::NOT_FOUND.because(match self {
            Self::Webhook => "you have no such webhook",
            Self::Mail => "you have no mail address",
            Self::Push => "you have no such push subscription",
        })
    }
}

#[derive(sqlx::FromRow)]
pub struct Channel {
    pub id: Uuid,
    #[sqlx(rename = "player_id", try_from = "Uuid")]
    pub(super) player: PlayerId,
    #[sqlx(try_from = "String")]
    pub medium: Medium,
    /// A webhook's URL, a mail address, or a subscription's endpoint.
    pub address: String,
    /// Only a webhook's means anything.
    #[sqlx(try_from = "String")]
    pub format: Format,
    pub created_at: StoredTime,
    /// Why nothing is sent to it, if it is disabled.
    pub disabled_reason: Option<String>,
    /// The app that added it, if one did.
    pub app_id: Option<Uuid>,
    pub confirmed: bool,
    kinds: Option<Vec<String>>,
    digest_hour: Option<i16>,
    time_zone: Option<String>,
    pub(super) secret: Vec<u8>,
    pub(super) push_key: Option<Vec<u8>>,
    pub(super) token_id: Option<Uuid>,
    pub(super) slow: bool,
    pub(super) failures: i32,
}

impl Channel {
    pub fn kinds(&self) -> Kinds {
        match (&self.kinds, self.medium) {
            (Some(names), _) => Kinds::stored(names),
            (None, Medium::Webhook) => Kinds::FIRST_FOUR,
            (None, _) => Kinds::ALL,
        }
    }

    pub fn digest(&self) -> Option<Digest> {
        Some(Digest { hour: self.digest_hour? as u8, time_zone: self.time_zone.clone()? })
    }
}

pub(super) struct NewChannel<'a> {
    pub medium: Medium,
    pub address: &'a str,
    pub format: Format,
    pub secret: &'a [u8],
    pub push_key: Option<&'a [u8]>,
}

/// What an append needs to know of a channel.
#[derive(Clone, Copy)]
pub(super) struct Listener {
    pub id: Uuid,
    pub medium: Medium,
    pub kinds: Kinds,
}

pub struct Channels {
    pub(super) db: Db,
    pub(super) accounts: Arc<Accounts>,
    pub(super) jobs: Arc<Jobs>,
    /// Each player's channels that take notices, so that a move reads none.
    pub(super) listeners: LeaseCache<PlayerId, Vec<Listener>>,
    /// Whether webhooks and push may reach private addresses.
    pub(super) allow_private: bool,
}

impl Channels {
    /// `lookups` is the pool for reads by key.
    pub fn new(
        db: Db,
        lookups: Db,
        accounts: Arc<Accounts>,
        jobs: Arc<Jobs>,
        allow_private: bool,
    ) -> Self {
        let listeners = Lookup::spawn(move |players| read_listeners(lookups.clone(), players));
        Self { db, accounts, jobs, listeners: LeaseCache::new(listeners), allow_private }
    }

    /// Oldest first. An app is shown only those that it added, since an address can be a secret.
    pub async fn list(&self, principal: Principal, medium: Medium) -> Result<Vec<Channel>> {
        let query = sqlx::query_as(
            "SELECT * FROM channels
             WHERE player_id = $1 AND medium = $2 AND ($3::uuid IS NULL OR app_id = $3)
             ORDER BY created_at",
        );
        let query = query.bind(principal.player.uuid()).bind(name_of(medium)).bind(principal.app);
        let mut channels = Vec::new();
        for channel in self.db.all(query).await? {
            channels.extend(self.unless_signed_out(channel).await?);
        }
        Ok(channels)
    }

    /// The one of those whose `id` this is.
    pub async fn find(&self, principal: Principal, medium: Medium, id: &str) -> Result<Channel> {
        let mut own = self.list(principal, medium).await?.into_iter();
        own.find(|channel| id.parse() == Ok(channel.id)).ok_or_else(|| medium.not_found())
    }

    /// Removes a channel whose token is gone, so that a lost phone is told nothing more.
    pub(super) async fn unless_signed_out(&self, channel: Channel) -> Result<Option<Channel>> {
        match channel.token_id {
            Some(token) if !self.accounts.token_exists(token).await? => {
                self.remove(&channel).await.map(|()| None)
            }
            _ => Ok(Some(channel)),
        }
    }

    pub(super) async fn insert(
        &self,
        (edit, principal): (&mut Edit, Principal),
        new: NewChannel<'_>,
    ) -> Result<Channel> {
        let (player, medium) = (principal.player.uuid(), name_of(new.medium));
        let query =
            sqlx::query_as("SELECT count(*) FROM channels WHERE player_id = $1 AND medium = $2");
        let has = edit.transaction.first(query.bind(player).bind(&medium)).await?;
        edit.check_quota(new.medium.quota(), has.map_or(0, |(count,)| count))?;
        let query = sqlx::query_as(
            "INSERT INTO channels
                 (id, player_id, medium, address, format, secret, push_key, app_id, token_id, confirmed)
             VALUES (gen_random_uuid(), $1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING *",
        );
        let query = query.bind(player).bind(&medium).bind(new.address).bind(name_of(new.format));
        let query = query.bind(new.secret).bind(new.push_key).bind(principal.app);
        let query = query.bind((new.medium == Medium::Push).then_some(principal.token_id));
        let added = edit.transaction.first(query.bind(new.medium != Medium::Mail)).await?;
        added.ok_or_else(|| Error::internal("a channel was not stored"))
    }

    /// Removes all of a player's channels but the one to `keep`.
    pub async fn clear(&self, edit: &mut Edit, keep: Option<Uuid>) -> Result<()> {
        let query = sqlx::query_as(
            "DELETE FROM channels WHERE player_id = $1 AND id IS DISTINCT FROM $2 RETURNING *",
        );
        for channel in edit.transaction.all(query.bind(edit.player.id.uuid()).bind(keep)).await? {
            edit.transaction.run(pauses::forget(&channel)).await?;
        }
        Ok(())
    }

    /// Its jobs are dropped as they come due.
    pub async fn remove(&self, channel: &Channel) -> Result<()> {
        self.db.run(sqlx::query_as("DELETE FROM channels WHERE id = $1").bind(channel.id)).await?;
        Ok(self.db.run(pauses::forget(channel)).await?)
    }
}

async fn read_listeners(
    db: Db,
    players: Vec<PlayerId>,
) -> db::Result<HashMap<PlayerId, Vec<Listener>>> {
    let query = sqlx::query_as(
        "SELECT * FROM channels WHERE player_id = ANY ($1) AND confirmed AND disabled_reason IS NULL",
    );
    let channels: Vec<Channel> =
        db.all(query.bind(Vec::from_iter(players.iter().map(|id| id.uuid())))).await?;
    let mut listeners = HashMap::<_, Vec<_>>::from_iter(players.into_iter().map(|id| (id, vec![])));
    for channel in channels {
        let listener = Listener { id: channel.id, medium: channel.medium, kinds: channel.kinds() };
        listeners.entry(channel.player).or_default().push(listener);
    }
    Ok(listeners)
}
