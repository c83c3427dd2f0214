//! A lock for each key, which takes no memory while nobody wants it.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::OwnedMutexGuard;

/// Locks a mutex whose data stays sound even if a holder panicked.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Each key's lock, and how many hold it or wait for it.
type Table<K> = Arc<Mutex<HashMap<K, (Arc<tokio::sync::Mutex<()>>, usize)>>>;

pub struct KeyedLocks<K>(Table<K>);

impl<K> Default for KeyedLocks<K> {
    fn default() -> Self {
        Self(Table::default())
    }
}

pub struct KeyGuard<K: Eq + Hash> {
    table: Table<K>,
    key: K,
    held: Option<OwnedMutexGuard<()>>,
}

impl<K: Copy + Eq + Hash> KeyedLocks<K> {
    /// Waits behind those who asked for `key` first.
    pub async fn lock(&self, key: K) -> KeyGuard<K> {
        let mutex = {
            let mut table = lock(&self.0);
            let (mutex, users) = table.entry(key).or_default();
            *users += 1;
            Arc::clone(mutex)
        };
        let mut guard = KeyGuard { table: Arc::clone(&self.0), key, held: None };
        guard.held = Some(mutex.lock_owned().await);
        guard
    }
}

impl<K: Eq + Hash> Drop for KeyGuard<K> {
    fn drop(&mut self) {
        let mut table = lock(&self.table);
        match table.get_mut(&self.key) {
            Some((_, users @ 2..)) => *users -= 1,
            _ => drop(table.remove(&self.key)),
        }
    }
}
