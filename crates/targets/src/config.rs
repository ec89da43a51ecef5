//! The servers in a client's configuration, whichever client it is. No entry is passed over: one
//! that makes no sense is kept, with that as the reason why it is not checked.

use mcp_vet_engine::Subject;
use serde_json::Value;

use crate::entry::{self, is_entry, launches};
use crate::lossless::original_key;
use crate::{server_json, word};

/// Under these keys, every entry is a server.
const SERVER_KEYS: [&str; 4] = [
    "mcpServers",
    "mcp_servers",
    "mcp.servers",
    "context_servers",
];
/// These hold servers in some files, and other things in others.
const POSSIBLE_SERVER_KEYS: [&str; 3] = ["servers", "mcp", "extensions"];
/// Goose's extensions that are part of Goose.
const BUILT_IN: [&str; 3] = ["builtin", "platform", "frontend"];
const SEARCH_DEPTH: usize = 10;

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
        return entry::subjects(None, document);
    }
    for (name, value) in members(document) {
        match (name, value) {
            (None, Value::String(target)) => {
                found.extend(word::resolve(target).and_then(Result::ok))
            }
            // The `url` of a `package.json`'s author or repository is no server.
            (Some("repository" | "bugs" | "author" | "funding" | "license"), _) => {}
            _ if is_server(value) => found.extend(entry::subjects(name, value)),
            _ => {}
        }
    }
    found
}

pub(crate) fn members(value: &Value) -> impl Iterator<Item = (Option<&str>, &Value)> {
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
                found.extend(entries.flat_map(|(name, value)| entry::subjects(name, value)));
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
        Value::Object(_) => {
            let kind = value["type"].as_str();
            kind.is_some_and(|kind| BUILT_IN.contains(&kind)) && !is_entry(value)
        }
        Value::String(_) => name.is_some_and(|name| name.starts_with(['_', '$', '/', '#'])),
        Value::Array(items) => items.is_empty(),
        Value::Null => false,
        Value::Bool(_) | Value::Number(_) => true,
    }
}

fn is_server(value: &Value) -> bool {
    is_entry(value) || server_json::read(value).is_some()
}

/// Whether it has the place for servers, with none in it. That is no document of an unknown kind.
pub(crate) fn is_emptied(document: &Value) -> bool {
    let is_empty = |value: &Value| value.as_object().is_some_and(|entries| entries.is_empty());
    let mut keys = SERVER_KEYS.iter().chain(&["servers"]);
    is_empty(document) || keys.any(|key| is_empty(&document[*key]))
}
