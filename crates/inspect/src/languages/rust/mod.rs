//! Lowers Rust. This file has the items.
//!
//! Every item is visible in every file, behind that file's own names. That spares following the
//! module tree, of which a repository read from source may have only a part.

mod attributes;
mod effects;
mod expressions;
mod macros;

use mcp_vet_engine::facts::CapabilityId::{Network, RunsCommands, WritesFiles};
use proc_macro2::Span;
use syn::{
    Attribute, Block, Expr, FnArg, GenericArgument, Ident, ImplItem, Item, ItemImpl, ItemStruct,
    PathArguments, Signature, Type, UseTree,
};

use super::{Language, Style, ToolAttribute, brackets};
use crate::files::paths;
use crate::program::{Builder, Node, NodeId, Owner, Parameter, Role, ScopeId, UNKNOWN, Unreadable};

/// Rust.
pub const RUST: Language = Language {
    name: "rust",
    lower,
    find_import: |_, _, _| None,
    styles: &[
        Style::Attribute(&[
            ToolAttribute::tool("tool"),
            ToolAttribute::tool("mcp_tool"),
            ToolAttribute::offer("prompt"),
        ]),
        Style::Builder,
        Style::Arguments,
        Style::Fields,
    ],
    effects: &effects::EFFECTS,
    apis: &[
        (RunsCommands, r"^(std|tokio|async_std)\.process\.Command$"),
        (
            WritesFiles,
            r"^(std|tokio|async_std)\.fs\.(write|copy|rename|(create|remove)_\w+)$",
        ),
        (
            WritesFiles,
            r"^(std|tokio|async_std)\.fs\.(File\.create\w*|set_permissions)$",
        ),
        (
            WritesFiles,
            r"\.fs\.OpenOptions\(\).*\.(write|append|create\w*)$",
        ),
        (
            Network,
            r"^(reqwest(\.blocking)?\.(get|Client\w*(\.\w+)?)|ureq\.\w+)$",
        ),
        (
            Network,
            r"^(std|tokio)\.net\.TcpStream\.connect$|^tokio_tungstenite\.connect\w+$",
        ),
    ],
    api_words: r"process::|fs::|reqwest|ureq|TcpStream|tungstenite",
};

fn lower(code: &mut Builder) -> Result<(), Unreadable> {
    let (path, source) = (code.file().path, code.file().source);
    if brackets::is_too_deep(source, brackets::Ending::Semicolon) {
        return Err(Unreadable::TooDeep);
    }
    let everywhere = code.share_names_with("");
    let module = code.own_module();
    code.declare_name(everywhere, &module_name(path), module);
    let result = syn::parse_file(source).map(|file| {
        let mut lowering = Lowering {
            code,
            everywhere,
            depth: 0,
        };
        file.items.iter().for_each(|item| lowering.item(item));
    });
    // Otherwise every source stays in memory, for the sake of its positions.
    proc_macro2::extra::invalidate_current_thread_spans();
    result.map_err(|_| Unreadable::Syntax)
}

fn module_name(path: &str) -> String {
    let folder = ["/mod.rs", "/src/lib.rs", ".rs"].iter();
    let stem = folder.filter_map(|ending| path.strip_suffix(ending)).next();
    paths::split(stem.unwrap_or(path)).1.replace('-', "_")
}

fn offset(span: Span) -> u32 {
    span.byte_range().start as u32
}

struct Lowering<'l, 'p, 's> {
    code: &'l mut Builder<'p, 's>,
    everywhere: ScopeId,
    /// How many macros the code is inside. Each one parses all that it holds again.
    depth: u32,
}

impl Lowering<'_, '_, '_> {
    fn item(&mut self, item: &Item) {
        match item {
            Item::Use(import) => self.import(&import.tree, &mut Vec::new()),
            Item::Const(constant) => self.constant(&constant.ident, &constant.expr),
            Item::Static(constant) => self.constant(&constant.ident, &constant.expr),
            Item::Struct(structure) => self.structure(structure),
            Item::Impl(block) if !attributes::is_test(&block.attrs) => self.implementation(block),
            Item::Fn(function) if !attributes::is_test(&function.attrs) => {
                let value = self.function(&function.attrs, &function.sig, &function.block);
                self.declare(&function.sig.ident, value);
            }
            Item::Mod(module) if !attributes::is_test(&module.attrs) => {
                if let Some((_, items)) = &module.content {
                    let file = self.code.own_module();
                    self.declare(&module.ident, file);
                    items.iter().for_each(|item| self.item(item));
                } else {
                    let file = self
                        .code
                        .name_in(self.everywhere, &module.ident.to_string());
                    self.code
                        .declare_name(self.code.scope, &module.ident.to_string(), file);
                }
            }
            _ => {}
        }
    }

    fn declare(&mut self, name: &Ident, value: NodeId) {
        let name = self.code.text(&name.to_string());
        self.code.declare(self.code.scope, name, value);
        if self.code.is_at_top() {
            self.code.declare(self.everywhere, name, value);
        }
    }

    fn constant(&mut self, name: &Ident, value: &Expr) {
        let label = self.code.text(&name.to_string());
        let value = self.labelled(label, Role::Variable, value);
        self.declare(name, value);
    }

    fn import(&mut self, tree: &UseTree, path: &mut Vec<String>) {
        let (name, alias) = match tree {
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.import(it, path));
            }
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                self.import(&step.tree, path);
                return drop(path.pop());
            }
            UseTree::Glob(_) => {
                let module = self.path_from(self.everywhere, path);
                return self.code.file().reexports.push(module);
            }
        };
        let mut path = path.clone();
        path.extend((name != "self").then(|| name.to_string()));
        if let Some(alias) = alias.or(path.last().cloned()) {
            let value = self.path_from(self.everywhere, &path);
            self.code.declare_name(self.code.scope, &alias, value);
        }
    }

    /// A path such as `tools::ABOUT` is a member of a name.
    fn path_from(&mut self, scope: ScopeId, path: &[String]) -> NodeId {
        let is_relative = |part: &&String| ["crate", "super", "self"].contains(&part.as_str());
        let mut parts = path.iter().skip_while(is_relative);
        let Some(first) = parts.next().or(path.last()) else {
            return UNKNOWN;
        };
        let root = self.code.name_in(scope, first);
        parts.fold(root, |object, part| self.code.member(object, part))
    }

    fn members_of(&mut self, type_name: &str) -> ScopeId {
        self.code.shared_scope(&format!(":{type_name}"))
    }

    fn structure(&mut self, structure: &ItemStruct) {
        let mut fields = Vec::new();
        for field in &structure.fields {
            let Some(name) = &field.ident else { continue };
            fields.push(self.parameter(&name.to_string(), &field.attrs, &field.ty));
        }
        let name = structure.ident.to_string();
        let (members, name) = (self.members_of(&name), self.code.text(&name));
        let (id, before) = self.code.enter_class(name, None);
        self.code.class(id).members = members;
        self.code.class(id).fields = fields;
        self.code.class(id).docstring = self.documentation(&structure.attrs);
        self.code.leave(before);
        let class = self
            .code
            .add_site(Node::Class(id), offset(structure.ident.span()));
        self.apply_attributes(&structure.attrs, class, Some(class));
        self.declare(&structure.ident, class);
    }

    fn parameter(&mut self, name: &str, attributes: &[Attribute], kind: &Type) -> Parameter {
        Parameter {
            name: self.code.text(name),
            annotation: Some(self.annotation(kind)),
            description: self.description(attributes),
            ..Parameter::default()
        }
    }

    fn implementation(&mut self, block: &ItemImpl) {
        let type_name = type_name(&block.self_ty);
        let (members, own_type) = (self.members_of(&type_name), self.code.name(&type_name));
        let before = self.code.enter_scope(Owner::Block);
        for alias in ["Self", "self"] {
            self.code.declare_name(self.code.scope, alias, own_type);
        }
        // As poem-mcpserver marks them.
        let are_all_tools = block.attrs.iter().any(|it| it.path().is_ident("Tools"));
        for item in &block.items {
            let (name, value) = match item {
                ImplItem::Const(constant) => (&constant.ident, self.expression(&constant.expr)),
                ImplItem::Fn(method) => {
                    let function = self.function(&method.attrs, &method.sig, &method.block);
                    if are_all_tools {
                        let start = offset(method.sig.ident.span());
                        self.code
                            .apply_attribute("tool", Vec::new(), function, start);
                    }
                    (&method.sig.ident, function)
                }
                _ => continue,
            };
            self.code.declare_name(members, &name.to_string(), value);
        }
        self.code.leave(before);
        self.implemented_trait(block, members);
    }

    /// A trait is like a base class: its name can tell that the type is a tool.
    fn implemented_trait(&mut self, block: &ItemImpl, members: ScopeId) {
        let Some((path, _)) = &block.trait_ else {
            return;
        };
        let (name, base) = (
            self.code.text(&type_name(&block.self_ty)),
            last_segment(path),
        );
        let describes_itself = |item: &ImplItem| matches!(item, ImplItem::Const(constant) if constant.ident.to_string().ends_with("DESCRIPTION"));
        if base.contains("Tool") || block.items.iter().any(describes_itself) {
            let base = self.code.name(&base);
            let (id, before) = self.code.enter_class(name, Some(base));
            self.code.class(id).members = members;
            self.code.leave(before);
            self.code
                .add_site(Node::Class(id), offset(block.impl_token.span));
        }
    }

    fn function(
        &mut self,
        attributes: &[Attribute],
        signature: &Signature,
        body: &Block,
    ) -> NodeId {
        let name = self.code.text(&signature.ident.to_string());
        let (id, before) = self.code.enter_function(name);
        let mut input = None;
        for parameter in &signature.inputs {
            let FnArg::Typed(typed) = parameter else {
                continue;
            };
            let name = expressions::bound_name(&typed.pat).unwrap_or_default();
            let parameter = self.parameter(&name, &typed.attrs, &typed.ty);
            if type_name(&typed.ty) == "Parameters" || attributes::is_aggregate(&typed.attrs) {
                input = parameter.annotation;
            }
            let value = self.code.add_parameter(id, parameter);
            self.bind(&typed.pat, value);
        }
        self.code.function(id).docstring = self.documentation(attributes);
        let result = self.block(body);
        self.code.add_return(result);
        self.code.leave(before);
        let function = self.code.add(Node::Function(id));
        self.apply_attributes(attributes, function, input);
        function
    }

    /// Wrappers such as `Option<T>` and `Parameters<T>` stand for what they hold.
    fn annotation(&mut self, kind: &Type) -> NodeId {
        let path = match kind {
            Type::Reference(reference) => return self.annotation(&reference.elem),
            Type::Path(kind) => &kind.path,
            _ => return UNKNOWN,
        };
        let held = path.segments.last().and_then(|last| {
            let PathArguments::AngleBracketed(generic) = &last.arguments else {
                return None;
            };
            match generic.args.last()? {
                GenericArgument::Type(held) => Some(self.annotation(held)),
                _ => None,
            }
        });
        match (type_name(kind).as_str(), held) {
            ("Vec" | "HashSet" | "BTreeSet", Some(element)) => self.code.list_type(element),
            ("HashMap" | "BTreeMap" | "Map", _) => self.code.name("dict"),
            (_, Some(held)) => held,
            (_, None) => self.path(path),
        }
    }
}

fn type_name(kind: &Type) -> String {
    match kind {
        Type::Path(kind) => last_segment(&kind.path),
        _ => String::new(),
    }
}

fn last_segment(path: &syn::Path) -> String {
    let last = path.segments.last();
    last.map(|last| last.ident.to_string()).unwrap_or_default()
}
