//! What a language uses to add one file to the program.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{
    Class, ClassId, File, FileId, Function, FunctionId, Guard, GuardId, Label, LabelId, NULL, Node,
    NodeId, Owner, Parameter, Program, Role, Scope, ScopeId, Site, UNKNOWN,
};
use crate::Language;

const ALLOCATION_BYTES: usize = 24;

pub(crate) struct Builder<'p, 'a> {
    pub(crate) program: &'p mut Program<'a>,
    pub(crate) scope: ScopeId,
    /// Where the nodes that are added stand.
    pub(crate) offset: u32,
    file: FileId,
    top: ScopeId,
    label: Option<LabelId>,
    guard: Option<GuardId>,
    imports: Vec<(NodeId, String)>,
    /// A name can be declared after the code that changes it, so changes wait for the end of the
    /// file.
    changes: Vec<(NodeId, Change)>,
}

#[derive(Clone, Copy)]
enum Change {
    Assign(NodeId),
    Add(NodeId),
    SetMember(NodeId, NodeId),
}

/// Where the builder stood, to go back to.
#[must_use]
pub(crate) struct Position(ScopeId, Option<LabelId>, Option<GuardId>);

impl<'p, 'a> Builder<'p, 'a> {
    pub(super) fn new(
        program: &'p mut Program<'a>,
        path: &'a str,
        source: &'a str,
        language: Language,
    ) -> Self {
        let file = FileId(program.files.len() as u32);
        let top = ScopeId(program.scopes.len() as u32);
        program.scopes.push(Scope {
            parent: None,
            owner: Owner::File(file),
        });
        let first_node = NodeId(program.nodes.len() as u32);
        program.files.push(File {
            path,
            source,
            language,
            first_node,
            lines: OnceCell::new(),
            has_syntax_error: false,
            is_script: false,
            sees_reexports: false,
            exports: top,
            reexports: Vec::new(),
            uses_fastmcp: None,
        });
        Self {
            program,
            scope: top,
            file,
            top,
            offset: 0,
            label: None,
            guard: None,
            imports: Vec::new(),
            changes: Vec::new(),
        }
    }

    pub(crate) fn file(&mut self) -> &mut File<'a> {
        &mut self.program.files[self.file.0 as usize]
    }

    pub(crate) fn add(&mut self, node: Node) -> NodeId {
        if let Node::Derived(items)
        | Node::Join(items)
        | Node::List(items)
        | Node::Object(items)
        | Node::Call(_, items) = &node
        {
            self.program.heap_bytes += ALLOCATION_BYTES + size_of_val(&**items);
        }
        self.program.nodes.push(node);
        self.program.offsets.push(self.offset);
        NodeId(self.program.nodes.len() as u32 - 1)
    }

    pub(crate) fn add_site(&mut self, node: Node, offset: u32) -> NodeId {
        let is_empty = matches!(&node, Node::Object(items) if items.is_empty());
        self.offset = offset;
        let node = self.add(node);
        if !is_empty {
            let site = self.site(node);
            self.program.sites.push(site);
        }
        node
    }

    fn site(&self, node: NodeId) -> Site {
        Site {
            node,
            file: self.file,
            label: self.label,
            scope: self.scope,
            guard: self.guard,
        }
    }

    pub(crate) fn text(&mut self, text: &str) -> NodeId {
        if let Some(&known) = self.program.texts.get(text) {
            return known;
        }
        self.program.heap_bytes += text.len();
        let text: Rc<str> = text.into();
        let node = self.add(Node::Text(text.clone()));
        self.program.texts.insert(text, node);
        node
    }

    pub(crate) fn name(&mut self, name: &str) -> NodeId {
        let name = self.text(name);
        self.add(Node::Name(name, self.scope))
    }

    pub(crate) fn member(&mut self, object: NodeId, key: &str) -> NodeId {
        let key = self.text(key);
        self.add(Node::Member(object, key))
    }

    /// External until the loader finds the module among the files.
    pub(crate) fn import(&mut self, specifier: &str) -> NodeId {
        let name = self.text(specifier);
        let node = self.add(Node::External(name));
        let site = self.site(node);
        self.program.imports.push(site);
        self.imports.push((node, specifier.to_owned()));
        node
    }

    pub(crate) fn position(&self) -> Position {
        Position(self.scope, self.label, self.guard)
    }

    pub(crate) fn leave(&mut self, position: Position) {
        Position(self.scope, self.label, self.guard) = position;
    }

    pub(crate) fn enter_label(&mut self, name: NodeId, role: Role) -> Position {
        let before = self.position();
        self.program.labels.push(Label {
            name,
            role,
            outer: self.label,
        });
        self.label = Some(LabelId(self.program.labels.len() as u32 - 1));
        before
    }

    /// Starts the branch that runs if the test holds.
    pub(crate) fn enter_guard(&mut self, test: NodeId) -> Position {
        let before = self.position();
        self.program.guards.push(Guard {
            test,
            scope: self.scope,
            outer: self.guard,
        });
        self.guard = Some(GuardId(self.program.guards.len() as u32 - 1));
        before
    }

    /// The name that an anonymous function or class gets from its variable or key.
    pub(crate) fn given_name(&self) -> NodeId {
        let label = self.label.map(|label| self.program[label]);
        label
            .filter(|label| matches!(label.role, Role::Variable | Role::Key))
            .map_or(UNKNOWN, |label| label.name)
    }

    pub(crate) fn new_scope(&mut self, owner: Owner) -> ScopeId {
        self.program.scopes.push(Scope {
            parent: Some(self.scope),
            owner,
        });
        ScopeId(self.program.scopes.len() as u32 - 1)
    }

    /// The scope of this name that all files of the language have in common.
    pub(crate) fn shared_scope(&mut self, name: &str) -> ScopeId {
        let key = (self.file().language.name(), name.to_owned());
        let scopes = &mut self.program.scopes;
        *self.program.shared_scopes.entry(key).or_insert_with(|| {
            scopes.push(Scope {
                parent: None,
                owner: Owner::Block,
            });
            ScopeId(scopes.len() as u32 - 1)
        })
    }

    /// Lets this file see the names of a shared scope, behind its own.
    pub(crate) fn share_names_with(&mut self, name: &str) -> ScopeId {
        let shared = self.shared_scope(name);
        self.program.scopes[self.top.0 as usize].parent = Some(shared);
        shared
    }

    pub(crate) fn is_at_top(&self) -> bool {
        self.scope == self.top
    }

    pub(crate) fn own_module(&mut self) -> NodeId {
        self.add(Node::Module(self.file))
    }

    /// Lets a name be declared anew for the rest of the block. Past a limit it gains a further value
    /// instead, which keeps looking names up quick.
    pub(crate) fn shadow(&mut self) {
        const SCOPE_DEPTH_LIMIT: usize = 64;
        if self
            .program
            .enclosing(self.scope)
            .nth(SCOPE_DEPTH_LIMIT)
            .is_none()
        {
            self.scope = self.new_scope(Owner::Block);
        }
    }

    pub(crate) fn enter_scope(&mut self, owner: Owner) -> Position {
        let before = self.position();
        self.scope = self.new_scope(owner);
        before
    }

    /// Also returns the loop's variable.
    pub(crate) fn enter_loop(&mut self, list: NodeId) -> (NodeId, Position) {
        let before = self.enter_scope(Owner::Loop(list));
        (self.add(Node::Slot(self.scope, 0)), before)
    }

    pub(crate) fn enter_function(&mut self, name: NodeId) -> (FunctionId, Position) {
        let id = FunctionId(self.program.functions.len() as u32);
        let before = self.enter_label(name, Role::Body);
        self.scope = self.new_scope(Owner::Function(id));
        self.program.functions.push(Function {
            name,
            scope: self.scope,
            ..Function::default()
        });
        (id, before)
    }

    pub(crate) fn enter_class(
        &mut self,
        name: NodeId,
        base: Option<NodeId>,
    ) -> (ClassId, Position) {
        let id = ClassId(self.program.classes.len() as u32);
        let before = self.enter_label(name, Role::Body);
        self.scope = self.new_scope(Owner::Class(id));
        let members = self.new_scope(Owner::Block);
        self.program.classes.push(Class {
            name,
            base,
            scope: self.scope,
            members,
            ..Class::default()
        });
        (id, before)
    }

    pub(crate) fn function(&mut self, id: FunctionId) -> &mut Function {
        &mut self.program.functions[id.0 as usize]
    }

    pub(crate) fn class(&mut self, id: ClassId) -> &mut Class {
        &mut self.program.classes[id.0 as usize]
    }

    fn owners(&self) -> impl Iterator<Item = Owner> {
        self.program
            .enclosing(self.scope)
            .map(|scope| self.program[scope].owner)
    }

    fn current_function(&self) -> Option<FunctionId> {
        self.owners().find_map(|owner| {
            if let Owner::Function(function) = owner {
                Some(function)
            } else {
                None
            }
        })
    }

    pub(crate) fn current_class(&self) -> Option<ClassId> {
        self.owners().find_map(|owner| {
            if let Owner::Class(class) = owner {
                Some(class)
            } else {
                None
            }
        })
    }

    pub(crate) fn function_scope(&self) -> ScopeId {
        self.current_function()
            .map_or(self.top, |function| self.program[function].scope)
    }

    pub(crate) fn this(&mut self) -> NodeId {
        self.current_class().map_or(UNKNOWN, |class| {
            self.add(Node::Slot(self.program[class].scope, 0))
        })
    }

    /// Returns the parameter's value.
    pub(crate) fn add_parameter(&mut self, function: FunctionId, parameter: Parameter) -> NodeId {
        let function = self.function(function);
        let slot = Node::Slot(function.scope, function.parameters.len() as u32);
        function.parameters.push(parameter);
        let slot = self.add(slot);
        parameter
            .default
            .map_or(slot, |default| self.add(Node::Fallback(slot, default)))
    }

    pub(crate) fn add_return(&mut self, value: NodeId) {
        if let Some(function) = self.current_function() {
            self.function(function).returns.push(value);
        }
    }

    /// What a call of the base class's constructor calls.
    pub(crate) fn base(&self) -> NodeId {
        self.current_class()
            .and_then(|class| self.program[class].base)
            .unwrap_or(UNKNOWN)
    }

    pub(crate) fn call(&mut self, callee: NodeId, arguments: Vec<NodeId>, offset: u32) -> NodeId {
        if let Node::Member(receiver, method) = self.program[callee] {
            match (self.program.literal(method), arguments.as_slice()) {
                ("push" | "append" | "add" | "Add", _) => {
                    let items = self.add(Node::List(arguments.as_slice().into()));
                    self.add_to(receiver, items);
                }
                ("extend" | "update" | "writeString", &[items]) => self.add_to(receiver, items),
                _ => {}
            }
        }
        let call = self.add_site(Node::Call(callee, arguments.into()), offset);
        if let Some(class) = self
            .current_class()
            .filter(|&class| self.program[class].base == Some(callee))
        {
            self.class(class).super_call = Some(call);
        }
        call
    }

    /// Declares the name. `NULL` is no value: it stands for "not yet set".
    pub(crate) fn declare(&mut self, scope: ScopeId, name: NodeId, value: NodeId) {
        let values = &mut self
            .program
            .bindings
            .entry((scope, name))
            .or_default()
            .values;
        if value != NULL && values.last() != Some(&value) {
            values.reserve_exact(usize::from(values.is_empty()));
            values.push(value);
        }
    }

    /// Notes that the name's latest value was given outside any branch, and so ends the earlier ones.
    pub(crate) fn replace_earlier(&mut self, scope: ScopeId, name: NodeId) {
        let program = &mut *self.program;
        let count = program
            .bindings
            .get(&(scope, name))
            .map_or(0, |it| it.values.len());
        if count > 1 {
            let replacements = program.replacements.entry((scope, name)).or_default();
            replacements.push((NodeId(program.nodes.len() as u32), count - 1));
        }
    }

    /// Notes that a value which a name gets in a loop is still there after it.
    pub(crate) fn let_outlive_loop(&mut self, scope: ScopeId, name: &str, value: NodeId) {
        let is_loop = |&scope: &ScopeId| matches!(self.program[scope].owner, Owner::Loop(_));
        let outer = self.program.enclosing(scope).find(|it| !is_loop(it));
        if let Some(outer) = outer.filter(|&outer| outer != scope) {
            let name = self.text(name);
            self.program
                .left_by_loops
                .entry((outer, name))
                .or_default()
                .push(value);
        }
    }

    /// Assigns to a name or to a member of one.
    pub(crate) fn assign(&mut self, target: NodeId, value: NodeId) {
        let Node::Member(object, key) = self.program[target] else {
            return self.changes.push((target, Change::Assign(value)));
        };
        let site = self.site(target);
        self.program.assignments.push((site, value));
        self.changes.push((object, Change::SetMember(key, value)));
    }

    pub(crate) fn add_to(&mut self, target: NodeId, value: NodeId) {
        self.changes.push((target, Change::Add(value)));
    }

    /// An object of all the members that the function just lowered sets on a name of its own.
    pub(crate) fn members_set_on_parameter(&mut self, function: FunctionId) -> NodeId {
        let scope = self.program[function].scope;
        let mut fields = Vec::new();
        while let Some(&(target, Change::SetMember(key, value))) = self.changes.last()
            && matches!(self.program[target], Node::Name(_, used_in) if used_in == scope)
        {
            self.changes.pop();
            fields.push(self.add(Node::Field(key, value)));
        }
        self.add(Node::Object(fields.into_iter().rev().collect()))
    }

    /// Applies the changes, and returns the file's imports.
    pub(crate) fn finish(mut self) -> Vec<(NodeId, String)> {
        let (assignments, others): (Vec<_>, Vec<_>) = std::mem::take(&mut self.changes)
            .into_iter()
            .partition(|(_, change)| matches!(change, Change::Assign(_)));
        for (target, change) in assignments.into_iter().chain(others) {
            self.apply(target, change);
        }
        self.imports
    }

    fn apply(&mut self, target: NodeId, change: Change) {
        if let Change::SetMember(key, value) = change {
            match self.program[self.sole_value(target)] {
                Node::Class(class) => return self.declare(self.program[class].members, key, value),
                Node::Slot(scope, _) => {
                    if let Owner::Class(class) = self.program[scope].owner {
                        return self.declare(self.program[class].members, key, value);
                    }
                }
                Node::Function(function) if self.program.literal(key) == "__doc__" => {
                    let earlier = self.program[function].docstring.unwrap_or(NULL);
                    let either = self.add(Node::Choice {
                        test: UNKNOWN,
                        then: earlier,
                        otherwise: value,
                    });
                    return self.function(function).docstring = Some(either);
                }
                _ => {}
            }
        }
        let Node::Name(name, used_in) = self.program[target] else {
            return;
        };
        let scope = self
            .program
            .lookup(name, used_in)
            .map_or(self.top, |(scope, _)| scope);
        let addition = match change {
            Change::Assign(value) => return self.declare(scope, name, value),
            Change::Add(value) => value,
            Change::SetMember(key, value) => {
                let field = self.add(Node::Field(key, value));
                self.add(Node::Object([field].into()))
            }
        };
        self.program
            .bindings
            .entry((scope, name))
            .or_default()
            .additions
            .push(addition);
    }

    fn sole_value(&self, target: NodeId) -> NodeId {
        let Node::Name(name, scope) = self.program[target] else {
            return target;
        };
        match self
            .program
            .lookup(name, scope)
            .map(|(_, binding)| binding.values.as_slice())
        {
            Some(&[value]) => value,
            _ => target,
        }
    }
}
