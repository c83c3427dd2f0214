//! `postgres.log`, which receives Postgres's output.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

const MAX_BYTES: u64 = 4 << 20;

/// Opens a log for appending. Only its owner may read it.
pub fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).mode(0o600).open(path)
}

pub fn read_from(path: &Path, offset: u64) -> io::Result<Vec<u8>> {
    let (mut log, mut text) = (open(path)?, Vec::new());
    log.seek(SeekFrom::Start(offset))?;
    log.take(MAX_BYTES).read_to_end(&mut text)?;
    Ok(text)
}

/// If the log is too long, moves its last [`MAX_BYTES`] to `postgres.log.1` and empties it.
/// Renaming the file would not work, because Postgres keeps it open.
pub fn rotate(path: &Path) -> io::Result<()> {
    let length = path.metadata().map_or(0, |log| log.len());
    if length <= MAX_BYTES {
        return Ok(());
    }
    let tail = read_from(path, length - MAX_BYTES)?;
    open(path)?.set_len(0)?;
    let mut previous = open(&path.with_added_extension("1"))?;
    previous.set_len(0)?;
    previous.write_all(&tail)
}
