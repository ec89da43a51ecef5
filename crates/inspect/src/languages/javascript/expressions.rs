//! Lowers JavaScript expressions.

use oxc_ast::ast::{
    Argument, ArrayExpression, ArrayExpressionElement, ArrowFunctionBody, ArrowFunctionExpression,
    AssignmentExpression, AssignmentOperator, AssignmentTarget, AssignmentTargetProperty,
    BinaryExpression, BinaryOperator, CallExpression, ChainElement, Expression, LogicalOperator,
    MemberExpression, ObjectExpression, ObjectPropertyKind, PropertyKey, PropertyKind,
    TemplateLiteral, UnaryExpression, UnaryOperator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::Lowering;
use crate::limits::NESTING_LIMIT;
use crate::program::{NULL, Node, NodeId, Owner, Role, UNKNOWN};

/// The operand that a chain such as `a + b + c` or `a.b().c()` grows from.
fn left_operand<'e, 'a>(expression: &'e Expression<'a>) -> Option<&'e Expression<'a>> {
    match expression {
        Expression::BinaryExpression(binary) => Some(&binary.left),
        Expression::LogicalExpression(logical) => Some(&logical.left),
        Expression::TaggedTemplateExpression(tagged) => Some(&tagged.tag),
        Expression::AwaitExpression(inner) => Some(&inner.argument),
        Expression::TSAsExpression(inner) => Some(&inner.expression),
        Expression::TSSatisfiesExpression(inner) => Some(&inner.expression),
        Expression::TSNonNullExpression(inner) => Some(&inner.expression),
        Expression::TSTypeAssertion(inner) => Some(&inner.expression),
        Expression::TSInstantiationExpression(inner) => Some(&inner.expression),
        _ => as_call(expression)
            .map(|call| &call.callee)
            .or_else(|| as_member(expression).map(MemberExpression::object)),
    }
}

fn as_call<'e, 'a>(expression: &'e Expression<'a>) -> Option<&'e CallExpression<'a>> {
    match expression {
        Expression::CallExpression(call) => Some(call),
        Expression::ChainExpression(chain) => match &chain.expression {
            ChainElement::CallExpression(call) => Some(call),
            _ => None,
        },
        _ => None,
    }
}

fn as_member<'e, 'a>(expression: &'e Expression<'a>) -> Option<&'e MemberExpression<'a>> {
    match expression {
        Expression::ChainExpression(chain) => chain.expression.as_member_expression(),
        _ => expression.as_member_expression(),
    }
}

impl Lowering<'_, '_, '_> {
    /// Follows the left edge in a loop, since such chains can be any length.
    pub(super) fn expression(&mut self, expression: &Expression) -> NodeId {
        if self.depth > NESTING_LIMIT {
            self.too_deep = true;
            return UNKNOWN;
        }
        self.depth += 1;
        let (mut chain, mut leftmost) = (Vec::new(), expression);
        while let Some(left) = left_operand(leftmost) {
            chain.push(leftmost);
            leftmost = left;
        }
        let mut node = self.operand(leftmost);
        let mut joined = Vec::new();
        while let Some(link) = chain.pop() {
            match link {
                Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                    joined.push(self.expression(&sum.right));
                }
                _ => {
                    node = self.join(node, &mut joined);
                    node = self.link(node, link);
                }
            }
        }
        self.depth -= 1;
        self.join(node, &mut joined)
    }

    pub(super) fn labelled(&mut self, name: NodeId, role: Role, expression: &Expression) -> NodeId {
        if expression.is_literal() || matches!(expression, Expression::Identifier(_)) {
            return self.operand(expression);
        }
        let before = self.code.enter_label(name, role);
        let node = self.expression(expression);
        self.code.leave(before);
        node
    }

    fn join(&mut self, first: NodeId, others: &mut Vec<NodeId>) -> NodeId {
        if others.is_empty() {
            return first;
        }
        self.code.add(Node::Join(
            [first].into_iter().chain(others.drain(..)).collect(),
        ))
    }

    fn link(&mut self, left: NodeId, link: &Expression) -> NodeId {
        if let Some(call) = as_call(link) {
            return self.call(left, call);
        }
        if let Some(member) = as_member(link) {
            return self.member(left, member);
        }
        match link {
            Expression::BinaryExpression(binary) => self.comparison(left, binary),
            Expression::LogicalExpression(logical) => {
                let before = match logical.operator {
                    LogicalOperator::And => self.code.enter_guard(left),
                    _ => self.code.position(),
                };
                let right = self.expression(&logical.right);
                self.code.leave(before);
                self.code.add(match logical.operator {
                    LogicalOperator::Or => Node::Or(left, right),
                    LogicalOperator::And => Node::And(left, right),
                    LogicalOperator::Coalesce => Node::Fallback(left, right),
                })
            }
            // zx, execa and Bun run the text as a command.
            Expression::TaggedTemplateExpression(tagged)
                if self.code.program.last_name(left) == "$" =>
            {
                let command = self.template(&tagged.quasi);
                self.code.call(left, vec![command], tagged.span.start)
            }
            // Tags on a description, such as `dedent`, change only its spacing.
            Expression::TaggedTemplateExpression(tagged) => self.template(&tagged.quasi),
            _ => left,
        }
    }

    fn operand(&mut self, expression: &Expression) -> NodeId {
        self.code.offset = expression.span().start;
        match expression {
            Expression::RegExpLiteral(literal) => {
                let pattern = self.code.text(&literal.regex.pattern.text);
                self.code.derived(&[pattern])
            }
            Expression::StringLiteral(literal) => self.code.text(&literal.value),
            Expression::BooleanLiteral(literal) => self.code.add(Node::Bool(literal.value)),
            Expression::NumericLiteral(literal) => self.code.add(Node::Number(literal.value)),
            Expression::NullLiteral(_) => NULL,
            Expression::Identifier(identifier) if identifier.name == "undefined" => NULL,
            Expression::Identifier(identifier) => self.code.name(&identifier.name),
            Expression::ThisExpression(_) => match self.object_scope {
                Some(scope) => self.code.name_in(scope, "this"),
                None => self.code.this(),
            },
            Expression::Super(_) => self.code.base(),
            Expression::TemplateLiteral(template) => self.template(template),
            Expression::ArrayExpression(array) => self.array(array),
            Expression::ObjectExpression(object) => self.object(object),
            Expression::FunctionExpression(function) => self.function(function),
            Expression::ArrowFunctionExpression(arrow) => self.arrow(arrow),
            Expression::ClassExpression(class) => self.class(class),
            Expression::AssignmentExpression(assignment) => self.assignment(assignment),
            Expression::UnaryExpression(unary) => self.unary(unary),
            Expression::NewExpression(new) => {
                let class = self.expression(&new.callee);
                let arguments = self.arguments(class, &new.arguments);
                self.code.call(class, arguments, new.span.start)
            }
            Expression::ConditionalExpression(choice) => {
                let test = self.expression(&choice.test);
                let before = self.code.enter_guard(test);
                let then = self.expression(&choice.consequent);
                self.code.leave(before);
                let before = self.code.enter_guard_against(test);
                let otherwise = self.expression(&choice.alternate);
                self.code.leave(before);
                self.code.add(Node::Choice {
                    test,
                    then,
                    otherwise,
                })
            }
            Expression::SequenceExpression(sequence) => sequence
                .expressions
                .iter()
                .fold(UNKNOWN, |_, expression| self.expression(expression)),
            Expression::ImportExpression(import) => {
                let specifier = self.expression(&import.source);
                self.import(specifier).unwrap_or_else(|| {
                    let require = self.code.text("require");
                    self.code.call(require, vec![specifier], import.span.start)
                })
            }
            _ => {
                walk::walk_expression(self, expression);
                UNKNOWN
            }
        }
    }

    fn comparison(&mut self, left: NodeId, binary: &BinaryExpression) -> NodeId {
        let right = self.expression(&binary.right);
        match binary.operator {
            BinaryOperator::Equality | BinaryOperator::StrictEquality => {
                self.code.add(Node::Equal(left, right))
            }
            BinaryOperator::Inequality | BinaryOperator::StrictInequality => {
                let equal = self.code.add(Node::Equal(left, right));
                self.code.add(Node::Not(equal))
            }
            // What a decoder of the package's own does to each character.
            BinaryOperator::BitwiseXOR
            | BinaryOperator::Subtraction
            | BinaryOperator::Remainder
            | BinaryOperator::BitwiseAnd => self.code.derived(&[left]),
            _ => UNKNOWN,
        }
    }

    fn unary(&mut self, unary: &UnaryExpression) -> NodeId {
        let operand = self.expression(&unary.argument);
        match (unary.operator, &self.code.program[operand]) {
            (UnaryOperator::LogicalNot, _) => self.code.add(Node::Not(operand)),
            (UnaryOperator::UnaryNegation, &Node::Number(number)) => {
                self.code.add(Node::Number(-number))
            }
            (UnaryOperator::Void, _) => NULL,
            _ => UNKNOWN,
        }
    }

    fn template(&mut self, template: &TemplateLiteral) -> NodeId {
        let mut parts = Vec::new();
        for (index, quasi) in template.quasis.iter().enumerate() {
            parts.push(
                self.code
                    .text(quasi.value.cooked.as_ref().unwrap_or(&quasi.value.raw)),
            );
            parts.extend(
                template
                    .expressions
                    .get(index)
                    .map(|expression| self.expression(expression)),
            );
        }
        if let [only] = parts[..] {
            only
        } else {
            self.code.add(Node::Join(parts.into()))
        }
    }

    fn spread(&mut self, argument: &Expression) -> NodeId {
        let value = self.expression(argument);
        self.code.add(Node::Spread(value))
    }

    fn array(&mut self, array: &ArrayExpression) -> NodeId {
        let before = self.code.enter_label(UNKNOWN, Role::Element);
        let items = array.elements.iter().map(|element| match element {
            ArrayExpressionElement::SpreadElement(spread) => self.spread(&spread.argument),
            _ => element
                .as_expression()
                .map_or(NULL, |expression| self.expression(expression)),
        });
        let list = Node::List(items.collect());
        self.code.leave(before);
        self.code.add(list)
    }

    pub(super) fn key(&mut self, key: &PropertyKey) -> NodeId {
        match key {
            PropertyKey::StaticIdentifier(identifier) => self.code.text(&identifier.name),
            PropertyKey::PrivateIdentifier(identifier) => self.code.text(&identifier.name),
            _ => key
                .as_expression()
                .map_or(UNKNOWN, |expression| self.expression(expression)),
        }
    }

    fn object(&mut self, object: &ObjectExpression) -> NodeId {
        let mut own_scope = None;
        let items = object.properties.iter().map(|property| match property {
            ObjectPropertyKind::SpreadProperty(spread) => self.spread(&spread.argument),
            ObjectPropertyKind::ObjectProperty(property) => {
                let key = self.key(&property.key);
                let outer = self.object_scope;
                if matches!(property.value, Expression::FunctionExpression(_)) {
                    self.object_scope =
                        Some(*own_scope.get_or_insert_with(|| self.code.new_scope(Owner::Block)));
                }
                let value = self.labelled(key, Role::Key, &property.value);
                self.object_scope = outer;
                let value = if property.kind == PropertyKind::Get {
                    self.getter(value)
                } else {
                    value
                };
                self.code.add(Node::Field(key, value))
            }
        });
        let node = Node::Object(items.collect());
        let node = self.code.add_site(node, object.span.start);
        if let Some(scope) = own_scope {
            self.code.declare_name(scope, "this", node);
        }
        node
    }

    fn arrow(&mut self, arrow: &ArrowFunctionExpression) -> NodeId {
        let (id, before) = self.code.enter_function(self.code.given_name());
        self.parameters(id, &arrow.params);
        if let ArrowFunctionBody::FunctionBody(body) = &arrow.body {
            self.visit_statements(&body.statements);
        } else if let Some(body) = arrow.body.as_expression() {
            let value = self.expression(body);
            self.code.add_return(value);
        }
        self.code.leave(before);
        self.code.add(Node::Function(id))
    }

    fn member(&mut self, object: NodeId, member: &MemberExpression) -> NodeId {
        let key = match member {
            MemberExpression::StaticMemberExpression(member) => {
                self.code.text(&member.property.name)
            }
            MemberExpression::PrivateFieldExpression(member) => self.code.text(&member.field.name),
            MemberExpression::ComputedMemberExpression(member) => {
                self.expression(&member.expression)
            }
        };
        self.exported(object, key)
            .unwrap_or_else(|| self.code.add(Node::Member(object, key)))
    }

    fn arguments(&mut self, callee: NodeId, arguments: &[Argument]) -> Vec<NodeId> {
        let lowered = arguments
            .iter()
            .enumerate()
            .map(|(index, argument)| match argument {
                Argument::SpreadElement(spread) => self.spread(&spread.argument),
                _ => {
                    let role = Role::of_argument(index);
                    argument.as_expression().map_or(UNKNOWN, |expression| {
                        self.labelled(callee, role, expression)
                    })
                }
            });
        lowered.collect()
    }

    fn call(&mut self, callee: NodeId, call: &CallExpression) -> NodeId {
        if let Some(object) = self.compiled_enum(callee, call) {
            return object;
        }
        let arguments = self.arguments(callee, &call.arguments);
        // In a chain of calls, the end of the callee is on the line that the reader wants.
        self.module_call(callee, &arguments)
            .unwrap_or_else(|| self.code.call(callee, arguments, call.callee.span().end))
    }

    fn assignment(&mut self, assignment: &AssignmentExpression) -> NodeId {
        let (target, label) =
            if let AssignmentTarget::AssignmentTargetIdentifier(identifier) = &assignment.left {
                let name = self.code.text(&identifier.name);
                (self.code.add(Node::Name(name, self.code.scope)), name)
            } else if let Some(member) = assignment.left.as_member_expression() {
                let object = self.expression(member.object());
                let target = self.member(object, member);
                let (Node::Member(_, key) | Node::Name(key, _)) = self.code.program[target] else {
                    return UNKNOWN;
                };
                (target, key)
            } else {
                (UNKNOWN, UNKNOWN)
            };
        let is_entry = matches!(
            assignment.left,
            AssignmentTarget::ComputedMemberExpression(_)
        );
        let value = self.labelled(
            label,
            if is_entry { Role::Key } else { Role::Variable },
            &assignment.right,
        );
        if let AssignmentTarget::ObjectAssignmentTarget(pattern) = &assignment.left {
            for property in &pattern.properties {
                if let AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(named) =
                    property
                {
                    let (name, member) = (
                        self.code.name(&named.binding.name),
                        self.code.member(value, &named.binding.name),
                    );
                    self.code.assign(name, member);
                }
            }
        }
        match assignment.operator {
            AssignmentOperator::Assign if self.assign_export(target, value) => {}
            AssignmentOperator::Addition => self.code.add_to(target, value),
            operator if operator.is_assign() || operator.is_logical() => {
                self.code.assign(target, value)
            }
            _ => self.code.assign(target, UNKNOWN),
        }
        value
    }
}
