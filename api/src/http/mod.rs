//! The HTTP server. It may import any feature, and holds no SQL.

mod base_path;
mod etag;
mod exports;
mod extract;
mod fallback;
mod follow;
mod json_body;
mod limits;
mod mail_pages;
mod middleware;
pub mod openapi;
mod pages;
mod query;
mod routes;
pub mod views;

use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use actix_web::dev::Server;
use actix_web::middleware::from_fn;
use actix_web::web::Data;
use actix_web::{App, HttpServer};
use anyhow::Context;
use socket2::{Domain, Socket, Type};

use self::base_path::BasePath;
use self::limits::Limits;
use self::routes::{HasMail, Issuer, RegistrationCode, Uploads};
use crate::node::Node;
use crate::record::Keys;

/// How long requests that are under way get to finish after a signal to stop.
const DRAIN_SECONDS: u64 = 10;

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
    pub no_rate_limits: bool,

    /// Believe X-Forwarded-For from these addresses or networks.
    #[arg(long, env = "FOGWOOD_TRUSTED_PROXY", value_name = "NETWORK", value_delimiter = ',', value_parser = limits::network)]
    trusted_proxy: Vec<ipnet::IpNet>,

    /// Let only those who give this code register.
    #[arg(long, env = "FOGWOOD_REGISTRATION_CODE", value_name = "CODE", hide_env_values = true,
          value_parser = RegistrationCode::read)]
    registration_code: Option<RegistrationCode>,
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
        node: Node,
        keys: Keys,
        (public_url, has_mail): (&url::Url, bool),
        stop: impl Future<Output = ()> + Send + 'static,
    ) -> std::io::Result<Server> {
        let limits = Data::new(Limits::new(!self.no_rate_limits, self.trusted_proxy.clone()));
        let (keys, base_path) = (Data::new(keys), Data::new(BasePath::of(public_url)));
        let issuer = Data::new(Issuer::of(public_url));
        let registration_code = Data::new(self.registration_code);
        let uploads = Data::new(Uploads::default());
        let app = move || {
            let Node {
                live,
                accounts,
                games,
                chat,
                lobby,
                channels,
                ratings,
                tournaments,
                people,
                ..
            } = node.clone();
            App::new()
                .app_data(limits.clone())
                .app_data(keys.clone())
                .app_data(base_path.clone())
                .app_data(issuer.clone())
                .app_data(Data::new(HasMail(has_mail)))
                .app_data(registration_code.clone())
                .app_data(uploads.clone())
                .app_data(Data::from(live))
                .app_data(Data::from(accounts))
                .app_data(Data::from(games))
                .app_data(Data::from(lobby))
                .app_data(Data::from(chat))
                .app_data(Data::from(channels))
                .app_data(Data::from(node.reviews.clone()))
                .app_data(Data::from(ratings))
                .app_data(Data::from(tournaments))
                .app_data(Data::from(people))
                .configure(routes::configure)
                .configure(pages::configure)
                .configure(mail_pages::configure)
                .default_service(actix_web::web::to(fallback::no_such_route))
                .wrap(from_fn(middleware::admit))
                .wrap(middleware::cors())
                .wrap(from_fn(middleware::observe))
        };
        let server = HttpServer::new(app)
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
