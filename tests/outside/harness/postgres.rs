//! A Postgres of the tests' own, for `--database-url`.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use nix::sys::signal::Signal;
use nix::unistd::{Uid, User};

use super::{Scratch, eventually, postgres_program, signal};

/// A command that does not run as root, even if the tests do.
pub fn unprivileged(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("LC_ALL", "C").current_dir("/").stdin(Stdio::null());
    if let Some(nobody) = stand_in() {
        command.uid(nobody.uid.as_raw()).gid(nobody.gid.as_raw());
    }
    command
}

fn stand_in() -> Option<User> {
    Uid::effective().is_root().then(|| User::from_name("nobody").unwrap().unwrap())
}

fn hand_over(dir: &Path) {
    if let Some(nobody) = stand_in() {
        succeed(Command::new("chown").arg("-R").arg(nobody.uid.to_string()).arg(dir));
    }
}

/// What a command printed. It must succeed.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// An empty cluster, made once and kept with the build, since copying is cheaper than `initdb`.
fn template() -> PathBuf {
    let version = succeed(Command::new(postgres_program("initdb")).arg("--version"));
    let version = version.split_whitespace().nth(2).unwrap();
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("postgres-{version}"));
    fs::create_dir_all(&kept).unwrap();
    let lock = File::create(kept.join("lock")).unwrap();
    lock.lock().unwrap();
    if !kept.join("cluster").exists() {
        let scratch = Scratch::new();
        hand_over(scratch.path());
        let draft = scratch.path().join("draft");
        let flags = "--username=fogwood --auth=trust --encoding=UTF8 --no-sync --wal-segsize=1";
        succeed(unprivileged(&postgres_program("initdb")).args(flags.split(' ')).arg(&draft));
        succeed(Command::new("cp").arg("-R").arg(&draft).arg(&kept));
        fs::rename(kept.join("draft"), kept.join("cluster")).unwrap();
    }
    kept.join("cluster")
}

/// A server for a test that must crash or configure one. Others share one, through `Database::new`.
pub struct Postgres {
    scratch: Scratch,
    port: u16,
    settings: Vec<String>,
    postmaster: Option<Child>,
}

impl Postgres {
    pub fn start() -> Self {
        let mut postgres = Self::prepare(5432, &[]);
        postgres.resume();
        postgres
    }

    /// A cluster that waits for [`Self::resume`]. Unless `settings` say so, it has no TCP.
    pub fn prepare(port: u16, settings: &[&str]) -> Self {
        let scratch = Scratch::new();
        succeed(Command::new("cp").arg("-R").arg(template()).arg(scratch.path()));
        // Tests crash processes, never the machine, so they lose nothing without `fsync`.
        let defaults = ["listen_addresses=", "fsync=off", "max_connections=400"];
        let settings = defaults.iter().chain(settings).map(|&setting| setting.to_owned()).collect();
        Self { scratch, port, settings, postmaster: None }
    }

    /// Starts a standby that streams from this server.
    pub fn standby(&self) -> Self {
        let mut standby = Self::prepare(self.port, &["wal_retrieve_retry_interval=100ms"]);
        fs::remove_dir_all(standby.dir()).unwrap();
        let mut backup = Command::new(postgres_program("pg_basebackup"));
        backup.env_clear().args(["--write-recovery-conf", "--no-sync", "--checkpoint=fast"]);
        succeed(backup.args(["--dbname", &self.url("postgres"), "--pgdata"]).arg(standby.dir()));
        fs::remove_file(standby.dir().join(format!(".s.PGSQL.{}.lock", self.port))).unwrap();
        standby.resume();
        standby
    }

    /// The cluster's directory, which holds the socket too.
    pub fn dir(&self) -> PathBuf {
        self.scratch.path().join("cluster")
    }

    pub fn socket(&self) -> PathBuf {
        self.dir().join(format!(".s.PGSQL.{}", self.port))
    }

    pub fn url(&self, database: &str) -> String {
        let (dir, port) = (self.dir(), self.port);
        format!("postgres://fogwood@localhost:{port}/{database}?host={}", dir.display())
    }

    /// Starts the server, and waits until it has recovered.
    pub fn resume(&mut self) {
        hand_over(&self.dir());
        let log = self.scratch.path().join("log");
        let mut command = unprivileged(&postgres_program("postgres"));
        command.arg("-D").arg(self.dir()).args(["-k", ".", "-p", &self.port.to_string()]);
        command.args(self.settings.iter().flat_map(|setting| ["-c", setting]));
        command.stdout(Stdio::null()).stderr(File::create(&log).unwrap());
        let postmaster = self.postmaster.insert(command.spawn().unwrap());
        eventually("Postgres is ready", || {
            let log = fs::read_to_string(&log).unwrap();
            assert!(postmaster.try_wait().unwrap().is_none(), "Postgres did not start: {log}");
            // A standby says "read-only connections".
            log.contains("ready to accept").then_some(())
        });
    }

    /// Ends every process at once, with no checkpoint, so that the next start must recover.
    pub fn crash(&mut self) {
        if let Some(mut postmaster) = self.postmaster.take() {
            signal(postmaster.id(), Signal::SIGQUIT);
            postmaster.wait().unwrap();
        }
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}
