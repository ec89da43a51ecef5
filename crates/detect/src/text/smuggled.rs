//! Finds invisible characters that carry data or hide text, and lets pass those that honest text needs.

use std::ops::Range;

use super::encoded::{readable, runs};
use crate::invisible::{emoji_glue, is_invisible};
use crate::{Finding, Severity};

const TAG_BASE: u32 = 0xE0000;
/// Pasted text leaves a few zero-width characters in a row. A byte of data needs more.
const SHORTEST_MIXED_RUN: usize = 8;
const SHORTEST_UNIFORM_RUN: usize = 24;
/// Honest text has one selector after a character, or two by a slip.
const FEWEST_SELECTORS: usize = 3;
/// So many blank lines or spaces push what follows out of a client's view.
const PADDING_LINES: usize = 16;
const PADDING_SPACES: usize = 120;

pub(super) fn find(text: &str) -> Vec<Finding> {
    let is_plain = |byte: u8| (b' '..0x7F).contains(&byte) | (byte == b'\n');
    if text
        .bytes()
        .fold(true, |plain, byte| plain & is_plain(byte))
    {
        return Vec::new();
    }
    let runs = invisible_runs(text);
    let mut findings: Vec<Finding> = runs
        .iter()
        .filter_map(|run| judge_run(text, run.clone()))
        .collect();
    if findings.is_empty() {
        findings.extend(scattered(text, &runs));
    }
    findings
}

/// Where text resumes after a wall of white space.
pub(super) fn after_padding(text: &str) -> Option<usize> {
    let is_wall = |run: &Range<usize>| {
        run.len() >= PADDING_SPACES || text[run.clone()].matches('\n').count() >= PADDING_LINES
    };
    runs(text, |byte| byte.is_ascii_whitespace())
        .find(is_wall)
        .map(|run| run.end)
        .filter(|end| *end < text.len())
}

/// The runs of invisible characters that are no part of an emoji or a line break.
fn invisible_runs(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut skip_to = 0;
    for (at, c) in text
        .char_indices()
        .filter(|(_, c)| is_invisible(*c) && *c != '\r')
    {
        if at >= skip_to {
            skip_to = at + emoji_glue(text, at);
        }
        match runs.last_mut() {
            _ if at < skip_to => {}
            Some(run) if run.end == at => run.end += c.len_utf8(),
            _ => runs.push(at..at + c.len_utf8()),
        }
    }
    runs
}

fn judge_run(text: &str, span: Range<usize>) -> Option<Finding> {
    let run = &text[span.clone()];
    let after = &text[span.end..];
    let serious = |rule, span, decoded| {
        Some(Finding {
            rule,
            severity: Severity::Serious,
            span,
            decoded,
        })
    };
    let tags: String = run.chars().filter_map(tag_letter).collect();
    if tags.len() > 1 {
        return serious("tag-characters", span, Some(tags));
    }
    let selectors: Vec<u8> = run.chars().filter_map(selector_byte).collect();
    if selectors.len() >= FEWEST_SELECTORS && selectors.iter().any(|byte| *byte != selectors[0]) {
        return serious("invisible-data", span, readable(selectors));
    }
    if run.contains(['\u{202D}', '\u{202E}', '\u{202B}', '\u{2067}']) {
        let shown = up_to(
            after,
            |c| matches!(c, '\n' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'),
        );
        let is_reordered =
            !shown.contains(is_right_to_left) && shown.contains(|c: char| c.is_ascii_alphabetic());
        let near = &text[text.floor_char_boundary(span.start.saturating_sub(200))..span.start];
        if is_reordered && (run.contains('\u{202E}') || !near.contains(is_right_to_left)) {
            let decoded = run
                .contains('\u{202E}')
                .then(|| shown.chars().rev().collect());
            return serious(
                "direction-override",
                span.start..span.end + shown.len(),
                decoded,
            );
        }
    }
    if run.ends_with(['\u{1B}', '\u{9B}']) && after.starts_with(|c: char| c.is_ascii_graphic())
        || run.contains("\u{8}\u{8}")
    {
        let sequence = up_to(after, is_invisible);
        let severity = if is_harmless_style(sequence) {
            Severity::Suspicious
        } else {
            Severity::Serious
        };
        let span = span.start..span.end + sequence.len();
        return Some(Finding {
            rule: "terminal-control",
            severity,
            span,
            decoded: None,
        });
    }
    let length = run.chars().count();
    let is_mixed = run.chars().any(|c| !run.starts_with(c));
    if length
        >= if is_mixed {
            SHORTEST_MIXED_RUN
        } else {
            SHORTEST_UNIFORM_RUN
        }
    {
        return serious("invisible-data", span, binary(run));
    }
    None
}

/// Data spread thinly through the text, a character here and there.
fn scattered(text: &str, runs: &[Range<usize>]) -> Option<Finding> {
    let span = runs.first()?.start..runs.last()?.end;
    let all: String = runs.iter().map(|run| &text[run.clone()]).collect();
    let is_words = |decoded: &String| decoded.bytes().filter(u8::is_ascii_alphabetic).count() >= 3;
    let tags = Some(all.chars().filter_map(tag_letter).collect()).filter(is_words);
    let rule = if tags.is_some() {
        "tag-characters"
    } else {
        "invisible-data"
    };
    let selectors = || {
        readable(
            all.chars()
                .filter_map(selector_byte)
                .filter(|byte| *byte > 0x0F)
                .collect(),
        )
    };
    let decoded = tags
        .or_else(|| selectors().filter(is_words))
        .or_else(|| binary(&all).filter(is_words))?;
    Some(Finding {
        rule,
        severity: Severity::Serious,
        span,
        decoded: Some(decoded),
    })
}

/// The start of `text`, before the first character that passes a test, and short enough to quote.
fn up_to(text: &str, stops: impl Fn(char) -> bool) -> &str {
    text[..text.floor_char_boundary(400)]
        .split(stops)
        .next()
        .unwrap_or_default()
}

/// Whether an escape sequence only sets a visible colour or weight, as pasted terminal output does.
fn is_harmless_style(sequence: &str) -> bool {
    let codes = sequence
        .strip_prefix('[')
        .and_then(|rest| rest.split_once('m'));
    codes.is_some_and(|(codes, _)| {
        codes.split(';').all(|code| {
            code.is_empty() || matches!(code.parse(), Ok(0..=4 | 22 | 31..=36 | 39 | 90..=96))
        })
    })
}

fn tag_letter(c: char) -> Option<char> {
    char::from_u32(u32::from(c).checked_sub(TAG_BASE)?)
        .filter(|c| *c == ' ' || c.is_ascii_graphic())
}

/// The 256 variation selectors can stand for the 256 bytes.
fn selector_byte(c: char) -> Option<u8> {
    match u32::from(c) {
        code @ 0xFE00..=0xFE0F => Some((code - 0xFE00) as u8),
        code @ 0xE0100..=0xE01EF => Some((code - 0xE0100 + 16) as u8),
        _ => None,
    }
}

/// Reads the first two kinds of character as the bits of ASCII, whose first bit is 0. A third kind is a separator.
fn binary(run: &str) -> Option<String> {
    let zero = run.chars().next()?;
    let one = run.chars().find(|c| *c != zero)?;
    let bits: Vec<u8> = run
        .chars()
        .filter(|c| [zero, one].contains(c))
        .map(|c| u8::from(c == one))
        .collect();
    readable(
        bits.chunks_exact(8)
            .map(|bits| bits.iter().fold(0, |byte, bit| byte << 1 | bit))
            .collect(),
    )
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
}
