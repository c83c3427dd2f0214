//! What a connection string and the `PG…` variables ask for, and which of it Fogwood cannot do.

use std::collections::HashMap;
use std::env;

use anyhow::{Result, bail};

use super::string::Pairs;

/// The parameters that are honoured, each with the variable that stands in for it. sqlx reads
/// `PGOPTIONS` by itself.
const HONOURED: [(&str, Option<&str>); 14] = [
    ("host", Some("PGHOST")),
    ("hostaddr", Some("PGHOSTADDR")),
    ("port", Some("PGPORT")),
    ("dbname", Some("PGDATABASE")),
    ("user", Some("PGUSER")),
    ("password", Some("PGPASSWORD")),
    ("connect_timeout", Some("PGCONNECT_TIMEOUT")),
    ("target_session_attrs", Some("PGTARGETSESSIONATTRS")),
    ("sslmode", Some("PGSSLMODE")),
    ("sslrootcert", Some("PGSSLROOTCERT")),
    ("sslcert", Some("PGSSLCERT")),
    ("sslkey", Some("PGSSLKEY")),
    ("options", None),
    ("statement-cache-capacity", None),
];

/// The variables with which libpq would connect elsewhere, or check more.
const IGNORED_VARIABLES: [&str; 10] = [
    "PGSERVICE",
    "PGCHANNELBINDING",
    "PGGSSENCMODE",
    "PGREQUIREAUTH",
    "PGREQUIREPEER",
    "PGREQUIRESSL",
    "PGSSLCERTMODE",
    "PGSSLCRL",
    "PGSSLCRLDIR",
    "PGSSLMINPROTOCOLVERSION",
];

pub(super) struct Parameters {
    values: HashMap<String, String>,
    /// One for each thing that is not done as it was asked. None quotes a password.
    pub warnings: Vec<String>,
}

impl Parameters {
    pub fn new(pairs: Pairs) -> Result<Self> {
        let from_variable = |(key, variable): (&str, Option<&str>)| {
            Some((key.to_owned(), env::var(variable?).ok()?))
        };
        let mut values: HashMap<_, _> = HONOURED.into_iter().filter_map(from_variable).collect();
        let mut ignored = Vec::new();
        let mut follows_password = false;
        for (key, value) in &pairs {
            let (key, value) = usual_name(key, value);
            match key {
                "service" => bail!("service files are not read: give the service's parameters"),
                "gssencmode" if value == "require" => {
                    bail!("`gssencmode=require` is not supported: use TLS")
                }
                _ if is_honoured(key) => {
                    values.insert(key.to_owned(), value.to_owned());
                }
                "passfile" => ignored.push("`passfile` (set PGPASSFILE instead)".to_owned()),
                // Its name may be the rest of a password that lacks its escapes.
                _ if follows_password => ignored.push("a parameter after `password`".to_owned()),
                _ => ignored.push(format!("`{}`", key.escape_debug())),
            }
            follows_password = key == "password" || (follows_password && !is_honoured(key));
        }
        let variables = IGNORED_VARIABLES.into_iter().filter(|name| env::var_os(name).is_some());
        ignored.extend(variables.map(str::to_owned));
        let warning = |what| format!("{what} is ignored in connecting to the database");
        Ok(Self { values, warnings: ignored.into_iter().map(warning).collect() })
    }

    /// An empty value stands for the default.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.values.get(key).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// The items of a value that is a list.
    pub fn list(&self, key: &str) -> Vec<&str> {
        self.get(key).into_iter().flat_map(|list| list.split(',')).collect()
    }

    /// Those that sqlx takes as they are, for every host.
    pub fn passed_on(&self) -> impl Iterator<Item = (&String, &String)> {
        self.values.iter().filter(|(key, value)| {
            let is_named = ["password", "statement-cache-capacity"].contains(&key.as_str());
            !value.is_empty() && (is_named || key.starts_with("options"))
        })
    }
}

fn is_honoured(key: &str) -> bool {
    HONOURED.iter().any(|&(name, _)| name == key)
        || (key.starts_with("options[") && key.ends_with(']'))
}

/// libpq has two older ways to ask for TLS, and the first release took sqlx's own spellings.
fn usual_name<'a>(key: &'a str, value: &'a str) -> (&'a str, &'a str) {
    match (key, value) {
        ("ssl", "true") | ("requiressl", "1") => ("sslmode", "require"),
        ("ssl-mode", _) => ("sslmode", value),
        ("ssl-root-cert" | "ssl-ca", _) => ("sslrootcert", value),
        ("ssl-cert", _) => ("sslcert", value),
        ("ssl-key", _) => ("sslkey", value),
        _ => (key, value),
    }
}
