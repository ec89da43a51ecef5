//! The other files that a lock file's reader may need. It does no I/O: it notes what it lacks, and
//! is run again once that has been fetched.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) struct Project<'a> {
    /// All of its files.
    paths: &'a [&'a str],
    texts: &'a BTreeMap<String, String>,
    /// The lock file's folder, which other paths start from. Empty for the root.
    folder: &'a str,
    /// The server's folder, below that of the lock file. Empty if they are the same.
    pub(super) member: &'a str,
    lacking: RefCell<BTreeSet<String>>,
}

impl<'a> Project<'a> {
    pub(crate) fn new(
        paths: &'a [&'a str],
        texts: &'a BTreeMap<String, String>,
        folder: &'a str,
        member: &'a str,
    ) -> Self {
        Self {
            paths,
            texts,
            folder,
            member,
            lacking: RefCell::default(),
        }
    }

    /// The files that were asked for and not at hand.
    pub(crate) fn lacking(self) -> BTreeSet<String> {
        self.lacking.into_inner()
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.paths.contains(&joined(self.folder, path).as_str())
    }

    pub(super) fn text(&self, path: &str) -> Option<&'a str> {
        let whole = joined(self.folder, path);
        let text = self.texts.get(&whole).map(String::as_str);
        if text.is_none() && self.has(path) {
            self.lacking.borrow_mut().insert(whole);
        }
        text
    }

    /// The path of the file of this name in a folder, or in the nearest one above.
    pub(super) fn nearest(&self, folder: &str, file: &str) -> Option<String> {
        let levels = joined(self.folder, folder).split('/').count();
        let mut paths = (0..=levels).map(|up| joined(folder, &("../".repeat(up) + file)));
        paths.find(|path| self.has(path))
    }

    /// The folders below the lock file's that have a file of this name.
    pub(super) fn folders_with(&self, file: &str) -> impl Iterator<Item = &'a str> {
        self.paths.iter().filter_map(move |path| {
            let below = match self.folder {
                "" => path,
                folder => path.strip_prefix(folder)?.strip_prefix('/')?,
            };
            below.strip_suffix(file)?.strip_suffix('/')
        })
    }
}

/// A path from a folder, without the `.` and `..` that can be resolved.
pub(super) fn joined(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

pub(super) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
