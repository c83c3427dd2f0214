//! The data directory: its layout, and how Postgres gets access to it.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::ErrorKind;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::PORT;
use super::user::SystemUser;

pub const CLUSTER: &str = "postgres";

pub struct DataDir {
    path: PathBuf,
    /// Child processes inherit this. See [`Self::fd_path`].
    fd: OwnedFd,
}

impl DataDir {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || -> Result<Self> {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            DirBuilder::new().recursive(true).mode(0o700).create(path)?;
            Ok(Self { path: path.canonicalize()?, fd: nix::unistd::dup(File::open(path)?)? })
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

    /// The major version of the cluster, or `None` if there is no cluster yet.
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

    /// The folder of the socket. It is the cluster's folder, which only its owner can enter.
    pub fn socket_dir(&self) -> Result<PathBuf> {
        const MAX_LENGTH: usize = 103; // macOS's limit, which is lower than Linux's
        let fits = |dir: &PathBuf| socket_path(dir).to_str().is_some_and(|s| s.len() <= MAX_LENGTH);
        let fd_path = self.fd_path().map(|dir| dir.join(CLUSTER));
        Some(self.cluster()).filter(fits).or(fd_path).with_context(|| {
            format!("{} is too long for a socket: set a shorter --data-dir", self.path.display())
        })
    }

    /// Returns a path by which `user` can enter the directory. If necessary, this adds execute
    /// permission to the directory itself, but never to its parents.
    pub fn grant_access(&self, user: SystemUser) -> Result<PathBuf> {
        if matches!(user, SystemUser::Current) {
            return Ok(self.path.clone());
        }
        let paths = || [Some(self.path.clone()), self.fd_path()].into_iter().flatten();
        if let Some(path) = paths().find(|path| user.can_enter(path)) {
            return Ok(path);
        }
        let mode = fs::metadata(&self.path)?.permissions().mode();
        fs::set_permissions(&self.path, Permissions::from_mode(mode | 0o011))
            .with_context(|| format!("cannot let Postgres into {}", self.path.display()))?;
        if let Some(path) = paths().find(|path| user.can_enter(path)) {
            return Ok(path);
        }
        let closed = self.path.ancestors().take_while(|dir| !user.can_enter(dir)).last();
        bail!(
            "Postgres runs as an unprivileged user, who cannot enter {0}: set a --data-dir outside \
             it, or run `chmod o+x {0}`",
            closed.unwrap_or(&self.path).display()
        )
    }

    /// On Linux, a second path to the directory, which is short and bypasses its parents.
    fn fd_path(&self) -> Option<PathBuf> {
        let path = PathBuf::from(format!("/proc/self/fd/{}", self.fd.as_raw_fd()));
        path.is_dir().then_some(path)
    }
}

pub fn socket_path(dir: &Path) -> PathBuf {
    dir.join(format!(".s.PGSQL.{PORT}"))
}
