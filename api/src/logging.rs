//! The server's log, on standard error.

use std::io::{self, BufWriter, IsTerminal, Stderr, Write};
use std::time::{Duration, SystemTime};

use fogwood_engine::Timestamp;
use tracing::level_filters::LevelFilter;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::prelude::*;

/// The settings of the log.
#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// The least that is logged: off, error, warn, info (each request) or debug.
    #[arg(long, env = "FOGWOOD_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    log_level: LevelFilter,
    /// How the log is written [default: text on a terminal, and otherwise json].
    #[arg(long, env = "FOGWOOD_LOG_FORMAT", value_name = "FORMAT")]
    log_format: Option<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Json,
    Text,
}

fn write_time(out: &mut Writer) -> std::fmt::Result {
    write!(out, "{}", Timestamp::from(chrono::DateTime::from(SystemTime::now())))
}

/// Pauses after each flush, so that a busy node's lines share a wake-up and a write.
struct Throttled(BufWriter<Stderr>);

impl Write for Throttled {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.0.write(line)
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.0.flush();
        std::thread::sleep(Duration::from_millis(10));
        flushed
    }
}

impl Options {
    /// Logs until the guard is dropped. A log that nobody reads loses lines, and stalls no request.
    pub fn start(&self) -> WorkerGuard {
        let (writer, guard) = NonBlockingBuilder::default()
            .buffered_lines_limit(16_384)
            .finish(Throttled(BufWriter::with_capacity(64 << 10, io::stderr())));
        // Only Fogwood's own lines, which are known to hold no secret.
        let filter = Targets::new().with_target("fogwood", self.log_level);
        let layer = tracing_subscriber::fmt::layer().with_target(false).with_writer(writer);
        let layer = layer.with_timer(write_time as fn(&mut Writer) -> _);
        let default = if io::stderr().is_terminal() { Format::Text } else { Format::Json };
        let layer = match self.log_format.unwrap_or(default) {
            Format::Json => layer.json().flatten_event(true).boxed(),
            Format::Text => layer.boxed(),
        };
        tracing_subscriber::registry().with(filter).with(layer).init();
        guard
    }
}
