//! Expressions. Only `+` binds more tightly than the other binary operators, which give no text.

use super::tokens::Kind;
use super::{Dialect, Parser};
use crate::limits::NESTING_LIMIT;
use crate::program::{Node, NodeId, Parameter, Role, UNKNOWN};

const OTHER_OPERATORS: &str =
    "- * / % < > & | ^ && || == != .. -= *= /= |= &= ^= %= and as instanceof is or";
const PREFIXES: &[&str] = &[
    "!", "-", "+", "~", "++", "--", "async", "await", "out", "ref", "throw",
];
/// Methods that hand back the collection that they are called on.
const CONVERSIONS: &[&str] = &[
    "stream", "toList", "toArray", "ToList", "ToArray", "ToString",
];

impl Parser<'_, '_, '_, '_> {
    /// Runs a step that can come back to itself without any bracket in between.
    pub(super) fn nested<T: Default>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth > NESTING_LIMIT / 2 {
            self.too_deep = true;
            self.at = self.end;
            return T::default();
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    pub(super) fn labelled(&mut self, name: NodeId, role: Role) -> NodeId {
        let before = self.code.enter_label(name, role);
        let node = self.expression();
        self.code.leave(before);
        node
    }

    pub(super) fn expression(&mut self) -> NodeId {
        self.nested(|parser| {
            let left = parser.binary();
            if parser.eat("?") {
                let then = parser.expression();
                parser.eat(":");
                let otherwise = parser.expression();
                return parser.code.add(Node::Choice {
                    test: left,
                    then,
                    otherwise,
                });
            }
            let operator = parser.next();
            if !["=", "+=", "??="].contains(&operator) {
                return left;
            }
            parser.at += 1;
            let value = parser.labelled(left, Role::Variable);
            if operator == "+=" {
                parser.code.add_to(left, value);
            } else {
                parser.code.assign(left, value);
            }
            value
        })
    }

    fn binary(&mut self) -> NodeId {
        let mut left = self.sum();
        loop {
            if self.eat("??") {
                let default = self.sum();
                left = self.code.add(Node::Fallback(left, default));
            } else if OTHER_OPERATORS
                .split(' ')
                .any(|operator| operator == self.next())
            {
                self.at += 1;
                self.eat("=");
                self.sum();
                left = UNKNOWN;
            } else {
                return left;
            }
        }
    }

    fn sum(&mut self) -> NodeId {
        let mut parts = vec![self.unary()];
        while self.eat("+") {
            parts.push(self.unary());
        }
        match parts[..] {
            [only] => only,
            _ => self.code.add(Node::Join(parts.into())),
        }
    }

    fn unary(&mut self) -> NodeId {
        let mut keeps_value = true;
        while PREFIXES.contains(&self.next()) || self.is_cast() {
            keeps_value &= self.next() != "!";
            self.skip();
        }
        let operand = self.primary();
        let value = self.postfix(operand);
        if keeps_value { value } else { UNKNOWN }
    }

    fn is_cast(&self) -> bool {
        let after = self.after(self.at);
        let starts_operand = match self.token(after).map(|token| &token.kind) {
            Some(Kind::Word) => {
                !["is", "as", "switch", "with", "instanceof"].contains(&self.spelling(after))
            }
            Some(Kind::Text(_)) => true,
            _ => false,
        };
        self.next() == "(" && starts_operand && self.after_type(self.at + 1) == Some(after - 1)
    }

    fn primary(&mut self) -> NodeId {
        let Some(token) = self.token(self.at) else {
            return UNKNOWN;
        };
        let arrow = if self.dialect == Dialect::CSharp {
            "=>"
        } else {
            "->"
        };
        let is_lambda = self.spelling(self.after(self.at)) == arrow;
        match (&token.kind, token.spelling) {
            (Kind::Word, _) | (Kind::Open(_), "(") if is_lambda => return self.lambda(),
            (Kind::Open(_), "(") => {
                return match self.items(|parser, _| parser.expression())[..] {
                    [only] => only,
                    ref tuple => self.code.add(Node::List(tuple.into())),
                };
            }
            (Kind::Open(_), _) => return self.initialiser(),
            (Kind::Mark, "@") | (Kind::Word | Kind::Number | Kind::Text(_), _) => self.at += 1,
            _ => return UNKNOWN,
        }
        match (&token.kind, token.spelling) {
            (Kind::Text(text), _) => self.code.text(text),
            (Kind::Number, digits) => self.code.number(digits),
            (_, "@") => self.nested_annotation(),
            (_, "new") => self.construction(),
            (_, "this") => self.code.this(),
            (_, "super" | "base") => self.code.base(),
            (_, "nameof") if self.next() == "(" => {
                self.skip();
                self.code.text(self.spelling(self.at - 2))
            }
            (_, "switch") if self.next() == "(" => {
                self.block();
                UNKNOWN
            }
            (_, word) => self.code.word(word, "null"),
        }
    }

    fn postfix(&mut self, mut value: NodeId) -> NodeId {
        loop {
            match self.next() {
                "." | "?." | "::" => {
                    self.at += 1;
                    self.skip_type_arguments(|parser, after| parser.is_word(after));
                    value = self.code.member(value, self.next());
                    self.at += usize::from(self.is_word(self.at));
                }
                "(" => value = self.call(value),
                "[" => {
                    let key = self.inside(Self::expression);
                    value = self.code.add(Node::Member(value, key));
                }
                "!" | "++" | "--" => self.at += 1,
                "switch" | "with" if self.spelling(self.at + 1) == "{" => {
                    self.at += 1;
                    self.block();
                    value = UNKNOWN;
                }
                _ if self.skip_type_arguments(|parser, after| parser.spelling(after) == "(") => {}
                _ => return value,
            }
        }
    }

    /// Only what follows tells type arguments from a comparison.
    fn skip_type_arguments(&mut self, is_followed_well: fn(&Self, usize) -> bool) -> bool {
        let after = (self.next() == "<").then(|| self.after_type_arguments(self.at));
        let after = after
            .flatten()
            .filter(|&after| is_followed_well(self, after));
        self.at = after.unwrap_or(self.at);
        after.is_some()
    }

    pub(super) fn call(&mut self, callee: NodeId) -> NodeId {
        let offset = self.offset();
        // The arguments of `Type.Create` are those of the type.
        let taker = match self.code.program[callee] {
            Node::Member(owner, method) if self.code.program.literal(method) == "Create" => owner,
            _ => callee,
        };
        let arguments = self.items(|parser, index| {
            let before = parser.code.enter_label(taker, Role::of_argument(index));
            let argument = parser.field_or_value();
            parser.code.leave(before);
            argument
        });
        let program = &*self.code.program;
        let Node::Member(owner, method) = program[callee] else {
            return self.code.call(callee, arguments, offset);
        };
        match (program.last_name(owner), program.literal(method)) {
            ("List" | "Set" | "Stream", "of") | ("Arrays", "asList") => {
                self.code.add(Node::List(arguments.into()))
            }
            ("Map", "of") => {
                let pairs = arguments.as_chunks().0.iter();
                let fields = pairs.map(|&[key, value]| self.code.add(Node::Field(key, value)));
                let object = Node::Object(fields.collect());
                self.code.add_site(object, offset)
            }
            (_, method) if CONVERSIONS.contains(&method) => owner,
            _ => self.code.call(callee, arguments, offset),
        }
    }

    /// `Name = value`, `name: value` and `["name"] = value` are fields.
    pub(super) fn field_or_value(&mut self) -> NodeId {
        let is_keyed = ["=", ":"].contains(&self.spelling(self.after(self.at)));
        let key = match self.next() {
            "[" if is_keyed => self.inside(Self::expression),
            name if is_keyed && self.is_word(self.at) => {
                self.at += 1;
                self.code.key(name)
            }
            _ => return self.expression(),
        };
        self.at += 1;
        let value = self.labelled(key, Role::Key);
        self.code.add(Node::Field(key, value))
    }

    /// After `new`.
    fn construction(&mut self) -> NodeId {
        let kind = self.type_name();
        while self.next() == "[" {
            self.skip();
        }
        let made = (self.next() == "(").then(|| self.call(kind));
        if self.next() != "{" {
            return made.unwrap_or(UNKNOWN);
        }
        if let (Dialect::Java, Some(made)) = (self.dialect, made) {
            self.anonymous_class(kind);
            return made;
        }
        if made.is_none() {
            self.code.call(kind, Vec::new(), self.offset());
        }
        // What the object goes to says more than no type, or than that of an option bag.
        if kind == UNKNOWN || self.code.program.last_name(kind).ends_with("CreateOptions") {
            return self.initialiser();
        }
        let before = self.code.enter_label(kind, Role::Type);
        let value = self.initialiser();
        self.code.leave(before);
        value
    }

    /// An object's fields or a collection's elements, in braces or square brackets.
    fn initialiser(&mut self) -> NodeId {
        let offset = self.offset();
        let is_object = self.spelling(self.after(self.at + 1)) == "=";
        if is_object {
            let fields = self.items(|parser, _| parser.field_or_value());
            return self.code.add_site(Node::Object(fields.into()), offset);
        }
        let elements = self.items(|parser, _| parser.labelled(UNKNOWN, Role::Element));
        self.code.add(Node::List(elements.into()))
    }

    fn lambda(&mut self) -> NodeId {
        let (id, before) = self.code.enter_function(self.code.given_name());
        if self.next() == "(" {
            self.parameters(id, "");
        } else {
            let value = self.code.add_parameter(id, Parameter::default());
            self.code.declare_name(self.code.scope, self.next(), value);
            self.at += 1;
        }
        self.body();
        self.code.leave(before);
        self.code.add(Node::Function(id))
    }
}
