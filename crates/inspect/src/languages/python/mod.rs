//! Lowers Python. This file has the statements and imports.

mod effects;
mod expressions;
mod nesting;

use mcp_vet_engine::facts::CapabilityId::{Network, RunsCommands, WritesFiles};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    Expr, Identifier, Parameters, PySourceType, Stmt, StmtAnnAssign, StmtClassDef, StmtFor,
    StmtFunctionDef, StmtIf, StmtImport, StmtImportFrom,
};
use ruff_text_size::Ranged;

use super::{Language, Style};
use crate::files::{Files, paths};
use crate::program::{
    Builder, ClassId, FunctionId, NULL, Node, NodeId, Parameter, Role, ScopeId, Takes, UNKNOWN,
    Unreadable,
};

/// Python, in wheels and sdists.
pub const PYTHON: Language = Language {
    name: "python",
    lower,
    find_import,
    styles: &[Style::Function, Style::Arguments, Style::Fields],
    effects: &effects::EFFECTS,
    apis: &[
        (
            RunsCommands,
            r"^subprocess\.(run|call|Popen|check_\w+|get\w*output)$|^(pexpect|pty)\.spawn$",
        ),
        (
            RunsCommands,
            r"^os\.(system|popen|exec\w+|spawn\w+)$|^asyncio\.create_subprocess_\w+$",
        ),
        (RunsCommands, r"^anyio\.(run|open)_process$"),
        (
            WritesFiles,
            r"^os\.(remove|unlink|rename|replace|mkdir|makedirs|rmdir)$|^tempfile\.(mk|Named)",
        ),
        (
            WritesFiles,
            r"^shutil\.(copy\w*|move|rmtree)$|\.(write_text|write_bytes|unlink|mkdir|touch)$",
        ),
        (WritesFiles, r"(^|\.)open\[([wax][bt+]*|r[bt]?\+b?)$"),
        (
            Network,
            r"^(requests|httpx|aiohttp|urllib3|websockets)\.(get|post|put|patch|delete|request)$",
        ),
        (
            Network,
            r"^(requests|httpx|aiohttp|urllib3)\.\w*(Session|Client|PoolManager)$|^websockets\.connect$",
        ),
        (
            Network,
            r"^urllib\.request\.url(open|retrieve)$|^http\.client\.\w+Connection$",
        ),
        (
            Network,
            r"^socket\.(socket|create_connection)$|^asyncio\.open_connection$",
        ),
        // Client libraries whose one purpose is to connect.
        (
            Network,
            r"^(psycopg2?|asyncpg|pymysql|mysql\.connector|snowflake\.connector)\.(\w+\.)?connect$",
        ),
        (
            Network,
            r"^boto3\.(Session\(\)\.)?(client|resource)$|^googleapiclient\.discovery\.build$",
        ),
        (
            Network,
            r"^(pymongo|qdrant_client|slack_sdk|clickhouse_connect|paramiko)\.\w*[Cc]lient$",
        ),
        (
            Network,
            r"^(redis(\.asyncio)?\.(Redis|from_url)|openai\.\w*OpenAI|smtplib\.SMTP\w*)$",
        ),
    ],
    api_words: concat!(
        r"process|os\.|shutil|tempfile|write_|mkdir|unlink|open\(|",
        r"requests|http|urllib|socket|connect|[Cc]lient|boto3|redis|openai|smtplib"
    ),
};

fn lower(code: &mut Builder) -> Result<(), Unreadable> {
    let source = code.file().source;
    if nesting::is_too_deep(source) {
        return Err(Unreadable::TooDeep);
    }
    // The parser recovers from errors, so the rest of a broken file is still read.
    let parsed = ruff_python_parser::parse_unchecked_source(source, PySourceType::Python);
    code.file().sees_reexports = true;
    import_own_package(code);
    let locals = code.scope;
    Lowering {
        code,
        locals,
        class: None,
        globals: Vec::new(),
    }
    .straight_body(parsed.suite());
    if parsed.has_valid_syntax() {
        Ok(())
    } else {
        Err(Unreadable::Syntax)
    }
}

/// Python runs a package's `__init__.py` before any module in it.
fn import_own_package(code: &mut Builder) {
    let path = code.file().path;
    let package = if path.ends_with("__init__.py") {
        ".."
    } else {
        "."
    };
    if find_import(code.program.shipped, path, package)
        .is_some_and(|found| found != path && found.ends_with("__init__.py"))
    {
        code.import(package);
    }
}

fn find_import<'f>(files: &'f Files, importer: &str, specifier: &str) -> Option<&'f str> {
    let module = specifier.trim_start_matches('.');
    let folder = paths::split(importer).0;
    let dots = specifier.len() - module.len();
    let roots = match dots {
        0 => import_roots(files, folder),
        _ => vec![format!("{folder}{}", "/..".repeat(dots - 1))],
    };
    let module = module.replace('.', "/");
    let candidates = roots.iter().flat_map(|root| {
        ["/__init__.py", ".py"].map(|ending| paths::normalize(&format!("{root}/{module}{ending}")))
    });
    files.first_of(candidates.filter(|path| dots > 0 || path != importer))
}

/// Where an absolute import may start: in a repository, any folder above the importer's package.
fn import_roots(files: &Files, folder: &str) -> Vec<String> {
    let is_package = |folder: &&str| files.text(&format!("{folder}/__init__.py")).is_some();
    let above = paths::ancestors(folder).filter(|folder| !is_package(folder));
    let roots = ["", "src"].into_iter().chain(above).chain([folder]);
    roots.map(str::to_owned).collect()
}

struct Lowering<'l, 'p, 's> {
    code: &'l mut Builder<'p, 's>,
    /// Where an assignment declares its name: the module, a function or a class's members.
    locals: ScopeId,
    /// The class whose body this is, outside its methods.
    class: Option<ClassId>,
    /// The names that this function has declared `global` or `nonlocal`.
    globals: Vec<NodeId>,
}

impl<'a> Visitor<'a> for Lowering<'_, '_, '_> {
    fn visit_expr(&mut self, expression: &'a Expr) {
        self.expression(expression);
    }

    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Import(import) => self.import(import),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::For(statement) => self.for_loop(statement),
            Stmt::If(statement) => self.branches(statement),
            Stmt::Match(statement) => {
                let subject = self.expression(&statement.subject);
                for case in &statement.cases {
                    let test = if case.pattern.is_wildcard() {
                        UNKNOWN
                    } else {
                        subject
                    };
                    self.guarded(test, &case.body);
                }
            }
            Stmt::Global(statement) => self.declare_global(&statement.names),
            Stmt::Nonlocal(statement) => self.declare_global(&statement.names),
            Stmt::With(statement) => {
                for item in &statement.items {
                    let value = self.expression(&item.context_expr);
                    if let Some(target) = &item.optional_vars {
                        self.bind(target, value, self.locals);
                    }
                }
                self.visit_body(&statement.body);
            }
            Stmt::AnnAssign(assignment) => self.annotated_assignment(assignment),
            Stmt::Assign(assignment) => {
                let value = self.assigned_value(&assignment.targets[0], &assignment.value);
                if let Expr::Name(name) = &assignment.targets[0] {
                    self.code.let_outlive_loop(self.locals, &name.id, value);
                }
                self.add_field(&assignment.targets[0], None, Some(value));
                assignment
                    .targets
                    .iter()
                    .for_each(|target| self.bind(target, value, self.locals));
            }
            Stmt::TypeAlias(alias) => {
                let value = self.expression(&alias.value);
                self.bind(&alias.name, value, self.locals);
            }
            Stmt::AugAssign(assignment) => {
                let (target, value) = (
                    self.expression(&assignment.target),
                    self.expression(&assignment.value),
                );
                self.code.add_to(target, value);
            }
            Stmt::Return(statement) => {
                let value = statement
                    .value
                    .as_ref()
                    .map_or(NULL, |value| self.expression(value));
                self.code.add_return(value);
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }
}

impl Lowering<'_, '_, '_> {
    fn declare(&mut self, name: &str, value: NodeId) {
        let name = self.code.text(name);
        self.code.declare(self.locals, name, value);
    }

    /// The statements of a module or a function, each of which runs after the one before.
    fn straight_body(&mut self, body: &[Stmt]) {
        for statement in body {
            self.visit_stmt(statement);
            if let Stmt::Assign(assignment) = statement
                && let [Expr::Name(name)] = &assignment.targets[..]
                && !assignment.value.is_none_literal_expr()
            {
                let name = self.code.text(&name.id);
                self.code.replace_earlier(self.locals, name);
            }
        }
    }

    fn declare_global(&mut self, names: &[Identifier]) {
        /// Each assignment looks through them.
        const LIMIT: usize = 64;
        for name in names.iter().take(LIMIT.saturating_sub(self.globals.len())) {
            self.globals.push(self.code.text(name));
        }
    }

    /// What follows `if …: return` is that statement's other branch, so its guard stays in force.
    fn branches(&mut self, statement: &StmtIf) {
        let before = self.code.position();
        let mut test = self.expression(&statement.test);
        self.guarded(test, &statement.body);
        for clause in &statement.elif_else_clauses {
            let _ = self.code.enter_guard_against(test);
            test = clause
                .test
                .as_ref()
                .map_or(UNKNOWN, |it| self.expression(it));
            self.guarded(test, &clause.body);
        }
        self.code.leave(before);
        let leaves = matches!(
            statement.body.last(),
            Some(Stmt::Return(_) | Stmt::Continue(_))
        );
        if leaves && statement.elif_else_clauses.is_empty() {
            let _ = self.code.enter_guard_against(test);
        }
    }

    fn guarded(&mut self, test: NodeId, body: &[Stmt]) {
        // A branch that only skips an element says nothing of what is done with the others.
        let skips = matches!(body.last(), Some(Stmt::Continue(_)));
        let before = self.code.enter_guard(if skips { UNKNOWN } else { test });
        self.visit_body(body);
        self.code.leave(before);
    }

    fn bind(&mut self, target: &Expr, value: NodeId, scope: ScopeId) {
        let elements = match target {
            Expr::Name(name) => {
                let name = self.code.text(&name.id);
                if self.globals.contains(&name) {
                    let outer = self.code.add(Node::Name(name, self.code.scope));
                    return self.code.assign(outer, value);
                }
                return self.code.declare(scope, name, value);
            }
            Expr::Tuple(tuple) => &tuple.elts,
            Expr::List(list) => &list.elts,
            _ => {
                let target = self.expression(target);
                return self.code.assign(target, value);
            }
        };
        for (index, element) in elements.iter().enumerate() {
            let member = self.code.member(value, &index.to_string());
            self.bind(element, member, scope);
        }
    }

    fn assigned_value(&mut self, target: &Expr, value: &Expr) -> NodeId {
        let (name, role) = match target {
            Expr::Name(name) => (self.code.text(&name.id), Role::Variable),
            Expr::Attribute(attribute) => (self.code.text(&attribute.attr), Role::Variable),
            Expr::Subscript(entry) if entry.slice.is_string_literal_expr() => {
                (self.expression(&entry.slice), Role::Key)
            }
            _ => (UNKNOWN, Role::Variable),
        };
        self.labelled(name, role, value)
    }

    fn annotated_assignment(&mut self, assignment: &StmtAnnAssign) {
        let value = assignment
            .value
            .as_ref()
            .map(|value| self.assigned_value(&assignment.target, value));
        let annotation = self.class.map(|_| self.expression(&assignment.annotation));
        self.add_field(&assignment.target, annotation, value);
        if let Some(value) = value {
            self.bind(&assignment.target, value, self.locals);
        }
    }

    fn add_field(&mut self, target: &Expr, annotation: Option<NodeId>, default: Option<NodeId>) {
        if let (Some(class), Expr::Name(name)) = (self.class, target) {
            let name = self.code.text(&name.id);
            self.code.class(class).fields.push(Parameter {
                name,
                annotation,
                default,
                ..Parameter::default()
            });
        }
    }

    /// Names set in the body are kept in the loop's scope too, so that they follow its variable.
    fn for_loop(&mut self, statement: &StmtFor) {
        let list = self.expression(&statement.iter);
        let (element, before) = self.code.enter_loop(list);
        let locals = std::mem::replace(&mut self.locals, self.code.scope);
        self.bind(&statement.target, element, self.locals);
        self.visit_body(&statement.body);
        self.locals = locals;
        self.code.leave(before);
        self.visit_body(&statement.orelse);
    }

    fn docstring(&mut self, body: &[Stmt]) -> Option<NodeId> {
        let literal = body
            .first()?
            .as_expr_stmt()?
            .value
            .as_string_literal_expr()?;
        Some(self.code.text(literal.value.to_str()))
    }

    fn parameters(&mut self, function: FunctionId, parameters: &Parameters, is_method: bool) {
        for (index, parameter) in parameters.iter().enumerate() {
            let name = self.code.text(parameter.name());
            let is = |other: &Option<Box<ruff_python_ast::Parameter>>| {
                other
                    .as_ref()
                    .is_some_and(|other| other.name.id == parameter.name().id)
            };
            let takes = match (is(&parameters.vararg), is(&parameters.kwarg)) {
                (true, _) => Takes::OtherArguments,
                (_, true) => Takes::OtherKeywords,
                _ => Takes::One,
            };
            let value = if is_method && index == 0 {
                self.code.this()
            } else {
                let annotation = parameter
                    .annotation()
                    .map(|annotation| self.expression(annotation));
                let default = parameter.default().map(|default| self.expression(default));
                self.code.add_parameter(
                    function,
                    Parameter {
                        name,
                        takes,
                        annotation,
                        default,
                        description: None,
                    },
                )
            };
            self.code.declare(self.code.scope, name, value);
        }
    }

    fn function(&mut self, function: &StmtFunctionDef) {
        let decorators: Vec<_> = function
            .decorator_list
            .iter()
            .map(|decorator| (self.expression(&decorator.expression), decorator.start()))
            .collect();
        let has = |name| {
            decorators
                .iter()
                .any(|&(decorator, _)| self.code.program.last_name(decorator) == name)
        };
        let (is_method, is_property) = (
            self.class.is_some() && !has("staticmethod"),
            has("property"),
        );

        let (position, locals, class) = (self.code.position(), self.locals, self.class.take());
        if let Some(class) = class {
            // A method does not see its class's members as names.
            self.code.scope = self.code.program[class].scope;
        }
        let name = self.code.text(&function.name);
        let (id, _) = self.code.enter_function(name);
        self.locals = self.code.scope;
        self.parameters(id, &function.parameters, is_method);
        self.code.function(id).docstring = self.docstring(&function.body);
        let globals = std::mem::take(&mut self.globals);
        self.straight_body(&function.body);
        self.globals = globals;
        self.code.leave(position);
        (self.locals, self.class) = (locals, class);

        let node = self.code.add(Node::Function(id));
        for (decorator, start) in decorators {
            match &self.code.program[decorator] {
                Node::Call(callee, arguments)
                    if self.code.program.last_name(*callee) == "wraps" =>
                {
                    self.code.function(id).wraps = arguments.first().copied();
                }
                _ => drop(self.code.call(decorator, vec![node], start.into())),
            }
        }
        if let Some(class) = class.filter(|_| function.name.as_str() == "__init__") {
            self.code.class(class).constructor = Some(id);
        }
        let value = if is_property {
            self.code.add(Node::Call(node, [].into()))
        } else {
            node
        };
        self.code.declare(self.locals, name, value);
    }

    fn class(&mut self, class: &StmtClassDef) {
        class
            .decorator_list
            .iter()
            .for_each(|decorator| self.visit_decorator(decorator));
        let first_base = class.bases().first().map(|base| {
            base.as_subscript_expr()
                .map_or(base, |generic| &generic.value)
        });
        let base = first_base.map(|base| self.expression(base));
        let name = self.code.text(&class.name);
        let (id, before) = self.code.enter_class(name, base);
        self.code.class(id).docstring = self.docstring(&class.body);
        self.code.scope = self.code.program[id].members;
        let outer = (
            std::mem::replace(&mut self.locals, self.code.scope),
            self.class.replace(id),
        );
        self.visit_body(&class.body);
        (self.locals, self.class) = outer;
        self.code.leave(before);
        let node = self
            .code
            .add_site(Node::Class(id), class.name.start().into());
        self.code.declare(self.locals, name, node);
    }

    fn module(&mut self, name: &str) -> NodeId {
        if name.split('.').next() == Some("fastmcp") {
            self.code.file().uses_fastmcp.get_or_insert(true);
        } else if name.starts_with("mcp.server.fastmcp") || name.starts_with("mcp.server.mcpserver")
        {
            self.code.file().uses_fastmcp = Some(false);
        }
        self.code.import(name)
    }

    fn import(&mut self, import: &StmtImport) {
        for alias in &import.names {
            let mut value = self.module(&alias.name);
            if let Some(name) = &alias.asname {
                self.declare(name, value);
                continue;
            }
            // `import a.b` makes `a.b` a name: an object that adds that member stands in for `a`.
            let mut parts = alias.name.split('.');
            let first = parts.next().unwrap_or_default();
            let mut outer = alias.name.as_str();
            for part in parts.rev() {
                outer = outer.rsplit_once('.').map_or(outer, |(outer, _)| outer);
                let key = self.code.text(part);
                let field = self.code.add(Node::Field(key, value));
                let outer = self.code.import(outer);
                let others = self.code.add(Node::Spread(outer));
                value = self.code.add(Node::Object([others, field].into()));
            }
            self.declare(first, value);
        }
    }

    fn import_from(&mut self, import: &StmtImportFrom) {
        let name = ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or_default();
        let module = self.module(&name);
        for alias in &import.names {
            if alias.name.as_str() == "*" {
                self.code.file().reexports.push(module);
                continue;
            }
            let member = self.code.member(module, &alias.name);
            let separator = if import.module.is_some() { "." } else { "" };
            let submodule = self
                .code
                .import(&format!("{name}{separator}{}", alias.name));
            let value = self.code.add(Node::Fallback(member, submodule));
            self.declare(alias.asname.as_ref().unwrap_or(&alias.name), value);
        }
    }
}
