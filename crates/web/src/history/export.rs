//! The file that carries histories from one browser to another.

use mcp_vet_engine::Subject;
use mcp_vet_engine::history::History;
use mcp_vet_engine::stored::Unopened;
use mcp_vet_engine::{Message, say};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Histories, Row};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Export<H> {
    format: u32,
    histories: Vec<H>,
    /// As they were stored, so that nothing is left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unreadable: Vec<Row>,
}

/// What a file held.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Import {
    pub rows: Vec<Row>,
    /// Why each of the other histories was left out.
    pub damaged: Vec<Message>,
    /// Whether the file ends before its last history may have.
    pub is_cut_short: bool,
}

pub fn write(histories: &Histories) -> String {
    let export = Export {
        format: FORMAT,
        histories: histories
            .servers
            .iter()
            .map(|server| &server.history)
            .collect(),
        unreadable: histories.unreadable.clone(),
    };
    serde_json::to_string(&export).unwrap_or_default()
}

/// Whether a file that starts like this is an export, or a watch folder's `history.json`.
pub fn starts_like_one(start: &[u8]) -> bool {
    let words = start.split(|byte| b"{:,".contains(byte)).map(|word| {
        let letters = word.iter().filter(|byte| byte.is_ascii_alphabetic());
        letters.map(|byte| char::from(*byte)).collect::<String>()
    });
    let keys: Vec<_> = words.filter(|word| !word.is_empty()).take(2).collect();
    keys == ["format", "histories"] || keys == ["format", "results"]
}

/// Reads an export, or one server's `history.json`. Damage costs only the history that it is in.
pub fn read(text: &str) -> Result<Import, Message> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
        reports: Option<IgnoredAny>,
    }
    match serde_json::from_str(text) {
        Ok(Header { format, .. }) if format > FORMAT => return Err(say::file_too_new(format)),
        Ok(Header {
            reports: Some(_), ..
        }) => return Err(say::import_of_report()),
        _ => {}
    }
    let mut import = Import::default();
    match serde_json::from_str::<Export<&RawValue>>(text) {
        Ok(export) => {
            export
                .histories
                .iter()
                .for_each(|history| import.add(history.get()));
            import.rows.extend(export.unreadable);
        }
        Err(_) if History::parse(text).is_ok() => import.add(text),
        Err(error) => {
            stretches(text).for_each(|stretch| import.salvage(stretch));
            if import.rows.is_empty() && import.damaged.is_empty() {
                return Err(say::file_damaged(error));
            }
            import.is_cut_short = error.is_eof() || !text.trim_end().ends_with('}');
        }
    }
    Ok(import)
}

/// Cuts before each history. No string can hold such a start, since its quotes would be escaped.
fn stretches(text: &str) -> impl Iterator<Item = &str> {
    let keys = text.match_indices("\"format\"");
    let starts = keys.filter_map(|(at, _)| Some(text[..at].trim_end().strip_suffix('{')?.len()));
    let cuts: Vec<_> = [0].into_iter().chain(starts).chain([text.len()]).collect();
    (1..cuts.len()).map(move |index| &text[cuts[index - 1]..cuts[index]])
}

fn first_value<T: DeserializeOwned>(text: &str) -> Option<(T, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    Some((values.next()?.ok()?, values.byte_offset()))
}

impl Import {
    fn add(&mut self, text: &str) {
        match History::parse(text) {
            Ok(history) if history.results().is_empty() => {}
            Ok(_) => self.rows.push(Row {
                key: String::new(),
                text: text.to_owned(),
            }),
            Err(Unopened::TooNew(_)) => {
                self.damaged.push(say::import_too_new(server_in(text)));
            }
            Err(_) => self.damaged.push(say::import_damaged(server_in(text))),
        }
    }

    /// What follows a whole history may be another, whose start is damaged.
    fn salvage(&mut self, stretch: &str) {
        let is_whole =
            |end: &usize| !matches!(History::parse(&stretch[..*end]), Err(Unopened::Damaged(_)));
        let end = first_value::<IgnoredAny>(stretch).map(|(_, end)| end);
        let end = end.filter(is_whole).unwrap_or(0);
        let (whole, rest) = stretch.split_at(end);
        if !whole.is_empty() {
            self.add(whole);
        }
        if ["\"target\":", "\"subject\":"]
            .iter()
            .any(|key| rest.contains(key))
        {
            self.damaged.push(say::import_damaged(server_in(rest)));
        }
    }
}

/// Whose history a damaged text was.
fn server_in(text: &str) -> String {
    fn value_of<T: DeserializeOwned>(text: &str, key: &str) -> Option<T> {
        let mut after_keys = text.split(key).skip(1);
        after_keys.find_map(|rest| Some(first_value(rest)?.0))
    }
    let title = value_of(text, "\"subject\":").map(|subject: Subject| subject.title());
    title
        .filter(|title| !title.is_empty())
        .or_else(|| value_of(text, "\"target\":"))
        .unwrap_or_else(|| "?".to_owned())
}
