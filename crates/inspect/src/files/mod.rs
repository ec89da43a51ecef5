//! The first step: a server's files in memory, from an archive or handed in.

pub(crate) mod digest;
pub(crate) mod manifest;
pub(crate) mod paths;
pub(crate) mod unpack;

use std::collections::BTreeMap;
use std::ops::{Bound, ControlFlow};

use encoding_rs::{Encoding, UTF_8};
use mcp_vet_engine::facts::{ArchiveProblem, Document};
use mcp_vet_engine::language_of;

use crate::limits::{MEMORY_LIMIT, SOURCE_FILE_LIMIT};
use unpack::{Container, Tally};

/// As for Git, a zero byte this early marks a file that is not text.
const BINARY_SNIFF_BYTES: usize = 8000;

/// Each file's content, by its path below the archive's top folder.
#[derive(Default)]
pub(crate) struct Files {
    contents: BTreeMap<String, Content>,
    bytes: u64,
    is_zip: bool,
}

pub(crate) enum Content {
    Text(String),
    Binary(Vec<u8>),
}

impl Content {
    fn new(path: &str, bytes: Vec<u8>) -> Self {
        let start = &bytes[..bytes.len().min(BINARY_SNIFF_BYTES)];
        let is_text = !start.contains(&0) || Encoding::for_bom(start).is_some();
        if is_text || language_of(path).is_some() {
            Self::Text(UTF_8.decode(&bytes).0.into_owned())
        } else {
            Self::Binary(bytes)
        }
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Binary(bytes) => bytes,
        }
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Binary(_) => None,
        }
    }
}

impl Files {
    pub(crate) fn unpack(bytes: &[u8]) -> Result<Self, ArchiveProblem> {
        let is_zip = Container::of(bytes) == Some(Container::Zip);
        let mut files = Self {
            is_zip,
            ..Self::default()
        };
        unpack::visit(bytes, &mut |mut entry| {
            let bytes = entry.read()?;
            let content = Content::new(&entry.path, bytes);
            let path = if is_zip {
                &entry.path
            } else {
                paths::below_top_folder(&entry.path)
            };
            files.insert(path, content)?;
            Ok(ControlFlow::Continue(()))
        })?;
        if is_zip && files.is_zipped_sdist() {
            let moved = files.contents.into_iter();
            let moved = moved.map(|(path, file)| (paths::below_top_folder(&path).to_owned(), file));
            files.contents = moved.collect();
        }
        Ok(files)
    }

    pub(crate) fn from_documents(documents: Vec<Document>) -> Result<Self, ArchiveProblem> {
        let (mut files, mut tally) = (Self::default(), Tally::default());
        for Document { path, text } in documents {
            tally.count(text.len() as u64)?;
            files.insert(&path, Content::new(&path, text.into_bytes()))?;
        }
        Ok(files)
    }

    /// A later file replaces an earlier one of the same path, as it does in an installation.
    fn insert(&mut self, path: &str, content: Content) -> Result<(), ArchiveProblem> {
        self.bytes += content.as_bytes().len() as u64;
        if self.bytes > MEMORY_LIMIT {
            return Err(ArchiveProblem::OutOfMemory(MEMORY_LIMIT));
        }
        self.contents.insert(paths::normalize(path), content);
        Ok(())
    }

    fn is_zipped_sdist(&self) -> bool {
        let is_sdist_metadata = |path| paths::below_top_folder(path) == "PKG-INFO";
        self.paths().any(is_sdist_metadata)
            && !self.paths().any(paths::is_wheel_metadata)
            && self.text("manifest.json").is_none()
    }

    pub(crate) fn is_zip(&self) -> bool {
        self.is_zip
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Content)> {
        let contents = self.contents.iter();
        contents.map(|(path, content)| (path.as_str(), content))
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.contents.keys().map(String::as_str)
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter()
            .filter_map(|(path, content)| Some((path, content.as_text()?)))
    }

    pub(crate) fn text(&self, path: &str) -> Option<&str> {
        self.contents.get(path)?.as_text()
    }

    /// The text of a file that is to be parsed, which has a limit of its own.
    pub(crate) fn source(&self, path: &str) -> Result<Option<&str>, ArchiveProblem> {
        match self.text(path) {
            Some(text) if text.len() as u64 > SOURCE_FILE_LIMIT => {
                Err(ArchiveProblem::FileTooLarge(path.to_owned()))
            }
            text => Ok(text),
        }
    }

    /// The files that stand directly in a folder.
    pub(crate) fn in_folder(&self, folder: &str) -> Vec<&str> {
        let later = self
            .contents
            .range::<str, _>((Bound::Included(folder), Bound::Unbounded));
        let below = later
            .map(|(path, _)| path.as_str())
            .take_while(|path| path.starts_with(folder));
        below
            .filter(|path| paths::split(path).0 == folder)
            .collect()
    }

    /// The file that code in this folder means by a path, whose start may be computed.
    pub(crate) fn named_by(&self, path: &str, folder: &str) -> Option<&str> {
        let known = path.rsplit(crate::recognise::is_hole).next()?;
        if known.is_empty() || (known == path && path.starts_with(['/', '~'])) {
            return None;
        }
        let starts = paths::ancestors(folder).map(|folder| format!("{folder}/{known}"));
        self.first_of(
            starts.flat_map(|start| ["", ".js", "/index.js"].map(|it| format!("{start}{it}"))),
        )
    }

    /// The first of these paths that exists.
    pub(crate) fn first_of(&self, candidates: impl IntoIterator<Item = String>) -> Option<&str> {
        candidates.into_iter().find_map(|candidate| {
            let (path, _) = self.contents.get_key_value(&paths::normalize(&candidate))?;
            Some(path.as_str())
        })
    }
}

/// Turns offsets in a text into lines, counted from 1.
#[derive(Debug)]
pub(crate) struct Lines(Vec<usize>);

impl Lines {
    pub(crate) fn of(text: &[u8]) -> Self {
        Self(memchr::memchr_iter(b'\n', text).collect())
    }

    pub(crate) fn at(&self, offset: usize) -> u32 {
        self.0.partition_point(|&end| end < offset) as u32 + 1
    }
}
