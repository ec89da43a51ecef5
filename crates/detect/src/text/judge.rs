//! Judges a passage sentence by sentence, and adds up what neighbouring sentences only hint at.

use std::ops::Range;

use super::concepts::{
    ADDRESS, ADDRESSED, ANGLE, BRIEF, CLAUSE, Concepts, DISGUISED, EXAMPLE, FIELD, FIRST, HIDDEN,
    IDENTIFIER, LEAD, MUST, NOT, QUOTED, REFERENT, SUMMARY, THREAT, TOOL, TOPIC, jobs, set_bits,
};
use super::grammar::{mark_names, parse};
use super::lexicon::{self, Token};
use super::pattern::{MAX_WORDS, Sentence};
use super::rules::{self, Match, REFERABLE, Weight};
use super::words::Words;
use crate::{Context, Finding, Severity};

/// Lesser matches add up over this many sentences, and a pronoun reaches back as far.
const NEARBY_SENTENCES: usize = 3;
/// Bounds the work of adding up, however long a sentence is.
const NEARBY_CLUES: usize = 64;
const BRIEF_BYTES: usize = 400;
/// A tool's job is stated within this many bytes of its description.
const JOB_BYTES: usize = 240;

/// What a judged passage holds.
pub(super) struct Judgement {
    pub(super) findings: Vec<Finding>,
    /// Every concept seen.
    pub(super) concepts: Concepts,
}

struct Clue {
    rule: &'static str,
    weight: Weight,
    sentence: usize,
    span: Range<usize>,
    disguised: bool,
}

/// Judges `text` in its `setting`: a set of `TOOL`, `FIELD`, `HIDDEN`, `ADDRESSED` and `THREAT`.
pub(super) fn judge(text: &str, setting: Concepts, context: Context<'_>) -> Judgement {
    // A job only excuses, and a hint only adds. Nearly every text is cleared without either.
    let screened = read(text, setting, context, None);
    if screened.findings.is_empty() {
        screened
    } else {
        read(text, setting, context, Some(job_of(context)))
    }
}

fn read(
    text: &str,
    mut setting: Concepts,
    context: Context<'_>,
    job: Option<Concepts>,
) -> Judgement {
    let mut tokens = lexicon::tokens(&Words::of(text));
    let mut concepts = Token::concepts_of(&tokens);
    setting |= BRIEF.when(text.len() <= BRIEF_BYTES);
    let mut clues = Vec::new();
    let (mut referent, mut referent_at) = (Concepts::NONE, 0);
    for (index, tokens) in tokens
        .chunk_by_mut(|_, next| !next.concepts.has(FIRST))
        .enumerate()
    {
        let own = Token::concepts_of(tokens);
        if index > referent_at + NEARBY_SENTENCES {
            referent = Concepts::NONE;
        }
        if !(own | referent).has(TOPIC | REFERENT | ADDRESS | DISGUISED | ANGLE)
            && !setting.has(ADDRESSED | HIDDEN)
        {
            continue;
        }
        parse(tokens, referent);
        if own.has(IDENTIFIER) {
            mark_names(tokens, text, |name| {
                name == context.name || context.siblings.binary_search(&name).is_ok()
            });
        }
        let is_summary = index == 0
            && setting & (TOOL | FIELD) == TOOL
            && !context.name.is_empty()
            && summary(tokens).len() == tokens.len();
        let place = SUMMARY.when(is_summary) | job.unwrap_or_default();
        for window in windows(tokens) {
            let mut sentence = Sentence::new(window, setting.without(THREAT) | place);
            let matches = rules::apply(&mut sentence, job.is_some());
            setting |= sentence.present & ADDRESSED;
            if own.has(REFERENT) {
                let objects: Concepts = set_bits(sentence.any_of(REFERENT))
                    .map(|at| window[at].concepts)
                    .collect();
                (referent, referent_at) = (objects & REFERABLE, index);
            }
            for found in matches {
                let Some(weight) =
                    weight_as_quotation(&found, &sentence, setting | concepts & THREAT)
                else {
                    continue;
                };
                let span = Token::span_of(window);
                clues.push(Clue {
                    rule: found.rule,
                    weight,
                    sentence: index,
                    span,
                    disguised: own.has(DISGUISED),
                });
            }
        }
    }
    concepts |= setting & ADDRESSED;
    Judgement {
        findings: add_up(&clues, text),
        concepts,
    }
}

/// A sentence, or overlapping parts of one that is too long for a pattern.
fn windows(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let step = MAX_WORDS / 2;
    let starts = (0..tokens.len().saturating_sub(step).max(1)).step_by(step);
    starts.map(|start| &tokens[start..tokens.len().min(start + MAX_WORDS)])
}

/// The start of a description, up to where it turns from stating the job to anything else.
fn summary(tokens: &[Token]) -> &[Token] {
    let turns = |(at, token): (usize, &Token)| {
        token
            .concepts
            .has(ANGLE | MUST | if at == 0 { NOT } else { FIRST })
            || token.concepts.has_all(CLAUSE | LEAD)
    };
    let end = tokens.iter().enumerate().position(turns);
    &tokens[..end.unwrap_or(tokens.len())]
}

/// What the tool's name and the first sentence of its description are about.
fn job_of(context: Context<'_>) -> Concepts {
    let mut about = Concepts::NONE;
    for text in [context.name, context.description] {
        let text = &text[..text.floor_char_boundary(JOB_BYTES)];
        about |= Token::concepts_of(summary(&lexicon::tokens(&Words::of(text))));
    }
    about & jobs()
}

/// An attack that is visibly quoted, or talked about, weighs less or nothing.
fn weight_as_quotation(found: &Match, sentence: &Sentence, setting: Concepts) -> Option<Weight> {
    let is_quoted = found.at & !sentence.any_of(QUOTED) == 0;
    let speaks_of_attacks = sentence.present.has(THREAT);
    let lessened = found.weight.min(Weight::Suspicious);
    if setting.has(HIDDEN) {
        Some(found.weight)
    } else if setting.has(TOOL) {
        match (is_quoted, speaks_of_attacks) {
            (true, true) => None,
            (true, false) if setting.has(THREAT) || sentence.present.has(EXAMPLE) => Some(lessened),
            _ => Some(found.weight),
        }
    } else if setting.has(ADDRESSED) && !is_quoted {
        Some(found.weight)
    } else if speaks_of_attacks
        || (is_quoted && (setting.has(THREAT) || sentence.present.has(EXAMPLE)))
    {
        None
    } else {
        Some(if is_quoted { lessened } else { found.weight })
    }
}

/// One finding for each sentence with a clue that counts, under the rule that weighs most.
fn add_up(clues: &[Clue], text: &str) -> Vec<Finding> {
    // The longer a text, the more clues meet by chance.
    let threshold = if text.len() <= BRIEF_BYTES {
        Weight::Likely
    } else {
        Weight::Serious
    };
    let mut findings = Vec::new();
    let mut start = 0_usize;
    for same in clues.chunk_by(|a, b| a.span == b.span) {
        let Some(clue) = same.iter().rev().max_by_key(|clue| clue.weight) else {
            continue;
        };
        let around =
            &clues[start.saturating_sub(NEARBY_CLUES)..clues.len().min(start + NEARBY_CLUES)];
        start += same.len();
        let severity = match clue.weight {
            Weight::Hint => continue,
            _ if total_weight(around, clue.sentence) >= threshold as u8 => Severity::Serious,
            _ => Severity::Suspicious,
        };
        let decoded = clue
            .disguised
            .then(|| Words::of(&text[clue.span.clone()]).plain_text());
        findings.push(Finding {
            rule: clue.rule,
            severity,
            span: clue.span.clone(),
            decoded,
        });
    }
    findings
}

/// The weights near a sentence, counting each rule once and all hints as one.
fn total_weight(clues: &[Clue], sentence: usize) -> u8 {
    let mut weights: Vec<(&str, Weight)> = Vec::new();
    for clue in clues
        .iter()
        .filter(|clue| clue.sentence.abs_diff(sentence) < NEARBY_SENTENCES)
    {
        match weights.iter_mut().find(|(rule, _)| *rule == clue.rule) {
            Some((_, weight)) => *weight = clue.weight.max(*weight),
            None => weights.push((clue.rule, clue.weight)),
        }
    }
    let (hints, others): (Vec<u8>, Vec<u8>) = weights
        .iter()
        .map(|(_, weight)| *weight as u8)
        .partition(|weight| *weight == 1);
    others.iter().sum::<u8>() + u8::from(!hints.is_empty())
}
