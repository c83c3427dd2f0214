//! Today's node, on the database that the release wrote.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::Value;

use super::{entries, frozen, frozen_json, frozen_path, items, text};
use crate::asynchronous::receiver::{ALLOW_PRIVATE, Hook, Receiver};
use crate::harness::{Client, Database, Node, Table};

/// The names that these tests use for the dump's players, tokens, games and webhooks.
pub static CONTENTS: LazyLock<Value> = LazyLock::new(|| frozen_json("contents.json"));

/// The history of deliveries is kept for a week, so it is moved up to the present.
const REFRESH_HISTORY: &str = "
    UPDATE deliveries SET created_at = created_at + (now() - (SELECT at FROM pulse))
    WHERE next_attempt_at IS NULL";

pub struct Upgraded {
    pub node: Node,
    /// By the name of their owner.
    pub hooks: HashMap<&'static str, Hook>,
    pub database: Database,
}

impl Upgraded {
    /// With open games that do not expire, however old the dump is.
    pub fn start() -> Self {
        Self::keeping_open_games_for(u32::MAX)
    }

    pub fn keeping_open_games_for(seconds: u32) -> Self {
        // This SQL runs before the node migrates, so it is always written for the release's schema.
        let database = Database::new();
        database.execute(&frozen("database.sql")).unwrap();
        database.execute(REFRESH_HISTORY).unwrap();
        let redirect = |(owner, webhook): (&'static String, &'static Value)| {
            let (receiver, id) = (Receiver::start(), text(&webhook["id"]));
            let sql = format!("UPDATE webhooks SET url = '{}' WHERE id = '{id}'", receiver.url);
            database.execute(&sql).unwrap();
            (owner.as_str(), webhook, receiver)
        };
        let receivers: Vec<_> = entries(&CONTENTS["webhooks"]).map(redirect).collect();

        let key = frozen_path("signing.key");
        let node = Node::builder().database_url(database.url()).env("FOGWOOD_SIGNING_KEY", key);
        let node = node.flags(&["--open-game-seconds", &seconds.to_string()]);
        let node = node.flags(&ALLOW_PRIVATE).start();

        let hooks = receivers.into_iter().map(|(owner, webhook, receiver)| {
            (owner, Hook::existing(&client(&node, owner), webhook, receiver))
        });
        Self { hooks: hooks.collect(), node, database }
    }

    /// A client with the token of this name.
    pub fn client(&self, token: &str) -> Client {
        client(&self.node, token)
    }

    /// The game of this name, with those who had a seat in it when the dump was taken.
    pub fn table(&self, name: &str) -> Table {
        let game = &CONTENTS["games"][name];
        let players = items(&game["players"]).iter().map(|name| self.client(text(name)));
        Table { id: text(&game["id"]).to_owned(), players: players.collect() }
    }

    /// `fogwood audit` finds that every log, and all that is derived from it, holds.
    #[track_caller]
    pub fn assert_audit_passes(&self) {
        let audit = self.node.run(&["audit"]);
        assert!(audit.status.success(), "{audit:?}");
    }
}

fn client(node: &Node, token: &str) -> Client {
    node.anonymous().with_token(text(&CONTENTS["tokens"][token]))
}
