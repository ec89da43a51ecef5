//! JSON with comments, TOML and YAML, all read into one kind of value.

use std::collections::HashMap;

use jsonc_parser::ParseOptions;
use mcp_vet_engine::{Message, say};
use serde_json::{Map, Value};
use yaml_rust2::parser::{Event, Parser};

use super::text::straighten;

const YAML_DEPTH: usize = 64;
/// Aliases can make a small file huge, so the values that they copy count too.
const YAML_BYTES: usize = 8 << 20;

/// None if the text is in none of these formats, and so is a target or a list of them.
pub(super) fn parse(text: &str) -> Option<Result<Value, Message>> {
    let is_comment = |line: &str| line.starts_with('#') || line.starts_with("//") || line == "---";
    let mut lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !is_comment(line));
    let first = straighten(lines.next()?);
    let first = first.trim();
    let is_key = |key: &str| {
        !key.is_empty()
            && key
                .chars()
                .all(|c| c.is_alphanumeric() || "_-.$\"'@/".contains(c))
    };
    let table = first
        .split('#')
        .next()?
        .trim_end()
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    let is_table = table.is_some_and(|name| {
        is_key(&name.trim_matches(['[', ']']).replace(' ', "")) && !name.starts_with('"')
    });
    let is_assignment = first.split_once('=').is_some_and(|(key, value)| {
        is_key(key.trim_end())
            && (key.ends_with(' ')
                || (value.starts_with(['"', '[']) && key.contains(char::is_lowercase)))
    });
    let entry = first.trim_start_matches("- ");
    let is_yaml = entry
        .split_once(": ")
        .map(|(key, _)| key)
        .or(entry.strip_suffix(':'))
        .is_some_and(is_key);
    let is_json = first.starts_with(['{', ','])
        || first.starts_with("/*")
        || (first.starts_with('[') && !first.contains("]("));
    let is_json_member = first.starts_with('"')
        && first
            .split('"')
            .nth(2)
            .is_some_and(|rest| rest.trim_start().starts_with(':'));

    if is_table || is_assignment {
        Some(parse_toml(text))
    } else if is_json || is_json_member {
        Some(parse_pasted_json(text))
    } else if first.starts_with("data:") || first.starts_with("event:") {
        // A reply copied from an event stream.
        text.lines()
            .filter_map(|line| line.strip_prefix("data:"))
            .rfind(|data| data.contains('{'))
            .map(parse_json)
    } else {
        (is_yaml && (lines.next().is_some() || entry.ends_with(['}', ']'])))
            .then(|| parse_yaml(text))
    }
}

/// Strict but for comments, trailing commas, and the quoting of JavaScript.
pub(crate) fn parse_json(text: &str) -> Result<Value, Message> {
    json_with_offset(text.trim_start_matches('\u{feff}'), 0)
}

/// `added` characters were put before the first line.
fn json_with_offset(text: &str, added: usize) -> Result<Value, Message> {
    let options = ParseOptions {
        allow_missing_commas: false,
        ..ParseOptions::default()
    };
    jsonc_parser::parse_to_serde_value(text, &options).map_err(|error| {
        let (line, column) = (error.line_display(), error.column_display());
        let column = if line == 1 {
            column.saturating_sub(added).max(1)
        } else {
            column
        };
        say::input_syntax(
            "JSON",
            line,
            column,
            error.kind().to_string().to_lowercase(),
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

fn parse_toml(text: &str) -> Result<Value, Message> {
    toml::from_str(text).or_else(|error: toml::de::Error| {
        toml::from_str(&straighten(text)).map_err(|_| {
            let before =
                &text[..text.floor_char_boundary(error.span().map_or(0, |span| span.start))];
            let column = before
                .rsplit('\n')
                .next()
                .map_or(0, |line| line.chars().count())
                + 1;
            say::input_syntax("TOML", before.split('\n').count(), column, error.message())
        })
    })
}

/// A list or a mapping that is still being read.
struct Open {
    value: Value,
    anchor: usize,
    key: Option<String>,
    bytes_before: usize,
}

/// Every scalar stays a string, so that a version such as 1.10 is not read as a number.
fn parse_yaml(text: &str) -> Result<Value, Message> {
    let text = straighten(text);
    let mut parser = Parser::new_from_str(&text);
    let (mut open, mut anchors, mut bytes) = (
        Vec::<Open>::new(),
        HashMap::<usize, (Value, usize)>::new(),
        0,
    );
    loop {
        let (event, place) = parser.next_token().map_err(|error| {
            say::input_syntax(
                "YAML",
                error.marker().line(),
                error.marker().col() + 1,
                error.info().split([':', '`']).next().unwrap_or_default(),
            )
        })?;
        let too_large = || {
            say::input_syntax(
                "YAML",
                place.line(),
                place.col() + 1,
                "it is too large or nests too deeply",
            )
        };
        let (value, anchor, size) = match event {
            Event::StreamEnd => return Ok(Value::Null),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                let value = if matches!(event, Event::MappingStart(..)) {
                    Value::Object(Map::new())
                } else {
                    Value::Array(Vec::new())
                };
                open.push(Open {
                    value,
                    anchor,
                    key: None,
                    bytes_before: bytes,
                });
                bytes += size_of::<Value>();
                if open.len() > YAML_DEPTH {
                    return Err(too_large());
                }
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(done) = open.pop() else { continue };
                (done.value, done.anchor, bytes - done.bytes_before)
            }
            Event::Scalar(text, _, anchor, _) => {
                let size = size_of::<Value>() + text.len();
                bytes += size;
                (Value::String(text), anchor, size)
            }
            Event::Alias(anchor) => {
                let (value, size) = anchors.get(&anchor).cloned().unwrap_or_default();
                bytes += size;
                (value, 0, size)
            }
            _ => continue,
        };
        if anchor != 0 {
            bytes += size;
            anchors.insert(anchor, (value.clone(), size));
        }
        if bytes > YAML_BYTES {
            return Err(too_large());
        }
        match open.last_mut() {
            None => return Ok(value),
            Some(parent) => parent.add(value),
        }
    }
}

impl Open {
    fn add(&mut self, value: Value) {
        match (&mut self.value, self.key.take(), value) {
            (Value::Array(items), _, value) => items.push(value),
            (Value::Object(fields), Some(key), Value::Object(merged)) if key == "<<" => {
                merged
                    .into_iter()
                    .for_each(|(key, value)| _ = fields.entry(key).or_insert(value));
            }
            (Value::Object(fields), Some(key), value) => _ = fields.insert(key, value),
            (_, _, key) => self.key = Some(key.as_str().unwrap_or_default().to_owned()),
        }
    }
}
