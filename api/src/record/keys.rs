//! Signing keys. A node's private key is the one thing that it holds outside the database.

use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, Result};
use fogwood_engine::{Event, PublicKey, Receipt, Signer, Timestamp};

use crate::db::{self, Db, StoredTime};
use crate::games::LoadedGame;
use crate::random::random;

pub struct Keys {
    pub signer: Signer,
    db: Db,
}

impl Keys {
    /// Takes this node's key from `path`, and publishes it before anything is signed with it.
    pub async fn open(db: Db, path: &Path) -> Result<Self> {
        let keys = Self { signer: load_or_create(path)?, db };
        keys.publish().await?;
        Ok(keys)
    }

    /// A receipt for the head of the game. This server never signs a history that it has imported.
    pub fn receipt(&self, loaded: &LoadedGame) -> Receipt {
        loaded.import.as_ref().map_or_else(|| self.signer.receipt(&loaded.game), |it| it.receipt)
    }

    /// A receipt for one of the game's events. An import has one only for its last.
    pub fn receipt_at(&self, loaded: &LoadedGame, event: &Event) -> Option<Receipt> {
        match &loaded.import {
            Some(import) => Some(import.receipt).filter(|it| it.seq == event.seq),
            None => Some(self.signer.receipt_at(&loaded.game, event)),
        }
    }

    async fn publish(&self) -> db::Result<()> {
        let query =
            sqlx::query_as("INSERT INTO signing_keys (key) VALUES ($1) ON CONFLICT DO NOTHING");
        self.db.run(query.bind(self.signer.key().0)).await
    }

    /// Every key that a node has used, and when it first did, oldest first.
    pub async fn all(&self) -> db::Result<Vec<(PublicKey, Timestamp)>> {
        let keys = self.published().await?;
        if keys.iter().any(|(key, _)| *key == self.signer.key()) {
            return Ok(keys);
        }
        // The database was restored from a backup that is older than this node's key.
        self.publish().await?;
        self.published().await
    }

    async fn published(&self) -> db::Result<Vec<(PublicKey, Timestamp)>> {
        let query = sqlx::query_as("SELECT key, created_at FROM signing_keys ORDER BY created_at");
        let rows: Vec<([u8; 32], StoredTime)> = self.db.all(query).await?;
        Ok(rows.into_iter().map(|(key, at)| (PublicKey(key), at.into())).collect())
    }
}

/// Reads the key at `path`, making one first if there is none.
fn load_or_create(path: &Path) -> Result<Signer> {
    let name = path.display();
    if !path.exists() {
        create(path).with_context(|| format!("cannot create the signing key {name}"))?;
    }
    let digits =
        fs::read_to_string(path).with_context(|| format!("cannot read the signing key {name}"))?;
    let secret = hex::FromHex::from_hex(digits.trim()).ok();
    secret
        .map(Signer::from_bytes)
        .with_context(|| format!("the signing key {name} is not 64 hex digits"))
}

/// The key appears whole or not at all, and never replaces one that another node made first.
fn create(path: &Path) -> std::io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let temporary = path.with_extension(hex::encode(random::<8>()));
    let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(&temporary)?;
    writeln!(file, "{}", hex::encode(random::<32>()))?;
    file.sync_all()?;
    let linked = fs::hard_link(&temporary, path);
    fs::remove_file(&temporary)?;
    linked
        .or_else(|error| if error.kind() == ErrorKind::AlreadyExists { Ok(()) } else { Err(error) })
}
