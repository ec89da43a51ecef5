//! What may be shown of a launch line: names, and never values.

pub(crate) use mcp_vet_engine::facts::LEFT_OUT;
use mcp_vet_engine::{Unfollowed, UnfollowedKind};

use crate::keys;

const NAME_BYTES: usize = 80;
const TITLE_CHARS: usize = 100;

/// A word that stands where a name belongs. People paste keys into the wrong place, too.
pub(crate) fn name(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_.:/@+[".contains(c);
    let is_name = word.len() <= NAME_BYTES && word.chars().all(is_plain) && !keys::holds_key(word);
    if is_name { word } else { LEFT_OUT }.to_owned()
}

/// What the user calls an entry or a file. Some name it after its address, key and all.
pub fn title(text: &str) -> String {
    let address = crate::endpoint::subject(text).and_then(|mut it| it.endpoints.pop());
    let text = address.as_deref().unwrap_or(text);
    let before_any_value = text.split(['?', '=']).next().unwrap_or_default();
    let title = address.is_none().then(|| keys::without(before_any_value));
    let title = title.as_deref().unwrap_or(before_any_value);
    title.chars().take(TITLE_CHARS).collect()
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub(crate) fn assignment(variable: &str) -> String {
    format!("{}={LEFT_OUT}", name(variable))
}

pub(crate) fn unfollowed(kind: UnfollowedKind, word: &str) -> Unfollowed {
    let name = name(word);
    Unfollowed { kind, name }
}

pub(crate) fn unfollowed_syntax() -> Unfollowed {
    unfollowed(UnfollowedKind::Syntax, "")
}

/// A shell takes the end of `blue;horse` for a command, but it is half a password.
pub(crate) fn hide_pieces_of_values(unfollowed: &mut [Unfollowed], script: &str) {
    let script = script.to_lowercase();
    let is_joined_on = |name: &str| {
        let name = name.to_lowercase();
        let starts = script.match_indices(&name).map(|(at, _)| at);
        let mut before = starts.map(|at| script[..at].rsplit(char::is_whitespace).next());
        before.any(|start| start.is_some_and(|start| start.contains([';', '&', '|', '>', '`'])))
    };
    for part in unfollowed.iter_mut().filter(|part| !part.name.is_empty()) {
        if is_joined_on(&part.name) {
            part.name = LEFT_OUT.to_owned();
        }
    }
}
