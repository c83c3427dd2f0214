//! Limits on guessing, shared by all nodes.
//!
//! A network has a few guesses of its own at each secret. Strangers' networks also share a limit
//! for each handle, which binds no network that the right password has come from. So guessers
//! elsewhere cannot shut the owner out. A handle that nobody has is limited just the same.

use std::net::IpAddr;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::{Accounts, Edit};
use crate::db::Transaction;
use crate::error::{Code, Error, Result};

const MINUTE: f64 = 60.0;
const OF_NETWORK: Allowance = Allowance { guesses: 10.0, seconds_each: 15.0 * MINUTE };
const OF_STRANGERS: Allowance = Allowance { guesses: 100.0, seconds_each: 5.0 * MINUTE };
/// What a guess costs a stranger once strangers have used half of theirs. It then takes over a
/// hundred networks to keep their limit spent.
const UNDER_ATTACK: f64 = 12.0 * 60.0 * MINUTE;
const STRANGERS: &[u8] = &[];

/// So many guesses, each of which is forgiven in turn after so long.
struct Allowance {
    guesses: f64,
    seconds_each: f64,
}

impl Allowance {
    /// How many seconds until there is a guess left, for one who `owes` this many.
    fn wait(&self, owes: f64) -> f64 {
        owes - (self.guesses - 1.0) * self.seconds_each
    }
}

/// Where a guess comes from. Whoever has one IPv6 address can usually have its whole /48.
#[derive(Clone, Copy)]
pub struct Network(u128);

impl From<IpAddr> for Network {
    fn from(address: IpAddr) -> Self {
        Self(match address {
            IpAddr::V4(address) => address.to_ipv6_mapped().to_bits(),
            IpAddr::V6(address) => address.to_bits() >> 80 << 80,
        })
    }
}

/// What is guessed at.
#[derive(Clone, Copy)]
pub(super) enum Secret<'a> {
    PasswordOf(&'a str),
    /// Any device's user code.
    UserCode,
}

/// A guess that counts as wrong until it is known to be right, so that guesses which arrive
/// together all count.
pub(super) struct Guess {
    subject: [u8; 32],
    network: [u8; 32],
    is_password: bool,
    /// The seconds that the network was charged, and that strangers were.
    charged: (f64, f64),
}

impl Guess {
    /// Only digests are stored, since people type their password in place of their handle.
    fn new(secret: Secret, Network(network): Network) -> Self {
        let (subject, is_password) = match secret {
            Secret::PasswordOf(handle) => (password_subject(handle), true),
            Secret::UserCode => (Sha256::digest(network.to_be_bytes()).into(), false),
        };
        let network = Sha256::new().chain_update(subject).chain_update(network.to_be_bytes());
        Self { subject, network: network.finalize().into(), is_password, charged: (0.0, 0.0) }
    }

    /// Adds `seconds` to what `network` owes and locks its row. Gives what it then owes, and whether
    /// it is known.
    async fn add(
        &self,
        transaction: &mut Transaction,
        network: &[u8],
        seconds: f64,
        known: bool,
    ) -> Result<(f64, bool)> {
        let query = sqlx::query_as(
            "INSERT INTO guesses AS old VALUES ($1, $2, now() + $3 * interval '1 s', $4, now() + $5 * interval '1 day')
             ON CONFLICT (subject, network) DO UPDATE
             SET forgiven_at = greatest(old.forgiven_at, now()) + $3 * interval '1 s', known = old.known OR $4,
                 kept_until = greatest(old.kept_until, excluded.kept_until)
             RETURNING extract(epoch FROM forgiven_at - now())::float8, known",
        );
        let query = query.bind(self.subject).bind(network).bind(seconds).bind(known);
        let days_kept = if known { 90.0 } else { 1.0 };
        Ok(transaction.first(query.bind(days_kept)).await?.unwrap_or_default())
    }
}

fn password_subject(handle: &str) -> [u8; 32] {
    Sha256::new().chain_update("password of ").chain_update(handle).finalize().into()
}

impl Accounts {
    /// Counts a guess, or refuses it unheard.
    pub(super) async fn guess(&self, secret: Secret<'_>, from: Network) -> Result<Guess> {
        let mut guess = Guess::new(secret, from);
        if !self.quotas.enforced {
            return Ok(guess);
        }
        let query = sqlx::query_as(
            "DELETE FROM guesses WHERE (subject, network) IN (
                 SELECT subject, network FROM guesses WHERE kept_until < now()
                 LIMIT 100 FOR UPDATE SKIP LOCKED)",
        );
        self.db.run(query).await?;
        let mut transaction = self.db.begin().await?;
        let (strangers_owe, _) = guess.add(&mut transaction, STRANGERS, 0.0, false).await?;
        let (owes, known) = guess.add(&mut transaction, &guess.network, 0.0, false).await?;
        let (mut wait, mut charged) = (OF_NETWORK.wait(owes), (OF_NETWORK.seconds_each, 0.0));
        if guess.is_password && !known {
            wait = wait.max(OF_STRANGERS.wait(strangers_owe));
            charged.1 = OF_STRANGERS.seconds_each;
            if strangers_owe > OF_STRANGERS.guesses / 2.0 * OF_STRANGERS.seconds_each {
                charged.0 = UNDER_ATTACK;
            }
        }
        // A second's margin covers transactions that began in another order than they ran.
        if wait > 1.0 {
            return Err(too_many(wait));
        }
        guess.add(&mut transaction, STRANGERS, charged.1, false).await?;
        guess.add(&mut transaction, &guess.network, charged.0, false).await?;
        transaction.commit().await?;
        guess.charged = charged;
        Ok(guess)
    }

    /// Takes back the charge for a guess that was right.
    pub(super) async fn guessed_right(&self, guess: Guess) -> Result<()> {
        let known = guess.is_password;
        self.refund(guess, known).await
    }

    /// Takes back the charge for a guess, and notes whether its network is now `known`.
    pub(super) async fn refund(&self, guess: Guess, known: bool) -> Result<()> {
        if self.quotas.enforced {
            let (mut transaction, (own, shared)) = (self.db.begin().await?, guess.charged);
            guess.add(&mut transaction, STRANGERS, -shared, false).await?;
            guess.add(&mut transaction, &guess.network, -own, known).await?;
            transaction.commit().await?;
        }
        Ok(())
    }

    /// How many networks the right password of `handle` has lately come from.
    pub(super) async fn known_networks(&self, handle: &str) -> Result<i64> {
        let query = sqlx::query_as("SELECT count(*) FROM guesses WHERE subject = $1 AND known");
        Ok(self.db.first(query.bind(password_subject(handle))).await?.map_or(0, |(count,)| count))
    }
}

fn too_many(seconds: f64) -> Error {
    let minutes = (seconds / MINUTE).ceil();
    let error = Code::RATE_LIMITED.because(format!("too many wrong guesses: wait {minutes} min"));
    error.retry_after(Duration::try_from_secs_f64(seconds).unwrap_or_default())
}

impl Edit {
    /// Forgets all guesses at the password of `handle`, and all of its networks but the `owner`'s.
    pub(super) async fn forget_guesses(
        &mut self,
        handle: &str,
        owner: Option<Network>,
    ) -> Result<()> {
        let guess = Guess::new(Secret::PasswordOf(handle), owner.unwrap_or(Network(0)));
        // Lock the strangers' row first, as a guess does, or the two could deadlock.
        guess.add(&mut self.transaction, STRANGERS, 0.0, false).await?;
        let query = sqlx::query_as("DELETE FROM guesses WHERE subject = $1");
        self.transaction.run(query.bind(guess.subject)).await?;
        if owner.is_some() && self.enforce_quotas {
            guess.add(&mut self.transaction, &guess.network, 0.0, true).await?;
        }
        Ok(())
    }
}
