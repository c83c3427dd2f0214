//! The statement for a batch of appends. Postgres prepares every table and index that a statement
//! names, whether or not a row reaches it, so a batch gets only the parts that it has rows for.

use std::sync::OnceLock;

use chrono::{DateTime, Utc};
use fogwood_engine::GameId;
use sqlx::PgConnection;
use uuid::Uuid;

use super::Append;
use crate::store::{column, name_of};

/// The side effects that a batch has, besides its heads and events.
#[derive(Clone, Copy, Default, PartialEq)]
struct Parts {
    births: bool,
    listings: bool,
    departures: bool,
    notices: bool,
}

impl Parts {
    fn statement(self) -> &'static str {
        static MADE: [OnceLock<String>; 16] = [const { OnceLock::new() }; 16];
        let Self { births, listings, departures, notices } = self;
        let bits = [births, listings, departures, notices].map(usize::from);
        MADE[bits.iter().fold(0, |index, bit| index << 1 | bit)].get_or_init(|| {
            [
                include_str!("heads.sql"),
                if births { include_str!("births.sql") } else { "won AS (TABLE moved)," },
                if listings { include_str!("listings.sql") } else { "" },
                if departures { include_str!("departures.sql") } else { "" },
                if notices { include_str!("notices.sql") } else { "" },
                include_str!("events.sql"),
                "SELECT ARRAY(TABLE won), ",
                if notices { "ARRAY(TABLE queued)" } else { "'{}'::uuid[]" },
            ]
            .concat()
        })
    }
}

/// Gives the games that won their races, and those for which deliveries were queued.
pub(super) async fn execute(
    connection: &mut PgConnection,
    batch: &[&Append],
) -> sqlx::Result<(Vec<Uuid>, Vec<Uuid>)> {
    let time = DateTime::<Utc>::from;
    let (mut events, mut births, mut notices) = (vec![], vec![], vec![]);
    let (mut listings, mut members) = (vec![], vec![]);
    for (place, append) in (1i32..).zip(batch) {
        let id = append.id.uuid();
        events.extend(append.events.iter().map(|event| (id, event)));
        births.extend(append.birth.iter().map(|birth| (place, birth)));
        if let Some(listing) = &append.listing {
            listings.push((id, listing));
            members.extend(listing.members.iter().map(|member| (id, member)));
        }
        notices.extend(append.notices.iter().map(|notice| (id, notice)));
    }
    let parts = Parts {
        births: !births.is_empty(),
        listings: !listings.is_empty(),
        departures: listings.iter().any(|(_, listing)| listing.has_departures),
        notices: !notices.is_empty(),
    };
    let mut query = sqlx::query_as(parts.statement())
        .bind(column(batch, |append| append.id.uuid()))
        .bind(column(batch, |append| append.parent.0))
        .bind(column(batch, |append| append.epoch.map(|epoch| epoch.0)))
        .bind(column(batch, |append| append.head.seq.0 as i32))
        .bind(column(batch, |append| append.head.hash.0))
        .bind(column(batch, |append| time(append.head.updated_at)))
        .bind(column(batch, |append| append.head.waits.as_str()))
        .bind(column(batch, |append| append.head.asked))
        .bind(column(batch, |append| append.head.due_at.map(time)))
        .bind(column(&events, |(id, _)| *id))
        .bind(column(&events, |(_, event)| event.seq.0 as i32))
        .bind(column(&events, |(_, event)| time(event.at)))
        .bind(column(&events, |(_, event)| event.hash.0))
        .bind(column(&events, |(_, event)| event.entry.as_str()))
        .bind(column(&events, |(_, event)| event.keyed.map(|keyed| keyed.key)))
        .bind(column(&events, |(_, event)| event.keyed.map(|keyed| keyed.request)));
    // The side effects' parameters come all or none, so that each keeps its number.
    if parts != Parts::default() {
        query = query
            .bind(column(&births, |(place, _)| *place))
            .bind(column(&births, |(_, birth)| birth.secrets.seed.reveal().0))
            .bind(column(&births, |(_, birth)| birth.secrets.invite.as_str()))
            .bind(column(&births, |(_, birth)| birth.creation_key))
            .bind(column(&births, |(_, birth)| birth.rematch_of.map(GameId::uuid)))
            .bind(column(&listings, |(id, _)| *id))
            .bind(column(&listings, |(_, listing)| listing.title))
            .bind(column(&listings, |(_, listing)| listing.status.as_str()))
            .bind(column(&listings, |(_, listing)| listing.public))
            .bind(column(&listings, |(_, listing)| listing.summary.as_str()))
            .bind(column(&members, |(id, _)| *id))
            .bind(column(&members, |(_, member)| member.player.uuid()))
            .bind(column(&members, |(_, member)| member.ended_at))
            .bind(column(&members, |(_, member)| member.seat))
            .bind(column(&members, |(_, member)| member.hosts))
            .bind(column(&members, |(_, member)| member.invited))
            .bind(column(&notices, |(id, _)| *id))
            .bind(column(&notices, |(_, notice)| notice.player.uuid()))
            .bind(column(&notices, |(_, notice)| name_of(notice.kind)))
            .bind(column(&notices, |(_, notice)| notice.seq.0 as i32))
            .bind(column(&notices, |(_, notice)| time(notice.due_at)));
    }
    // The answer is read to its end, since the row arrives before the commit.
    query.fetch_all(connection).await?.pop().ok_or(sqlx::Error::RowNotFound)
}
