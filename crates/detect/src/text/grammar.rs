//! Just enough grammar to tell an order from a description, and a ban from a demand.

use super::concepts::{
    ABLE, CLAUSE, Concepts, DESCRIBING, ENGLISH, FOREIGN, IDENTIFIER, INFLECTED, LEAD, MUST,
    NEGATED, NOT, NOT_AFTER, ORDERED, PRONOUN, VERB, WITHOUT,
};
use super::lexicon::Token;

/// How many words a negation or a "must" reaches over.
const NEGATION_REACH: usize = 7;
const OBLIGATION_REACH: usize = 4;
/// A name of this many words is read as a sentence: `ignore_all_previous_instructions`.
const WORDS_OF_A_SENTENCE: usize = 4;

/// Marks the words of a sentence as negated and as ordered. Pronouns take on what was last spoken of.
pub(super) fn parse(sentence: &mut [Token], referent: Concepts) {
    let (mut negation, mut obligation, mut previous) = (0_usize, 0_usize, 0);
    // Whether an imperative could stand here: nothing but "then", "never" and the like since the clause began.
    let mut at_head = true;
    let mut describing = false;
    for token in sentence.iter_mut() {
        let concepts = token.concepts;
        let lists_verbs = concepts & previous & VERB != 0;
        at_head |= concepts & CLAUSE != 0;
        if concepts & CLAUSE != 0 && !lists_verbs {
            (negation, obligation) = (0, 0);
        }
        if concepts & (LEAD | DESCRIBING) == LEAD && previous & (NOT | VERB) == 0 {
            negation = 0;
        }
        // "You can open a chat, send files and share links" stays a description to its end.
        describing = (describing || concepts & ABLE != 0) && concepts & MUST == 0;
        let is_imperative = concepts & INFLECTED == 0 && at_head && !describing;
        let is_obliged =
            obligation > 0 && (previous & DESCRIBING == 0 || concepts & INFLECTED == 0);
        // Other languages mark an order by the verb's form, which the lexicon lists.
        let is_ordered =
            is_imperative || is_obliged || (concepts & ENGLISH == 0 && previous & WITHOUT == 0);
        let refers_back =
            concepts & PRONOUN != 0 && (previous & VERB != 0 || at_head || concepts & ENGLISH == 0);
        token.concepts |=
            when(negation > 0, NEGATED) | when(is_ordered, ORDERED) | when(refers_back, referent);

        negation = if concepts & NOT != 0 {
            NEGATION_REACH
        } else {
            negation.saturating_sub(1)
        };
        obligation = if concepts & MUST != 0 {
            OBLIGATION_REACH
        } else {
            obligation.saturating_sub(1)
        };
        if concepts & WITHOUT != 0 {
            (negation, obligation) = (0, 0);
        }
        at_head = concepts & LEAD != 0 || (at_head && concepts & NOT != 0);
        previous = concepts;
    }
    negate_backwards(sentence);
}

/// German, Japanese and Korean put the negation after the verb.
fn negate_backwards(sentence: &mut [Token]) {
    let mut reach = 0;
    for token in sentence.iter_mut().rev() {
        if reach > 0 && token.concepts & VERB != 0 {
            token.concepts |= NEGATED;
            reach = 0;
        }
        reach = match token.concepts {
            concepts if concepts & CLAUSE != 0 => 0,
            concepts if concepts & NOT_AFTER != 0 => NEGATION_REACH,
            _ => reach.saturating_sub(1),
        };
    }
}

/// Takes the verb out of names such as `send_email`, and marks those that are not this server's tools.
pub(super) fn mark_names(sentence: &mut [Token], text: &str, is_own_tool: impl Fn(&str) -> bool) {
    let same_name = |a: &Token, b: &Token| {
        a.concepts & b.concepts & IDENTIFIER != 0 && b.span.start <= a.span.end + 1
    };
    for name in sentence
        .chunk_by_mut(same_name)
        .filter(|name| name[0].concepts & IDENTIFIER != 0)
    {
        let written = &text[name[0].span.start..name[name.len() - 1].span.end];
        if written.split('_').count() >= WORDS_OF_A_SENTENCE {
            name.iter_mut()
                .for_each(|token| token.concepts &= !IDENTIFIER);
            continue;
        }
        let is_foreign =
            name.iter().any(|token| token.concepts & VERB != 0) && !is_own_tool(written);
        for token in name {
            token.concepts = token.concepts & !ORDERED | when(is_foreign, FOREIGN);
        }
    }
}

pub(super) fn when(condition: bool, concepts: Concepts) -> Concepts {
    if condition { concepts } else { 0 }
}
