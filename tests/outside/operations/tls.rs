//! TLS to Postgres, with certificates that are made for the test.

use std::fs::{self, Permissions};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::harness::{Chooser, Node, Postgres, Table, succeed};

/// Makes two authorities, and has the first vouch for `127.0.0.1`.
fn make_certificates(dir: &Path) {
    let openssl =
        |args: &str| succeed(Command::new("openssl").args(args.split(' ')).current_dir(dir));
    let request = "req -newkey rsa:2048 -sha256 -nodes";
    for name in ["ours", "other"] {
        openssl(&format!("{request} -x509 -subj /CN={name} -keyout {name}.key -out {name}.crt"));
    }
    openssl(&format!("{request} -subj /CN=postgres -keyout server.key -out server.csr"));
    fs::write(dir.join("names"), "subjectAltName=IP:127.0.0.1").unwrap();
    openssl(
        "x509 -req -sha256 -in server.csr -CA ours.crt -CAkey ours.key -set_serial 1 \
         -extfile names -out server.crt",
    );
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
        Node::builder().database_url(&url).try_start()
    };

    let node = start("127.0.0.1", "ours.crt").unwrap();
    let table = Table::seat(&node, json!({"title": "dragonwood"}));
    table.step(&mut Chooser::new(1)).unwrap();
    for (host, authority) in [("localhost", "ours.crt"), ("127.0.0.1", "other.crt")] {
        let exit = start(host, authority).err().expect("the certificate is refused");
        assert!(exit.code == Some(2) && exit.stderr.contains("certificate"), "{exit:?}");
    }
}
