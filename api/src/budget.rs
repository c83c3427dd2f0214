//! Each client's share of a node, for work whose cost depends on what is stored: folding a log,
//! listing games, and filling a stream.
//!
//! Such work is wrapped in [`charged`]. A client's pieces of it run one at a time, and in the long
//! run for a quarter of the time. Work that no client asked for is free.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, timeout};

use crate::error::{Code, Result};

/// How many seconds it takes to pay for a second of work.
const PRICE: u32 = 4;
/// How much work a rested client can have done before it has to wait.
const BURST: Duration = Duration::from_secs(1);
/// What a client pays for work that it hangs up on, which may run on without it.
const DEPOSIT: Duration = Duration::from_millis(50);
const LONGEST_WAIT: Duration = Duration::from_secs(3);

tokio::task_local! {
    static PAYER: Option<Arc<Budget>>;
}

/// When a client will have paid for all its work so far.
pub struct Budget(Mutex<Instant>);

impl Default for Budget {
    fn default() -> Self {
        Self(Mutex::new(Instant::now()))
    }
}

/// Who pays for this task's work.
pub fn payer() -> Option<Arc<Budget>> {
    PAYER.try_with(Clone::clone).ok().flatten()
}

pub fn paid_by<F: Future>(payer: Option<Arc<Budget>>, work: F) -> impl Future<Output = F::Output> {
    PAYER.scope(payer, work)
}

/// Runs `work` in its payer's turn, and charges them the time that it takes.
pub async fn charged<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let Some(budget) = payer() else { return work.await };
    let turn = async {
        let paid_at = budget.0.lock().await;
        if let Some(excess) = paid_at.duration_since(Instant::now()).checked_sub(BURST * PRICE) {
            sleep(excess).await;
        }
        paid_at
    };
    let mut paid_at = timeout(LONGEST_WAIT, turn).await.map_err(|_| {
        let detail = "too much costly work at once, such as audits, replays and long lists";
        Code::RATE_LIMITED.because(detail).retry_after(LONGEST_WAIT)
    })?;
    let began = Instant::now();
    let owed_until = began.max(*paid_at);
    *paid_at = owed_until + DEPOSIT * PRICE;
    // What `work` itself wraps in `charged` is part of this charge.
    let outcome = paid_by(None, work).await;
    let database_away = outcome.as_ref().is_err_and(|error| error.is(Code::UNAVAILABLE));
    *paid_at = if database_away { owed_until } else { owed_until + began.elapsed() * PRICE };
    outcome
}
