//! `fogwood verify`: checks exports, with no server or database.

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{anyhow, bail};
use fogwood_engine::{PublicKey, Trust};
use rayon::prelude::*;

use super::Verdict;
use super::files::{Source, sources};
use super::findings::Findings;
use super::printable::printable;

/// How much is read before it is shared among the cores. This bounds memory.
const BATCH_BYTES: usize = 4 << 20;
const BATCH_DOCUMENTS: usize = 1024;
/// About how much each kept receipt adds to each export's report. It counts towards the batch.
const REPORT_BYTES_PER_RECEIPT: usize = 512;

#[derive(clap::Args)]
pub(super) struct Verify {
    /// Exports: files of one or several, directories of such files, or `-` for standard input.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Insist that this public key signed, as `/v1/keys` lists it. Repeat it to allow several.
    #[arg(long = "key", env = "FOGWOOD_KEY", value_name = "HEX", value_delimiter = ',')]
    keys: Vec<PublicKey>,
    /// A receipt kept from earlier, whose events the export must contain. It can be repeated.
    #[arg(long = "receipt", env = "FOGWOOD_RECEIPT", value_name = "FILE")]
    receipts: Vec<PathBuf>,
    /// Report only the exports that do not verify.
    #[arg(long, env = "FOGWOOD_QUIET", value_parser = clap::builder::BoolishValueParser::new())]
    quiet: bool,
    /// Report in JSON, a line for each export.
    #[arg(long, env = "FOGWOOD_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
}

impl Verify {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let trust = self.trust()?;
        let mut waiting = self.files.iter().flat_map(|path| sources(path));
        let (mut verified, mut failed, mut unreadable) = (0u64, 0u64, 0u64);
        let mut batch = next_batch(&mut waiting, &trust);
        while !batch.is_empty() {
            let check = || batch.par_iter().map(|source| self.check(source, &trust)).collect();
            let (reports, next): (Vec<_>, _) =
                rayon::join(check, || next_batch(&mut waiting, &trust));
            for (verdict, report) in reports {
                match verdict {
                    Some(Verdict::Passed) => verified += 1,
                    Some(Verdict::Failed) => failed += 1,
                    None => unreadable += 1,
                }
                print(&report)?;
            }
            batch = next;
        }
        let all = verified + failed + unreadable;
        if all > 1 && !self.json {
            print(&format!("{verified} verified, {failed} failed, {unreadable} unreadable.\n"))?;
        }
        match (failed, unreadable) {
            (0, 0) => Ok(Verdict::Passed),
            (0, _) => bail!("{unreadable} of {all} could not be read"),
            // A stray file must not hide a finding from a script.
            _ => Ok(Verdict::Failed),
        }
    }

    fn trust(&self) -> anyhow::Result<Trust> {
        let mut trust = Trust::default();
        trust.keys.clone_from(&self.keys);
        for source in self.receipts.iter().flat_map(|path| sources(path)) {
            trust.receipts.push(source.document.receipt().map_err(|unreadable| {
                anyhow!(printable(&format!("--receipt {}: {unreadable}", source.place())))
            })?);
        }
        Ok(trust)
    }

    /// The verdict on one export, unless it is unreadable, and what to print of it.
    fn check(&self, source: &Source, trust: &Trust) -> (Option<Verdict>, String) {
        let outcome = source.document.verify(trust);
        let findings = Findings { source, trust, outcome: outcome.as_ref() };
        let report = match findings.verdict() {
            Some(Verdict::Passed) if self.quiet => String::new(),
            _ if self.json => findings.json(),
            _ => findings.text(),
        };
        (findings.verdict(), report)
    }
}

fn next_batch(waiting: &mut impl Iterator<Item = Source>, trust: &Trust) -> Vec<Source> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH_BYTES
        && batch.len() < BATCH_DOCUMENTS
        && let Some(source) = waiting.next()
    {
        bytes += source.document.size() + trust.receipts.len() * REPORT_BYTES_PER_RECEIPT;
        batch.push(source);
    }
    batch
}

/// Prints `text`. If nobody is reading any more, the checks go on: the exit status is a verdict.
pub(super) fn print(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
