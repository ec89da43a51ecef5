//! Lowers Go. This file has the declarations and statements.
//!
//! Fields and methods get a lower-case first letter, so that `Name` reads as `name` does elsewhere.

mod effects;
mod expressions;
mod types;

use std::collections::HashSet;

use gosyn::ast::{
    AssignStmt, BlockStmt, Comment, Decl, DeclStmt, Declaration, Expression, FuncDecl, FuncType,
    Ident, Import, RangeStmt, Statement, VarSpec,
};
use gosyn::token::Operator;
use mcp_vet_engine::facts::CapabilityId::{Network, RunsCommands, WritesFiles};

use super::{Language, Style, brackets};
use crate::files::{Files, paths};
use crate::program::{
    Builder, Node, NodeId, Owner, Parameter, Role, ScopeId, Takes, UNKNOWN, Unreadable,
};

/// Go.
pub const GO: Language = Language {
    name: "go",
    lower,
    find_import,
    styles: &[Style::Options, Style::Fields],
    effects: &effects::EFFECTS,
    apis: &[
        (
            RunsCommands,
            r"^os/exec\.command(Context)?$|^(os\.startProcess|syscall\.(exec|forkExec))$",
        ),
        (
            WritesFiles,
            r"^(os|io/ioutil)\.(writeFile|create(Temp)?|mkdir(All|Temp)?|remove(All)?)$",
        ),
        (
            WritesFiles,
            r"^os\.(rename|chmod|chown|symlink|link|truncate)$",
        ),
        (
            WritesFiles,
            r"^os\.openFile\[.*_(WRONLY|RDWR|CREATE|APPEND)",
        ),
        (
            Network,
            r"^net/http\.(get|post(Form)?|head|newRequest(WithContext)?|defaultClient\.\w+)$",
        ),
        (
            Network,
            r"^(net|crypto/tls)\.dial\w*$|/grpc\.(dial\w*|newClient)$|/resty(/v\d)?\.new$",
        ),
    ],
    api_words: r#""(os|os/exec|net|net/http|syscall|io/ioutil|crypto/tls)"|grpc|resty"#,
};

fn lower(code: &mut Builder) -> Result<(), Unreadable> {
    let (path, source) = (code.file().path, code.file().source);
    if brackets::is_too_deep(source, brackets::Ending::Line) {
        return Err(Unreadable::TooDeep);
    }
    let folder = paths::split(path).0;
    let package = code.share_names_with(folder);
    code.file().exports = package;
    let file = gosyn::parse_source(source).map_err(|_| Unreadable::Syntax)?;
    let mut lowering = Lowering {
        code,
        folder,
        package,
        imported: HashSet::new(),
        wide_characters: wide_characters(source),
    };
    file.imports
        .iter()
        .for_each(|import| lowering.import(import));
    for declaration in &file.decl {
        lowering.declaration(declaration);
    }
    Ok(())
}

/// A package is a folder, and any file in it leads to the names that they share.
fn find_import<'f>(files: &'f Files, importer: &str, specifier: &str) -> Option<&'f str> {
    let in_own_module = paths::ancestors(paths::split(importer).0).find_map(|root| {
        let manifest = files.text(&paths::normalize(&format!("{root}/go.mod")))?;
        let module = manifest
            .lines()
            .find_map(|line| line.strip_prefix("module "))?;
        let inside = specifier.strip_prefix(module.trim())?;
        Some(paths::normalize(&format!("{root}/{inside}")))
    });
    let mut in_package = files.in_folder(&in_own_module?).into_iter();
    in_package.find(|path| path.ends_with(".go") && !path.ends_with("_test.go"))
}

/// For each character of several bytes: its index, and the extra bytes up to and including it.
fn wide_characters(source: &str) -> Vec<(usize, usize)> {
    let characters = source.char_indices().enumerate();
    characters
        .filter(|(_, (_, character))| !character.is_ascii())
        .map(|(index, (offset, character))| (index, offset + character.len_utf8() - index - 1))
        .collect()
}

struct Lowering<'l, 'p, 's> {
    code: &'l mut Builder<'p, 's>,
    folder: &'s str,
    package: ScopeId,
    /// The names of the imported packages that are among the files, whose members keep their case.
    imported: HashSet<String>,
    wide_characters: Vec<(usize, usize)>,
}

impl Lowering<'_, '_, '_> {
    /// The parser counts characters, and the program form bytes.
    fn offset(&self, position: usize) -> u32 {
        let before = self
            .wide_characters
            .partition_point(|&(index, _)| index < position);
        let extra = self.wide_characters[..before]
            .last()
            .map_or(0, |&(_, extra)| extra);
        (position + extra) as u32
    }

    fn import(&mut self, import: &Import) {
        let path = import.path.value.trim_matches(['"', '`']);
        let is_version = |part: &str| {
            part.strip_prefix('v')
                .is_some_and(|n| n.parse::<u32>().is_ok())
        };
        let last = path
            .rsplit('/')
            .find(|part| !is_version(part))
            .unwrap_or(path);
        let usual_name = last.trim_start_matches("go-").replace('-', "");
        let name = import
            .name
            .as_ref()
            .map_or(usual_name, |alias| alias.name.clone());
        let module = self.code.import(path);
        self.code.declare_name(self.code.scope, &name, module);
        if find_import(self.code.program.shipped, self.code.file().path, path).is_some() {
            self.imported.insert(name);
        }
    }

    fn declaration(&mut self, declaration: &Declaration) {
        match declaration {
            Declaration::Function(function) => self.function_declaration(function),
            Declaration::Type(types) => self.type_declaration(types, self.package),
            Declaration::Variable(variables) => self.variables(variables, self.package),
            Declaration::Const(constants) => {
                for constant in &constants.specs {
                    self.declare_all(&constant.name, &constant.values, self.package);
                }
            }
        }
    }

    fn variables(&mut self, variables: &Decl<VarSpec>, scope: ScopeId) {
        for variable in &variables.specs {
            self.declare_all(&variable.name, &variable.values, scope);
            let mut comments = variables.docs.iter().chain(&variable.docs);
            if let Some(path) = comments.find_map(|comment| embedded_file(comment)) {
                let content = self.code.file_content(path);
                self.code
                    .declare_name(scope, &variable.name[0].name, content);
            } else if let (Some(Expression::TypeSlice(_)), []) = (&variable.typ, &*variable.values)
            {
                let empty = self.code.add(Node::List([].into()));
                self.code.declare_name(scope, &variable.name[0].name, empty);
            }
        }
    }

    fn declare_all(&mut self, names: &[Ident], values: &[Expression], scope: ScopeId) {
        for (index, name) in names.iter().enumerate() {
            let name = self.code.text(&name.name);
            let value = values
                .get(index)
                .map(|value| self.labelled(name, Role::Variable, value));
            self.code
                .declare(scope, name, value.unwrap_or(crate::program::NULL));
        }
    }

    fn function_declaration(&mut self, function: &FuncDecl) {
        let Some(body) = &function.body else { return };
        let name = self.code.text(&function.name.name);
        let Some(receiver) = function
            .recv
            .as_ref()
            .and_then(|fields| fields.list.first())
        else {
            let value = self.function(name, &function.typ, body);
            return self.code.declare(self.package, name, value);
        };
        let type_name = types::name_of(&receiver.typ);
        let before = self.code.enter_scope(Owner::Block);
        let own_type = self.code.name(type_name);
        for name in &receiver.name {
            self.code
                .declare_name(self.code.scope, &name.name, own_type);
        }
        let value = self.function(name, &function.typ, body);
        self.code.leave(before);
        let (methods, key) = (
            self.methods_of(type_name),
            self.code.key(&function.name.name),
        );
        self.code.declare(methods, key, value);
    }

    fn methods_of(&mut self, type_name: &str) -> ScopeId {
        self.code
            .shared_scope(&format!("{}:{type_name}", self.folder))
    }

    fn function(&mut self, name: NodeId, signature: &FuncType, body: &BlockStmt) -> NodeId {
        let (id, before) = self.code.enter_function(name);
        for field in &signature.params.list {
            let is_variadic = matches!(field.typ, Expression::Ellipsis(_));
            let parameter = Parameter {
                takes: if is_variadic {
                    Takes::OtherArguments
                } else {
                    Takes::One
                },
                annotation: Some(self.annotation(&field.typ)),
                ..Parameter::default()
            };
            if field.name.is_empty() {
                self.code.add_parameter(id, parameter);
            }
            for name in &field.name {
                let value = self.code.add_parameter(id, parameter);
                self.code.declare_name(self.code.scope, &name.name, value);
            }
        }
        self.statements(&body.list);
        self.code.leave(before);
        self.code.add(Node::Function(id))
    }

    fn block(&mut self, statements: &[Statement]) {
        let before = self.code.enter_scope(Owner::Block);
        self.statements(statements);
        self.code.leave(before);
    }

    fn statements<'e>(&mut self, statements: impl IntoIterator<Item = &'e Statement>) {
        statements
            .into_iter()
            .for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Expr(statement) => drop(self.expression(&statement.expr)),
            Statement::Send(statement) => drop(self.expression(&statement.value)),
            Statement::Go(statement) => drop(self.call(&statement.call)),
            Statement::Defer(statement) => drop(self.call(&statement.call)),
            Statement::Assign(assignment) => self.assignment(assignment),
            Statement::Block(block) => self.block(&block.list),
            Statement::Label(labelled) => self.statement(&labelled.stmt),
            Statement::Range(statement) => self.range(statement),
            Statement::Declaration(declaration) => self.local_declaration(declaration),
            // Of several results the first is what counts: the others are errors and handlers.
            Statement::Return(statement) => {
                let values: Vec<_> = statement.ret.iter().map(|it| self.expression(it)).collect();
                self.pair_tool_with_handler(&statement.ret, &values);
                self.code
                    .add_return(values.first().copied().unwrap_or(UNKNOWN));
            }
            Statement::If(statement) => {
                let before = self.code.enter_scope(Owner::Block);
                self.statements(statement.init.as_deref());
                let test = self.expression(&statement.cond);
                let outside = self.code.enter_guard(test);
                self.block(&statement.body.list);
                self.code.leave(outside);
                self.statements(statement.else_.as_deref());
                self.code.leave(before);
            }
            Statement::For(statement) => self.block(&statement.body.list),
            Statement::Switch(switch) => {
                self.statements(switch.init.as_deref());
                let subject = switch
                    .tag
                    .as_ref()
                    .map_or(UNKNOWN, |it| self.expression(it));
                for case in &switch.block.body {
                    let test = if case.list.is_empty() {
                        UNKNOWN
                    } else {
                        subject
                    };
                    let before = self.code.enter_guard(test);
                    self.block(&case.body);
                    self.code.leave(before);
                }
            }
            Statement::TypeSwitch(switch) => {
                switch
                    .block
                    .body
                    .iter()
                    .for_each(|case| self.block(&case.body));
            }
            Statement::Select(select) => {
                select
                    .body
                    .body
                    .iter()
                    .for_each(|case| self.block(&case.body));
            }
            Statement::Empty(_) | Statement::IncDec(_) | Statement::Branch(_) => {}
        }
    }

    fn local_declaration(&mut self, declaration: &DeclStmt) {
        let scope = self.code.scope;
        match declaration {
            DeclStmt::Type(types) => self.type_declaration(types, scope),
            DeclStmt::Variable(variables) => self.variables(variables, scope),
            DeclStmt::Const(constants) => {
                for constant in &constants.specs {
                    self.declare_all(&constant.name, &constant.values, scope);
                }
            }
        }
    }

    fn range(&mut self, statement: &RangeStmt) {
        let collection = self.expression(&statement.expr);
        let entries = self.code.call_builtin("range", vec![collection]);
        let (entry, before) = self.code.enter_loop(entries);
        for (position, variable) in [("0", &statement.key), ("1", &statement.value)] {
            if let Some(Expression::Ident(variable)) = variable {
                let value = self.code.member(entry, position);
                self.code
                    .declare_name(self.code.scope, &variable.name, value);
            }
        }
        self.statements(&statement.body.list);
        self.code.leave(before);
    }

    fn assignment(&mut self, assignment: &AssignStmt) {
        for (index, target) in assignment.left.iter().enumerate() {
            let target = self.expression(target);
            let (Node::Name(name, _) | Node::Member(_, name)) = self.code.program[target] else {
                assignment
                    .right
                    .get(index)
                    .map(|value| self.expression(value));
                continue;
            };
            let value = assignment.right.get(index);
            let value = value.map_or(UNKNOWN, |value| self.labelled(name, Role::Variable, value));
            match (assignment.op, self.appended_to(name, value)) {
                (Operator::Define, _) => self.code.declare(self.code.scope, name, value),
                (_, Some(items)) => self.code.add_to(target, items),
                (Operator::AddAssign, _) => self.code.add_to(target, value),
                _ => self.code.assign(target, value),
            }
        }
    }

    /// The items of `list = append(list, items)`.
    fn appended_to(&self, list: NodeId, value: NodeId) -> Option<NodeId> {
        let program = &*self.code.program;
        let Node::Join(parts) = &program[value] else {
            return None;
        };
        let &[first, items] = &**parts else {
            return None;
        };
        let is_same = matches!(program[first], Node::Name(name, _) if name == list);
        (is_same && matches!(program[items], Node::List(_))).then_some(items)
    }
}

fn embedded_file(comment: &Comment) -> Option<&str> {
    comment.text.strip_prefix("//go:embed ").map(str::trim)
}
