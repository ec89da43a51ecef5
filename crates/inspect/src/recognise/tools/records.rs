//! Definitions written as named fields: an object, or a call with keywords.

use std::rc::Rc;

use super::draft::{
    DESCRIPTION_KEYS, Draft, HANDLER_KEYS, HINTS, INPUT_SCHEMA_KEYS, NAME_KEYS, SCHEMA_KEYS,
};
use super::topic::{self, Topic};
use super::{Match, calls};
use crate::program::{Node, NodeId, Program, Role, Site};
use crate::recognise::fold::{Env, Folder, Record, Value};

const INSTRUCTION_KEYS: &[&str] = &["instructions", "serverInstructions"];
pub(super) const OFFER_KEYS: &[&str] = &[
    "uri",
    "uriTemplate",
    "uri_template",
    "mimeType",
    "mime_type",
    "arguments",
    "messages",
];
/// Keys of OpenAPI operations and parameters, command lines, and package manifests.
const FOREIGN_KEYS: &[&str] = &[
    "in",
    "responses",
    "flags",
    "usage",
    "options",
    "dependencies",
    "license",
];
const MODEL_TOOL_TYPES: &[&str] = &[
    "custom",
    "function",
    "provider",
    "provider-defined",
    "system",
];
const MODEL_API_KEYS: &[&str] = &["cache_control"];
/// How many sites after an object are searched for the one that holds it.
const HOLDER_REACH: usize = 512;
/// Under such a key an object is a part of something, not an entry in a table of tools.
const PART_KEYS: &[&str] = &[
    "config",
    "default",
    "definition",
    "function",
    "meta",
    "metadata",
    "schema",
    "spec",
    "tool",
    "value",
];

pub(super) fn recognise_fields(folder: &mut Folder, site: Site, env: Env) -> Option<Match> {
    let program = folder.program;
    let (Node::Object(items) | Node::Call(_, items)) = &program[site.node] else {
        return None;
    };
    let is_telling = |&item: &NodeId| match program[item] {
        Node::Field(key, _) => match program[key] {
            Node::Text(ref key) => [DESCRIPTION_KEYS, INPUT_SCHEMA_KEYS, INSTRUCTION_KEYS]
                .iter()
                .any(|keys| keys.contains(&&**key)),
            _ => matches!(program[key], Node::Join(_)),
        },
        _ => false,
    };
    let is_call = matches!(program[site.node], Node::Call(..));
    let has = |is: &dyn Fn(&Node) -> bool| items.iter().any(|&item| is(&program[item]));
    let renames = || {
        has(&|item| matches!(item, Node::Spread(_)))
            && has(&|item| matches!(*item, Node::Field(key, _) if program.literal(key) == "name"))
    };
    if !items.iter().any(is_telling) && !renames() {
        return None;
    }
    let (record, callee) = if is_call {
        (
            Rc::new(folder.arguments(site.node, env).keywords),
            folder.callee_name(site.node),
        )
    } else {
        let taker = topic::labels(program, site).next().filter(|label| {
            matches!(
                label.role,
                Role::FirstArgument | Role::LaterArgument | Role::Type
            )
        });
        (
            folder.record(&Value::Code(site.node, env))?,
            taker.map_or("", |label| program.last_name(label.name)),
        )
    };
    if let Some(instructions) = record
        .first_of(INSTRUCTION_KEYS)
        .filter(|_| is_server(folder, site, callee, &record))
    {
        return Some(Match::Texts(vec![instructions.clone()]));
    }
    // In `@mcp.tool(name=…)` the function is what is defined.
    if is_call
        && (callee == "from_function"
            || (callee.starts_with(char::is_lowercase)
                && !record.has(SCHEMA_KEYS)
                && calls::registered_by(callee).is_some()))
    {
        return None;
    }
    let direct = topic::of_name(callee)
        .or_else(|| topic::direct(program, site).filter(|_| !is_call || !callee.contains("Field")));
    let name = name_of(folder, site, &record);
    let is_sdk = calls::SDK_METHODS.contains(&callee)
        || (is_call && callee == "Tool")
        || is_listed_in_reply(folder, site);
    let draft = Draft {
        direct: is_sdk,
        ..Draft::new(name.unwrap_or(Value::Null), record)
    };
    match judge(folder, site, draft, direct)? {
        Match::Tool(draft) if is_section(program, site, &draft.fields) => {
            let description = draft.fields.first_of(DESCRIPTION_KEYS);
            Some(Match::Texts(description.into_iter().cloned().collect()))
        }
        found => Some(found),
    }
}

/// Whether the object is a section of something that has a name, such as a tool's manual. Its key
/// names a tool only in a table.
fn is_section(program: &Program, site: Site, record: &Record) -> bool {
    if record.has(NAME_KEYS) || record.has(INPUT_SCHEMA_KEYS) || record.has(HANDLER_KEYS) {
        return false;
    }
    // An object is lowered after all that it holds.
    let later = program.sites.partition_point(|it| it.node.0 <= site.node.0);
    let holds = |&item: &NodeId| matches!(program[item], Node::Field(_, it) if it == site.node);
    let mut later = program.sites[later..].iter().take(HOLDER_REACH);
    let holder = later.find_map(|holder| match &program[holder.node] {
        Node::Object(items) if items.iter().any(holds) => Some(items),
        _ => None,
    });
    let name = holder.and_then(|items| program.field_among(items, NAME_KEYS));
    name.is_some_and(|name| matches!(program[name], Node::Text(_)))
}

/// In `{ tools: [ … ] }`, returned from a handler.
fn is_listed_in_reply(folder: &Folder, site: Site) -> bool {
    let labels: Vec<_> = topic::labels(folder.program, site).take(3).collect();
    let [list, key, body] = labels[..] else {
        return false;
    };
    [list.role, key.role, body.role] == [Role::Element, Role::Key, Role::Body]
        && folder.program.last_name(key.name) == "tools"
}

fn is_server(folder: &Folder, site: Site, callee: &str, record: &Record) -> bool {
    let names_server = |name: &str| {
        topic::words(name)
            .iter()
            .any(|word| word == "server" || word == "mcp")
    };
    names_server(callee)
        || record.has(&["capabilities", "serverInfo"])
        || topic::labels(folder.program, site)
            .next()
            .is_some_and(|label| names_server(folder.program.last_name(label.name)))
}

fn name_of(folder: &mut Folder, site: Site, record: &Record) -> Option<Value> {
    let name = record
        .first_of(NAME_KEYS)
        .map(|name| folder.fold_to_call(name));
    let is_title = name
        .as_ref()
        .and_then(Value::exact_text)
        .is_some_and(|name| name.contains(' '));
    if name.is_some() && !is_title {
        return name;
    }
    let mut others = ["toolName", "tool_name", "method", "id", "alias"]
        .iter()
        .filter_map(|&key| record.fields.get(key));
    let is_identifier = |text: &str| {
        super::is_name(text)
            && !["get", "post", "put", "patch", "delete"].contains(&text.to_lowercase().as_str())
    };
    let other = others
        .find(|other| {
            folder
                .fold(other)
                .exact_text()
                .is_some_and(|text| is_identifier(text))
        })
        .cloned();
    other.or(name).or_else(|| {
        let key = topic::labels(folder.program, site)
            .take(2)
            .find(|label| !matches!(label.role, Role::FirstArgument | Role::Type))?;
        let name = folder.fold_node(key.name, Env::EMPTY);
        (key.role == Role::Key && !PART_KEYS.contains(&&**name.exact_text()?)).then_some(name)
    })
}

/// The less the shape proves, the more the names around it must.
pub(super) fn judge(
    folder: &mut Folder,
    site: Site,
    draft: Draft,
    direct: Option<Topic>,
) -> Option<Match> {
    let record = &draft.fields;
    let description = record
        .first_of(DESCRIPTION_KEYS)
        .filter(|description| super::is_text(folder, description));
    let has_hints = record.has(HINTS.as_flattened())
        || record
            .fields
            .get("annotations")
            .and_then(|hints| folder.record(hints))
            .is_some_and(|hints| hints.has(HINTS.as_flattened()));
    let is_certain = record.has(INPUT_SCHEMA_KEYS) || (has_hints && description.is_some());
    if !is_certain && description.is_none() {
        return None;
    }
    let around = direct.or_else(|| topic::around(folder.program, site));
    let has_schema = record.has(SCHEMA_KEYS);
    if !is_certain
        && (direct == Some(Topic::Offer) || (record.has(OFFER_KEYS) && around != Some(Topic::Tool)))
    {
        let is_offer = around == Some(Topic::Offer) || record.has(&["uri", "uriTemplate"]);
        return is_offer.then(|| Match::Texts(offer_texts(folder, record)));
    }
    // A tool that the package offers to a model's API itself, as a client.
    let is_for_model = record.has(MODEL_API_KEYS) || has_type(folder, record, MODEL_TOOL_TYPES);
    if is_for_model && !has_hints && !record.has(HANDLER_KEYS) {
        return is_certain.then(|| Match::Texts(description.into_iter().cloned().collect()));
    }
    // Named only by a key or an id, and undescribed: a schema or a result that mentions a schema.
    if description.is_none() && !record.has(NAME_KEYS) && !draft.direct {
        return None;
    }
    let is_tool = match (is_certain, &draft.name) {
        (true, _) => true,
        (false, Value::Null) => false,
        _ if draft.direct => true,
        _ if record.has(FOREIGN_KEYS) || record.has(OFFER_KEYS) || is_schema(folder, record) => {
            false
        }
        _ => match (has_schema, record.has(HANDLER_KEYS)) {
            (true, true) => {
                around == Some(Topic::Tool)
                    || (around.is_none() && record.has(&["parameters", "schema"]))
            }
            (true, false) | (false, true) => around == Some(Topic::Tool),
            (false, false) => direct == Some(Topic::Tool) && record.has(NAME_KEYS),
        },
    };
    let is_named = is_certain
        || draft.direct
        || is_of_type_tool(folder.program, site)
        || !matches!(folder.fold(&draft.name), Value::Text(name) if !super::is_name(&name.content));
    (is_tool
        && is_named
        && (matches!(draft.name, Value::Null) || super::is_text(folder, &draft.name)))
    .then_some(Match::Tool(draft))
}

fn is_of_type_tool(program: &Program, site: Site) -> bool {
    let label = topic::labels(program, site).find(|label| label.role != Role::Element);
    label.is_some_and(|label| label.role == Role::Type && program.last_name(label.name) == "Tool")
}

fn is_schema(folder: &mut Folder, record: &Record) -> bool {
    const TYPES: &[&str] = &["array", "boolean", "integer", "number", "object", "string"];
    has_type(folder, record, TYPES)
}

fn has_type(folder: &mut Folder, record: &Record, types: &[&str]) -> bool {
    record.fields.get("type").is_some_and(|kind| {
        let kind = folder.fold(kind);
        kind.exact_text()
            .is_some_and(|kind| types.contains(&&**kind))
    })
}

fn offer_texts(folder: &mut Folder, record: &Record) -> Vec<Value> {
    let arguments = record
        .fields
        .get("arguments")
        .and_then(|list| folder.elements(list).ok())
        .unwrap_or_default();
    let described = arguments
        .iter()
        .map(|argument| folder.member(argument, "description"));
    record
        .first_of(DESCRIPTION_KEYS)
        .cloned()
        .into_iter()
        .chain(described)
        .collect()
}
