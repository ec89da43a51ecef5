//! The records in `cache_dir`, a file each, so that a restart during an outage changes no badge.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mcp_vet_engine::stored;
use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::files::{remove_unfinished, write_atomically};
use crate::output;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<R> {
    format: u32,
    record: R,
}

pub(super) struct Store {
    /// Named by the format, so that no release overwrites a later one's files.
    folder: PathBuf,
}

impl Store {
    pub(super) fn open(cache_dir: &str) -> Result<Self> {
        let folder = Path::new(cache_dir).join(format!("badges-{FORMAT}"));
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
                match read(&entry.path()) {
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
        let stored = Stored {
            format: FORMAT,
            record,
        };
        let saved = output::json_line(&stored)
            .and_then(|json| write_atomically(&self.file(key), json.as_bytes()));
        if let Err(error) = saved {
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

fn read(path: &Path) -> Result<Record> {
    Ok(stored::open::<Stored<Record>>(&fs::read_to_string(path)?, FORMAT)?.record)
}
