//! Lowers Rust expressions and statements.

use mcp_vet_engine::is_listed;
use syn::visit::{self, Visit};
use syn::{
    BinOp, Block, Expr, ExprBinary, ExprCall, ExprClosure, ExprMethodCall, ExprStruct, Lit, Member,
    Pat, Path, Stmt,
};

use super::{Lowering, last_segment, offset};
use crate::program::{Node, NodeId, Owner, Parameter, Role, UNKNOWN};

/// Methods that change a value's type or owner, and not what it says.
const CONVERSIONS: &str = "as_object as_ref as_str clone cloned collect expect into into_iter \
    into_owned iter to_owned to_string to_vec unwrap unwrap_or_default";
/// The same, as functions and as types with a constructor.
const WRAPPERS: &str = "Arc Borrowed Box Cow Ok Owned Rc Some String from_value object";

pub(super) fn bound_name(pattern: &Pat) -> Option<String> {
    match pattern {
        Pat::Ident(name) => Some(name.ident.to_string()),
        Pat::Type(typed) => bound_name(&typed.pat),
        _ => None,
    }
}

/// For the expressions that have no value of interest, but may hold some that do.
impl<'a> Visit<'a> for Lowering<'_, '_, '_> {
    fn visit_expr(&mut self, expression: &'a Expr) {
        self.expression(expression);
    }

    fn visit_block(&mut self, block: &'a Block) {
        self.block(block);
    }
}

impl Lowering<'_, '_, '_> {
    /// Returns the block's value.
    pub(super) fn block(&mut self, block: &Block) -> NodeId {
        let before = self.code.enter_scope(Owner::Block);
        let mut value = UNKNOWN;
        for statement in &block.stmts {
            value = self.statement(statement);
        }
        self.code.leave(before);
        value
    }

    fn statement(&mut self, statement: &Stmt) -> NodeId {
        match statement {
            Stmt::Expr(expression, _) => return self.expression(expression),
            Stmt::Macro(call) => return self.macro_call(&call.mac),
            Stmt::Item(item) => self.item(item),
            Stmt::Local(local) => {
                let name = self.code.text(&bound_name(&local.pat).unwrap_or_default());
                let given = local.init.as_ref();
                let value = given.map(|given| self.labelled(name, Role::Variable, &given.expr));
                // `let text = text.trim()` makes a new variable, which the block's end leaves.
                if self.code.program.lookup(name, self.code.scope).is_some() {
                    self.code.shadow();
                }
                self.bind(&local.pat, value.unwrap_or(UNKNOWN));
            }
        }
        UNKNOWN
    }

    pub(super) fn bind(&mut self, pattern: &Pat, value: NodeId) {
        match pattern {
            Pat::Ident(name) => {
                self.code
                    .declare_name(self.code.scope, &name.ident.to_string(), value)
            }
            Pat::Type(typed) => self.bind(&typed.pat, value),
            Pat::Reference(reference) => self.bind(&reference.pat, value),
            Pat::TupleStruct(wrapper) => wrapper.elems.iter().for_each(|it| self.bind(it, value)),
            Pat::Tuple(tuple) => {
                for (index, element) in tuple.elems.iter().enumerate() {
                    let member = self.code.member(value, &index.to_string());
                    self.bind(element, member);
                }
            }
            _ => {}
        }
    }

    pub(super) fn labelled(&mut self, name: NodeId, role: Role, expression: &Expr) -> NodeId {
        let before = self.code.enter_label(name, role);
        let node = self.expression(expression);
        self.code.leave(before);
        node
    }

    pub(super) fn expression(&mut self, expression: &Expr) -> NodeId {
        match expression {
            Expr::Lit(literal) => self.literal(&literal.lit),
            Expr::Path(path) => self.path(&path.path),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Macro(call) => self.macro_call(&call.mac),
            Expr::Struct(literal) => self.struct_literal(literal),
            Expr::Closure(closure) => self.closure(closure),
            Expr::Binary(binary) => self.binary(binary),
            Expr::Block(inner) => self.block(&inner.block),
            Expr::Unsafe(inner) => self.block(&inner.block),
            Expr::Reference(inner) => self.expression(&inner.expr),
            Expr::Paren(inner) => self.expression(&inner.expr),
            Expr::Try(inner) => self.expression(&inner.expr),
            Expr::Await(inner) => self.expression(&inner.base),
            Expr::Array(array) => self.list(&array.elems),
            Expr::Tuple(tuple) => self.list(&tuple.elems),
            Expr::Field(field) => {
                let object = self.expression(&field.base);
                self.code.member(object, &member_name(&field.member))
            }
            Expr::If(choice) => {
                self.expression(&choice.cond);
                let then = self.block(&choice.then_branch);
                let otherwise = choice
                    .else_branch
                    .as_ref()
                    .map(|(_, it)| self.expression(it));
                self.code.either(then, otherwise.unwrap_or(UNKNOWN))
            }
            Expr::Match(choice) => {
                self.expression(&choice.expr);
                let arms: Vec<_> = choice
                    .arms
                    .iter()
                    .map(|it| self.expression(&it.body))
                    .collect();
                let any = arms
                    .into_iter()
                    .reduce(|left, right| self.code.either(left, right));
                any.unwrap_or(UNKNOWN)
            }
            Expr::ForLoop(each) => {
                let list = self.expression(&each.expr);
                let (element, before) = self.code.enter_loop(list);
                self.bind(&each.pat, element);
                self.block(&each.body);
                self.code.leave(before);
                UNKNOWN
            }
            Expr::Assign(assignment) => {
                let target = self.expression(&assignment.left);
                let value = self.expression(&assignment.right);
                self.code.assign(target, value);
                UNKNOWN
            }
            Expr::Return(statement) => {
                let value = statement
                    .expr
                    .as_ref()
                    .map_or(UNKNOWN, |it| self.expression(it));
                self.code.add_return(value);
                value
            }
            _ => {
                visit::visit_expr(self, expression);
                UNKNOWN
            }
        }
    }

    fn literal(&mut self, literal: &Lit) -> NodeId {
        match literal {
            Lit::Str(text) => self.code.text(&text.value()),
            Lit::Bool(flag) => self.code.add(Node::Bool(flag.value)),
            Lit::Int(number) => self.code.number(number.base10_digits()),
            Lit::Float(number) => self.code.number(number.base10_digits()),
            _ => UNKNOWN,
        }
    }

    pub(super) fn path(&mut self, path: &Path) -> NodeId {
        match segments(path).as_slice() {
            [word] => self.code.word(word, "None"),
            parts => self.path_from(self.code.scope, parts),
        }
    }

    fn list<'e>(&mut self, elements: impl IntoIterator<Item = &'e Expr>) -> NodeId {
        let before = self.code.enter_label(UNKNOWN, Role::Element);
        let items = elements.into_iter().map(|it| self.expression(it)).collect();
        self.code.leave(before);
        self.code.add(Node::List(items))
    }

    fn binary(&mut self, binary: &ExprBinary) -> NodeId {
        let (left, right) = (
            self.expression(&binary.left),
            self.expression(&binary.right),
        );
        match binary.op {
            BinOp::Add(_) => return self.code.sum(left, right),
            BinOp::AddAssign(_) => self.code.add_to(left, right),
            _ => {}
        }
        UNKNOWN
    }

    fn arguments<'e>(
        &mut self,
        callee: NodeId,
        arguments: impl IntoIterator<Item = &'e Expr>,
    ) -> Vec<NodeId> {
        let numbered = arguments.into_iter().enumerate();
        numbered
            .map(|(index, it)| self.labelled(callee, Role::of_argument(index), it))
            .collect()
    }

    /// `Type::new(…)` is a call of the type, as `new Type(…)` is elsewhere.
    fn call(&mut self, call: &ExprCall) -> NodeId {
        let callee = if let Expr::Path(function) = &*call.func {
            let mut path = segments(&function.path);
            let is_constructor =
                path.len() > 1 && is_listed("new new_with_raw from", &last_segment(&function.path));
            path.truncate(path.len() - usize::from(is_constructor));
            let is_wrapper = path.last().is_some_and(|name| is_listed(WRAPPERS, name));
            match call.args.first() {
                Some(only) if is_wrapper && call.args.len() == 1 => return self.expression(only),
                None if path == ["Vec"] => return self.list([]),
                None if path == ["String"] => return self.code.text(""),
                _ => self.path_from(self.code.scope, &path),
            }
        } else {
            self.expression(&call.func)
        };
        let arguments = self.arguments(callee, &call.args);
        self.code
            .call(callee, arguments, offset(call.paren_token.span.open()))
    }

    fn method_call(&mut self, call: &ExprMethodCall) -> NodeId {
        let (receiver, method) = (self.expression(&call.receiver), call.method.to_string());
        if is_listed(CONVERSIONS, &method) {
            return receiver;
        }
        let callee = self.code.member(receiver, &method);
        let arguments = self.arguments(callee, &call.args);
        if let ("push_str", &[text]) = (method.as_str(), arguments.as_slice()) {
            self.code.add_to(receiver, text);
        }
        self.code
            .call(callee, arguments, offset(call.method.span()))
    }

    fn struct_literal(&mut self, literal: &ExprStruct) -> NodeId {
        let before = self.code.enter_type(&last_segment(&literal.path));
        let mut items = Vec::new();
        if let Some(rest) = &literal.rest {
            let rest = self.expression(rest);
            let is_default = matches!(self.code.program[rest], Node::Call(callee, _)
                if self.code.program.last_name(callee) == "default");
            items.extend((!is_default).then(|| self.code.add(Node::Spread(rest))));
        }
        for field in &literal.fields {
            let key = self.code.text(&member_name(&field.member));
            let value = self.labelled(key, Role::Key, &field.expr);
            items.push(self.code.add(Node::Field(key, value)));
        }
        let start = offset(literal.brace_token.span.open());
        let object = self.code.add_site(Node::Object(items.into()), start);
        self.code.leave(before);
        object
    }

    fn closure(&mut self, closure: &ExprClosure) -> NodeId {
        let (id, before) = self.code.enter_function(self.code.given_name());
        for pattern in &closure.inputs {
            let value = self.code.add_parameter(id, Parameter::default());
            self.bind(pattern, value);
        }
        let result = self.expression(&closure.body);
        self.code.add_return(result);
        self.code.leave(before);
        self.code.add(Node::Function(id))
    }
}

fn segments(path: &Path) -> Vec<String> {
    path.segments
        .iter()
        .map(|segment| segment.ident.to_string())
        .collect()
}

fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.to_string(),
        Member::Unnamed(position) => position.index.to_string(),
    }
}
