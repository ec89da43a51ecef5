//! Lowers Python expressions.

use ruff_python_ast::visitor;
use ruff_python_ast::{
    BoolOp, CmpOp, Comprehension, Expr, ExprCall, ExprCompare, ExprDict, ExprFString, ExprLambda,
    FStringPart, InterpolatedStringElement, Number, Operator, UnaryOp,
};
use ruff_text_size::Ranged;

use super::Lowering;
use crate::limits::GLIMPSE_LENGTH;
use crate::program::{NULL, Node, NodeId, Role, UNKNOWN};

/// The operand that a chain such as `a + b + c` or `a.b().c()` grows from.
fn left_operand(expression: &Expr) -> Option<&Expr> {
    match expression {
        Expr::BinOp(binary) => Some(&binary.left),
        Expr::Attribute(attribute) => Some(&attribute.value),
        Expr::Subscript(subscript) => Some(&subscript.value),
        Expr::Call(call) => Some(&call.func),
        Expr::Await(inner) => Some(&inner.value),
        _ => None,
    }
}

/// `[:4]` and `[-4:]` take too little of a value for it to be that value any more.
fn is_glimpse(slice: &Expr) -> bool {
    let length = match slice
        .as_slice_expr()
        .map(|it| (it.lower.as_deref(), it.upper.as_deref()))
    {
        Some((None, Some(length))) => length,
        Some((Some(Expr::UnaryOp(negative)), None)) => &negative.operand,
        _ => return false,
    };
    let length = length
        .as_number_literal_expr()
        .and_then(|it| it.value.as_int()?.as_u8());
    length.is_some_and(|length| length <= GLIMPSE_LENGTH)
}

impl Lowering<'_, '_, '_> {
    pub(super) fn expression(&mut self, expression: &Expr) -> NodeId {
        let chain: Vec<_> =
            std::iter::successors(Some(expression), |&link| left_operand(link)).collect();
        let mut parts = Vec::new();
        for &link in chain.iter().rev() {
            let part = match link {
                _ if parts.is_empty() => self.operand(link),
                // `|` merges dictionaries and makes union types; both read well as a join.
                Expr::BinOp(sum) if matches!(sum.op, Operator::Add | Operator::BitOr) => {
                    self.expression(&sum.right)
                }
                _ => {
                    let left = self.join(std::mem::take(&mut parts));
                    self.link(left, link)
                }
            };
            parts.push(part);
        }
        self.join(parts)
    }

    pub(super) fn labelled(&mut self, name: NodeId, role: Role, expression: &Expr) -> NodeId {
        let before = self.code.enter_label(name, role);
        let node = self.expression(expression);
        self.code.leave(before);
        node
    }

    fn join(&mut self, parts: Vec<NodeId>) -> NodeId {
        if let [only] = parts[..] {
            only
        } else {
            self.code.add(Node::Join(parts.into()))
        }
    }

    fn link(&mut self, left: NodeId, link: &Expr) -> NodeId {
        match link {
            Expr::Attribute(attribute) => self.code.member(left, &attribute.attr),
            Expr::Subscript(subscript) if is_glimpse(&subscript.slice) => UNKNOWN,
            // `text[::-1]`
            Expr::Subscript(subscript)
                if subscript
                    .slice
                    .as_slice_expr()
                    .is_some_and(|it| it.step.as_deref().is_some_and(Expr::is_unary_op_expr)) =>
            {
                let method = self.code.member(left, "reverse");
                self.code.add(Node::Call(method, [].into()))
            }
            Expr::Subscript(subscript) => {
                let key = self.expression(&subscript.slice);
                self.code.add(Node::Member(left, key))
            }
            Expr::Call(call) => self.call(left, call),
            Expr::BinOp(binary) => {
                let right = self.expression(&binary.right);
                let method = self.code.member(
                    left,
                    if binary.op == Operator::Mod {
                        "__mod__"
                    } else {
                        "__other__"
                    },
                );
                self.code.add(Node::Call(method, [right].into()))
            }
            _ => left,
        }
    }

    fn operand(&mut self, expression: &Expr) -> NodeId {
        self.code.offset = expression.start().into();
        let node = match expression {
            Expr::BytesLiteral(literal) => {
                return self
                    .code
                    .text(&String::from_iter(literal.value.bytes().map(char::from)));
            }
            Expr::Named(named) => {
                let value = self.expression(&named.value);
                self.bind(&named.target, value, self.locals);
                return value;
            }
            Expr::DictComp(each) => {
                let entry = self.comprehension(&each.generators, each.key.as_deref(), &each.value);
                return self.code.derived(&[entry]);
            }
            Expr::SetComp(each) => {
                let element = self.comprehension(&each.generators, None, &each.elt);
                return self.code.derived(&[element]);
            }
            Expr::Yield(yielded) => {
                let value = yielded
                    .value
                    .as_deref()
                    .map_or(NULL, |it| self.expression(it));
                let values = self.code.derived(&[value]);
                self.code.add_return(values);
                return UNKNOWN;
            }
            Expr::StringLiteral(literal) => return self.code.text(literal.value.to_str()),
            Expr::NoneLiteral(_) => return NULL,
            Expr::Name(name) => return self.code.name(&name.id),
            Expr::Dict(dictionary) => return self.dictionary(dictionary),
            Expr::Compare(comparison) => return self.comparison(comparison),
            Expr::ListComp(each) => return self.comprehension(&each.generators, None, &each.elt),
            Expr::Generator(each) => return self.comprehension(&each.generators, None, &each.elt),
            Expr::BoolOp(chain) => return self.boolean_chain(chain.op, &chain.values),
            Expr::BooleanLiteral(literal) => Node::Bool(literal.value),
            Expr::NumberLiteral(literal) => match &literal.value {
                Number::Int(number) => number
                    .as_u64()
                    .map_or(Node::Unknown, |number| Node::Number(number as f64)),
                Number::Float(number) => Node::Number(*number),
                Number::Complex { .. } => Node::Unknown,
            },
            Expr::FString(template) => self.template(template),
            Expr::List(list) => self.list(&list.elts),
            Expr::Tuple(tuple) => self.list(&tuple.elts),
            Expr::Set(set) => self.list(&set.elts),
            Expr::Starred(starred) => Node::Spread(self.expression(&starred.value)),
            Expr::Lambda(lambda) => self.lambda(lambda),
            Expr::UnaryOp(unary) if unary.op == UnaryOp::Not => {
                Node::Not(self.expression(&unary.operand))
            }
            Expr::If(choice) => {
                let (test, then) = (self.expression(&choice.test), self.expression(&choice.body));
                let before = self.code.enter_guard_against(test);
                let otherwise = self.expression(&choice.orelse);
                self.code.leave(before);
                Node::Choice {
                    test,
                    then,
                    otherwise,
                }
            }
            _ => {
                visitor::walk_expr(self, expression);
                return UNKNOWN;
            }
        };
        self.code.add(node)
    }

    fn boolean_chain(&mut self, operator: BoolOp, values: &[Expr]) -> NodeId {
        let values: Vec<_> = values.iter().map(|value| self.expression(value)).collect();
        let link = if operator == BoolOp::Or {
            Node::Or
        } else {
            Node::And
        };
        values
            .into_iter()
            .reduce(|left, right| self.code.add(link(left, right)))
            .unwrap_or(UNKNOWN)
    }

    fn comparison(&mut self, comparison: &ExprCompare) -> NodeId {
        let left = self.expression(&comparison.left);
        let right = comparison
            .comparators
            .iter()
            .fold(UNKNOWN, |_, operand| self.expression(operand));
        let equal = self.code.add(Node::Equal(left, right));
        match *comparison.ops {
            [CmpOp::Eq | CmpOp::Is] => equal,
            [CmpOp::NotEq | CmpOp::IsNot] => self.code.add(Node::Not(equal)),
            [CmpOp::In] => self.code.derived(&[left, right]),
            [CmpOp::NotIn] => {
                let holds = self.code.derived(&[left, right]);
                self.code.add(Node::Not(holds))
            }
            _ => UNKNOWN,
        }
    }

    fn template(&mut self, template: &ExprFString) -> Node {
        let mut parts = vec![self.code.text("")];
        for part in &template.value {
            match part {
                FStringPart::Literal(literal) => parts.push(self.code.text(&literal.value)),
                FStringPart::FString(string) => {
                    parts.extend(string.elements.iter().map(|element| match element {
                        InterpolatedStringElement::Literal(literal) => {
                            self.code.text(&literal.value)
                        }
                        InterpolatedStringElement::Interpolation(inner) => {
                            self.expression(&inner.expression)
                        }
                    }))
                }
            }
        }
        Node::Join(parts.into())
    }

    fn list(&mut self, elements: &[Expr]) -> Node {
        let before = self.code.enter_label(UNKNOWN, Role::Element);
        let items = elements
            .iter()
            .map(|element| self.expression(element))
            .collect();
        self.code.leave(before);
        Node::List(items)
    }

    /// Only a plain loop is followed: a filter or a second loop makes the list unknown.
    fn comprehension(
        &mut self,
        generators: &[Comprehension],
        key: Option<&Expr>,
        element: &Expr,
    ) -> NodeId {
        let before = self.code.position();
        for generator in generators {
            let list = self.expression(&generator.iter);
            let (variable, _) = self.code.enter_loop(list);
            self.bind(&generator.target, variable, self.code.scope);
            for condition in &generator.ifs {
                let test = self.expression(condition);
                let _ = self.code.enter_guard(test);
            }
        }
        key.map(|key| self.expression(key));
        let each = Node::Each(
            self.code.scope,
            self.labelled(UNKNOWN, Role::Element, element),
        );
        self.code.leave(before);
        let each = self.code.add(each);
        if matches!(generators, [only] if only.ifs.is_empty()) {
            each
        } else {
            self.code.derived(&[each])
        }
    }

    fn lambda(&mut self, lambda: &ExprLambda) -> Node {
        let (id, before) = self.code.enter_function(UNKNOWN);
        if let Some(parameters) = &lambda.parameters {
            self.parameters(id, parameters, false);
        }
        let value = self.expression(&lambda.body);
        self.code.add_return(value);
        self.code.leave(before);
        Node::Function(id)
    }

    /// Without a key it is `**value`.
    fn field(&mut self, key: Option<NodeId>, value: &Expr) -> NodeId {
        let node = match key {
            Some(key) => Node::Field(key, self.labelled(key, Role::Key, value)),
            None => Node::Spread(self.expression(value)),
        };
        self.code.add(node)
    }

    fn dictionary(&mut self, dictionary: &ExprDict) -> NodeId {
        let items = dictionary.items.iter().map(|item| {
            let key = item.key.as_ref().map(|key| self.expression(key));
            self.field(key, &item.value)
        });
        let object = Node::Object(items.collect());
        self.code.add_site(object, dictionary.start().into())
    }

    fn call(&mut self, callee: NodeId, call: &ExprCall) -> NodeId {
        let callee = if self.code.program.last_name(callee) == "__init__" {
            self.code.base()
        } else {
            callee
        };
        let mut arguments = Vec::new();
        for argument in &call.arguments.args {
            let role = Role::of_argument(arguments.len());
            arguments.push(self.labelled(callee, role, argument));
        }
        let before = self.code.enter_label(callee, Role::LaterArgument);
        for keyword in &call.arguments.keywords {
            let key = keyword.arg.as_ref().map(|name| self.code.text(name));
            let field = self.field(key, &keyword.value);
            // `**options` is a keyword without a name, unlike `*items`.
            arguments.push(match self.code.program[field] {
                Node::Spread(options) => self.code.add(Node::Field(NULL, options)),
                _ => field,
            });
        }
        self.code.leave(before);
        self.code.call(callee, arguments, call.func.end().into())
    }
}
