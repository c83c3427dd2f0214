//! Who is told of an append. A player with an open stream is told too.

use std::sync::Arc;

use fogwood_engine::{Game, Holder};

use super::webhook::Webhooks;
use super::{Notice, NoticeKind, reminder_time};
use crate::games::{FollowUps, people};

/// Has each append queue the deliveries that it causes.
pub fn follow_ups(webhooks: Arc<Webhooks>) -> FollowUps {
    Box::new(move |before, game| {
        let (webhooks, notices) = (Arc::clone(&webhooks), notices(before, game));
        Box::pin(async move { webhooks.jobs_for(&notices).await })
    })
}

fn notices(before: Option<&Game>, game: &Game) -> Vec<Notice> {
    let (event, created_at) = (Some((game.id(), game.seq())), game.updated_at());
    let notice = |player, kind| Notice { player, kind, event, created_at };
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
