//! What a receiver's answer means, and when to try again.

use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};

use crate::random::random;

/// The pauses between attempts, in seconds: over three days in all.
const BACKOFF: [u64; 13] =
    [2, 5, 15, 60, 300, 1800, 3600, 7200, 14_400, 28_800, 43_200, 72_000, 100_800];
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 60 * 60);
/// For a receiver that is overloaded, and does not say how long to wait.
const DEFAULT_PAUSE: Duration = Duration::from_secs(2);
const SLOW_ATTEMPT: Duration = Duration::from_secs(5);

/// How one attempt went.
#[derive(Default)]
pub(super) struct Outcome {
    pub status: Option<u16>,
    /// `None` if the notice was delivered.
    pub error: Option<String>,
    /// The receiver wants no more notices.
    pub gone: bool,
    /// It refuses this notice, and would again.
    pub is_final: bool,
    /// How long the receiver wants to be left alone.
    pub pause: Duration,
    /// The webhook's next attempts are likely to hold a worker for long.
    pub slow: bool,
}

impl Outcome {
    /// Discord and push services answer 404 for a receiver that is gone, and so `gone_at_404`.
    pub fn answered(
        gone_at_404: bool,
        status: StatusCode,
        headers: &HeaderMap,
        took: Duration,
    ) -> Self {
        let asked = headers.get(RETRY_AFTER).and_then(|value| value.to_str().ok());
        let pause = match (status.as_u16(), asked.and_then(|it| retry_after(it, SystemTime::now())))
        {
            (400.., Some(asked)) => asked,
            (429 | 502 | 504, None) => DEFAULT_PAUSE,
            _ => Duration::ZERO,
        };
        Self {
            status: Some(status.as_u16()),
            error: (!status.is_success()).then(|| format!("the receiver answered {status}")),
            gone: status == StatusCode::GONE || (gone_at_404 && status == StatusCode::NOT_FOUND),
            is_final: false,
            pause,
            slow: took > SLOW_ATTEMPT || !pause.is_zero(),
        }
    }

    pub fn unanswered(error: String, took: Duration) -> Self {
        Self { error: Some(error), slow: took > SLOW_ATTEMPT, ..Self::default() }
    }

    /// How long to wait before trying again, if at all, when there have been this many attempts.
    pub fn retry_in(&self, attempts: usize) -> Option<Duration> {
        if self.error.is_none() || self.gone || self.is_final {
            return None;
        }
        let backoff = Duration::from_secs(*BACKOFF.get(attempts.saturating_sub(1))?);
        // Up to a tenth more, so that deliveries that failed together do not come back together.
        let jitter = backoff / 10 * u32::from(u16::from_be_bytes(random())) / (1 << 16);
        Some((backoff + jitter).max(self.pause))
    }
}

/// Reads `Retry-After`: an HTTP date, or seconds, to which some services give a fraction.
fn retry_after(text: &str, now: SystemTime) -> Option<Duration> {
    let seconds = if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        text.parse().ok()?
    } else {
        httpdate::parse_http_date(text).ok()?.duration_since(now).unwrap_or_default().as_secs_f64()
    };
    Some(Duration::from_secs_f64(f64::min(seconds, LONGEST_PAUSE.as_secs_f64())))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn outcome(gone_at_404: bool, status: u16, asked: Option<&str>) -> Outcome {
        let headers = asked.iter().map(|it| (RETRY_AFTER, it.parse().unwrap())).collect();
        Outcome::answered(gone_at_404, status.try_into().unwrap(), &headers, Duration::ZERO)
    }

    #[test]
    fn retry_after_is_seconds_or_a_date_and_at_most_a_day() {
        let now = httpdate::parse_http_date("Sat, 26 Dec 2026 12:00:00 GMT").unwrap();
        for (text, seconds) in [
            ("120", 120.0),
            ("0.5", 0.5),
            (&"9".repeat(400), 86_400.0),
            ("Sat, 26 Dec 2026 12:01:30 GMT", 90.0),
            ("Saturday, 26-Dec-26 12:01:30 GMT", 90.0),
            ("Sat Dec 26 12:01:30 2026", 90.0),
            ("Fri, 25 Dec 2026 12:00:00 GMT", 0.0),
            ("Fri, 31 Dec 9999 23:59:59 GMT", 86_400.0),
        ] {
            assert_eq!(retry_after(text, now), Some(Duration::from_secs_f64(seconds)), "{text}");
        }
        for text in ["", ".", "1.2.3", "-1", "NaN", "inf", "soon"] {
            assert_eq!(retry_after(text, now), None, "{text}");
        }
    }

    #[test]
    fn a_receiver_is_paused_when_it_asks_or_is_overloaded() {
        for (status, asked, seconds) in [
            (429, Some("30"), 30),
            (503, Some("30"), 30),
            (429, Some("soon"), 2),
            (502, None, 2),
            (504, None, 2),
            (500, None, 0),
            (200, Some("30"), 0),
        ] {
            assert_eq!(outcome(false, status, asked).pause.as_secs(), seconds, "{status}");
        }
    }

    #[test]
    fn a_404_is_final_only_where_it_means_gone() {
        assert!(outcome(false, 404, None).retry_in(1).is_some());
        assert!(outcome(true, 404, None).retry_in(1).is_none());
    }

    #[test]
    fn retries_are_spread_over_a_tenth_of_their_pause() {
        let failure = outcome(false, 500, None);
        let pauses: BTreeSet<_> =
            (0..100).map(|_| failure.retry_in(5).unwrap().as_secs()).collect();
        assert!(pauses.len() > 1 && pauses.iter().all(|it| (300..=330).contains(it)), "{pauses:?}");
    }
}
