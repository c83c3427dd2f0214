//! What a notice comes to at the time of sending: whether it is still worth telling, and in what words.

use std::collections::BTreeSet;
use std::sync::Arc;

use chrono::DateTime;
use fogwood_engine::{
    Game, Holder, Names, OnTimeout, PlayerId, Seq, Status, Timestamp, Visibility, Wait,
};

use super::sender::Sender;
use super::triggers::is_ready;
use super::{Notice, NoticeKind};
use crate::chat::Message;
use crate::error::Result;
use crate::games::{LoadedGame, viewer};
use crate::lobby::GameSummary;

/// The most events whose story is told.
const MOST_EVENTS: u32 = 40;

/// A notice about a game, with that game as it now stands.
pub(super) struct News {
    pub notice: Notice,
    /// The event that caused it.
    pub seq: Seq,
    pub loaded: Arc<LoadedGame>,
    pub summary: GameSummary,
    /// The game in the browser client.
    pub url: String,
    /// The name of the player who caused it.
    pub from: Option<String>,
    pub message: Option<Message>,
}

/// The wait that is the player's own to end.
fn own_wait(game: &Game, player: PlayerId) -> Option<Wait> {
    let seat = game.seat_of(player).filter(|&seat| game.bot_at(seat).is_none())?;
    game.places().find(|&(other, _)| other == seat)?.1.wait
}

/// The wait that a notice is about, while it lasts.
pub(super) fn wait_of(game: &Game, notice: Notice) -> Option<Wait> {
    own_wait(game, notice.player)
        .filter(|wait| notice.event.is_some_and(|(_, seq)| wait.seq <= seq))
}

impl Sender {
    /// The notice's game, unless the player can no longer see it or a reminder's wait is over.
    pub(super) async fn game_of(&self, notice: Notice) -> Result<Option<Arc<LoadedGame>>> {
        let Some((id, _)) = notice.event else { return Ok(None) };
        Ok(self.games.load_if_whole(id, None).await?.filter(|loaded| {
            let game = &loaded.game;
            (game.settings().visibility == Visibility::Public || game.involves(notice.player))
                && (notice.kind != NoticeKind::TimeRunningOut || wait_of(game, notice).is_some())
        }))
    }

    /// `None` if the player must not be told. With `only_fresh`, also if they have dealt with it.
    pub(super) async fn news(&self, notice: Notice, only_fresh: bool) -> Result<Option<News>> {
        let (Some((id, seq)), Some(loaded)) = (notice.event, self.game_of(notice).await?) else {
            return Ok(None);
        };
        let (game, player, accounts) = (&loaded.game, notice.player, &self.channels.accounts);
        let (mut from, mut message) = (None, None);
        if let Some(other) = notice.from {
            if accounts.has_blocked(player, other).await? {
                return Ok(None);
            }
            from = accounts.names([other]).await?.remove(&other);
        }
        if let Some(wanted) = notice.message {
            let next = self.chat.messages((game, player), wanted - 1, 1).await?.pop();
            message = next.filter(|message| message.id == wanted);
            if message.is_none()
                || (only_fresh && wanted <= self.chat.last_read(id, player).await?)
            {
                return Ok(None);
            }
        }
        let is_fresh = match notice.kind {
            NoticeKind::YourTurn => wait_of(game, notice).is_some(),
            NoticeKind::Invited => {
                game.status() == Status::Open
                    && game.places().any(|(_, place)| place.holder == Holder::ReservedFor(player))
            }
            NoticeKind::ReadyToStart => is_ready(game),
            NoticeKind::Declined => game.status() == Status::Open,
            _ => true,
        };
        if only_fresh && !is_fresh {
            return Ok(None);
        }
        let (summary, url) =
            (self.lobby.summary_of(game, player).await?, self.page(&format!("/games/{id}")));
        Ok(Some(News { notice, seq, loaded, summary, url, from, message }))
    }

    /// A link to a page of the browser client.
    pub(super) fn page(&self, path: &str) -> String {
        format!("{}/#{path}", self.public_url)
    }

    /// What has happened since the player's last move, as they may see it, in sentences.
    pub(super) async fn story(&self, news: &News) -> Result<Vec<String>> {
        let (game, player) = (&news.loaded.game, news.notice.player);
        if game.status() == Status::Open {
            return Ok(Vec::new());
        }
        let missed = news.last_action().map_or(Seq(1), Seq::next);
        let first = missed.max(Seq(game.seq().next().0.saturating_sub(MOST_EVENTS)));
        let events = self.games.events(&news.loaded, first, MOST_EVENTS).await?;
        let (names, title) = (self.lobby.names(game, &events).await?, game.settings().title);
        let sight = game.sight(viewer(game, Some(player)));
        let told = events.iter().flat_map(|event| event.seen_by(sight).narrate(title, &names));
        let skipped = (first > missed).then(|| "(Earlier moves are left out.)".to_owned());
        Ok(skipped.into_iter().chain(told).collect())
    }
}

/// A name that cannot disturb the text around it.
pub(super) fn plain(name: &str) -> String {
    Names::displayable(name).unwrap_or_else(|| "a player".to_owned())
}

/// Each line once, in order.
pub(super) fn distinct(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    lines.filter(|line| seen.insert(line.clone())).collect()
}

/// A length of time, in the largest unit of which it has about two or more.
fn roughly(millis: i64) -> String {
    let counts = [(86_400_000, "days"), (3_600_000, "hours"), (60_000, "minutes")];
    let (size, unit) =
        counts.into_iter().find(|(size, _)| millis >= size * 19 / 10).unwrap_or((1000, "seconds"));
    format!("{} {unit}", (millis + size / 10).max(0) / size)
}

impl News {
    /// The last action that the player made by hand.
    pub fn last_action(&self) -> Option<Seq> {
        let game = &self.loaded.game;
        self.loaded.last_action_by_hand(game, game.seat_of(self.notice.player)?)
    }

    /// The player's own name at the table, unless they only host it.
    pub fn own_name(&self) -> Option<&str> {
        self.names().find(|&(id, _)| id == Some(self.notice.player)).map(|(_, name)| name)
    }

    fn names(&self) -> impl Iterator<Item = (Option<PlayerId>, &str)> {
        let seated = self.summary.players.iter().map(|it| (it.id, it.name.as_str()));
        seated.chain(self.summary.invited.iter().map(|it| (Some(it.id), it.name.as_str())))
    }

    /// What there is to say, as a clause that starts in lower case. `quote` makes a name safe.
    pub fn clause(&self, quote: impl Fn(&str) -> String) -> String {
        let others = self.names().filter(|&(id, _)| id != Some(self.notice.player));
        let others = Vec::from_iter(others.map(|(_, name)| quote(name)));
        let with =
            if others.is_empty() { String::new() } else { format!(" with {}", others.join(", ")) };
        let (title, from) = (self.summary.title.name(), quote(self.from.as_deref().unwrap_or("")));
        match self.notice.kind {
            NoticeKind::YourTurn => format!("it is your turn in {title}{with}"),
            NoticeKind::TimeRunningOut => format!("your time is running out in {title}{with}"),
            NoticeKind::Invited => format!("you are invited to play {title}{with}"),
            NoticeKind::ReadyToStart => format!("your game of {title}{with} is ready to start"),
            NoticeKind::Declined => format!("your invitation to {title} was declined by {from}"),
            NoticeKind::TimedOut => format!("you ran out of time in {title}{with}"),
            NoticeKind::Message => {
                format!("there is a message from {from} in your game of {title}")
            }
            _ if self.summary.status == Status::Aborted => {
                format!("your game of {title}{with} is called off")
            }
            _ => format!("your game of {title}{with} is over"),
        }
    }

    /// The same in plain text, as a title.
    pub fn headline(&self) -> String {
        let mut clause = self.clause(plain);
        clause.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        clause
    }

    /// What a person needs to know besides the headline, and what they can do.
    pub fn detail(&self, now: Timestamp) -> Option<String> {
        let GameSummary { clock, deadlines, you, rematch_of, .. } = &self.summary;
        Some(match self.notice.kind {
            NoticeKind::YourTurn | NoticeKind::TimeRunningOut => {
                let end = deadlines.iter().find(|it| Some(it.seat) == *you)?.at;
                let minute = DateTime::from(end).format("%A %-d %B at %H:%M");
                format!("You have {}, until {minute} UTC.", roughly(end.millis() - now.millis()))
            }
            NoticeKind::Invited => {
                let host = plain(self.from.as_deref()?);
                let game = if rematch_of.is_some() { "a rematch" } else { "a new game" };
                let pace = clock.map_or("no time limit".to_owned(), |it| {
                    format!("{} for each turn", roughly(it.millis()))
                });
                format!("{host} has kept you a seat in {game}, with {pace}. Take it or decline it.")
            }
            NoticeKind::ReadyToStart => {
                "Every seat is taken, and only you can start it.".to_owned()
            }
            NoticeKind::Declined => "You can invite someone else, or seat a bot.".to_owned(),
            NoticeKind::TimedOut => match clock.map(|clock| clock.on_timeout) {
                None => "After 30 days without a move, another player had you resign.".to_owned(),
                Some(OnTimeout::Forfeit) => "You have forfeited the game.".to_owned(),
                _ => "A bot played for you, and the seat is still yours.".to_owned(),
            },
            _ => return None,
        })
    }
}

/// The title of a digest. Turns come first, since others wait on them.
pub(super) fn digest_headline(news: &[News]) -> String {
    let games = BTreeSet::from_iter(news.iter().map(|it| it.summary.id)).len();
    let turns = Vec::from_iter(news.iter().filter(|it| it.notice.kind == NoticeKind::YourTurn));
    match (turns.as_slice(), news.iter().rfind(|it| it.message.is_none()).or(news.last())) {
        (&[only], _) | (_, Some(only)) if games == 1 => only.headline(),
        ([], _) => format!("News from {games} of your games"),
        _ => format!("It is your turn in {} of your games", turns.len()),
    }
}
