//! Downloading Postgres. Every test names a mirror on loopback, so none reaches the real source.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::mirror::{Mirror, RELEASE, archive_path, wrapper};
use super::{begin_game, data_in, show};
use crate::harness::{Builder, Node, Scratch, download_postgres, private_node, succeed};

fn node_with(mirror: &Mirror, data: &Path) -> Builder {
    Node::builder().data_dir(data).env("FOGWOOD_POSTGRES_MIRROR", &mirror.url)
}

#[track_caller]
fn refusal(node: Builder) -> String {
    let exit = node.try_start().err().expect("the server is refused");
    assert_eq!(exit.code, Some(2), "{exit:?}");
    assert!(exit.stderr.contains("Install Postgres"), "{exit:?}");
    exit.stderr
}

#[test]
fn the_pinned_release_is_downloaded_once_with_progress_and_without_a_token() {
    let (scratch, mirror) = (Scratch::new(), Mirror::start());
    let data = data_in(&scratch);
    let mut node = node_with(&mirror, &data).env("GITHUB_TOKEN", "hunter2").start();
    let (table, game) = begin_game(&node);
    assert_eq!(show(&data, "cluster_name"), "downloaded");
    assert!(data.join("binaries").join(RELEASE).join("lib/link").is_symlink());
    assert_eq!(node.terminate().code(), Some(0));
    assert!(node.logs().iter().any(|line| line["percent"] == 100), "{}", node.stderr());

    let requests = mirror.state().requests.clone();
    assert!(requests.iter().any(|head| head.starts_with(&format!("GET {} ", archive_path()))));
    assert!(!requests.concat().contains("hunter2"), "{requests:?}");
    node.restart();
    assert_eq!(table.game(), game);
    assert_eq!(mirror.state().requests, requests);
}

#[test]
fn a_failed_download_installs_nothing_and_the_next_start_tries_again() {
    let (scratch, mirror) = (Scratch::new(), Mirror::start());
    let data = data_in(&scratch);
    let url = mirror.url.replace("//", "//ada:hunter2@");
    let node = || Node::builder().data_dir(&data).flags(&["--postgres-mirror", &url]);
    let refused_with = |reason: &str| {
        let said = refusal(node());
        assert!(said.contains("cannot download Postgres") && said.contains(reason), "{said}");
        assert!(!said.contains("hunter2"), "{said}");
        assert!(!data.join("binaries").join(RELEASE).exists());
    };

    mirror.state().archive[100] ^= 1;
    refused_with("does not match its SHA-256 checksum");
    mirror.state().archive[100] ^= 1;

    let checksum = mirror.state().checksum.take();
    refused_with("404");
    mirror.state().checksum = Some(String::new());
    refused_with("does not match its SHA-256 checksum");
    mirror.state().checksum = checksum;

    mirror.state().hang_up = true;
    refused_with("end of file");
    mirror.state().hang_up = false;

    // What a server leaves if it is killed while it unpacks.
    fs::create_dir_all(data.join("binaries/partial/postgresql/bin")).unwrap();
    begin_game(&node().start());
    assert_eq!(fs::read_dir(data.join("binaries")).unwrap().count(), 1);
}

#[test]
fn existing_data_gets_a_release_of_its_own_major_version() {
    let (scratch, mirror) = (Scratch::new(), Mirror::start());
    let data = data_in(&scratch);
    private_node(&data).start().terminate();
    let version = data.join("postgres/PG_VERSION");
    fs::write(&version, "16\n").unwrap();
    assert!(refusal(node_with(&mirror, &data)).contains("/16.15.1/postgresql-16.15.1-"));
    fs::write(&version, "99\n").unwrap();
    assert!(refusal(node_with(&mirror, &data)).contains("no build of version 99"));
}

#[test]
fn the_major_version_is_read_from_any_builds_banner() {
    for (banner, expected) in [
        ("postgres (PostgreSQL) 12.8 (Debian 12.8-0+deb12u1)", "it is version 12,"),
        ("postgres (PostgreSQL) 11beta1", "it is version 11,"),
        ("postgres (PostgreSQL) 9.6.24", "it is version 9,"),
        ("something else", "gave no version"),
    ] {
        let (scratch, mirror) = (Scratch::new(), Mirror::start());
        mirror.publish(format!("#!/bin/sh\necho '{banner}'").as_bytes(), &wrapper("initdb", ""));
        let said = refusal(node_with(&mirror, &data_in(&scratch)));
        assert!(said.contains(expected), "{said}");
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_missing_system_library_is_named() {
    // A real program, changed to ask the loader for a library that does not exist.
    let mut broken = fs::read("/bin/sh").unwrap();
    let name = memchr::memmem::find(&broken, b"libc.so.6\0").unwrap();
    broken[name..name + 9].copy_from_slice(b"libQ.so.6");
    let [postgres, initdb] = ["postgres", "initdb"].map(|name| wrapper(name, ""));
    for (postgres, initdb) in [(&broken, &initdb), (&postgres, &broken)] {
        let (scratch, mirror) = (Scratch::new(), Mirror::start());
        mirror.publish(postgres, initdb);
        let said = refusal(node_with(&mirror, &data_in(&scratch)));
        assert!(
            said.contains("does not run on this system") && said.contains("libQ.so.6"),
            "{said}"
        );
    }
}

/// Elsewhere, the system's authorities are not read from `SSL_CERT_FILE`.
#[cfg(target_os = "linux")]
#[test]
fn https_trusts_the_systems_authorities_and_still_verifies_without_any() {
    let (scratch, authority) = (Scratch::new(), crate::harness::Authority::new("ours"));
    let (mirror, bundle) = (Mirror::with_tls(&authority), scratch.path().join("bundle.crt"));
    let node = || node_with(&mirror, &data_in(&scratch)).env("SSL_CERT_FILE", &bundle);
    let said = refusal(node());
    assert!(said.contains("UnknownIssuer") && mirror.state().requests.is_empty(), "{said}");
    fs::write(&bundle, authority.pem()).unwrap();
    begin_game(&node().start());
}

#[test]
fn the_tests_get_their_own_programs_by_the_same_download_and_keep_them() {
    let (cache, mirror) = (Scratch::new(), Mirror::start());
    let bin = download_postgres(cache.path(), Some(&mirror.url));
    assert!(succeed(Command::new(bin.join("initdb")).arg("--version")).contains("PostgreSQL"));
    let requests = mirror.state().requests.len();
    assert_eq!(download_postgres(cache.path(), Some(&mirror.url)), bin);
    assert_eq!(mirror.state().requests.len(), requests);
}
