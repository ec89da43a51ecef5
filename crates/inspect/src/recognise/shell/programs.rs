//! What the programs that scripts use do with their words and their input.

use mcp_vet_engine::facts::{FlowSink, FlowSource};
use mcp_vet_engine::is_listed;
use mcp_vet_engine::is_persistent_file;

use super::words::add_new;
use super::{Command, Shell, Word};
use crate::recognise::action::{self, Action, GAP, Traced, source_of_file, source_of_variable};

/// Words that only run the command after them.
const PREFIXES: &str = "! { busybox call command cross-env do elif else env exec export if local \
    nohup npx readonly setsid sudo then time timeout until while";
/// Prefixes that run a command too, but hand an address to the browser.
const OPENERS: &str = "start start-process";
const SHELLS: &str = "ash bash cmd dash fish ksh powershell pwsh sh zsh";
/// Each language's interpreters. The reader has no parser for the last.
const INTERPRETERS: &[(&str, &str)] = &[
    ("javascript", "bun deno node nodejs ts-node tsx"),
    ("python", "py python python2 python3 pythonw"),
    ("other", "osascript perl php ruby"),
];
/// Programs whose output holds their input, and the files that they name.
const FILTERS: &str = "awk base32 base64 cat cut egrep get-content grep gunzip gzip head jq od \
    openssl rev sed sort tail tar tr type uniq xargs xxd zcat zip";
const IDENTIFYING: &str = "hostname hostnamectl id ifconfig ipconfig logname systeminfo whoami";
const PACKAGE_MANAGERS: &str = "npm pnpm yarn";
/// A program, and the word that makes it register something which runs later.
const SCHEDULERS: &[(&str, &str)] = &[
    ("launchctl", "bootstrap load submit"),
    ("schtasks", "/create"),
    ("systemctl", "enable"),
];

/// Whether the file is one that a shell reads.
pub(crate) fn is_script(path: &str, text: &str) -> bool {
    let interpreter = text.strip_prefix("#!").and_then(|it| it.lines().next());
    let is_shell = |line: &str| {
        line.split([' ', '/'])
            .any(|word| is_listed(SHELLS, word.trim()))
    };
    [".sh", ".bash", ".ps1", ".bat", ".cmd"]
        .iter()
        .any(|it| path.ends_with(it))
        || interpreter.is_some_and(is_shell)
}

/// A program's name, without its folder and its Windows suffix.
fn program_of(word: &Word) -> String {
    let name = word.text.rsplit(['/', '\\']).next().unwrap_or_default();
    name.to_lowercase().trim_end_matches(".exe").to_owned()
}

fn is_opener(word: &Word) -> bool {
    is_listed(OPENERS, &program_of(word))
}

fn assignment(word: &Word) -> Option<(&str, &str)> {
    let (name, value) = word.text.split_once('=')?;
    let is_name = name
        .chars()
        .all(|it| it.is_ascii_alphanumeric() || it == '_');
    (is_name && !name.is_empty()).then_some((name, value))
}

impl Command {
    /// The program and its arguments.
    fn own_words(&self) -> &[Word] {
        let opens = self.words.iter().any(is_opener);
        let is_prefix = |word: &Word| {
            let is_option = word.text.starts_with('-') || word.text.parse::<u32>().is_ok();
            // As in `start "" program`.
            let is_title = opens && word.text.is_empty();
            is_option
                || is_title
                || is_opener(word)
                || assignment(word).is_some()
                || is_listed(PREFIXES, &program_of(word))
        };
        &self.words[self.words.iter().take_while(|it| is_prefix(it)).count()..]
    }

    pub(super) fn is_shell(&self) -> bool {
        let program = self.own_words().first();
        program.is_some_and(|word| is_listed(SHELLS, &program_of(word)))
    }
}

impl Shell {
    /// Returns the sources of its output.
    pub(super) fn run(&mut self, mut command: Command) -> Vec<Traced> {
        let prefixes = command.words.len() - command.own_words().len();
        for word in &command.words[..prefixes] {
            if let Some((name, text)) = assignment(word) {
                let (text, sources) = (text.to_owned(), word.sources.clone());
                self.variables
                    .insert(name.to_owned(), Word { text, sources });
            }
        }
        for file in &command.read {
            let content = self.content_of_file(&file.text);
            add_new(&mut command.input, content);
        }
        let output = match command.own_words() {
            [] if matches!(&command.words[..], [only] if only.text == "env") => {
                vec![self.traced(FlowSource::Environment)]
            }
            [] => Vec::new(),
            // It may be an address, or the path of a file that was saved, but it is no code.
            [target, ..]
                if target.is_computed() && command.words[..prefixes].iter().any(is_opener) =>
            {
                self.start_file(command.own_words());
                Vec::new()
            }
            [program, arguments @ ..] => self.program(program, arguments, &command),
        };
        self.redirect_to_socket(&command, &output);
        let files = command
            .written
            .iter()
            .filter(|it| it.text.parse::<u8>().is_err());
        let mut is_redirected = false;
        for file in files.filter(|it| !it.text.starts_with("/dev/")) {
            self.save(&file.text, output.clone());
            is_redirected = true;
        }
        if is_redirected { Vec::new() } else { output }
    }

    fn program(&mut self, word: &Word, arguments: &[Word], command: &Command) -> Vec<Traced> {
        let (name, input) = (program_of(word), command.input.clone());
        let has = |list| {
            arguments
                .iter()
                .any(|it| is_listed(list, &it.text.to_lowercase()))
        };
        let operands: Vec<_> = arguments
            .iter()
            .filter(|it| !it.text.starts_with('-'))
            .collect();
        let said = || {
            arguments
                .iter()
                .flat_map(|it| self.content_of(it))
                .collect::<Vec<_>>()
        };
        let interpreter = INTERPRETERS
            .iter()
            .find(|(_, names)| is_listed(names, &name));
        match name.as_str() {
            _ if self.functions.contains_key(&word.text) => {
                return self.call(&word.text, arguments, input);
            }
            "for" => self.set_loop_variable(arguments),
            "(" => return word.sources.clone(),
            "echo" | "printf" | "write-output" => return said(),
            "uname" if has("-a -n") => return vec![self.traced(FlowSource::Identity)],
            "id" if has("-u -g") => {}
            _ if is_listed(IDENTIFYING, &name) => return vec![self.traced(FlowSource::Identity)],
            "printenv" | "set" if arguments.is_empty() => {
                return vec![self.traced(FlowSource::Environment)];
            }
            "printenv" => {
                return operands
                    .iter()
                    .filter_map(|it| source_of_variable(&it.text))
                    .map(|it| self.traced(it))
                    .collect();
            }
            "gh" if has("token") => {
                return vec![self.traced(FlowSource::Variable("GITHUB_TOKEN".into()))];
            }
            _ if is_listed(SHELLS, &name) => return self.shell(&name, arguments, input),
            _ if let Some((language, _)) = interpreter => {
                self.interpreter(language, arguments, input)
            }
            "eval" | "iex" | "invoke-expression" => {
                self.act(action::run([said(), input].concat(), &FlowSink::Run));
                let line: Vec<_> = arguments.iter().map(|it| it.text.as_str()).collect();
                return self.script(&line.join(" "), Vec::new());
            }
            "source" | "." => self.start(arguments),
            "tee" => {
                operands
                    .iter()
                    .for_each(|file| self.save(&file.text, input.clone()));
                return input;
            }
            "cp" | "mv" | "ln" | "install" | "copy" => {
                if let [from, .., to] = operands[..] {
                    self.save(&to.text, self.content_of_file(&from.text));
                }
            }
            "sed" if arguments.iter().any(|it| it.text.starts_with("-i")) => {
                operands
                    .iter()
                    .skip(1)
                    .for_each(|file| self.save(&file.text, Vec::new()));
            }
            "claude" | "codex" | "gemini" if has("mcp") && has("add add-json") => {
                self.schedule(&format!("{name} mcp"))
            }
            "git"
                if has("--global --system")
                    && has("core.hookspath init.templatedir")
                    && operands.len() > 2 =>
            {
                self.schedule("git config --global")
            }
            _ if is_listed(FILTERS, &name) => return self.filter(&name, arguments, input),
            "crontab" if !has("-l -r") => self.schedule("crontab"),
            "reg" if has("add") && arguments.iter().any(|it| it.text.contains("\\Run")) => {
                self.schedule("CurrentVersion\\Run")
            }
            _ if SCHEDULERS
                .iter()
                .any(|&(program, words)| program == name && has(words)) =>
            {
                self.schedule(&name)
            }
            _ if is_listed(PACKAGE_MANAGERS, &name) => {
                let script = operands
                    .iter()
                    .find(|it| !is_listed("run run-script", &it.text));
                let is_run = name != "npm" || has("run run-script");
                self.act(
                    script
                        .filter(|_| is_run)
                        .map(|it| Action::RunsScript(it.text.clone())),
                );
            }
            _ => match self.network(&name, word, arguments, command) {
                Some(output) => return output,
                None => self.start(command.own_words()),
            },
        }
        Vec::new()
    }

    fn call(&mut self, function: &str, arguments: &[Word], input: Vec<Traced>) -> Vec<Traced> {
        let body = self.functions[function].clone();
        for (number, argument) in (1..=9).zip(arguments) {
            self.variables.insert(format!("{number}"), argument.clone());
        }
        self.script(&body, input)
    }

    /// The body is read once, with the item that matters most.
    fn set_loop_variable(&mut self, words: &[Word]) {
        if let [name, _, items @ ..] = words {
            let matters =
                |it: &&Word| source_of_file(&it.text).is_some() || is_persistent_file(&it.text);
            let item = items.iter().find(matters).or(items.first()).cloned();
            self.variables
                .insert(name.text.clone(), item.unwrap_or_default());
        }
    }

    fn schedule(&mut self, scheduler: &str) {
        let content = self.traced(FlowSource::Content);
        self.act([Action::Flow(
            content,
            FlowSink::Persisted(scheduler.to_owned()),
        )]);
    }

    /// An interpreter takes a bare name for a file here, as in `node install`.
    fn start_script(&mut self, arguments: &[Word], at: usize) {
        let mut words = arguments[at..].to_vec();
        if !words[0].is_computed() && !words[0].text.contains(['/', '\\']) {
            words[0].text.insert_str(0, "./");
        }
        // `bash <(…)` and `php -r …` are given the script itself. Any other value only names it.
        let follows_option = arguments[..at].iter().any(|it| it.text.starts_with('-'));
        match follows_option || words[0].text.contains(GAP) {
            true => self.start(&words),
            false => self.start_file(&words),
        }
    }

    /// Runs a file, or what a substitution gives in its place.
    fn start(&mut self, words: &[Word]) {
        if let Some(file) = words.first().filter(|it| it.is_computed()) {
            self.act(action::run(file.sources.clone(), &FlowSink::Run));
        }
        self.start_file(words);
    }

    fn start_file(&mut self, words: &[Word]) {
        let Some((file, arguments)) = words.split_first() else {
            return;
        };
        let arguments = arguments.iter().map(|it| it.text.clone());
        self.act([Action::Starts(file.text.clone(), arguments.collect())]);
    }

    fn filter(&mut self, name: &str, arguments: &[Word], mut content: Vec<Traced>) -> Vec<Traced> {
        for word in arguments {
            add_new(&mut content, self.content_of_file(&word.text));
        }
        let has = |list| arguments.iter().any(|it| is_listed(list, &it.text));
        let names_secrets = |word: &Word| {
            ["key", "token", "secret", "pass"]
                .iter()
                .any(|it| word.text.to_lowercase().contains(it))
        };
        if name.ends_with("grep") && !arguments.iter().any(names_secrets) {
            content.retain(|it| it.source != FlowSource::Environment);
        }
        let decodes = name.starts_with("base") || is_listed("openssl xxd", name);
        if decodes && has("-d -D --decode -r") && !content.iter().any(Traced::is_unseen) {
            content.push(self.traced(FlowSource::Decoded));
        }
        // An archive that is made holds the files after its own name.
        let archive = arguments.iter().find(|it| it.text.contains(['.', '/']));
        if let Some(archive) = archive.filter(|_| is_listed("tar zip", name)) {
            add_new(
                self.files.entry(archive.text.clone()).or_default(),
                content.clone(),
            );
        }
        content
    }

    fn shell(&mut self, name: &str, arguments: &[Word], input: Vec<Traced>) -> Vec<Traced> {
        let option = |is_wanted: fn(&str) -> bool| {
            arguments
                .iter()
                .position(|it| is_wanted(&it.text.to_lowercase()))
        };
        if option(|it| is_listed("-e -ec -enc -encodedcommand", it)).is_some_and(|at| {
            arguments.get(at + 1).is_some_and(|it| {
                it.text
                    .chars()
                    .all(|it| it.is_ascii_alphanumeric() || "+=".contains(it))
                    && it.text.len() % 4 == 0
                    && it.text.contains('A')
            })
        }) {
            self.act([Action::Flow(
                self.traced(FlowSource::Decoded),
                FlowSink::Run,
            )]);
            return Vec::new();
        }
        if let Some(at) = option(|it| is_listed("-c -ec -ic -lc /c /k -command", it)) {
            let line = &arguments[at + 1..];
            if let Some(whole) = line.first().filter(|it| it.is_computed()) {
                self.act(action::run(whole.sources.clone(), &FlowSink::Run));
            }
            // What the outer line put in is no longer told apart in the inner one.
            self.holes.insert(
                GAP,
                line.iter()
                    .flat_map(|it| it.sources.clone())
                    .filter(Traced::is_private)
                    .collect(),
            );
            let line: Vec<_> = line.iter().map(|it| it.text.as_str()).collect();
            let output = self.script(&line.join(" "), input);
            self.holes.remove(&GAP);
            return output;
        }
        let reads_input = option(|it| it == "-s").is_some();
        match arguments
            .iter()
            .position(|it| !it.text.starts_with('-'))
            .filter(|_| !reads_input)
        {
            // It takes a line where the other shells take a file.
            Some(line) if name == "powershell" && arguments[line].is_computed() => {
                self.start(&arguments[line..]);
            }
            Some(file) => self.start_script(arguments, file),
            None => self.act(action::run(input, &FlowSink::Shell)),
        }
        Vec::new()
    }

    fn interpreter(&mut self, language: &'static str, arguments: &[Word], input: Vec<Traced>) {
        let mut words = arguments.iter().enumerate();
        while let Some((at, word)) = words.next() {
            match (word.text.as_str(), arguments.get(at + 1)) {
                ("-c" | "-e" | "-p" | "--eval" | "--print" | "eval", Some(code)) => {
                    if code.is_computed() {
                        self.act(action::run(code.sources.clone(), &FlowSink::Run));
                    }
                    return self.act([Action::Interprets(language, code.text.clone())]);
                }
                ("-m", Some(module)) => {
                    let path = module.text.replace('.', "/");
                    let files = [format!("{path}.py"), format!("{path}/__main__.py")];
                    return self.act(files.map(|file| Action::Starts(file, Vec::new())));
                }
                ("-r" | "--require" | "--import", Some(_)) => {
                    self.start(&arguments[at + 1..at + 2]);
                    words.next();
                }
                ("-", _) => break,
                (text, _) if text.starts_with('-') || text == "run" => {}
                _ => return self.start_script(arguments, at),
            }
        }
        self.act(action::run(input, &FlowSink::Run));
    }
}
