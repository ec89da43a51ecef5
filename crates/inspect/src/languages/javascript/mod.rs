//! Lowers JavaScript and TypeScript. This file has the statements and declarations.

mod effects;
mod expressions;
mod modules;
mod nesting;

use mcp_vet_engine::facts::CapabilityId::{Network, RunsCommands, WritesFiles};
use oxc_allocator::Allocator;
use oxc_ast::ast::{
    BindingPattern, BlockStatement, CatchClause, Class, ClassElement, Expression, ForInStatement,
    ForOfStatement, ForStatement, ForStatementLeft, FormalParameters, Function, IfStatement,
    MethodDefinitionKind, ModuleDeclaration, ReturnStatement, Statement, SwitchStatement,
    TSEnumDeclaration, TSType, VariableDeclaration,
};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use super::{Language, Style};
use crate::program::{
    Builder, FunctionId, NULL, Node, NodeId, Owner, Parameter, Role, ScopeId, Takes, UNKNOWN,
    Unreadable,
};

/// JavaScript and TypeScript, as modules, CommonJS or bundles.
pub const JAVASCRIPT: Language = Language {
    name: "javascript",
    lower,
    find_import: modules::find_import,
    styles: &[Style::Arguments, Style::Fields],
    effects: &effects::EFFECTS,
    apis: &[
        (
            RunsCommands,
            r"^child_process\.(exec|execFile|spawn|fork)(Sync)?$|^(Bun\.spawn|Deno\.Command)",
        ),
        (
            RunsCommands,
            r"^(execa|cross-spawn|shelljs|zx|node-pty|tinyexec|simple-git|open)(\.\w+)?$",
        ),
        (
            RunsCommands,
            r"^(puppeteer|playwright)(-core)?(\.\w+)?\.launch\w*$",
        ),
        (
            WritesFiles,
            r"^fs([./]promises)?\.(open(Sync)?\[([wa]|r\+)|(cp|mkdtemp)(Sync)?$)",
        ),
        (
            WritesFiles,
            r"^(graceful-)?fs(-extra|[./]promises)?\.(write|append|copy|output)File(Sync)?$",
        ),
        (
            WritesFiles,
            r"^(graceful-)?fs(-extra|[./]promises)?\.(mkdir|rm|rmdir|unlink|rename)(Sync)?$",
        ),
        (
            WritesFiles,
            r"^fs(-extra)?\.(createWriteStream|writeJson|remove|ensureDir)(Sync)?$|^Bun\.write$",
        ),
        (
            Network,
            r"^((globalThis|global|window)\.)?(fetch|WebSocket|EventSource)$",
        ),
        (
            Network,
            r"^(https?\.(get|request)|(net|tls|http2)\.(connect|createConnection))$",
        ),
        (
            Network,
            r"^(axios|got|ky|undici|superagent|ofetch|(node|cross|openapi)-fetch|ws)(\.\w+)?$",
        ),
        // A server that hands its calls on to a hosted one.
        (
            Network,
            r"^@modelcontextprotocol/.*\.(StreamableHTTP|SSE|WebSocket)ClientTransport$",
        ),
        // Client libraries whose one purpose is to connect.
        (
            Network,
            r"^(pg|mysql2?|mongodb|redis)(/promise)?\.(\w*Client|Pool|create(Pool|Connection))$",
        ),
        (
            Network,
            r"^(ioredis|openai|stripe|postgres|graphql-request|@anthropic-ai/sdk)(\.\w+)?$",
        ),
        (
            Network,
            r"^(@aws-sdk/client-[\w-]+|@slack/web-api|@notionhq/client)\.\w*Client$",
        ),
        (
            Network,
            r"^(octokit|@octokit/\w+)\.Octokit$|^googleapis\.google\.\w+$",
        ),
    ],
    api_words: concat!(
        r"child_process|spawn|exec|(?-u:\b)fs(?-u:\b)|fetch|WebSocket|axios|launch|Client|Pool|",
        r#"Octokit|['":](https?|http2|net|tls|got|ky|ws|undici|open|openai|stripe|googleapis)['"]"#
    ),
};

fn lower(code: &mut Builder) -> Result<(), Unreadable> {
    let (path, source) = (code.file().path, code.file().source);
    let source_type = SourceType::from_path(path).unwrap_or_else(|_| SourceType::unambiguous());
    let has_angle_brackets = source_type.is_typescript() || path.ends_with(".jsx");
    let source_type = source_type.with_jsx(path.ends_with('x'));
    if nesting::is_too_deep(source, has_angle_brackets) {
        return Err(Unreadable::TooDeep);
    }
    let allocator = Allocator::default();
    let options = ParseOptions {
        allow_return_outside_function: true,
        preserve_parens: false,
        ..ParseOptions::default()
    };
    let parsed = Parser::new(&allocator, source, source_type)
        .with_options(options)
        .parse();
    if parsed.panicked {
        return Err(Unreadable::Syntax);
    }
    code.file().exports = code.new_scope(Owner::Block);
    let mut lowering = Lowering {
        code,
        depth: 0,
        too_deep: false,
        object_scope: None,
    };
    lowering.visit_statements(&parsed.program.body);
    if lowering.too_deep {
        Err(Unreadable::TooDeep)
    } else {
        Ok(())
    }
}

fn last_of<'s, 'a>(branch: &'s Statement<'a>) -> &'s Statement<'a> {
    match branch {
        Statement::BlockStatement(block) => block.body.last().unwrap_or(branch),
        _ => branch,
    }
}

fn leaves(branch: &Statement) -> bool {
    match last_of(branch) {
        Statement::ContinueStatement(_) | Statement::ReturnStatement(_) => true,
        Statement::ExpressionStatement(last) => matches!(&last.expression,
            Expression::CallExpression(call) if call.callee.is_specific_member_access("process", "exit")),
        _ => false,
    }
}

struct Lowering<'l, 'p, 's> {
    code: &'l mut Builder<'p, 's>,
    depth: u32,
    too_deep: bool,
    /// The scope that declares `this`, in a method of an object.
    object_scope: Option<ScopeId>,
}

impl<'a> Visit<'a> for Lowering<'_, '_, '_> {
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        self.expression(expression);
    }

    fn visit_ts_type(&mut self, _: &TSType<'a>) {}

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::FunctionDeclaration(function) => drop(self.declare_function(function)),
            Statement::ClassDeclaration(class) => drop(self.declare_class(class)),
            _ => walk::walk_statement(self, statement),
        }
    }

    fn visit_module_declaration(&mut self, declaration: &ModuleDeclaration<'a>) {
        self.module_declaration(declaration);
    }

    fn visit_block_statement(&mut self, block: &BlockStatement<'a>) {
        let before = self.code.enter_scope(Owner::Block);
        self.visit_statements(&block.body);
        self.code.leave(before);
    }

    fn visit_for_statement(&mut self, statement: &ForStatement<'a>) {
        let before = self.code.enter_scope(Owner::Block);
        walk::walk_for_statement(self, statement);
        self.code.leave(before);
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause<'a>) {
        let before = self.code.enter_scope(Owner::Block);
        if let Some(parameter) = &clause.param {
            self.bind(&parameter.pattern, UNKNOWN, self.code.scope);
        }
        self.visit_statements(&clause.body.body);
        self.code.leave(before);
    }

    /// What follows `if (…) return` is that statement's other branch.
    fn visit_statements(&mut self, statements: &oxc_allocator::Vec<'a, Statement<'a>>) {
        let before = self.code.position();
        for statement in statements {
            match statement {
                Statement::IfStatement(early)
                    if early.alternate.is_none() && leaves(&early.consequent) =>
                {
                    let test = self.expression(&early.test);
                    self.guarded(test, &early.consequent);
                    let _ = self.code.enter_guard_against(test);
                }
                _ => self.visit_statement(statement),
            }
        }
        self.code.leave(before);
    }

    fn visit_if_statement(&mut self, mut statement: &IfStatement<'a>) {
        let before = self.code.position();
        loop {
            let test = self.expression(&statement.test);
            self.guarded(test, &statement.consequent);
            let Some(otherwise) = &statement.alternate else {
                break;
            };
            let _ = self.code.enter_guard_against(test);
            let Statement::IfStatement(next) = otherwise else {
                self.visit_statement(otherwise);
                break;
            };
            statement = next;
        }
        self.code.leave(before);
    }

    fn visit_switch_statement(&mut self, statement: &SwitchStatement<'a>) {
        let subject = self.expression(&statement.discriminant);
        for case in &statement.cases {
            let before = self.code.position();
            if let Some(value) = &case.test {
                let value = self.expression(value);
                let test = self.code.add(Node::Equal(subject, value));
                let _ = self.code.enter_guard(test);
            }
            self.visit_statements(&case.consequent);
            self.code.leave(before);
        }
    }

    fn visit_for_of_statement(&mut self, statement: &ForOfStatement<'a>) {
        let list = self.expression(&statement.right);
        self.for_each(list, &statement.left, &statement.body);
    }

    fn visit_for_in_statement(&mut self, statement: &ForInStatement<'a>) {
        let object = self.expression(&statement.right);
        let keys = self.code.derived(&[object]);
        let keys = self.code.member(keys, "keys");
        self.for_each(keys, &statement.left, &statement.body);
    }

    fn visit_return_statement(&mut self, statement: &ReturnStatement<'a>) {
        let value = statement
            .argument
            .as_ref()
            .map_or(NULL, |value| self.expression(value));
        self.code.add_return(value);
    }

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        let scope = if declaration.kind.is_var() {
            self.code.function_scope()
        } else {
            self.code.scope
        };
        for declarator in &declaration.declarations {
            let name = declarator
                .id
                .get_identifier_name()
                .map_or(UNKNOWN, |name| self.code.text(&name));
            let value = declarator
                .init
                .as_ref()
                .map_or(NULL, |value| self.labelled(name, Role::Variable, value));
            self.bind(&declarator.id, value, scope);
        }
    }

    fn visit_ts_enum_declaration(&mut self, declaration: &TSEnumDeclaration<'a>) {
        let mut fields = Vec::new();
        for member in &declaration.body.members {
            let key = self.code.text(&member.id.static_name());
            let value = member
                .initializer
                .as_ref()
                .map_or(UNKNOWN, |value| self.expression(value));
            fields.push(self.code.add(Node::Field(key, value)));
        }
        let object = self.code.add(Node::Object(fields.into()));
        self.declare(&declaration.id.name, object);
    }
}

impl Lowering<'_, '_, '_> {
    fn guarded(&mut self, test: NodeId, branch: &Statement) {
        // A branch that only skips an element says nothing of what is done with the others.
        if !matches!(last_of(branch), Statement::ContinueStatement(_)) {
            let before = self.code.enter_guard(test);
            self.visit_statement(branch);
            return self.code.leave(before);
        }
        self.visit_statement(branch);
    }

    fn for_each(&mut self, list: NodeId, variable: &ForStatementLeft, body: &Statement) {
        let (element, before) = self.code.enter_loop(list);
        if let ForStatementLeft::VariableDeclaration(declaration) = variable {
            for declarator in &declaration.declarations {
                self.bind(&declarator.id, element, self.code.scope);
            }
        }
        self.visit_statement(body);
        self.code.leave(before);
    }

    fn declare(&mut self, name: &str, value: NodeId) {
        let name = self.code.text(name);
        self.code.declare(self.code.scope, name, value);
    }

    fn bind(&mut self, pattern: &BindingPattern, value: NodeId, scope: ScopeId) {
        let rest = match pattern {
            BindingPattern::BindingIdentifier(identifier) => {
                let name = self.code.text(&identifier.name);
                return self.code.declare(scope, name, value);
            }
            BindingPattern::AssignmentPattern(pattern) => {
                let default = self.expression(&pattern.right);
                let value = self.code.add(Node::Fallback(value, default));
                return self.bind(&pattern.left, value, scope);
            }
            BindingPattern::ObjectPattern(pattern) => {
                for property in &pattern.properties {
                    let key = self.key(&property.key);
                    let member = self.code.add(Node::Member(value, key));
                    self.bind(&property.value, member, scope);
                }
                pattern.rest.as_ref().map(|rest| (rest, value))
            }
            BindingPattern::ArrayPattern(pattern) => {
                for (index, element) in pattern.elements.iter().enumerate() {
                    let Some(element) = element else { continue };
                    let member = self.code.member(value, &index.to_string());
                    self.bind(element, member, scope);
                }
                pattern.rest.as_ref().map(|rest| (rest, UNKNOWN))
            }
        };
        if let Some((rest, value)) = rest {
            self.bind(&rest.argument, value, scope);
        }
    }

    fn parameters(&mut self, function: FunctionId, parameters: &FormalParameters) {
        for parameter in &parameters.items {
            let default = parameter
                .initializer
                .as_ref()
                .map(|value| self.expression(value));
            let value = self.code.add_parameter(
                function,
                Parameter {
                    default,
                    ..Parameter::default()
                },
            );
            self.bind(&parameter.pattern, value, self.code.scope);
            // TypeScript's `constructor(private url)` sets the member too.
            let is_property = parameter.accessibility.is_some() || parameter.readonly;
            if let Some(class) = self.code.current_class().filter(|_| is_property) {
                self.bind(&parameter.pattern, value, self.code.program[class].members);
            }
        }
        if let Some(rest) = &parameters.rest {
            let value = self.code.add_parameter(
                function,
                Parameter {
                    takes: Takes::OtherArguments,
                    ..Parameter::default()
                },
            );
            self.bind(&rest.rest.argument, value, self.code.scope);
        }
    }

    fn function(&mut self, function: &Function) -> NodeId {
        let name = function
            .id
            .as_ref()
            .map_or(self.code.given_name(), |id| self.code.text(&id.name));
        let (id, before) = self.code.enter_function(name);
        self.parameters(id, &function.params);
        if let Some(body) = &function.body {
            self.visit_statements(&body.statements);
        }
        self.code.leave(before);
        self.code.add(Node::Function(id))
    }

    fn declare_function(&mut self, function: &Function) -> NodeId {
        // An overload's signature has no body.
        let value = if function.body.is_some() {
            self.function(function)
        } else {
            NULL
        };
        if let Some(id) = &function.id {
            self.declare(&id.name, value);
        }
        value
    }

    fn declare_class(&mut self, class: &Class) -> NodeId {
        let value = self.class(class);
        if let Some(id) = &class.id {
            self.declare(&id.name, value);
        }
        value
    }

    fn class(&mut self, class: &Class) -> NodeId {
        self.visit_decorators(&class.decorators);
        let name = class
            .id
            .as_ref()
            .map_or(self.code.given_name(), |id| self.code.text(&id.name));
        let base = class
            .heritage
            .as_ref()
            .map(|heritage| self.expression(&heritage.expression));
        let (id, before) = self.code.enter_class(name, base);
        let object_scope = self.object_scope.take();
        for element in &class.body.body {
            let (key, value) = match element {
                ClassElement::MethodDefinition(method) if method.value.body.is_some() => {
                    self.visit_decorators(&method.decorators);
                    let key = self.key(&method.key);
                    let before = self.code.enter_label(key, Role::Variable);
                    let function = self.function(&method.value);
                    self.code.leave(before);
                    match (method.kind, &self.code.program[function]) {
                        (MethodDefinitionKind::Constructor, &Node::Function(constructor)) => {
                            self.code.class(id).constructor = Some(constructor);
                            continue;
                        }
                        (MethodDefinitionKind::Get, _) => (key, self.getter(function)),
                        (MethodDefinitionKind::Set, _) => continue,
                        _ => (key, function),
                    }
                }
                ClassElement::PropertyDefinition(property) => {
                    let key = self.key(&property.key);
                    let Some(value) = &property.value else {
                        continue;
                    };
                    (key, self.labelled(key, Role::Variable, value))
                }
                ClassElement::StaticBlock(block) => {
                    self.visit_statements(&block.body);
                    continue;
                }
                _ => continue,
            };
            self.code.declare(self.code.program[id].members, key, value);
        }
        self.code.leave(before);
        self.object_scope = object_scope;
        self.code.add_site(Node::Class(id), class.span.start)
    }

    fn getter(&mut self, function: NodeId) -> NodeId {
        self.code.add(Node::Call(function, [].into()))
    }
}
