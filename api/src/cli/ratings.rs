//! `fogwood ratings`: works out the ratings from exports, with no server or database.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use fogwood_engine::{Bot, GameId, Hash, PlayerId, PublicKey, TitleId, Trust};
use rayon::prelude::*;
use serde::Serialize;

use super::Verdict;
use super::files::{Source, sources};
use super::printable::printable;
use super::sweep::tally;
use crate::leagues::{RatedGame, Rating};

#[derive(clap::Args)]
pub(super) struct Ratings {
    /// Exports, in any order: files of one or several, directories of such files, or `-` for
    /// standard input. Each is verified. Those that are not rated, or did not finish, are left out.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Insist that this public key signed, as `/v1/keys` lists it. Repeat it to allow several.
    #[arg(long = "key", env = "FOGWOOD_KEY", value_name = "HEX", value_delimiter = ',')]
    keys: Vec<PublicKey>,
    /// Report in JSON.
    #[arg(long, env = "FOGWOOD_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
}

/// A game that counts.
struct Counted {
    title: TitleId,
    game: RatedGame,
    hash: Hash,
    names: BTreeMap<PlayerId, String>,
}

/// What one export turned out to be.
enum Finding {
    Counts(Counted),
    LeftOut,
    Failed(String),
}

#[derive(Serialize)]
struct Report {
    /// How many were counted.
    games: usize,
    left_out: usize,
    /// By title, and then as on a leaderboard.
    ratings: Vec<Line>,
}

#[derive(Serialize)]
struct Line {
    title: TitleId,
    player: Option<PlayerId>,
    bot: Option<Bot>,
    name: String,
    #[serde(flatten)]
    rating: Rating,
}

impl Ratings {
    pub fn run(self) -> Result<Verdict> {
        let (mut trust, progress) = (Trust::default(), tally()?);
        trust.keys = self.keys;
        let sources = self.files.iter().flat_map(|path| sources(path)).par_bridge();
        let findings = sources.map(|it| examine(&it, &trust)).inspect(|_| progress.inc(1));
        let findings: Vec<_> = findings.collect::<Result<_>>()?;
        drop(progress);

        let (mut games, mut left_out, mut faults) = (HashMap::<GameId, Counted>::new(), 0, vec![]);
        for finding in findings {
            match finding {
                Finding::Counts(new) => {
                    let (id, hash) = (new.game.id, new.hash);
                    if games.entry(id).or_insert(new).hash != hash {
                        faults.push(format!("game {id} is given with two different histories"));
                    }
                }
                Finding::LeftOut => left_out += 1,
                Finding::Failed(fault) => faults.push(fault),
            }
        }
        if !faults.is_empty() {
            faults.sort();
            faults.iter().for_each(|fault| eprintln!("{}", printable(fault)));
            eprintln!("No ratings are given, since every game affects those after it.");
            return Ok(Verdict::Failed);
        }
        let report =
            Report { games: games.len(), left_out, ratings: rate(games.into_values().collect()) };
        if self.json {
            writeln!(io::stdout(), "{}", printable(&serde_json::to_string(&report)?))?;
        } else {
            report.print()?;
        }
        Ok(Verdict::Passed)
    }
}

fn examine(source: &Source, trust: &Trust) -> Result<Finding> {
    let checked = match source.document.verify(trust) {
        Ok(checked) => checked,
        Err(unreadable) => bail!(printable(&format!("{}: {unreadable}", source.place()))),
    };
    if let Some(failure) = checked.failures.first() {
        return Ok(Finding::Failed(format!(
            "{} does not verify: {}",
            source.place(),
            failure.detail
        )));
    }
    let counted = checked.game.and_then(|game| {
        let (title, hash) = (game.settings().title, game.hash());
        Some(Counted { title, game: RatedGame::of(&game)?, hash, names: checked.names })
    });
    Ok(counted.map_or(Finding::LeftOut, Finding::Counts))
}

fn rate(mut games: Vec<Counted>) -> Vec<Line> {
    games.sort_unstable_by(|one, other| one.game.cmp(&other.game));
    let names = BTreeMap::from_iter(games.iter().flat_map(|it| &it.names));
    let mut lines = Vec::new();
    for &title in TitleId::ALL {
        let mut ratings = BTreeMap::new();
        for counted in games.iter().filter(|it| it.title == title) {
            counted.game.count(&mut ratings);
        }
        let mut ratings = Vec::from_iter(ratings);
        ratings.sort_by(|(_, a), (_, b)| {
            a.provisional.cmp(&b.provisional).then(b.rating.total_cmp(&a.rating))
        });
        lines.extend(ratings.into_iter().map(|(holder, rating)| {
            let name = match holder.player() {
                Some(id) => names.get(&id).map(|&name| name.clone()).unwrap_or_default(),
                None => format!("{holder} bot"),
            };
            Line { title, player: holder.player(), bot: holder.bot(), name, rating }
        }));
    }
    lines
}

impl Report {
    fn print(&self) -> io::Result<()> {
        let mut out = io::stdout().lock();
        for lines in self.ratings.chunk_by(|one, other| one.title == other.title) {
            writeln!(
                out,
                "{}\n rating  deviation  games  {:36}  name",
                lines[0].title.name(),
                "player"
            )?;
            for Line { player, name, rating, .. } in lines {
                let Rating { rating, deviation, games, provisional } = *rating;
                let (mark, name) = (if provisional { '?' } else { ' ' }, printable(name));
                let player = player.map_or("built in".to_owned(), |id| id.to_string());
                writeln!(
                    out,
                    "{rating:7.1}{mark} {deviation:9.1}  {games:5}  {player:36}  {name}"
                )?;
            }
            writeln!(out)?;
        }
        let Self { games, left_out, .. } = self;
        writeln!(
            out,
            "{games} counted, {left_out} left out as not rated or not finished. `?` is provisional."
        )
    }
}
