//! Follows all that a package runs: its server, its install-time code, and what those start in turn.
//!
//! A script that is started is a program of its own, so each is read by itself, with its moment.

use std::collections::{HashMap, HashSet, VecDeque};

use heck::ToSnakeCase;
use mcp_vet_engine::facts::{
    ArchiveProblem, FlowSink, FlowSource, InstallKind, Location, Moment, Reading, StartedFile,
    Unread, UnreadReason,
};
use mcp_vet_engine::language_of;

use super::action::{Action, Traced};
use super::flows::{Flows, Seen, Start};
use super::shell::{self, Shell};
use super::{UNREAD_LIMIT, capabilities, conclusion, obfuscation, unread_files};
use crate::Language;
use crate::files::manifest::Manifest;
use crate::files::{Files, Lines, paths};
use crate::program::{self, FileId, Program, Root};

const INSTALL_FILES_LISTED: usize = 200;
/// How many scripts and lines are followed, and how much code they may have together.
const LAUNCH_LIMIT: usize = 1000;
const LAUNCH_BYTES: usize = 48 << 20;
/// A program of one of these names is started by the user, to have that done.
const COMMAND_NAMES: &[&str] = &[
    "configure",
    "doctor",
    "install",
    "installer",
    "setup",
    "uninstall",
    "update",
    "upgrade",
];
/// The scripts of a build, and what an installer asks of them.
const BUILD_SCRIPTS: &[&str] = &["setup.py", "hatch_build.py", "pdm_build.py"];
const BUILD_COMMANDS: &[&str] = &["bdist_wheel", "build", "egg_info", "install"];

#[derive(Clone, PartialEq, Eq, Hash)]
enum Code {
    ShellLine(String),
    /// With its arguments.
    File(String, Vec<String>),
    /// With its language.
    Inline(&'static str, String),
}

struct Launch {
    code: Code,
    at: Location,
    moment: Moment,
    /// Which of the manifest's install-time code leads to it.
    install: Option<usize>,
}

pub(crate) struct Runs<'a> {
    files: &'a Files,
    manifest: &'a Manifest,
    languages: &'a [Language],
    pending: VecDeque<Launch>,
    launched: HashSet<(Code, Moment, Option<usize>)>,
    /// When each file of the server runs.
    server_files: HashMap<String, Moment>,
    bytes_left: usize,
    seen: Vec<Seen>,
    /// The places that a limit kept from being followed.
    left_out: Vec<Location>,
}

impl<'a> Runs<'a> {
    /// Reads the server's own program, which can then be dropped.
    pub(crate) fn of_server(
        flows: Flows,
        files: &'a Files,
        manifest: &'a Manifest,
        languages: &'a [Language],
    ) -> Self {
        let mut runs = Self {
            files,
            manifest,
            languages,
            pending: VecDeque::new(),
            launched: HashSet::new(),
            server_files: HashMap::new(),
            bytes_left: LAUNCH_BYTES,
            seen: Vec::new(),
            left_out: Vec::new(),
        };
        runs.launch_install_code();
        for (command, at) in &manifest.hooks {
            runs.launch(Code::ShellLine(command.clone()), at, Moment::Start, None);
        }
        let program = flows.program();
        let has_one = program.entry_points.len() == 1;
        let moment = |&file: &FileId| {
            let name = paths::split(program[file].path).1.to_snake_case();
            let is_command = !has_one && name.split('_').any(|word| COMMAND_NAMES.contains(&word));
            (
                file,
                if is_command {
                    Moment::Subcommand
                } else {
                    Moment::Start
                },
            )
        };
        let start = Start {
            files: program.entry_points.iter().map(moment).collect(),
            functions: &manifest.entry_functions,
            arguments: &[],
        };
        let found = flows.follow(&start);
        runs.left_out.extend(found.cut_at);
        for (file, moment) in found.files {
            runs.server_files
                .insert(program[file].path.to_owned(), moment);
            runs.note_obfuscation(program[file].path, program[file].source, moment);
        }
        found
            .actions
            .into_iter()
            .for_each(|seen| runs.note(seen, None));
        runs
    }

    pub(crate) fn finish(mut self, reading: &mut Reading) -> Result<(), ArchiveProblem> {
        let mut launches = 0;
        // What runs at install comes first, and so is the last to be left out.
        self.pending
            .make_contiguous()
            .sort_by_key(|launch| launch.moment);
        while let Some(launch) = self.pending.pop_front() {
            launches += 1;
            if launches <= LAUNCH_LIMIT && self.bytes_left > 0 {
                self.follow(&launch, reading)?;
            } else if launch.moment <= Moment::Start {
                self.left_out.push(launch.at);
            }
        }
        self.left_out.dedup();
        reading
            .unread
            .extend(self.left_out.drain(..).map(|location| Unread {
                reason: UnreadReason::Size,
                location,
            }));
        reading.flows = conclusion::flows_of(&self.seen);
        Ok(())
    }

    fn launch_install_code(&mut self) {
        for (index, code) in self.manifest.install_code.iter().enumerate() {
            let script = |path: &&str| {
                Code::File(
                    (*path).to_owned(),
                    BUILD_COMMANDS.iter().map(|&it| it.to_owned()).collect(),
                )
            };
            let run = match code.kind {
                InstallKind::Script(_) | InstallKind::GypCommand => {
                    vec![Code::ShellLine(code.command.clone())]
                }
                InstallKind::PthImport => vec![Code::Inline("python", code.command.clone())],
                InstallKind::SdistBuild => BUILD_SCRIPTS
                    .iter()
                    .filter(|it| self.files.text(it).is_some())
                    .map(script)
                    .collect(),
                InstallKind::UrlDependency(_) => Vec::new(),
            };
            for run in run {
                self.launch(run, &code.location, Moment::Install, Some(index));
            }
        }
    }

    fn launch(&mut self, code: Code, at: &Location, moment: Moment, install: Option<usize>) {
        if !self.launched.insert((code.clone(), moment, install)) {
            return;
        }
        let at = at.clone();
        let launch = Launch {
            code,
            at,
            moment,
            install,
        };
        match moment {
            Moment::Install => self.pending.push_front(launch),
            _ => self.pending.push_back(launch),
        }
    }

    fn note(&mut self, seen: Seen, install: Option<usize>) {
        let code = match &seen.action {
            Action::Interprets(language, code) => Some(Code::Inline(language, code.clone())),
            Action::RunsScript(name) => self
                .manifest
                .scripts
                .get(name)
                .cloned()
                .map(Code::ShellLine),
            Action::Starts(path, arguments) => {
                let file = self.files.named_by(path, paths::split(&seen.at.file).0);
                // The server's reading has all that does not depend on an early moment.
                let is_read = |file: &&str| {
                    self.server_files.get(*file).is_some_and(|&known| {
                        seen.moment > Moment::Start
                            || (known <= seen.moment && arguments.is_empty())
                    })
                };
                file.filter(|it| !is_read(it))
                    .map(|it| Code::File(it.to_owned(), arguments.clone()))
            }
            Action::Flow(..) | Action::Saves(..) => None,
        };
        if let Some(code) = code {
            self.launch(code, &seen.at, seen.moment, install);
        }
        self.seen.push(seen);
    }

    fn note_obfuscation(&mut self, path: &str, source: &str, moment: Moment) {
        let is_data = crate::languages::data::is_data(path);
        let Some(span) = (moment <= Moment::Start && !is_data)
            .then(|| obfuscation::find(source))
            .flatten()
        else {
            return;
        };
        let lines = Lines::of(source.as_bytes());
        let [from, at] = [span.start, span.end].map(|offset| Location {
            file: path.to_owned(),
            line: lines.at(offset),
        });
        self.seen.push(Seen {
            action: Action::Flow(Traced::new(FlowSource::Obfuscated, from), FlowSink::Run),
            at,
            through: Vec::new(),
            moment,
        });
    }

    fn follow(&mut self, launch: &Launch, reading: &mut Reading) -> Result<(), ArchiveProblem> {
        let files = self.files;
        let (path, source, language, arguments) = match &launch.code {
            Code::ShellLine(line) => {
                self.follow_shell(line, launch.at.clone(), launch);
                return Ok(());
            }
            Code::Inline(language, code) => {
                (launch.at.file.as_str(), code.as_str(), *language, &[][..])
            }
            Code::File(path, arguments) => {
                note_install_file(reading, launch, path);
                let Some(source) = files.source(path)? else {
                    return Ok(());
                };
                if shell::is_script(path, source) {
                    self.follow_shell(
                        source,
                        Location {
                            file: path.clone(),
                            line: 1,
                        },
                        launch,
                    );
                    return Ok(());
                }
                (
                    path.as_str(),
                    source,
                    language_of_script(path, source),
                    &arguments[..],
                )
            }
        };
        let Some(&parser) = self.languages.iter().find(|it| it.name() == language) else {
            self.note_obfuscation(path, source, launch.moment);
            reading.started.push(StartedFile {
                file: path.to_owned(),
                language: language.to_owned(),
                moment: launch.moment,
            });
            return Ok(());
        };
        let is_inline = matches!(launch.code, Code::Inline(..));
        let root = Root {
            path,
            source,
            language: parser,
            is_inline,
        };
        let program = program::load_script(files, self.manifest, self.languages, root)?;
        self.follow_program(&program, arguments, launch, reading);
        Ok(())
    }

    fn follow_shell(&mut self, script: &str, at: Location, launch: &Launch) {
        self.bytes_left = self.bytes_left.saturating_sub(script.len());
        let (actions, cut_at) = Shell::at(at, HashMap::new()).run_script(script);
        self.left_out.extend(cut_at);
        for (action, at) in actions {
            if action.may_matter() {
                let seen = Seen {
                    action,
                    at,
                    through: Vec::new(),
                    moment: launch.moment,
                };
                self.note(seen, launch.install);
            }
        }
    }

    fn follow_program(
        &mut self,
        program: &Program,
        arguments: &[String],
        launch: &Launch,
        reading: &mut Reading,
    ) {
        self.bytes_left = self.bytes_left.saturating_sub(program.source_size());
        let start = Start {
            files: vec![(FileId(0), launch.moment)],
            functions: &[],
            arguments,
        };
        // Code in a string has no file of its own, and stands where the string does.
        let is_inline = matches!(launch.code, Code::Inline(..));
        let place = |at: &mut Location| {
            if is_inline && at.file == launch.at.file {
                at.line = launch.at.line;
            }
        };
        let mut flows = Flows::new(program);
        if launch.moment == Moment::Install {
            for mut capability in capabilities::find(&mut flows, &[]) {
                capability.locations.iter_mut().for_each(place);
                reading.add_capability(capability);
            }
        }
        let found = flows.follow(&start);
        self.left_out.extend(found.cut_at);
        for (file, moment) in found.files {
            let path = program[file].path;
            self.note_obfuscation(path, program[file].source, moment);
            if moment == Moment::Install && !(is_inline && file == FileId(0)) {
                note_install_file(reading, launch, path);
            }
        }
        for mut seen in found.actions {
            place(&mut seen.at);
            seen.through.iter_mut().for_each(place);
            seen.action
                .sources_mut()
                .iter_mut()
                .for_each(|it| place(&mut it.from));
            self.note(seen, launch.install);
        }
        if launch.moment <= Moment::Start {
            // A string that is no code was most likely put together in a way that is not followed.
            let is_code = |it: &Unread| {
                !is_inline && language_of(&it.location.file).is_some()
                    || it.location.file != program[FileId(0)].path
            };
            for unread in unread_files(program).filter(is_code).take(UNREAD_LIMIT) {
                if !reading.unread.contains(&unread) {
                    reading.unread.push(unread);
                }
            }
        }
    }
}

fn note_install_file(reading: &mut Reading, launch: &Launch, path: &str) {
    let code = launch
        .install
        .and_then(|index| reading.install_code.get_mut(index));
    let code = code.filter(|code| code.files.len() < INSTALL_FILES_LISTED);
    if let Some(code) = code.filter(|code| code.files.iter().all(|known| known != path)) {
        code.files.push(path.to_owned());
    }
}

/// An interpreter runs a file whatever its name, and Node is the one that is given odd ones.
fn language_of_script(path: &str, source: &str) -> &'static str {
    let is_python = source
        .lines()
        .next()
        .is_some_and(|it| it.starts_with("#!") && it.contains("python"));
    language_of(path).unwrap_or(if is_python { "python" } else { "javascript" })
}
