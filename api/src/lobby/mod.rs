//! Finding games: the lobby, the archive and the inbox. It reads the listings that `games` writes,
//! and imports `chat`, `games`, `accounts`, `live` and `db`.

mod feed;
mod history;
mod inbox;
mod names;
mod people;
mod query;
mod search;
mod summary;
mod timing;

use std::sync::Arc;

use fogwood_engine::{Game, GameId, Hash, PlayerId, Seq, Status, Timestamp};

pub use feed::{Feed, News, Update};
pub use history::{Membership, Tally};
pub use search::Filter;
pub use summary::{GameSummary, Invitee, SeatedPlayer, seating};
pub use timing::Deadline;

use crate::accounts::Accounts;
use crate::chat::Chat;
use crate::db::Db;
use crate::games::{Games, Listing, Waiting};

pub struct Lobby {
    db: Db,
    open_games: search::OpenGames,
    accounts: Arc<Accounts>,
    games: Arc<Games>,
    chat: Arc<Chat>,
}

impl Lobby {
    pub fn new(db: Db, accounts: Arc<Accounts>, games: Arc<Games>, chat: Arc<Chat>) -> Self {
        Self { open_games: search::read_open_games(db.clone()), db, accounts, games, chat }
    }
}

/// A listing, with its game's head.
#[derive(Clone)]
struct Listed {
    id: GameId,
    listing: Listing,
    seq: Seq,
    hash: Hash,
    updated_at: Timestamp,
    waits: Vec<Waiting>,
}

impl Listed {
    fn of(game: &Game) -> Self {
        let (listing, waits) = (Listing::of(game), Waiting::all(game));
        let (seq, hash) = (game.seq(), game.hash());
        Self { id: game.id(), listing, seq, hash, updated_at: game.updated_at(), waits }
    }

    /// The wait that is `player`'s own to end.
    fn wait_on(&self, player: PlayerId) -> Option<&Waiting> {
        let seat = self.listing.roster.find(player)?.seat;
        self.waits.iter().find(|waiting| waiting.seat == seat && !waiting.bot)
    }

    /// Whether the game is full, and waits for `player` to start it.
    fn awaits_start_by(&self, player: PlayerId) -> bool {
        let Listing { host, status, seats, roster, .. } = &self.listing;
        let seated = roster.0.iter().filter(|occupant| !occupant.invited).count();
        *host == player && *status == Status::Open && seated == usize::from(*seats)
    }

    fn invites(&self, player: PlayerId) -> bool {
        self.listing.status == Status::Open
            && self.listing.roster.find(player).is_some_and(|occupant| occupant.invited)
    }
}
