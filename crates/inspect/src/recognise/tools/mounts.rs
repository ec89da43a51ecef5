//! Name prefixes from FastMCP's `main.mount(part, namespace="…")`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::program::{Node, NodeId};
use crate::recognise::fold::{Env, Folder, Value};

const MOUNT_DEPTH_LIMIT: usize = 8;

/// A server is known by the call that creates it.
#[derive(Default)]
pub(super) struct Mounts(FxHashMap<NodeId, (Option<NodeId>, Option<Rc<str>>)>);

pub(super) fn creation(folder: &mut Folder, server: &Value) -> Option<NodeId> {
    let Value::Call(call, env) = folder.fold_to_call(server) else {
        return None;
    };
    // A factory function returns the call that counts.
    Some(if let Value::Call(inner, _) = folder.step_into(call, env) {
        inner
    } else {
        call
    })
}

impl Mounts {
    pub(super) fn find(folder: &mut Folder) -> Self {
        let program = folder.program;
        let mut mounts = Self::default();
        for site in program
            .sites
            .iter()
            .filter(|site| matches!(program[site.node], Node::Call(..)))
        {
            if !["mount", "import_server"].contains(&folder.callee_name(site.node)) {
                continue;
            }
            folder.start_site();
            let arguments = folder.arguments(site.node, Env::EMPTY);
            let named = ["server", "namespace", "prefix"]
                .iter()
                .filter_map(|&key| arguments.keywords.fields.get(key));
            // The order of the server and the prefix changed between versions.
            let all: Vec<_> = arguments.positional.iter().chain(named).collect();
            let prefix = all
                .iter()
                .find_map(|argument| folder.fold(argument).exact_text().cloned());
            let parent = folder
                .receiver(site.node, Env::EMPTY)
                .and_then(|parent| creation(folder, &parent));
            if let Some(part) = all.iter().find_map(|argument| creation(folder, argument)) {
                mounts.0.insert(
                    part,
                    (
                        parent,
                        prefix.filter(|prefix| super::is_name(prefix) && !prefix.starts_with('/')),
                    ),
                );
            }
        }
        mounts
    }

    pub(super) fn full_name(
        &self,
        folder: &mut Folder,
        server: Option<&Value>,
        name: &str,
    ) -> String {
        let first = server.and_then(|server| self.0.get(&creation(folder, server)?));
        let mounts = std::iter::successors(first, |(parent, _)| self.0.get(parent.as_ref()?))
            .take(MOUNT_DEPTH_LIMIT);
        mounts
            .filter_map(|(_, prefix)| prefix.as_ref())
            .fold(name.to_owned(), |name, prefix| format!("{prefix}_{name}"))
    }
}
