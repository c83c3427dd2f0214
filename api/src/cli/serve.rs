//! `fogwood serve`: one node.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use anyhow::Result;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};

use super::Verdict;
use super::database::Database;
use crate::postgres::Role;
use crate::{http, logging, workers};

#[derive(clap::Args)]
pub(super) struct Serve {
    #[command(flatten)]
    http: http::Options,
    #[command(flatten)]
    workers: workers::Options,
    #[command(flatten)]
    logging: logging::Options,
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
        let listener = self.http.bind()?;
        let url = format!("http://{}", listener.local_addr()?);
        self.database.with(Role::Server, async |service, backlog| {
            let (mut terminate, mut interrupt) =
                (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
            let signer = self.database.signer(&service).await?;
            service.clock.pulse(&service.store).await?;
            workers::spawn(&service, backlog, &self.workers, &url)?;
            let stopping = Arc::clone(&service);
            let stop = async move {
                tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
                tracing::info!("stopping");
                stopping.stop();
            };
            let private_webhooks = self.workers.allow_private_webhooks;
            let server = self.http.serve(listener, &service, signer, private_webhooks, stop)?;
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
