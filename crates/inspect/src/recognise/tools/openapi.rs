//! An OpenAPI document that the server turns into tools, one for each operation.

use std::sync::LazyLock;

use mcp_vet_engine::facts::{Location, Tool};
use regex::Regex;
use serde_json::{Map, Value as Json, json};

use super::draft::HINTS;
use super::found::{Collector, Entry};
use crate::files::{Lines, paths};
use crate::languages::data;
use crate::limits::SOURCE_FILE_LIMIT;
use crate::pattern;
use crate::program::Program;

const METHODS: &[&str] = &["get", "put", "post", "delete", "patch", "head", "options"];
/// How many references one tool follows, and how deep its schema goes.
const REFERENCE_LIMIT: usize = 64;
const DEPTH_LIMIT: usize = 24;
/// How many values all the tools of a document may copy from it. The rest is left to the sweep.
const COPY_LIMIT: usize = 500_000;

/// The library that makes the tools, which decides their names and hints.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Converter {
    FastMcp,
    /// The package `openapi-mcp-server`, of which servers often carry a copy.
    OpenApiMcpServer,
    Unknown,
}

impl Converter {
    fn in_program(program: &Program) -> Self {
        let has = |names: &[&str]| names.iter().any(|name| program.text_node(name).is_some());
        if has(&["from_openapi", "OpenAPIProvider", "FastMCPOpenAPI"]) {
            Self::FastMcp
        } else if has(&["OpenAPIToMCPConverter", "convertToMCPTools"]) {
            Self::OpenApiMcpServer
        } else {
            Self::Unknown
        }
    }

    pub(super) fn name(self, id: &str) -> String {
        static NOT_IN_SLUG: LazyLock<Regex> = pattern!("[^a-zA-Z0-9]+");
        let (name, longest) = match self {
            Self::FastMcp => {
                let slug = NOT_IN_SLUG.replace_all(id.split("__").next().unwrap_or(id), "_");
                (slug.trim_matches('_').to_owned(), 56)
            }
            Self::OpenApiMcpServer => (format!("API-{id}"), 64),
            Self::Unknown => (id.to_owned(), 128),
        };
        name.chars().take(longest).collect()
    }
}

pub(super) fn add(program: &Program, collector: &mut Collector) {
    static DOCUMENT: LazyLock<Regex> =
        pattern!(r#"(?:^|[\s{,])["']?(openapi|swagger)["']? *: *["']?[23]\."#);
    let converter = Converter::in_program(program);
    // Beside tools of the server's own, a document is usually what its client was generated from.
    if converter == Converter::Unknown && collector.has_tools() {
        return;
    }
    for (path, text) in program.shipped.texts() {
        if data::is_data(path)
            && text.len() as u64 <= SOURCE_FILE_LIMIT
            && DOCUMENT.is_match(text)
            && is_named(program, path)
        {
            add_document(path, text, converter, collector);
        }
    }
}

fn is_named(program: &Program, path: &str) -> bool {
    let name = paths::split(path).1;
    program.texts().any(|text| text.ends_with(name))
}

fn add_document(path: &str, text: &str, converter: Converter, collector: &mut Collector) {
    let location = |line| Location {
        file: path.to_owned(),
        line,
    };
    let Some(document) = data::parse(path, text) else {
        return collector.add_undescribed("", location(1));
    };
    let lines = Lines::of(text.as_bytes());
    let mut copier = Copier {
        document: &document,
        references_left: 0,
        values_left: COPY_LIMIT,
    };
    let mut offset = 0;
    for (route, item) in document["paths"].as_object().into_iter().flatten() {
        // Routes come in the order of the text, unless one is written with escapes.
        offset = text[offset..]
            .find(route.as_str())
            .map_or(text.len(), |at| offset + at);
        for &method in METHODS.iter().filter(|&&method| item[method].is_object()) {
            let mut tool = copier.tool(item, route, method, converter);
            tool.location = Some(location(lines.at(offset)));
            collector.add_tool(Entry {
                tool,
                partial: false,
                direct: false,
                is_mention: false,
            });
        }
    }
}

/// Copies parts of a document with their references filled in.
struct Copier<'d> {
    document: &'d Json,
    references_left: usize,
    values_left: usize,
}

impl Copier<'_> {
    fn tool(&mut self, item: &Json, route: &str, method: &str, converter: Converter) -> Tool {
        self.references_left = REFERENCE_LIMIT;
        let operation = &item[method];
        let text = |key: &str| operation[key].as_str().filter(|text| !text.is_empty());
        let fallback = format!("{method}_{route}");
        let id = text("operationId").or(text("summary")).unwrap_or(&fallback);
        let description = match converter {
            Converter::FastMcp => text("description").or(text("summary")).unwrap_or("").into(),
            Converter::OpenApiMcpServer => {
                text("summary").or(text("description")).unwrap_or("").into()
            }
            Converter::Unknown => [text("summary"), text("description")]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("\n"),
        };
        let mut tool = Tool::from(Map::from_iter([
            ("name".into(), converter.name(id).into()),
            ("description".into(), Json::String(description)),
            ("inputSchema".into(), self.input(item, operation)),
        ]));
        match converter {
            Converter::FastMcp => {}
            Converter::OpenApiMcpServer => {
                let hint = if method == "get" {
                    "readOnlyHint"
                } else {
                    "destructiveHint"
                };
                tool.definition
                    .insert("annotations".into(), json!({hint: true}));
            }
            Converter::Unknown => tool.computed_hints = HINTS.map(|[hint, _]| hint.into()).into(),
        }
        tool
    }

    fn input(&mut self, item: &Json, operation: &Json) -> Json {
        let mut properties = Map::new();
        let lists = [item, operation].map(|owner| owner["parameters"].as_array());
        for parameter in lists.into_iter().flatten().flatten() {
            let parameter = self.copy(parameter, 0);
            let mut schema = parameter["schema"].as_object().cloned().unwrap_or_default();
            schema.extend(
                parameter
                    .get("description")
                    .map(|it| ("description".into(), it.clone())),
            );
            let name = parameter["name"].as_str().unwrap_or_default();
            properties.insert(name.to_owned(), schema.into());
        }
        let body = self.copy(&operation["requestBody"], 0);
        let media = body["content"]
            .as_object()
            .and_then(|media| media.values().next());
        if let Some(schema) = media.map(|media| &media["schema"]) {
            match schema["properties"].as_object() {
                Some(fields) => properties.extend(fields.clone()),
                None => drop(properties.insert("body".into(), schema.clone())),
            }
        }
        json!({"type": "object", "properties": properties})
    }

    fn copy(&mut self, json: &Json, depth: usize) -> Json {
        let cost = 1 + json
            .as_str()
            .map_or(0, |text| text.len() / size_of::<Json>());
        let Some(left) = self
            .values_left
            .checked_sub(cost)
            .filter(|_| depth < DEPTH_LIMIT)
        else {
            return Json::Null;
        };
        self.values_left = left;
        let pointer = json["$ref"].as_str().and_then(|it| it.strip_prefix('#'));
        let target = pointer.and_then(|pointer| self.document.pointer(pointer));
        if let Some(target) = target.filter(|_| self.references_left > 0) {
            self.references_left -= 1;
            return self.copy(target, depth + 1);
        }
        match json {
            Json::Array(items) => items
                .iter()
                .map(|item| self.copy(item, depth + 1))
                .collect(),
            Json::Object(fields) => {
                let copy = |(key, value): (&String, _)| (key.clone(), self.copy(value, depth + 1));
                Json::Object(fields.iter().map(copy).collect())
            }
            other => other.clone(),
        }
    }
}
