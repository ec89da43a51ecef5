//! YAML's events as values. A full deserializer would be three times the parser's size in the page.

use std::collections::BTreeMap;

use granit_parser::{Event, Marker, Parser, ScalarStyle, ScanError};
use serde_json::{Map, Value};

use crate::lossless::add_member;

const DEPTH_READ: usize = 64;
/// How many bytes of values aliases may add to those that the text spells out.
const ALIASES_READ: usize = 16_000_000;

pub(crate) fn documents(text: &str) -> Result<Vec<Value>, ScanError> {
    let mut stream = Stream {
        events: Vec::new(),
        anchors: BTreeMap::new(),
        room: ALIASES_READ,
    };
    let mut starts = Vec::new();
    let mut is_first = false;
    for event in Parser::new_from_str(text) {
        let (event, span) = event?;
        is_first |= matches!(event, Event::DocumentStart { .. });
        if event.is_node() || matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. })
        {
            let at = stream.events.len();
            starts.extend(std::mem::take(&mut is_first).then_some(at));
            stream
                .anchors
                .extend(event.anchor_id().map(|anchor| (anchor, at)));
            stream.room += cost(&event);
            stream.events.push((event, span.start));
        }
    }
    let documents = starts.into_iter().map(|mut at| stream.value(&mut at, 0));
    documents
        .filter(|document| !matches!(document, Ok(Value::Null)))
        .collect()
}

fn cost(event: &Event<'_>) -> usize {
    size_of::<Value>() + event.scalar().map_or(0, |(text, _)| text.len())
}

struct Stream<'text> {
    events: Vec<(Event<'text>, Marker)>,
    /// The event at which each anchor's value begins.
    anchors: BTreeMap<usize, usize>,
    room: usize,
}

impl Stream<'_> {
    /// Reads the value that begins at this event, and steps past it.
    fn value(&mut self, at: &mut usize, depth: usize) -> Result<Value, ScanError> {
        let (event, place) = &self.events[*at];
        let too_much = || ScanError::new(*place, "it is too large or nests too deeply");
        let room = self.room.checked_sub(cost(event));
        self.room = room.filter(|_| depth < DEPTH_READ).ok_or_else(too_much)?;
        *at += 1;
        match event {
            Event::Scalar {
                value,
                style: ScalarStyle::Plain { .. },
                tag: None,
                ..
            } => Ok(plain(value)),
            Event::Scalar { value, .. } => Ok(value.as_ref().into()),
            Event::Alias { anchor_id, .. } => {
                let mut start = *self.anchors.get(anchor_id).ok_or_else(too_much)?;
                self.value(&mut start, depth + 1)
            }
            Event::MappingStart { .. } => Ok(object(self.items(at, depth)?).into()),
            _ => Ok(self.items(at, depth)?.into()),
        }
    }

    fn items(&mut self, at: &mut usize, depth: usize) -> Result<Vec<Value>, ScanError> {
        let mut items = Vec::new();
        while self.events[*at].0.is_node() {
            items.push(self.value(at, depth + 1)?);
        }
        *at += 1;
        Ok(items)
    }
}

/// A number stays text unless it is written back the same, since `1.10` may be a version.
fn plain(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ => {
            let number = text.parse::<serde_json::Number>().ok();
            number
                .filter(|it| it.to_string() == text)
                .map_or_else(|| text.into(), Value::Number)
        }
    }
}

/// From keys and values in turn. What `<<` merges in yields to the object's own members.
fn object(items: Vec<Value>) -> Map<String, Value> {
    let (mut object, mut merged) = (Map::new(), Vec::new());
    let mut items = items.into_iter();
    while let (Some(key), Some(value)) = (items.next(), items.next()) {
        match (key, value) {
            (key, Value::Array(several)) if key == "<<" => merged.extend(several),
            (key, one) if key == "<<" => merged.push(one),
            (Value::String(key), value) => add_member(&mut object, key, value),
            // Such as the inner part of a template's `{{ name }}`. As text it would double with each level.
            (Value::Array(_) | Value::Object(_), value) => {
                add_member(&mut object, String::new(), value)
            }
            (key, value) => add_member(&mut object, key.to_string(), value),
        }
    }
    for (key, value) in merged.iter().filter_map(Value::as_object).flatten() {
        object.entry(key).or_insert_with(|| value.clone());
    }
    object
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::documents;

    #[test]
    fn anchors_merges_and_several_documents_are_read() {
        let text =
            "a: &a {x: 1, y: 1.10}\nb:\n  x: 'true'\n  <<: *a\n---\n---\n- no\n- ~\n- true\n";
        let first = json!({"a": {"x": 1, "y": "1.10"}, "b": {"x": "true", "y": "1.10"}});
        assert_eq!(documents(text).unwrap(), [first, json!(["no", null, true])]);
    }

    #[test]
    fn what_grows_without_bound_is_refused() {
        let doubling = (1..40).map(|n| format!("- &a{n} [*a{0}, *a{0}]\n", n - 1));
        let doubling = format!("- &a0 x\n{}", String::from_iter(doubling));
        for text in [doubling, "&a [*a]".to_owned(), "- ".repeat(100)] {
            assert!(documents(&text).unwrap_err().info().contains("too large"));
        }
    }
}
