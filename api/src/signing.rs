//! The node's signing key: the one thing that it holds outside the database.

use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, Result};
use fogwood_engine::Signer;

use crate::identity::random;

/// Reads the key at `path`, making one first if there is none.
pub fn load_or_create(path: &Path) -> Result<Signer> {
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
    let draft = path.with_extension(hex::encode(random::<8>()));
    let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(&draft)?;
    writeln!(file, "{}", hex::encode(random::<32>()))?;
    file.sync_all()?;
    let linked = fs::hard_link(&draft, path);
    fs::remove_file(&draft)?;
    linked
        .or_else(|error| if error.kind() == ErrorKind::AlreadyExists { Ok(()) } else { Err(error) })
}
