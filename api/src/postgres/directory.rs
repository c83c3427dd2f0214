//! The data directory: what is where in it, and the paths by which it can be reached.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::ErrorKind;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::PORT;
use super::account::Account;

pub const CLUSTER: &str = "postgres";
/// The longest path of a socket on macOS. Linux allows four bytes more.
const SOCKET_PATH_MAX: usize = 103;

pub struct Directory {
    path: PathBuf,
    /// Inherited by children. On Linux it gives the directory a second path, which is short and
    /// passes through none of its ancestors.
    handle: OwnedFd,
}

impl Directory {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || -> Result<Self> {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            DirBuilder::new().recursive(true).mode(0o700).create(path)?;
            Ok(Self { path: path.canonicalize()?, handle: nix::unistd::dup(File::open(path)?)? })
        };
        open().with_context(|| format!("cannot use {} as the data directory", path.display()))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn cluster(&self) -> PathBuf {
        self.path.join(CLUSTER)
    }

    pub fn log(&self) -> PathBuf {
        self.path.join("postgres.log")
    }

    /// The major version of the cluster, or `None` if it is safe to make one.
    pub fn cluster_version(&self) -> Result<Option<u32>> {
        let cluster = self.cluster();
        let unreadable = || format!("cannot read the Postgres cluster in {}", cluster.display());
        match fs::read_to_string(cluster.join("PG_VERSION")) {
            Ok(version) => Ok(Some(version.trim().parse().with_context(unreadable)?)),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                ensure!(
                    !fs::read_dir(&cluster).is_ok_and(|mut files| files.next().is_some()),
                    "{} has files in it but no PG_VERSION, so it is not a whole Postgres cluster: \
                     restore it from a backup, or move it away to start afresh",
                    cluster.display()
                );
                Ok(None)
            }
            Err(error) => Err(error).with_context(unreadable),
        }
    }

    /// Where this process finds the socket. It is in the cluster, which only its owner can enter.
    pub fn socket_dir(&self) -> Result<PathBuf> {
        let fits = |dir: &PathBuf| socket_in(dir).to_str().is_some_and(fits_an_address);
        let by_handle = self.by_handle().map(|dir| dir.join(CLUSTER));
        Some(self.cluster()).filter(fits).or(by_handle).with_context(|| {
            format!("{} is too long for a socket: set a shorter --data-dir", self.path.display())
        })
    }

    /// A path by which `account` can enter the directory. Only the directory's own mode is ever
    /// changed, and only so that others may pass through it.
    pub fn open_to(&self, account: Account) -> Result<PathBuf> {
        if matches!(account, Account::Own) {
            return Ok(self.path.clone());
        }
        let paths = || [Some(self.path.clone()), self.by_handle()].into_iter().flatten();
        if let Some(path) = paths().find(|path| account.can_enter(path)) {
            return Ok(path);
        }
        let mode = fs::metadata(&self.path)?.permissions().mode();
        fs::set_permissions(&self.path, Permissions::from_mode(mode | 0o011))
            .with_context(|| format!("cannot let Postgres into {}", self.path.display()))?;
        if let Some(path) = paths().find(|path| account.can_enter(path)) {
            return Ok(path);
        }
        let closed = self.path.ancestors().take_while(|dir| !account.can_enter(dir)).last();
        bail!(
            "Postgres runs as an unprivileged user, who cannot enter {0}: set a --data-dir outside \
             it, or run `chmod o+x {0}`",
            closed.unwrap_or(&self.path).display()
        )
    }

    fn by_handle(&self) -> Option<PathBuf> {
        let path = PathBuf::from(format!("/proc/self/fd/{}", self.handle.as_raw_fd()));
        path.is_dir().then_some(path)
    }
}

pub fn socket_in(dir: &Path) -> PathBuf {
    dir.join(format!(".s.PGSQL.{PORT}"))
}

fn fits_an_address(socket: &str) -> bool {
    socket.len() <= SOCKET_PATH_MAX
}
