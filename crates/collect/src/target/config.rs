//! The servers in a client's configuration, whichever client it is.

use mcp_vet_engine::internal::Subject;
use mcp_vet_engine::say;
use serde_json::Value;

use super::{command, endpoint};
use crate::server_json;

/// Under these keys, every entry is a server, even one that we cannot make sense of.
const SERVER_KEYS: [&str; 7] = [
    "mcpServers",
    "mcp_servers",
    "mcp.servers",
    "context_servers",
    "servers",
    "mcp",
    "extensions",
];
const URL_KEYS: [&str; 5] = ["url", "serverUrl", "httpUrl", "uri", "baseUrl"];
/// Goose's extensions that are part of Goose.
const BUILT_IN: [&str; 3] = ["builtin", "platform", "frontend"];
const SEARCH_DEPTH: usize = 5;

pub(super) fn servers(document: &Value) -> Vec<Subject> {
    let mut found = Vec::new();
    search(document, SEARCH_DEPTH, &mut found);
    if !found.is_empty() {
        return found;
    }
    // A fragment: one entry, or entries without the key above them.
    if is_entry(document) {
        return vec![entry(None, document)];
    }
    let member =
        |(name, value): (Option<&str>, &Value)| match value.as_str().filter(|_| name.is_none()) {
            Some(target) => super::word::resolve(target)?.ok(),
            None => server_json::read(value)
                .or_else(|| is_named_entry(name, value).then(|| entry(name, value))),
        };
    members(document).filter_map(member).collect()
}

fn members(value: &Value) -> impl Iterator<Item = (Option<&str>, &Value)> {
    let named = value
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, value)| (Some(name.as_str()), value));
    named.chain(
        value
            .as_array()
            .into_iter()
            .flatten()
            .map(|value| (None, value)),
    )
}

fn search(value: &Value, depth: usize, found: &mut Vec<Subject>) {
    for (key, child) in members(value).filter(|_| depth > 0) {
        let is_container =
            key.is_some_and(|key| SERVER_KEYS.contains(&key) || key.ends_with(".mcpServers"));
        let is_certain = key.is_some_and(|key| key.contains("ervers") && key != "servers");
        let holds_servers = || {
            members(child).any(|(_, value)| is_entry(value) || server_json::read(value).is_some())
        };
        if is_container && !is_entry(child) && (is_certain || holds_servers()) {
            let is_built_in = |value: &Value| {
                value["type"]
                    .as_str()
                    .is_some_and(|kind| BUILT_IN.contains(&kind))
            };
            let servers =
                members(child).filter(|(_, value)| value.is_object() && !is_built_in(value));
            found.extend(servers.map(|(name, value)| match is_entry(value) {
                true => entry(name, value),
                false => server_json::read(value).unwrap_or_else(|| entry(name, value)),
            }));
        } else if !matches!(
            key,
            Some("env" | "headers" | "inputSchema" | "outputSchema")
        ) {
            search(child, depth - 1, found);
        }
    }
}

/// Some clients keep the launch details one level down.
fn details(entry: &Value) -> &Value {
    ["transport", "config", "server"]
        .iter()
        .map(|key| &entry[key])
        .find(|inner| launches(inner))
        .unwrap_or(entry)
}

fn launches(entry: &Value) -> bool {
    let command = entry.get("command").or(entry.get("cmd"));
    let has_command =
        command.is_some_and(|own| own.is_string() || own.is_array() || own["path"].is_string());
    has_command || url(entry).is_some()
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

/// The `url` of a `package.json`'s author or repository is no server.
fn is_named_entry(name: Option<&str>, value: &Value) -> bool {
    is_entry(value)
        && !matches!(
            name,
            Some("repository" | "bugs" | "author" | "funding" | "license")
        )
}

fn words(value: &Value) -> Vec<String> {
    let word = |item: &Value| {
        item.as_str()
            .map_or_else(|| item.to_string(), str::to_owned)
    };
    match value {
        Value::Array(items) => items.iter().map(word).collect(),
        Value::String(line) => command::split(line),
        _ => Vec::new(),
    }
}

pub(super) fn entry(key: Option<&str>, value: &Value) -> Subject {
    let own = details(value);
    let command = own
        .get("command")
        .or(own.get("cmd"))
        .filter(|command| *command != "")
        .unwrap_or(&Value::Null);
    let (program, arguments) = if command.is_object() {
        (&command["path"], &command["args"])
    } else {
        (command, &own["args"])
    };
    let mut line = program
        .as_str()
        .map_or_else(|| words(program), command::split_program);
    let subject = if line.is_empty() {
        let endpoint = url(own).and_then(endpoint::clean_configured);
        let unsupported = endpoint
            .is_none()
            .then(say::unsupported_entry)
            .into_iter()
            .collect();
        Subject {
            endpoints: endpoint.into_iter().collect(),
            unsupported,
            ..Subject::default()
        }
    } else {
        line.extend(words(arguments));
        command::launched(&line)
    };
    let name = key
        .or(value["name"].as_str())
        .map(|name| name.chars().take(100).collect());
    Subject { name, ..subject }
}
