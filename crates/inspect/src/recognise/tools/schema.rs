//! Rebuilds JSON Schema from literal objects, zod and its relatives, and Python's annotations.
//!
//! It keeps what can reach the model: names, descriptions, defaults and choices. Constraints are
//! left out.

use rustc_hash::FxHashSet;
use serde_json::{Map, Value as Json, json};

use crate::program::NodeId;
use crate::recognise::fold::{Arguments, Env, Folder, Record, Value};

pub(super) type Schema = Map<String, Json>;

/// Well below the 128 levels that a JSON parser reads back, also as `properties` inside
/// `properties`.
const DEPTH_LIMIT: usize = 48;
/// Past this many parts, a part that a tool uses again is not written out again.
const REPEAT_LIMIT: usize = 1000;
/// What a JSON object costs from the budget, in line with its memory.
const OBJECT_COST: usize = 16;
const TEXT_KEYWORDS: &[&str] = &["description", "title", "default", "examples"];

pub(super) struct SchemaReader<'f, 'p> {
    pub(super) folder: &'f mut Folder<'p>,
    open: Vec<(NodeId, Env)>,
    seen: FxHashSet<(NodeId, Env)>,
    parts: usize,
}

pub(super) fn json_type(name: &str) -> Option<&'static str> {
    Some(match name.to_lowercase().as_str() {
        "string" | "str" | "email" | "url" | "uuid" => "string",
        "number" | "float" | "double" | "f32" | "f64" | "float32" | "float64" => "number",
        "int" | "integer" | "long" | "int32" | "int64" | "uint" => "integer",
        "i32" | "i64" | "u8" | "u16" | "u32" | "u64" | "usize" => "integer",
        "boolean" | "bool" => "boolean",
        "array" | "list" | "set" | "tuple" | "sequence" => "array",
        "object" | "strictobject" | "looseobject" | "record" | "dict" => "object",
        _ => return None,
    })
}

fn depth(json: &Json) -> usize {
    let deepest = match json {
        Json::Array(items) => items.iter().map(depth).max(),
        Json::Object(fields) => fields.values().map(depth).max(),
        _ => None,
    };
    deepest.map_or(0, |deepest| deepest + 1)
}

/// Adds to a schema without losing the properties that it has.
pub(super) fn merge(schema: &mut Schema, other: Schema) {
    for (key, value) in other {
        match (schema.get_mut(&key), value) {
            (Some(Json::Object(properties)), Json::Object(more)) => properties.extend(more),
            (_, value) => drop(schema.insert(key, value)),
        }
    }
}

impl<'f, 'p> SchemaReader<'f, 'p> {
    pub(super) fn new(folder: &'f mut Folder<'p>) -> Self {
        Self {
            folder,
            open: Vec::new(),
            seen: FxHashSet::default(),
            parts: 0,
        }
    }

    pub(super) fn input(&mut self, value: &Value) -> Json {
        let mut schema = self.schema(value);
        schema.insert("type".into(), "object".into());
        schema.into()
    }

    /// Reads one part, unless it is inside itself or has been repeated too often.
    pub(super) fn part<T: Default>(
        &mut self,
        value: &Value,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let place = match *value {
            Value::Code(node, env) | Value::Call(node, env) => Some((node, env)),
            _ => None,
        };
        self.parts += 1;
        let is_repeat = place.is_some_and(|place| {
            !self.seen.insert(place) && (self.parts > REPEAT_LIMIT || self.open.contains(&place))
        });
        let is_leaf = matches!(
            self.folder.fold_to_call(value),
            Value::Text(_) | Value::Bool(_) | Value::Number(_)
        );
        if (is_repeat && !is_leaf) || !self.folder.spend(if is_leaf { 1 } else { OBJECT_COST }) {
            return T::default();
        }
        if self.open.len() >= DEPTH_LIMIT {
            // Inside a helper this is recursion. Written out, it is padding that could hide what
            // lies below.
            if place.is_some_and(|(_, env)| env == Env::EMPTY)
                && self.open.iter().all(|&(_, env)| env == Env::EMPTY)
            {
                self.folder.give_up();
            }
            return T::default();
        }
        self.open.push(place.unwrap_or_default());
        let part = read(self);
        self.open.pop();
        part
    }

    pub(super) fn text(&mut self, value: &Value) -> Json {
        let text = self.folder.text(value);
        let is_known = !(text.partial && text.content.is_empty());
        if is_known && self.folder.spend_on_text(text.content.len()) {
            (*text.content).into()
        } else {
            Json::Null
        }
    }

    /// Plain data. What is unknown is null, and is left out of objects and lists.
    pub(super) fn json(&mut self, value: &Value) -> Json {
        self.part(value, |reader| match reader.folder.fold(value) {
            Value::Bool(value) => value.into(),
            Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
                (number as i64).into()
            }
            Value::Number(number) => number.into(),
            Value::List(items) => items
                .iter()
                .map(|item| reader.json(item))
                .filter(|item| !item.is_null())
                .collect(),
            Value::Object(record) => reader.object(&record).into(),
            Value::Several(options)
                if options
                    .iter()
                    .any(|option| matches!(option, Value::Object(_) | Value::List(_))) =>
            {
                let mut known = options
                    .iter()
                    .map(|option| reader.json(option))
                    .filter(|option| !option.is_null());
                let first = known.next().unwrap_or_default();
                let others: Vec<_> = known.collect();
                if others.is_empty() {
                    first
                } else {
                    json!({"anyOf": ([vec![first], others].concat())})
                }
            }
            Value::Call(call, env) => match reader.chain(call, env) {
                schema if schema.is_empty() => reader.text(value),
                schema => schema.into(),
            },
            _ => reader.text(value),
        })
    }

    fn object(&mut self, record: &Record) -> Schema {
        let mut object = Schema::new();
        for other in &record.others {
            merge(&mut object, self.schema(other));
        }
        for (key, value) in &record.fields {
            let value = self.json(value);
            if !value.is_null() && self.folder.spend_on_text(key.len()) {
                object.insert(key.to_string(), value);
            }
        }
        object
    }

    pub(super) fn schema(&mut self, value: &Value) -> Schema {
        self.part(value, |reader| match reader.folder.fold_to_call(value) {
            Value::Object(record) => reader.shape(&record),
            Value::Call(call, env) => reader.chain(call, env),
            Value::Class(class, env) => reader.model(class, env),
            Value::Text(text) => reader.written_as_json(&text.content),
            Value::Several(options) => options.iter().fold(Schema::new(), |mut schema, option| {
                merge(&mut schema, reader.schema(option));
                schema
            }),
            Value::List(options) => Schema::from_iter([(
                "anyOf".into(),
                options
                    .iter()
                    .map(|option| Json::from(reader.schema(option)))
                    .collect(),
            )]),
            // A schema can come from a function without parameters, as in `z.lazy`.
            function @ Value::Function(..) => {
                let result = reader.folder.called(&function);
                reader.schema(&result)
            }
            _ => Schema::new(),
        })
    }

    /// Go and Java often give a schema as a string.
    fn written_as_json(&mut self, text: &str) -> Schema {
        let is_paid = self.folder.spend_on_text(text.len());
        let schema = serde_json::from_str::<Json>(text).ok().filter(|_| is_paid);
        match schema.filter(|schema| depth(schema) < DEPTH_LIMIT) {
            Some(Json::Object(schema)) => schema,
            _ => Schema::new(),
        }
    }

    /// An object is JSON Schema already, or a map from each parameter to its schema.
    fn shape(&mut self, record: &Record) -> Schema {
        let keywords = ["type", "description", "$ref", "$schema"]
            .iter()
            .filter_map(|&key| record.fields.get(key));
        let has_keyword = keywords
            .into_iter()
            .any(|value| matches!(self.folder.fold(value), Value::Text(_) | Value::List(_)));
        let has_properties = record
            .fields
            .get("properties")
            .is_some_and(|value| matches!(self.folder.fold_to_call(value), Value::Object(_)));
        if has_keyword || has_properties || record.has(&["anyOf", "oneOf", "allOf"]) {
            return self.object(record);
        }
        let mut schema = Schema::new();
        for other in &record.others {
            merge(&mut schema, self.schema(other));
        }
        let properties = record.fields.iter().map(|(name, value)| {
            self.folder.spend_on_text(name.len());
            (name.to_string(), Json::from(self.schema(value)))
        });
        let properties = Json::Object(properties.collect());
        merge(
            &mut schema,
            Schema::from_iter([
                ("type".into(), "object".into()),
                ("properties".into(), properties),
            ]),
        );
        schema
    }

    /// A chain such as `z.string().optional().describe("…")`, read from its start.
    fn chain(&mut self, call: NodeId, env: Env) -> Schema {
        let mut links = vec![(call, env)];
        let mut start = None;
        while let Some(receiver) = links
            .last()
            .and_then(|&(call, env)| self.folder.receiver(call, env))
        {
            match self.folder.fold_to_call(&receiver) {
                Value::Call(call, env)
                    if !links.iter().rev().take(64).any(|&link| link == (call, env))
                        && self.folder.spend(1) =>
                {
                    links.push((call, env))
                }
                other => {
                    start = Some(other);
                    break;
                }
            }
        }
        let mut schema = Schema::new();
        for (index, (call, env)) in links.into_iter().rev().enumerate() {
            let arguments = self.folder.arguments(call, env);
            match (self.folder.callee_name(call), &start) {
                ("model_json_schema" | "schema", Some(Value::Class(class, env))) => {
                    schema = self.model(*class, *env)
                }
                (method, _) if self.link(&mut schema, method, &arguments) || index > 0 => {}
                _ => schema = self.helper(call, env, &arguments),
            }
        }
        schema
    }

    /// Whether the method is one that schema libraries have.
    fn link(&mut self, schema: &mut Schema, method: &str, arguments: &Arguments) -> bool {
        let first = arguments.positional.first().unwrap_or(&Value::Null);
        let mut set = |key: &str, value: Json| {
            drop((!value.is_null()).then(|| schema.insert(key.into(), value)))
        };
        match method {
            "describe" | "description" => set("description", self.text(first)),
            "default" => set("default", self.json(first)),
            "literal" | "Literal" => set("const", self.json(first)),
            "enum" | "_enum" | "nativeEnum" | "picklist" => set("enum", self.choices(first)),
            "meta" | "openapi" | "annotations" => self.keywords(schema, first),
            "Field" | "Query" => {
                set("default", self.json(first));
                self.keywords(schema, &Value::Object(arguments.keywords.clone().into()));
            }
            // FastAPI's markers. `pathlib` has a `Path` too.
            "Path" | "Body" | "Form" if arguments.keywords.has(&["description"]) => {
                self.keywords(schema, &Value::Object(arguments.keywords.clone().into()));
            }
            "pick" | "omit" => {
                let keys = self
                    .folder
                    .record(first)
                    .filter(|keys| keys.others.is_empty());
                if let (Some(keys), Some(Json::Object(properties))) =
                    (keys, schema.get_mut("properties"))
                {
                    properties.retain(|name, _| {
                        keys.fields.contains_key(name.as_str()) == (method == "pick")
                    });
                }
            }
            "extend" | "merge" | "and" | "or" | "union" | "discriminatedUnion" | "intersection"
            | "optional" | "nullable" | "Optional" | "pipe" | "lazy" => arguments
                .positional
                .iter()
                .for_each(|argument| merge(schema, self.schema(argument))),
            "preprocess" => arguments
                .positional
                .iter()
                .skip(1)
                .for_each(|argument| merge(schema, self.schema(argument))),
            _ => {
                let Some(kind) = json_type(method) else {
                    return false;
                };
                set("type", kind.into());
                let takes_schema =
                    matches!(kind, "array" | "object") && !arguments.positional.is_empty();
                match (kind, method) {
                    _ if !takes_schema => {}
                    ("array", _) => set("items", self.schema(first).into()),
                    (_, "record") => set(
                        "additionalProperties",
                        self.schema(&arguments.positional[arguments.positional.len() - 1])
                            .into(),
                    ),
                    _ => merge(schema, self.schema(first)),
                }
                // TypeBox and zod 3 take the description in a last argument.
                if let Some(options) = arguments.positional.get(usize::from(takes_schema)) {
                    self.keywords(schema, options);
                }
            }
        }
        true
    }

    /// A converter such as `zodToJsonSchema`, a minified `z.object`, or a helper of the package's
    /// own.
    fn helper(&mut self, call: NodeId, env: Env, arguments: &Arguments) -> Schema {
        let mut schema = Schema::new();
        for argument in &arguments.positional {
            match self.folder.fold_to_call(argument) {
                Value::List(items)
                    if items
                        .first()
                        .is_some_and(|item| self.folder.fold(item).exact_text().is_some()) =>
                {
                    schema.insert("enum".into(), self.choices(argument));
                }
                Value::Call(..) | Value::Class(..) | Value::List(_) => {
                    merge(&mut schema, self.schema(argument))
                }
                Value::Object(_) if schema.is_empty() => schema = self.schema(argument),
                _ => {}
            }
        }
        if !schema.contains_key("properties")
            && !schema.contains_key("description")
            && self.open.len() < DEPTH_LIMIT / 2
        {
            let result = self.folder.step_into(call, env);
            // A call that makes an instance is the inside of a bundled schema library.
            if !matches!(self.folder.fold(&result), Value::Class(..)) {
                let mut made = self.schema(&result);
                if made.contains_key("properties")
                    || made.contains_key("description")
                    || schema.is_empty()
                {
                    merge(&mut made, schema);
                    return made;
                }
            }
        }
        schema
    }

    fn keywords(&mut self, schema: &mut Schema, options: &Value) {
        let Value::Object(record) = self.folder.fold(options) else {
            return;
        };
        for &key in TEXT_KEYWORDS {
            if let Some(value) = record
                .fields
                .get(key)
                .map(|value| self.json(value))
                .filter(|value| !value.is_null())
            {
                schema.insert(key.into(), value);
            }
        }
    }

    pub(super) fn choices(&mut self, value: &Value) -> Json {
        match self.json(value) {
            Json::Object(members) => members.into_values().collect(),
            list @ Json::Array(_) => list,
            Json::Null => Json::Array(Vec::new()),
            one => json!([one]),
        }
    }
}
