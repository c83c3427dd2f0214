//! Reading a stored time, whatever someone has put in its column.

use chrono::{DateTime, Utc};
use fogwood_engine::Timestamp;
use sqlx::error::BoxDynError;
use sqlx::postgres::{PgTypeInfo, PgValueRef};
use sqlx::{Decode, Postgres, Type};

use super::{Error, Query};

/// The start of the year 2000, from which Postgres counts, in Unix milliseconds.
const POSTGRES_EPOCH: i64 = 946_684_800_000;
/// The start of the year 9999, the last that RFC 3339 can write.
const LATEST: i64 = 253_370_764_800_000;

/// A change is stamped before it is committed, by at most this long.
pub const COMMIT_LAG_MS: i64 = 15_000;

/// A `timestamptz`, held to the years from 1970 to 9999. Read as a `DateTime`, one `infinity` would
/// fail a whole list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct StoredTime(Timestamp);

impl Type<Postgres> for StoredTime {
    fn type_info() -> PgTypeInfo {
        <DateTime<Utc> as Type<Postgres>>::type_info()
    }
}

impl Decode<'_, Postgres> for StoredTime {
    /// A prepared statement gives microseconds, with the infinities as the ends of their range.
    fn decode(value: PgValueRef<'_>) -> Result<Self, BoxDynError> {
        let millis = <i64 as Decode<Postgres>>::decode(value)?.div_euclid(1000) + POSTGRES_EPOCH;
        Ok(Self(Timestamp::from_millis(millis.clamp(0, LATEST))))
    }
}

impl From<StoredTime> for Timestamp {
    fn from(time: StoredTime) -> Self {
        time.0
    }
}

impl From<Timestamp> for StoredTime {
    fn from(time: Timestamp) -> Self {
        Self(time)
    }
}

/// The database's time, asked by `run` of a pool or a transaction.
pub async fn now<F>(
    run: impl FnOnce(Query<'static, (StoredTime,)>) -> F,
) -> super::Result<Timestamp>
where
    F: Future<Output = super::Result<Option<(StoredTime,)>>>,
{
    let now = run(sqlx::query_as("SELECT now()")).await?;
    now.map(|(now,)| now.into()).ok_or_else(|| Error::Failed("it gave no time".to_owned()))
}
