//! Definitions given as arguments: `server.tool(name, description, schema, handler)` and its many
//! relatives.

use std::rc::Rc;
use std::sync::LazyLock;

use regex::Regex;

use super::Match;
use super::draft::{DESCRIPTION_KEYS, Draft, HINTS, INPUT_SCHEMA_KEYS, SCHEMA_KEYS};
use super::topic::{self, Topic};
use crate::pattern;
use crate::program::{Node, Site};
use crate::recognise::fold::{Env, Folder, Record, Value};

pub(super) const SDK_METHODS: &[&str] = &[
    "tool",
    "registerTool",
    "registerToolTask",
    "registerAppTool",
    "addTool",
];
const REGISTERING_WORDS: &[&str] = &[
    "add", "build", "create", "declare", "def", "define", "make", "new", "register",
];
const USING_WORDS: &[&str] = &[
    "call", "check", "disable", "enable", "error", "execute", "find", "format", "get", "handle",
    "has", "invoke", "is", "list", "log", "read", "remove", "response", "result", "run", "track",
    "use", "validate",
];

/// What a function of this name registers, if anything.
pub(super) fn registered_by(name: &str) -> Option<Topic> {
    static MAY_REGISTER: LazyLock<Regex> = pattern!("(?i-u)tool|prompt|resource");
    if !MAY_REGISTER.is_match(name) {
        return None;
    }
    let words = topic::words(name);
    let about = words
        .iter()
        .rposition(|word| ["tool", "prompt", "resource"].contains(&word.as_str()))?;
    let is = |list: &[&str], word: &String| list.contains(&word.as_str());
    let uses = |word: &String| is(USING_WORDS, word) && !(word == "read" && words[about] == "tool");
    let registers = if is(REGISTERING_WORDS, &words[0]) {
        !words[about..]
            .iter()
            .any(|word| is(&["call", "error", "response", "result"], word))
    } else {
        about + 1 == words.len()
            && !words.iter().any(uses)
            && (about == 0 || words[about] == "tool")
    };
    registers.then_some(if words[about] == "tool" {
        Topic::Tool
    } else {
        Topic::Offer
    })
}

pub(super) fn recognise(folder: &mut Folder, site: Site, env: Env) -> Option<Match> {
    let program = folder.program;
    let Node::Call(callee, items) = &program[site.node] else {
        return None;
    };
    let computed_method = match program[*callee] {
        Node::Member(_, key) if !matches!(program[key], Node::Text(_)) && items.len() > 2 => {
            folder.fold_node(key, env).exact_text().cloned()
        }
        _ => None,
    };
    let method = computed_method
        .as_deref()
        .unwrap_or(program.last_name(*callee));
    let is_spread = items
        .iter()
        .any(|&item| matches!(program[item], Node::Spread(_)));
    let topic = registered_by(method);
    // Under any other name, only the SDK's full signatures count.
    let has_handler = items.len() > 2
        && items
            .last()
            .is_some_and(|&last| matches!(program[last], Node::Function(_)));
    if (items.len() < 2 && !is_spread) || (topic.is_none() && !has_handler) {
        return None;
    }

    let mut arguments = folder.arguments(site.node, env);
    // Helpers often take the server first.
    let is_name = |folder: &mut Folder, value: Option<&Value>| {
        value.is_some_and(|value| {
            folder
                .fold(value)
                .exact_text()
                .is_some_and(|text| super::is_name(text))
        })
    };
    let takes_server = folder.receiver(site.node, env).is_none() || method == "registerAppTool";
    if topic.is_some()
        && takes_server
        && !is_name(folder, arguments.positional.first())
        && is_name(folder, arguments.positional.get(1))
    {
        arguments.positional.remove(0);
    }
    let (name, others) = arguments.positional.split_first()?;
    let is_sdk = SDK_METHODS.contains(&method) && folder.receiver(site.node, env).is_some();
    let takes_any_name = is_sdk || (method == "Tool" && others.len() > 1);
    match folder.fold(name) {
        Value::Text(text) if takes_any_name || super::is_name(&text.content) => {}
        Value::Unknown(cause) if others.is_empty() => {
            return cause.is_some().then_some(Match::Depends(cause));
        }
        Value::Unknown(_) | Value::Several(_) | Value::Call(..) if topic.is_some() => {}
        _ => return None,
    }

    let mut fields = arguments.keywords;
    let has_config = sort_arguments(folder, others, &mut fields, method == "tool");
    if topic == Some(Topic::Offer) {
        return Some(Match::Texts(
            fields
                .first_of(DESCRIPTION_KEYS)
                .into_iter()
                .cloned()
                .collect(),
        ));
    }
    let is_described = fields
        .first_of(DESCRIPTION_KEYS)
        .is_some_and(|text| has_config || folder.text(text).content.contains(' '));
    let is_tool = match topic {
        Some(_) if is_sdk => is_described || others.len() > 1 || has_handler_value(folder, others),
        Some(_) => {
            is_described
                && (has_config || others.len() > 1 || method.starts_with(char::is_uppercase))
        }
        None if has_config => fields.has(INPUT_SCHEMA_KEYS),
        None => {
            is_described
                && others.len() > 2
                && is_zod_shape(folder, &fields)
                && topic::of_name(method).is_none()
                && method != "command"
        }
    };
    is_tool.then(|| {
        Match::Tool(Draft {
            direct: is_sdk,
            ..Draft::new(name.clone(), Rc::new(fields))
        })
    })
}

fn has_handler_value(folder: &mut Folder, arguments: &[Value]) -> bool {
    arguments
        .last()
        .is_some_and(|last| matches!(folder.fold(last), Value::Function(..)))
}

fn is_zod_shape(folder: &mut Folder, fields: &Record) -> bool {
    let Some(Value::Object(shape)) = fields
        .first_of(SCHEMA_KEYS)
        .map(|schema| folder.fold_to_call(schema))
    else {
        return false;
    };
    shape
        .fields
        .values()
        .all(|field| matches!(folder.fold_to_call(field), Value::Call(..)))
}

/// Tells the arguments after the name apart by what they are. Returns whether one was a whole
/// definition.
fn sort_arguments(
    folder: &mut Folder,
    arguments: &[Value],
    fields: &mut Record,
    ends_in_handler: bool,
) -> bool {
    let mut has_config = false;
    for (index, argument) in arguments.iter().enumerate().take(6) {
        let is_handler = index + 1 == arguments.len() && (index > 0 || ends_in_handler);
        let value = folder.fold(argument);
        let key = match folder
            .record(&value)
            .filter(|_| !is_schema_call(folder, argument))
        {
            Some(record)
                if !has_config
                    && (index == 0 || !ends_in_handler)
                    && is_config(folder, &record) =>
            {
                folder.spend(record.fields.len());
                fields.fields.extend(record.fields.clone());
                fields.others.extend(record.others.iter().cloned());
                has_config = true;
                continue;
            }
            Some(record) if record.has(HINTS.as_flattened()) || is_only_title(folder, &record) => {
                "annotations"
            }
            Some(_) if !fields.has(SCHEMA_KEYS) => "inputSchema",
            _ => match value {
                Value::Function(..) | Value::Null | Value::Bool(_) | Value::Number(_) => continue,
                Value::Text(text) if text.content.trim_start().starts_with('{') => "inputSchema",
                Value::Text(_) if fields.has(DESCRIPTION_KEYS) => {
                    // Of a title and a description, in either order, the description is the longer.
                    let earlier = fields
                        .fields
                        .insert("description".into(), argument.clone())
                        .unwrap_or(Value::Null);
                    let is_title =
                        folder.text(&earlier).content.len() <= folder.text(argument).content.len();
                    fields.fields.insert(
                        if is_title { "title" } else { "description" }.into(),
                        earlier,
                    );
                    if is_title { continue } else { "title" }
                }
                Value::Text(_) => "description",
                _ if is_handler => continue,
                _ if index == 0
                    && (arguments.len() > 2 || !folder.text(argument).content.is_empty()) =>
                {
                    "description"
                }
                // An unknown second argument of `registerTool` may hold anything.
                _ if index == 0 && !ends_in_handler => "annotations",
                _ if !fields.has(SCHEMA_KEYS) => "inputSchema",
                _ => "annotations",
            },
        };
        fields
            .fields
            .entry(key.into())
            .or_insert_with(|| argument.clone());
    }
    has_config
}

fn is_schema_call(folder: &mut Folder, value: &Value) -> bool {
    let Value::Call(call, _) = folder.fold_to_call(value) else {
        return false;
    };
    ["object", "extend", "strictObject"].contains(&folder.callee_name(call))
}

/// A schema can have a parameter called `description` too, but its value is no text.
fn is_config(folder: &mut Folder, record: &Record) -> bool {
    record.has(&["inputSchema", "input_schema", "argsSchema", "annotations"])
        || (!record.has(&["properties"])
            && record
                .first_of(DESCRIPTION_KEYS)
                .is_some_and(|description| super::is_text(folder, description)))
}

fn is_only_title(folder: &mut Folder, record: &Record) -> bool {
    record.fields.len() == 1
        && record
            .fields
            .get("title")
            .is_some_and(|title| super::is_text(folder, title))
}
