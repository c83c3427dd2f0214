//! `fogwood mirror`, against a real server.

mod dishonest;
mod front;
mod honest;
mod untrusted;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::Run;
use crate::asynchronous::{resign, settings};
use crate::harness::{Node, Table, eventually, fogwood};

/// Someone who mirrors the server at `url` into the directory `m` of a folder of their own.
struct Auditor {
    url: String,
    home: TempDir,
}

impl Auditor {
    fn of(node: &Node) -> Self {
        Self::at(&format!("http://{}", node.address()))
    }

    fn at(url: &str) -> Self {
        Self { url: url.to_owned(), home: tempfile::tempdir().unwrap() }
    }

    fn run(&self, args: &[&str]) -> Run {
        Run::of(self.home.path(), args, "")
    }

    fn pass(&self) -> Run {
        self.pass_with(&[])
    }

    fn pass_with(&self, flags: &[&str]) -> Run {
        self.run(&[&["mirror", &self.url, "m", "--once"], flags].concat())
    }

    fn keep_running(&self) -> Running {
        let mut command = fogwood();
        command.args(["mirror", &self.url, "m"]).env("FOGWOOD_INTERVAL", "1");
        Running(command.current_dir(&self.home).stdout(Stdio::null()).spawn().unwrap())
    }

    fn path(&self, file: impl AsRef<Path>) -> PathBuf {
        self.home.path().join(file)
    }

    /// The lines of a JSON file.
    fn read(&self, file: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.path(file)).unwrap_or_default();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn receipts(&self, table: &Table) -> Vec<Value> {
        self.read(&format!("m/receipts/{}.jsonl", table.id))
    }

    fn count(&self, folder: &str) -> usize {
        fs::read_dir(self.path("m").join(folder)).map_or(0, Iterator::count)
    }
}

/// A mirror that ends with its test.
struct Running(Child);

impl Running {
    fn status(&mut self) -> Option<i32> {
        eventually("the mirror exits", || self.0.try_wait().unwrap()).code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

fn in_play(node: &Node) -> Table {
    Table::seat(node, settings("dragonwood", json!({})))
}

fn over(node: &Node) -> Table {
    let table = in_play(node);
    resign(&table, 1);
    table
}

fn receipt(table: &Table) -> Value {
    table.players[0].get(&table.path("/receipt")).ok()
}

const GAME_TABLES: [(&str, &str); 4] =
    [("events", "game_id"), ("listings", "game_id"), ("members", "game_id"), ("games", "id")];

/// Runs a statement on each table of games, with the log's guard off.
fn on_each_table(node: &Node, statement: impl Fn(&str, &str) -> String) {
    let sql = GAME_TABLES.map(|(table, id)| statement(table, id)).join(";");
    node.database().tamper(&sql);
}

fn back_up(node: &Node) {
    on_each_table(node, |table, _| format!("CREATE TABLE old_{table} AS TABLE {table}"));
}

fn restore(node: &Node) {
    on_each_table(node, |it, _| format!("DELETE FROM {it}; INSERT INTO {it} TABLE old_{it}"));
}

fn erase(node: &Node, game: &Table) {
    on_each_table(node, |table, id| format!("DELETE FROM {table} WHERE {id} = '{}'", game.id));
}
