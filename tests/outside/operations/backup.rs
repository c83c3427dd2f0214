//! Backup and restore, by the manual's own commands.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::json;

use super::MANUAL;
use crate::harness::{
    Chooser, Node, Postgres, Scratch, Table, eventually, postgres_program, private_node, succeed,
};

/// Runs the manual's block of shell that begins with `start`, on the Postgres at `host`.
fn follow_manual(start: &str, host: &Path, folder: &Path) {
    succeed(&mut manual_shell(start, host, folder));
}

fn manual_shell(start: &str, host: &Path, folder: &Path) -> Command {
    let blocks = MANUAL.split("```sh\n").filter_map(|rest| Some(rest.split_once("```")?.0));
    let block = blocks.into_iter().find(|block| block.starts_with(start)).unwrap();
    let mut shell = Command::new("/bin/sh");
    shell.args(["-ec", block]).current_dir(folder).env_clear().env("PATH", postgres_program(""));
    shell.env("PGHOST", host).env("PGUSER", "fogwood");
    shell
}

/// Backs up `old` while it serves, and restores that into `new`. Each has its Postgres's socket.
fn moves(old: &Node, old_host: &Path, new: &mut Node, new_host: &Path) {
    let (folder, mut chooser) = (Scratch::new(), Chooser::new(1));
    let table = Table::seat(old, json!({"title": "dragonwood"}));
    let (player, body) = table.next_move(&mut chooser).unwrap();
    let (player, path) = (player.with_key("first"), table.path("/actions"));
    let (answer, game) = (player.post(&path, body.clone()).ok(), table.game());
    let receipt = player.get(&table.path("/receipt")).ok();
    follow_manual("pg_dump", old_host, folder.path());
    table.step(&mut chooser).unwrap();

    let stranger = new.register("Not in the backup");
    follow_manual("createdb", new_host, folder.path());
    assert_eq!(new.terminate().code(), Some(0));
    new.restart();
    assert!(new.run(&["audit"]).status.success());
    stranger.get("/v1/me").problem(401, "unauthorized");
    let players = table.players.iter().map(|player| player.at(new)).collect();
    let table = Table { players, ..table };
    assert_eq!(table.game(), game);
    assert_eq!(player.at(new).post(&path, body).ok(), answer, "keys are still known");
    assert!(new.anonymous().get("/v1/keys").text.contains(receipt["key"].as_str().unwrap()));
    table.step(&mut chooser).unwrap();
}

#[test]
fn a_backup_restores_from_the_private_postgres_into_ones_own_and_back() {
    let (scratch, postgres) = (Scratch::new(), Postgres::start());
    let mut createdb = Command::new(postgres_program("createdb"));
    succeed(createdb.env_clear().args(["-U", "fogwood", "-h"]).arg(postgres.dir()).arg("fogwood"));
    let mut own = Node::builder().database_url(&postgres.url("fogwood")).start();
    let mut private = private_node(scratch.path()).start();
    let cluster = scratch.path().join("postgres");
    moves(&private, &cluster, &mut own, &postgres.dir());
    moves(&own, &postgres.dir(), &mut private, &cluster);
}

#[test]
fn a_copy_of_a_stopped_servers_data_directory_is_a_backup_too() {
    let scratch = Scratch::new();
    let [data, copy] = ["data", "copy"].map(|name| scratch.path().join(name));
    let mut node = private_node(&data).start();
    let table = Table::seat(&node, json!({"title": "dragonwood"}));
    let receipt = table.players[0].get(&table.path("/receipt")).ok();
    node.terminate();
    succeed(Command::new("cp").arg("-a").arg(&data).arg(&copy));
    fs::remove_dir_all(data).unwrap();
    let node = private_node(&copy).start();
    assert_eq!(table.players[0].at(&node).get(&table.path("/receipt")).ok(), receipt);
}

#[test]
fn a_node_that_runs_through_a_restore_serves_only_what_the_backup_holds() {
    let (scratch, folder, mut chooser) = (Scratch::new(), Scratch::new(), Chooser::new(1));
    let (node, cluster) = (private_node(scratch.path()).start(), scratch.path().join("postgres"));
    let table = Table::seat(&node, json!({"title": "dragonwood"}));
    let (ada, game) = (&table.players[0], table.game());
    follow_manual("pg_dump", &cluster, folder.path());
    table.step(&mut chooser).unwrap();
    let stranger = node.register("Not in the backup");
    let lost = Table::of(vec![stranger.clone()], json!({"title": "dragonwood"}));
    let stream = stranger.stream("/v1/me/stream");

    follow_manual("createdb", &cluster, folder.path());
    assert_eq!(stream.last().unwrap().data["reason"], "token_revoked");
    let settings = json!({"title": "dragonwood", "reserved": [{"seat": 1, "player": stranger.id}]});
    eventually("the node refuses the token", || {
        (stranger.get("/v1/me").status == 401).then_some(())
    });
    stranger.post("/v1/games", json!({"title": "dragonwood"})).problem(401, "unauthorized");
    ada.post("/v1/games", settings).problem(400, "unknown_player");
    ada.post(&lost.path("/join"), json!({})).problem(404, "not_found");
    assert_eq!(table.game(), game);
    table.step(&mut chooser).unwrap();
    assert!(node.run(&["audit"]).status.success());
}

#[test]
fn the_manuals_commands_end_the_tokens_and_games_that_a_restore_brings_back() {
    let (scratch, folder) = (Scratch::new(), Scratch::new());
    let (node, cluster) = (private_node(scratch.path()).start(), scratch.path().join("postgres"));
    let table = Table::seat(&node, json!({"title": "dragonwood"}));
    let ada = &table.players[0];
    follow_manual("pg_dump", &cluster, folder.path());
    ada.post(&table.path("/resign"), json!({})).ok();
    ada.revoke();
    follow_manual("createdb", &cluster, folder.path());
    let status = || ada.get(&table.path("")).body["status"].take();
    eventually("the token and the game are back", || (status() == "playing").then_some(()));

    let ours = Path::new(env!("CARGO_BIN_EXE_fogwood")).with_file_name("");
    let path = env::join_paths([ours, postgres_program(""), "/usr/bin".into(), "/bin".into()]);
    let mut abort_all = manual_shell("psql --no-align", &cluster, folder.path());
    succeed(abort_all.env("PATH", path.unwrap()).env("FOGWOOD_DATA_DIR", scratch.path()));
    assert_eq!(status(), "aborted");
    assert!(node.run(&["revoke", &ada.id]).status.success());
    ada.get("/v1/me").problem(401, "unauthorized");
}

#[test]
fn a_node_publishes_its_key_again_if_a_backup_lacks_it() {
    let node = Node::start();
    let key = || node.anonymous().get("/v1/keys").ok()["keys"][0]["key"].take();
    let before = key();
    node.database().execute("DELETE FROM signing_keys").unwrap();
    assert_eq!(key().as_str(), Some(before.as_str().unwrap()));
}
