//! The parameters of a route that its caller gives.

use serde_json::{Value as Json, json};

use super::super::schema::{Schema, SchemaReader};
use crate::program::{FunctionId, Node, NodeId, Parameter, Takes};
use crate::recognise::fold::{Env, Folder};

/// The types and the markers of what FastAPI supplies itself.
const SUPPLIED_TYPES: &[&str] = &["Request", "Response", "BackgroundTasks"];
const SUPPLIED_MARKERS: &[&str] = &["Depends", "Security", "Header", "Cookie"];
/// How many aliases and imports can stand between a parameter and its `Annotated[…]`.
const ALIAS_LIMIT: usize = 4;

/// The fields of a body's model stand beside the other parameters.
pub(super) fn of(reader: &mut SchemaReader, function: FunctionId) -> Json {
    let program = reader.folder.program;
    let mut offered = program[function].parameters.clone();
    offered.retain(|it| it.takes == Takes::One && !is_supplied(reader.folder, it));
    let offered = offered.into_iter().map(|parameter| (parameter, Env::EMPTY));
    let Some(Json::Object(given)) = reader.typed_fields(offered.collect()).remove("properties")
    else {
        return json!({"type": "object"});
    };
    let fields_of = |schema: &Json| schema["properties"].as_object().cloned();
    // Several models each keep their parameter's name.
    let is_one_body = given.values().filter_map(fields_of).count() == 1;
    let mut properties = Schema::new();
    for (name, schema) in given {
        match fields_of(&schema).filter(|_| is_one_body) {
            Some(fields) => properties.extend(fields),
            None => drop(properties.insert(name, schema)),
        }
    }
    json!({"type": "object", "properties": properties})
}

fn is_supplied(folder: &Folder, parameter: &Parameter) -> bool {
    let program = folder.program;
    let is_marker = |&node: &NodeId| SUPPLIED_MARKERS.contains(&folder.callee_name(node));
    let says_so = |annotation: NodeId| match program[annotation] {
        Node::Member(_, arguments) if let Node::List(notes) = &program[arguments] => {
            notes.iter().any(is_marker)
        }
        _ => SUPPLIED_TYPES.contains(&program.last_name(annotation)),
    };
    let aliases = std::iter::successors(parameter.annotation, |&it| folder.definition_of(it));
    parameter.default.as_ref().is_some_and(is_marker) || aliases.take(ALIAS_LIMIT).any(says_so)
}
