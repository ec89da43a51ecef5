//! Every text for the model, whole, as lines for people and with its digest.

use std::collections::BTreeMap;

use mcp_vet_detect::reveal;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::checks::texts::Texts;
use crate::json_values::visit_values;

/// What differs between two connections to one unchanged server.
const PASSING_KEYS: [&str; 5] = [
    "protocolVersion",
    "supportedVersions",
    "resultType",
    "ttlMs",
    "cacheScope",
];

/// A tool's text, or other text for the model.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FullText {
    /// The tool's name. That of any other text stands in brackets.
    pub(crate) name: String,
    /// Of the whole definition, as it is sent.
    pub(crate) sha256: String,
    /// A line a value, with invisible characters shown.
    pub(crate) text: Vec<String>,
}

pub(crate) fn sha256(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

pub(crate) fn of_tools(texts: &Texts<'_>) -> Vec<FullText> {
    let tools = texts.tools();
    tools
        .map(|(_, tool)| full_text(tool.name(), tool.definition.clone()))
        .collect()
}

/// Instructions, prompts and resources.
pub(crate) fn beside_tools(texts: &Texts<'_>) -> Vec<FullText> {
    let others = texts.other_texts().into_iter().map(|mut object| {
        object.retain(|key, _| !PASSING_KEYS.contains(&key.as_str()));
        // A hosted server's number changes with each deployment.
        for identity in object.values_mut().filter_map(Value::as_object_mut) {
            identity.shift_remove("version");
            identity
                .values_mut()
                .filter_map(Value::as_object_mut)
                .for_each(|inner| _ = inner.shift_remove("version"));
        }
        let name = object
            .get("name")
            .and_then(Value::as_str)
            .unwrap_or("instructions");
        full_text(&format!("({name})"), object.clone())
    });
    others.filter(|other| !other.text.is_empty()).collect()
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
