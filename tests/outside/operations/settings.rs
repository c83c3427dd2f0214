//! Flags, variables, and what a node says when it cannot start.

use std::fs;
use std::net::TcpListener;
use std::process::Command;

use super::MANUAL;
use crate::harness::{Database, Node, Postgres, Scratch, fogwood, succeed};

/// Each flag of a command, with its text in `--help`.
fn flags(command: &str) -> Vec<(String, String)> {
    let mut flags: Vec<(String, String)> = Vec::new();
    for line in succeed(fogwood().args([command, "--help"])).lines() {
        let words = line.split_whitespace().take(2);
        let flag = words.filter_map(|word| word.strip_prefix("--")).next();
        if let Some(flag) = flag.filter(|_| line.find('-').is_some_and(|indent| indent <= 6)) {
            flags.push((flag.to_owned(), String::new()));
        }
        flags.last_mut().into_iter().for_each(|(_, text)| text.push_str(line));
    }
    flags.retain(|(flag, _)| flag != "help");
    flags
}

fn variable(flag: &str) -> String {
    format!("FOGWOOD_{}", flag.to_uppercase().replace('-', "_"))
}

#[test]
fn every_flag_has_a_variable_of_the_same_name() {
    for command in [
        "serve",
        "verify",
        "replay",
        "simulate",
        "export",
        "audit",
        "rebuild",
        "token",
        "revoke",
        "abort",
        "review",
        "mirror",
        "ratings",
        "distribute",
    ] {
        let flags = flags(command);
        assert!(!flags.is_empty(), "{command}");
        for (flag, text) in flags {
            assert!(text.contains(&format!("[env: {}", variable(&flag))), "{command}: {text}");
        }
    }
}

#[test]
fn the_manual_lists_exactly_the_servers_flags() {
    let rows: Vec<_> = MANUAL.lines().filter(|line| line.starts_with("| `--")).collect();
    let flags = flags("serve");
    assert_eq!(rows.len(), flags.len());
    for (flag, _) in flags {
        let start = format!("| `--{flag}` | `{}` |", variable(&flag));
        assert!(rows.iter().any(|row| row.starts_with(&start)), "no row begins {start}");
    }
}

/// A command that cannot reach a private Postgres, or the real data directory.
fn confined(scratch: &Scratch, name: &str) -> Command {
    let mut command = fogwood();
    command.arg(name).env("FOGWOOD_DATA_DIR", scratch.path().join("data"));
    command.env("FOGWOOD_POSTGRES_BIN", scratch.path()).env("FOGWOOD_LISTEN", "127.0.0.1:0");
    command
}

/// What a command said as it failed with status 2.
#[track_caller]
fn complaint(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn the_flag_comes_before_its_variable_and_that_before_database_url() {
    let (node, scratch) = (Node::start(), Scratch::new());
    let (good, bad) = (node.database().url(), "nonsense");
    let audit = |own: &str, common: &str| {
        let mut command = confined(&scratch, "audit");
        command.env("FOGWOOD_DATABASE_URL", own).env("DATABASE_URL", common);
        command
    };
    succeed(confined(&scratch, "audit").env("DATABASE_URL", good));
    succeed(&mut audit("", good));
    succeed(&mut audit(good, bad));
    succeed(audit(bad, bad).args(["--database-url", good]));
    assert!(complaint(&mut audit(bad, good)).contains("postgres://"));
}

#[test]
fn a_port_in_use_is_reported_before_anything_is_made() {
    let (taken, scratch) = (TcpListener::bind("127.0.0.1:0").unwrap(), Scratch::new());
    let address = taken.local_addr().unwrap().to_string();
    let said = complaint(confined(&scratch, "serve").env("FOGWOOD_LISTEN", &address));
    assert!(
        said.contains(&format!("cannot listen on {address}")) && said.contains("in use"),
        "{said}"
    );
    assert!(!scratch.path().join("data").exists());
}

#[test]
fn a_bad_url_or_an_unreachable_database_is_explained_without_the_password() {
    let (scratch, mut postgres) = (Scratch::new(), Postgres::prepare(5432, &[]));
    fs::write(postgres.dir().join("pg_hba.conf"), "local all ada password\nlocal all all trust")
        .unwrap();
    postgres.resume();
    let at = |user: &str, rest: &str| {
        format!("postgres://{user}:hunter2@localhost/none?host={}{rest}", postgres.dir().display())
    };
    for (url, explanation) in [
        (at("ada", "").replace("postgres://", "mysql://"), "must begin with postgres://"),
        (at("ada", "").replace("localhost", "localhost:port"), "malformed"),
        (at("ada", "").replace("hunter2", "hunter2/"), "malformed"),
        (at("ada", "&sslmode=perhaps"), "malformed"),
        (at("ada", "/nowhere"), "cannot open the database"),
        (at("ada", ""), "password authentication failed"),
        (at("fogwood", "&pasword=hunter2"), r#"database "none" does not exist"#),
    ] {
        for name in ["serve", "audit"] {
            let mut command = confined(&scratch, name);
            command.env("FOGWOOD_DATABASE_URL", &url).env("FOGWOOD_LOG_LEVEL", "trace");
            let said = complaint(&mut command);
            assert!(said.contains(explanation) && !said.contains("hunter2"), "{url}: {said}");
            assert!(!succeed(command.arg("--help")).contains("hunter2"));
        }
    }
}

#[test]
fn a_database_that_a_newer_release_has_migrated_is_refused() {
    let database = Database::new();
    let start = || Node::builder().database_url(database.url()).try_start();
    drop(start().unwrap());
    database.execute("INSERT INTO _sqlx_migrations VALUES (9999, '', now(), true, '', 0)").unwrap();
    let exit = start().err().unwrap();
    assert!(exit.code == Some(2) && exit.stderr.contains("newer release"), "{exit:?}");
}
