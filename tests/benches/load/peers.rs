//! The baselines, which are scripts in `tests/benches/peers`.

use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

/// pgbench's commits a second, each of one event and its game's row.
pub fn pgbench(url: &str, length: Duration) -> Result<f64> {
    run("pgbench.sh", url, length, "commits_per_s=")
}

/// boardgame.io's moves a second, with `store` a database's URL or `memory`.
pub fn boardgame_io(store: &str, length: Duration) -> Result<f64> {
    run("boardgame-io/run.sh", store, length, "moves_per_s=")
}

fn run(script: &str, store: &str, length: Duration, label: &str) -> Result<f64> {
    let path = format!("{}/tests/benches/peers/{script}", env!("CARGO_MANIFEST_DIR"));
    let mut command = Command::new("bash");
    let output = command
        .args([&path, store, &length.as_secs().to_string()])
        .stderr(Stdio::inherit())
        .output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let figure = printed.split_whitespace().find_map(|word| word.strip_prefix(label)?.parse().ok());
    figure.with_context(|| format!("{script} gave no figure"))
}
