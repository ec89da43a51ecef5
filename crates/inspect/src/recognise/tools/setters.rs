//! Definitions made of calls that each set one part: Go's options, and the links of a builder.

use std::rc::Rc;

use super::draft::{self, DESCRIPTION_KEYS, Draft, HINTS};
use super::schema::json_type;
use super::topic::{self, Topic};
use super::{Match, calls};
use crate::program::{Node, NodeId, Site};
use crate::recognise::fold::{Env, Folder, Record, Value};

const LINK_LIMIT: usize = 256;
/// How many of the package's own functions can stand around an option.
const HELPER_LIMIT: u32 = 2;
/// Words in a setter's name that say nothing about what it sets.
const FILLER_WORDS: &[&str] = &["add", "annotation", "hint", "raw", "set", "tool", "with"];
const PROPERTY_WORDS: &[&str] = &["any", "argument", "param", "parameter", "property"];

/// `NewTool(name, options…)`, and wrappers that take a description and a handler as well.
pub(super) fn recognise_options(folder: &mut Folder, site: Site, env: Env) -> Option<Match> {
    let function = folder.callee_name(site.node);
    if function == "withInstructions" {
        return Some(Match::Texts(folder.arguments(site.node, env).positional));
    }
    let topic = calls::registered_by(function)?;
    let arguments = folder.arguments(site.node, env).positional;
    let is_name = |value: &Value| matches!(value, Value::Text(_));
    let folded: Vec<_> = arguments.iter().take(2).map(|it| folder.fold(it)).collect();
    // Helpers often take the server first.
    let start = folded
        .iter()
        .position(is_name)
        .filter(|&at| at == 0 || arguments.len() > 3);
    let (name, others) = arguments[start.unwrap_or(0)..].split_first()?;

    let mut parts = Parts::default();
    for argument in others {
        parts.add_argument(folder, argument, HELPER_LIMIT);
    }
    if topic == Topic::Offer {
        return Some(parts.into_texts());
    }
    let is_sdk = function == "newTool" && is_external(folder, site.node);
    let is_plausible = match folder.fold(name) {
        // An SDK takes any name, even one that the protocol advises against.
        Value::Text(text) => {
            super::is_name(&text.content)
                || parts.has_setters
                || calls::SDK_METHODS.contains(&function)
                || is_external(folder, site.node)
        }
        Value::Unknown(_) | Value::Several(_) | Value::Call(..) => is_sdk || parts.has_setters,
        _ => false,
    };
    let is_described =
        parts.fields.has(DESCRIPTION_KEYS) && (parts.has_setters || others.len() > 1);
    if !is_plausible || !(is_sdk || is_described) {
        return None;
    }
    if is_sdk && parts.fields.others.is_empty() {
        draft::add_default_hints(&mut parts.fields);
    }
    Some(parts.into_tool(name.clone(), is_sdk || function == "newToolWithRawSchema"))
}

fn is_external(folder: &mut Folder, call: NodeId) -> bool {
    let program = folder.program;
    let Node::Member(package, _) = program[folder.callee(call)] else {
        return false;
    };
    folder
        .definition_of(package)
        .is_some_and(|it| matches!(program[it], Node::External(_)))
}

/// A chain that ends in `build()`.
pub(super) fn recognise_builder(folder: &mut Folder, site: Site, env: Env) -> Option<Match> {
    match folder.callee_name(site.node) {
        "build" => {}
        "instructions" | "with_instructions" => {
            return Some(Match::Texts(folder.arguments(site.node, env).positional));
        }
        _ => return None,
    }
    let links = links_before(folder, site.node, env);
    let &(root, root_env) = links.first()?;
    let built = built_type(folder, root);
    let topic = topic::of_name(built).filter(|&topic| topic != Topic::Other)?;

    let mut parts = Parts::default();
    let first = folder.arguments(root, root_env).positional;
    if let Some((name, others)) = first.split_first()
        && !matches!(folder.fold(name), Value::Class(..))
    {
        parts.set("name", name.clone());
        if let Some(schema) = others.first() {
            parts.set("inputSchema", schema.clone());
        }
    }
    for &(link, env) in &links[1..] {
        parts.add_setter(folder, link, env);
    }
    if topic == Topic::Offer {
        return Some(parts.into_texts());
    }
    let is_sdk = built == "Tool";
    let name = parts.fields.fields.get("name")?.clone();
    (is_sdk || parts.fields.has(DESCRIPTION_KEYS)).then(|| parts.into_tool(name, is_sdk))
}

/// The calls that lead to this one, earliest first. A builder in a variable can have several pasts.
fn links_before(folder: &mut Folder, call: NodeId, env: Env) -> Vec<(NodeId, Env)> {
    let mut links = Vec::new();
    let mut pending = vec![(call, env)];
    while let Some((call, env)) = pending.pop().filter(|_| links.len() < LINK_LIMIT) {
        let Some(receiver) = folder.receiver(call, env) else {
            continue;
        };
        for option in folder.fold_to_call(&receiver).options() {
            if let Value::Call(link, env) = *option
                && !links.contains(&(link, env))
            {
                links.push((link, env));
                pending.push((link, env));
            }
        }
    }
    // A call is lowered after its receiver.
    links.sort_by_key(|(link, _)| link.0);
    links
}

/// The type in `Type.builder()` or `new Type()`.
fn built_type<'p>(folder: &Folder<'p>, root: NodeId) -> &'p str {
    let program = folder.program;
    match (&program[folder.callee(root)], folder.callee_name(root)) {
        (&Node::Member(owner, _), name)
            if name == "Builder" || name.starts_with(char::is_lowercase) =>
        {
            program.last_name(owner)
        }
        (_, name) => name,
    }
}

#[derive(Default)]
struct Parts {
    fields: Record,
    properties: Record,
    has_setters: bool,
}

impl Parts {
    fn set(&mut self, key: &str, value: Value) {
        self.fields.fields.insert(key.into(), value);
    }

    fn add_argument(&mut self, folder: &mut Folder, argument: &Value, helpers: u32) {
        match folder.fold_to_call(argument) {
            Value::Call(call, env) if self.add_setter(folder, call, env) => {}
            Value::Call(call, env)
                if helpers > 0 && !matches!(folder.fold(argument), Value::Text(_)) =>
            {
                let result = folder.step_into(call, env);
                let is_text = folder.text(argument).content.contains(' ');
                if is_text
                    && matches!(result, Value::Unknown(_))
                    && !self.fields.has(DESCRIPTION_KEYS)
                {
                    return self.set("description", argument.clone());
                }
                self.add_argument(folder, &result, helpers - 1);
            }
            // The package's own option, which adds parameters in a way that is not followed.
            Value::Function(..) if helpers < HELPER_LIMIT && self.has_setters => {}
            handler @ Value::Function(..) => self.set("handler", handler),
            _ => match folder.text(argument).content.trim_start() {
                "" => self.fields.others.push(Value::UNKNOWN),
                text if text.starts_with('{') => self.set("inputSchema", argument.clone()),
                text if text.contains(' ') && !self.fields.has(DESCRIPTION_KEYS) => {
                    self.set("description", argument.clone());
                }
                _ => {}
            },
        }
    }

    /// Returns whether the call's name and arguments are those of a setter.
    fn add_setter(&mut self, folder: &mut Folder, call: NodeId, env: Env) -> bool {
        let mut words = topic::words(folder.callee_name(call));
        words.retain(|word| !FILLER_WORDS.contains(&word.as_str()));
        let arguments = folder.arguments(call, env).positional;
        let first = arguments.first().cloned();
        let key = heck::ToLowerCamelCase::to_lower_camel_case(words.join("_").as_str());
        let hint = HINTS
            .iter()
            .find(|[hint, _]| hint.strip_suffix("Hint") == Some(&key));
        match (key.as_str(), first, hint) {
            (_, value, Some([hint, _])) => self.set(hint, value.unwrap_or(Value::Bool(true))),
            ("name" | "description" | "title" | "inputSchema" | "outputSchema", Some(value), _) => {
                self.set(&key, value);
            }
            // Of `WithToolAnnotation`, only filler is left.
            ("annotations" | "", Some(value), _) => self.set("annotations", value),
            (_, Some(_), _) if self.add_property(folder, &words, &arguments) => {}
            _ => return false,
        }
        self.has_setters = true;
        true
    }

    /// As in `WithString(name, Description(…))` and `addStringProperty(name, description)`.
    fn add_property(&mut self, folder: &mut Folder, words: &[String], arguments: &[Value]) -> bool {
        let kind = words.iter().find_map(|word| json_type(word));
        let is_property =
            kind.is_some() || words.iter().any(|it| PROPERTY_WORDS.contains(&it.as_str()));
        let name = folder.fold(&arguments[0]).exact_text().cloned();
        let Some(name) = name.filter(|name| is_property && super::is_name(name)) else {
            return false;
        };
        let mut property = Record::default();
        property
            .fields
            .extend(kind.map(|kind| ("type".into(), Value::text(kind))));
        for argument in &arguments[1..] {
            let option = property_option(folder, argument);
            property
                .fields
                .extend(option.map(|(key, value)| (key.into(), value)));
        }
        self.properties
            .fields
            .insert(name, Value::Object(Rc::new(property)));
        true
    }

    fn into_texts(self) -> Match {
        let mut texts: Vec<_> = self
            .fields
            .first_of(DESCRIPTION_KEYS)
            .into_iter()
            .cloned()
            .collect();
        for property in self.properties.fields.values() {
            if let Value::Object(property) = property {
                texts.extend(property.fields.get("description").cloned());
            }
        }
        Match::Texts(texts)
    }

    /// What does not go straight to the SDK may be given hints on its way.
    fn into_tool(mut self, name: Value, is_sdk: bool) -> Match {
        if !self.properties.fields.is_empty() {
            let mut schema = Record::default();
            let properties = std::mem::take(&mut self.properties);
            schema
                .fields
                .insert("properties".into(), Value::Object(Rc::new(properties)));
            self.set("inputSchema", Value::Object(Rc::new(schema)));
        }
        if !is_sdk {
            self.fields.others.push(Value::UNKNOWN);
        }
        Match::Tool(Draft {
            direct: is_sdk,
            ..Draft::new(name, Rc::new(self.fields))
        })
    }
}

fn property_option(folder: &mut Folder, argument: &Value) -> Option<(&'static str, Value)> {
    if let Value::Call(call, env) = folder.fold_to_call(argument) {
        let values = folder.arguments(call, env).positional;
        match folder.callee_name(call) {
            "description" => return Some(("description", values.first()?.clone())),
            "items" => return Some(("items", values.first()?.clone())),
            "properties" => return Some(("properties", values.first()?.clone())),
            "enum" => return Some(("enum", Value::List(values.into()))),
            name if name.starts_with("default") => {
                return Some(("default", values.first()?.clone()));
            }
            _ => {}
        }
    }
    match folder.fold(argument) {
        Value::List(_) => Some(("enum", argument.clone())),
        Value::Text(_) | Value::Several(_) => Some(("description", argument.clone())),
        _ => None,
    }
}
