//! The private Postgres. Every test names its programs or a mirror, so none reaches the internet.
#![cfg(test)]

mod download;
mod mirror;

use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Command;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::harness::{
    Chooser, Node, Scratch, Table, eventually, fogwood, postgres_program, private_node, signal,
    succeed, unprivileged,
};

fn postmaster(data: &Path) -> Option<u32> {
    fs::read_to_string(data.join("postgres/postmaster.pid")).ok()?.lines().next()?.parse().ok()
}

fn is_running(data: &Path) -> bool {
    UnixStream::connect(data.join("postgres/.s.PGSQL.5432")).is_ok()
}

fn data_in(scratch: &Scratch) -> PathBuf {
    scratch.path().join("data")
}

/// A game with one action in it, and how it then stands.
fn begin_game(node: &Node) -> (Table, Value) {
    let table = Table::seat(node, json!({"title": "dragonwood"}));
    table.step(&mut Chooser::new(1)).unwrap();
    let game = table.game();
    (table, game)
}

fn psql(data: &Path, sql: &str) -> String {
    let mut psql = Command::new(postgres_program("psql"));
    psql.env_clear().args(["-XAt", "-U", "fogwood", "-c", sql, "-h"]).arg(data.join("postgres"));
    succeed(&mut psql).trim().to_owned()
}

fn show(data: &Path, setting: &str) -> String {
    psql(data, &format!("SHOW {setting}"))
}

fn audited_games(node: &Node) -> Value {
    let output = node.run(&["audit", "--json"]);
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["games"].take()
}

#[track_caller]
fn refusal(data: &Path) -> String {
    let exit = private_node(data).try_start().err().expect("the server is refused");
    assert_eq!(exit.code, Some(2), "{exit:?}");
    exit.stderr
}

#[test]
fn it_is_durable_and_private_whatever_its_own_file_says_and_stops_with_the_server() {
    let scratch = Scratch::new();
    let (data, cluster) = (data_in(&scratch), data_in(&scratch).join("postgres"));
    let mut node = private_node(&data).own_group().start();
    let (table, game) = begin_game(&node);
    let owner = fs::metadata(&cluster).unwrap();
    assert_eq!((owner.uid() == 0, owner.mode() & 0o777), (false, 0o700));
    assert_eq!(fs::metadata(data.join("signing.key")).unwrap().mode() & 0o777, 0o600);
    assert_eq!(node.terminate().code(), Some(0));
    assert_eq!((is_running(&data), postmaster(&data)), (false, None));

    fs::write(cluster.join("postgresql.auto.conf"), "fsync=off\nlisten_addresses='127.0.0.1'")
        .unwrap();
    node.restart();
    assert_eq!(table.game(), game);
    let settings = ["fsync", "synchronous_commit", "listen_addresses"];
    assert_eq!(settings.map(|name| show(&data, name)), ["on", "on", ""]);
    if cfg!(target_os = "macos") {
        assert_eq!(show(&data, "wal_sync_method"), "fsync_writethrough");
    }

    // Ctrl-C reaches the whole group.
    killpg(Pid::from_raw(node.pid().try_into().unwrap()), Signal::SIGINT).unwrap();
    assert_eq!(node.wait().code(), Some(0));
    assert!(!node.stderr().contains("ERROR"), "{}", node.stderr());
    assert_eq!((is_running(&data), postmaster(&data)), (false, None));
}

#[test]
fn variables_meant_for_another_postgres_do_not_reach_it() {
    let scratch = Scratch::new();
    let data = data_in(&scratch);
    let variables = [
        ("PGOPTIONS", "-c default_transaction_read_only=on -c no_such_setting=1"),
        ("PGAPPNAME", "other"),
        ("PGHOST", "/nowhere"),
        ("PGPORT", "1"),
        ("PGUSER", "other"),
        ("PGDATABASE", "other"),
        ("PGDATA", "/nowhere"),
        ("PGSSLMODE", "verify-full"),
        ("PGSSLROOTCERT", "/nowhere"),
    ];
    let node =
        variables.iter().fold(private_node(&data), |node, (name, value)| node.env(name, value));
    let mut node = node.start();
    begin_game(&node);
    assert_eq!(audited_games(&node), 1);
    let named = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'other'";
    assert_eq!(psql(&data, named), "0");
    assert_eq!((node.terminate().code(), is_running(&data)), (Some(0), false));
}

#[test]
fn its_log_is_rotated_while_the_server_runs_and_before_a_command() {
    const LIMIT: usize = 4 << 20;
    let scratch = Scratch::new();
    let data = data_in(&scratch);
    let [log, previous] = ["postgres.log", "postgres.log.1"].map(|name| data.join(name));
    let read = |file: &Path| fs::read_to_string(file).unwrap_or_default();
    let mut node = private_node(&data).start();
    for marker in ["first", "second"] {
        // The limit is passed only near the end, so that no rotation comes before the marker.
        let fill = LIMIT - read(&log).len() - 10_000;
        psql(&data, &format!("DO $$ BEGIN RAISE LOG '%', repeat('.', {fill}); END $$"));
        psql(&data, &format!("DO $$ BEGIN RAISE LOG '{marker}%', repeat('.', 20000); END $$"));
        eventually("the log is rotated", || read(&previous).find(marker));
        assert!(read(&previous).len() <= LIMIT && read(&log).len() < 100_000);
    }
    assert_eq!(fs::metadata(&previous).unwrap().mode() & 0o777, 0o600);

    node.terminate();
    let mut file = File::options().append(true).open(&log).unwrap();
    write!(file, "{}third", ".".repeat(3 * LIMIT)).unwrap();
    assert_eq!(audited_games(&node), 0);
    assert!(read(&previous).ends_with("third") && read(&previous).len() == LIMIT);
    assert!(read(&log).len() < 100_000 && read(&log).contains("ready to accept connections"));
}

#[test]
fn after_kill_9_of_the_server_or_of_postgres_or_of_both_no_move_is_lost() {
    let scratch = Scratch::new();
    let data = data_in(&scratch);
    let mut node = private_node(&data).start();
    let (table, mut game) = begin_game(&node);
    let mut chooser = Chooser::new(2);
    for (kill_server, kill_postgres) in [(true, false), (false, true), (true, true)] {
        let before = postmaster(&data).unwrap();
        if kill_server {
            node.kill();
        }
        if kill_postgres {
            signal(before, Signal::SIGKILL);
        }
        if kill_server {
            node.restart();
        }
        eventually("the node is ready, on the Postgres that it should have", || {
            let is_new = postmaster(&data)? != before;
            (is_new == kill_postgres && node.anonymous().get("/readyz").status == 200).then_some(())
        });
        assert_eq!(table.game(), game);
        table.step(&mut chooser).unwrap();
        game = table.game();
    }
    node.restart();
    assert_eq!(node.terminate().code(), Some(0));
    assert!(!is_running(&data), "a Postgres that was adopted is stopped too");
}

#[test]
fn a_second_server_is_refused_but_commands_work_with_or_without_the_first() {
    let scratch = Scratch::new();
    let data = data_in(&scratch);
    let mut node = private_node(&data).start();
    let (table, game) = begin_game(&node);
    assert!(refusal(&data).contains("another Fogwood server is already using"));
    assert_eq!(audited_games(&node), 1);
    assert_eq!(table.game(), game, "neither has stopped the first server's Postgres");

    node.terminate();
    assert_eq!(audited_games(&node), 1);
    let token = String::from_utf8(node.run(&["token", "Player 1"]).stdout).unwrap();
    assert!(!is_running(&data), "a command stops the Postgres that it started");
    node.restart();
    let rescued = node.anonymous().with_token(token.trim());
    assert_eq!(rescued.get("/v1/me").ok()["id"], table.players[1].id);
}

#[test]
fn data_of_another_major_version_or_with_no_version_is_refused_and_left_alone() {
    let scratch = Scratch::new();
    let (data, cluster) = (data_in(&scratch), data_in(&scratch).join("postgres"));
    let mut node = private_node(&data).start();
    let (table, game) = begin_game(&node);
    node.terminate();
    let (version, aside) = (cluster.join("PG_VERSION"), data.join("aside"));
    let real = fs::read_to_string(&version).unwrap();

    fs::write(&version, "99\n").unwrap();
    let said = refusal(&data);
    let expected = format!("it is version {}, but the data is of version 99", real.trim());
    assert!(said.contains(&expected) && said.contains("Install Postgres 99"), "{said}");
    fs::write(&version, real).unwrap();

    fs::rename(&version, &aside).unwrap();
    assert!(refusal(&data).contains("has files in it but no PG_VERSION"));
    fs::rename(&aside, &version).unwrap();
    node.restart();
    assert_eq!(table.game(), game);
}

#[test]
fn a_command_makes_no_database_where_there_is_none() {
    let scratch = Scratch::new();
    let mut audit = fogwood();
    audit.args(["audit", "--postgres-bin"]).arg(scratch.path());
    let output = audit.arg("--data-dir").arg(data_in(&scratch)).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("there is no database in"));
    assert!(!data_in(&scratch).exists());
}

#[test]
fn without_binaries_it_says_what_to_install() {
    let scratch = Scratch::new();
    let builder = private_node(&data_in(&scratch)).env("FOGWOOD_POSTGRES_BIN", scratch.path());
    let exit = builder.try_start().err().unwrap();
    assert_eq!(exit.code, Some(2));
    for part in ["it has no `postgres`", "apt install postgresql", "--database-url"] {
        assert!(exit.stderr.contains(part), "{exit:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_directory_may_be_long_oddly_named_closed_to_others_and_left_by_a_killed_first_start() {
    let scratch = Scratch::new();
    let closed = scratch.path().join("closed");
    let data = closed.join("it's a long, \"odd\" name, naïvely ".repeat(4));
    fs::create_dir_all(data.join("postgres.initdb/base")).unwrap();
    fs::set_permissions(&closed, Permissions::from_mode(0o700)).unwrap();
    let mut node = private_node(&data).start();
    begin_game(&node);
    assert_eq!(audited_games(&node), 1);
    assert_eq!(node.terminate().code(), Some(0));
    assert_eq!(postmaster(&data), None);
    assert_eq!(fs::metadata(&closed).unwrap().mode() & 0o777, 0o700);
}

#[test]
fn an_unprivileged_user_keeps_data_in_their_home() {
    let scratch = Scratch::new();
    let [home, program, stdout] =
        ["home", "fogwood", "stdout"].map(|name| scratch.path().join(name));
    fs::create_dir(&home).unwrap();
    fs::set_permissions(&home, Permissions::from_mode(0o777)).unwrap();
    // The build's own directory may be closed to that user.
    succeed(Command::new("cp").arg(env!("CARGO_BIN_EXE_fogwood")).arg(&program));
    let mut command = unprivileged(&program);
    command.env("HOME", &home).env("FOGWOOD_LISTEN", "127.0.0.1:0");
    command.env("FOGWOOD_POSTGRES_BIN", postgres_program("")).env("FOGWOOD_LOG_LEVEL", "warn");
    let mut server = command.stdout(File::create(&stdout).unwrap()).spawn().unwrap();
    eventually("the server listens", || {
        assert_eq!(server.try_wait().unwrap(), None);
        fs::read_to_string(&stdout).unwrap().find("listening")
    });
    let data = home.join(".local/share/fogwood");
    let ran = is_running(&data);
    signal(server.id(), Signal::SIGTERM);
    assert_eq!((ran, server.wait().unwrap().code(), is_running(&data)), (true, Some(0), false));
    assert_eq!(fs::metadata(&data).unwrap().mode() & 0o777, 0o700);
}
