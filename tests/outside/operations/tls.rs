//! TLS to Postgres, with certificates that are made for the test.

use std::fs::{self, Permissions};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rcgen::{CertificateParams, DnType, KeyPair};
use serde_json::json;

use crate::harness::{Authority, Chooser, Node, Postgres, Table, eventually};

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

/// A Postgres that offers TLS, and its port. `rule` is a type of connection in `pg_hba.conf`.
fn postgres_with_tls(rule: &str, adjust: impl FnOnce(&Path)) -> (Postgres, u16) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut postgres = Postgres::prepare(port, &["listen_addresses=localhost", "ssl=on"]);
    make_certificates(&postgres.dir());
    adjust(&postgres.dir());
    fs::write(postgres.dir().join("pg_hba.conf"), format!("{rule} all all all trust")).unwrap();
    postgres.resume();
    (postgres, port)
}

#[test]
fn each_sslmode_checks_what_it_does_in_psql() {
    let (postgres, port) = postgres_with_tls("hostssl", |_| {});
    let dir = postgres.dir();
    let start = |host: &str, query: &str, system: &str| {
        let query = query.replace("DIR", dir.to_str().unwrap());
        let url = format!("postgres://fogwood@{host}:{port}/postgres?{query}");
        Node::builder().database_url(&url).env("SSL_CERT_FILE", dir.join(system)).try_start()
    };
    // With `none`, the machine has no CA bundle, which the server must not need.
    for (host, query, system) in [
        ("127.0.0.1", "sslmode=verify-full&sslrootcert=DIR/ours.crt", "none"),
        ("127.0.0.1", "sslrootcert=system", "ours.crt"),
        ("localhost", "sslmode=verify-ca&sslrootcert=DIR/ours.crt", "none"),
        ("localhost", "sslmode=require&sslrootcert=DIR/ours.crt", "none"),
        ("localhost", "sslmode=require", "none"),
        ("localhost", "sslmode=allow", "none"),
        ("localhost", "", "none"),
    ] {
        let node = start(host, query, system).unwrap_or_else(|exit| panic!("{query}: {exit:?}"));
        node.register("Ada");
    }
    for (host, query, system, reason) in [
        ("localhost", "sslmode=verify-full&sslrootcert=DIR/ours.crt", "none", "subjectAltName"),
        ("127.0.0.1", "sslmode=verify-full&sslrootcert=DIR/other.crt", "none", "UnknownIssuer"),
        ("127.0.0.1", "sslmode=require&sslrootcert=DIR/other.crt", "none", "UnknownIssuer"),
        ("127.0.0.1", "sslmode=verify-ca&sslrootcert=DIR/none", "none", "cannot read"),
        ("127.0.0.1", "sslrootcert=system", "other.crt", "UnknownIssuer"),
        ("localhost", "sslrootcert=system", "ours.crt", "subjectAltName"),
        (
            "127.0.0.1",
            "sslrootcert=system&sslmode=require",
            "ours.crt",
            "needs `sslmode=verify-full`",
        ),
        ("127.0.0.1", "sslmode=disable", "none", "pg_hba.conf"),
    ] {
        let exit = start(host, query, system).err().expect(query);
        assert!(exit.code == Some(2) && exit.stderr.contains(reason), "{query}: {exit:?}");
    }
}

/// Takes the version out of the server's certificate, which makes it one of version 1. Postgres
/// does not check the signature that this spoils.
fn make_version_1(dir: &Path) {
    const VERSION_3: [u8; 5] = [0xa0, 3, 2, 1, 2];
    let key = KeyPair::generate().unwrap();
    let mut params = CertificateParams::default();
    // A long name keeps both lengths below in two bytes.
    params.distinguished_name.push(DnType::OrganizationName, "Fogwood ".repeat(8));
    let mut der = params.self_signed(&key).unwrap().der().to_vec();
    assert_eq!(der.drain(8..13).as_slice(), VERSION_3);
    for at in [2, 6] {
        let length = u16::from_be_bytes([der[at], der[at + 1]]) - VERSION_3.len() as u16;
        der[at..at + 2].copy_from_slice(&length.to_be_bytes());
    }
    let text = BASE64_STANDARD.encode(der);
    let pem = format!("-----BEGIN CERTIFICATE-----\n{text}\n-----END CERTIFICATE-----\n");
    fs::write(dir.join("server.crt"), pem).unwrap();
    fs::write(dir.join("server.key"), key.serialize_pem()).unwrap();
}

#[test]
fn a_version_1_certificate_is_named_and_does_not_stop_the_default_mode() {
    let (_postgres, port) = postgres_with_tls("host", make_version_1);
    let url = format!("postgres://fogwood@127.0.0.1:{port}/postgres");
    let node = Node::builder().database_url(&url).start();
    Table::seat(&node, json!({"title": "dragonwood"})).step(&mut Chooser::new(1)).unwrap();
    let warned = |log: String| log.contains("version 1") && log.contains("using plain text");
    eventually("the log warns", || warned(node.stderr()).then_some(()));

    let required = Node::builder().database_url(&format!("{url}?sslmode=require")).try_start();
    let exit = required.err().expect("the certificate is refused");
    assert!(exit.code == Some(2) && exit.stderr.contains("version 1"), "{exit:?}");
}
