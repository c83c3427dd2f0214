//! Who is told of an append, a message or a nudge. A player with an open stream is told too.

use std::sync::Arc;

use fogwood_engine::{Entry, Event, Game, Holder, LeaveReason, PlayerId, Timestamp};

use super::{Channels, Notice, NoticeKind, reminder_time};
use crate::chat::talkers;
use crate::error::Result;
use crate::games::{FollowUps, people};
use crate::jobs::NewJob;

/// Has each append queue the deliveries that it causes.
pub fn follow_ups(channels: Arc<Channels>) -> FollowUps {
    Box::new(move |before, game, events| {
        let mut notices = Vec::from_iter(events.iter().filter_map(|event| of_event(game, event)));
        notices.extend(of_standing(before, game));
        let channels = Arc::clone(&channels);
        Box::pin(async move { channels.jobs_for(&notices).await })
    })
}

/// The jobs that tell the rest of the table of a message.
pub async fn of_message(
    channels: &Channels,
    (game, author): (&Game, PlayerId),
    id: u32,
    created_at: Timestamp,
) -> Result<Vec<NewJob>> {
    let tell = |player| Notice {
        created_at,
        from: Some(author),
        message: Some(id),
        ..notice(game, player, NoticeKind::Message)
    };
    channels.jobs_for(&Vec::from_iter(talkers(game).filter(|&it| it != author).map(tell))).await
}

/// The jobs that tell `player` once more that `game` waits on them.
pub async fn of_nudge(
    channels: &Channels,
    game: &Game,
    player: PlayerId,
    created_at: Timestamp,
) -> Result<Vec<NewJob>> {
    channels.jobs_for(&[Notice { created_at, ..notice(game, player, NoticeKind::YourTurn) }]).await
}

fn notice(game: &Game, player: PlayerId, kind: NoticeKind) -> Notice {
    Notice { event: Some((game.id(), game.seq())), ..Notice::new(player, kind, game.updated_at()) }
}

/// What only the event itself shows.
fn of_event(game: &Game, event: &Event) -> Option<Notice> {
    let (player, kind, from) = match &event.entry {
        Entry::Left(left) if left.reason == LeaveReason::Declined => {
            (game.created().host, NoticeKind::Declined, left.player)
        }
        Entry::TimedOut(timeout) => (player_at(game, timeout.seat)?, NoticeKind::TimedOut, None),
        Entry::Resigned(resigned) if resigned.claimed => {
            (player_at(game, resigned.seat)?, NoticeKind::TimedOut, None)
        }
        _ => return None,
    };
    Some(Notice { event: Some((game.id(), event.seq)), from, ..notice(game, player, kind) })
}

fn player_at(game: &Game, seat: fogwood_engine::Seat) -> Option<PlayerId> {
    game.places().find(|&(other, _)| other == seat)?.1.holder.player()
}

/// Whether a game is full, and waits for its host's `start`.
pub(super) fn is_ready(game: &Game) -> bool {
    game.status() == fogwood_engine::Status::Open && game.start(game.created().host, None).is_ok()
}

/// What follows from how the game stands, and did not before.
fn of_standing(before: Option<&Game>, game: &Game) -> Vec<Notice> {
    let notice = |player, kind| notice(game, player, kind);
    if game.status().is_over() {
        // The host of a tournament would hear of each of its games.
        let cares =
            |&player: &_| game.created().tournament.is_none() || game.seat_of(player).is_some();
        return people(game)
            .filter(cares)
            .map(|player| notice(player, NoticeKind::GameOver))
            .collect();
    }
    let (host, mut notices) = (game.created().host, Vec::new());
    if is_ready(game) && !before.is_some_and(is_ready) {
        notices.push(notice(host, NoticeKind::ReadyToStart));
    }
    for (seat, place) in game.places() {
        match (place.holder, place.wait) {
            (Holder::ReservedFor(guest), _)
                if before.is_none_or(|it| place.reserved_at > it.seq()) =>
            {
                notices.push(Notice { from: Some(host), ..notice(guest, NoticeKind::Invited) })
            }
            (Holder::Player(player), Some(wait))
                if before.is_none_or(|before| wait.seq > before.seq())
                    && game.bot_at(seat).is_none() =>
            {
                notices.push(notice(player, NoticeKind::YourTurn));
                // Queued now for later, and dropped then if the wait is over.
                notices.extend(game.settings().clock.map(|clock| Notice {
                    event: Some((game.id(), wait.seq)),
                    created_at: reminder_time(clock, wait.since.plus(clock.millis())),
                    ..notice(player, NoticeKind::TimeRunningOut)
                }));
            }
            _ => {}
        }
    }
    notices
}
