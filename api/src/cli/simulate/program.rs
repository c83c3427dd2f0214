//! One running outside bot, which answers each line of its input with a line of output.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use futures_util::FutureExt;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdout, Command};
use tokio::time::timeout;

/// The most bytes in an answer, with its line feed.
const MAX_ANSWER: usize = 64 * 1024;
/// The most bytes of a program's output that an error quotes.
const MAX_QUOTED: usize = 200;

pub(super) struct Program {
    child: Child,
    /// The process group of the shell and of all that it starts.
    group: Pid,
    output: BufReader<ChildStdout>,
}

impl Program {
    /// Runs `command` in a shell. Its standard error is ours, so that its own messages are seen.
    pub fn start(command: &str) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", command]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = shell.process_group(0).spawn()?;
        let (id, output) = child.id().zip(child.stdout.take()).ok_or(io::ErrorKind::NotFound)?;
        Ok(Self { child, group: Pid::from_raw(id.cast_signed()), output: BufReader::new(output) })
    }

    /// Writes `line`, and reads the answer. An error says what the program did instead.
    pub async fn ask(&mut self, line: &str, limit: Duration) -> Result<Vec<u8>, String> {
        self.require_silence()?;
        let answer = timeout(limit, self.exchange(line)).await;
        answer.unwrap_or_else(|_| match self.child.try_wait() {
            Ok(Some(status)) => Err(ended(status)),
            _ => Err(format!(
                "gave no answer within {} s (--move-seconds). An answer ends in a line feed, and \
                 must be flushed",
                limit.as_secs_f64()
            )),
        })
    }

    async fn exchange(&mut self, line: &str) -> Result<Vec<u8>, String> {
        if let Some(input) = &mut self.child.stdin {
            // A write fails when the program has ended. Its output and its status say more.
            let _ = input.write_all(line.as_bytes()).await;
        }
        let lost = |error| format!("cannot be read: {error}");
        let mut answer = Vec::new();
        let mut output = (&mut self.output).take(MAX_ANSWER as u64);
        output.read_until(b'\n', &mut answer).await.map_err(lost)?;
        if answer.ends_with(b"\n") {
            Ok(answer)
        } else if answer.len() == MAX_ANSWER {
            Err(format!("printed a line of over {MAX_ANSWER} bytes: {}", quoted(&answer)))
        } else {
            Err(ended(self.child.wait().await.map_err(lost)?))
        }
    }

    /// Output that is waiting before a question is asked would be taken for its answer.
    fn require_silence(&mut self) -> Result<(), String> {
        match self.output.fill_buf().now_or_never() {
            Some(Ok(extra @ [_, ..])) => Err(format!(
                "printed {} without being asked. Only answers go to standard output",
                quoted(extra)
            )),
            _ => Ok(()),
        }
    }

    /// Closes the program's input, and waits until it exits.
    pub async fn finish(&mut self) {
        let _ = self.child.wait().await;
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = killpg(self.group, Signal::SIGKILL);
    }
}

fn ended(status: ExitStatus) -> String {
    format!("ended without an answer ({status})")
}

/// The start of some output, for an error.
pub(super) fn quoted(output: &[u8]) -> String {
    let output = output.trim_ascii_end();
    let start = String::from_utf8_lossy(&output[..output.len().min(MAX_QUOTED)]);
    format!("`{start}{}`", if output.len() > MAX_QUOTED { "…" } else { "" })
}
