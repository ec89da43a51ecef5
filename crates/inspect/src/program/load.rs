//! Chooses the files that make up the server, and lowers them into one program.

use std::collections::{HashMap, HashSet, VecDeque};

use mcp_vet_engine::facts::ArchiveProblem;
use mcp_vet_engine::language_of;

use super::relevance::{Reach, Relevance};
use super::{Builder, FileId, Node, NodeId, Program, Unreadable};
use crate::files::manifest::Manifest;
use crate::files::{Files, paths};
use crate::languages::Language;
use crate::languages::data::{self, DATA};
use crate::limits::{MEMORY_LIMIT, STARTING_CODE_LIMIT, SYNTAX_TREE_FACTOR};

/// What a bundler or the runtime can import as something other than code.
const NOT_CODE: &[&str] = &["css", "html", "md", "node", "png", "svg", "txt", "wasm"];

/// A larger table of data holds no constant that code is followed through.
const SMALL_DATA_BYTES: usize = 1 << 16;
/// How many times its size a file may take at most, with its syntax tree and its program form.
const ROOM_FACTOR: u64 = 3 * SYNTAX_TREE_FACTOR;

struct Loader<'a, 'm> {
    files: &'a Files,
    manifest: &'m Manifest,
    languages: &'m [Language],
    relevance: Relevance,
    queue: VecDeque<Queued<'a>>,
    /// Files are lowered in the order in which they are queued, so each one's id is known early.
    ids: HashMap<&'a str, FileId>,
    /// Each file's imports that are among the files, parsed or not.
    imports: HashMap<FileId, Vec<(NodeId, &'a str)>>,
}

/// The code that a script starts with.
pub(crate) struct Root<'a> {
    pub(crate) path: &'a str,
    pub(crate) source: &'a str,
    pub(crate) language: Language,
    /// Whether the source is a string in that file, and not the file.
    pub(crate) is_inline: bool,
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
    let relevance = Relevance::new(code.map(|(_, text)| text.len()).sum());
    let mut loader = Loader::new(files, manifest, languages, relevance);
    loader.queue_own_files(&own);
    let declared = loader.queue_entry_points();
    let mut program = Program::new(files);
    loader.lower_queued(&mut program)?;
    program.entry_points = match declared.is_empty() {
        true => loader.possible_entry_points(),
        false => declared.clone(),
    };
    let reached = loader.lower_all_imported(&mut program)?;
    // Build scripts ship beside many servers, and what they do is not what the server can do.
    // Only a script is passed over: any other file may be loaded in a way that is not followed.
    for (id, file) in (0..).map(FileId).zip(&mut program.files) {
        file.is_script = paths::is_script(file.path) && !reached.contains(&id);
    }
    Ok(program)
}

/// A program of one script, which is its first file, and all that it imports.
pub(crate) fn load_script<'a>(
    files: &'a Files,
    manifest: &Manifest,
    languages: &[Language],
    root: Root<'a>,
) -> Result<Program<'a>, ArchiveProblem> {
    let mut loader = Loader::new(files, manifest, languages, Relevance::of_nothing());
    let mut program = Program::new(files);
    let Root { path, language, .. } = root;
    loader
        .ids
        .insert(if root.is_inline { "" } else { path }, FileId(0));
    loader.lower(
        &mut program,
        Queued {
            path,
            language,
            reach: 0,
        },
        Some(root.source),
    )?;
    program.entry_points = vec![FileId(0)];
    loader.lower_all_imported(&mut program)?;
    Ok(program)
}

impl<'a, 'm> Loader<'a, 'm> {
    fn new(
        files: &'a Files,
        manifest: &'m Manifest,
        languages: &'m [Language],
        relevance: Relevance,
    ) -> Self {
        Self {
            files,
            manifest,
            languages,
            relevance,
            queue: VecDeque::new(),
            ids: HashMap::new(),
            imports: HashMap::new(),
        }
    }

    fn lower_queued(&mut self, program: &mut Program<'a>) -> Result<(), ArchiveProblem> {
        while let Some(file) = self.queue.pop_front() {
            self.lower(program, file, self.files.source(file.path)?)?;
        }
        Ok(())
    }

    /// Whatever an entry point imports runs with it, so it is parsed whatever its words. Returns
    /// those files.
    fn lower_all_imported(
        &mut self,
        program: &mut Program<'a>,
    ) -> Result<HashSet<FileId>, ArchiveProblem> {
        let mut pending = VecDeque::from(program.entry_points.clone());
        let mut reached: HashSet<_> = pending.iter().copied().collect();
        let mut size = 0;
        while let Some(importer) = pending.pop_front() {
            for (node, path) in self.imports.remove(&importer).unwrap_or_default() {
                let Some(language) = self.language_of_import(path, program[importer].language)
                else {
                    continue;
                };
                if !self.ids.contains_key(path) {
                    let bytes = self.files.text(path).map_or(0, str::len);
                    if data::is_data(path) && bytes > SMALL_DATA_BYTES {
                        continue;
                    }
                    if size + bytes > STARTING_CODE_LIMIT
                        || self
                            .check_memory(program, bytes as u64 * ROOM_FACTOR)
                            .is_err()
                    {
                        program.too_large.push(path);
                        continue;
                    }
                    size += bytes;
                    self.queue(Queued {
                        path,
                        language,
                        reach: 0,
                    });
                    self.lower_queued(program)?;
                }
                let imported = self.ids[path];
                program.nodes[node.0 as usize] = Node::Module(imported);
                pending.extend(reached.insert(imported).then_some(imported));
            }
        }
        program.too_large.sort_unstable();
        program.too_large.dedup();
        Ok(reached)
    }

    fn lower(
        &mut self,
        program: &mut Program<'a>,
        file: Queued<'a>,
        source: Option<&'a str>,
    ) -> Result<(), ArchiveProblem> {
        let Queued { path, language, .. } = file;
        let id = FileId(program.files.len() as u32);
        let tree_bytes = source.map_or(0, |source| source.len() as u64 * SYNTAX_TREE_FACTOR);
        self.check_memory(program, tree_bytes)?;
        let mut builder = Builder::new(program, path, source.unwrap_or_default(), language);
        match source.map_or(Err(Unreadable::Syntax), |_| (language.lower)(&mut builder)) {
            Ok(()) => {}
            Err(Unreadable::Syntax) => builder.file().has_syntax_error = true,
            Err(Unreadable::TooDeep) => return Err(ArchiveProblem::TooDeep(path.to_owned())),
        }
        for (node, specifier) in builder.finish() {
            let Some(imported) = self.find_import(path, &specifier, language) else {
                program.external_imports.entry(specifier).or_insert(id);
                continue;
            };
            self.imports.entry(id).or_default().push((node, imported));
            if let Some(imported) = self.queue_import(imported, file) {
                program.nodes[node.0 as usize] = Node::Module(imported);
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
        let is_module =
            |path: &&str| paths::split(path).1 == "__main__.py" && !paths::is_aside(path);
        let modules = self.files.paths().filter(is_module);
        let modules = modules.map(|path| path.trim_end_matches(".py").replace('/', "."));
        let declared = &self.manifest.entry_points;
        for specifier in &Vec::from_iter(
            declared
                .iter()
                .cloned()
                .chain(modules.filter(|_| !declared.is_empty())),
        ) {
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
        entry_points.sort_by_key(|file| file.0);
        entry_points.dedup();
        entry_points
    }

    fn possible_entry_points(&self) -> Vec<FileId> {
        let may_start = |(path, _): &(&&str, _)| {
            !paths::is_script(path) && !paths::is_aside(path) && !data::is_data(path)
        };
        let mut files: Vec<_> = self
            .ids
            .iter()
            .filter(may_start)
            .map(|(_, &id)| id)
            .collect();
        files.sort_by_key(|file| file.0);
        files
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
    fn language_of_import(&self, path: &str, importer: Language) -> Option<Language> {
        if NOT_CODE.contains(&paths::extension(path)) {
            return None;
        }
        let has_no_language = language_of(path).is_none();
        self.language_of(path)
            .or(has_no_language.then_some(importer))
    }

    fn queue_import(&mut self, path: &'a str, importer: Queued) -> Option<FileId> {
        if let Some(&known) = self.ids.get(path) {
            return Some(known);
        }
        let language = self.language_of_import(path, importer.language)?;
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
}
