//! `fogwood verify` and `fogwood replay`, which need no server, and `fogwood mirror`.

// This tells Clippy that the helpers are test code too.
#![cfg(test)]

mod files;
mod forgery;
mod frozen;
mod fuzz;
mod games;
mod luck;
#[cfg(target_os = "linux")]
mod memory;
mod mirror;
mod receipts;
mod replay;

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use ed25519_dalek::{Signer, SigningKey};
use fogwood_engine::TitleId;
use games::Played;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

const ENTROPY: &str = "a \"quoted\" {brace} \\ and a 🐉";

/// A game of Dragonwood between Ada and Ben, as a server writes it.
static EXPORT: LazyLock<String> = LazyLock::new(|| start().export());

fn start() -> Played {
    Played::start(TitleId::Dragonwood, 7, ENTROPY)
}

fn export() -> Value {
    serde_json::from_str(&EXPORT).unwrap()
}

fn events(export: &mut Value) -> &mut Vec<Value> {
    export["events"].as_array_mut().unwrap()
}

/// Recomputes every hash and signs with a key of one's own, as anyone with the seed can.
pub fn forge(mut export: Value) -> Value {
    let seed = hex::decode(export["seed"].as_str().unwrap()).unwrap();
    let mut hash = [0; 32];
    for event in events(&mut export) {
        event.as_object_mut().unwrap().remove("hash");
        event.sort_all_objects();
        let mac = Hmac::<sha2::Sha256>::new_from_slice(&seed).unwrap();
        hash =
            mac.chain_update(hash).chain_update(event.to_string()).finalize().into_bytes().into();
        event["hash"] = hex::encode(hash).into();
    }
    let (seq, hash) = (events(&mut export).len() - 1, hex::encode(hash));
    let (id, key) = (export["id"].as_str().unwrap(), SigningKey::from_bytes(&[66; 32]));
    let signature = key.sign(format!("fogwood/receipt/1\n{id}\n{seq}\n{hash}").as_bytes());
    export["receipt"] = json!({
        "id": id, "seq": seq, "hash": hash,
        "key": hex::encode(key.verifying_key()), "signature": hex::encode(signature.to_bytes()),
    });
    export
}

/// How a command came out.
#[derive(Debug)]
pub struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Run {
    /// Runs `fogwood` in `directory`. Whatever it is given, it must print nothing that could drive
    /// a terminal.
    fn of(directory: &Path, args: &[&str], input: impl AsRef<[u8]>) -> Self {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        stdin.rewind().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_fogwood"));
        let output = command.env_clear().current_dir(directory).args(args).stdin(stdin).output();
        let output = output.unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        let harmful = |c: char| c != '\n' && c.is_control() || "\u{202e}\u{2066}".contains(c);
        assert!(!out.contains(harmful) && !err.contains(harmful), "{out:?} {err:?}");
        Self { status: output.status.code().unwrap(), out, err }
    }

    /// Runs `fogwood` among these files.
    fn among(files: &[(&str, &str)], args: &[&str], input: impl AsRef<[u8]>) -> Self {
        let directory = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::write(directory.path().join(name), text).unwrap();
        }
        Self::of(directory.path(), args, input)
    }

    pub fn reports(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The one JSON report of a run that must have had this status.
    #[track_caller]
    pub fn report(&self, status: i32) -> Value {
        assert_eq!((self.status, self.reports().len()), (status, 1), "{self:?}");
        self.reports().remove(0)
    }

    #[track_caller]
    pub fn assert_says(&self, status: i32, phrases: &[&str]) {
        assert_eq!(self.status, status, "{self:?}");
        for phrase in phrases {
            assert!(self.out.contains(phrase) || self.err.contains(phrase), "{phrase}: {self:?}");
        }
    }
}

pub fn run(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    Run::among(&[], args, input)
}

pub fn verify(input: impl AsRef<[u8]>) -> Run {
    run(&["verify", "--json", "-"], input)
}

/// The names of the checks that failed.
fn checks(report: &Value) -> Vec<&str> {
    let failures = report["failures"].as_array().unwrap();
    failures.iter().map(|failure| failure["check"].as_str().unwrap()).collect()
}
