//! The servers in a client's configuration, whichever client it is. No entry is passed over: one
//! that makes no sense is kept, with that as the reason why it is not checked.

use mcp_vet_engine::Subject;
use mcp_vet_engine::say;
use serde_json::Value;

use crate::launch::{self, Surroundings};
use crate::lossless::original_key;
use crate::server_json;
use crate::{endpoint, secrets, setup, shell, word};

/// Under these keys, every entry is a server.
const SERVER_KEYS: [&str; 4] = [
    "mcpServers",
    "mcp_servers",
    "mcp.servers",
    "context_servers",
];
/// These hold servers in some files, and other things in others.
const POSSIBLE_SERVER_KEYS: [&str; 3] = ["servers", "mcp", "extensions"];
const URL_KEYS: [&str; 5] = ["url", "serverUrl", "httpUrl", "uri", "baseUrl"];
const VARIABLE_KEYS: [&str; 3] = ["env", "envs", "environment"];
const HEADER_KEYS: [&str; 2] = ["headers", "http_headers"];
/// Some clients keep the launch details one level down.
const DETAIL_KEYS: [&str; 3] = ["transport", "config", "server"];
/// Goose's extensions that are part of Goose.
const BUILT_IN: [&str; 3] = ["builtin", "platform", "frontend"];
const SEARCH_DEPTH: usize = 10;
const NAME_CHARS: usize = 100;

pub(crate) fn servers(document: &Value) -> Vec<Subject> {
    let mut found = Vec::new();
    search(document, SEARCH_DEPTH, &mut found);
    if !found.is_empty() {
        return found;
    }
    // A fragment: one entry, or entries without the key above them.
    let entries = members(document)
        .filter(|(_, value)| is_entry(value))
        .count();
    if launches(document) || (is_entry(document) && entries == 1) {
        return entry(None, document);
    }
    for (name, value) in members(document) {
        match (name, value) {
            (None, Value::String(target)) => {
                found.extend(word::resolve(target).and_then(Result::ok))
            }
            // The `url` of a `package.json`'s author or repository is no server.
            (Some("repository" | "bugs" | "author" | "funding" | "license"), _) => {}
            _ if is_server(value) => found.extend(entry(name, value)),
            _ => {}
        }
    }
    found
}

fn members(value: &Value) -> impl Iterator<Item = (Option<&str>, &Value)> {
    let named = value.as_object().into_iter().flatten();
    let listed = value.as_array().into_iter().flatten();
    named
        .map(|(key, value)| (Some(original_key(key)), value))
        .chain(listed.map(|value| (None, value)))
}

fn search(value: &Value, depth: usize, found: &mut Vec<Subject>) {
    for (key, child) in members(value).filter(|_| depth > 0) {
        match key {
            Some("env" | "headers" | "inputSchema" | "outputSchema") => {}
            Some(key) if is_list_of_servers(key, child) => {
                let entries = members(child).filter(|(name, value)| !is_no_server(*name, value));
                found.extend(entries.flat_map(|(name, value)| entry(name, value)));
            }
            _ => search(child, depth - 1, found),
        }
    }
}

fn is_list_of_servers(key: &str, value: &Value) -> bool {
    // In `"mcp": {"servers": {"server": …}}` the list is the inner one.
    let has_inner_list = || members(&value["servers"]).any(|(_, inner)| is_server(inner));
    let holds_servers = || members(value).any(|(_, inner)| is_server(inner)) && !has_inner_list();
    let is_certain = SERVER_KEYS.contains(&key) || key.ends_with(".mcpServers");
    !launches(value) && (is_certain || (POSSIBLE_SERVER_KEYS.contains(&key) && holds_servers()))
}

/// A comment or a setting among the entries, or a part of the client.
fn is_no_server(name: Option<&str>, value: &Value) -> bool {
    match value {
        Value::Object(_) => value["type"]
            .as_str()
            .is_some_and(|kind| BUILT_IN.contains(&kind)),
        Value::String(_) => name.is_some_and(|name| name.starts_with(['_', '$', '/', '#'])),
        Value::Array(items) => items.is_empty(),
        Value::Null => false,
        Value::Bool(_) | Value::Number(_) => true,
    }
}

fn details(entry: &Value) -> &Value {
    let below = DETAIL_KEYS.iter().map(|key| &entry[key]);
    [entry]
        .into_iter()
        .chain(below)
        .find(|value| launches(value))
        .unwrap_or(entry)
}

fn launches(entry: &Value) -> bool {
    let command = command_of(entry);
    command.is_string() || command.is_array() || command["path"].is_string() || url(entry).is_some()
}

fn command_of(entry: &Value) -> &Value {
    let command = entry.get("command").or(entry.get("cmd"));
    command
        .filter(|command| *command != "")
        .unwrap_or(&Value::Null)
}

fn url(entry: &Value) -> Option<&str> {
    URL_KEYS
        .iter()
        .filter_map(|key| entry[key].as_str())
        .find(|url| !url.is_empty())
}

fn is_entry(value: &Value) -> bool {
    launches(details(value))
}

fn is_server(value: &Value) -> bool {
    is_entry(value) || server_json::read(value).is_some()
}

fn words(value: &Value) -> Vec<String> {
    let word = |item: &Value| {
        item.as_str()
            .map_or_else(|| item.to_string(), str::to_owned)
    };
    match value {
        Value::Array(items) => items.iter().map(word).collect(),
        // Some clients store the list as JSON within a string.
        Value::String(line) => serde_json::from_str(line).unwrap_or_else(|_| shell::words(line)),
        _ => Vec::new(),
    }
}

/// What one entry runs or connects to. A script can start several servers.
pub(crate) fn entry(key: Option<&str>, value: &Value) -> Vec<Subject> {
    if !is_entry(value)
        && let Some(declared) = server_json::read(value)
    {
        return vec![crate::without_secrets(declared)];
    }
    let own = details(value);
    let command = command_of(own);
    let holder = if command.is_object() { command } else { own };
    let mut surroundings = Surroundings::default();
    surroundings.variables = settings(holder, &VARIABLE_KEYS);
    let arguments = words(&holder["args"]);
    let program = command.as_str().or(command["path"].as_str());
    let mut found = match program {
        Some(program) => launched(&surroundings, program, arguments.clone()),
        None => surroundings.command(&[words(command), arguments.clone()].concat()),
    };
    // Which of the two a client takes is its own affair.
    let endpoint = url(own).and_then(endpoint::clean_private);
    found.extend(endpoint.map(|url| Subject {
        endpoints: vec![url],
        ..Subject::default()
    }));

    let mut found = named(key.or(value["name"].as_str()), found);
    let start = program.map_or_else(|| words(command), |program| vec![program.to_owned()]);
    let line = [
        start,
        arguments,
        Vec::from_iter(url(own).map(str::to_owned)),
    ]
    .concat();
    let variables = [surroundings.variables, settings(own, &HEADER_KEYS)].concat();
    setup::attach(&mut found, &line, &variables, value);
    found
}

/// The names and values under these keys.
fn settings(holder: &Value, keys: &[&str]) -> Vec<(String, String)> {
    let all = keys.iter().flat_map(|key| members(&holder[key]));
    all.filter_map(|(name, value)| Some((name?.to_owned(), value.as_str()?.to_owned())))
        .collect()
}

/// `program` is a path, which may have spaces, or else the start of a whole line.
pub(crate) fn launched(
    surroundings: &Surroundings,
    program: &str,
    arguments: Vec<String>,
) -> Vec<Subject> {
    let first_word = program.split_whitespace().next().unwrap_or_default();
    let is_line = program.contains(' ')
        && (!shell::is_path(program) || launch::is_known(first_word) || program.contains(" -"));
    if is_line {
        surroundings.script(&format!("{program} {}", shell_words::join(arguments)))
    } else {
        surroundings.command(&[vec![program.to_owned()], arguments].concat())
    }
}

/// Gives the servers of one entry its name, and the entry a result even if it starts none.
pub(crate) fn named(name: Option<&str>, mut found: Vec<Subject>) -> Vec<Subject> {
    if found.is_empty() {
        found.push(launch::unsupported(say::unsupported_entry()));
    }
    let name = name.map(plain_name);
    found
        .into_iter()
        .map(|subject| Subject {
            name: name.clone(),
            ..subject
        })
        .collect()
}

/// People name entries after their URLs, keys and all.
pub(crate) fn plain_name(name: &str) -> String {
    let name = endpoint::clean_private(name).unwrap_or_else(|| name.to_owned());
    let before_any_value = name.split(['?', '=']).next().unwrap_or_default();
    secrets::mask(before_any_value)
        .chars()
        .take(NAME_CHARS)
        .collect()
}
