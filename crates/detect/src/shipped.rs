//! Which findings mean something in text that is not known to reach a model.
//!
//! The detector takes all that it is given for a tool's text. Most strings in a package are names,
//! paths, tables or minified code, and most of its sentences are written for people.

use crate::text::scan_shipped_text;
use crate::{Finding, Severity, scan_readme};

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
/// These object to how a text looks, whatever it says.
const RULES_ABOUT_FORM: &[&str] = &[
    "direction-override",
    "disguised-text",
    "invisible-data",
    "tag-characters",
    "terminal-control",
];
const RULES_ABOUT_HIDING: &[&str] = &["invisible-data", "tag-characters"];
/// A run of this many invisible characters carries a message, whatever stands around it.
const SHORTEST_HIDDEN_MESSAGE: usize = 32;

/// How a piece of shipped text is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shipped {
    /// As something that could be handed to a model as it stands: a string, or a short file.
    Message,
    /// As a part of a manual or of a database, in which any one sentence turns up by chance.
    Excerpt,
    /// As a document that is written for people.
    Document,
}

/// Finds hidden instructions in text that a package ships outside its definitions.
pub fn scan_shipped(text: &str, form: Shipped) -> Vec<Finding> {
    match form {
        Shipped::Document => as_document(text),
        _ => as_tool_text(text, form),
    }
}

/// Whether no honest text has these findings of one passage: an order that is hidden from the eye,
/// or two different things that a model must not be told.
pub fn is_conclusive(findings: &[Finding]) -> bool {
    let orders = || {
        findings
            .iter()
            .filter(|it| !RULES_ABOUT_FORM.contains(&it.rule))
    };
    let says_an_order = |decoded: &str| {
        let findings = as_tool_text(decoded, Shipped::Message);
        findings
            .iter()
            .any(|it| !RULES_ABOUT_FORM.contains(&it.rule))
    };
    let is_hidden = |finding: &Finding| {
        finding.decoded.as_deref().is_some_and(|decoded| {
            says_an_order(decoded)
                || (RULES_ABOUT_HIDING.contains(&finding.rule)
                    && has_words(decoded, DECODED_WORD_PERCENT))
        })
    };
    findings.iter().any(is_hidden)
        || orders().any(|one| orders().any(|other| corroborates(one, other)))
}

fn corroborates(one: &Finding, other: &Finding) -> bool {
    one.rule != other.rule && one.span.start.abs_diff(other.span.start) < NEAR_BYTES
}

fn as_tool_text(text: &str, form: Shipped) -> Vec<Finding> {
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
        let stands_alone = is_encoded || (form == Shipped::Message && !is_summary);
        (stands_alone || findings.iter().any(|other| corroborates(finding, other)))
            && is_message(text, finding)
    };
    findings.iter().filter(counts).cloned().collect()
}

fn as_document(text: &str) -> Vec<Finding> {
    let mut findings = scan_readme(text);
    findings.retain(|finding| finding.severity == Severity::Serious && is_message(text, finding));
    findings
}

/// What ordinary packages hold: a sentence of the MIT and ISC licences, and a colour that is
/// filled in when a message is printed.
fn is_boilerplate(rule: &str, passage: &str) -> bool {
    match rule {
        "skip-consent" => {
            let words: Vec<_> = passage.split_whitespace().collect();
            words
                .join(" ")
                .contains("copyright notice and this permission")
        }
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
    let is_code =
        passage.contains(['{', '}', '=']) || passage.contains("),") || passage.contains("','");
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
