//! `sslmode` and its files, as libpq takes them.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use sqlx::postgres::{PgConnectOptions, PgSslMode};

use super::parameters::Parameters;

pub(super) struct Tls {
    /// To be tried in order.
    modes: &'static [PgSslMode],
    /// As PEM. sqlx adds the system's, and has no way to leave them out.
    authorities: Vec<u8>,
    /// The client's certificate and key, as PEM.
    identity: Option<(Vec<u8>, Vec<u8>)>,
}

impl Tls {
    /// For a Unix socket, where libpq ignores `sslmode`.
    pub const NONE: Self =
        Self { modes: &[PgSslMode::Disable], authorities: Vec::new(), identity: None };

    pub fn new(parameters: &mut Parameters) -> Result<Self> {
        use PgSslMode::{Allow, Disable, Prefer, Require, VerifyCa, VerifyFull};
        let named = parameters.get("sslrootcert").map(str::to_owned);
        let system = named.as_deref() == Some("system");
        let mode = mode(parameters)?.unwrap_or(if system { VerifyFull } else { Prefer });
        ensure!(
            !system || matches!(mode, VerifyFull),
            "`sslrootcert=system` needs `sslmode=verify-full`, since anyone can get a certificate \
             from a public authority"
        );
        let root = named.clone().or_else(|| default_file("root.crt")).filter(|_| !system);
        let has_root = root.as_deref().is_some_and(|it| is_pem(it) || Path::new(it).exists());
        let modes: &[_] = match mode {
            Disable => return Ok(Self::NONE),
            Allow => &[Disable, Require],
            Prefer => &[Prefer, Disable],
            Require if !has_root => &[Require],
            Require | VerifyCa => &[VerifyCa],
            VerifyFull => &[VerifyFull],
        };
        let verifies = matches!(modes, [VerifyCa | VerifyFull]);
        if named.is_some() && !verifies {
            let why = if has_root { "`sslmode` allows plain text" } else { "it names no file" };
            parameters.warnings.push(format!(
                "`sslrootcert` is ignored because {why}, so the database's certificate is not checked"
            ));
        }
        if matches!(modes, [VerifyCa]) && (root.is_none() || root != env::var("SSL_CERT_FILE").ok())
        {
            parameters.warnings.push(
                "the database's name is not checked, and the system's authorities are trusted too: \
                 use `sslmode=verify-full`, or set SSL_CERT_FILE to the file in `sslrootcert`"
                    .to_owned(),
            );
        }
        let authorities = root.filter(|_| verifies).map(|root| read("sslrootcert", &root));
        let authorities = authorities.transpose()?.unwrap_or_default();
        Ok(Self { modes, authorities, identity: identity(parameters)? })
    }

    /// The ways to try a host, in order.
    pub fn attempts(&self, host: PgConnectOptions) -> Vec<PgConnectOptions> {
        let mut host = host.ssl_root_cert_from_pem(self.authorities.clone());
        if let Some((certificate, key)) = &self.identity {
            host = host.ssl_client_cert_from_pem(certificate).ssl_client_key_from_pem(key);
        }
        self.modes.iter().map(|&mode| host.clone().ssl_mode(mode)).collect()
    }
}

pub(super) fn mode(parameters: &Parameters) -> Result<Option<PgSslMode>> {
    let modes = "`sslmode` must be disable, allow, prefer, require, verify-ca or verify-full";
    parameters.get("sslmode").map(|mode| mode.parse().ok().context(modes)).transpose()
}

fn identity(parameters: &Parameters) -> Result<Option<(Vec<u8>, Vec<u8>)>> {
    let file = |key, name| parameters.get(key).map(str::to_owned).or_else(|| default_file(name));
    match (file("sslcert", "postgresql.crt"), file("sslkey", "postgresql.key")) {
        (None, _) => Ok(None),
        (Some(_), None) => bail!("a client certificate needs its key, in `sslkey`"),
        (Some(certificate), Some(key)) => {
            let (certificate, key) = (read("sslcert", &certificate)?, read("sslkey", &key)?);
            ensure!(
                !String::from_utf8_lossy(&key).contains("ENCRYPTED"),
                "`sslkey` is encrypted, which is not supported: decrypt it with `openssl pkey`"
            );
            Ok(Some((certificate, key)))
        }
    }
}

/// One of libpq's default files, if it exists.
fn default_file(name: &str) -> Option<String> {
    let path = env::home_dir()?.join(".postgresql").join(name);
    path.to_str().filter(|_| path.exists()).map(str::to_owned)
}

/// The first release let a variable hold a file's text in place of its name.
fn is_pem(value: &str) -> bool {
    value.contains("-----BEGIN")
}

fn read(key: &str, value: &str) -> Result<Vec<u8>> {
    if is_pem(value) {
        return Ok(value.into());
    }
    fs::read(value).with_context(|| format!("cannot read `{key}` {value}"))
}

/// Whether a failure may be down to using TLS or to not using it, so that the other is worth a try.
pub(super) fn other_mode_may_work(error: &sqlx::Error) -> bool {
    use std::io::ErrorKind::{ConnectionReset, InvalidData, UnexpectedEof};
    match error {
        sqlx::Error::Tls(_) => true,
        sqlx::Error::Io(io) => matches!(io.kind(), InvalidData | UnexpectedEof | ConnectionReset),
        // `pg_hba.conf` can have other rules for each. PgBouncer refuses with 08P01.
        sqlx::Error::Database(fault) => {
            fault.code().is_some_and(|code| code.starts_with("28") || code == "08P01")
        }
        _ => false,
    }
}

/// Explains a certificate that libpq's OpenSSL takes and rustls does not.
pub(super) fn advice(message: &str) -> Option<&'static str> {
    let causes = [
        (
            "UnsupportedCertVersion",
            "the certificate is of X.509 version 1, which is not supported: \
             issue one of version 3, with a subjectAltName",
        ),
        (
            "CaUsedAsEndEntity",
            "an authority's certificate cannot also be the server's: \
             issue one with basicConstraints=CA:FALSE",
        ),
        ("not valid for name", "the name must be in the certificate's subjectAltName"),
    ];
    causes.into_iter().find(|(sign, _)| message.contains(sign)).map(|(_, advice)| advice)
}
