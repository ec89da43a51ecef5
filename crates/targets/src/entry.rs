//! One entry of a client's configuration: what it runs, or connects to.

use mcp_vet_engine::{Subject, UnfollowedKind, say};
use serde_json::Value;

use crate::config::members;
use crate::launch::arguments::lists;
use crate::launch::shell::{self, Dialect};
use crate::launch::{self, Started, Surroundings, places};
use crate::setup::Entry;
use crate::{endpoint, server_json, shown};

const COMMAND_KEYS: &str = "command cmd";
const URL_KEYS: &str = "url serverUrl httpUrl uri baseUrl";
const VARIABLE_KEYS: &str = "env envs environment";
const HEADER_KEYS: &str = "headers http_headers";
const FOLDER_KEYS: &str = "cwd workingDirectory working_directory";
/// A command that the client runs besides the server.
const SCRIPT_KEYS: &str = "headersHelper";
/// Some clients keep the launch details one level down.
const DETAIL_KEYS: [&str; 3] = ["transport", "config", "server"];
const BUNDLE_FOLDER: &str = "${__dirname}";
/// These describe an entry, so an approval does not mind them either.
const REMARKS: &str = "name id title displayName display_name description note notes comment icon \
    type transportType transport source _* $* //* #*";
/// These cannot change what runs.
const HARMLESS_KEYS: &str = "enabled disabled isActive active required bundled version gallery \
    tags category author homepage repository license provider registry logoUrl metadata dev \
    *imeout* timeout* autoApprove alwaysAllow auto_approve trust default_tools_approval_mode \
    *Tools *_tools tools prompts resources roots inputs envFile env_file env_keys env_vars \
    env_http_headers bearer_token_env_var apiKey auth oauth* scopes authProviderType target* \
    requestInit requestOptions sandbox sandboxEnabled stderr encoding* restart lifecycle \
    watchPaths instructions serverInstructions";

pub(crate) fn is_entry(value: &Value) -> bool {
    launches(details(value))
}

fn details(entry: &Value) -> &Value {
    let below = DETAIL_KEYS.iter().map(|key| &entry[key]);
    [entry]
        .into_iter()
        .chain(below)
        .find(|value| launches(value))
        .unwrap_or(entry)
}

pub(crate) fn launches(entry: &Value) -> bool {
    let is_command = |value: &Value| is_text(value) || value.is_array() || is_text(&value["path"]);
    COMMAND_KEYS.split(' ').any(|key| is_command(&entry[key]))
        || URL_KEYS.split(' ').any(|key| is_text(&entry[key]))
}

fn is_text(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.is_empty())
}

/// What one entry runs or connects to. A script can start several servers.
pub(crate) fn subjects(key: Option<&str>, value: &Value) -> Vec<Subject> {
    if !is_entry(value)
        && let Some(declared) = server_json::read(value)
    {
        return vec![crate::without_secrets(declared)];
    }
    let (entry, started) = follow(value, Surroundings::default());
    let found = entry.subjects(&with_a_result(started));
    named(key.or(value["name"].as_str()), found)
}

/// The packages that a bundle's `mcp_config` starts, on any platform, besides the bundle's own code.
pub fn launched_by_bundle(configuration: &Value) -> Subject {
    let mut common = configuration.as_object().cloned().unwrap_or_default();
    let overrides = common
        .shift_remove("platform_overrides")
        .unwrap_or_default();
    if let Some(Value::Object(variables)) = common.get_mut("env") {
        variables.retain(|_, value| !text_of(value).starts_with(BUNDLE_FOLDER));
    }
    let on_platform = members(&overrides).map(|(_, it)| {
        let it = it.as_object().cloned().unwrap_or_default();
        common.clone().into_iter().chain(it).collect()
    });
    let surroundings = Surroundings::around_own_code();
    let all = on_platform.chain([common.clone()]);
    let started = all.map(|it| follow(&Value::Object(it), surroundings.clone()).1);
    started.collect::<Started>().beside(None)
}

/// The keys of an entry, sorted by what they do.
#[derive(Default)]
struct Keys<'e> {
    commands: Vec<&'e Value>,
    arguments: Vec<String>,
    urls: Vec<&'e str>,
    scripts: Vec<&'e str>,
    unknown: Vec<&'e str>,
    entry: Entry<'e>,
}

impl<'e> Keys<'e> {
    fn read(&mut self, holder: &'e Value, surroundings: &mut Surroundings) {
        for (key, value) in members(holder).filter_map(|(key, value)| Some((key?, value))) {
            let (is, text) = (|list| lists(list, key), value.as_str());
            match (value, text) {
                (Value::Null, _) | (_, Some("")) => {}
                (Value::Object(_), _) if is(COMMAND_KEYS) || DETAIL_KEYS.contains(&key) => {
                    self.read(value, surroundings);
                }
                _ if is(COMMAND_KEYS) || key == "path" && holder["command"].is_null() => {
                    self.commands.push(value);
                }
                (Value::Array(_) | Value::String(_), _) if key == "args" => {
                    self.arguments.extend(words(value));
                }
                (_, Some(url)) if is(URL_KEYS) => self.urls.push(url),
                (Value::Object(_) | Value::Array(_), _) if is(VARIABLE_KEYS) || is(HEADER_KEYS) => {
                    for (name, value) in settings(value) {
                        if is(VARIABLE_KEYS) {
                            surroundings.variables.set(&name, &value);
                        }
                        self.entry.variables.push((name, value));
                    }
                }
                _ if is(REMARKS) => {}
                _ => {
                    self.entry.keys.push((key, value));
                    match text {
                        Some(folder) if is(FOLDER_KEYS) => {
                            surroundings.folder = Some(folder.into())
                        }
                        Some(script) if is(SCRIPT_KEYS) => self.scripts.push(script),
                        _ if is(HARMLESS_KEYS) || key != "shell" && names_nothing(value) => {}
                        _ => self.unknown.push(key),
                    }
                }
            }
        }
    }
}

/// A switch, a number or an empty list cannot name any code.
fn names_nothing(value: &Value) -> bool {
    !value.is_string() && members(value).next().is_none()
}

fn follow(value: &Value, mut surroundings: Surroundings) -> (Entry<'_>, Started) {
    let mut keys = Keys::default();
    keys.read(value, &mut surroundings);
    let (mut entry, mut started) = (keys.entry, Started::default());
    // Where there are several commands or addresses, which a client takes is its own affair.
    for command in keys.commands {
        let start = match command.as_str() {
            Some(program) => vec![program.to_owned()],
            None => words(command),
        };
        let line = [start, keys.arguments.clone()].concat();
        started = started.and(launched(&surroundings, &line));
        entry.words.extend(line);
    }
    for url in keys.urls {
        started = started.and(connected(url));
        entry.words.push(url.to_owned());
    }
    for script in keys.scripts {
        started = started.and(surroundings.script(script, Dialect::Posix));
    }
    let unknown = keys.unknown.into_iter();
    let unknown = unknown.map(|key| shown::unfollowed(UnfollowedKind::Key, key));
    (entry, started.and(unknown.collect::<Vec<_>>()))
}

pub(crate) fn connected(url: &str) -> Started {
    match endpoint::subject(url) {
        Some(server) => {
            let shown = server.endpoints[0].clone();
            Started::from(server).showing(url, &shown)
        }
        None => Started::unfollowed(UnfollowedKind::Key, "url"),
    }
}

/// The first word is a path, which may have spaces, or else the start of a whole line.
pub(crate) fn launched(surroundings: &Surroundings, line: &[String]) -> Started {
    let Some((program, arguments)) = line.split_first() else {
        return Started::default();
    };
    let first_word = program.split_whitespace().next().unwrap_or_default();
    let is_line = program.contains(' ')
        && (!places::is_path(program) || launch::is_known(first_word) || program.contains(" -"));
    if is_line {
        let script = format!("{program} {}", shell_words::join(arguments));
        surroundings.script(&script, Dialect::Pasted)
    } else {
        surroundings.clone().command(line)
    }
}

fn text_of(value: &Value) -> String {
    let text = value.as_str();
    text.map_or_else(|| value.to_string(), str::to_owned)
}

fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().map(text_of).collect(),
        // Some clients store the list as JSON within a string.
        Value::String(line) => serde_json::from_str(line).unwrap_or_else(|_| shell::words(line)),
        _ => Vec::new(),
    }
}

/// Names and values: an object, or a list of `NAME=value` or of `{name, value}`.
fn settings(holder: &Value) -> impl Iterator<Item = (String, String)> {
    members(holder).filter_map(|(name, value)| match (name, value.as_str()) {
        (Some(name), _) => Some((name.to_owned(), text_of(value))),
        (None, Some(pair)) => {
            let (name, value) = pair.split_once(['=', ':'])?;
            Some((name.to_owned(), value.to_owned()))
        }
        (None, None) => Some((value["name"].as_str()?.to_owned(), text_of(&value["value"]))),
    })
}

/// An entry gets a result even if it starts nothing.
pub(crate) fn with_a_result(mut started: Started) -> Started {
    if started.servers.is_empty() && started.unfollowed.is_empty() {
        started.reason = Some(say::unsupported_entry());
    }
    started
}

/// Gives the servers of one entry its name.
pub(crate) fn named(name: Option<&str>, mut found: Vec<Subject>) -> Vec<Subject> {
    let name = name.map(shown::title);
    found.iter_mut().for_each(|it| it.name.clone_from(&name));
    found
}
