//! `tools/list` replies, however they were saved.

use mcp_vet_engine::facts::Tool;
use mcp_vet_engine::{Message, say};
use serde_json::Value;

use crate::lossless::original_key;
use crate::{documents, text};

/// The tools of a `tools/list` reply: whole, as its result alone, or as a bare list.
pub fn tools_in(text: &str) -> Result<Vec<Tool>, Message> {
    documents::refuse_if_dense(text)?;
    let text = text::tidy(text);
    let mut documents = Vec::new();
    match documents::parse(&text) {
        Some(parsed) if parsed.is_ok() || !text::has_fence(&text) => documents = parsed?,
        _ => {
            for block in text::fenced_blocks(&text)? {
                documents.extend(documents::parse(&block).transpose()?.into_iter().flatten());
            }
        }
    }
    in_documents(&documents).ok_or_else(say::input_no_tools)
}

/// A list can come in pages, between other replies. None if no document is a list of tools.
pub(crate) fn in_documents(documents: &[Value]) -> Option<Vec<Tool>> {
    let lists: Vec<_> = documents.iter().flat_map(lists).collect();
    let tool = |entry: &Value| {
        let definition = entry.as_object().filter(|_| entry["name"].is_string())?;
        Some(Tool::from(definition.clone()))
    };
    (!lists.is_empty())
        .then_some(lists)?
        .into_iter()
        .flatten()
        .map(tool)
        .collect()
}

fn lists(document: &Value) -> Vec<&[Value]> {
    match document {
        // A batch of replies.
        Value::Array(items) if items.iter().any(|item| item.get("jsonrpc").is_some()) => {
            items.iter().flat_map(lists).collect()
        }
        Value::Array(items) => vec![items],
        Value::Object(_) if is_one_tool(document) => vec![std::slice::from_ref(document)],
        Value::Object(members) => members
            .iter()
            .filter(|(key, _)| matches!(original_key(key), "result" | "tools"))
            .flat_map(|(_, inner)| lists(inner))
            .collect(),
        _ => Vec::new(),
    }
}

fn is_one_tool(value: &Value) -> bool {
    value["name"].is_string() && value.get("inputSchema").is_some()
}
