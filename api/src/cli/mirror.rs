//! `fogwood mirror`: audits a server from outside.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use indicatif::ProgressBar;
use tokio::signal::unix::{SignalKind, signal};

use super::Verdict;
use super::printable::printable;
use super::sweep::progress;
use crate::record::mirror::{self, Fatal, Finding, Notice, Tally};

#[derive(clap::Args)]
pub(super) struct Mirror {
    /// The server, with any sub-path, such as `https://example.org/games`.
    url: String,
    /// Where to keep its receipts and exports, and the evidence of what is found.
    dir: PathBuf,
    /// Make one pass. Otherwise it goes on until it is stopped, or a pass finds something new.
    #[arg(long, env = "FOGWOOD_ONCE", value_parser = clap::builder::BoolishValueParser::new())]
    once: bool,
    /// A player's token, which adds their private games. It needs only the scope `read`.
    #[arg(long, env = "FOGWOOD_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// The pause between passes, up to a day.
    #[arg(long, env = "FOGWOOD_INTERVAL", value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    interval: u64,
}

impl Mirror {
    pub fn run(self) -> Result<Verdict> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        // An error may quote the server.
        runtime.block_on(self.audit()).map_err(|error| anyhow!(printable(&format!("{error:#}"))))
    }

    async fn audit(&self) -> Result<Verdict> {
        let (mut interrupt, mut terminate) =
            (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        let screen = Screen { bar: ProgressBar::hidden().into(), findings: 0.into() };
        let tell = |notice| screen.show(notice);
        let token = self.token.as_deref().map(str::trim).filter(|token| !token.is_empty());
        let mut mirror = mirror::Mirror::open(&self.url, token, &self.dir, &tell)?;
        mirror.findings()?.into_iter().map(Notice::Found).for_each(tell);
        let outcome = tokio::select! {
            outcome = self.make_passes(&mut mirror, &screen) => outcome,
            _ = interrupt.recv() => self.stopped(),
            _ = terminate.recv() => self.stopped(),
        };
        if screen.findings.get() == 0 {
            return outcome.map(|()| Verdict::Passed);
        }
        // An outage must not hide a finding from a script.
        if let Err(error) = outcome {
            screen.show(Notice::Warning(format!("{error:#}")));
        }
        Ok(Verdict::Failed)
    }

    async fn make_passes(&self, mirror: &mut mirror::Mirror<'_>, screen: &Screen) -> Result<()> {
        let old_findings = screen.findings.get();
        loop {
            screen.bar.replace(progress(0)?);
            let passed = mirror.pass().await;
            screen.bar.replace(ProgressBar::hidden());
            let outcome = passed.and_then(|tally| screen.sum_up(&tally));
            if self.once || screen.findings.get() > old_findings {
                return outcome;
            }
            match outcome {
                Err(error) if error.is::<Fatal>() => return Err(error),
                Err(error) => {
                    screen.show(Notice::Warning(format!("{error:#}; trying again later")))
                }
                Ok(()) => {}
            }
            tokio::time::sleep(Duration::from_secs(self.interval).max(mirror.pause())).await;
        }
    }

    fn stopped(&self) -> Result<()> {
        ensure!(!self.once, "stopped before the end of the pass");
        Ok(())
    }
}

/// What is printed. If nobody reads it any more the audit goes on, since its findings are on disk.
struct Screen {
    bar: RefCell<ProgressBar>,
    findings: Cell<usize>,
}

impl Screen {
    fn show(&self, notice: Notice) {
        match notice {
            Notice::Progress { done, of } => {
                let bar = self.bar.borrow();
                bar.set_length(of as u64);
                bar.set_position(done as u64);
            }
            Notice::Note(text) => self.line(io::stdout(), &text),
            Notice::Warning(text) => self.line(io::stderr(), &format!("warning: {text}")),
            Notice::Found(Finding { id, kind, found_at, detail, evidence }) => {
                self.findings.update(|count| count + 1);
                self.line(io::stdout(), &format!("{id}: {}: {detail}", kind.name().to_uppercase()));
                self.line(io::stdout(), &format!("  found     {found_at}"));
                for file in evidence {
                    self.line(io::stdout(), &format!("  evidence  {}", file.display()));
                }
            }
        }
    }

    /// An error if the pass left anything unchecked.
    fn sum_up(&self, tally: &Tally) -> Result<()> {
        let Tally { listed, checked, unchecked, new_receipts, new_exports } = *tally;
        let findings = self.findings.get();
        self.show(Notice::Note(format!(
            "Games: {listed} listed, {checked} checked. Newly kept: receipts {new_receipts}, \
             exports {new_exports}. Findings: {findings}."
        )));
        ensure!(unchecked == 0, "{unchecked} of the games could not be checked");
        Ok(())
    }

    fn line(&self, mut to: impl Write, text: &str) {
        self.bar.borrow().suspend(|| writeln!(to, "{}", printable(text)).ok());
    }
}
