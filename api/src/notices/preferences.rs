//! What a channel is told of, and when.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Channel, Channels, Kinds, digests};
use crate::accounts::{Edit, Principal};
use crate::budget::charged;
use crate::db::lease;
use crate::error::{Error, Result};
use crate::jobs::NewJob;

/// One message a day, with all that is still news, in place of each notice at once.
#[derive(Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Digest {
    #[schema(maximum = 23)]
    pub hour: u8,
    /// A name from the IANA database.
    #[schema(example = "Europe/London", max_length = 64)]
    pub time_zone: String,
}

/// Names that browsers still give, and today's names for them. Newer systems install the old ones
/// only on request, and Postgres reads those of three letters as offsets with no summer time.
const RENAMED_ZONES: [(&str, &str); 23] = [
    ("Africa/Asmera", "Africa/Asmara"),
    ("America/Buenos_Aires", "America/Argentina/Buenos_Aires"),
    ("America/Catamarca", "America/Argentina/Catamarca"),
    ("America/Coral_Harbour", "America/Atikokan"),
    ("America/Cordoba", "America/Argentina/Cordoba"),
    ("America/Godthab", "America/Nuuk"),
    ("America/Indianapolis", "America/Indiana/Indianapolis"),
    ("America/Jujuy", "America/Argentina/Jujuy"),
    ("America/Louisville", "America/Kentucky/Louisville"),
    ("America/Mendoza", "America/Argentina/Mendoza"),
    ("Asia/Calcutta", "Asia/Kolkata"),
    ("Asia/Katmandu", "Asia/Kathmandu"),
    ("Asia/Rangoon", "Asia/Yangon"),
    ("Asia/Saigon", "Asia/Ho_Chi_Minh"),
    ("Atlantic/Faeroe", "Atlantic/Faroe"),
    ("CET", "Europe/Brussels"),
    ("EET", "Europe/Athens"),
    ("Europe/Kiev", "Europe/Kyiv"),
    ("MET", "Europe/Brussels"),
    ("Pacific/Enderbury", "Pacific/Kanton"),
    ("Pacific/Ponape", "Pacific/Pohnpei"),
    ("Pacific/Truk", "Pacific/Chuuk"),
    ("WET", "Europe/Lisbon"),
];

/// A change of preferences. What is `None` stays as it is.
#[derive(Default)]
pub struct Preferences {
    pub kinds: Option<Kinds>,
    pub digest: Option<Option<Digest>>,
}

impl Channels {
    /// Checks a digest's hour, and gives its time zone the database's newest name.
    pub(super) async fn checked(&self, mut preferences: Preferences) -> Result<Preferences> {
        let Some(Some(Digest { hour, time_zone })) = &mut preferences.digest else {
            return Ok(preferences);
        };
        if *hour > 23 {
            return Err(Error::invalid_field("digest.hour", format!("is 0 to 23, not {hour}")));
        }
        let query = sqlx::query_as(
            "SELECT name FROM pg_timezone_names WHERE lower(name) = lower($1) OR name = $2
             ORDER BY name = $2 DESC LIMIT 1",
        );
        let renamed = RENAMED_ZONES.iter().find(|(old, _)| old.eq_ignore_ascii_case(time_zone));
        let query = query.bind(time_zone.replace('\0', " ")).bind(renamed.map(|&(_, new)| new));
        let unknown = "is no time zone that this server knows, such as `Europe/London`";
        (*time_zone,) = charged(async { Ok(self.db.first(query).await?) })
            .await?
            .ok_or_else(|| Error::invalid_field("digest.time_zone", unknown))?;
        Ok(preferences)
    }

    /// Returns once every node follows the new preferences.
    pub async fn set_preferences(
        &self,
        principal: Principal,
        channel: Channel,
        preferences: Preferences,
    ) -> Result<Channel> {
        let preferences = self.checked(preferences).await?;
        let edit = self.accounts.edit_as(principal).await?;
        self.save(edit, channel, preferences, None).await
    }

    /// Commits `edit` with a channel's [checked](Self::checked) preferences and another `job`, and
    /// returns once that holds on every node.
    pub(super) async fn save(
        &self,
        mut edit: Edit,
        before: Channel,
        Preferences { kinds, digest }: Preferences,
        job: Option<NewJob>,
    ) -> Result<Channel> {
        let query = sqlx::query_as(
            "UPDATE channels SET kinds = coalesce($2, kinds),
                 digest_hour = CASE WHEN $3 THEN $4 ELSE digest_hour END,
                 time_zone = CASE WHEN $3 THEN $5 ELSE time_zone END
             WHERE id = $1 RETURNING *",
        );
        let query =
            query.bind(before.id).bind(kinds.map(Vec::<String>::from)).bind(digest.is_some());
        let (hour, zone) = digest.flatten().map(|it| (i16::from(it.hour), it.time_zone)).unzip();
        let channel: Option<Channel> = edit.transaction.first(query.bind(hour).bind(zone)).await?;
        let channel = channel.ok_or_else(|| before.medium.not_found())?;
        let mut jobs = Vec::from_iter(job);
        if channel.digest() != before.digest() {
            jobs.push(digests::schedule(&mut edit.transaction, &channel).await?);
        }
        self.jobs.add_in(&mut edit.transaction, &jobs).await?;
        edit.commit().await?;
        jobs.iter().for_each(|job| self.jobs.announce(job));
        lease::wait_out().await;
        Ok(channel)
    }
}
