//! Small combinations of nodes that several front ends need.

use super::builder::Position;
use super::{Builder, NULL, Node, NodeId, Role, ScopeId, UNKNOWN};

impl Builder<'_, '_> {
    /// A name, a truth value, or the language's word for nothing.
    pub(crate) fn word(&mut self, word: &str, null: &str) -> NodeId {
        match word {
            "true" | "false" => self.add(Node::Bool(word == "true")),
            _ if word == null => NULL,
            _ => self.name(word),
        }
    }

    pub(crate) fn number(&mut self, digits: &str) -> NodeId {
        digits
            .parse()
            .map_or(UNKNOWN, |number| self.add(Node::Number(number)))
    }

    /// A field's name with a lower-case first letter, which is how recognisers spell keys.
    pub(crate) fn key(&mut self, name: &str) -> NodeId {
        let mut key = name.to_owned();
        if let Some(first) = key.get_mut(..1) {
            first.make_ascii_lowercase();
        }
        self.text(&key)
    }

    pub(crate) fn name_in(&mut self, scope: ScopeId, name: &str) -> NodeId {
        let name = self.text(name);
        self.add(Node::Name(name, scope))
    }

    pub(crate) fn declare_name(&mut self, scope: ScopeId, name: &str, value: NodeId) {
        let name = self.text(name);
        self.declare(scope, name, value);
    }

    pub(crate) fn field(&mut self, key: &str, value: NodeId) -> NodeId {
        let key = self.text(key);
        self.add(Node::Field(key, value))
    }

    /// Gives an object that was lowered already one more field.
    pub(crate) fn add_field(&mut self, object: NodeId, key: &str, value: NodeId) {
        let field = self.field(key, value);
        if let Node::Object(items) = &mut self.program.nodes[object.0 as usize] {
            *items = [&[field], &**items].concat().into();
        }
    }

    /// `left + right`. A chain stays flat, since folding goes only so deep.
    pub(crate) fn sum(&mut self, left: NodeId, right: NodeId) -> NodeId {
        let Node::Join(parts) = &mut self.program.nodes[left.0 as usize] else {
            return self.add(Node::Join([left, right].into()));
        };
        *parts = [&**parts, &[right]].concat().into();
        left
    }

    /// Starts the branch that runs unless the test holds.
    pub(crate) fn enter_guard_against(&mut self, test: NodeId) -> Position {
        let opposite = match self.program[test] {
            Node::Not(opposite) => opposite,
            _ => self.add(Node::Not(test)),
        };
        self.enter_guard(opposite)
    }

    pub(crate) fn derived(&mut self, operands: &[NodeId]) -> NodeId {
        self.add(Node::Derived(operands.into()))
    }

    pub(crate) fn either(&mut self, then: NodeId, otherwise: NodeId) -> NodeId {
        self.add(Node::Choice {
            test: UNKNOWN,
            then,
            otherwise,
        })
    }

    /// A call of a function that folding knows by its name.
    pub(crate) fn call_builtin(&mut self, name: &str, arguments: Vec<NodeId>) -> NodeId {
        let callee = self.text(name);
        self.add(Node::Call(callee, arguments.into()))
    }

    pub(crate) fn file_content(&mut self, path: &str) -> NodeId {
        let path = self.text(path);
        self.call_builtin("read_text", vec![path])
    }

    /// The annotation `list[element]`.
    pub(crate) fn list_type(&mut self, element: NodeId) -> NodeId {
        let list = self.text("list");
        self.add(Node::Member(list, element))
    }

    pub(crate) fn enter_type(&mut self, name: &str) -> Position {
        let name = self.text(name);
        self.enter_label(name, Role::Type)
    }

    /// An attribute or an annotation is the call `name(options)(target)`.
    pub(crate) fn apply_attribute(
        &mut self,
        name: &str,
        options: Vec<NodeId>,
        target: NodeId,
        offset: u32,
    ) {
        let attribute = self.call_builtin(name, options);
        self.add_site(Node::Call(attribute, [target].into()), offset);
    }
}
