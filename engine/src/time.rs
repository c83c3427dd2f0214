//! Instants as the log writes them. The text form is hashed, and never changes.

use std::fmt;
use std::ops::Range;

use chrono::{DateTime, Datelike, SecondsFormat, Timelike, Utc};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::openapi::{KnownFormat, SchemaFormat};

/// An instant to the millisecond, written in RFC 3339 UTC with exactly three decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(i64);

string_schema!(
    Timestamp as "Timestamp",
    "An instant in RFC 3339 UTC, with three decimals.",
    format(SchemaFormat::KnownFormat(KnownFormat::DateTime))
);

impl Timestamp {
    /// The instant this many milliseconds after the Unix epoch.
    pub const fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    /// Milliseconds since the Unix epoch.
    pub const fn millis(self) -> i64 {
        self.0
    }

    /// The instant `millis` later.
    #[must_use]
    pub const fn plus(self, millis: i64) -> Self {
        Self(self.0.saturating_add(millis))
    }
}

impl From<DateTime<Utc>> for Timestamp {
    fn from(instant: DateTime<Utc>) -> Self {
        Self(instant.timestamp_millis())
    }
}

impl From<Timestamp> for DateTime<Utc> {
    fn from(instant: Timestamp) -> Self {
        Self::from_timestamp_millis(instant.0).unwrap_or(Self::MAX_UTC)
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let instant = DateTime::from(*self);
        let time = instant.naive_utc();
        let Ok(year @ ..10_000) = u32::try_from(time.year()) else {
            return f.write_str(&instant.to_rfc3339_opts(SecondsFormat::Millis, true));
        };
        // Each action writes several of these, and chrono's way allocates for each.
        let mut text = *b"0000-00-00T00:00:00.000Z";
        let mut put = |places: Range<usize>, mut number: u32| {
            for digit in text[places].iter_mut().rev() {
                *digit += (number % 10) as u8;
                number /= 10;
            }
        };
        put(0..4, year);
        put(5..7, time.month());
        put(8..10, time.day());
        put(11..13, time.hour());
        put(14..16, time.minute());
        put(17..19, time.second());
        put(20..23, instant.timestamp_subsec_millis());
        f.write_str(str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Timestamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        DateTime::parse_from_rfc3339(&String::deserialize(deserializer)?)
            .map(|instant| instant.to_utc().into())
            .map_err(|error| D::Error::custom(format_args!("not an RFC 3339 time: {error}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instant_is_written_as_chrono_writes_it() {
        // Either side of the years 0, 1970 and 10000, and then a step of about four months.
        let edges = [-62_167_219_200_000, 0, 253_402_300_800_000].map(|edge| [edge - 1, edge]);
        let spread = (-7000..27_000).map(|step| step * 9_999_999_967);
        for millis in edges.into_iter().flatten().chain(spread).chain([i64::MIN, i64::MAX]) {
            let instant = Timestamp(millis);
            let expected = DateTime::from(instant).to_rfc3339_opts(SecondsFormat::Millis, true);
            assert_eq!(instant.to_string(), expected);
        }
    }
}
