//! Keeps the files that were read before a rate limit struck, for as long as the worker lives.

use std::cell::RefCell;
use std::collections::VecDeque;

use mcp_vet_collect::UnfinishedReads;

/// Each has up to 8 MB.
const SERVERS_KEPT: usize = 6;

thread_local! {
    static KEPT: RefCell<VecDeque<(String, String)>> = RefCell::default();
}

pub(crate) struct InMemory;

impl UnfinishedReads for InMemory {
    fn find(&self, key: &str) -> Option<String> {
        KEPT.with_borrow(|all| Some(all.iter().find(|(known, _)| known == key)?.1.clone()))
    }

    fn keep(&self, key: &str, kept: Option<String>) {
        KEPT.with_borrow_mut(|all| {
            all.retain(|(known, _)| known != key);
            if let Some(text) = kept {
                all.push_front((key.to_owned(), text));
                all.truncate(SERVERS_KEPT);
            }
        });
    }
}
