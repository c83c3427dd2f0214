//! Postgres's programs for the tests: those that are installed, or else those that Fogwood downloads.

use std::env;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use nix::sys::signal::Signal;
use nix::unistd::Uid;

use super::{Scratch, signal, succeed};

/// One of Postgres's programs, such as `pg_dump`. `FOGWOOD_POSTGRES_BIN` and
/// `FOGWOOD_POSTGRES_MIRROR` choose them as they do for the server.
pub fn postgres_program(name: &str) -> PathBuf {
    static PUBLIC: LazyLock<Scratch> = LazyLock::new(Scratch::new);
    static BIN: LazyLock<PathBuf> = LazyLock::new(|| {
        let mirror = env::var("FOGWOOD_POSTGRES_MIRROR").ok().filter(|url| !url.is_empty());
        let named = env::var_os("FOGWOOD_POSTGRES_BIN").map(|bin| fs::canonicalize(bin).unwrap());
        if let Some(bin) = named.or_else(|| installed().filter(|_| mirror.is_none())) {
            return bin;
        }
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("postgres-download");
        let bin = download_postgres(&cache, mirror.as_deref());
        if !Uid::effective().is_root() {
            return bin;
        }
        // Postgres then runs as another user, who may have no access to the build's directory.
        let copy = PUBLIC.path().join("release");
        succeed(Command::new("cp").arg("-Rp").arg(bin.parent().unwrap()).arg(&copy));
        copy.join("bin")
    });
    BIN.join(name)
}

/// Looks wherever the server does, so that the server will download if this finds nothing.
fn installed() -> Option<PathBuf> {
    let packages = [
        "/usr/lib/postgresql",
        "/usr",
        "/usr/local",
        "/opt/homebrew/opt",
        "/usr/local/opt",
        "/opt/local/lib",
        "/Applications/Postgres.app/Contents/Versions",
    ];
    let packages = packages.into_iter().flat_map(fs::read_dir).flatten().flatten();
    let path = env::var_os("PATH").unwrap_or_default();
    let places = env::split_paths(&path).chain(packages.map(|dir| dir.path().join("bin")));
    let servers = places.filter_map(|bin| bin.join("postgres").canonicalize().ok());
    servers
        .filter_map(|file| Some(file.parent()?.to_owned()))
        .find(|bin| bin.join("initdb").exists())
}

/// Has a server download Postgres, unless `cache` already holds it. Returns the `bin` folder.
pub fn download_postgres(cache: &Path, mirror: Option<&str>) -> PathBuf {
    fs::create_dir_all(cache).unwrap();
    let lock = File::create(cache.join("lock")).unwrap();
    lock.lock().unwrap();
    let kept = cache.join("release");
    if !kept.exists() {
        let scratch = Scratch::new();
        // Keep the rest of the environment, which may name a proxy or a CA bundle.
        let mut server = Command::new(env!("CARGO_BIN_EXE_fogwood"));
        for (name, _) in env::vars_os() {
            if name == "DATABASE_URL" || name.to_string_lossy().starts_with("FOGWOOD_") {
                server.env_remove(name);
            }
        }
        server.args(["--listen", "127.0.0.1:0", "--data-dir"]).arg(scratch.path());
        server.envs(mirror.map(|url| ("FOGWOOD_POSTGRES_MIRROR", url)));
        // Its progress and errors go straight to the terminal.
        let mut server = server.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
        let greeting = BufReader::new(server.stdout.take().unwrap()).lines().next();
        signal(server.id(), Signal::SIGTERM);
        server.wait().unwrap();
        assert!(greeting.is_some(), "the tests have no Postgres: see the server's error above");

        let release = fs::read_dir(scratch.path().join("binaries")).unwrap().next().unwrap();
        let partial = cache.join("partial");
        fs::remove_dir_all(&partial).ok();
        succeed(Command::new("cp").arg("-Rp").arg(release.unwrap().path()).arg(&partial));
        fs::rename(partial, &kept).unwrap();
    }
    kept.join("bin")
}
