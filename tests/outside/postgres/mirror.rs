//! A mirror of the Postgres releases, on loopback.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

use flate2::Compression;
use flate2::write::GzEncoder;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use sha2::{Digest, Sha256};
use tar::{EntryType, Header};

use crate::harness::{Authority, postgres_program};

/// The release that a new data directory gets.
pub const RELEASE: &str = "17.11.1";

fn folder() -> String {
    format!("postgresql-{RELEASE}-{}", env!("TARGET"))
}

/// The path at which upstream serves the archive, under its `releases/download`.
pub fn archive_path() -> String {
    format!("/releases/{RELEASE}/{}.tar.gz", folder())
}

/// A script that runs an installed program, since a copy might not find its libraries.
pub fn wrapper(program: &str, more_arguments: &str) -> Vec<u8> {
    let program = postgres_program(program);
    format!("#!/bin/sh\nexec '{}' \"$@\" {more_arguments}\n", program.display()).into()
}

/// An archive with upstream's layout: one folder with the archive's name, which holds `bin` and
/// `lib`, and has relative links in it.
fn archive(postgres: &[u8], initdb: &[u8]) -> Vec<u8> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::none()));
    let header = |kind, size: usize| {
        let mut header = Header::new_gnu();
        header.set_entry_type(kind);
        header.set_mode(0o755);
        header.set_size(size as u64);
        header
    };
    let path = |name| format!("{}/{name}", folder());
    for name in ["", "bin/", "lib/"] {
        tar.append_data(&mut header(EntryType::Directory, 0), path(name), io::empty()).unwrap();
    }
    for (name, bytes) in [("bin/postgres", postgres), ("bin/initdb", initdb)] {
        tar.append_data(&mut header(EntryType::Regular, bytes.len()), path(name), bytes).unwrap();
    }
    tar.append_link(&mut header(EntryType::Symlink, 0), path("lib/link"), "../bin/postgres")
        .unwrap();
    tar.into_inner().unwrap().finish().unwrap()
}

#[derive(Default)]
pub struct State {
    pub archive: Vec<u8>,
    /// The `.sha256` file. `None` answers 404.
    pub checksum: Option<String>,
    /// Hang up halfway through the archive.
    pub hang_up: bool,
    /// The head of every request so far.
    pub requests: Vec<String>,
}

pub struct Mirror {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Mirror {
    /// Serves a working Postgres, whose `cluster_name` is `downloaded`.
    pub fn start() -> Self {
        Self::listen(None)
    }

    pub fn with_tls(authority: &Authority) -> Self {
        let (certificate, key) = authority.issue("127.0.0.1");
        let chain = vec![CertificateDer::from_pem_slice(certificate.as_bytes()).unwrap()];
        let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).unwrap();
        #[allow(deprecated, reason = "ring is the only provider that is built")]
        let config = ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key);
        Self::listen(Some(Arc::new(config.unwrap())))
    }

    fn listen(tls: Option<Arc<ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let url = format!("{scheme}://{}/releases/", listener.local_addr().unwrap());
        let mirror = Self { url, state: Arc::default() };
        mirror.publish(&wrapper("postgres", "-c cluster_name=downloaded"), &wrapper("initdb", ""));
        let state = Arc::clone(&mirror.state);
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let _ = match tls.clone().map(|tls| ServerConnection::new(tls).unwrap()) {
                    Some(tls) => serve(StreamOwned::new(tls, socket), &state),
                    None => serve(socket, &state),
                };
            }
        });
        mirror
    }

    /// Serves an archive of these programs, with the right checksum.
    pub fn publish(&self, postgres: &[u8], initdb: &[u8]) {
        let mut state = self.state();
        state.archive = archive(postgres, initdb);
        let digest = hex::encode(Sha256::digest(&state.archive));
        state.checksum = Some(format!("{digest}  {}.tar.gz\n", folder()));
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

fn serve(mut socket: impl Read + Write, state: &Mutex<State>) -> io::Result<()> {
    let lines = BufReader::new(&mut socket).lines().map_while(Result::ok);
    let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    let Some(path) = head.split(' ').nth(1) else { return Ok(()) };
    let mut state = state.lock().unwrap();
    state.requests.push(head.clone());
    // Upstream redirects each download to a storage host.
    let (status, body) = match (path.strip_prefix("/storage"), &state.checksum) {
        (None, _) => (format!("302 Found\r\nlocation: /storage{path}"), &[][..]),
        (Some(path), _) if path == archive_path() => ("200 OK".into(), &state.archive[..]),
        (Some(path), Some(checksum)) if path == archive_path() + ".sha256" => {
            ("200 OK".into(), checksum.as_bytes())
        }
        _ => ("404 Not Found".into(), &[][..]),
    };
    let length = body.len();
    write!(socket, "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n")?;
    let cut = state.hang_up && path.ends_with(".tar.gz");
    socket.write_all(&body[..if cut { length / 2 } else { length }])?;
    socket.flush()
}
