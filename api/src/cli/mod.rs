//! The command line: a file for each command.

mod abort;
mod audit;
mod database;
mod distribute;
mod export;
mod files;
mod findings;
mod mirror;
mod player;
mod players;
mod printable;
mod ratings;
mod replay;
mod review;
mod revoke;
mod serve;
mod simulate;
mod sweep;
mod token;
mod verify;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// An event-sourced game server for Dragonwood and Adventure Land.
///
/// With no command, it serves.
#[derive(Parser)]
#[command(name = "fogwood", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server.
    Serve(Box<serve::Serve>),
    /// Check exported games, with no server or database.
    Verify(verify::Verify),
    /// Tell an exported game in sentences, and draw its table.
    Replay(replay::Replay),
    /// Say why an exported game went as it did: its mistakes, its luck and its turning points.
    Review(review::Review),
    /// Audit a server from outside: keep its receipts and exports, and hold it to them.
    Mirror(mirror::Mirror),
    /// Work out the ratings from exported games, with no server or database.
    Ratings(ratings::Ratings),
    /// Play bots against each other, with no server or database.
    Simulate(simulate::Simulate),
    /// Write games that are over from the database, as signed exports.
    Export(export::Export),
    /// Check every stored game against its log.
    Audit(audit::Audit),
    /// Write all that is derived from the logs again.
    Rebuild(audit::Audit),
    /// Spread the games of a database on a Citus coordinator over its workers.
    Distribute(distribute::Distribute),
    /// Find, rename, ban, delete or reset players.
    Players(players::Players),
    /// Give a new token to a player who has lost theirs.
    Token(token::Token),
    /// Revoke all of a player's tokens and apps.
    Revoke(revoke::Revoke),
    /// Call off games that are open or in play.
    Abort(abort::Abort),
    /// Print the OpenAPI document.
    Openapi,
    /// Print a script that completes this command in a shell.
    Completions { shell: clap_complete::Shell },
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
    let cli = Cli::parse();
    let outcome = match cli.command.unwrap_or(Command::Serve(cli.serve.into())) {
        Command::Serve(serve) => serve.run(),
        Command::Verify(verify) => verify.run(),
        Command::Replay(replay) => replay.run(),
        Command::Review(review) => review.run(),
        Command::Mirror(mirror) => mirror.run(),
        Command::Ratings(ratings) => ratings.run(),
        Command::Simulate(simulate) => simulate.run(),
        Command::Export(export) => export.run(),
        Command::Audit(games) => games.run(audit::Mode::Check),
        Command::Rebuild(games) => games.run(audit::Mode::Rebuild),
        Command::Distribute(distribute) => distribute.run(),
        Command::Players(players) => players.run(),
        Command::Token(token) => token.run(),
        Command::Revoke(revoke) => revoke.run(),
        Command::Abort(abort) => abort.run(),
        Command::Openapi => print(crate::http::openapi::text().as_bytes()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "fogwood", &mut script);
            print(&script)
        }
    };
    match outcome {
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(1),
        // The reader of a pipe has seen enough.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|io: &io::Error| io.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            match error.downcast_ref::<crate::error::Error>() {
                Some(fault) => eprintln!("error: {}", fault.for_operator()),
                None => eprintln!("error: {error:#}"),
            }
            ExitCode::from(2)
        }
    }
}

fn print(text: &[u8]) -> anyhow::Result<Verdict> {
    io::stdout().write_all(text)?;
    Ok(Verdict::Passed)
}
