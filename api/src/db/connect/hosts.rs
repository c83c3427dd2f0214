//! The hosts that a connection string names.

use std::net::IpAddr;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sqlx::ConnectOptions;
use sqlx::postgres::PgConnectOptions;
use url::Url;

use super::APPLICATION_NAME;
use super::parameters::Parameters;
use super::tls::{self, Tls};

const MOST_HOSTS: usize = 16;
const DEFAULT_PORT: u16 = 5432;

pub(super) struct Host {
    /// For messages.
    pub name: String,
    /// With and without TLS, in the order to try them.
    pub attempts: Vec<PgConnectOptions>,
}

impl Host {
    pub fn new(name: String, attempts: Vec<PgConnectOptions>) -> Self {
        // PgBouncer refuses a client that sends `extra_float_digits`, and no column is a float.
        let finish = |options: PgConnectOptions| {
            let options = options.application_name(APPLICATION_NAME).extra_float_digits(None);
            options.disable_statement_logging()
        };
        Self { name, attempts: attempts.into_iter().map(finish).collect() }
    }

    pub fn all(parameters: &mut Parameters) -> Result<Vec<Self>> {
        let places = places(parameters)?;
        tls::mode(parameters)?;
        let any_tcp = places.iter().any(|place| !place.is_socket());
        let tls = if any_tcp { Tls::new(parameters)? } else { Tls::NONE };
        let host = |place: &Place| {
            let (options, Place { host, port, .. }) = (place.options(parameters)?, place);
            Ok(if place.is_socket() {
                Self::new(format!("{host}/.s.PGSQL.{port}"), Tls::NONE.attempts(options))
            } else {
                Self::new(format!("{host} port {port}"), tls.attempts(options))
            })
        };
        places.iter().map(host).collect()
    }
}

struct Place {
    /// A name, an address, or the folder of a Unix socket.
    host: String,
    /// What to connect to, in place of looking `host` up.
    address: Option<IpAddr>,
    port: u16,
}

fn places(parameters: &Parameters) -> Result<Vec<Place>> {
    let [hosts, addresses, ports] = ["host", "hostaddr", "port"].map(|key| parameters.list(key));
    let count = hosts.len().max(addresses.len()).max(1);
    ensure!(count <= MOST_HOSTS, "it names {count} hosts, and the limit is {MOST_HOSTS}");
    ensure!(
        hosts.is_empty() || addresses.is_empty() || hosts.len() == addresses.len(),
        "`host` and `hostaddr` must be lists of the same length"
    );
    ensure!(ports.len() <= 1 || ports.len() == count, "it needs one port, or one for each host");
    let place = |index: usize| {
        let port = match ports.get(index).or(ports.first()).map(|port| port.trim()) {
            None | Some("") => DEFAULT_PORT,
            Some(port) => port.parse().ok().filter(|&port| port > 0).context(
                "a port is not a number from 1 to 65535, or a password has a `/` or `?` that is \
                 not percent-encoded",
            )?,
        };
        let address = addresses.get(index).filter(|address| !address.is_empty());
        let address = address.map(|it| it.parse().ok().context("`hostaddr` is not an IP address"));
        let address: Option<IpAddr> = address.transpose()?;
        let host = hosts.get(index).copied().unwrap_or_default();
        ensure!(!host.starts_with('@'), "sockets in the abstract namespace are not supported");
        let host = match address {
            Some(address) if host.is_empty() || host.starts_with('/') => address.to_string(),
            None if host.is_empty() => default_host(port).to_owned(),
            _ => host.to_owned(),
        };
        Ok(Place { host, address, port })
    };
    (0..count).map(place).collect()
}

/// libpq has one folder built in, which differs between systems.
fn default_host(port: u16) -> &'static str {
    let has_socket = |folder: &&str| Path::new(folder).join(format!(".s.PGSQL.{port}")).exists();
    ["/var/run/postgresql", "/tmp"].into_iter().find(has_socket).unwrap_or("localhost")
}

impl Place {
    fn is_socket(&self) -> bool {
        self.host.starts_with('/')
    }

    /// Goes through a URL, since only then does sqlx take `options` whole and read `.pgpass`.
    fn options(&self, parameters: &Parameters) -> Result<PgConnectOptions> {
        let defaults = PgConnectOptions::new_without_pgpass();
        let user = parameters.get("user").unwrap_or(defaults.get_username());
        let mut url = Url::parse("postgres://localhost")?;
        url.query_pairs_mut()
            .append_pair("host", &self.host)
            .append_pair("port", &self.port.to_string())
            .append_pair("user", user)
            .append_pair("dbname", parameters.get("dbname").unwrap_or(user))
            .extend_pairs(self.address.map(|address| ("hostaddr", address.to_string())))
            .extend_pairs(parameters.passed_on());
        PgConnectOptions::from_url(&url).ok().context("`statement-cache-capacity` is not a number")
    }
}
