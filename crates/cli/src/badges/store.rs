//! The records in `cache_dir`, a file each, so that a restart during an outage changes no badge.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::record::Record;
use crate::files::remove_unfinished;
use crate::output;

pub(super) struct Store {
    /// Named by the format, so that no release overwrites a later one's files.
    folder: PathBuf,
}

impl Store {
    pub(super) fn open(cache_dir: &str) -> Result<Self> {
        let folder = Path::new(cache_dir).join(format!("badges-{}", Record::FORMAT));
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        remove_unfinished(&folder);
        Ok(Self { folder })
    }

    /// Each record with its key, the oldest first. A damaged one only costs a check.
    pub(super) fn load(&self) -> Vec<(String, Record)> {
        let mut records = Vec::new();
        for entry in Vec::from_iter(fs::read_dir(&self.folder).into_iter().flatten().flatten()) {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.ends_with(".json") {
                match Record::read(&entry.path()) {
                    Ok(record) => {
                        // Release 0.2 named its files by another digest.
                        let key = record.shown.target.digest();
                        let _ = fs::rename(entry.path(), self.file(&key));
                        records.push((key, record));
                    }
                    Err(error) => output::note(&format!("{}: {error}", entry.path().display())),
                }
            }
        }
        records.sort_by_key(|(_, record)| record.shown.checked_at);
        records
    }

    /// A failure is logged, and the badge is served all the same.
    pub(super) fn save(&self, key: &str, record: &Record) {
        if let Err(error) = record.write(&self.file(key)) {
            output::failure(&error);
        }
    }

    pub(super) fn remove(&self, key: &str) {
        let _ = fs::remove_file(self.file(key));
    }

    fn file(&self, key: &str) -> PathBuf {
        self.folder.join(format!("{key}.json"))
    }
}
