//! Players, their tokens and their quotas. It owns `players` and `tokens`, and imports `db` and
//! `live`.
//!
//! Tokens and names are cached on a [lease](crate::db::lease), so a move reads neither.

mod players;
mod quota;
mod tokens;

use std::sync::Arc;

use fogwood_engine::PlayerId;

pub use players::{Label, Name, Names};
pub use quota::Quota;
pub use tokens::{Principal, TOKEN_PREFIX, TokenDigest};

use self::quota::Quotas;
use crate::db::Db;
use crate::db::lease::LeaseCache;
use crate::live::Live;

pub struct Accounts {
    db: Db,
    live: Arc<Live>,
    principals: LeaseCache<TokenDigest, Principal>,
    names: LeaseCache<PlayerId, String>,
    pub quotas: Quotas,
}

impl Accounts {
    /// `lookups` is the pool for reads by key.
    pub fn new(db: Db, lookups: &Db, live: Arc<Live>, enforce_quotas: bool) -> Self {
        Self {
            db,
            live,
            principals: LeaseCache::new(tokens::lookup(lookups.clone())),
            names: LeaseCache::new(players::lookup(lookups.clone())),
            quotas: Quotas::new(enforce_quotas),
        }
    }
}
