//! Instants as the log writes them. The text form is hashed, and never changes.

use std::fmt;

use chrono::{DateTime, ParseResult, SecondsFormat, Utc};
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

    /// The instant that `text` gives in any spelling, unless that takes rounding.
    pub(crate) fn exactly(text: &str) -> Option<Self> {
        let instant = parse(text).ok()?;
        // chrono drops decimals after the ninth, and counts a leap second as the second after it.
        let decimals = text.split_once('.').map_or("", |(_, decimals)| decimals);
        let mut finer = decimals.bytes().take_while(u8::is_ascii_digit).skip(3);
        let is_leap = instant.timestamp_subsec_millis() >= 1000;
        (finer.all(|digit| digit == b'0') && !is_leap).then(|| instant.into())
    }
}

/// Reads RFC 3339, whose offset may also lack its colon, as `strftime` writes it.
fn parse(text: &str) -> ParseResult<DateTime<Utc>> {
    let parsed = match text.as_bytes() {
        [.., b'+' | b'-', _, _, b'0'..=b'9', b'0'..=b'9'] => {
            let (hours, minutes) = text.split_at(text.len() - 2);
            DateTime::parse_from_rfc3339(&format!("{hours}:{minutes}"))
        }
        _ => DateTime::parse_from_rfc3339(text),
    };
    parsed.map(|instant| instant.to_utc())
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
        f.write_str(&DateTime::from(*self).to_rfc3339_opts(SecondsFormat::Millis, true))
    }
}

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Timestamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(&String::deserialize(deserializer)?)
            .map(Self::from)
            .map_err(|error| D::Error::custom(format_args!("not an RFC 3339 time: {error}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_instant_is_written_in_utc_with_exactly_three_decimals() {
        for (millis, text) in [
            (0, "1970-01-01T00:00:00.000Z"),
            (-1, "1969-12-31T23:59:59.999Z"),
            (1_800_000_000_120, "2027-01-15T08:00:00.120Z"),
            (-62_167_219_200_000, "0000-01-01T00:00:00.000Z"),
            (-62_167_219_200_001, "-0001-12-31T23:59:59.999Z"),
            (253_402_300_799_999, "9999-12-31T23:59:59.999Z"),
            (253_402_300_800_000, "+10000-01-01T00:00:00.000Z"),
            (i64::MIN, "+262142-12-31T23:59:59.999Z"),
            (i64::MAX, "+262142-12-31T23:59:59.999Z"),
        ] {
            assert_eq!(Timestamp(millis).to_string(), text);
        }
    }
}
