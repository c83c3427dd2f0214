//! TLS to Postgres, with certificates that are made for the test.

use std::fs::{self, Permissions};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::json;

use crate::harness::{Authority, Chooser, Node, Postgres, Table};

/// Makes two authorities, and has the first vouch for `127.0.0.1`.
fn make_certificates(dir: &Path) {
    let (ours, other) = (Authority::new("ours"), Authority::new("other"));
    let (certificate, key) = ours.issue("127.0.0.1");
    let names = ["ours.crt", "other.crt", "server.crt", "server.key"];
    for (name, text) in names.into_iter().zip([ours.pem(), other.pem(), certificate, key]) {
        fs::write(dir.join(name), text).unwrap();
    }
    fs::set_permissions(dir.join("server.key"), Permissions::from_mode(0o600)).unwrap();
}

#[test]
fn with_verify_full_a_node_uses_only_a_postgres_that_proves_its_name() {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut postgres = Postgres::prepare(port, &["listen_addresses=localhost", "ssl=on"]);
    let dir = postgres.dir();
    make_certificates(&dir);
    fs::write(dir.join("pg_hba.conf"), "hostssl all all all trust").unwrap();
    postgres.resume();
    let start = |host: &str, authority: &str| {
        let query = format!("sslmode=verify-full&sslrootcert={}", dir.join(authority).display());
        let url = format!("postgres://fogwood@{host}:{port}/postgres?{query}");
        // The machine has no CA bundle, which the server must not need.
        Node::builder().database_url(&url).env("SSL_CERT_FILE", dir.join("missing")).try_start()
    };

    let node = start("127.0.0.1", "ours.crt").unwrap();
    let table = Table::seat(&node, json!({"title": "dragonwood"}));
    table.step(&mut Chooser::new(1)).unwrap();
    for (host, authority) in [("localhost", "ours.crt"), ("127.0.0.1", "other.crt")] {
        let exit = start(host, authority).err().expect("the certificate is refused");
        assert!(exit.code == Some(2) && exit.stderr.contains("certificate"), "{exit:?}");
    }
}
