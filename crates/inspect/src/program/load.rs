//! Chooses the files that make up the server, and lowers them into one program.

use std::collections::{HashMap, VecDeque};

use mcp_vet_engine::facts::ArchiveProblem;
use mcp_vet_engine::language_of;

use super::{Builder, FileId, Node, Program, Unreadable};
use crate::files::manifest::Manifest;
use crate::files::{Files, paths};
use crate::languages::{JSON, Language};

struct Loader<'a, 'm> {
    files: &'a Files,
    manifest: &'m Manifest,
    languages: &'m [Language],
    queue: VecDeque<(&'a str, Language)>,
    /// Files are lowered in the order in which they are queued, so each one's id is known early.
    ids: HashMap<&'a str, FileId>,
}

pub(crate) fn load<'a>(
    files: &'a Files,
    manifest: &Manifest,
    languages: &[Language],
) -> Result<Program<'a>, ArchiveProblem> {
    let mut loader = Loader {
        files,
        manifest,
        languages,
        queue: VecDeque::new(),
        ids: HashMap::new(),
    };
    loader.queue_own_files();
    let mut program = Program::new(files);
    while let Some((path, language)) = loader.queue.pop_front() {
        loader.lower(&mut program, path, language)?;
    }
    Ok(program)
}

impl<'a> Loader<'a, '_> {
    fn lower(
        &mut self,
        program: &mut Program<'a>,
        path: &'a str,
        language: Language,
    ) -> Result<(), ArchiveProblem> {
        let source = self.files.source(path)?;
        let mut builder = Builder::new(program, path, source.unwrap_or_default(), language);
        let lowered = source.map_or(Err(Unreadable::Syntax), |_| (language.lower)(&mut builder));
        match lowered {
            Ok(()) => {}
            Err(Unreadable::Syntax) => builder.file().has_syntax_error = true,
            Err(Unreadable::TooDeep) => return Err(ArchiveProblem::TooDeep(path.to_owned())),
        }
        for (node, specifier) in builder.finish() {
            match self.queue_import(path, &specifier, language) {
                Some(file) => program.nodes[node.0 as usize] = Node::Module(file),
                None => {
                    let first_importer = program.external_imports.entry(specifier);
                    first_importer.or_insert(self.ids[path]);
                }
            }
        }
        Ok(())
    }

    fn queue_own_files(&mut self) {
        let is_manifest = |path| path == self.manifest.path;
        let own = self.files.texts();
        let own = own.filter(|&(path, _)| !paths::is_aside(path) && !is_manifest(path));
        for (path, text) in own.collect::<Vec<_>>() {
            let is_plain_data = paths::extension(path) == "json"
                && !text.contains("\"description\"")
                && !text.contains("\"inputSchema\"");
            if let Some(language) = self.language_of(path).filter(|_| !is_plain_data) {
                self.queue(path, language);
            }
        }
        for entry_point in &self.manifest.entry_points {
            for &language in self.languages {
                self.queue_import("", entry_point, language);
            }
        }
    }

    fn language_of(&self, path: &str) -> Option<Language> {
        if paths::extension(path) == "json" {
            return Some(JSON);
        }
        let name = language_of(path)?;
        let mut languages = self.languages.iter().copied();
        languages.find(|language| language.name() == name)
    }

    /// An imported file is read whatever its folder or extension, as the runtime would read it.
    fn queue_import(
        &mut self,
        importer: &str,
        specifier: &str,
        language: Language,
    ) -> Option<FileId> {
        let path = (language.find_import)(self.files, importer, specifier)
            .or_else(|| self.find_in_workspace(specifier, language))?;
        if ["node", "wasm"].contains(&paths::extension(path)) {
            return None;
        }
        let is_other_language = language_of(path).is_some_and(|name| name != language.name());
        let fallback = (!is_other_language).then_some(language);
        Some(self.queue(path, self.language_of(path).or(fallback)?))
    }

    /// A sibling package in the same repository, which is found in its source.
    fn find_in_workspace(&self, specifier: &str, language: Language) -> Option<&'a str> {
        self.manifest.workspace.iter().find_map(|(name, folder)| {
            let inside = specifier.strip_prefix(name.as_str())?;
            if !inside.is_empty() && !inside.starts_with('/') {
                return None;
            }
            let find = |path: String| (language.find_import)(self.files, "", &path);
            find(format!("./{folder}/src{inside}")).or_else(|| find(format!("./{folder}{inside}")))
        })
    }

    fn queue(&mut self, path: &'a str, language: Language) -> FileId {
        let next = FileId(self.ids.len() as u32);
        *self.ids.entry(path).or_insert_with(|| {
            self.queue.push_back((path, language));
            next
        })
    }
}
