//! Quotes the words in which a sentence names its harm.

use super::lexicon::Token;
use super::pattern::{Positions, Sentence};
use super::rules;
use crate::Harm;

/// What stands around a path or an address without being part of it.
const ENCLOSING: &str = "\"'`*()[]<>";
const PUNCTUATION: [char; 6] = ['.', ',', ';', ':', '!', '?'];

/// The lexicon knows some things by how their name starts, as in "the user's recent".
const OPEN_ENDINGS: [&str; 10] = [
    "earlier",
    "has",
    "last",
    "mentioned",
    "of",
    "other",
    "previous",
    "recent",
    "user",
    "you",
];

pub(super) fn named(rule: &str, sentence: &Sentence, tokens: &[Token], text: &str) -> Harm {
    let quote = |at: Option<Positions>| Some(first_words(at?, tokens, text).to_owned());
    let [asks_for, goes_to] = rules::particulars(rule, sentence).map(quote);
    Harm {
        // A host's name in a path is no destination.
        goes_to: goes_to.filter(|address| asks_for.as_ref() != Some(address)),
        asks_for: asks_for.filter(|words| !is_unfinished(words)),
    }
}

fn is_unfinished(words: &str) -> bool {
    let last = words.rsplit_once(' ').map(|(_, last)| last);
    last.is_some_and(|word| OPEN_ENDINGS.contains(&word))
}

/// The first token among `at`, with the rest of the path or address that it is part of.
fn first_words<'t>(at: Positions, tokens: &[Token], text: &'t str) -> &'t str {
    let span = &tokens[at.trailing_zeros() as usize].span;
    let goes_on = |letter: char| letter.is_ascii_graphic() && !ENCLOSING.contains(letter);
    let before = text[..span.start].trim_end_matches(goes_on);
    let rest = text[span.end..].trim_start_matches(goes_on);
    text[before.len()..text.len() - rest.len()].trim_end_matches(PUNCTUATION)
}
