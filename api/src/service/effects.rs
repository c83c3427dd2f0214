//! What is written beside a game's events: its head, and the notices that they cause.

use fogwood_engine::{Game, Holder, PlayerId};

use super::reminder_time;
use crate::store::{Head, Notice, NoticeKind, Waiting};

/// The node that commits an event plays the bots at once. After this long, any node may.
const BOT_GRACE_MS: i64 = 1000;

pub(super) fn head(game: &Game) -> Head {
    let waits = Waiting::all(game);
    let due = |waiting: &Waiting| {
        if waiting.bot {
            Some(game.updated_at().plus(BOT_GRACE_MS))
        } else {
            game.settings().clock.map(|clock| waiting.wait.since.plus(clock.millis()))
        }
    };
    let due_at = waits.iter().filter_map(due).min();
    Head::new(game, &waits, due_at)
}

/// The host, and everyone with a seat or a reservation, once each.
pub(super) fn people(game: &Game) -> impl Iterator<Item = PlayerId> {
    let host = game.created().host;
    let players = game.places().filter_map(|(_, place)| place.holder.player());
    players.filter(move |&player| player != host).chain([host])
}

/// Whether the step from `before` to `game` has lost any of its [`people`].
pub(super) fn anyone_left(before: Option<&Game>, game: &Game) -> bool {
    before.into_iter().flat_map(people).any(|player| !game.involves(player))
}

/// What to tell people of the step from `before` to `game`. Nobody is skipped for looking online.
pub(super) fn notices(before: Option<&Game>, game: &Game) -> Vec<Notice> {
    let notice = |player, kind| Notice { player, kind, seq: game.seq(), due_at: game.updated_at() };
    if game.status().is_over() {
        return people(game).map(|player| notice(player, NoticeKind::GameOver)).collect();
    }
    let mut notices = Vec::new();
    for (seat, place) in game.places() {
        match (place.holder, place.wait) {
            (Holder::ReservedFor(guest), _) if before.is_none() => {
                notices.push(notice(guest, NoticeKind::Invited))
            }
            (Holder::Player(player), Some(wait))
                if before.is_none_or(|before| wait.seq > before.seq())
                    && game.bot_at(seat).is_none() =>
            {
                notices.push(notice(player, NoticeKind::YourTurn));
                // Queued now for later, and withdrawn then if needless.
                notices.extend(game.settings().clock.map(|clock| Notice {
                    seq: wait.seq,
                    due_at: reminder_time(clock, wait.since.plus(clock.millis())),
                    ..notice(player, NoticeKind::TimeRunningOut)
                }));
            }
            _ => {}
        }
    }
    notices
}
