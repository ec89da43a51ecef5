//! Imports and exports: ES modules, CommonJS, and the helpers that compilers and bundlers write for
//! them.

use oxc_ast::ast::{
    CallExpression, Declaration, ExportDefaultDeclarationKind, Expression,
    ImportDeclarationSpecifier, ModuleDeclaration,
};
use oxc_ast_visit::Visit;

use super::Lowering;
use crate::files::{Files, paths};
use crate::program::{NULL, Node, NodeId, UNKNOWN};

/// Helpers that hand a module back as it is.
const INTEROP: &[&str] = &[
    "__toESM",
    "__toCommonJS",
    "__importDefault",
    "__importStar",
    "_interopRequireDefault",
    "_interopRequireWildcard",
];

const ENDINGS: &[&str] = &[
    "",
    ".js",
    ".json",
    ".ts",
    ".tsx",
    ".mjs",
    ".cjs",
    "/index.js",
    "/index.ts",
];

pub(super) fn find_import<'f>(
    files: &'f Files,
    importer: &str,
    specifier: &str,
) -> Option<&'f str> {
    let folder = paths::split(importer).0;
    if specifier.starts_with('.') {
        return find_module(files, &format!("{folder}/{specifier}"));
    }
    // In source, these stand for the project's root or its `src` by a wide convention.
    let (_, below_root) = specifier
        .split_once('/')
        .filter(|(alias, _)| ["@", "~", "#"].contains(alias))?;
    paths::ancestors(folder).find_map(|root| {
        find_module(files, &format!("{root}/src/{below_root}"))
            .or_else(|| find_module(files, &format!("{root}/{below_root}")))
    })
}

fn find_module<'f>(files: &'f Files, path: &str) -> Option<&'f str> {
    let path = paths::normalize(path);
    let with_ending = ENDINGS.iter().map(|ending| format!("{path}{ending}"));
    // TypeScript imports a file by the name that it has once it is compiled.
    let uncompiled = path.strip_suffix("js").map(|stem| format!("{stem}ts"));
    files.first_of(with_ending.chain(uncompiled))
}

impl Lowering<'_, '_, '_> {
    pub(super) fn module_declaration(&mut self, declaration: &ModuleDeclaration) {
        match declaration {
            ModuleDeclaration::ImportDeclaration(import) if import.import_kind.is_value() => {
                let module = self.code.import(&import.source.value);
                for specifier in import.specifiers.iter().flatten() {
                    let value = match specifier {
                        ImportDeclarationSpecifier::ImportSpecifier(named) => {
                            self.code.member(module, &named.imported.name())
                        }
                        ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                            self.code.member(module, "default")
                        }
                        ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => module,
                    };
                    self.declare(&specifier.local().name, value);
                }
            }
            ModuleDeclaration::ExportAllDeclaration(export) => {
                let module = self.code.import(&export.source.value);
                match &export.exported {
                    Some(name) => self.export(&name.name(), module),
                    None => self.code.file().reexports.push(module),
                }
            }
            ModuleDeclaration::ExportFromDeclaration(export) => {
                let module = self.code.import(&export.source.value);
                for specifier in &export.specifiers {
                    let value = self.code.member(module, &specifier.local.name());
                    self.export(&specifier.exported.name(), value);
                }
            }
            ModuleDeclaration::ExportNamedDeclaration(export) => {
                for specifier in &export.specifiers {
                    let value = self.code.name(&specifier.local.name());
                    self.export(&specifier.exported.name(), value);
                }
            }
            ModuleDeclaration::ExportDeclaration(export) => {
                self.export_declaration(&export.declaration)
            }
            ModuleDeclaration::ExportDefaultDeclaration(export) => {
                let value = match &export.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                        self.declare_function(function)
                    }
                    ExportDefaultDeclarationKind::ClassDeclaration(class) => {
                        self.declare_class(class)
                    }
                    other => other
                        .as_expression()
                        .map_or(UNKNOWN, |value| self.expression(value)),
                };
                self.export("default", value);
            }
            ModuleDeclaration::TSExportAssignment(export) => {
                let value = self.expression(&export.expression);
                self.export_whole(value);
            }
            _ => {}
        }
    }

    fn export_declaration(&mut self, declaration: &Declaration) {
        let mut names: Vec<_> = declaration.id().into_iter().collect();
        match declaration {
            Declaration::FunctionDeclaration(function) => drop(self.declare_function(function)),
            Declaration::ClassDeclaration(class) => drop(self.declare_class(class)),
            Declaration::VariableDeclaration(variables) => {
                self.visit_variable_declaration(variables);
                names.extend(
                    variables
                        .declarations
                        .iter()
                        .flat_map(|declarator| declarator.id.get_binding_identifiers()),
                );
            }
            Declaration::TSTypeAliasDeclaration(_) | Declaration::TSInterfaceDeclaration(_) => {
                return;
            }
            _ => self.visit_declaration(declaration),
        }
        for identifier in names {
            let value = self.code.name(&identifier.name);
            self.export(&identifier.name, value);
        }
    }

    fn export(&mut self, name: &str, value: NodeId) {
        let (name, exports) = (self.code.text(name), self.code.file().exports);
        self.code.declare(exports, name, value);
    }

    fn export_whole(&mut self, value: NodeId) {
        self.export("default", value);
        self.code.file().reexports.push(value);
    }

    /// Nothing if the specifier is computed, or is itself the module's code.
    pub(super) fn import(&mut self, specifier: NodeId) -> Option<NodeId> {
        let specifier = self.code.program.literal(specifier).to_owned();
        let is_name = !specifier.is_empty() && !specifier.starts_with("data:");
        is_name.then(|| self.code.import(&specifier))
    }

    fn is_exports(&self, node: NodeId) -> bool {
        self.code.program.last_name(node) == "exports"
            && !matches!(self.code.program[node], Node::Text(_))
    }

    /// `exports.name`, as a name in the scope of the file's exports.
    pub(super) fn exported(&mut self, object: NodeId, key: NodeId) -> Option<NodeId> {
        let exports = self.code.file().exports;
        (self.is_exports(object) && !self.code.program.literal(key).is_empty())
            .then(|| self.code.add(Node::Name(key, exports)))
    }

    /// Whether the target was `module.exports` or one of its members.
    pub(super) fn assign_export(&mut self, target: NodeId, value: NodeId) -> bool {
        let exports = self.code.file().exports;
        match self.code.program[target] {
            Node::Name(name, scope) if scope == exports => self.code.declare(exports, name, value),
            Node::Member(..) if self.is_exports(target) => self.export_whole(value),
            _ => return false,
        }
        true
    }

    /// The value of a call that only serves the module system.
    pub(super) fn module_call(&mut self, callee: NodeId, arguments: &[NodeId]) -> Option<NodeId> {
        match (self.code.program.last_name(callee), arguments) {
            ("require" | "__require", &[specifier]) => return self.import(specifier),
            (helper, &[module, ..]) if INTEROP.contains(&helper) => return Some(module),
            ("__exportStar", &[module, _]) => self.code.file().reexports.push(module),
            ("__publicField" | "_defineProperty", &[object, key, value]) => {
                self.set(object, key, value)
            }
            ("defineProperty", &[object, key, descriptor]) => {
                for (kind, value) in self.fields(descriptor) {
                    let value = match self.code.program.literal(kind) {
                        "get" => self.getter(value),
                        "value" => value,
                        _ => continue,
                    };
                    self.set(object, key, value);
                }
            }
            ("__export", &[object, getters]) => {
                for (key, function) in self.fields(getters) {
                    let value = self.getter(function);
                    self.set(object, key, value);
                }
            }
            _ => return None,
        }
        Some(UNKNOWN)
    }

    fn set(&mut self, object: NodeId, key: NodeId, value: NodeId) {
        let target = self
            .exported(object, key)
            .unwrap_or_else(|| self.code.add(Node::Member(object, key)));
        if !self.assign_export(target, value) {
            self.code.assign(target, value);
        }
    }

    fn fields(&self, object: NodeId) -> Vec<(NodeId, NodeId)> {
        let program = &*self.code.program;
        let Node::Object(items) = &program[object] else {
            return Vec::new();
        };
        items
            .iter()
            .filter_map(|&item| {
                if let Node::Field(key, value) = program[item] {
                    Some((key, value))
                } else {
                    None
                }
            })
            .collect()
    }

    /// TypeScript compiles an enum to `(function (E) { E["A"] = "a"; })(E || (E = {}))`.
    pub(super) fn compiled_enum(
        &mut self,
        callee: NodeId,
        call: &CallExpression,
    ) -> Option<NodeId> {
        let Node::Function(function) = self.code.program[callee] else {
            return None;
        };
        let [argument] = call.arguments.as_slice() else {
            return None;
        };
        let mut argument = argument.as_expression()?;
        let mut targets = Vec::new();
        if let Expression::AssignmentExpression(outer) = argument {
            targets.extend(
                outer
                    .left
                    .get_identifier_name()
                    .map(|name| self.code.name(name)),
            );
            argument = &outer.right;
        }
        let Expression::LogicalExpression(either) = argument else {
            return None;
        };
        let is_fresh = matches!(
            either.right,
            Expression::AssignmentExpression(_) | Expression::ObjectExpression(_)
        );
        if !is_fresh {
            return None;
        }
        targets.push(self.expression(&either.left));
        if let Expression::AssignmentExpression(inner) = &either.right {
            let member = inner.left.as_member_expression();
            if let Some(name) = member
                .filter(|member| member.object().is_specific_id("exports"))
                .and_then(|member| member.static_property_name())
            {
                let value = targets.last().copied().unwrap_or(NULL);
                self.export(name, value);
            }
        }
        let object = self.code.members_set_on_parameter(function);
        for target in targets {
            if !self.assign_export(target, object) {
                self.code.assign(target, object);
            }
        }
        Some(object)
    }
}
