//! The command line: a file for each command.

mod files;
mod findings;
mod printable;
mod replay;
mod simulate;
mod verify;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// An event-sourced game server for Dragonwood and Adventure Land.
#[derive(Parser)]
#[command(name = "fogwood", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check exported games, with no server or database.
    Verify(verify::Verify),
    /// Tell an exported game in sentences, and draw its table.
    Replay(replay::Replay),
    /// Play bots against each other, with no server or database.
    Simulate(simulate::Simulate),
}

/// How a command that ran to its end came out. An error is bad usage or unreadable input.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Passed,
    Failed,
}

/// Runs the command that the process was started with, and gives its exit status: 0 for success,
/// 1 for a check that failed, and 2 for bad usage or input that cannot be read.
pub fn run() -> ExitCode {
    let outcome: anyhow::Result<Verdict> = match Cli::parse().command {
        Command::Verify(verify) => verify.run(),
        Command::Replay(replay) => replay.run(),
        Command::Simulate(simulate) => simulate.run(),
    };
    match outcome {
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(1),
        // The reader of a pipe has seen enough.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|io: &std::io::Error| io.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
