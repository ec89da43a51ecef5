//! Keeps the readings of archives, by their digests.

use std::path::{Path, PathBuf};

use anyhow::Result;
use mcp_vet_engine::facts::Reading;
use mcp_vet_inspect::READER_BUILD;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::files;

#[derive(Clone)]
pub(crate) struct ReadingCache {
    /// One for each build of the reader, since another may read more out of the same archive.
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    reader: String,
    digest: String,
    reading: Reading,
}

impl ReadingCache {
    pub(crate) fn new(cache_dir: &str) -> Self {
        Self {
            folder: Path::new(cache_dir).join(format!("archives-{READER_BUILD}")),
        }
    }

    fn file(&self, digest: &str) -> PathBuf {
        self.folder
            .join(format!("{:x}.json", Sha256::digest(digest)))
    }

    pub(crate) fn keep(&self, digest: String, reading: Reading) -> Result<()> {
        let file = self.file(&digest);
        let entry = Entry {
            reader: READER_BUILD.to_owned(),
            digest,
            reading,
        };
        files::write_atomically(&file, &serde_json::to_vec(&entry)?)
    }

    pub(crate) fn find(&self, digest: &str) -> Option<Reading> {
        let stored = std::fs::read(self.file(digest)).ok()?;
        let entry: Entry = serde_json::from_slice(&stored).ok()?;
        // A missing key would open as "nothing found", so only what this build writes counts.
        let is_whole = serde_json::to_vec(&entry).is_ok_and(|written| written == stored);
        (is_whole && entry.reader == READER_BUILD && entry.digest == digest)
            .then_some(entry.reading)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_entry_of_this_build_and_archive_is_a_reading() {
        let folder = tempfile::tempdir().unwrap();
        let cache = ReadingCache::new(folder.path().to_str().unwrap());
        let reading = Reading {
            delegates: vec!["tides-core".into()],
            ..Reading::default()
        };
        cache.keep("sha256:aa".into(), reading.clone()).unwrap();
        assert_eq!(cache.find("sha256:aa"), Some(reading));

        let file = cache.file("sha256:aa");
        let whole = std::fs::read_to_string(&file).unwrap();
        for damaged in [
            "{}".to_owned(),
            format!(r#"{{"reader":"{READER_BUILD}","digest":"sha256:aa","reading":{{}}}}"#),
            whole.replace(r#""tools":[],"#, ""),
            whole.replace(READER_BUILD, "another"),
            whole.replace("sha256:aa", "sha256:bb"),
            whole[..whole.len() - 1].to_owned(),
        ] {
            std::fs::write(&file, &damaged).unwrap();
            assert_eq!(cache.find("sha256:aa"), None, "{damaged}");
        }
    }
}
