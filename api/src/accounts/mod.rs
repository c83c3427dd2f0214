//! Players, their credentials, tokens, apps, blocks and quotas. It owns `players`, `handles`,
//! `passwords`, `guesses`, `tokens`, `apps`, `grants`, `blocks` and `presence`, and imports `db` and
//! `live`.
//!
//! Tokens and players are cached on a [lease](crate::db::lease), so a move reads neither. Every
//! change to an account is an [`Edit`].

mod apps;
mod blocks;
mod credentials;
mod directory;
mod edit;
mod guesses;
mod names;
pub mod oauth;
mod password;
mod players;
mod principal;
mod quota;
mod tokens;

use std::sync::Arc;

use fogwood_engine::PlayerId;

pub use apps::App;
pub use credentials::{Credentials, NewAccount};
pub use edit::Edit;
pub use guesses::Network;
pub use names::{Handle, Label, Name};
pub use password::Password;
pub use players::{Player, PlayerKind, Players};
pub use principal::{Principal, TOKEN_PREFIX, TokenDigest};
pub use quota::Quota;
pub use tokens::{IssuedToken, Token, TokenTerms};

use self::quota::Quotas;
use crate::db::Db;
use crate::db::lease::LeaseCache;
use crate::live::Live;
pub use crate::scope::{Scope, Scopes};

pub struct Accounts {
    db: Db,
    live: Arc<Live>,
    principals: LeaseCache<TokenDigest, Principal>,
    players: LeaseCache<PlayerId, Arc<Player>>,
    pub quotas: Quotas,
}

impl Accounts {
    /// `lookups` is the pool for reads by key.
    pub fn new(db: Db, lookups: &Db, live: Arc<Live>, enforce_quotas: bool) -> Self {
        Self {
            principals: LeaseCache::new(principal::lookup(lookups.clone(), db.clone())),
            players: LeaseCache::new(players::lookup(lookups.clone())),
            quotas: Quotas::new(enforce_quotas),
            db,
            live,
        }
    }
}
