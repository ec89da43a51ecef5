//! Keeps the files that were read before a rate limit struck, until a check gets through.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mcp_vet_collect::UnfinishedReads;

use crate::files;

/// Longer than any limit lasts.
const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

pub(crate) struct UnfinishedFolder(PathBuf);

impl UnfinishedFolder {
    pub(crate) fn new(cache_dir: &str) -> Self {
        Self(Path::new(cache_dir).join("unfinished-1"))
    }

    fn remove_old(&self) {
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            let written = entry.metadata().and_then(|file| file.modified());
            if written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LIFETIME)) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

impl UnfinishedReads for UnfinishedFolder {
    fn find(&self, key: &str) -> Option<String> {
        fs::read_to_string(self.0.join(key)).ok()
    }

    fn keep(&self, key: &str, kept: Option<String>) {
        self.remove_old();
        match kept {
            Some(text) => _ = files::write_atomically(&self.0.join(key), text.as_bytes()),
            None => _ = fs::remove_file(self.0.join(key)),
        }
    }
}
