//! Types, their members, and the attributes or annotations on them.

use std::sync::LazyLock;

use regex::Regex;

use super::tokens::Kind;
use super::{Dialect, Parser};
use crate::pattern;
use crate::program::{ClassId, FunctionId, NULL, Node, NodeId, Parameter, Role, Takes, UNKNOWN};

const MODIFIERS: &str = "abstract async const default extern file final global in internal native \
    new non out override params partial private protected public readonly ref required scoped \
    sealed static synchronized this transient unsafe virtual volatile";
const TYPE_KEYWORDS: &[&str] = &["class", "enum", "interface", "record", "struct"];
const LIST_TYPES: &[&str] = &[
    "Collection",
    "IEnumerable",
    "IList",
    "IReadOnlyList",
    "List",
    "Set",
];
/// Attributes whose one argument describes what they stand on.
const DESCRIBING: &[&str] = &["Description", "JsonPropertyDescription", "P"];
/// Attributes that take a tool's name and description in that order, as in Azure Functions.
const WHOLE_DEFINITIONS: &[&str] = &["McpTool", "McpToolTrigger"];

/// What stands before a declaration.
#[derive(Default)]
struct Preamble<'s> {
    attributes: Vec<Attribute<'s>>,
    documentation: String,
    modifiers: Vec<&'s str>,
}

struct Attribute<'s> {
    name: &'s str,
    arguments: Vec<NodeId>,
    offset: u32,
}

impl<'s> Parser<'_, '_, '_, 's> {
    /// The members of a class, or without one all that a file or a namespace holds.
    pub(super) fn declarations(&mut self, class: Option<ClassId>) {
        while !self.is_done() {
            let start = self.at;
            let preamble = self.preamble();
            match (self.next(), class) {
                ("import" | "package", None) => self.skip_to(&[";"]),
                ("namespace", None) => {
                    self.skip_to(&["{", ";"]);
                    self.inside_if_block(|parser| parser.declarations(None));
                }
                (word, _) if TYPE_KEYWORDS.contains(&word) && self.is_word(self.at + 1) => {
                    self.type_declaration(&preamble);
                }
                (_, Some(class)) => self.member(class, &preamble),
                (_, None) => self.statement(),
            }
            if self.at == start {
                self.skip_unknown();
            }
        }
    }

    fn skip_to(&mut self, marks: &[&str]) {
        while !self.is_done() && !marks.contains(&self.next()) {
            self.skip();
        }
    }

    fn inside_if_block(&mut self, parse: impl FnOnce(&mut Self)) {
        if self.next() == "{" {
            self.inside(parse);
        }
    }

    fn preamble(&mut self) -> Preamble<'s> {
        let mut preamble = Preamble::default();
        while let Some(token) = self.token(self.at) {
            match token.spelling {
                line if matches!(token.kind, Kind::Documentation) => {
                    preamble.documentation.extend([line.trim(), "\n"]);
                    self.at += 1;
                }
                "[" if self.dialect == Dialect::CSharp => {
                    let attributes = self.items(|parser, _| parser.attribute());
                    preamble.attributes.extend(attributes);
                }
                "@" => {
                    self.at += 1;
                    if self.next() != "interface" {
                        preamble.attributes.push(self.attribute());
                    }
                }
                word if MODIFIERS.split(' ').any(|modifier| modifier == word) => {
                    preamble.modifiers.push(word);
                    self.at += 1;
                }
                _ => break,
            }
        }
        preamble
    }

    fn attribute(&mut self) -> Attribute<'s> {
        let offset = self.offset();
        // Its package or namespace, or a target such as `property:`.
        while self.is_word(self.at) && [".", ":"].contains(&self.spelling(self.at + 1)) {
            self.at += 2;
        }
        let name = self.next().trim_end_matches("Attribute");
        self.at += usize::from(self.is_word(self.at));
        let has_arguments = self.next() == "(";
        let arguments = has_arguments.then(|| self.items(|parser, _| parser.field_or_value()));
        let arguments = arguments.unwrap_or_default();
        if self.dialect == Dialect::CSharp && WHOLE_DEFINITIONS.contains(&name) {
            let tool = self.code.text("Tool");
            self.code.call(tool, arguments.clone(), offset);
        }
        Attribute {
            name,
            arguments,
            offset,
        }
    }

    /// An annotation as a value inside another, after its `@`.
    pub(super) fn nested_annotation(&mut self) -> NodeId {
        let arguments = self.attribute().arguments;
        self.code.add(Node::Object(arguments.into()))
    }

    /// From `[Description("…")]`, or from an option as in `@ToolParam(description = "…")`.
    fn description(&self, preamble: &Preamble) -> Option<NodeId> {
        preamble.attributes.iter().find_map(
            |Attribute {
                 name, arguments, ..
             }| {
                let named = self.code.program.field_among(arguments, &["description"]);
                let is_describing = DESCRIBING.contains(name);
                let value = self.code.program.field_among(arguments, &["value"]);
                named.or(value
                    .or(arguments.first().copied())
                    .filter(|_| is_describing))
            },
        )
    }

    fn apply_attributes(&mut self, preamble: &Preamble, target: NodeId) {
        for Attribute {
            name,
            arguments,
            offset,
        } in &preamble.attributes
        {
            self.code
                .apply_attribute(name, arguments.clone(), target, *offset);
        }
    }

    fn type_declaration(&mut self, preamble: &Preamble) {
        let is_enum = self.next() == "enum";
        while TYPE_KEYWORDS.contains(&self.next()) {
            self.at += 1;
        }
        let (name, offset) = (self.code.text(self.next()), self.offset());
        self.at = self.after_type(self.at).unwrap_or(self.at);
        let has_components = self.next() == "(";
        let components = has_components.then(|| self.items(|parser, _| parser.parameter("")));
        let has_base = self.eat(":") || self.eat("extends") || self.eat("implements");
        let base = has_base.then(|| self.type_name());

        let (id, before) = self.code.enter_class(name, base);
        self.code.class(id).fields = components.unwrap_or_default();
        self.code.class(id).docstring = self.description(preamble);
        self.code.scope = self.code.program[id].members;
        if self.next() == "(" {
            self.call(self.code.base());
        }
        self.skip_to(&["{", ";"]);
        self.inside_if_block(|parser| {
            if is_enum {
                parser.skip_to(&[";"]);
            }
            parser.declarations(Some(id));
        });
        self.code.leave(before);
        let class = self.code.add_site(Node::Class(id), offset);
        self.code.declare(self.code.scope, name, class);
        self.code.declare(self.everywhere, name, class);
    }

    /// The body of an anonymous class, after `new Base(…)`.
    pub(super) fn anonymous_class(&mut self, base: NodeId) {
        let offset = self.offset();
        let (id, before) = self.code.enter_class(UNKNOWN, Some(base));
        self.code.scope = self.code.program[id].members;
        self.inside(|parser| parser.declarations(Some(id)));
        self.code.leave(before);
        self.code.add_site(Node::Class(id), offset);
    }

    fn member(&mut self, class: ClassId, preamble: &Preamble) {
        if self.next() == "<" {
            self.at = self.after_type_arguments(self.at).unwrap_or(self.at);
        }
        if self.is_word(self.at) && self.spelling(self.at + 1) == "(" {
            let name = self.code.program[class].name;
            self.at += 1;
            return self.code.class(class).constructor = Some(self.method(name, preamble));
        }
        let Some(name_at) = self.after_type(self.at).filter(|&at| self.is_word(at)) else {
            return;
        };
        let annotation = self.annotation();
        let name = self.code.text(self.spelling(name_at));
        self.at = self.after_type(name_at).unwrap_or(name_at + 1);
        let members = self.code.program[class].members;
        if self.next() == "(" {
            let method = self.method(name, preamble);
            let method = self.code.add(Node::Function(method));
            self.apply_attributes(preamble, method);
            return self.code.declare(members, name, method);
        }

        let value = self.field_value(name);
        self.code.declare(members, name, value);
        if preamble
            .modifiers
            .iter()
            .any(|word| ["const", "static"].contains(word))
        {
            // For static imports, and for the other parts of a partial class.
            self.code.declare(self.everywhere, name, value);
        } else {
            let description = self.description(preamble);
            let field = Parameter {
                name,
                annotation: Some(annotation),
                description,
                ..Parameter::default()
            };
            self.code.class(class).fields.push(field);
        }
    }

    /// What a field or a property is given, after its name.
    fn field_value(&mut self, name: NodeId) -> NodeId {
        let mut value = NULL;
        if self.next() == "{" {
            let (getter, before) = self.code.enter_function(name);
            self.inside(|parser| {
                if parser.eat("get") {
                    parser.body();
                }
                parser.statements();
            });
            self.code.leave(before);
            value = self.code.program[getter]
                .returns
                .first()
                .copied()
                .unwrap_or(NULL);
        }
        if self.eat("=") || self.eat("=>") {
            value = self.labelled(name, Role::Variable);
        }
        value
    }

    pub(super) fn local_function(&mut self, name: NodeId) -> NodeId {
        let function = self.method(name, &Preamble::default());
        self.code.add(Node::Function(function))
    }

    /// From the parameters on.
    fn method(&mut self, name: NodeId, preamble: &Preamble) -> FunctionId {
        // The C# SDK makes descriptions of the doc comment only for a partial method.
        let is_partial = preamble.modifiers.contains(&"partial");
        let documentation = if is_partial {
            preamble.documentation.as_str()
        } else {
            ""
        };
        let summary = element(documentation, "<summary>").map(|text| self.code.text(&text));
        let docstring = self.description(preamble).or(summary);

        let (id, before) = self.code.enter_function(name);
        self.code.function(id).docstring = docstring;
        self.parameters(id, documentation);
        if self.eat(":") {
            self.expression();
        }
        self.skip_to(&["{", "=>", ";"]);
        self.body();
        self.code.leave(before);
        id
    }

    pub(super) fn parameters(&mut self, function: FunctionId, documentation: &str) {
        for parameter in self.items(|parser, _| parser.parameter(documentation)) {
            let value = self.code.add_parameter(function, parameter);
            self.code.declare(self.code.scope, parameter.name, value);
        }
    }

    fn parameter(&mut self, documentation: &str) -> Parameter {
        let preamble = self.preamble();
        let name_at = self.after_type(self.at).filter(|&at| self.is_word(at));
        let is_variadic = preamble.modifiers.contains(&"params")
            || name_at.is_some_and(|at| self.spelling(at - 1) == "...");
        let annotation = name_at.map(|_| self.annotation());
        self.at = name_at.unwrap_or(self.at);
        let name = self.next();
        self.at += usize::from(self.is_word(self.at));
        let documented = element(documentation, &format!("<param name=\"{name}\">"));
        let documented = documented.map(|text| self.code.text(&text));
        Parameter {
            name: self.code.text(name),
            takes: if is_variadic {
                Takes::OtherArguments
            } else {
                Takes::One
            },
            annotation,
            default: self.eat("=").then(|| self.expression()),
            description: self.description(&preamble).or(documented),
        }
    }

    /// The type at the cursor, as what a schema is made of.
    fn annotation(&mut self) -> NodeId {
        let end = self.after_type(self.at).unwrap_or(self.at);
        let words: Vec<_> = (self.at..end).filter(|&at| self.is_word(at)).collect();
        let is_list = (self.at..end)
            .any(|at| self.spelling(at) == "[" || LIST_TYPES.contains(&self.spelling(at)));
        self.at = end;
        let innermost = words
            .last()
            .map_or(UNKNOWN, |&at| self.code.name(self.spelling(at)));
        if is_list {
            self.code.list_type(innermost)
        } else {
            innermost
        }
    }

    /// A qualified name without its type arguments.
    pub(super) fn type_name(&mut self) -> NodeId {
        let Some(end) = self.after_type(self.at).filter(|_| self.is_word(self.at)) else {
            return UNKNOWN;
        };
        let mut name = self.code.name(self.next());
        while self.spelling(self.at + 1) == "." && self.is_word(self.at + 2) {
            self.at += 2;
            name = self.code.member(name, self.next());
        }
        self.at = end;
        name
    }
}

/// The text of an element of a doc comment, on one line and without the markup inside it.
fn element(documentation: &str, opening: &str) -> Option<String> {
    static END: LazyLock<Regex> = pattern!("</(summary|param)>");
    static MARKUP: LazyLock<Regex> = pattern!(r"</?(c|code|para|see|paramref)\b[^<>]*>");
    let (_, rest) = documentation.split_once(opening)?;
    let text = MARKUP.replace_all(END.split(rest).next()?, "");
    let text = text
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&");
    Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
}
