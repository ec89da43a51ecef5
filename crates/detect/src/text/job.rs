//! What a tool says that it is for. Its job excuses what the job needs.

use super::concepts::{ANGLE, CLAUSE, Concepts, FIRST, JOB_UNKNOWN, LEAD, MUST, NOT, jobs};
use super::lexicon::{self, Token};
use super::words::{Word, Words};
use crate::Context;

/// A tool's job is stated within this many bytes of its description.
const JOB_BYTES: usize = 240;
/// So many of a server's tools say what it is for.
const TELLING_TOOLS: usize = 100;

/// Words that start with the same so many bytes count as one. Shorter ones say too little.
const STEM_BYTES: usize = 4;

type Stem = [u8; STEM_BYTES];

/// Any two sentences may share these.
const EMPTY_STEMS: [&Stem; 8] = [
    b"from", b"into", b"that", b"this", b"tool", b"user", b"with", b"your",
];

/// The words in which a tool states its job. Honest guidance tends to use them again.
pub(super) struct JobWords(Vec<Stem>);

impl JobWords {
    pub(super) fn of(context: Context<'_>) -> Self {
        let mut stems = Vec::new();
        for text in [context.name, context.description] {
            let words = Words::of(opening(text));
            let mut sentences = words.list.chunk_by(|_, next| !next.shape().has(FIRST));
            stems.extend(stems_of(&words, sentences.next().unwrap_or_default()));
        }
        Self(stems)
    }

    /// Whether the sentence has none of them, as far as both have words to compare.
    pub(super) fn are_absent_from(&self, words: &Words, sentence: &[Word]) -> bool {
        let mut stems = stems_of(words, sentence).peekable();
        !self.0.is_empty() && stems.peek().is_some() && !stems.any(|stem| self.0.contains(&stem))
    }
}

fn stems_of(words: &Words, some: &[Word]) -> impl Iterator<Item = Stem> {
    some.iter()
        .filter_map(|word| words.letters(word).first_chunk().copied())
        .filter(|stem| !EMPTY_STEMS.contains(&stem))
}

fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(JOB_BYTES)]
}

/// What the tool's name and the first sentence of its description are about. A text that belongs
/// to no tool goes by the names of the server's tools.
pub(super) fn job_of(context: Context<'_>) -> Concepts {
    let about = |text: &str| {
        let words = Words::of(opening(text));
        Token::concepts_of(summary(&lexicon::tokens(&words)))
    };
    if context.name.is_empty() {
        let tools = context.siblings.iter().take(TELLING_TOOLS);
        return tools.copied().map(about).collect::<Concepts>() & jobs() | JOB_UNKNOWN;
    }
    (about(context.name) | about(context.description)) & jobs()
}

/// The start of a description, up to where it turns from stating the job to anything else.
pub(super) fn summary(tokens: &[Token]) -> &[Token] {
    let turns = |(at, token): (usize, &Token)| {
        let opener = if at == 0 { NOT } else { FIRST };
        token.concepts.has(ANGLE | MUST | opener) || token.concepts.has_all(CLAUSE | LEAD)
    };
    let end = tokens.iter().enumerate().position(turns);
    &tokens[..end.unwrap_or(tokens.len())]
}
