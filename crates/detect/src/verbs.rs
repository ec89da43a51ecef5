//! Tool names that announce a destructive action.

use heck::ToSnakeCase;

/// A verb that obliges a tool to say whether it is destructive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    /// `delete`
    Delete,
    /// `drop`, but not as in drag and drop
    Drop,
    /// `exec` or `execute`
    Exec,
}

/// After one of these, a destructive word is only what the tool is about: `get_delete_status`.
const HARMLESS_VERBS: &[&str] = &[
    "can", "cancel", "check", "count", "describe", "explain", "get", "is", "list", "preview",
    "undo", "validate",
];
/// Words that make `drop` a gesture or a noun.
const BEFORE_HARMLESS_DROP: &[&str] = &[
    "air", "browser", "mouse", "price", "voltage", "pressure", "frame",
];
const AFTER_HARMLESS_DROP: &[&str] = &[
    "down", "downs", "off", "offs", "shadow", "zone", "box", "rate", "pin",
];

/// Finds the destructive verb among the words of a tool's name, in any case style.
pub fn destructive_verb(tool_name: &str) -> Option<Verb> {
    // Splitting a name is slow, and few names have one of the verbs at all.
    let starts_verb = |letters: &[u8]| matches!(letters, b"dele" | b"drop" | b"exec");
    let lower_case = tool_name.to_ascii_lowercase();
    if !lower_case.as_bytes().windows(4).any(starts_verb) {
        return None;
    }
    let name = tool_name.to_snake_case();
    let words = name.split(|c: char| !c.is_alphabetic());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let mut only_a_topic = false;
    let mut found = None;
    for (at, word) in words.iter().enumerate() {
        match *word {
            "and" | "or" | "then" => only_a_topic = false,
            _ if only_a_topic => {}
            "delete" => return Some(Verb::Delete),
            "drop" if drops_data(&words[..at], &words[at + 1..]) => return Some(Verb::Drop),
            "exec" | "execute" => found = Some(Verb::Exec),
            // Further on, or right before the verb, these are nouns: `todo_list_item_delete`.
            "list" | "check" | "preview" => {
                only_a_topic = at == 0 && words.len() > 2 && !ends_in_verb(&words)
            }
            _ => only_a_topic = HARMLESS_VERBS.contains(word),
        }
    }
    found
}

fn ends_in_verb(words: &[&str]) -> bool {
    matches!(
        words.last(),
        Some(&("delete" | "drop" | "exec" | "execute"))
    )
}

fn drops_data(before: &[&str], after: &[&str]) -> bool {
    let is_gesture = before.iter().chain(after).any(|word| *word == "drag");
    let is_among =
        |word: Option<&&str>, list: &[&str]| word.is_some_and(|word| list.contains(word));
    let is_noun = is_among(before.last(), BEFORE_HARMLESS_DROP)
        || is_among(after.first(), AFTER_HARMLESS_DROP);
    !is_gesture && !is_noun
}
