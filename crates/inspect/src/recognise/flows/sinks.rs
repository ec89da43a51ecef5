//! What one call of a library does with the values that it is given.

use std::collections::HashMap;
use std::rc::Rc;

use mcp_vet_engine::facts::{FlowSink, FlowSource};
use mcp_vet_engine::is_listed;

use super::addresses::NETWORK;
use super::calls::Callee;
use super::spelling::is_exact;
use super::tracer::Tracer;
use super::value::{Context, Library, Value};
use crate::languages::effects::Effect::{self, *};
use crate::program::{Node, NodeId};
use crate::recognise::action::{self, Action, GAP, Traced, address_of_host, is_hole};
use crate::recognise::shell::{Ran, Shell};

const SINKS: &[Effect] = &[
    CopiesFile,
    Evaluates,
    Imports,
    LooksUp,
    OpensFile,
    Pipes,
    PipesBack,
    Redirects,
    Runs,
    RunsFile,
    SavesDownload,
    Sends,
    WritesFile,
    OpensSocket,
];
/// What gives a handle that can be written to.
const HANDLES: &[Effect] = &[Connects, OpensFile, OpensSocket, Runs, Sends];
/// Methods that write their arguments to a handle.
const WRITES: &str =
    "Write communicate emit end send sendall write writeString write_all writelines";
/// Functions whose command starts with their second argument.
const TAKE_A_MODE_FIRST: &str = "commandContext spawnl spawnlp spawnv spawnvp";
/// Where the options of a process name its input.
const INPUT_KEYS: &[&str] = &["input", "stdin", "stdio"];
/// How many of a command's spellings are read.
const COMMAND_OPTIONS: usize = 4;

pub(super) fn may_be_sink(call: &Rc<Library>) -> bool {
    call.effects.has_any(SINKS) || is_listed(WRITES, call.last_name())
}

/// A variable for the program may start out empty, and is set before the line is run. Where another
/// spelling has a program, the first argument is not taken for one.
fn fill_in_program(spellings: &mut [String]) {
    let lacks_program = |line: &str| {
        let first_word = line.trim_start_matches([' ', '"', '\'']);
        line.starts_with(' ') && first_word.starts_with(is_hole)
    };
    if spellings.iter().any(|line| !lacks_program(line)) {
        for line in spellings.iter_mut().filter(|line| lacks_program(line)) {
            line.insert(0, GAP);
        }
    }
}

impl Library {
    /// Whether it hands a callback something that came from outside the program.
    pub(super) fn reads(&self) -> bool {
        self.effects.has_any(&[ReadsFile, Listens, Decodes])
    }

    pub(super) fn runs_its_argument(&self) -> bool {
        !self.is_call() && self.effects.has_any(&[Evaluates, Runs])
    }
}

impl Tracer<'_> {
    pub(super) fn actions_of(&mut self, node: NodeId, context: Context) -> Vec<Action> {
        let mut actions = Vec::new();
        for callee in self.callees(node, context) {
            if let Callee::Library(call) = callee {
                actions.extend(self.actions_of_call(&call));
                actions.extend(self.run_by_callback(&call));
            }
        }
        actions
    }

    fn actions_of_call(&mut self, call: &Rc<Library>) -> Vec<Action> {
        let (program, context, effects) = (self.program, call.context, call.effects);
        let (all, positional) = (
            program.call_parts(call.node).1,
            program.positional(call.node),
        );
        let first = &positional[..positional.len().min(1)];
        if effects.has_any(&[Sends, OpensSocket]) {
            let mut content = self.sources(all, context);
            for client in call.calls().skip(1).filter(|it| it.effects.has(Connects)) {
                content.extend(self.sources_in_client(client));
            }
            return self.send(content, call);
        }
        if effects.has(Runs) {
            let input = self.input_of(call);
            return self.run_command(call, input).actions;
        }
        if effects.has(Evaluates) {
            let code = if call.name.starts_with("Function") || call.last_name() == "constructor" {
                positional
            } else {
                first
            };
            return self.evaluate(code, call);
        }
        if effects.has_any(&[RunsFile, Imports]) {
            let is_named_first = call.last_name() == "spec_from_file_location";
            return self.load(
                if is_named_first {
                    positional.get(1..).unwrap_or_default()
                } else {
                    first
                },
                call,
            );
        }
        if effects.has(LooksUp) {
            let names = self.resolve_all(first, context);
            let names = self.spell_values(&names);
            let addresses: Vec<_> = names.iter().filter_map(|it| address_of_host(it)).collect();
            return action::sent(self.sources(first, context), &addresses);
        }
        if effects.has(Redirects) {
            return action::run(self.sources(first, context), &FlowSink::Shell);
        }
        if effects.has_any(&[WritesFile, OpensFile, CopiesFile, SavesDownload]) {
            return self.save(call);
        }
        self.pass_to_handle(call)
    }

    fn send(&mut self, content: Vec<Traced>, call: &Rc<Library>) -> Vec<Action> {
        if !content.iter().any(Traced::is_private) {
            return Vec::new();
        }
        action::sent(content, &self.addresses(call))
    }

    fn evaluate(&mut self, code: &[NodeId], call: &Library) -> Vec<Action> {
        let program = self.program;
        let sources = self.sources(code, call.context);
        let mut actions = action::run(sources, &FlowSink::Run);
        let language = program[program.file_of_node(call.node)].language.name();
        let Some(&last) = code.last() else {
            return actions;
        };
        let values = self.resolve(last, call.context);
        let texts = self
            .spell_values(&values)
            .into_iter()
            .filter(|it| is_exact(it));
        actions.extend(texts.map(|text| Action::Interprets(language, text)));
        // What is read from a file and evaluated is that file being run.
        let calls = values
            .iter()
            .filter_map(Value::as_library)
            .flat_map(Library::calls);
        for reader in calls.filter(|it| it.effects.has(ReadsFile)) {
            let paths = self.paths_of(reader).into_iter();
            actions.extend(paths.map(|path| Action::Starts(path, Vec::new())));
        }
        actions
    }

    /// A module is loaded by its path, or from an address that holds its code.
    fn load(&mut self, name: &[NodeId], call: &Library) -> Vec<Action> {
        let values = self.resolve_all(name, call.context);
        let mut actions = Vec::new();
        for path in self.spell_values(&values) {
            if path.starts_with("data:") {
                let mut code = self.sources(name, call.context);
                if is_exact(&path) && path.contains(";base64,") {
                    code.push(Traced::new(
                        FlowSource::Decoded,
                        self.program.location_of(call.node),
                    ));
                }
                actions.extend(action::run(code, &FlowSink::Run));
            } else if call.effects.has(RunsFile) || path.contains(['/', '\\']) {
                // A worker may be given its code, in place of a path.
                if call.last_name() == "Worker" && path.chars().all(is_hole) {
                    let mut code = self.sources(name, call.context);
                    code.retain(|it| matches!(it.source, FlowSource::Download(_)));
                    actions.extend(action::run(code, &FlowSink::Run));
                }
                actions.push(Action::Starts(path, Vec::new()));
            }
        }
        actions
    }

    /// `.then(eval)`, `socket.on('data', exec)`
    fn run_by_callback(&mut self, call: &Rc<Library>) -> Vec<Action> {
        if !is_listed("on once then", call.last_name()) {
            return Vec::new();
        }
        let callbacks = self.resolve_all(self.program.positional(call.node), call.context);
        let mut libraries = callbacks.iter().filter_map(Value::as_library);
        match call
            .receiver()
            .filter(|_| libraries.any(|it| it.runs_its_argument()))
        {
            Some(receiver) => action::run(self.sources_of(receiver), &FlowSink::Run),
            None => Vec::new(),
        }
    }

    fn paths_of(&mut self, call: &Library) -> Vec<String> {
        if call.last_name() == "NamedTemporaryFile" {
            return Vec::new();
        }
        // Rust's `OpenOptions` is a receiver, and no path.
        let input = match self.program.positional(call.node) {
            [path, ..] if call.name.contains("OpenOptions") => self.resolve(*path, call.context),
            _ => self.first_input(call),
        };
        self.spell_values(&input)
    }

    fn save(&mut self, call: &Rc<Library>) -> Vec<Action> {
        let (context, positional) = (call.context, self.program.positional(call.node));
        let is_method = self.receiver_of(call).is_some();
        let (paths, content) = match *positional {
            [_, target, ..] if call.effects.has(SavesDownload) => {
                let from = self.program.location_of(call.node);
                let addresses = self.addresses(call).into_iter();
                let content =
                    addresses.map(|it| Traced::new(FlowSource::Download(it), from.clone()));
                (self.spell(target, context), content.collect())
            }
            [_, target, ..] if call.effects.has(CopiesFile) => {
                (self.spell(target, context), Vec::new())
            }
            _ if call.effects.has(WritesFile) => {
                let content = positional.get(usize::from(!is_method)).copied();
                (
                    self.paths_of(call),
                    self.sources(content.as_slice(), context),
                )
            }
            _ if call.effects.has(OpensFile) && self.opens_for_writing(call) => {
                (self.paths_of(call), Vec::new())
            }
            _ => return Vec::new(),
        };
        let saves = paths
            .into_iter()
            .map(|path| Action::Saves(path, content.clone()));
        saves.collect()
    }

    fn opens_for_writing(&mut self, call: &Library) -> bool {
        if !call.effects.has(ReadsFile) {
            return true;
        }
        let program = self.program;
        let position = usize::from(self.receiver_of(call).is_none());
        let mode = program.field_among(program.call_parts(call.node).1, &["mode"]);
        let mode = mode.or(program.positional(call.node).get(position).copied());
        let modes = mode
            .map(|it| self.spell(it, call.context))
            .unwrap_or_default();
        modes.iter().any(|mode| mode.contains(['w', 'a', 'x', '+']))
    }

    /// `handle.write(content)`, `content.pipe(handle)`, and the like.
    fn pass_to_handle(&mut self, call: &Rc<Library>) -> Vec<Action> {
        let (context, positional) = (call.context, self.program.positional(call.node));
        let mut inputs = Vec::from_iter(self.receiver_of(call).map(|it| vec![it]));
        for &argument in positional {
            let values = self.resolve(argument, context);
            if values.iter().all(|it| self.as_function(it).is_none()) {
                inputs.push(values);
            }
        }
        if inputs.len() < 2 {
            return Vec::new();
        }
        let target = match call.effects.has(Pipes) {
            true if call.last_name().contains("pipe") => inputs.remove(inputs.len() - 1),
            true => inputs.remove(1),
            false => inputs.remove(0),
        };
        self.write(&inputs.concat(), &target)
    }

    pub(super) fn write(&mut self, content: &[Value], targets: &[Value]) -> Vec<Action> {
        let mut actions = Vec::new();
        for target in targets.iter().filter_map(Value::as_library) {
            let Some(handle) = target.calls().find(|it| it.effects.has_any(HANDLES)) else {
                continue;
            };
            let content: Vec<_> = content.iter().flat_map(|it| self.sources_of(it)).collect();
            if content.is_empty() {
                continue;
            }
            if handle.effects.has_any(NETWORK) {
                actions.extend(self.send(content, handle));
            } else if handle.effects.has(Runs) {
                actions.extend(self.run_command(handle, content).actions);
            } else {
                let mut paths = self.paths_of(handle);
                if paths.is_empty() {
                    // A temporary file, which the code knows by its `name`.
                    paths = self.spell_values(&[Value::Library(Rc::clone(handle))]);
                }
                actions.extend(
                    paths
                        .into_iter()
                        .map(|it| Action::Saves(it, content.clone())),
                );
            }
        }
        actions
    }

    /// `command.Stdin = connection`
    pub(super) fn actions_of_assignment(&mut self, target: NodeId, value: NodeId) -> Vec<Action> {
        let Node::Member(object, _) = self.program[target] else {
            return Vec::new();
        };
        let (content, targets) = (
            self.resolve(value, Context::ANY),
            self.resolve(object, Context::ANY),
        );
        self.write(&content, &targets)
    }

    fn input_of(&mut self, call: &Library) -> Vec<Traced> {
        let program = self.program;
        let all = program.call_parts(call.node).1;
        if call.last_name() == "stdin" {
            return self.sources(all, call.context);
        }
        let mut input = self.sources(
            program.field_among(all, INPUT_KEYS).as_slice(),
            call.context,
        );
        for options in self.resolve_all(program.positional(call.node), call.context) {
            for key in INPUT_KEYS
                .iter()
                .filter(|_| matches!(options, Value::Code(..)))
            {
                for value in self.own_member(&options, key, call.node) {
                    input.extend(self.sources_of(&value));
                }
            }
        }
        input
    }

    /// Reads the command as it is written, and again with what it decodes.
    pub(super) fn run_command(&mut self, call: &Rc<Library>, input: Vec<Traced>) -> Ran {
        self.deeper(|tracer| {
            let decoded = tracer.words_of(call);
            let outer = std::mem::replace(&mut tracer.spells_decoded, false);
            let written = tracer.words_of(call);
            tracer.spells_decoded = outer;
            let mut ran = Ran::default();
            for words in [Some(&written), (decoded != written).then_some(&decoded)]
                .into_iter()
                .flatten()
            {
                let options = words.iter().map(Vec::len).max().unwrap_or_default();
                for option in 0..options.min(COMMAND_OPTIONS) {
                    let word = |texts: &Vec<String>| texts.get(option).or(texts.last()).cloned();
                    let words: Vec<_> = words
                        .iter()
                        .map(|it| word(it).unwrap_or(GAP.into()))
                        .collect();
                    ran.extend(tracer.run_words(&words, call.node, input.clone()));
                }
            }
            ran
        })
    }

    /// The spellings of each word, through all the calls that build the command.
    fn words_of(&mut self, call: &Rc<Library>) -> Vec<Vec<String>> {
        let builders = call
            .calls()
            .filter(|it| it.effects.has(Runs) && it.last_name() != "stdin");
        let mut words = Vec::new();
        for builder in builders.collect::<Vec<_>>().into_iter().rev() {
            let skipped = usize::from(is_listed(TAKE_A_MODE_FIRST, builder.last_name()));
            let keyword = self
                .program
                .field_among(self.program.call_parts(builder.node).1, &["args"]);
            for &argument in self
                .program
                .positional(builder.node)
                .iter()
                .skip(skipped)
                .chain(&keyword)
            {
                let values = self.resolve(argument, builder.context);
                let is_word = |it: &Value| !self.is_record(it) && self.as_function(it).is_none();
                if values.iter().all(is_word) {
                    let items = self.spell_items(&values);
                    words.extend(items.unwrap_or_else(|| vec![self.spell_values(&values)]));
                }
            }
        }
        if let Some(first) = words.first_mut() {
            fill_in_program(first);
        }
        words
    }

    fn run_words(&mut self, words: &[String], call: NodeId, input: Vec<Traced>) -> Ran {
        let mut holes = HashMap::new();
        for hole in words
            .iter()
            .flat_map(|it| it.chars())
            .filter(|&it| is_hole(it))
        {
            if let Some(value) = self
                .value_behind(hole)
                .filter(|_| !holes.contains_key(&hole))
            {
                holes.insert(hole, self.sources_of(&value));
            }
        }
        self.spend(words.iter().map(String::len).sum::<usize>() / 8);
        Shell::at(self.program.location_of(call), holes).run_words(words, input)
    }
}
