//! Lowers Go expressions.

use gosyn::ast::{BasicLit, Call, Element, Expression, LiteralValue, Operation};
use gosyn::token::{LitKind, Operator};

use super::{Lowering, types};
use crate::languages::escapes::unescape;
use crate::program::{NULL, Node, NodeId, Role, UNKNOWN};

impl Lowering<'_, '_, '_> {
    pub(super) fn expression(&mut self, expression: &Expression) -> NodeId {
        match expression {
            Expression::BasicLit(literal) => self.literal(literal),
            Expression::Ident(identifier) => self.code.word(&identifier.name, "nil"),
            Expression::Call(call) => self.call(call),
            Expression::Operation(operation) => self.operation(operation),
            Expression::Paren(inner) => self.expression(&inner.expr),
            Expression::Star(inner) => self.expression(&inner.right),
            Expression::TypePointer(inner) => self.expression(&inner.typ),
            Expression::TypeAssert(inner) => self.expression(&inner.left),
            Expression::IndexList(generic) => self.expression(&generic.left),
            Expression::CompositeLit(literal) => self.composite(Some(&literal.typ), &literal.val),
            Expression::FuncLit(function) => {
                self.function(self.code.given_name(), &function.typ, &function.body)
            }
            Expression::Index(index) => {
                let (object, key) = (self.expression(&index.left), self.expression(&index.index));
                self.code.add(Node::Member(object, key))
            }
            Expression::Selector(selector) => {
                let object = self.expression(&selector.x);
                let key = match &*selector.x {
                    Expression::Ident(package) if self.imported.contains(&package.name) => {
                        self.code.text(&selector.sel.name)
                    }
                    _ => self.code.key(&selector.sel.name),
                };
                self.code.add(Node::Member(object, key))
            }
            _ => UNKNOWN,
        }
    }

    pub(super) fn labelled(&mut self, name: NodeId, role: Role, expression: &Expression) -> NodeId {
        let before = self.code.enter_label(name, role);
        let node = self.expression(expression);
        self.code.leave(before);
        node
    }

    fn literal(&mut self, literal: &BasicLit) -> NodeId {
        match literal.kind {
            LitKind::String => self.code.text(&string_content(&literal.value)),
            _ => self.code.number(&literal.value),
        }
    }

    fn operation(&mut self, operation: &Operation) -> NodeId {
        let left = self.expression(&operation.x);
        let right = operation.y.as_ref().map(|right| self.expression(right));
        match (operation.op, right) {
            (Operator::And | Operator::Star, None) => left,
            (Operator::Not, None) => self.code.add(Node::Not(left)),
            (Operator::Equal, Some(right)) => self.code.derived(&[left, right]),
            (Operator::AndAnd, Some(right)) => self.code.add(Node::And(left, right)),
            // Flags that are combined stay side by side.
            (Operator::Add | Operator::Or, Some(right)) => self.code.sum(left, right),
            _ => UNKNOWN,
        }
    }

    pub(super) fn call(&mut self, call: &Call) -> NodeId {
        // In `WithInputSchema[T]()` the type is as good as an argument.
        let (function, type_argument) = match &*call.func {
            Expression::Index(generic) => (&*generic.left, Some(&*generic.index)),
            function => (function, None),
        };
        let callee = self.expression(function);
        let mut arguments = Vec::new();
        for argument in &call.args {
            let role = Role::of_argument(arguments.len());
            arguments.push(self.labelled(callee, role, argument));
        }
        if let (Some(_), Some(last)) = (call.dots, arguments.last_mut()) {
            *last = self.code.add(Node::Spread(*last));
        }
        if arguments.is_empty() {
            arguments.extend(type_argument.map(|kind| self.annotation(kind)));
        }
        self.pair_tool_with_handler(&call.args, &arguments);

        let is_conversion = matches!(function, Expression::TypeSlice(_));
        match (self.code.program.last_name(callee), arguments.as_slice()) {
            ("string" | "rawMessage" | "new", &[value]) => value,
            (_, &[value]) if is_conversion => value,
            ("append", &[list, ref items @ ..]) => {
                let items = self.code.add(Node::List(items.into()));
                self.code.add(Node::Join([list, items].into()))
            }
            ("make", _) if matches!(call.args.first(), Some(Expression::TypeSlice(_))) => {
                self.code.add(Node::List([].into()))
            }
            _ => self.code.call(callee, arguments, self.offset(call.pos.0)),
        }
    }

    /// The official SDK takes a tool's parameters from the handler that follows its definition.
    pub(super) fn pair_tool_with_handler(&mut self, written: &[Expression], lowered: &[NodeId]) {
        for (written, pair) in written.iter().zip(lowered.windows(2)) {
            let literal = match written {
                Expression::Operation(address) => &address.x,
                other => other,
            };
            if let Expression::CompositeLit(literal) = literal
                && types::name_of(&literal.typ) == "Tool"
            {
                self.code.add_field(pair[0], "handler", pair[1]);
            }
        }
    }

    /// An element may leave out its type, which its list or map then gives.
    fn composite(&mut self, kind: Option<&Expression>, literal: &LiteralValue) -> NodeId {
        let (element_kind, is_map) = match kind {
            Some(Expression::TypeSlice(slice)) => (Some(&*slice.typ), false),
            Some(Expression::TypeArray(array)) => (Some(&*array.typ), false),
            Some(Expression::TypeMap(map)) => (Some(&*map.val), true),
            _ => (None, false),
        };
        let has_keys = literal.values.iter().any(|element| element.key.is_some());
        let field_names = kind.map(types::field_names).unwrap_or_default();
        if !is_map && !has_keys && field_names.is_empty() && !literal.values.is_empty()
            || element_kind.is_some() && !is_map
        {
            let before = self.code.enter_label(UNKNOWN, Role::Element);
            let items = literal.values.iter();
            let items = items
                .map(|item| self.element(element_kind, &item.val))
                .collect();
            self.code.leave(before);
            return self.code.add(Node::List(items));
        }

        let before = self.code.enter_type(kind.map_or("", types::name_of));
        let mut fields = Vec::new();
        for (index, element) in literal.values.iter().enumerate() {
            let key = match &element.key {
                Some(Element::Expr(Expression::Ident(field))) if !is_map => {
                    self.code.key(&field.name)
                }
                Some(key) => self.element(None, key),
                None => field_names
                    .get(index)
                    .map_or(UNKNOWN, |name| self.code.key(name)),
            };
            let outside = self.code.enter_label(key, Role::Key);
            let value = self.element(element_kind, &element.val);
            self.code.leave(outside);
            fields.push(self.code.add(Node::Field(key, value)));
        }
        let object = self
            .code
            .add_site(Node::Object(fields.into()), self.offset(literal.pos.0));
        self.code.leave(before);
        object
    }

    fn element(&mut self, kind: Option<&Expression>, element: &Element) -> NodeId {
        match element {
            Element::Expr(Expression::Ident(name)) if name.name == "nil" => NULL,
            Element::Expr(expression) => self.expression(expression),
            Element::LitValue(literal) => self.composite(kind, literal),
        }
    }
}

pub(super) fn string_content(literal: &str) -> String {
    let content = literal.get(1..literal.len() - 1).unwrap_or_default();
    if literal.starts_with('`') {
        content.replace('\r', "")
    } else {
        unescape(content).into_owned()
    }
}
