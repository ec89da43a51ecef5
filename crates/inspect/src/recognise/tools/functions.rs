//! Python functions as tools: `@mcp.tool()`, `mcp.add_tool(f)`, `Tool.from_function(f)`.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value as Json;

use super::draft::Draft;
use super::schema::SchemaReader;
use super::topic::{self, Topic};
use super::{Match, calls};
use crate::program::{FunctionId, Node, NodeId, Site, Takes};
use crate::recognise::fold::{Env, Folder, Value};

const WRAPPER_LIMIT: usize = 8;

pub(super) fn recognise(folder: &mut Folder, site: Site, env: Env) -> Option<Match> {
    let callee = folder.callee(site.node);
    // In `mcp.tool(name=…)(function)` the options belong to the inner call.
    let options = if matches!(folder.program[callee], Node::Call(..)) {
        callee
    } else {
        site.node
    };
    let method = folder.callee_name(options);
    let receiver = folder.receiver(options, env);
    let topic = match (method, &receiver) {
        ("from_function", Some(Value::Code(class, _))) => {
            topic::of_name(folder.program.last_name(*class))
        }
        _ => calls::registered_by(method),
    }?;

    let given = folder.arguments(site.node, env);
    let function =
        given
            .positional
            .first()
            .or(given.keywords.first_of(&["fn", "func", "name_or_fn"]))?;
    let function = unwrapped(folder, function);
    let mut arguments = folder.arguments(options, env);
    let mut texts = arguments
        .positional
        .iter()
        .skip(usize::from(options == site.node))
        .filter(|argument| {
            matches!(
                folder.fold_to_call(argument),
                Value::Text(_) | Value::Several(_) | Value::Unknown(Some(_))
            )
        });
    let (first_text, second_text) = (texts.next().cloned(), texts.next().cloned());
    let is_sdk = ["tool", "add_tool", "from_function"].contains(&method);
    if let Some(description) = second_text {
        arguments
            .keywords
            .fields
            .entry("description".into())
            .or_insert(description);
    }
    let stated_name = arguments
        .keywords
        .fields
        .get("name")
        .cloned()
        .or(first_text);
    let stated_name = stated_name.filter(|name| !matches!(folder.fold_to_call(name), Value::Null));

    let (name, function) = match function {
        Ok((function, outer)) => (
            Value::Code(folder.program[function].name, outer),
            Some((function, outer)),
        ),
        Err(Value::Unknown(cause)) if is_sdk && cause.is_some() => {
            return Some(Match::Depends(cause));
        }
        // The function is out of sight, but the options may say all that matters.
        Err(Value::Unknown(_) | Value::Call(..)) if is_sdk && stated_name.is_some() => {
            (Value::UNKNOWN, None)
        }
        Err(_) => return None,
    };
    if topic == Topic::Offer {
        let docstring = function.and_then(|(function, outer)| {
            Some(Value::Code(folder.program[function].docstring?, outer))
        });
        return arguments
            .keywords
            .fields
            .get("description")
            .cloned()
            .or(docstring)
            .map(|text| Match::Texts(vec![text]));
    }
    let draft = Draft::new(stated_name.unwrap_or(name), Rc::new(arguments.keywords));
    Some(Match::Tool(Draft {
        function,
        server: receiver,
        direct: is_sdk,
        ..draft
    }))
}

/// Looks through `functools.wraps`, `partial` and decorators that are called by hand.
fn unwrapped(folder: &mut Folder, value: &Value) -> Result<(FunctionId, Env), Value> {
    let mut value = value.clone();
    for _ in 0..WRAPPER_LIMIT {
        let shallow = folder.fold_to_call(&value);
        let option = shallow
            .options()
            .iter()
            .find(|option| matches!(option, Value::Function(..) | Value::Call(..)));
        value = match *option.unwrap_or(&shallow) {
            Value::Function(function, env) => match folder.program[function].wraps {
                Some(inner) => Value::Code(inner, env),
                None => return Ok((function, env)),
            },
            Value::Call(call, _) if is_definition(folder, call) => return Err(Value::Null),
            Value::Call(call, env) => match folder.fold(&shallow) {
                made @ Value::Function(function, _)
                    if folder.program[function].docstring.is_some() =>
                {
                    made
                }
                made => {
                    let wrapped = folder.arguments(call, env).positional.into_iter().next();
                    match wrapped.map(|wrapped| folder.fold_to_call(&wrapped)) {
                        Some(
                            wrapped @ (Value::Function(..)
                            | Value::Call(..)
                            | Value::Unknown(Some(_))),
                        ) => wrapped,
                        _ if matches!(made, Value::Function(..)) => made,
                        _ => return Err(made),
                    }
                }
            },
            _ => {
                return Err(
                    if shallow.cause().is_some() && shallow.exact_text().is_none() {
                        Value::Unknown(shallow.cause())
                    } else {
                        shallow
                    },
                );
            }
        };
    }
    Err(Value::UNKNOWN)
}

/// Such a call is a site of its own.
fn is_definition(folder: &Folder, call: NodeId) -> bool {
    let name = folder.callee_name(call);
    name == "from_function" || name.ends_with("Tool")
}

/// The input schema that a function's signature gives.
pub(super) fn parameters(
    reader: &mut SchemaReader,
    function: FunctionId,
    env: Env,
    documented: &HashMap<String, String>,
) -> Json {
    let program = reader.folder.program;
    let is_context = |annotation: NodeId| {
        let leftmost = match &program[annotation] {
            Node::Join(options) => options[0],
            Node::Member(generic, _) if program.last_name(*generic) == "Context" => *generic,
            _ => annotation,
        };
        let name = program.last_name(leftmost);
        name.ends_with("Context")
            || name.starts_with("Mcp")
            || ["CancellationToken", "IMcpServer"].contains(&name)
    };
    let offered = program[function].parameters.iter().filter(|parameter| {
        parameter.takes == Takes::One && !parameter.annotation.is_some_and(is_context)
    });
    let mut schema = reader.typed_fields(offered.map(|parameter| (*parameter, env)).collect());
    for (name, property) in schema
        .get_mut("properties")
        .and_then(Json::as_object_mut)
        .into_iter()
        .flatten()
    {
        if let (Some(text), Some(property)) = (documented.get(name), property.as_object_mut()) {
            property
                .entry("description")
                .or_insert_with(|| text.as_str().into());
        }
    }
    schema.into()
}
