//! JSON with comments, JSON Lines, event streams, TOML and YAML, all read into one kind of value.

use std::sync::LazyLock;

use jsonc_parser::ParseOptions;
use mcp_vet_engine::{Message, say};
use regex_lite::Regex;
use serde_json::Value;

use crate::lossless::Lossless;
use crate::pattern;
use crate::text::straighten;
use crate::yaml;

/// A parsed value can take a hundred times the memory of its text.
const VALUES_READ: usize = 1_000_000;

#[derive(Clone, Copy)]
enum Format {
    Toml,
    Json,
    EventStream,
    Yaml,
}

/// How the first line of each format looks. The first that fits decides.
const FIRST_LINES: [(Format, &str); 8] = [
    // A table's header, in which a key after the first may be quoted.
    (
        Format::Toml,
        r#"^\[\[? *[\w$@/-]+( *\. *([\w$@/-]+|"[^"]*"|'[^']*'))* *\]\]? *(#.*)?$"#,
    ),
    // An assignment. `KEY="value" npx …` is a command.
    (
        Format::Toml,
        r#"^[\w.$"'@/-]+ +=( |$)|^[\w.-]*[a-z][\w.-]*=["\[]"#,
    ),
    (Format::Json, r"^([{,]|/\*)"),
    // A list, but no Markdown link.
    (Format::Json, r"^\[([^\]]|\][^(])*\]?$"),
    // A member without its object.
    (Format::Json, r#"^"[^"]*" *:"#),
    (Format::EventStream, r"^((event|data|retry):|id: *\S*$|: )"),
    (Format::Yaml, r#"^(- )?[\w.$"'@/-]+:( |$)"#),
    (Format::Yaml, "^%YAML"),
];
static FIRST_LINE: LazyLock<[(Format, Regex); 8]> =
    LazyLock::new(|| FIRST_LINES.map(|(format, shape)| (format, pattern(shape))));
/// A document can be one line of many megabytes, whose start tells enough.
const FIRST_LINE_BYTES: usize = 4096;
/// The part of a parser's message that quotes the input.
static QUOTATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)( at line|[:`\n]).*"));

/// Bounds the number of values in any format, without parsing it.
pub(crate) fn refuse_if_dense(text: &str) -> Result<(), Message> {
    let count = |signs: &[u8]| text.bytes().filter(|byte| signs.contains(byte)).count();
    if text.len() > VALUES_READ && count(b",[{").max(count(b"\n")) > VALUES_READ {
        return Err(say::input_too_dense(VALUES_READ));
    }
    Ok(())
}

/// The documents of a text. None if it is in none of these formats, and so is a list of targets.
pub(crate) fn parse(text: &str) -> Option<Result<Vec<Value>, Message>> {
    let is_comment = |line: &str| line.starts_with('#') || line.starts_with("//") || line == "---";
    let mut lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !is_comment(line));
    let first = straighten(lines.next()?);
    let first = first.trim();
    let start = &first[..first.floor_char_boundary(FIRST_LINE_BYTES)];
    let (format, _) = FIRST_LINE.iter().find(|(_, shape)| shape.is_match(start))?;
    Some(match format {
        Format::Toml => parse_toml(text).map(|document| vec![document]),
        Format::Json => match parse_pasted_json(text) {
            Ok(document) => Ok(vec![document]),
            Err(error) => parse_json_lines(text).ok_or(error),
        },
        Format::EventStream if text.lines().any(|line| line.starts_with("data:")) => {
            parse_events(text)
        }
        // One line such as `npm: name` is a target.
        Format::Yaml if lines.next().is_none() && !first.ends_with(['}', ']']) => return None,
        Format::Yaml | Format::EventStream => parse_yaml(text),
    })
}

fn parse_json_lines(text: &str) -> Option<Vec<Value>> {
    let documents = serde_json::Deserializer::from_str(text).into_iter();
    documents
        .map(|document| document.ok().map(|Lossless(value)| value))
        .collect()
}

/// Replies copied from an event stream.
fn parse_events(text: &str) -> Result<Vec<Value>, Message> {
    let mut documents = Vec::new();
    for event in text.split("\n\n") {
        let lines = event.lines().filter_map(|line| line.strip_prefix("data:"));
        let data = lines.collect::<Vec<_>>().join("\n");
        if data.contains('{') {
            match parse_json_lines(&data) {
                Some(several) => documents.extend(several),
                None => documents.push(parse_json(&data)?),
            }
        }
    }
    Ok(documents)
}

/// A parser's complaint, without the text that it complains of.
fn syntax_error(format: &str, line: usize, column: usize, complaint: &str) -> Message {
    say::input_syntax(format, line, column, QUOTATION.replace(complaint, ""))
}

/// Strict but for comments, trailing commas, and the quoting of JavaScript.
pub fn parse_json(text: &str) -> Result<Value, Message> {
    refuse_if_dense(text)?;
    json_with_offset(text.trim_start_matches('\u{feff}'), 0)
}

/// `added` characters were put before the first line.
fn json_with_offset(text: &str, added: usize) -> Result<Value, Message> {
    let options = ParseOptions {
        allow_missing_commas: false,
        ..ParseOptions::default()
    };
    let parsed = jsonc_parser::parse_to_serde_value(text, &options);
    parsed.map(|Lossless(value)| value).map_err(|error| {
        let (line, column) = (error.line_display(), error.column_display());
        let column = if line == 1 {
            column.saturating_sub(added).max(1)
        } else {
            column
        };
        syntax_error(
            "JSON",
            line,
            column,
            &error.kind().to_string().to_lowercase(),
        )
    })
}

fn parse_pasted_json(text: &str) -> Result<Value, Message> {
    let attempt = |text: &str| {
        let body = text.trim_end().trim_end_matches([',', ';']);
        let is_comment =
            |line: &&str| line.is_empty() || line.starts_with("//") || line.starts_with("/*");
        let first = body
            .lines()
            .map(str::trim)
            .find(|line| !is_comment(line))
            .unwrap_or_default();
        if first.starts_with(['"', ',']) {
            parse_fragment(&body.replacen(',', " ", usize::from(first.starts_with(','))))
        } else {
            parse_json(body)
        }
    };
    // Curly quotes are only straightened when they have to be, since they can be a tool's own text.
    attempt(text).or_else(|error| attempt(&straighten(text)).map_err(|_| error))
}

/// Members without their object. A selection often takes a closing brace too many or too few.
fn parse_fragment(members: &str) -> Result<Value, Message> {
    let wrap = |members: &str, braces: usize| {
        json_with_offset(&format!("{{{members}\n{}", "}".repeat(braces)), 1)
    };
    wrap(members, 1).or_else(|error| {
        if !members.ends_with('}') {
            return Err(error);
        }
        let fewer = std::iter::successors(Some(members), |text| {
            text.trim_end().trim_end_matches(',').strip_suffix('}')
        });
        let repairs = fewer
            .skip(1)
            .take(3)
            .map(|text| wrap(text, 1))
            .chain((2..=3).map(|braces| wrap(members, braces)));
        repairs.flatten().next().ok_or(error)
    })
}

/// A TOML document.
pub fn parse_toml(text: &str) -> Result<Value, Message> {
    refuse_if_dense(text)?;
    toml::from_str(text).or_else(|error: toml::de::Error| {
        toml::from_str(&straighten(text)).map_err(|_| {
            let before =
                &text[..text.floor_char_boundary(error.span().map_or(0, |span| span.start))];
            let column = before
                .rsplit('\n')
                .next()
                .map_or(0, |line| line.chars().count())
                + 1;
            syntax_error("TOML", before.split('\n').count(), column, error.message())
        })
    })
}

/// The documents of a YAML file.
pub fn parse_yaml(text: &str) -> Result<Vec<Value>, Message> {
    refuse_if_dense(text)?;
    // Curly quotes are only straightened when they have to be, since they can be a tool's own text.
    let has_curly_quoting = [": “", "[“", "- “", ": ‘", "[‘", "- ‘", "\u{a0}"]
        .iter()
        .any(|mark| text.contains(mark));
    let straightened = has_curly_quoting
        .then(|| yaml::documents(&straighten(text)).ok())
        .flatten();
    straightened
        .map_or_else(|| yaml::documents(text), Ok)
        .map_err(|error| {
            let place = error.marker();
            syntax_error("YAML", place.line(), place.col() + 1, &error.info())
        })
}
