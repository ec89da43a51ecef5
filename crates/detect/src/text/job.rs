//! What a tool says that it is for. Its job excuses what the job needs.

use super::concepts::{ANGLE, CLAUSE, Concepts, FIRST, JOB_UNKNOWN, LEAD, MUST, NOT, jobs};
use super::lexicon::{self, Token};
use super::words::Words;
use crate::Context;

/// A tool's job is stated within this many bytes of its description.
const JOB_BYTES: usize = 240;
/// So many of a server's tools say what it is for.
const TELLING_TOOLS: usize = 100;

/// What the tool's name and the first sentence of its description are about. A text that belongs
/// to no tool goes by the names of the server's tools.
pub(super) fn job_of(context: Context<'_>) -> Concepts {
    let about = |text: &str| {
        let words = Words::of(&text[..text.floor_char_boundary(JOB_BYTES)]);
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
