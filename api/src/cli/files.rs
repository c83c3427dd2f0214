//! The exports and receipts that a command line names.

use std::fs::{self, File};
use std::io;
use std::iter::once;
use std::path::{Path, PathBuf};

use fogwood_engine::{Document, Documents};

/// A document, and where it came from.
pub(super) struct Source {
    /// Unescaped.
    pub file: String,
    pub document: Document,
    /// How many documents come before it in its file.
    index: usize,
}

impl Source {
    /// The file, and the line unless it is the first. An array can be all on that line, so there
    /// the index tells its items apart. Unescaped.
    pub fn place(&self) -> String {
        match (self.document.line(), self.index) {
            (1, 0) => self.file.clone(),
            (1, index) => format!("{}[{index}]", self.file),
            (line, _) => format!("{}:{line}", self.file),
        }
    }
}

type Sources = Box<dyn Iterator<Item = Source> + Send>;

/// The documents in a file, in a directory's JSON files, or for `-` on standard input. There is
/// always at least one: what cannot be opened gives a document that says why.
pub(super) fn sources(path: &Path) -> Sources {
    if path == "-" {
        from("standard input", Documents::new(io::stdin()))
    } else if path.is_dir() {
        match json_files(path) {
            Ok(files) => Box::new(files.into_iter().flat_map(|file| of_file(&file))),
            Err(error) => from(path.display(), once(error.into())),
        }
    } else {
        of_file(path)
    }
}

fn of_file(path: &Path) -> Sources {
    match File::open(path) {
        Ok(file) => from(path.display(), Documents::new(file)),
        Err(error) => from(path.display(), once(error.into())),
    }
}

fn from(
    file: impl ToString,
    documents: impl Iterator<Item = Document> + Send + 'static,
) -> Sources {
    let file = file.to_string();
    let source = move |(index, document)| Source { file: file.clone(), document, index };
    Box::new(documents.enumerate().map(source))
}

fn json_files(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        // macOS leaves a hidden `._name.json` beside each file that it copies.
        if !name.starts_with('.') && (name.ends_with(".json") || name.ends_with(".jsonl")) {
            files.push(entry.path());
        }
    }
    if files.is_empty() {
        return Err(io::Error::other("the directory has no .json or .jsonl file"));
    }
    files.sort_unstable();
    Ok(files)
}
