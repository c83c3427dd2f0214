//! A faulty network between nodes and their Postgres.

use std::io::{Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;

use super::{Database, Postgres, Scratch};

/// Postgres's `ReadyForQuery` outside a transaction, which follows a commit.
const COMMITTED: &[u8] = b"Z\0\0\0\x05I";

pub struct Relay {
    shared: Arc<Shared>,
    socket: PathBuf,
    scratch: Scratch,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    links: Vec<Arc<Link>>,
    stalled: bool,
    closed: bool,
    /// The next statement that holds this text loses its answer.
    marker: Option<&'static str>,
    lost_answers: usize,
}

struct Link {
    node: UnixStream,
    postgres: UnixStream,
    doomed: AtomicBool,
    abandoned: AtomicBool,
}

impl Relay {
    pub fn to(postgres: &Postgres) -> Self {
        let (scratch, target) = (Scratch::new(), postgres.socket());
        let socket = scratch.path().join(".s.PGSQL.5432");
        let listener = UnixListener::bind(&socket).unwrap();
        let relay = Self { shared: Arc::default(), socket, scratch };
        let shared = Arc::clone(&relay.shared);
        thread::spawn(move || {
            for node in listener.incoming().flatten().take_while(|_| !shared.state().closed) {
                let Ok(postgres) = UnixStream::connect(&target) else { continue };
                let (doomed, abandoned) = Default::default();
                let link = Arc::new(Link { node, postgres, doomed, abandoned });
                shared.state().links.push(Arc::clone(&link));
                for to_postgres in [true, false] {
                    let (shared, link) = (Arc::clone(&shared), Arc::clone(&link));
                    thread::spawn(move || shared.carry(&link, to_postgres));
                }
            }
        });
        relay
    }

    pub fn url(&self, database: &Database) -> String {
        let (name, dir) = (database.name(), self.scratch.path().display());
        format!("postgres://fogwood@localhost:5432/{name}?host={dir}")
    }

    pub fn connections(&self) -> usize {
        self.shared.state().links.len()
    }

    /// Closes every connection.
    pub fn cut(&self) {
        self.shared.state().links.iter().for_each(|link| link.close());
    }

    /// Holds all bytes back until [`Self::resume`], when statements that were given up arrive late.
    pub fn stall(&self) {
        self.shared.state().stalled = true;
    }

    pub fn resume(&self) {
        self.shared.state().stalled = false;
        self.shared.changed.notify_all();
    }

    /// Leaves the present connections open but dead, as a failover does. New ones work.
    pub fn abandon(&self) {
        self.shared.state().links.iter().for_each(|link| link.abandoned.store(true, SeqCst));
    }

    /// Lets the next statement that holds `marker` commit, and cuts it off before its answer.
    pub fn lose_answer_to(&self, marker: &'static str) {
        self.shared.state().marker = Some(marker);
    }

    pub fn lost_answers(&self) -> usize {
        self.shared.state().lost_answers
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.shared.state().closed = true;
        self.cut();
        self.resume();
        // Wakes the listener, which then sees that it is closed.
        UnixStream::connect(&self.socket).ok();
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn carry(&self, link: &Arc<Link>, to_postgres: bool) {
        let (mut from, mut to) =
            if to_postgres { (&link.node, &link.postgres) } else { (&link.postgres, &link.node) };
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            let bytes = &buffer[..length];
            let mut state = self.changed.wait_while(self.state(), |state| state.stalled).unwrap();
            if link.abandoned.load(SeqCst) {
                continue;
            }
            let is_here = |marker: &mut &str| String::from_utf8_lossy(bytes).contains(*marker);
            if to_postgres && state.marker.take_if(is_here).is_some() {
                link.doomed.store(true, SeqCst);
            }
            if !to_postgres && link.doomed.load(SeqCst) {
                if bytes.ends_with(COMMITTED) {
                    state.lost_answers += 1;
                    break;
                }
                continue;
            }
            drop(state);
            if to.write_all(bytes).is_err() {
                break;
            }
        }
        link.close();
        self.state().links.retain(|other| !Arc::ptr_eq(other, link));
    }
}

impl Link {
    fn close(&self) {
        self.node.shutdown(Shutdown::Both).ok();
        self.postgres.shutdown(Shutdown::Both).ok();
    }
}
