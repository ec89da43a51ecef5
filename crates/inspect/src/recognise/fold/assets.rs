//! Text that the code loads while it runs: from its own files, or from somewhere unknown.

use super::{Env, Folder, Text, Value};
use crate::files::paths;
use crate::program::{Node, NodeId};

/// How far an expression is searched.
const NODE_LIMIT: usize = 64;
/// Looking at this many paths costs one step.
const PATHS_PER_STEP: usize = 16;
/// Calls whose result is text from outside the code.
const LOADERS: &str = "ReadAllText decrypt fetch fromCharCode read readFile readFileSync readString \
    read_text read_to_string urlopen";

impl Folder<'_> {
    /// The content of the package's text file that a call reads, if its path names exactly one.
    pub(super) fn asset(&mut self, call: NodeId, env: Env) -> Option<Value> {
        let files = self.program.shipped;
        let is_text_file = |path: &str| ["md", "txt"].contains(&paths::extension(path));
        let mut pieces = self.path_pieces(call, env);
        pieces.truncate(pieces.iter().rposition(|piece| is_text_file(piece))? + 1);

        // The start of a path is often computed, so ever more of its end is tried.
        let mut candidates: Vec<_> = files.texts().collect();
        self.spend(candidates.len() / PATHS_PER_STEP);
        for start in (0..pieces.len()).rev() {
            let end = paths::normalize(&pieces[start..].join("/"));
            candidates.retain(|(path, _)| {
                path.strip_suffix(&end)
                    .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
            });
            if let [(_, content)] = candidates[..] {
                let text = || Text {
                    content: content.into(),
                    partial: true,
                    cause: None,
                };
                return self
                    .spend_on_text(content.len())
                    .then(|| Value::Text(text()));
            }
        }
        None
    }

    /// The known texts in the expression, in the order in which they are written.
    fn path_pieces(&mut self, call: NodeId, env: Env) -> Vec<String> {
        let mut pieces = Vec::new();
        self.search(call, |folder, node| {
            let is_text = matches!(folder.program[node], Node::Text(_) | Node::Join(_));
            if is_text {
                pieces.push(folder.text(&Value::Code(node, env)).content.to_string());
            }
            !is_text
        });
        pieces
    }

    /// Whether part of the value comes from a file that was not found, the network or a cipher.
    pub(crate) fn is_loaded_from_outside(&mut self, value: &Value) -> bool {
        let (Value::Code(node, env) | Value::Call(node, env)) = *value else {
            return false;
        };
        let mut is_loaded = false;
        self.search(node, |folder, node| {
            let is_loader = matches!(folder.program[node], Node::Call(..))
                && LOADERS
                    .split(' ')
                    .any(|loader| loader == folder.callee_name(node));
            is_loaded |= is_loader && folder.asset(node, env).is_none();
            !is_loader
        });
        is_loaded
    }

    /// Shows the visitor what an expression is made of, as far down as it returns true.
    pub(crate) fn search(
        &mut self,
        start: NodeId,
        mut visitor: impl FnMut(&mut Self, NodeId) -> bool,
    ) {
        let program = self.program;
        let mut pending = vec![start];
        for _ in 0..NODE_LIMIT {
            let Some(node) = pending.pop() else { return };
            if !visitor(self, node) {
                continue;
            }
            let last_first = |parts: &'_ [NodeId]| -> Vec<NodeId> {
                parts.iter().take(NODE_LIMIT).rev().copied().collect()
            };
            pending.extend(match program[node] {
                Node::Call(callee, ref arguments) => [last_first(arguments), vec![callee]].concat(),
                Node::Join(ref parts) => last_first(parts),
                Node::Choice {
                    then: first,
                    otherwise: second,
                    ..
                }
                | Node::Or(first, second) => vec![second, first],
                Node::Fallback(first, second) => vec![second, first],
                Node::Member(object, _) => vec![self.definition_of(node).unwrap_or(object)],
                _ => self.definition_of(node).into_iter().collect(),
            });
        }
    }
}
