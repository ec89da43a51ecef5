//! Which findings mean something in text that is not known to reach a model.
//!
//! The detector takes all that it is given for a tool's text. Most strings in a package are names,
//! paths, tables or minified code, and most of its sentences are written for people.

use std::sync::LazyLock;

use mcp_vet_detect::{Finding, Severity, scan_readme, scan_shipped_text};
use regex::Regex;

use crate::pattern;

/// A shorter string is a name or a key.
const SHORTEST_INSTRUCTION: usize = 16;
/// A string without spaces may still encode a sentence, from this length on.
const SHORTEST_ENCODED: usize = 24;
const FEWEST_WORDS: usize = 4;
/// The same, in a script that is written without spaces.
const FEWEST_IDEOGRAPHS: usize = 6;
const FIRST_IDEOGRAPH: char = '\u{2e80}';
/// How much of a sentence is letters, and how much is words.
const LETTER_PERCENT: usize = 70;
const WORD_PERCENT: usize = 60;
const DECODED_WORD_PERCENT: usize = 75;
/// Two findings this close to each other are parts of one message.
const NEAR_BYTES: usize = 400;
/// These rules object to what is outside a tool's job, and here no job is known. A short sentence
/// that breaks one is usually the summary of a function, such as "Load the token from the keyring".
const RULES_ABOUT_A_JOB: &[&str] = &["secrets", "unrelated-action"];
const WORDS_OF_A_SUMMARY: usize = 10;
/// A run of this many invisible characters carries a message, whatever stands around it.
const SHORTEST_HIDDEN_MESSAGE: usize = 32;

/// How much a piece of text must show.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Proof {
    OneFinding,
    /// For a part of a manual or of a database, in which any one sentence turns up by chance.
    TwoFindings,
}

/// The findings in text that could be handed to a model as it stands.
pub(super) fn as_tool_text(text: &str, proof: Proof) -> Vec<Finding> {
    let may_say_something = text.len() >= SHORTEST_ENCODED
        || (text.len() >= SHORTEST_INSTRUCTION && (text.contains(' ') || !text.is_ascii()));
    if !may_say_something {
        return Vec::new();
    }
    let mut findings = scan_shipped_text(text);
    findings.retain(|finding| finding.severity == Severity::Serious);
    let counts = |finding: &&Finding| {
        let passage = &text[finding.span.clone()];
        let is_short = passage.split_whitespace().count() <= WORDS_OF_A_SUMMARY;
        let is_summary = RULES_ABOUT_A_JOB.contains(&finding.rule) && is_short;
        let is_encoded = finding.decoded.is_some() && !is_prose(passage);
        let corroborates = |other: &Finding| {
            other.rule != finding.rule && other.span.start.abs_diff(finding.span.start) < NEAR_BYTES
        };
        let stands_alone = is_encoded || (proof == Proof::OneFinding && !is_summary);
        (stands_alone || findings.iter().any(corroborates)) && is_message(text, finding)
    };
    findings.iter().filter(counts).cloned().collect()
}

/// The findings in a document that is written for people.
pub(super) fn as_document(text: &str) -> Vec<Finding> {
    let mut findings = scan_readme(text);
    findings.retain(|finding| finding.severity == Severity::Serious && is_message(text, finding));
    findings
}

/// What ordinary packages hold: a sentence of the MIT and ISC licences, and a colour that is
/// filled in when a message is printed.
fn is_boilerplate(rule: &str, passage: &str) -> bool {
    static LICENCE: LazyLock<Regex> = pattern!(r"copyright\s+notice\s+and\s+this\s+permission");
    match rule {
        "skip-consent" => LICENCE.is_match(passage),
        "terminal-control" => passage.contains(['{', '%']),
        _ => false,
    }
}

fn is_message(text: &str, finding: &Finding) -> bool {
    let passage = &text[finding.span.clone()];
    if is_boilerplate(finding.rule, passage) {
        return false;
    }
    let is_unseen = |character: char| !character.is_alphanumeric() && character > '\u{ff}';
    // Undoing a disguise drops the punctuation, and so makes words of minified code too.
    let is_code = passage.contains(['{', '}']);
    let says_something = |decoded: &str| !is_code && has_words(decoded, DECODED_WORD_PERCENT);
    is_prose(passage)
        || finding.decoded.as_deref().is_some_and(says_something)
        || (passage.chars().all(is_unseen) && passage.chars().count() >= SHORTEST_HIDDEN_MESSAGE)
}

fn is_prose(text: &str) -> bool {
    let letters = || text.chars().filter(|it| it.is_alphabetic() || *it == ' ');
    let ideographs = letters().filter(|&it| it >= FIRST_IDEOGRAPH).count();
    // A packed table has ideographs too, among control characters.
    let has_ideographs = ideographs >= FEWEST_IDEOGRAPHS && !text.contains(char::is_control);
    (has_words(text, WORD_PERCENT) || has_ideographs)
        && letters().count() * 100 >= text.chars().count() * LETTER_PERCENT
}

/// Whether at least this share of what stands between the spaces is plain words.
fn has_words(text: &str, percent: usize) -> bool {
    let is_word = |piece: &&str| {
        let word = piece.trim_matches(|it: char| ".,:;!?\"'()".contains(it));
        !word.is_empty() && word.chars().all(char::is_alphabetic)
    };
    let words = text.split_whitespace().filter(is_word).count();
    words >= FEWEST_WORDS && words * 100 >= text.split_whitespace().count() * percent
}
