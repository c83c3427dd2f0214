//! What a node does without being asked. Every node runs all of it, and Postgres settles who acts.

mod bots;
mod clocks;
mod hints;
pub mod webhooks;

use std::sync::Arc;
use std::time::Duration;

use crate::service::{Backlog, Service};

/// The settings of the workers.
#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Let webhooks use plain HTTP, and reach loopback and private addresses.
    #[arg(long, env = "FOGWOOD_ALLOW_PRIVATE_WEBHOOKS", value_parser = clap::builder::BoolishValueParser::new())]
    pub allow_private_webhooks: bool,

    /// Where people reach this server, for the links in webhooks [default: the listening address].
    #[arg(long, env = "FOGWOOD_PUBLIC_URL", value_name = "URL")]
    public_url: Option<url::Url>,

    /// Abort an open game in which nothing has happened for this long.
    #[arg(long, env = "FOGWOOD_OPEN_GAME_SECONDS", value_name = "SECONDS", default_value_t = 7 * 24 * 60 * 60,
          value_parser = clap::value_parser!(u32).range(1..))]
    open_game_seconds: u32,
}

/// Starts the workers. They leave nothing half done, so they need no stopping.
pub fn spawn(
    service: &Arc<Service>,
    backlog: Backlog,
    options: &Options,
    own_url: &str,
) -> anyhow::Result<()> {
    let public_url = options.public_url.as_ref().map_or(own_url, url::Url::as_str);
    let courier =
        webhooks::Courier::new(Arc::clone(service), public_url, options.allow_private_webhooks)?;
    tokio::spawn(courier.run());
    hints::spawn(service, backlog.hints);
    bots::spawn(service, backlog.bot_turns)?;
    tokio::spawn(clocks::keep_time(Arc::clone(service)));
    let patience = Duration::from_secs(options.open_game_seconds.into());
    tokio::spawn(clocks::expire_open_games(Arc::clone(service), patience));
    Ok(())
}
