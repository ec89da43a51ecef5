//! Whether a package makes hints apart from its definitions, so that an absent one may be set later.

use super::draft::{HINTS, NAME_KEYS};
use super::topic;
use crate::program::{Node, Program, Site};
use crate::recognise::fold::{Env, Folder, Value};

/// Members through which code gives hints to a tool that exists already.
const HINT_MEMBERS: &[&str] = &[
    "destructiveHint",
    "destructive_hint",
    "DestructiveHint",
    "annotate",
    "with_annotations",
];

pub(super) fn are_set_as_members(program: &Program) -> bool {
    program.touches_member(HINT_MEMBERS)
}

/// Whether the site makes a `destructiveHint` for tools that are defined elsewhere: from a
/// variable, or as a function's result.
pub(super) fn are_made_at(folder: &mut Folder, site: Site) -> bool {
    let program = folder.program;
    let (Node::Object(items) | Node::Call(_, items)) = &program[site.node] else {
        return false;
    };
    let Some(hint) = program.field_among(items, &HINTS[1]) else {
        return false;
    };
    let is_inline = |name| ["annotations", "tool"].contains(&program.last_name(name));
    let is_in_definition = program.field_among(items, NAME_KEYS).is_some()
        || topic::labels(program, site)
            .take(2)
            .any(|label| is_inline(label.name));
    match folder.fold_to_call(&Value::Code(hint, Env::EMPTY)) {
        Value::Bool(_) => !is_in_definition,
        // The SDK's own schema of the hints, in a bundle.
        Value::Call(call, _) if ["optional", "boolean"].contains(&folder.callee_name(call)) => {
            false
        }
        call @ Value::Call(..) => {
            !is_in_definition || !matches!(folder.fold(&call), Value::Bool(_))
        }
        _ => true,
    }
}
