//! A small cache, so that the servers of one run share look-ups.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use async_lock::OnceCell;
use jiff::{SignedDuration, Timestamp};

/// Keeps answers for a time, and at most twice `capacity` of them. Failures are not kept.
pub(crate) struct ExpiringCache<K, V> {
    capacity: usize,
    lifetime: SignedDuration,
    /// When the newer generation is full, the older one is dropped.
    generations: Mutex<[HashMap<K, Entry<V>>; 2]>,
}

type Entry<V> = (Timestamp, Arc<OnceCell<V>>);

impl<K: Hash + Eq, V: Clone> ExpiringCache<K, V> {
    pub(crate) fn new(capacity: usize, minutes: i64) -> Self {
        Self {
            capacity,
            lifetime: SignedDuration::from_mins(minutes),
            generations: Mutex::default(),
        }
    }

    pub(crate) fn cell(&self, key: K, now: Timestamp) -> Arc<OnceCell<V>> {
        let [newer, older] = &mut *self
            .generations
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let known = newer.remove(&key).or_else(|| older.remove(&key));
        let entry = known
            .filter(|(made, _)| now.duration_since(*made) < self.lifetime)
            .unwrap_or((now, Arc::default()));
        if newer.len() >= self.capacity {
            *older = std::mem::take(newer);
        }
        newer.entry(key).or_insert(entry).1.clone()
    }

    pub(crate) fn forget(&self, key: &K) {
        let mut generations = self
            .generations
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        for generation in &mut *generations {
            generation.remove(key);
        }
    }

    /// Callers that ask at the same time wait for one look-up.
    pub(crate) async fn get<E>(
        &self,
        key: K,
        now: Timestamp,
        look_up: impl Future<Output = Result<V, E>>,
    ) -> Result<V, E> {
        self.cell(key, now)
            .get_or_try_init(|| look_up)
            .await
            .cloned()
    }
}
