//! Counts an SDK's registrations against the tools that were understood.

use super::calls::SDK_METHODS;
use crate::languages::Style;
use crate::program::{Node, Owner, Program, Site};
use crate::recognise::fold::{Env, Folder, Value};

/// Beside `SDK_METHODS`.
const OTHER_METHODS: &[&str] = &["add_tool", "addTools", "from_openapi", "from_fastapi"];

/// Whether the site's language has SDKs that make a tool in one place and register it in another.
/// What counts there is the place that makes it.
pub(super) fn are_definitions(program: &Program, site: Site) -> bool {
    let mut styles = program[site.file].language.styles.iter();
    styles.any(|style| matches!(style, Style::Options | Style::Builder))
}

/// Whether a site that yielded no tool is a call which registers one all the same.
pub(super) fn is_unexplained(folder: &mut Folder, site: Site) -> bool {
    let program = folder.program;
    let Node::Call(callee, arguments) = &program[site.node] else {
        return false;
    };
    // In `mcp.tool(options)(function)` the outer call registers.
    let is_applied = matches!(program[*callee], Node::Call(..));
    let Node::Member(receiver, method) = program[folder.callee(*callee)] else {
        return false;
    };
    let method = program.literal(method);
    let is_sdk = SDK_METHODS.contains(&method) || OTHER_METHODS.contains(&method);
    let is_only_options =
        !is_applied && method == "tool" && program[site.file].language.name() == "python";
    // A call on `this` is the inside of a bundled SDK.
    let is_on_this = matches!(program[receiver], Node::Slot(scope, _) if matches!(program[scope].owner, Owner::Class(_)));
    if !is_sdk || is_only_options || is_on_this || arguments.is_empty() {
        return false;
    }
    // What is written out in the call is a site of its own.
    !arguments.iter().take(2).any(|&argument| {
        match folder.fold_to_call(&Value::Code(argument, Env::EMPTY)) {
            Value::Object(record) => record
                .fields
                .get("name")
                .is_some_and(|name| folder.fold(name).exact_text().is_some()),
            Value::Call(call, _) => {
                super::topic::of_name(folder.callee_name(call)).is_some()
                    || folder.callee_name(call) == "from_function"
            }
            _ => false,
        }
    })
}
