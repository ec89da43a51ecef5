//! The part of a schema that the types of parameters and fields give.

use serde_json::Value as Json;

use super::schema::{Schema, SchemaReader, json_type, merge};
use crate::program::{ClassId, Node, NodeId, Parameter};
use crate::recognise::fold::{Env, Value};

impl SchemaReader<'_, '_> {
    /// A function's parameters, or a model's fields.
    pub(super) fn typed_fields(&mut self, fields: Vec<(Parameter, Env)>) -> Schema {
        let mut properties = Schema::new();
        for (field, env) in fields {
            let mut schema = field
                .annotation
                .map(|annotation| self.annotation(annotation, env))
                .unwrap_or_default();
            if let Some(default) = field.default.map(|default| Value::Code(default, env)) {
                if matches!(self.folder.fold_to_call(&default), Value::Call(..)) {
                    merge(&mut schema, self.schema(&default));
                } else {
                    let value = self.json(&default);
                    schema.extend((!value.is_null()).then(|| ("default".to_owned(), value)));
                }
            }
            if let Some(text) = field
                .description
                .map(|text| self.text(&Value::Code(text, env)))
            {
                schema.insert("description".into(), text);
            }
            let name = self.folder.program.literal(field.name);
            if self.folder.spend_on_text(name.len()) {
                properties.insert(name.to_owned(), schema.into());
            }
        }
        Schema::from_iter([
            ("type".into(), "object".into()),
            ("properties".into(), properties.into()),
        ])
    }

    /// A pydantic model, a data class or an enum.
    pub(super) fn model(&mut self, class: ClassId, env: Env) -> Schema {
        let program = self.folder.program;
        let lineage = self.folder.lineage(class, env);
        let all = || {
            lineage.iter().rev().flat_map(|&(class, env)| {
                program[class].fields.iter().map(move |&field| (field, env))
            })
        };
        let typed: Vec<_> = all()
            .filter(|(field, _)| field.annotation.is_some())
            .collect();
        let mut schema = Schema::new();
        if !typed.is_empty() {
            schema = self.typed_fields(typed);
        } else if !program[class].fields.is_empty() {
            let values =
                all().filter_map(|(field, env)| Some(self.json(&Value::Code(field.default?, env))));
            schema.insert(
                "enum".into(),
                values.filter(|value| !value.is_null()).collect(),
            );
        }
        if let Some(docstring) = program[class].docstring {
            schema.insert(
                "description".into(),
                self.json(&Value::Code(docstring, env)),
            );
        }
        schema
    }

    fn annotation(&mut self, node: NodeId, env: Env) -> Schema {
        let program = self.folder.program;
        let typed = |name: &str| {
            Schema::from_iter(json_type(name).map(|kind| ("type".to_owned(), Json::from(kind))))
        };
        // A model that holds itself comes back to this same node, which ends the recursion.
        self.part(&Value::Code(node, env), |reader| match program[node] {
            Node::Join(ref options) | Node::List(ref options) => {
                options.iter().fold(Schema::new(), |mut schema, &option| {
                    merge(&mut schema, reader.annotation(option, env));
                    schema
                })
            }
            Node::Member(generic, arguments) => match program.last_name(generic) {
                "Literal" => Schema::from_iter([(
                    "enum".to_owned(),
                    reader.choices(&Value::Code(arguments, env)),
                )]),
                "Annotated" => reader.annotated(arguments, env),
                "Optional" | "Union" | "NotRequired" | "Required" => {
                    reader.annotation(arguments, env)
                }
                name if json_type(name).is_some() => {
                    let key = if json_type(name) == Some("array") {
                        "items"
                    } else {
                        "additionalProperties"
                    };
                    let mut schema = typed(name);
                    schema.insert(key.into(), reader.annotation(arguments, env).into());
                    schema
                }
                _ => reader.alias(node, env),
            },
            Node::Name(name, _) if json_type(program.literal(name)).is_some() => {
                typed(program.literal(name))
            }
            _ => reader.alias(node, env),
        })
    }

    fn annotated(&mut self, arguments: NodeId, env: Env) -> Schema {
        let program = self.folder.program;
        let Node::List(items) = &program[arguments] else {
            return Schema::new();
        };
        let Some((&kind, notes)) = items.split_first() else {
            return Schema::new();
        };
        let mut schema = self.annotation(kind, env);
        for note in notes.iter().map(|&note| Value::Code(note, env)) {
            match self.folder.fold_to_call(&note) {
                Value::Text(_) => drop(schema.insert("description".into(), self.json(&note))),
                _ => merge(&mut schema, self.schema(&note)),
            }
        }
        schema
    }

    /// A name for a class, or for another annotation, perhaps from another module.
    fn alias(&mut self, node: NodeId, env: Env) -> Schema {
        match self.folder.fold_node(node, env) {
            Value::Class(class, env) => self.model(class, env),
            _ => self
                .folder
                .definition_of(node)
                .map(|target| self.annotation(target, env))
                .unwrap_or_default(),
        }
    }
}
