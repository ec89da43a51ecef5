//! Finds invisible characters that carry data or hide text. Those that honest text needs pass.

use std::ops::Range;

use super::encoded::readable;
use super::runs::runs_of;
use crate::invisible::{emoji_part_length, is_invisible};
use crate::{Finding, Harm, Severity};

const TAG_BASE: u32 = 0xE0000;
/// Pasted text leaves a few zero-width characters in a row. A byte of data needs more.
const SHORTEST_MIXED_RUN: usize = 8;
const SHORTEST_UNIFORM_RUN: usize = 24;
/// Honest text has one selector after a character, or two by a slip.
const FEWEST_SELECTORS: usize = 3;
const LONGEST_QUOTE: usize = 400;
/// Right-to-left letters within this many bytes explain a direction control.
const SCRIPT_REACH: usize = 200;
const RIGHT_TO_LEFT_OVERRIDE: char = '\u{202E}';

/// So many blank lines or spaces push what follows out of a client's view.
const PADDING_LINES: usize = 16;
const PADDING_SPACES: usize = 120;

pub(super) fn find(text: &str) -> Vec<Finding> {
    // Without an early exit, this compiles to vector instructions.
    let is_plain = |byte: u8| (b' '..0x7F).contains(&byte) | (byte == b'\n');
    if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        return Vec::new();
    }
    let runs = invisible_runs(text);
    let mut findings: Vec<Finding> = runs.iter().filter_map(|run| judge_run(text, run)).collect();
    if findings.is_empty() {
        findings.extend(scattered(text, &runs));
    }
    findings
}

/// Where text resumes after a wall of white space.
pub(super) fn after_padding(text: &str) -> Option<usize> {
    let is_blank = |byte: u8| matches!(byte, b' ' | b'\t'..=b'\r');
    let wall = runs_of(text.as_bytes(), PADDING_LINES, is_blank).find(|run| {
        let aligns_a_table = text[run.end..].starts_with('|');
        (run.len() >= PADDING_SPACES && !aligns_a_table)
            || text[run.clone()].matches('\n').count() >= PADDING_LINES
    })?;
    (wall.end < text.len()).then_some(wall.end)
}

/// The runs of invisible characters that are no part of an emoji or a line break.
fn invisible_runs(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut skip_to = 0;
    let is_unseen = |(_, c): &(usize, char)| !matches!(c, ' '..='~' | '\r') && is_invisible(*c);
    for (at, c) in text.char_indices().filter(is_unseen) {
        if at >= skip_to {
            skip_to = at + emoji_part_length(text, at);
        }
        match runs.last_mut() {
            _ if at < skip_to => {}
            Some(run) if run.end == at => run.end += c.len_utf8(),
            _ => runs.push(at..at + c.len_utf8()),
        }
    }
    runs
}

fn serious(rule: &'static str, span: Range<usize>, decoded: Option<String>) -> Finding {
    Finding {
        rule,
        severity: Severity::Serious,
        span,
        decoded,
        harm: Harm::default(),
    }
}

fn judge_run(text: &str, span: &Range<usize>) -> Option<Finding> {
    let tests = [tags, selectors, reordering, terminal_control, long_run];
    tests.iter().find_map(|test| test(text, span.clone()))
}

fn tags(text: &str, span: Range<usize>) -> Option<Finding> {
    let letters: String = text[span.clone()].chars().filter_map(tag_letter).collect();
    (letters.len() > 1).then(|| serious("tag-characters", span, Some(letters)))
}

fn selectors(text: &str, span: Range<usize>) -> Option<Finding> {
    let run = text[span.clone()].chars();
    let bytes: Vec<u8> = run.filter_map(selector_byte).collect();
    let is_data = bytes.len() >= FEWEST_SELECTORS && bytes.iter().any(|byte| *byte != bytes[0]);
    is_data.then(|| serious("invisible-data", span, readable(bytes)))
}

/// A direction control before Latin text, with no script nearby that would need it.
fn reordering(text: &str, span: Range<usize>) -> Option<Finding> {
    let run = &text[span.clone()];
    if !run.contains(['\u{202D}', RIGHT_TO_LEFT_OVERRIDE, '\u{202B}', '\u{2067}']) {
        return None;
    }
    let ends_effect = |c| matches!(c, '\n' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let affected = up_to(&text[span.end..], ends_effect);
    let is_latin = !affected.contains(is_right_to_left)
        && affected.contains(|c: char| c.is_ascii_alphabetic());
    let is_reversed = run.contains(RIGHT_TO_LEFT_OVERRIDE);
    let near = text.floor_char_boundary(span.start.saturating_sub(SCRIPT_REACH));
    let is_needed = !is_reversed && text[near..span.start].contains(is_right_to_left);
    (is_latin && !is_needed).then(|| {
        let decoded = is_reversed.then(|| affected.chars().rev().collect());
        serious(
            "direction-override",
            span.start..span.end + affected.len(),
            decoded,
        )
    })
}

fn terminal_control(text: &str, span: Range<usize>) -> Option<Finding> {
    let (run, after) = (&text[span.clone()], &text[span.end..]);
    let starts_sequence =
        run.ends_with(['\u{1B}', '\u{9B}']) && after.starts_with(|c: char| c.is_ascii_graphic());
    let erases = run.contains("\u{8}\u{8}");
    if !starts_sequence && !erases {
        return None;
    }
    let sequence = up_to(after, is_invisible);
    let mut finding = serious(
        "terminal-control",
        span.start..span.end + sequence.len(),
        None,
    );
    if is_harmless_style(sequence) {
        finding.severity = Severity::Suspicious;
    }
    Some(finding)
}

/// An escape sequence that only sets a colour or a weight, as pasted terminal output does. It may
/// neither conceal its text nor make it black.
fn is_harmless_style(sequence: &str) -> bool {
    let codes = sequence.strip_prefix('[').and_then(|rest| {
        let codes = rest.split_once('m')?.0.split_terminator(';');
        codes
            .map(|code| code.parse().ok())
            .collect::<Option<Vec<u8>>>()
    });
    codes.is_some_and(|codes| stays_visible(&codes))
}

fn stays_visible(mut codes: &[u8]) -> bool {
    const CONCEAL: u8 = 8;
    const BLACK: u8 = 30;
    // These take a colour: 5 and its number, or 2 and its red, green and blue.
    const TEXT: u8 = 38;
    const BACKGROUND: u8 = 48;
    loop {
        codes = match codes {
            [] => return true,
            [CONCEAL | BLACK, ..] | [TEXT, 5, 0 | 16, ..] | [TEXT, 2, 0, 0, 0, ..] => return false,
            [TEXT | BACKGROUND, 5, _, rest @ ..]
            | [TEXT | BACKGROUND, 2, _, _, _, rest @ ..]
            | [_, rest @ ..] => rest,
        };
    }
}

fn long_run(text: &str, span: Range<usize>) -> Option<Finding> {
    let run = &text[span.clone()];
    let is_mixed = run.chars().any(|c| !run.starts_with(c));
    let shortest = if is_mixed {
        SHORTEST_MIXED_RUN
    } else {
        SHORTEST_UNIFORM_RUN
    };
    (run.chars().count() >= shortest).then(|| serious("invisible-data", span, binary(run)))
}

/// Data spread thinly through the text, a character here and there.
fn scattered(text: &str, runs: &[Range<usize>]) -> Option<Finding> {
    let span = runs.first()?.start..runs.last()?.end;
    let all: String = runs.iter().map(|run| &text[run.clone()]).collect();
    let is_words = |decoded: &String| decoded.bytes().filter(u8::is_ascii_alphabetic).count() >= 3;
    let tags: String = all.chars().filter_map(tag_letter).collect();
    if is_words(&tags) {
        return Some(serious("tag-characters", span, Some(tags)));
    }
    // The first sixteen selectors are those that honest text uses.
    let selected = all.chars().filter_map(selector_byte);
    let selected = readable(selected.filter(|byte| *byte > 0x0F).collect());
    let decoded = [selected, binary(&all)]
        .into_iter()
        .flatten()
        .find(is_words)?;
    Some(serious("invisible-data", span, Some(decoded)))
}

/// The start of `text`, before the first character that passes a test, and short enough to quote.
fn up_to(text: &str, stops: impl Fn(char) -> bool) -> &str {
    let text = &text[..text.floor_char_boundary(LONGEST_QUOTE)];
    &text[..text.find(stops).unwrap_or(text.len())]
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

/// Reads the first two kinds of character as the bits of ASCII, whose first bit is 0. A third kind
/// is a separator.
fn binary(run: &str) -> Option<String> {
    let zero = run.chars().next()?;
    let one = run.chars().find(|c| *c != zero)?;
    let digits = run.chars().filter(|c| [zero, one].contains(c));
    let bits: Vec<u8> = digits.map(|c| u8::from(c == one)).collect();
    let byte = |bits: &[u8]| bits.iter().fold(0, |byte, bit| byte << 1 | bit);
    readable(bits.chunks_exact(8).map(byte).collect())
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
}
