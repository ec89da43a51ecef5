//! Functions and structs under an SDK's attribute: `#[tool]`, `[McpServerTool]`, `@McpTool`.

use std::rc::Rc;

use super::Match;
use super::draft::{self, Draft, HINTS};
use crate::languages::{DefaultHints, ToolAttribute};
use crate::program::{Node, Site};
use crate::recognise::fold::{Env, Folder, Record, Value};

pub(super) fn recognise(
    folder: &mut Folder,
    site: Site,
    env: Env,
    known: &[ToolAttribute],
) -> Option<Match> {
    let program = folder.program;
    let Node::Call(call, targets) = &program[site.node] else {
        return None;
    };
    let (Node::Call(..), &[target]) = (&program[*call], &**targets) else {
        return None;
    };
    let attribute = known
        .iter()
        .find(|it| it.name == folder.callee_name(*call))?;
    let (own_name, docstring, function) = match program[target] {
        Node::Function(id) => (program[id].name, program[id].docstring, Some((id, env))),
        Node::Class(id) => (program[id].name, program[id].docstring, None),
        _ => return None,
    };

    let arguments = folder.arguments(*call, env);
    let mut fields = arguments.keywords;
    let unnamed = arguments
        .positional
        .first()
        .or(fields.fields.get("value"))
        .cloned();
    if let Some(description) = unnamed.or(docstring.map(|text| Value::Code(text, env))) {
        fields
            .fields
            .entry("description".into())
            .or_insert(description);
    }
    if !attribute.marks_tool {
        let description = fields.fields.get("description");
        return Some(Match::Texts(description.into_iter().cloned().collect()));
    }
    gather_hints(folder, &mut fields, attribute.default_hints);
    let default_name = || Value::text((attribute.default_name)(program.literal(own_name)));
    let name = fields
        .fields
        .get("name")
        .cloned()
        .unwrap_or_else(default_name);
    Some(Match::Tool(Draft {
        function,
        direct: true,
        ..Draft::new(name, Rc::new(fields))
    }))
}

/// Hints stand in `annotations` or beside the description, and C# leaves out the word "hint".
fn gather_hints(folder: &mut Folder, fields: &mut Record, defaults: DefaultHints) {
    let annotations = fields
        .fields
        .get("annotations")
        .and_then(|it| folder.record(it));
    let mut hints = annotations.as_deref().cloned().unwrap_or_default();
    for [hint, snake_case] in HINTS {
        let stated = fields.first_of(&[snake_case, hint.trim_end_matches("Hint")]);
        hints
            .fields
            .extend(stated.map(|value| (hint.into(), value.clone())));
    }
    match defaults {
        DefaultHints::Always => draft::add_default_hints(&mut hints),
        DefaultHints::WithAnnotations if annotations.is_some() => {
            draft::add_default_hints(&mut hints)
        }
        DefaultHints::WithAnnotations | DefaultHints::Never => {}
    }
    fields
        .fields
        .insert("annotations".into(), Value::Object(Rc::new(hints)));
}
