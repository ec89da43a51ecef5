//! One small form for every language: the expressions that can make a tool's definition, and the
//! names between them.
//!
//! Control flow is gone, but for the tests that guard each site. A name has all the values that are ever assigned to it, and a function all
//! that it returns.

mod builder;
mod load;
mod places;
mod relevance;
mod shorthands;

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::ops::Index;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::Language;
use crate::files::{Files, Lines};
pub(crate) use builder::Builder;
pub(crate) use load::{Root, load, load_script};

macro_rules! ids {
    ($($id:ident => $table:ident: $item:ty,)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub(crate) struct $id(pub(crate) u32);

        impl<'a> Index<$id> for Program<'a> {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$table[id.0 as usize]
            }
        }
    )*};
}

ids! {
    NodeId => nodes: Node,
    ScopeId => scopes: Scope,
    FunctionId => functions: Function,
    ClassId => classes: Class,
    LabelId => labels: Label,
    GuardId => guards: Guard,
    FileId => files: File<'a>,
}

/// Every program starts with these two nodes.
pub(crate) const UNKNOWN: NodeId = NodeId(0);
pub(crate) const NULL: NodeId = NodeId(1);

#[derive(Debug)]
pub(crate) enum Unreadable {
    Syntax,
    TooDeep,
}

/// Equal texts share one node, so names and keys are `Text` nodes too.
#[derive(Debug)]
pub(crate) enum Node {
    Unknown,
    Null,
    Bool(bool),
    Number(f64),
    Text(Rc<str>),
    Name(NodeId, ScopeId),
    /// A parameter, a loop's variable or `this`: what the owner of the scope supplies at this
    /// position.
    Slot(ScopeId, u32),
    /// Operands of `+`, or the parts of a template.
    Join(Box<[NodeId]>),
    List(Box<[NodeId]>),
    /// A list comprehension: its loop and its element.
    Each(ScopeId, NodeId),
    /// Its items are `Field` and `Spread`.
    Object(Box<[NodeId]>),
    /// A key and a value; in a call, a keyword argument.
    Field(NodeId, NodeId),
    Spread(NodeId),
    Member(NodeId, NodeId),
    /// Also `new`, and a decorator or an attribute applied to its function.
    Call(NodeId, Box<[NodeId]>),
    Choice {
        test: NodeId,
        then: NodeId,
        otherwise: NodeId,
    },
    Or(NodeId, NodeId),
    And(NodeId, NodeId),
    /// `??`, and a default value.
    Fallback(NodeId, NodeId),
    Not(NodeId),
    Equal(NodeId, NodeId),
    /// Some value that is computed from these, in a way that is not followed.
    Derived(Box<[NodeId]>),
    Function(FunctionId),
    Class(ClassId),
    Module(FileId),
    /// A module that is not among the files, by its specifier.
    External(NodeId),
}

#[derive(Debug)]
pub(crate) struct Scope {
    pub(crate) parent: Option<ScopeId>,
    pub(crate) owner: Owner,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Owner {
    Block,
    File(FileId),
    Function(FunctionId),
    Class(ClassId),
    /// A loop over this list.
    Loop(NodeId),
}

#[derive(Debug, Default)]
pub(crate) struct Binding {
    pub(crate) values: Vec<NodeId>,
    /// What `+=`, `push` or setting a property may add.
    pub(crate) additions: Vec<NodeId>,
}

#[derive(Debug, Default)]
pub(crate) struct Function {
    pub(crate) name: NodeId,
    pub(crate) scope: ScopeId,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) returns: Vec<NodeId>,
    pub(crate) docstring: Option<NodeId>,
    /// The function whose name and docstring `functools.wraps` gives it.
    pub(crate) wraps: Option<NodeId>,
}

/// A parameter, or a field of a class or a struct.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Parameter {
    pub(crate) name: NodeId,
    pub(crate) takes: Takes,
    pub(crate) annotation: Option<NodeId>,
    pub(crate) default: Option<NodeId>,
    pub(crate) description: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Takes {
    #[default]
    One,
    OtherArguments,
    OtherKeywords,
}

#[derive(Debug, Default)]
pub(crate) struct Class {
    pub(crate) name: NodeId,
    /// The scope whose slot is `this`.
    pub(crate) scope: ScopeId,
    pub(crate) members: ScopeId,
    pub(crate) fields: Vec<Parameter>,
    pub(crate) base: Option<NodeId>,
    pub(crate) constructor: Option<FunctionId>,
    pub(crate) super_call: Option<NodeId>,
    pub(crate) docstring: Option<NodeId>,
}

#[derive(Debug)]
pub(crate) struct File<'a> {
    pub(crate) path: &'a str,
    pub(crate) source: &'a str,
    pub(crate) language: Language,
    first_node: NodeId,
    lines: OnceCell<Lines>,
    pub(crate) has_syntax_error: bool,
    /// Whether it serves building or releasing, and no entry point leads to it.
    pub(crate) is_script: bool,
    pub(crate) exports: ScopeId,
    /// Modules or objects whose members it exports as well.
    pub(crate) reexports: Vec<NodeId>,
    /// Whether its own code can use those members too, as after Python's `import *`.
    pub(crate) sees_reexports: bool,
    /// Whether it imports the `fastmcp` package (true) or the SDK's server (false).
    pub(crate) uses_fastmcp: Option<bool>,
}

/// An object, a call or a class: a place that may define a tool.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub(crate) node: NodeId,
    pub(crate) file: FileId,
    pub(crate) label: Option<LabelId>,
    pub(crate) scope: ScopeId,
    pub(crate) guard: Option<GuardId>,
}

/// The test of a branch that a site stands in, from the inside out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guard {
    pub(crate) test: NodeId,
    scope: ScopeId,
    pub(crate) outer: Option<GuardId>,
}

/// What the code around a site calls it, from the inside out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    pub(crate) name: NodeId,
    pub(crate) role: Role,
    pub(crate) outer: Option<LabelId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Key,
    Variable,
    FirstArgument,
    LaterArgument,
    /// The type of an object, as in `Tool { … }`.
    Type,
    Element,
    Body,
}

impl Role {
    pub(crate) fn of_argument(index: usize) -> Self {
        if index == 0 {
            Self::FirstArgument
        } else {
            Self::LaterArgument
        }
    }
}

pub(crate) struct Program<'a> {
    nodes: Vec<Node>,
    /// Where each node stands in its file.
    offsets: Vec<u32>,
    scopes: Vec<Scope>,
    functions: Vec<Function>,
    classes: Vec<Class>,
    labels: Vec<Label>,
    guards: Vec<Guard>,
    guards_by_scope: OnceCell<FxHashMap<ScopeId, Vec<NodeId>>>,
    files: Vec<File<'a>>,
    texts: HashMap<Rc<str>, NodeId>,
    bindings: FxHashMap<(ScopeId, NodeId), Binding>,
    /// Where a name is surely given another value: the first node after that, and the value's index.
    replacements: FxHashMap<(ScopeId, NodeId), Vec<(NodeId, usize)>>,
    /// The values that Python's loops leave in the scope around them.
    left_by_loops: FxHashMap<(ScopeId, NodeId), Vec<NodeId>>,
    /// The scopes that several files add to, such as a Go package, by language and name.
    shared_scopes: HashMap<(&'static str, String), ScopeId>,
    /// The size of the texts and of the nodes' lists.
    heap_bytes: usize,
    pub(crate) sites: Vec<Site>,
    /// Each place that imports a module.
    pub(crate) imports: Vec<Site>,
    /// Each member that is set, and its value.
    pub(crate) assignments: Vec<(Site, NodeId)>,
    /// The files that the server starts in. Where no manifest names them, any may be one.
    pub(crate) entry_points: Vec<FileId>,
    /// The files that those import, and that there was no room to parse.
    pub(crate) too_large: Vec<&'a str>,
    /// Each module that is not among the files, and the first file that imports it.
    pub(crate) external_imports: BTreeMap<String, FileId>,
    /// All the files, lowered or not.
    pub(crate) shipped: &'a Files,
}

impl<'a> Program<'a> {
    fn new(shipped: &'a Files) -> Self {
        Self {
            nodes: vec![Node::Unknown, Node::Null],
            offsets: vec![0, 0],
            scopes: Vec::new(),
            functions: Vec::new(),
            classes: Vec::new(),
            labels: Vec::new(),
            guards: Vec::new(),
            guards_by_scope: OnceCell::new(),
            files: Vec::new(),
            texts: HashMap::new(),
            bindings: FxHashMap::default(),
            replacements: FxHashMap::default(),
            left_by_loops: FxHashMap::default(),
            shared_scopes: HashMap::new(),
            heap_bytes: 0,
            sites: Vec::new(),
            imports: Vec::new(),
            assignments: Vec::new(),
            entry_points: Vec::new(),
            too_large: Vec::new(),
            external_imports: BTreeMap::new(),
            shipped,
        }
    }

    /// Roughly what it takes in memory.
    fn bytes(&self) -> u64 {
        /// A table's entry, and the smallest allocation that it points to.
        const ENTRY_BYTES: usize = 112;
        let tables = [
            size_of_val(&*self.nodes),
            size_of_val(&*self.scopes),
            size_of_val(&*self.functions),
            size_of_val(&*self.classes),
            size_of_val(&*self.labels),
            size_of_val(&*self.sites),
            size_of_val(&*self.offsets),
            size_of_val(&*self.guards),
            size_of_val(&*self.assignments),
            (self.bindings.len() + self.texts.len() + self.functions.len()) * ENTRY_BYTES,
            self.heap_bytes,
        ];
        // Tables grow by doubling, and the allocator keeps what it is given back.
        const SLACK_PERCENT: u64 = 145;
        tables.iter().sum::<usize>() as u64 * SLACK_PERCENT / 100
    }

    /// The value of the first of these keys among the items of an object or a call.
    pub(crate) fn field_among(&self, items: &[NodeId], keys: &[&str]) -> Option<NodeId> {
        items.iter().find_map(|&item| match self[item] {
            Node::Field(key, value) if keys.contains(&self.literal(key)) => Some(value),
            _ => None,
        })
    }

    pub(crate) fn bindings(&self) -> impl Iterator<Item = (ScopeId, &str, &Binding)> {
        let bindings = self.bindings.iter();
        bindings.map(|(&(scope, name), binding)| (scope, self.literal(name), binding))
    }

    pub(crate) fn functions(&self) -> impl Iterator<Item = (FunctionId, &Function)> {
        (0..).map(FunctionId).zip(&self.functions)
    }

    pub(crate) fn source_size(&self) -> usize {
        self.files.iter().map(|file| file.source.len()).sum()
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &File<'a>> {
        self.files.iter()
    }

    /// Whether any code reads or sets a member of one of these names.
    pub(crate) fn touches_member(&self, names: &[&str]) -> bool {
        let names: Vec<_> = names
            .iter()
            .filter_map(|name| self.text_node(name))
            .collect();
        let touches = |node: &Node| matches!(node, Node::Member(_, key) if names.contains(key));
        !names.is_empty() && self.nodes.iter().any(touches)
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.texts.keys().map(|text| &**text)
    }

    pub(crate) fn text_node(&self, text: &str) -> Option<NodeId> {
        self.texts.get(text).copied()
    }

    /// The text of a `Text` node, and nothing for any other.
    pub(crate) fn literal(&self, id: NodeId) -> &str {
        if let Node::Text(text) = &self[id] {
            text
        } else {
            ""
        }
    }

    /// The last name in an expression: `tool` for `server.tool`.
    pub(crate) fn last_name(&self, id: NodeId) -> &str {
        match self[id] {
            Node::Name(name, _) | Node::Member(_, name) => self.literal(name),
            _ => self.literal(id),
        }
    }

    /// The scope, then those around it.
    pub(crate) fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    pub(crate) fn lookup(&self, name: NodeId, scope: ScopeId) -> Option<(ScopeId, &Binding)> {
        self.enclosing(scope)
            .find_map(|scope| Some((scope, self.bindings.get(&(scope, name))?)))
    }

    /// A binding in exactly this scope, such as a class's member or a module's export.
    pub(crate) fn member(&self, scope: ScopeId, name: &str) -> Option<(NodeId, &Binding)> {
        let name = self.text_node(name)?;
        Some((name, self.bindings.get(&(scope, name))?))
    }

    pub(crate) fn file_of(&self, scope: ScopeId) -> Option<FileId> {
        self.enclosing(scope).find_map(|scope| {
            if let Owner::File(file) = self[scope].owner {
                Some(file)
            } else {
                None
            }
        })
    }
}
