//! `fogwood serve`: one node.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anyhow::Result;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};

use super::Verdict;
use super::database::Database;
use crate::db::private::Role;
use crate::node::{Node, Settings};
use crate::notices::mail;
use crate::{http, logging};

#[derive(clap::Args)]
pub(super) struct Serve {
    #[command(flatten)]
    http: http::Options,
    /// Let webhooks and push use plain HTTP, and reach loopback and private addresses.
    #[arg(long, env = "FOGWOOD_ALLOW_PRIVATE_WEBHOOKS", value_parser = clap::builder::BoolishValueParser::new())]
    allow_private_webhooks: bool,
    /// Where people reach this server, with any sub-path, for links to it and for OAuth [default: the listening address].
    #[arg(long, env = "FOGWOOD_PUBLIC_URL", value_name = "URL")]
    public_url: Option<url::Url>,
    /// Abort an open game in which nothing has happened for this long.
    #[arg(long, env = "FOGWOOD_OPEN_GAME_SECONDS", value_name = "SECONDS", default_value_t = 7 * 24 * 60 * 60,
          value_parser = clap::value_parser!(u32).range(1..))]
    open_game_seconds: u32,
    #[command(flatten)]
    logging: logging::Options,
    #[command(flatten)]
    mail: mail::Options,
    #[command(flatten)]
    database: Database,
}

impl Serve {
    pub fn run(self) -> Result<Verdict> {
        let _log = self.logging.start();
        // Each stream is an open file, and the usual soft limit is 1,024.
        if let Ok((_, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
            let _ = setrlimit(Resource::RLIMIT_NOFILE, hard.min(1 << 20), hard);
        }
        let (mailer, listener) = (self.mail.mailer()?, self.http.bind()?);
        let url = format!("http://{}", listener.local_addr()?);
        self.database.with(Role::Server, async |db| {
            let (mut terminate, mut interrupt) =
                (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
            let keys = self.database.keys(&db).await?;
            let settings = Settings {
                enforce_quotas: !self.http.no_rate_limits,
                allow_private_webhooks: self.allow_private_webhooks,
            };
            let node = Node::new(db, settings);
            let public_url = self.public_url.clone().map_or_else(|| url.parse(), Ok)?;
            let open_games_last = Duration::from_secs(self.open_game_seconds.into());
            let has_mail = mailer.is_some();
            node.start(public_url.as_str(), open_games_last, mailer).await?;
            let live = node.live.clone();
            let stop = async move {
                tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
                tracing::info!("stopping");
                live.stop();
            };
            let server = self.http.serve(listener, node, keys, (&public_url, has_mail), stop)?;
            tracing::info!(url, version = env!("CARGO_PKG_VERSION"), "started");
            let hint =
                if io::stdout().is_terminal() { " (open it to play; Ctrl-C stops)" } else { "" };
            // A server has no reason to stop because nobody reads its greeting.
            let _ = writeln!(io::stdout(), "Fogwood is listening on {url}{hint}");
            server.await?;
            Ok(Verdict::Passed)
        })
    }
}
