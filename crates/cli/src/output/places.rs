//! The file and line in the user's repository that a server's results belong to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use mcp_vet_collect::{Input, resolve};
use mcp_vet_engine::Subject;
use mcp_vet_engine::encode_component;

use super::word_index::WordIndex;
use crate::files;

/// For a server that no file of the repository names. The last stands in if there is none of them.
const DESCRIBING_FILES: [&str; 4] = ["server.json", "package.json", "pyproject.toml", "README.md"];

pub(super) struct Place {
    /// Relative to the repository's root.
    pub(super) uri: String,
    pub(super) line: usize,
}

pub(super) struct Places {
    root: PathBuf,
    read: HashMap<PathBuf, Listing>,
}

impl Places {
    /// The repository is the Git checkout around the working directory, or else that directory.
    pub(super) fn new() -> Self {
        let here = Path::new(".").canonicalize().unwrap_or_default();
        let root = here
            .ancestors()
            .find(|folder| folder.join(".git").exists())
            .unwrap_or(&here)
            .to_owned();
        Self {
            root,
            read: HashMap::new(),
        }
    }

    pub(super) fn of(&mut self, subject: &Subject, target: &str, named_in: Option<&Path>) -> Place {
        let inside = |file: &Path| {
            Some(
                file.canonicalize()
                    .ok()?
                    .strip_prefix(&self.root)
                    .ok()?
                    .to_owned(),
            )
        };
        if let Some(file) = named_in.and_then(inside) {
            let listing = self
                .read
                .entry(file.clone())
                .or_insert_with(|| Listing::read(&self.root.join(&file)));
            return Place {
                uri: uri(&file),
                line: listing.line_of(subject, target).unwrap_or(1),
            };
        }
        let folders = subject.subfolder.as_deref().into_iter().chain([""]);
        let mut candidates = folders
            .flat_map(|folder| DESCRIBING_FILES.map(|file| self.root.join(folder).join(file)));
        let file = candidates.find_map(|file| inside(&file));
        Place {
            uri: uri(file.as_deref().unwrap_or(Path::new(DESCRIBING_FILES[3]))),
            line: 1,
        }
    }
}

fn uri(path: &Path) -> String {
    path.iter()
        .map(|part| encode_component(&part.to_string_lossy()))
        .collect::<Vec<_>>()
        .join("/")
}

/// A list or a configuration, in any of the syntaxes that clients use.
struct Listing {
    /// With comment lines emptied.
    words: WordIndex,
    /// The first line that is this target all by itself.
    lines: HashMap<String, usize>,
}

impl Listing {
    fn read(path: &Path) -> Self {
        let text = files::read_text(path)
            .unwrap_or_default()
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let is_comment = |line: &str| {
            ["#", "//"]
                .iter()
                .any(|mark| line.trim_start().starts_with(mark))
        };
        let kept: Vec<_> = text
            .lines()
            .map(|line| if is_comment(line) { "" } else { line })
            .collect();
        let mut lines = HashMap::new();
        for (index, line) in kept.iter().enumerate() {
            if let Ok(Input::Subjects(subjects)) = resolve(line) {
                subjects
                    .iter()
                    .for_each(|subject| _ = lines.entry(subject.target()).or_insert(index + 1));
            }
        }
        Self {
            words: WordIndex::new(kept.join("\n")),
            lines,
        }
    }

    fn line_of(&self, subject: &Subject, target: &str) -> Option<usize> {
        let entry = subject.name.as_deref().and_then(|name| {
            // Best is a key that opens a JSON object or a TOML table, then a YAML key, then any
            // mention.
            let opens = |after: &str| {
                let value = after.strip_prefix(':').map(str::trim_start);
                value.is_some_and(|value| value.starts_with('{')) || after.starts_with("]\n")
            };
            let key = self
                .find(name, opens)
                .or_else(|| self.find(name, |after| after.starts_with(":\n")));
            key.or_else(|| self.find(name, |_| true))
        });
        let packages = subject.packages.iter().map(|package| package.name());
        let repository = subject
            .repository
            .iter()
            .map(|repository| repository.path());
        let named = subject
            .listing
            .iter()
            .chain(&subject.endpoints)
            .map(String::as_str);
        let mut parts = named.chain(packages).chain(repository);
        entry
            .or(self.lines.get(target).copied())
            .or_else(|| parts.find_map(|part| self.find(part, |_| true)))
    }

    /// The first line with this whole word, where what follows it and its closing quote `fits`.
    fn find(&self, word: &str, fits: impl Fn(&str) -> bool) -> Option<usize> {
        let after_quote = |after: &str| fits(after.trim_start_matches(['"', '\'', ' ']));
        self.words.line_of(word, after_quote)
    }
}
