//! The routes of a FastAPI application that a library turns into tools, one for each.

mod bridge;
mod parameters;
mod routers;

use std::rc::Rc;
use std::sync::LazyLock;

use mcp_vet_engine::facts::Tool;
use regex::Regex;
use serde_json::{Map, Value as Json};

use super::docstring;
use super::found::{Collector, Entry, sentences};
use super::schema::SchemaReader;
use crate::pattern;
use crate::program::{FunctionId, Node, Site};
use crate::recognise::fold::{Env, Folder, Record, Text, Value};
use bridge::Bridge;
use routers::{Placement, Routers};

const METHODS: &[&str] = &["get", "put", "post", "delete", "patch"];
/// Makes a route for each of several methods.
const ANY_METHODS: &str = "api_route";
const UNREAD_REGISTRATION: &str = "add_api_route";
/// With these an application makes its operations' ids in a way of its own.
const OWN_ID_KEYWORD: &str = "generate_unique_id_function";
const OWN_ID_MEMBER: &str = "operation_id";

#[derive(Default)]
pub(super) struct Routes {
    bridges: Vec<Bridge>,
    routers: Routers,
    has_own_ids: bool,
}

/// A route, as the application's OpenAPI document has it.
struct Operation {
    /// None if only running the code would tell.
    id: Option<String>,
    summary: String,
    description: Text,
    input: Json,
    placement: Placement,
}

impl Operation {
    /// What filtering it and copying it into a tool is taken to cost.
    fn bytes(&self) -> usize {
        let tags = self.placement.tags.iter().flatten().map(|tag| &**tag);
        let texts = [&*self.summary, &*self.description.content].into_iter();
        let texts = texts.chain(self.id.as_deref()).chain(tags);
        let text_bytes: usize = texts.map(|text| 1 + text.len()).sum();
        super::DEFINITION_BYTES + text_bytes + self.input.to_string().len()
    }
}

impl Routes {
    pub(super) fn find(folder: &mut Folder) -> Self {
        let program = folder.program;
        let sites = program.sites.iter();
        let bridges = Vec::from_iter(sites.filter_map(|&site| Bridge::made_at(folder, site)));
        if bridges.is_empty() {
            return Self::default();
        }
        Self {
            bridges,
            routers: Routers::find(folder),
            has_own_ids: program.text_node(OWN_ID_KEYWORD).is_some()
                || program.touches_member(&[OWN_ID_MEMBER]),
        }
    }

    /// Adds the tools that the site gives, if it is a route's decorator.
    pub(super) fn add(&self, folder: &mut Folder, site: Site, collector: &mut Collector) {
        if self.bridges.is_empty() {
            return;
        }
        if folder.callee_name(site.node) == UNREAD_REGISTRATION {
            return collector.add_undescribed("", folder.program.location_of(site.node));
        }
        folder.start_site();
        let Some(operation) = self.operation(folder, site) else {
            return;
        };
        let location = folder.program.location_of(site.node);
        let bytes = operation.bytes();
        for bridge in &self.bridges {
            if !folder.spend_on_text(bytes) {
                return;
            }
            if !bridge.may_offer(&operation) {
                continue;
            }
            let description = bridge.description(&operation);
            let Some(name) = operation.id.as_deref().map(|id| bridge.name(id)) else {
                // Without a name it is no tool to list, but its text must still be judged.
                for text in sentences(&operation.input)
                    .into_iter()
                    .chain([&*description])
                {
                    collector.add_text(text, location.clone());
                }
                collector.add_undescribed("", location.clone());
                continue;
            };
            if operation.description.partial && operation.description.content.is_empty() {
                collector.add_undescribed(&name, location.clone());
            }
            collector.definitions.push((name.clone(), site));
            let mut tool = Tool::from(Map::from_iter([
                ("name".into(), name.into()),
                ("description".into(), description.into()),
                ("inputSchema".into(), operation.input.clone()),
            ]));
            tool.location = Some(location.clone());
            collector.add_tool(Entry {
                tool,
                partial: operation.description.partial,
                direct: false,
                is_mention: false,
            });
        }
    }

    fn operation(&self, folder: &mut Folder, site: Site) -> Option<Operation> {
        let program = folder.program;
        let Node::Call(decorator, ref decorated) = program[site.node] else {
            return None;
        };
        let (Node::Call(..), &Node::Function(function)) =
            (&program[decorator], &program[*decorated.first()?])
        else {
            return None;
        };
        let method = folder.callee_name(decorator);
        if !METHODS.contains(&method) && method != ANY_METHODS {
            return None;
        }
        let router = folder.receiver(decorator, Env::EMPTY)?;
        let arguments = folder.arguments(decorator, Env::EMPTY);
        let options = &arguments.keywords;
        let path = arguments.positional.first().or(options.fields.get("path"));
        let placement = self.routers.place(folder, &router, path?, options)?;

        let name = stated(folder, options, "name");
        let name = name.map_or(program.literal(program[function].name).into(), |it| {
            it.content
        });
        let id = match stated(folder, options, "operation_id") {
            Some(id) => (!id.partial).then(|| id.content.to_string()),
            None if self.has_own_ids || method == ANY_METHODS => None,
            None => (placement.path.as_deref()).map(|path| default_id(&name, path, method)),
        };
        let summary = stated(folder, options, "summary");
        Some(Operation {
            id,
            summary: summary.map_or_else(|| title(&name), |it| it.content.to_string()),
            description: description(folder, options, function),
            input: parameters::of(&mut SchemaReader::new(folder), function),
            placement,
        })
    }
}

/// An option's text, unless it is absent or `None`.
fn stated(folder: &mut Folder, options: &Record, key: &str) -> Option<Text> {
    let value = folder.fold_to_call(options.fields.get(key)?);
    let text = (!matches!(value, Value::Null)).then(|| folder.text(&value))?;
    folder.spend_on_text(text.content.len()).then_some(text)
}

fn exact_text(folder: &mut Folder, value: &Value) -> Option<Rc<str>> {
    let text = folder.fold(value).exact_text()?.clone();
    folder.spend_on_text(text.len()).then_some(text)
}

/// The texts of a list, if all of them are known.
fn exact_texts(folder: &mut Folder, list: &Value) -> Option<Vec<Rc<str>>> {
    let items = folder.elements(list).ok()?.into_iter();
    items.map(|item| exact_text(folder, &item)).collect()
}

/// `read_port_ports__id__get`, for `read_port` at `/ports/{id:int}`.
fn default_id(name: &str, path: &str, method: &str) -> String {
    static NOT_IN_ID: LazyLock<Regex> = pattern!(r"(:[a-z]+)?\}|[^a-zA-Z0-9_]");
    format!(
        "{}_{method}",
        NOT_IN_ID.replace_all(&format!("{name}{path}"), "_")
    )
}

/// `Read Port`, for `read_port`.
fn title(name: &str) -> String {
    heck::ToTitleCase::to_title_case(&*name.to_lowercase())
}

fn description(folder: &mut Folder, options: &Record, function: FunctionId) -> Text {
    let given = stated(folder, options, "description");
    let given = given.filter(|text| text.partial || !text.content.is_empty());
    given.unwrap_or_else(|| {
        let written = folder.program[function].docstring;
        let written = written.map(|text| folder.text(&Value::Code(text, Env::EMPTY)));
        let written = written.unwrap_or_default();
        Text {
            content: docstring::parse(&written.content, false).description.into(),
            ..written
        }
    })
}
