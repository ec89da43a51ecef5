//! Chooses the files that make up the server, and lowers them into one program.

use std::collections::{HashMap, HashSet, VecDeque};

use mcp_vet_engine::facts::ArchiveProblem;
use mcp_vet_engine::language_of;

use super::relevance::{Reach, Relevance};
use super::{Builder, FileId, Node, Program, Unreadable};
use crate::files::manifest::Manifest;
use crate::files::{Files, paths};
use crate::languages::Language;
use crate::languages::data::{self, DATA};
use crate::limits::{MEMORY_LIMIT, SYNTAX_TREE_FACTOR};

/// What a bundler or the runtime can import as something other than code.
const NOT_CODE: &[&str] = &["css", "html", "md", "node", "png", "svg", "txt", "wasm"];

struct Loader<'a, 'm> {
    files: &'a Files,
    manifest: &'m Manifest,
    languages: &'m [Language],
    relevance: Relevance,
    queue: VecDeque<Queued<'a>>,
    /// Files are lowered in the order in which they are queued, so each one's id is known early.
    ids: HashMap<&'a str, FileId>,
    imports: HashMap<FileId, Vec<FileId>>,
}

#[derive(Clone, Copy)]
struct Queued<'a> {
    path: &'a str,
    language: Language,
    reach: Reach,
}

pub(crate) fn load<'a>(
    files: &'a Files,
    manifest: &Manifest,
    languages: &[Language],
) -> Result<Program<'a>, ArchiveProblem> {
    let is_own = |&(path, _): &(&str, &str)| !paths::is_aside(path) && path != manifest.path;
    let own: Vec<_> = files.texts().filter(is_own).collect();
    let code = own.iter().filter(|(path, _)| language_of(path).is_some());
    let mut loader = Loader {
        files,
        manifest,
        languages,
        relevance: Relevance::new(code.map(|(_, text)| text.len()).sum()),
        queue: VecDeque::new(),
        ids: HashMap::new(),
        imports: HashMap::new(),
    };
    loader.queue_own_files(&own);
    let entry_points = loader.queue_entry_points();
    let mut program = Program::new(files);
    while let Some(file) = loader.queue.pop_front() {
        loader.lower(&mut program, file)?;
    }
    loader.mark_scripts(&mut program, entry_points);
    Ok(program)
}

impl<'a> Loader<'a, '_> {
    fn lower(&mut self, program: &mut Program<'a>, file: Queued<'a>) -> Result<(), ArchiveProblem> {
        let Queued { path, language, .. } = file;
        let source = self.files.source(path)?;
        let tree_bytes = source.map_or(0, |source| source.len() as u64 * SYNTAX_TREE_FACTOR);
        self.check_memory(program, tree_bytes)?;
        let mut builder = Builder::new(program, path, source.unwrap_or_default(), language);
        match source.map_or(Err(Unreadable::Syntax), |_| (language.lower)(&mut builder)) {
            Ok(()) => {}
            Err(Unreadable::Syntax) => builder.file().has_syntax_error = true,
            Err(Unreadable::TooDeep) => return Err(ArchiveProblem::TooDeep(path.to_owned())),
        }
        let id = self.ids[path];
        for (node, specifier) in builder.finish() {
            let Some(imported) = self.find_import(path, &specifier, language) else {
                program.external_imports.entry(specifier).or_insert(id);
                continue;
            };
            if let Some(imported) = self.queue_import(imported, file) {
                program.nodes[node.0 as usize] = Node::Module(imported);
                self.imports.entry(id).or_default().push(imported);
            }
        }
        self.check_memory(program, 0)
    }

    fn check_memory(&self, program: &Program, more: u64) -> Result<(), ArchiveProblem> {
        if self.files.bytes() + program.bytes() + more > MEMORY_LIMIT {
            return Err(ArchiveProblem::OutOfMemory(MEMORY_LIMIT));
        }
        Ok(())
    }

    fn queue_own_files(&mut self, own: &[(&'a str, &str)]) {
        for &(path, text) in own {
            let Some(language) = self.language_of(path) else {
                continue;
            };
            if data::is_data(path) && !data::may_list_tools(text) {
                continue;
            }
            if let Some(reach) = self.relevance.of(text, language) {
                self.queue(Queued {
                    path,
                    language,
                    reach,
                });
            }
        }
    }

    fn queue_entry_points(&mut self) -> Vec<FileId> {
        let mut entry_points = Vec::new();
        for specifier in &self.manifest.entry_points {
            for &language in self.languages {
                let manifest = Queued {
                    path: "",
                    language,
                    reach: 1,
                };
                let path = self.find_import("", specifier, language);
                entry_points.extend(path.and_then(|path| self.queue_import(path, manifest)));
            }
        }
        entry_points
    }

    fn language_of(&self, path: &str) -> Option<Language> {
        if data::is_data(path) {
            return Some(DATA);
        }
        let name = language_of(path)?;
        let mut languages = self.languages.iter().copied();
        languages.find(|language| language.name() == name)
    }

    fn find_import(&self, importer: &str, specifier: &str, language: Language) -> Option<&'a str> {
        (language.find_import)(self.files, importer, specifier)
            .or_else(|| self.find_in_workspace(specifier, language))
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

    /// An imported file is read whatever its folder or extension, as the runtime would read it.
    fn queue_import(&mut self, path: &'a str, importer: Queued) -> Option<FileId> {
        if let Some(&known) = self.ids.get(path) {
            return Some(known);
        }
        if NOT_CODE.contains(&paths::extension(path)) {
            return None;
        }
        let has_no_language = language_of(path).is_none();
        let language = self
            .language_of(path)
            .or(has_no_language.then_some(importer.language))?;
        let own_reach = self
            .relevance
            .of(self.files.text(path).unwrap_or_default(), language);
        let reach = own_reach.max(importer.reach.checked_sub(1))?;
        Some(self.queue(Queued {
            path,
            language,
            reach,
        }))
    }

    fn queue(&mut self, file: Queued<'a>) -> FileId {
        let next = FileId(self.ids.len() as u32);
        *self.ids.entry(file.path).or_insert_with(|| {
            self.queue.push_back(file);
            next
        })
    }

    /// Build scripts ship beside many servers, and what they do is not what the server can do.
    /// Only a script is passed over: any other file may be loaded in a way that is not followed.
    fn mark_scripts(&self, program: &mut Program, entry_points: Vec<FileId>) {
        let mut reached: HashSet<_> = entry_points.iter().copied().collect();
        let mut pending = entry_points;
        while let Some(file) = pending.pop() {
            let imported = self.imports.get(&file).into_iter().flatten();
            pending.extend(imported.filter(|&&imported| reached.insert(imported)));
        }
        for (index, file) in program.files.iter_mut().enumerate() {
            file.is_script =
                paths::is_script(file.path) && !reached.contains(&FileId(index as u32));
        }
    }
}
