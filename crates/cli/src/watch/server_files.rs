//! One server's files. The history is the record; the badges follow from it and are mended on every
//! run.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, bail};
use jiff::Timestamp;
use mcp_vet_collect::decode;
use mcp_vet_engine::history::{DirectoryEntry, History};
use mcp_vet_engine::render::{BADGE_FILE, Badge};
use mcp_vet_engine::report::{ReportFile, SavedFile, SavedReport};
use mcp_vet_engine::snapshot::Change;
use mcp_vet_engine::stored::{self, Unopened};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::badges::SHIELDS_FILE;
use crate::files::{remove_unfinished, write_atomically};
use crate::output::json_line;

const HISTORY: &str = "history.json";
const REPORT: &str = "report.json";
pub(super) const PUBLISHED: [&str; 4] = [HISTORY, REPORT, BADGE_FILE, SHIELDS_FILE];
const UNREPORTED: &str = "unreported.json";

/// Changes that no run has lived to report, in its output and in its exit code.
#[derive(Serialize, Deserialize)]
struct Unreported {
    format: u32,
    changes: Vec<Change>,
}

impl Unreported {
    const FORMAT: u32 = 1;
}

pub(super) struct ServerFiles {
    name: String,
    path: PathBuf,
}

impl ServerFiles {
    pub(super) fn new(parent: &Path, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            path: parent.join(name),
        }
    }

    /// Empty for a new server. See [`load`] for `problems`.
    pub(super) fn history(&self, problems: Option<&mut Vec<Error>>) -> Result<History> {
        load(&self.path.join(HISTORY), History::parse, problems).map(Option::unwrap_or_default)
    }

    /// Whether the latest report is there and whole. See [`load`] for `problems`.
    pub(super) fn has_report(&self, problems: &mut Vec<Error>) -> Result<bool> {
        let file = load(
            &self.path.join(REPORT),
            ReportFile::<IgnoredAny>::parse,
            Some(problems),
        )?;
        Ok(file.is_some_and(|file| !file.reports.is_empty()))
    }

    /// See [`load`] for `problems`.
    pub(super) fn unreported(&self, problems: Option<&mut Vec<Error>>) -> Result<Vec<Change>> {
        let parse = |text: &str| stored::open::<Unreported>(text, Unreported::FORMAT);
        let file = load(&self.path.join(UNREPORTED), parse, problems)?;
        Ok(file.map_or_else(Vec::new, |file| file.changes))
    }

    /// Gives all that are unreported now. It goes before the result, after which they are no news.
    pub(super) fn add_unreported(&self, mut new: Vec<Change>) -> Result<Vec<Change>> {
        let mut changes = self.unreported(None)?;
        new.retain(|change| !changes.contains(change));
        if new.is_empty() {
            return Ok(changes);
        }
        changes.append(&mut new);
        let file = Unreported {
            format: Unreported::FORMAT,
            changes,
        };
        write_atomically(&self.path.join(UNREPORTED), json_line(&file)?.as_bytes())?;
        Ok(file.changes)
    }

    /// If this fails, the next run only repeats them.
    pub(super) fn mark_reported(&self) {
        let _ = fs::remove_file(self.path.join(UNREPORTED));
    }

    pub(super) fn entry(&self, history: &History) -> Option<DirectoryEntry> {
        history
            .shown()
            .map(|report| DirectoryEntry::new(self.name.clone(), report))
    }

    /// The report goes first: until the history is replaced, the server stays due.
    pub(super) fn write_result(&self, report: SavedReport, history: &History) -> Result<()> {
        write_atomically(
            &self.path.join(REPORT),
            json_line(&SavedFile::new(vec![report], Vec::new()))?.as_bytes(),
        )?;
        write_atomically(&self.path.join(HISTORY), json_line(history)?.as_bytes())
    }

    pub(super) fn write_badges(&self, history: &History) -> Result<()> {
        let Some(report) = history.shown() else {
            return Ok(());
        };
        remove_unfinished(&self.path);
        let badge = Badge::new(report, Timestamp::now());
        write_if_changed(&self.path.join(BADGE_FILE), &badge.svg())?;
        write_if_changed(&self.path.join(SHIELDS_FILE), &badge.shields_json())
    }

    /// Removes only what `watch` writes, and the folder if that empties it.
    pub(super) fn remove(&self) {
        self.mark_reported();
        PUBLISHED
            .iter()
            .rev()
            .for_each(|file| _ = fs::remove_file(self.path.join(file)));
        let _ = fs::remove_dir(&self.path);
    }
}

/// Reads a stored file, if it exists. Given `problems`, a damaged one is noted there and kept under
/// another name. A file of a newer format is an error, and is never touched.
pub(super) fn load<T>(
    path: &Path,
    parse: fn(&str) -> Result<T, Unopened>,
    problems: Option<&mut Vec<Error>>,
) -> Result<Option<T>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        other => other.with_context(|| format!("cannot read {}", path.display()))?,
    };
    match (
        decode(&bytes)
            .map_err(Unopened::Damaged)
            .and_then(|text| parse(&text)),
        problems,
    ) {
        (Ok(value), _) => Ok(Some(value)),
        (Err(Unopened::Damaged(reason)), Some(problems)) => {
            let kept = path.with_extension(format!("damaged-{:.12x}.json", Sha256::digest(&bytes)));
            fs::rename(path, &kept)
                .with_context(|| format!("cannot move the damaged {}", path.display()))?;
            problems.push(anyhow!(
                "{}: {reason} It is kept as {}.",
                path.display(),
                kept.display()
            ));
            Ok(None)
        }
        (Err(reason), _) => bail!("{}: {reason} It was left alone.", path.display()),
    }
}

/// An unchanged file keeps its date, and so its place in caches.
pub(super) fn write_if_changed(path: &Path, content: &str) -> Result<()> {
    match fs::read(path) {
        Ok(present) if present == content.as_bytes() => Ok(()),
        _ => write_atomically(path, content.as_bytes()),
    }
}
