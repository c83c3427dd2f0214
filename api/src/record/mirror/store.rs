//! A mirror's directory. Each file appears whole or not at all, and is named only by a parsed id.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use fogwood_engine::{GameId, PlayerId, PublicKey, Receipt, Status, Timestamp, Visibility};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::server::{Listed, Mark};

const FINDING: &str = "finding.json";

/// What a mirror remembers of its server.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct State {
    /// Unset until the server has first answered.
    pub url: Option<String>,
    pub keys: Vec<PublicKey>,
    /// The last of the unchanged games that was asked about again.
    pub rechecked: Option<GameId>,
}

/// What a mirror remembers of a game.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Known {
    /// The receipt that the next one is compared with.
    pub head: Option<Receipt>,
    /// How the list showed the game when a check last ran to its end.
    pub mark: Option<Mark>,
    public: bool,
    /// For a private game: the owners of tokens who were shown it, and cannot lose sight of it.
    players: BTreeSet<PlayerId>,
}

impl Known {
    pub fn note_shown(&mut self, game: &Listed, player: Option<PlayerId>) {
        self.public |= game.visibility == Visibility::Public;
        // A guest who leaves an open game, or is removed from it, no longer sees it.
        let stays = |&player: &PlayerId| player == game.host || game.mark.status != Status::Open;
        self.players.extend(player.filter(|player| !self.public && stays(player)));
    }

    /// Whether `game` says nothing new.
    pub fn is_current(&self, game: &Listed, player: Option<PlayerId>) -> bool {
        let mut now = Self { mark: Some(game.mark), ..self.clone() };
        now.note_shown(game, player);
        now == *self
    }

    /// Whether an honest server still shows the game to `player`.
    pub fn is_owed_to(&self, player: Option<PlayerId>) -> bool {
        self.public || player.is_some_and(|player| self.players.contains(&player))
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Rewritten,
    Vanished,
    Damaged,
    Unverified,
    Future,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rewritten => "rewritten",
            Self::Vanished => "vanished",
            Self::Damaged => "damaged",
            Self::Unverified => "unverified",
            Self::Future => "future",
        }
    }
}

/// Something that an honest server in good order does not do.
#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub id: GameId,
    pub kind: Kind,
    pub found_at: Timestamp,
    pub detail: String,
    /// The other files in its folder.
    #[serde(skip)]
    pub evidence: Vec<PathBuf>,
}

/// Files to save with a finding, by name.
pub(super) type Evidence = Vec<(&'static str, Vec<u8>)>;

pub(super) struct Store {
    dir: PathBuf,
    /// Whether new files are for their owner alone, since they may hold private games.
    private: bool,
    _lock: File,
}

impl Store {
    pub fn open(dir: &Path, private: bool) -> Result<Self> {
        let cannot = || format!("cannot use {}", dir.display());
        for folder in ["games", "receipts", "exports", "findings"] {
            fs::create_dir_all(dir.join(folder)).with_context(cannot)?;
        }
        let lock = File::create(dir.join("lock")).with_context(cannot)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another mirror is using {}", dir.display()),
            locked => locked.with_context(cannot)?,
        }
        Ok(Self { dir: dir.to_owned(), private, _lock: lock })
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn state(&self) -> Result<State> {
        Ok(read_json(&self.dir.join("mirror.json"))?.unwrap_or_default())
    }

    pub fn save_state(&self, state: &State) -> Result<()> {
        self.write(&self.dir.join("mirror.json"), &json_line(state)?)
    }

    pub fn games(&self) -> Result<Vec<GameId>> {
        let id = |file: PathBuf| file.file_stem()?.to_str()?.parse().ok();
        Ok(entries(&self.dir.join("games"))?.into_iter().filter_map(id).collect())
    }

    pub fn known(&self, id: GameId) -> Result<Known> {
        Ok(read_json(&self.known_file(id))?.unwrap_or_default())
    }

    pub fn save_known(&self, id: GameId, known: &Known) -> Result<()> {
        self.write(&self.known_file(id), &json_line(known)?)
    }

    /// Oldest first.
    pub fn receipts(&self, id: GameId) -> Result<Vec<Receipt>> {
        let file = self.receipts_file(id);
        let lines = read(&file)?.unwrap_or_default();
        let receipts = serde_json::Deserializer::from_slice(&lines).into_iter();
        receipts.collect::<Result<_, _>>().with_context(|| cannot_read(&file))
    }

    /// Keeps `receipt` beside the earlier ones, and says whether it is new. None can replace another:
    /// only the seed, which is secret until the end, shows that one hash follows from another.
    pub fn add_receipt(&self, receipt: &Receipt) -> Result<bool> {
        if self.receipts(receipt.id)?.iter().any(|kept| kept.hash == receipt.hash) {
            return Ok(false);
        }
        let file = self.receipts_file(receipt.id);
        self.write(&file, &[read(&file)?.unwrap_or_default(), json_line(receipt)?].concat())?;
        Ok(true)
    }

    pub fn has_export(&self, id: GameId) -> bool {
        self.export_file(id).exists()
    }

    /// Keeps an export in place of the game's receipts, all of which it must contain.
    pub fn save_export(&self, id: GameId, export: &[u8]) -> Result<()> {
        self.write(&self.export_file(id), export)?;
        Ok(remove(&self.receipts_file(id))?)
    }

    /// All that the server has signed of a game so far.
    pub fn kept(&self, id: GameId) -> Result<Evidence> {
        let export = read(&self.export_file(id))?.map(|it| ("kept-export.json", it));
        let receipts = read(&self.receipts_file(id))?.map(|it| ("kept-receipts.jsonl", it));
        Ok(export.into_iter().chain(receipts).collect())
    }

    pub fn has_finding(&self, id: GameId, kind: Kind) -> bool {
        self.finding_folder(id, kind).join(FINDING).exists()
    }

    /// Saves a finding, and gives it back unless the game has one of that kind already. To that one
    /// it only adds the files that it lacks.
    pub fn save_finding(&self, finding: &Finding, evidence: &Evidence) -> Result<Option<Finding>> {
        let is_new = !self.has_finding(finding.id, finding.kind);
        let folder = self.finding_folder(finding.id, finding.kind);
        fs::create_dir_all(&folder)?;
        for (name, bytes) in evidence {
            if is_new || !folder.join(name).exists() {
                self.write(&folder.join(name), bytes)?;
            }
        }
        if !is_new {
            return Ok(None);
        }
        // This file comes last, so that no finding is ever without its evidence.
        self.write(&folder.join(FINDING), &json_line(finding)?)?;
        File::open(self.dir.join("findings"))?.sync_all()?;
        read_finding(&folder)
    }

    pub fn findings(&self) -> Result<Vec<Finding>> {
        let folders = entries(&self.dir.join("findings"))?.into_iter().filter(|it| it.is_dir());
        folders.filter_map(|folder| read_finding(&folder).transpose()).collect()
    }

    fn known_file(&self, id: GameId) -> PathBuf {
        self.dir.join(format!("games/{id}.json"))
    }

    fn receipts_file(&self, id: GameId) -> PathBuf {
        self.dir.join(format!("receipts/{id}.jsonl"))
    }

    fn export_file(&self, id: GameId) -> PathBuf {
        self.dir.join(format!("exports/{id}.json"))
    }

    fn finding_folder(&self, id: GameId, kind: Kind) -> PathBuf {
        self.dir.join(format!("findings/{id}-{}", kind.name()))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let partial = self.dir.join(".partial");
        let write = || {
            remove(&partial)?;
            let mode = if self.private { 0o600 } else { 0o666 };
            let mut file =
                OpenOptions::new().write(true).create_new(true).mode(mode).open(&partial)?;
            file.write_all(bytes)?;
            file.sync_all()?;
            fs::rename(&partial, path)?;
            File::open(path.parent().unwrap_or(&self.dir))?.sync_all()
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }
}

pub(super) fn json_line(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok((serde_json::to_string(value)? + "\n").into())
}

fn read_finding(folder: &Path) -> Result<Option<Finding>> {
    let Some(finding) = read_json(&folder.join(FINDING))? else { return Ok(None) };
    let evidence = entries(folder)?.into_iter().filter(|file| !file.ends_with(FINDING)).collect();
    Ok(Some(Finding { evidence, ..finding }))
}

fn entries(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let paths = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    paths.with_context(|| cannot_read(folder))
}

fn read(file: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => bytes.map(Some).with_context(|| cannot_read(file)),
    }
}

fn read_json<T: DeserializeOwned>(file: &Path) -> Result<Option<T>> {
    let value = read(file)?.map(|bytes| serde_json::from_slice(&bytes));
    value.transpose().with_context(|| cannot_read(file))
}

fn remove(file: &Path) -> io::Result<()> {
    match fs::remove_file(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
