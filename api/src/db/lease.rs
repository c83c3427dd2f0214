//! Caches that are never stale once a change has been answered.
//!
//! A node trusts a row for one [`LEASE`], timed from before it read the row. Whoever changes such a
//! row calls [`wait_out`] before answering. By then every node has dropped the old value.

use std::hash::Hash;
use std::time::{Duration, Instant};

use quick_cache::sync::Cache;

use super::{Lookup, Result};

const LEASE: Duration = Duration::from_millis(500);
const MOST_ROWS: usize = 16_384;

/// Waits until no node can still trust what it read before this call.
pub async fn wait_out() {
    // The margin covers clocks that run at slightly different rates.
    tokio::time::sleep(LEASE + LEASE / 50).await;
}

pub struct LeaseCache<K, V> {
    lookup: Lookup<K, V>,
    /// Each value, and when its lease ends.
    leases: Cache<K, (V, Instant)>,
}

impl<K, V> LeaseCache<K, V>
where
    K: Copy + Eq + Hash + Send + Sync + 'static,
    V: Clone + Send + Sync + 'static,
{
    pub fn new(lookup: Lookup<K, V>) -> Self {
        Self { lookup, leases: Cache::new(MOST_ROWS) }
    }

    /// Those of `keys` that exist. A row's absence is never cached.
    pub async fn get(&self, keys: impl IntoIterator<Item = K>) -> Result<Vec<(K, V)>> {
        let (now, mut found, mut missing) = (Instant::now(), Vec::new(), Vec::new());
        for key in keys {
            match self.leases.get(&key) {
                Some((value, end)) if now < end => found.push((key, value)),
                _ => missing.push(key),
            }
        }
        if !missing.is_empty() {
            for (key, value) in self.lookup.get(&missing).await? {
                self.leases.insert(key, (value.clone(), now + LEASE));
                found.push((key, value));
            }
        }
        Ok(found)
    }
}
