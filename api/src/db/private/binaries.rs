//! Finds Postgres's programs, and downloads them if none are installed.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{env, fs, path};

use anyhow::{Context, Result, anyhow, ensure};
use tokio::runtime;

use super::data_dir::DataDir;
use super::user::SystemUser;
use super::{Options, download};

const MIN_MAJOR: u32 = 13;
/// The version that is downloaded for a new cluster.
const DEFAULT_MAJOR: u32 = 17;

/// Packages install into `PARENT/PREFIX…/bin`.
const PACKAGE_DIRS: [(&str, &str); 7] = [
    ("/usr/lib/postgresql", ""),                          // Debian and Ubuntu
    ("/usr", "pgsql-"),                                   // Red Hat and Fedora
    ("/usr/local", "pgsql"),                              // built from source
    ("/opt/homebrew/opt", "postgresql"),                  // Homebrew on Apple silicon
    ("/usr/local/opt", "postgresql"),                     // Homebrew on Intel
    ("/opt/local/lib", "postgresql"),                     // MacPorts
    ("/Applications/Postgres.app/Contents/Versions", ""), // Postgres.app
];

/// A `postgres` and its `initdb`, of a version that suits the cluster.
pub struct Binaries {
    pub postgres: PathBuf,
    pub initdb: PathBuf,
    major: u32,
}

impl Binaries {
    /// Call this from one of the runtime's blocking threads, because a download uses the runtime.
    pub fn find(dir: &DataDir, options: &Options, user: SystemUser) -> Result<Self> {
        let wanted = dir.cluster_version()?;
        let check = |bin: &Path| Self::check(bin, wanted, user);
        let explain = |error| anyhow!("{error:#}. {}", advice(dir, wanted));
        if let Some(bin) = &options.postgres_bin {
            let context = format!("cannot use the Postgres in {} (--postgres-bin)", bin.display());
            return check(&path::absolute(bin)?).context(context).map_err(explain);
        }

        let mirror = options.postgres_mirror.as_deref().filter(|url| !url.is_empty());
        let downloads = dir.path().join("binaries");
        let (mut on_path, mut bins) = (Vec::new(), Vec::new());
        if mirror.is_none() {
            on_path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
            bins.extend(PACKAGE_DIRS.iter().flat_map(|(dir, prefix)| bins_in(dir, prefix)));
        }
        bins.extend(bins_in(&downloads, ""));
        let first = on_path.iter().filter(|bin| bin.is_absolute()).find_map(|bin| check(bin).ok());
        let usable = bins.iter().filter_map(|bin| check(bin).ok());
        if let Some(found) = first.or_else(|| usable.min_by_key(|found| Reverse(found.major))) {
            return Ok(found);
        }

        let install = download::install(wanted.unwrap_or(DEFAULT_MAJOR), mirror, &downloads);
        let bin = runtime::Handle::current().block_on(install);
        let bin =
            bin.context("cannot download Postgres (see --postgres-mirror)").map_err(explain)?;
        let context = format!("cannot use the Postgres downloaded to {}", bin.display());
        check(&bin).context(context).map_err(explain)
    }

    fn check(bin: &Path, wanted: Option<u32>, user: SystemUser) -> Result<Self> {
        // Follow links: `postgres` may be linked into the `PATH` without `initdb`.
        let postgres = bin.join("postgres").canonicalize().context("it has no `postgres`")?;
        let initdb = postgres.with_file_name("initdb");
        ensure!(initdb.is_file(), "it has no `initdb`");
        let major = major_version(&postgres, user)?;
        major_version(&initdb, user)?; // It needs other libraries than `postgres` does.
        ensure!(
            major >= MIN_MAJOR,
            "it is version {major}, and Fogwood needs {MIN_MAJOR} or later"
        );
        if let Some(wanted) = wanted {
            ensure!(major == wanted, "it is version {major}, but the data is of version {wanted}");
        }
        Ok(Self { postgres, initdb, major })
    }
}

fn advice(dir: &DataDir, wanted: Option<u32>) -> String {
    let needed = match wanted {
        Some(major) => format!("{major}, which made {}", dir.cluster().display()),
        None => format!("{MIN_MAJOR} or later"),
    };
    format!(
        "Install Postgres {needed} (`apt install postgresql`, `dnf install postgresql-server` or \
         `brew install postgresql@{}`), or set --database-url",
        wanted.unwrap_or(DEFAULT_MAJOR)
    )
}

fn bins_in(parent: impl AsRef<Path>, prefix: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path().join("bin"))
        .collect()
}

/// Runs `program --version`. If a library is missing, the error quotes the loader, which names it.
fn major_version(program: &Path, user: SystemUser) -> Result<u32> {
    let (name, output) = (program.display(), user.command(program).arg("--version").output());
    let output = output.context(format!("the user that Postgres runs as cannot run {name}"))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|s| String::from_utf8_lossy(s));
    ensure!(output.status.success(), "it does not run on this system: {}", stderr.trim());
    let version = stdout.split_once("(PostgreSQL) ").map(|(_, version)| version);
    let major =
        version.and_then(|text| text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
    major.with_context(|| format!("`{name} --version` gave no version"))
}
