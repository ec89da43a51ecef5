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

/// A mention further below its key is another entry's.
const ENTRY_LINES: usize = 40;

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

    /// The line that says what runs, since code scanning shows a result on a pull request only
    /// where that changes its line.
    fn line_of(&self, subject: &Subject, target: &str) -> Option<usize> {
        let first_part = |from| {
            let places = spellings(subject).filter_map(|part| self.find(part, from, |_| true));
            places.min()
        };
        let line = |offset| self.words.line_at(offset);
        let Some((name, key)) = subject
            .name
            .as_deref()
            .and_then(|it| Some((it, self.key(it)?)))
        else {
            return self
                .lines
                .get(target)
                .copied()
                .or_else(|| first_part(0).map(line));
        };
        let part = first_part(key + name.len()).map(line);
        Some(
            part.filter(|part| part - line(key) <= ENTRY_LINES)
                .unwrap_or(line(key)),
        )
    }

    /// Best is a key that opens a JSON object or a TOML table, then a YAML key, then any mention.
    fn key(&self, name: &str) -> Option<usize> {
        let opens = |after: &str| {
            let value = after.strip_prefix(':').map(str::trim_start);
            value.is_some_and(|value| value.starts_with('{')) || after.starts_with("]\n")
        };
        self.find(name, 0, opens)
            .or_else(|| self.find(name, 0, |after| after.starts_with(":\n")))
            .or_else(|| self.find(name, 0, |_| true))
    }

    /// Where this whole word stands, if what follows it and its closing quote `fits`.
    fn find(&self, word: &str, from: usize, fits: impl Fn(&str) -> bool) -> Option<usize> {
        let after_quote = |after: &str| fits(after.trim_start_matches(['"', '\'', ' ']));
        self.words.find(word, from, after_quote)
    }
}

/// Its parts, as a file may write them.
fn spellings(subject: &Subject) -> impl Iterator<Item = &str> {
    let packages = subject.packages.iter().map(|package| {
        let name = package.name().trim_start_matches("docker.io/");
        name.trim_start_matches("library/")
    });
    let repository = subject.repository.iter().map(|it| it.path());
    let named = subject.listing.iter().chain(&subject.endpoints);
    named.map(String::as_str).chain(packages).chain(repository)
}
