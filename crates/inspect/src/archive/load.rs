//! Chooses the files that make up the server, and lowers them into one program.

use std::collections::{HashMap, VecDeque};

use mcp_vet_engine::facts::{ArchiveProblem, Coverage};

use super::manifest::Manifest;
use super::unpack::Files;
use super::{Language, paths};
use crate::code::{Builder, FileId, Node, Program, Unreadable};
use crate::json::JSON;

struct Loader<'a> {
    files: &'a Files,
    languages: &'a [Language],
    queue: VecDeque<(&'a str, Language)>,
    ids: HashMap<&'a str, FileId>,
}

pub(super) fn load<'a>(
    files: &'a Files,
    manifest: &Manifest,
    languages: &'a [Language],
) -> Result<(Program<'a>, Coverage), ArchiveProblem> {
    let mut loader = Loader {
        files,
        languages,
        queue: VecDeque::new(),
        ids: HashMap::new(),
    };
    loader.queue_own_files(manifest);
    let (mut program, mut coverage) = (Program::default(), Coverage::default());
    program.assets = files
        .iter()
        .filter_map(|(path, text)| Some((paths::split(path).1, text.as_deref()?)))
        .collect();
    while let Some((path, language)) = loader.queue.pop_front() {
        let source = files
            .get(path)
            .and_then(Option::as_deref)
            .ok_or_else(|| ArchiveProblem::FileTooLarge(path.into()))?;
        let mut builder = Builder::new(&mut program, path, source);
        match (language.lower)(&mut builder) {
            Ok(()) => {}
            Err(Unreadable::Syntax) => coverage.unparsed.push(path.to_owned()),
            Err(Unreadable::TooDeep) => return Err(ArchiveProblem::TooDeep(path.to_owned())),
        }
        coverage.files_read += 1;
        for (node, specifier) in builder.finish() {
            match loader.queue_import(path, &specifier, language) {
                Some(file) => program.replace(node, Node::Module(file)),
                None => drop(program.external_imports.insert(specifier)),
            }
        }
    }
    Ok((program, coverage))
}

impl<'a> Loader<'a> {
    fn queue_own_files(&mut self, manifest: &Manifest) {
        for (path, text) in self.files.iter().filter(|(path, _)| !paths::is_aside(path)) {
            let Some(language) = self.language_of(path) else {
                continue;
            };
            let is_plain_data = paths::extension(path) == "json"
                && text.as_ref().is_some_and(|text| {
                    !text.contains("\"description\"") && !text.contains("\"inputSchema\"")
                });
            if !is_plain_data {
                self.queue(path, language);
            }
        }
        for entry in &manifest.entry_points {
            for &language in self.languages {
                self.queue_import("", entry, language);
            }
        }
    }

    fn language_of(&self, path: &str) -> Option<Language> {
        let extension = paths::extension(path);
        self.languages
            .iter()
            .chain([&JSON])
            .find(|language| language.extensions.contains(&extension))
            .copied()
    }

    /// An imported file is read whatever its folder or extension, as the runtime would read it.
    fn queue_import(
        &mut self,
        importer: &str,
        specifier: &str,
        language: Language,
    ) -> Option<FileId> {
        let candidates = (language.candidates)(importer, specifier);
        let (path, _) = candidates
            .iter()
            .find_map(|candidate| self.files.get_key_value(candidate))?;
        if ["node", "wasm"].contains(&paths::extension(path)) {
            return None;
        }
        let language = self.language_of(path).unwrap_or(language);
        Some(self.queue(path, language))
    }

    fn queue(&mut self, path: &'a str, language: Language) -> FileId {
        let next = FileId(self.ids.len() as u32);
        *self.ids.entry(path).or_insert_with(|| {
            self.queue.push_back((path, language));
            next
        })
    }
}
