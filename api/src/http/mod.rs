//! The HTTP API: a file for each resource, whose handlers parse, call the service, and answer.

mod actions;
mod cors;
mod events;
mod extract;
mod game;
mod games;
mod inbox;
mod life;
mod limits;
mod middleware;
pub mod openapi;
mod operations;
mod players;
mod problem;
mod record;
mod replay;
mod sse;
mod titles;
mod web;
mod webhooks;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use actix_web::dev::Server;
use actix_web::middleware::from_fn;
use actix_web::web::Data;
use actix_web::{App, HttpServer};
use anyhow::Context;
use fogwood_engine::Signer;
use socket2::{Domain, Socket, Type};
use utoipa_actix_web::AppExt;
use utoipa_actix_web::service_config::ServiceConfig;

use self::limits::Limits;
use crate::cores::Cores;
use crate::service::Service;

/// How long requests that are under way get to finish after a signal to stop.
const DRAIN_SECONDS: u64 = 10;
/// The methods that a page may use, and that the log and the metrics tell apart.
const METHODS: [&str; 7] = ["GET", "POST", "PATCH", "DELETE", "HEAD", "OPTIONS", "PUT"];

/// The settings of the HTTP server.
#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// The address to listen on.
    #[arg(
        long,
        env = "FOGWOOD_LISTEN",
        value_name = "HOST:PORT",
        default_value = "127.0.0.1:8080"
    )]
    listen: String,

    /// Turn off rate limits and quotas.
    #[arg(long, env = "FOGWOOD_NO_RATE_LIMITS", value_parser = clap::builder::BoolishValueParser::new())]
    no_rate_limits: bool,

    /// Believe X-Forwarded-For from these addresses or networks.
    #[arg(long, env = "FOGWOOD_TRUSTED_PROXY", value_name = "NETWORK", value_delimiter = ',', value_parser = limits::network)]
    trusted_proxy: Vec<ipnet::IpNet>,
}

/// What every handler can reach.
struct Node {
    service: Arc<Service>,
    signer: Signer,
    limits: Limits,
    allow_private_webhooks: bool,
}

macro_rules! operations {
    ($($operation:path,)*) => {
        /// Feeds both the router and the OpenAPI document.
        fn routes(config: &mut ServiceConfig) {
            config$(.service($operation))*;
        }

        #[cfg(test)]
        const OPERATIONS: &[&dyn utoipa_actix_web::OpenApiFactory] = &[$(&$operation),*];
    };
}

// The router tries them in order, so the busiest come first.
operations! {
    actions::act,
    actions::list_actions,
    games::get_game,
    events::list_events,
    events::stream_game,
    replay::replay,
    replay::list_scores,
    games::create_game,
    games::list_games,
    life::join,
    life::leave,
    life::add_bots,
    life::start,
    life::abort,
    life::resign,
    life::rematch,
    inbox::list_my_games,
    inbox::stream_my_games,
    record::audit,
    record::export,
    record::get_receipt,
    record::get_luck,
    record::list_keys,
    players::register,
    players::get_me,
    players::rename_me,
    players::list_tokens,
    players::add_token,
    players::revoke_token,
    webhooks::add_webhook,
    webhooks::list_webhooks,
    webhooks::remove_webhook,
    webhooks::test_webhook,
    webhooks::list_deliveries,
    titles::list_titles,
    titles::get_title,
    operations::get_health,
    operations::get_readiness,
    operations::get_metrics,
}

impl Options {
    /// Takes the address, so that one in use is reported before anything else is started.
    pub fn bind(&self) -> anyhow::Result<TcpListener> {
        let bind = || -> std::io::Result<TcpListener> {
            let mut addresses = std::net::ToSocketAddrs::to_socket_addrs(&self.listen)?;
            let address: SocketAddr =
                addresses.next().ok_or(std::io::ErrorKind::AddrNotAvailable)?;
            let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
            socket.set_reuse_address(true)?;
            // Connections inherit this, and so a client that stops reading is dropped.
            #[cfg(target_os = "linux")]
            socket.set_tcp_user_timeout(Some(limits::SLOW_READER))?;
            socket.bind(&address.into())?;
            socket.listen(4096)?;
            Ok(socket.into())
        };
        bind().with_context(|| format!("cannot listen on {}", self.listen))
    }

    /// Serves until `stop` is ready, and then drains.
    pub fn serve(
        &self,
        listener: TcpListener,
        service: &Arc<Service>,
        signer: Signer,
        allow_private_webhooks: bool,
        stop: impl Future<Output = ()> + Send + 'static,
    ) -> std::io::Result<Server> {
        let limits = Limits::new(!self.no_rate_limits, self.trusted_proxy.clone());
        let node = Data::new(Node {
            service: Arc::clone(service),
            signer,
            limits,
            allow_private_webhooks,
        });
        let cores = Arc::new(Cores::find());
        let workers = cores.count;
        // Each worker calls this on its own thread.
        let app = move || {
            cores.take_next();
            App::new()
                .app_data(node.clone())
                .into_utoipa_app()
                .configure(routes)
                .into_app()
                .configure(web::routes)
                .default_service(actix_web::web::to(problem::no_such_route))
                .wrap(from_fn(middleware::around))
        };
        let server = HttpServer::new(app)
            .workers(workers)
            .tcp_nodelay(true)
            .keep_alive(Duration::from_secs(75))
            .client_request_timeout(limits::SLOW_WRITER)
            .h1_allow_half_closed(false)
            .shutdown_signal(stop)
            .shutdown_timeout(DRAIN_SECONDS)
            .listen(listener)?;
        Ok(server.run())
    }
}
