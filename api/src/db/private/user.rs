//! The operating system user that Postgres runs as.

use std::os::unix::fs::{MetadataExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use nix::unistd::{Uid, User};

#[derive(Clone, Copy)]
pub enum SystemUser {
    /// The user that runs Fogwood.
    Current,
    /// Used when Fogwood runs as root, because Postgres refuses to.
    Unprivileged { uid: u32, gid: u32 },
}

impl SystemUser {
    pub fn for_cluster(cluster: &Path) -> Result<Self> {
        if !Uid::effective().is_root() {
            return Ok(Self::Current);
        }
        if let Ok(version) = fs::metadata(cluster.join("PG_VERSION")) {
            ensure!(
                version.uid() != 0,
                "{0} belongs to root, and Postgres will not run as root: give it to another user, \
                 as with `chown -R nobody {0}`",
                cluster.display()
            );
            return Ok(Self::Unprivileged { uid: version.uid(), gid: version.gid() });
        }
        let user = ["postgres", "nobody"]
            .into_iter()
            .find_map(|name| User::from_name(name).ok().flatten())
            .context("Postgres will not run as root: add a user named `postgres` for it")?;
        Ok(Self::Unprivileged { uid: user.uid.as_raw(), gid: user.gid.as_raw() })
    }

    /// A command that runs as this user, without the server's environment variables.
    pub fn command(self, program: &Path) -> Command {
        let kept = ["PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"];
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(kept.into_iter().filter_map(|name| Some((name, env::var_os(name)?))))
            .env("LC_ALL", "C")
            .current_dir("/")
            .stdin(Stdio::null());
        if let Self::Unprivileged { uid, gid } = self {
            command.uid(uid).gid(gid);
        }
        command
    }

    /// Tries to enter `dir`, because its mode does not show ACLs or security modules' rules.
    pub fn can_enter(self, dir: &Path) -> bool {
        let mut shell = self.command(Path::new("/bin/sh"));
        shell.args(["-c", ":"]).current_dir(dir).stderr(Stdio::null()).status().is_ok()
    }

    pub fn chown(self, path: &Path) -> io::Result<()> {
        match self {
            Self::Current => Ok(()),
            Self::Unprivileged { uid, gid } => lchown(path, Some(uid), Some(gid)),
        }
    }
}
