//! Where nodes stand: in their file, in a branch, and before or after an assignment.

use mcp_vet_engine::facts::Location;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{FileId, Guard, GuardId, Node, NodeId, Owner, Program, ScopeId};
use crate::files::Lines;

impl Program<'_> {
    /// A text is shared by all files, and stands in the first that has it.
    pub(crate) fn file_of_node(&self, node: NodeId) -> FileId {
        let later = self
            .files
            .partition_point(|file| file.first_node.0 <= node.0);
        FileId(later.saturating_sub(1) as u32)
    }

    pub(crate) fn location_of(&self, node: NodeId) -> Location {
        let file = &self[self.file_of_node(node)];
        let lines = file.lines.get_or_init(|| Lines::of(file.source.as_bytes()));
        Location {
            file: file.path.to_owned(),
            line: lines.at(self.offsets[node.0 as usize] as usize),
        }
    }

    /// The tests of the branches in a loop or a function, without those of functions inside it.
    pub(crate) fn guards_in(&self, scope: ScopeId) -> Vec<NodeId> {
        let by_scope = self.guards_by_scope.get_or_init(|| {
            let mut by_scope = FxHashMap::<_, Vec<_>>::default();
            for guard in &self.guards {
                let is_block = |&it: &ScopeId| matches!(self[it].owner, Owner::Block);
                if let Some(around) = self.enclosing(guard.scope).find(|it| !is_block(it)) {
                    by_scope.entry(around).or_default().push(guard.test);
                }
            }
            by_scope
        });
        by_scope.get(&scope).cloned().unwrap_or_default()
    }

    /// The values that a use of a name can see, if it stands directly in the code that replaces them.
    pub(crate) fn values_in_force(
        &self,
        scope: ScopeId,
        name: NodeId,
        used: NodeId,
    ) -> Option<&[NodeId]> {
        let replacements = self.replacements.get(&(scope, name))?;
        if !matches!(self[used], Node::Name(_, used_in) if used_in == scope) {
            return None;
        }
        let values = &self.bindings.get(&(scope, name))?.values;
        let passed = replacements.partition_point(|(after, _)| after.0 <= used.0);
        let start = replacements[..passed].last().map_or(0, |&(_, index)| index);
        let end = replacements
            .get(passed)
            .map_or(values.len(), |&(_, index)| index);
        values.get(start..end)
    }

    /// The values that loops in this scope gave a name, before this use of it.
    pub(crate) fn left_by_loops(&self, scope: ScopeId, name: NodeId, used: NodeId) -> &[NodeId] {
        let values = self
            .left_by_loops
            .get(&(scope, name))
            .map_or(&[][..], Vec::as_slice);
        &values[..values.partition_point(|value| value.0 < used.0)]
    }

    pub(crate) fn is_parameter(&self, name: NodeId, scope: ScopeId) -> bool {
        let values = self
            .lookup(name, scope)
            .map_or(&[][..], |(_, binding)| &binding.values);
        matches!(values, &[value] if matches!(self[value], Node::Slot(owner, _) if matches!(self[owner].owner, Owner::Function(_))))
    }

    /// Each guard comes after those around it.
    pub(crate) fn guards(&self) -> impl Iterator<Item = (GuardId, &Guard)> {
        (0..).map(GuardId).zip(&self.guards)
    }

    /// The members whose name, and the calls whose first argument, is a text that passes the test.
    pub(crate) fn keyed_by(&self, test: impl Fn(&str) -> bool) -> Vec<(NodeId, &str)> {
        let wanted = self.texts_that(test);
        let nodes = (0..)
            .map(NodeId)
            .zip(&self.nodes)
            .take_while(|_| !wanted.is_empty());
        let keyed = nodes.filter_map(|(id, node)| {
            let key = match node {
                Node::Member(_, key) => key,
                Node::Call(_, arguments) => arguments.first()?,
                _ => return None,
            };
            wanted.contains(key).then(|| (id, self.literal(*key)))
        });
        keyed.collect()
    }

    fn texts_that(&self, test: impl Fn(&str) -> bool) -> FxHashSet<NodeId> {
        let texts = self.texts.iter().filter(|(text, _)| test(text));
        texts.map(|(_, &node)| node).collect()
    }

    pub(crate) fn list_of_loop(&self, scope: ScopeId) -> Option<NodeId> {
        match self[scope].owner {
            Owner::Loop(list) => Some(list),
            _ => None,
        }
    }

    pub(crate) fn are_numbers(&self, items: &[NodeId]) -> bool {
        !items.is_empty() && items.iter().all(|&it| matches!(self[it], Node::Number(_)))
    }

    /// The joins and the lists of which a text is a part, if it passes the test.
    pub(crate) fn around_texts(&self, test: impl Fn(&str) -> bool) -> Vec<NodeId> {
        let wanted = self.texts_that(test);
        let holds_one = |node: &Node| matches!(node, Node::Join(parts) | Node::List(parts) if parts.iter().any(|it| wanted.contains(it)));
        let nodes = (0..)
            .map(NodeId)
            .zip(&self.nodes)
            .take_while(|_| !wanted.is_empty());
        nodes
            .filter(|(_, node)| holds_one(node))
            .map(|(id, _)| id)
            .collect()
    }
}
