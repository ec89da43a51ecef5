//! Every text for the model, whole, as lines for people and with its digest.

use std::collections::BTreeMap;

use mcp_vet_detect::reveal;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Sort;
use crate::checks::texts::Texts;
use crate::json_values::visit_values;
use crate::sha256;

/// What differs between two connections to one unchanged server.
const PASSING_KEYS: [&str; 5] = [
    "protocolVersion",
    "supportedVersions",
    "resultType",
    "ttlMs",
    "cacheScope",
];

/// Where newer protocols put `serverInfo`.
const IDENTITY_IN_META: &str = "io.modelcontextprotocol/serverInfo";
/// The keywords of JSON Schema whose lists have no order.
const SETS: [&str; 3] = ["required", "enum", "type"];

/// A tool's text, or other text for the model.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FullText {
    /// The tool's name. That of any other text stands in brackets.
    pub(crate) name: String,
    /// Of the whole definition.
    pub(crate) sha256: String,
    /// A line a value, with invisible characters shown.
    pub(crate) text: Vec<String>,
}

pub(crate) fn of_tools(texts: &Texts<'_>) -> Vec<FullText> {
    Vec::from_iter(tools(texts).map(Definition::settled))
}

/// Instructions, prompts and resources.
pub(crate) fn beside_tools(texts: &Texts<'_>) -> Vec<FullText> {
    let others = others(texts).map(Definition::settled);
    others.filter(|other| !other.text.is_empty()).collect()
}

/// Every text as it was sent, which is how lock files of format 1 have it, and in its settled form.
pub(crate) fn in_both_forms(texts: &Texts<'_>) -> Vec<[FullText; 2]> {
    let both = |it: Definition| [full_text(&it.name, it.object.clone()), it.settled()];
    let others = others(texts).map(both);
    let others = others.filter(|[_, settled]| !settled.text.is_empty());
    tools(texts).map(both).chain(others).collect()
}

struct Definition {
    name: String,
    object: Map<String, Value>,
}

impl Definition {
    /// The same whatever the protocol, and in whatever order a set is listed.
    fn settled(mut self) -> FullText {
        if !self.object.contains_key("serverInfo")
            && let Some(Value::Object(meta)) = self.object.get_mut("_meta")
            && let Some(identity) = meta.shift_remove(IDENTITY_IN_META)
        {
            if meta.is_empty() {
                self.object.shift_remove("_meta");
            }
            self.object.insert("serverInfo".to_owned(), identity);
        }
        self.object.values_mut().for_each(sort_sets);
        full_text(&self.name, self.object)
    }
}

fn sort_sets(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(sort_sets),
        Value::Object(keys) => {
            for (key, value) in keys {
                sort_sets(value);
                if let Some(set) = value
                    .as_array_mut()
                    .filter(|_| SETS.contains(&key.as_str()))
                {
                    set.order_by_key(Value::to_string);
                }
            }
        }
        _ => {}
    }
}

fn tools(texts: &Texts<'_>) -> impl Iterator<Item = Definition> {
    texts.tools().map(|(_, tool)| Definition {
        name: tool.name().to_owned(),
        object: tool.definition.clone(),
    })
}

fn others(texts: &Texts<'_>) -> impl Iterator<Item = Definition> {
    texts.other_texts().into_iter().map(|mut object| {
        object.retain(|key, _| !PASSING_KEYS.contains(&key.as_str()));
        // A hosted server's number changes with each deployment.
        for identity in object.values_mut().filter_map(Value::as_object_mut) {
            identity.shift_remove("version");
            identity
                .values_mut()
                .filter_map(Value::as_object_mut)
                .for_each(|inner| _ = inner.shift_remove("version"));
        }
        let name = object.get("name").and_then(Value::as_str);
        Definition {
            name: format!("({})", name.unwrap_or("instructions")),
            object,
        }
    })
}

fn full_text(name: &str, definition: Map<String, Value>) -> FullText {
    let mut sorted = Value::Object(definition);
    sorted.sort_all_objects();
    let mut values = BTreeMap::new();
    if let Value::Object(definition) = &sorted {
        visit_values(definition, &mut |pointer, value| {
            if !pointer.is_field("name") && !value.is_object() && !value.is_array() {
                let text = value
                    .as_str()
                    .map_or_else(|| value.to_string(), str::to_owned);
                // The description goes first, since it is what people read.
                values.insert(
                    (!pointer.is_field("description"), values.len()),
                    format!("{}: {text}", pointer.path()),
                );
            }
        });
    }
    let lines = values.values().flat_map(|value| value.lines()).map(reveal);
    FullText {
        name: reveal(name),
        sha256: sha256(&sorted.to_string()),
        text: lines.collect(),
    }
}
