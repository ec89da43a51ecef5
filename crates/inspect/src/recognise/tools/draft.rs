//! A recognised definition, before its parts are folded into JSON.

use std::rc::Rc;

use serde_json::{Map, Value as Json};

use super::schema::SchemaReader;
use super::{docstring, functions};
use crate::program::FunctionId;
use crate::recognise::fold::{Env, Folder, Record, Value};

pub(super) const NAME_KEYS: &[&str] = &["name", "toolName", "tool_name"];
pub(super) const DESCRIPTION_KEYS: &[&str] =
    &["description", "toolDescription", "tool_description"];
/// MCP's own key, which few other objects have.
pub(super) const INPUT_SCHEMA_KEYS: &[&str] = &["inputSchema", "input_schema"];
pub(super) const SCHEMA_KEYS: &[&str] = &[
    "inputSchema",
    "input_schema",
    "parameters",
    "schema",
    "argsShape",
    "argsSchema",
    "args_schema",
    "paramsSchema",
    "parameterSchema",
    "zodSchema",
    "toolSchema",
    "inputShape",
    "params",
    "input",
    "inputs",
    "args",
    "shape",
];
pub(super) const HANDLER_KEYS: &[&str] = &[
    "handler", "execute", "handle", "run", "call", "invoke", "callback", "cb", "fn",
];
/// Each hint, and its spelling in Python's SDK 2.
pub(super) const HINTS: [[&str; 2]; 4] = [
    ["readOnlyHint", "read_only_hint"],
    ["destructiveHint", "destructive_hint"],
    ["idempotentHint", "idempotent_hint"],
    ["openWorldHint", "open_world_hint"],
];

/// What the protocol takes each of those hints to be when it is absent.
const DEFAULT_HINTS: [bool; 4] = [false, true, false, true];

/// Some SDKs write the protocol's defaults out, and then they count as stated.
pub(super) fn add_default_hints(hints: &mut Record) {
    for ([hint, _], default) in HINTS.into_iter().zip(DEFAULT_HINTS) {
        hints
            .fields
            .entry(hint.into())
            .or_insert(Value::Bool(default));
    }
}

pub(super) struct Draft {
    pub(super) name: Value,
    /// The fields of the definition, under any of the keys above.
    pub(super) fields: Rc<Record>,
    /// A function that supplies the description and the parameters.
    pub(super) function: Option<(FunctionId, Env)>,
    /// What `tool` was called on.
    pub(super) server: Option<Value>,
    /// Whether it goes straight to an SDK, so that nothing can add hints on the way.
    pub(super) direct: bool,
}

/// A draft's parts as `tools/list` gives them, without the name.
#[derive(Default)]
pub(super) struct Definition {
    pub(super) json: Map<String, Json>,
    pub(super) computed_hints: Vec<String>,
    pub(super) partial: bool,
    /// Text of the docstring that this framework's version leaves out, and another would send.
    pub(super) left_out: String,
}

impl Draft {
    pub(super) fn new(name: Value, fields: Rc<Record>) -> Self {
        Self {
            name,
            fields,
            function: None,
            server: None,
            direct: false,
        }
    }

    pub(super) fn define(&self, folder: &mut Folder, cuts_docstring: bool) -> Definition {
        let mut definition = Definition::default();
        let docstring = self.function.and_then(|(function, env)| {
            folder.program[function]
                .docstring
                .map(|text| Value::Code(text, env))
        });
        let docstring = docstring.map(|text| folder.text(&text));
        let mut parsed = docstring
            .as_ref()
            .map(|text| docstring::parse(&text.content, cuts_docstring))
            .unwrap_or_default();

        match self
            .given(folder, DESCRIPTION_KEYS)
            .map(|value| folder.text(&value))
        {
            Some(text) if !text.content.is_empty() || parsed.description.is_empty() => {
                definition.partial = text.partial;
                definition.insert_text(folder, "description", &text.content);
            }
            stated => {
                definition.partial = stated.is_some() || docstring.is_some_and(|text| text.partial);
                definition.insert_text(folder, "description", &parsed.description);
                definition.left_out = std::mem::take(&mut parsed.rest);
            }
        }
        if let Some(title) = self
            .given(folder, &["title"])
            .map(|title| folder.text(&title))
        {
            definition.insert_text(folder, "title", &title.content);
        }

        let mut reader = SchemaReader::new(folder);
        let input = match (self.function, self.fields.first_of(SCHEMA_KEYS)) {
            (_, Some(schema)) => reader.input(schema),
            (Some((function, env)), None) => {
                functions::parameters(&mut reader, function, env, &parsed.parameters)
            }
            (None, None) => {
                let arguments = self.handler_arguments(reader.folder);
                reader.input(&arguments.unwrap_or(Value::Null))
            }
        };
        definition.json.insert("inputSchema".into(), input);
        if let Some(schema) = self.fields.first_of(&["outputSchema", "output_schema"]) {
            definition
                .json
                .insert("outputSchema".into(), reader.input(schema));
        }
        if let Some(meta @ Json::Object(_)) = self
            .fields
            .first_of(&["_meta", "meta"])
            .map(|meta| reader.json(meta))
        {
            definition.json.insert("_meta".into(), meta);
        }
        self.annotate(folder, &mut definition);
        definition
    }

    /// The struct that a typed handler takes last.
    fn handler_arguments(&self, folder: &mut Folder) -> Option<Value> {
        let Value::Function(handler, env) = folder.fold(self.fields.fields.get("handler")?) else {
            return None;
        };
        let annotation = folder.program[handler].parameters.last()?.annotation?;
        Some(folder.fold_node(annotation, env)).filter(|kind| matches!(kind, Value::Class(..)))
    }

    /// Whether a description is given, and what it says is not known.
    pub(super) fn has_unknown_description(&self, folder: &mut Folder) -> bool {
        let Some(description) = self.given(folder, DESCRIPTION_KEYS) else {
            return false;
        };
        let text = folder.text(&description);
        let written = self
            .fields
            .first_of(DESCRIPTION_KEYS)
            .unwrap_or(&description);
        text.partial && (text.content.trim().is_empty() || folder.is_loaded_from_outside(written))
    }

    fn given(&self, folder: &mut Folder, keys: &[&str]) -> Option<Value> {
        let value = folder.fold_to_call(self.fields.first_of(keys)?);
        match value {
            Value::Null => None,
            // Some frameworks take a function that returns the description.
            Value::Function(..) => Some(folder.called(&value)),
            _ => Some(value),
        }
    }

    fn hints_among_fields(&self) -> Record {
        let mut hints = Record {
            others: self.fields.others.first().into_iter().cloned().collect(),
            ..Record::default()
        };
        for &key in HINTS.as_flattened() {
            hints.fields.extend(
                self.fields
                    .fields
                    .get(key)
                    .map(|hint| (key.into(), hint.clone())),
            );
        }
        hints
    }

    fn annotate(&self, folder: &mut Folder, definition: &mut Definition) {
        let annotations = match self.given(folder, &["annotations"]) {
            Some(value) => folder.record(&value),
            None => Some(Rc::new(self.hints_among_fields())),
        };
        let mut stated = Map::new();
        let is_closed = annotations
            .as_ref()
            .is_some_and(|record| record.others.is_empty());
        for keys in &HINTS {
            let hint = annotations
                .as_ref()
                .and_then(|record| record.first_of(keys));
            match hint.map(|hint| folder.fold(hint)) {
                Some(Value::Bool(value)) => drop(stated.insert(keys[0].into(), value.into())),
                Some(Value::Null) | None if is_closed => {}
                _ => definition.computed_hints.push(keys[0].into()),
            }
        }
        let title =
            annotations.and_then(|record| Some(folder.text(record.fields.get("title")?).content));
        if let Some(title) =
            title.filter(|title| !title.is_empty() && folder.spend_on_text(title.len()))
        {
            stated.insert("title".into(), (*title).into());
        }
        if !stated.is_empty() {
            definition.json.insert("annotations".into(), stated.into());
        }
    }
}

impl Definition {
    fn insert_text(&mut self, folder: &mut Folder, key: &str, text: &str) {
        if !text.is_empty() && folder.spend_on_text(text.len()) {
            self.json.insert(key.into(), text.into());
        }
    }
}
