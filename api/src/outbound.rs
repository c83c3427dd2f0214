//! The HTTP client for every request that Fogwood sends.

use reqwest::{Certificate, Client, ClientBuilder};
use webpki_root_certs::TLS_SERVER_ROOT_CERTS;

/// A client that trusts the system's certificate authorities and a built-in copy of Mozilla's, so
/// that it also works on a machine without a CA bundle.
pub fn client_builder() -> ClientBuilder {
    #[allow(deprecated, reason = "sqlx uses ring, and a second provider is minutes of C to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    Client::builder()
        .tls_certs_merge(TLS_SERVER_ROOT_CERTS.iter().flat_map(|der| Certificate::from_der(der)))
        .user_agent(concat!("Fogwood/", env!("CARGO_PKG_VERSION")))
}
