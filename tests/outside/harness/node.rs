//! The real server, as a child process.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::{env, thread};

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::{Client, Database, Scratch, eventually, signal};

/// The binary, with none of the settings of whoever runs the tests.
pub fn fogwood() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fogwood"));
    let kept = ["PATH", "LLVM_PROFILE_FILE"].map(|name| Some((name, env::var_os(name)?)));
    command.env_clear().envs(kept.into_iter().flatten()).stdin(Stdio::null());
    command
}

/// A node on a private Postgres, whose binaries are named so that none is ever downloaded.
pub fn private_node(data_dir: &Path) -> Builder {
    Node::builder().data_dir(data_dir).env("FOGWOOD_POSTGRES_BIN", super::postgres_program(""))
}

/// How to start a [`Node`]. By default it has a fresh database and no rate limits.
#[derive(Default)]
pub struct Builder {
    storage: Vec<OsString>,
    flags: Vec<String>,
    variables: Vec<(String, OsString)>,
    rate_limited: bool,
    own_group: bool,
    undistributed: bool,
}

impl Builder {
    pub fn database_url(self, url: &str) -> Self {
        Self { storage: vec!["--database-url".into(), url.into()], ..self }
    }

    /// With a private Postgres. Put `dir` in a [`Scratch`] that outlives the node.
    pub fn data_dir(self, dir: &Path) -> Self {
        Self { storage: vec!["--data-dir".into(), dir.into()], ..self }
    }

    pub fn flags(mut self, flags: &[&str]) -> Self {
        self.flags.extend(flags.iter().map(|&flag| flag.to_owned()));
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((name.to_owned(), value.as_ref().to_owned()));
        self
    }

    pub fn rate_limited(self) -> Self {
        Self { rate_limited: true, ..self }
    }

    /// Keeps the tables on a Citus coordinator, for a test that watches them from within one server.
    pub fn undistributed(self) -> Self {
        Self { undistributed: true, ..self }
    }

    /// As the leader of a process group, as a shell would start it.
    pub fn own_group(self) -> Self {
        Self { own_group: true, ..self }
    }

    #[track_caller]
    pub fn start(self) -> Node {
        self.try_start().unwrap_or_else(|exit| panic!("the server did not start: {exit:?}"))
    }

    pub fn try_start(mut self) -> Result<Node, Exit> {
        let fresh = if self.undistributed { Database::new } else { Database::for_node };
        let database = self.storage.is_empty().then(fresh);
        if let Some(database) = &database {
            self = self.database_url(database.url());
        }
        let (address, scratch) = ("127.0.0.1:0".to_owned(), Scratch::new());
        let mut node = Node { how: self, address, process: None, database, scratch };
        node.launch()?;
        Ok(node)
    }
}

/// A server that stopped before it listened.
#[derive(Debug)]
pub struct Exit {
    pub code: Option<i32>,
    pub stderr: String,
}

/// A running `fogwood serve`. It is killed when dropped, and shows its log if the test failed.
pub struct Node {
    how: Builder,
    address: String,
    process: Option<Child>,
    database: Option<Database>,
    scratch: Scratch,
}

impl Node {
    #[track_caller]
    pub fn start() -> Self {
        Self::builder().start()
    }

    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Starts a second node on the same database.
    pub fn sibling(&self) -> Self {
        Builder { storage: self.how.storage.clone(), ..Builder::default() }.start()
    }

    /// `127.0.0.1:PORT`
    pub fn address(&self) -> &str {
        &self.address
    }

    pub fn pid(&self) -> u32 {
        self.process.as_ref().expect("the node is running").id()
    }

    pub fn database(&self) -> &Database {
        self.database.as_ref().expect("the node made its own database")
    }

    pub fn anonymous(&self) -> Client {
        Client::new(&self.address)
    }

    #[track_caller]
    pub fn register(&self, name: &str) -> Client {
        let player = self.anonymous().post("/v1/players", json!({"name": name})).expect(201);
        let mut client = self.anonymous().with_token(player["token"].as_str().unwrap());
        client.id = player["id"].as_str().unwrap().to_owned();
        client
    }

    /// The value of a counter or gauge that has no labels, by its name after `fogwood_`.
    pub fn metric(&self, name: &str) -> u64 {
        let (text, prefix) = (self.anonymous().get("/metrics").text, format!("fogwood_{name} "));
        text.lines().find_map(|line| line.strip_prefix(&prefix)).expect(name).parse().unwrap()
    }

    /// Runs another command, such as `audit`, on the node's database.
    pub fn run(&self, args: &[&str]) -> Output {
        self.command().args(args).args(&self.how.storage).output().unwrap()
    }

    /// All that the node has written to its standard error, over all its starts.
    pub fn stderr(&self) -> String {
        fs::read_to_string(self.scratch.path().join("stderr")).unwrap_or_default()
    }

    pub fn logs(&self) -> Vec<Value> {
        let text = self.stderr();
        let whole_lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        whole_lines.map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    /// `kill -9`
    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.kill().ok();
            process.wait().ok();
        }
    }

    /// Sends SIGTERM, and waits.
    pub fn terminate(&mut self) -> ExitStatus {
        signal(self.pid(), Signal::SIGTERM);
        self.wait()
    }

    pub fn wait(&mut self) -> ExitStatus {
        let process = self.process.as_mut().expect("the node is running");
        let status = eventually("the server exits", || process.try_wait().unwrap());
        self.process = None;
        status
    }

    /// Kills the node if it is running, and starts it on the same port, so its clients still work.
    #[track_caller]
    pub fn restart(&mut self) {
        self.kill();
        self.launch().unwrap_or_else(|exit| panic!("the server did not restart: {exit:?}"));
    }

    fn command(&self) -> Command {
        let mut command = fogwood();
        // Keeps the signing key of a node with a database URL out of the real data directory.
        command.env("FOGWOOD_DATA_DIR", self.scratch.path().join("data"));
        command.envs(self.how.variables.iter().cloned());
        command
    }

    fn launch(&mut self) -> Result<(), Exit> {
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| self.scratch.path().join(name));
        let mut command = self.command();
        command.args(["serve", "--listen", &self.address]).args(&self.how.storage);
        command.args(&self.how.flags).args((!self.how.rate_limited).then_some("--no-rate-limits"));
        command.stdout(File::create(&stdout).unwrap());
        command.stderr(File::options().create(true).append(true).open(stderr).unwrap());
        if self.how.own_group {
            command.process_group(0);
        }
        let process = self.process.insert(command.spawn().unwrap());
        let outcome = eventually("the server listens", || {
            let printed = fs::read_to_string(&stdout).unwrap();
            let rest = printed.split_once("Fogwood is listening on http://").map(|(_, rest)| rest);
            match rest.and_then(|rest| rest.split_once(char::is_whitespace)) {
                Some((address, _)) => Some(Ok(address.to_owned())),
                None => process.try_wait().unwrap().map(Err),
            }
        });
        self.address = outcome.map_err(|exit| Exit { code: exit.code(), stderr: self.stderr() })?;
        Ok(())
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.kill();
        if thread::panicking() {
            let log = self.stderr();
            let last: Vec<_> = log.lines().rev().take(20).collect();
            eprintln!("The log of the node at {} ends:", self.address);
            last.iter().rev().for_each(|line| eprintln!("{line}"));
        }
    }
}
