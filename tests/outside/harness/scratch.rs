//! Temporary directories that may hold a running Postgres.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// Waits for its input to close, which happens however the test's process ends.
const JANITOR: &str = r#"
read -r _
find "$1" -name postmaster.pid | while read -r file; do
    kill -QUIT "$(head -n 1 "$file")" || continue
    tries=100
    while [ -e "$file" ] && [ $((tries -= 1)) -gt 0 ]; do sleep 0.05; done
done
rm -rf "$1"
"#;

/// A directory that is removed, after stopping any Postgres in it, when it is dropped or the
/// process ends.
pub struct Scratch {
    path: PathBuf,
    janitor: Child,
}

impl Scratch {
    pub fn new() -> Self {
        let path = tempfile::Builder::new().prefix("fogwood-").tempdir().unwrap().keep();
        fs::set_permissions(&path, Permissions::from_mode(0o755)).unwrap();
        let mut janitor = Command::new("/bin/sh");
        janitor.args(["-c", JANITOR, "janitor"]).arg(&path).process_group(0);
        janitor.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Self { path, janitor: janitor.spawn().unwrap() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Waiting closes its input.
        self.janitor.wait().ok();
    }
}
