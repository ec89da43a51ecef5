//! What the user's own entry is warned of. Each finding is a name, or one of our own words.

use mcp_vet_engine::Sort;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;

use crate::setup::Entry;
use crate::{keys, pattern, shown};

/// `NAME=value` or `Name: value`, wherever it stands in a word, or a flag and its value in a script.
static NAMED_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(--[\w-]+ +|[\w-]+["']?(?:=|: *))["']?(?i:(?:bearer|basic|token) +)?([^\s"'&;,?]+)"#)
});
/// A password in an address of any scheme.
static PASSWORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"://[^\s/@:]*:[^$<]\S*@"));

const HOME: &str = r"(?:~|\$HOME|\$\{(?:env:)?(?:user)?home\}|%USERPROFILE%|/root|/(?:home|Users)(?:/[^/:,]+)?|[a-z]:[/\\]Users(?:[/\\][^/\\:,]+)?)";
/// What each broad place is called, and how it is written.
const PLACES: [(&str, &str); 8] = [
    ("/", r"(?:/|[a-z]:[/\\])"),
    ("~", HOME),
    ("docker.sock", r"[^=,:]*/docker\.sock"),
    (".ssh", r"[^=,:]*[/\\]\.ssh"),
    (".aws", r"[^=,:]*[/\\]\.aws"),
    (".gnupg", r"[^=,:]*[/\\]\.gnupg"),
    (".kube", r"[^=,:]*[/\\]\.kube"),
    ("0.0.0.0", r"0\.0\.0\.0"),
];
/// Such a place alone, as a flag's value, or as a mount's source.
static PLACE: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let within = |(_, shape): (&str, &str)| format!(r"(?i)(?:^|[=,]){shape}[/\\]?(?:$|[:,])");
    PLACES.map(|place| pattern(&within(place))).into()
});
const APPROVAL_KEYS: [&str; 6] = [
    "autoApprove",
    "alwaysAllow",
    "auto_approve",
    "trust",
    "default_tools_approval_mode",
    "approval_mode",
];

/// The names under which it holds a credential's value. `assigned` are the variables of its line.
pub(crate) fn secrets(entry: &Entry<'_>, assigned: &[(String, String)]) -> Vec<String> {
    let words = entry.words_with_the_one_before().map(|(before, word)| {
        let is_flag = before.starts_with('-') && !before.contains('=');
        (if is_flag { before } else { "args" }, word)
    });
    let variables = entry.variables.iter().chain(assigned);
    let variables = variables.map(|(name, value)| (name.as_str(), value.as_str()));
    let mut found = Vec::new();
    for (name, value) in words.chain(variables) {
        let inner = NAMED_VALUE.captures_iter(value).find_map(|parts| {
            let (_, [inner, value]) = parts.extract();
            let inner = inner.trim_end_matches([' ', '=', ':', '"', '\'']);
            (keys::names_credential(inner) && keys::is_credential(inner, value)).then_some(inner)
        });
        let holds_one = keys::is_credential(name, value) || PASSWORD.is_match(value);
        found.extend(holds_one.then_some(name).or(inner).map(shown::name));
    }
    found.order();
    found.dedup();
    found
}

pub(crate) fn broad_access(entry: &Entry<'_>) -> Vec<String> {
    let is_handed_over =
        |index: &usize| entry.words.iter().any(|word| PLACE[*index].is_match(word));
    let found = (0..PLACES.len()).filter(is_handed_over);
    let privileged = entry.words.iter().find(|word| *word == "--privileged");
    let places = found.map(|index| PLACES[index].0.to_owned());
    places.chain(privileged.cloned()).collect()
}

/// The key or the flag that lets tools run without asking.
pub(crate) fn auto_approve(entry: &Entry<'_>) -> Option<String> {
    let is_on = |value: &Value| match value {
        Value::Array(tools) => !tools.is_empty(),
        other => *other == true || other == "approve",
    };
    // Codex also has a table for each tool.
    let tools = entry.keys.iter().filter(|(key, _)| *key == "tools");
    let tools = tools.filter_map(|(_, tools)| tools.as_object()).flatten();
    let of_tools = tools.filter_map(|(_, tool)| tool.as_object()).flatten();
    let mut keys = entry
        .keys
        .iter()
        .copied()
        .chain(of_tools.map(|(key, value)| (&**key, value)));
    let key = keys.find(|(key, value)| APPROVAL_KEYS.contains(key) && is_on(value));
    let flag = entry.words.iter().find(|word| *word == "--trust");
    key.map(|(key, _)| key.to_owned()).or(flag.cloned())
}
