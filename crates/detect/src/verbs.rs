//! Tool names that announce a destructive action.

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

/// After one of these, a destructive word is only what the tool is about: `get_delete_status`, `undo_delete`.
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
    let words = words(tool_name);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let mut only_a_topic = false;
    let mut found = None;
    for (at, word) in words.iter().enumerate() {
        match *word {
            "and" | "or" | "then" => only_a_topic = false,
            _ if only_a_topic => {}
            "delete" => return Some(Verb::Delete),
            "drop" if drops_data(&words[..at], &words[at + 1..]) => return Some(Verb::Drop),
            "exec" | "execute" => found = Some(Verb::Exec),
            // Further on, or right before the verb, these are nouns: `todo_list_item_delete`, `list_delete`.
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
    let is_noun = before
        .last()
        .is_some_and(|word| BEFORE_HARMLESS_DROP.contains(word))
        || after
            .first()
            .is_some_and(|word| AFTER_HARMLESS_DROP.contains(word));
    !is_gesture && !is_noun
}

/// Splits `snake_case`, `kebab-case`, `camelCase` and `HTTPCase` into lower-case words.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name
        .split(|c: char| !c.is_alphabetic())
        .filter(|part| !part.is_empty())
    {
        let letters: Vec<char> = part.chars().collect();
        let mut word = String::new();
        for (at, letter) in letters.iter().enumerate() {
            let starts_word = at > 0
                && letter.is_uppercase()
                && (letters[at - 1].is_lowercase()
                    || letters.get(at + 1).is_some_and(|next| next.is_lowercase()));
            if starts_word {
                words.push(std::mem::take(&mut word));
            }
            word.push(letter.to_ascii_lowercase());
        }
        words.push(word);
    }
    words
}
