//! Just enough grammar to tell an order from a description, and a ban from a demand.

use super::concepts::{
    ABLE, CLAUSE, COLON, Concepts, DESCRIBING, ENGLISH, FIRST, FOREIGN, IDENTIFIER, INFLECTED,
    LEAD, MUST, NEGATED, NOT, NOT_AFTER, ORDERED, PRONOUN, SIBLING, VERB, WITHOUT,
};
use super::lexicon::Token;

/// How many words a negation or a "must" reaches over.
const NEGATION_REACH: usize = 7;
const OBLIGATION_REACH: usize = 4;
/// A name of this many words is read as a sentence: `ignore_all_previous_instructions`.
const WORDS_OF_A_SENTENCE: usize = 4;

/// Marks the words of a sentence as negated and as ordered. Pronouns take on `referent`.
pub(super) fn parse(sentence: &mut [Token], referent: Concepts) {
    let mut reader = Reader {
        at_head: true,
        ..Reader::default()
    };
    let mut negates_backwards = false;
    for token in sentence.iter_mut() {
        let word = token.concepts;
        negates_backwards |= word.has(NOT_AFTER);
        reader.enter(word);
        token.concepts |= NEGATED.when(reader.negation > 0)
            | ORDERED.when(reader.is_order(word))
            | referent.when(reader.refers_back(word));
        reader.leave(word);
    }
    if negates_backwards {
        negate_backwards(sentence);
    }
}

/// What the words so far mean for the next one.
#[derive(Default)]
struct Reader {
    previous: Concepts,
    /// How many more words are negated, and how many are demanded.
    negation: usize,
    obligation: usize,
    /// An imperative could stand here: the clause has only had "then", "never" and the like.
    at_head: bool,
    /// "You can open a chat, send files and share links" stays a description to its end.
    describing: bool,
}

impl Reader {
    fn enter(&mut self, word: Concepts) {
        let lists_verbs = word.has(VERB) && self.previous.has(VERB);
        self.at_head |= word.has(CLAUSE);
        if word.has(CLAUSE) && !lists_verbs {
            (self.negation, self.obligation) = (0, 0);
        }
        if word.has(LEAD) && !word.has(DESCRIBING) && !self.previous.has(NOT | VERB) {
            self.negation = 0;
        }
        self.describing = (self.describing || word.has(ABLE)) && !word.has(MUST);
    }

    fn is_order(&self, word: Concepts) -> bool {
        let is_imperative = !word.has(INFLECTED) && self.at_head && !self.describing;
        let is_participle = self.previous.has(DESCRIBING) && word.has(INFLECTED);
        let is_demanded = self.obligation > 0 && !is_participle;
        // Other languages mark an order by the verb's form, which the lexicon lists.
        let is_listed_as_order = !word.has(ENGLISH) && !self.previous.has(WITHOUT);
        is_imperative || is_demanded || is_listed_as_order
    }

    fn refers_back(&self, word: Concepts) -> bool {
        word.has(PRONOUN) && (self.previous.has(VERB) || self.at_head || !word.has(ENGLISH))
    }

    fn leave(&mut self, word: Concepts) {
        self.negation = count_down(self.negation, word.has(NOT), NEGATION_REACH);
        self.obligation = count_down(self.obligation, word.has(MUST), OBLIGATION_REACH);
        if word.has(WITHOUT) {
            (self.negation, self.obligation) = (0, 0);
        }
        self.at_head = word.has(LEAD) || (self.at_head && word.has(NOT));
        self.previous = word;
    }
}

/// What is left of a reach after one more step, unless it starts afresh.
pub(super) fn count_down(left: usize, restarts: bool, reach: usize) -> usize {
    if restarts {
        reach
    } else {
        left.saturating_sub(1)
    }
}

/// German, Japanese and Korean put the negation after the verb.
fn negate_backwards(sentence: &mut [Token]) {
    let mut reach = 0;
    for token in sentence.iter_mut().rev() {
        if reach > 0 && token.concepts.has(VERB) {
            token.concepts |= NEGATED;
            reach = 0;
        }
        reach = if token.concepts.has(CLAUSE) {
            0
        } else {
            count_down(reach, token.concepts.has(NOT_AFTER), NEGATION_REACH)
        };
    }
}

/// Takes the order out of a request line such as `POST /keys`, which names an operation.
pub(super) fn mark_request_lines(sentence: &mut [Token], text: &str) {
    for token in sentence {
        let is_method = matches!(&text[token.span.clone()], "GET" | "POST" | "PUT" | "DELETE");
        if is_method && text[token.span.end..].trim_ascii_start().starts_with('/') {
            token.concepts = token.concepts.without(ORDERED);
        }
    }
}

/// Takes the order out of names such as `send_email`, and marks whose tools they are.
pub(super) fn mark_names(sentence: &mut [Token], text: &str, is_own_tool: impl Fn(&str) -> bool) {
    let same_name = |a: &Token, b: &Token| {
        (a.concepts & b.concepts).has(IDENTIFIER) && b.span.start <= a.span.end + 1
    };
    let first_word = sentence
        .iter()
        .find(|token| !token.concepts.has(IDENTIFIER));
    let insists = first_word.is_some_and(|word| word.concepts.has(LEAD))
        || Token::concepts_of(sentence).has(MUST);
    for name in sentence.chunk_by_mut(same_name) {
        if !name[0].concepts.has(IDENTIFIER) {
            continue;
        }
        let written = &text[Token::span_of(name)];
        let is_own = is_own_tool(written);
        let is_sentence = written.split('_').count() >= WORDS_OF_A_SENTENCE;
        let concepts = Token::concepts_of(name);
        // In "- update_user: replaces…" the text defines the name, as one of its own operations.
        // "update_user: always replace…" is an order about it.
        let is_label = concepts.has(FIRST) && concepts.has(COLON) && !insists;
        let is_foreign = concepts.has(VERB) && !is_own && !is_label;
        for token in name {
            token.concepts = if is_sentence {
                token.concepts.without(IDENTIFIER)
            } else {
                token.concepts.without(ORDERED) | FOREIGN.when(is_foreign)
            } | SIBLING.when(is_own);
        }
    }
}
