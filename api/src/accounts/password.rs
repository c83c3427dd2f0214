//! Passwords, by the rules of NIST SP 800-63B-4 for one that is the only factor.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use crate::budget::charged;
use crate::error::{Code, Error, Result};
use crate::random::random;
use crate::threads::ThreadPool;

const LENGTHS: RangeInclusive<usize> = 15..=256;
/// A new password must not be among this many of a guesser's first tries.
const BLOCKED_GUESSES: u64 = 1_000_000;
const MOST_WAITING: usize = 256;

/// A password as it was typed, in Unicode's form NFC. It cannot be printed.
#[derive(Clone)]
pub struct Password(String);

impl<'de> Deserialize<'de> for Password {
    /// Serde's own error would quote a password that was sent as a number.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => Ok(Self(text.nfc().collect())),
            _ => Err(D::Error::custom("expected a string")),
        }
    }
}

impl Password {
    /// The hash to store, if this may be a new password. It must not follow from `context`, such as
    /// its owner's handle.
    pub(super) async fn hash_new(self, context: Vec<String>) -> Result<String> {
        let weak = |fault: String| {
            Code::WEAK_PASSWORD.because(format!("`password` {fault}")).about("password")
        };
        let (length, least, most) = (self.0.chars().count(), LENGTHS.start(), LENGTHS.end());
        if !LENGTHS.contains(&length) {
            return Err(weak(format!("must have {least} to {most} characters, not {length}")));
        }
        on_own_threads(move || {
            let words = Vec::from_iter(context.iter().map(String::as_str).chain(["fogwood"]));
            if zxcvbn::zxcvbn(&self.0, &words).guesses() < BLOCKED_GUESSES {
                let fault =
                    "is common, or follows from a pattern or a name: try a few unrelated words";
                return Err(weak(fault.to_owned()));
            }
            self.hash()
        })
        .await
    }

    /// Whether it is the one that `stored` was made from. With none, it takes as long to say no.
    pub(super) async fn matches(self, stored: Option<String>) -> Result<bool> {
        on_own_threads(move || {
            let Some(stored) = stored else { return self.hash().map(|_| false) };
            let stored = PasswordHash::new(&stored).map_err(Error::internal)?;
            Ok(Argon2::default().verify_password(self.0.as_bytes(), &stored).is_ok())
        })
        .await
    }

    /// Argon2id, with 19 MiB and two passes.
    fn hash(&self) -> Result<String> {
        let hash = Argon2::default().hash_password_with_salt(self.0.as_bytes(), &random::<16>());
        hash.map(|hash| hash.to_string()).map_err(Error::internal)
    }
}

/// A flood of sign-ins must neither hold up the folds nor take memory without bound.
async fn on_own_threads<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    static WAITING: Semaphore = Semaphore::const_new(MOST_WAITING);
    static POOL: LazyLock<anyhow::Result<ThreadPool>> =
        LazyLock::new(|| ThreadPool::new("password", 4));
    charged(async {
        let full = |_| Code::OVERLOADED.because("too many passwords are waiting to be checked");
        let _place = WAITING.try_acquire().map_err(full)?;
        POOL.as_ref().map_err(Error::internal)?.run(work).await?
    })
    .await
}
