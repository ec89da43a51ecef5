//! Resolves an expression to the values that it may have, on demand.
//!
//! Results are remembered, a cycle adds nothing, and each question has an allowance of steps, so the
//! work grows with the number of questions alone.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::graph::CallGraph;
use super::value::{Context, Entrance, Frame, Library, Step, Value};
use crate::languages::effects::Effects;
use crate::program::{Binding, FunctionId, Node, NodeId, Owner, Program, ScopeId};

/// How many references deep resolving goes. It keeps the stack small.
const DEPTH_LIMIT: u32 = 80;
/// How many values an expression may have. A list of paths to read is seldom longer.
pub(super) const OPTION_LIMIT: usize = 48;
/// A longer way is a chain of methods, of which the last one says enough.
const NAME_LIMIT: usize = 120;
/// A chain can be any length, and each link would walk all of it. Past this its start is dropped.
const WAY_LIMIT: u32 = 40;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Question {
    Binding(ScopeId, NodeId),
    /// A binding from this value on.
    Assignment(ScopeId, NodeId, NodeId),
    Parameter(ScopeId, u32),
    Result(NodeId),
}

#[derive(Clone, Default)]
struct Remembered {
    values: Vec<Value>,
    depends_on_callers: bool,
}

pub(super) struct Tracer<'p> {
    pub(super) program: &'p Program<'p>,
    pub(super) graph: CallGraph,
    /// Whether an answer would be sharper, or fuller, if more were known of a function's callers.
    pub(super) depends_on_callers: bool,
    /// The values that stand behind the placeholders in spelled texts.
    pub(super) holes: indexmap::IndexMap<NodeId, Value>,
    /// Otherwise a decoded text is a placeholder, like any other value that is computed.
    pub(super) spells_decoded: bool,
    pub(super) call_depth: u32,
    frames: Vec<Frame>,
    contexts: FxHashMap<Frame, Context>,
    remembered: FxHashMap<(Question, Context), Remembered>,
    depth: u32,
    steps_left: usize,
}

impl<'p> Tracer<'p> {
    pub(super) fn new(program: &'p Program<'p>) -> Self {
        Self {
            program,
            graph: CallGraph::default(),
            depends_on_callers: false,
            holes: indexmap::IndexMap::new(),
            spells_decoded: true,
            call_depth: 0,
            frames: Vec::new(),
            contexts: FxHashMap::default(),
            remembered: FxHashMap::default(),
            depth: 0,
            steps_left: 0,
        }
    }

    /// Starts a question.
    pub(super) fn allow(&mut self, steps: usize) {
        self.steps_left = steps;
        self.depends_on_callers = false;
    }

    pub(super) fn steps_left(&self) -> usize {
        self.steps_left
    }

    /// Whether the allowance covers these steps.
    pub(super) fn spend(&mut self, steps: usize) -> bool {
        self.steps_left = self.steps_left.saturating_sub(steps);
        self.steps_left > 0
    }

    /// Drops what was worked out, and with it every context.
    pub(super) fn forget(&mut self) {
        self.remembered.clear();
        self.contexts.clear();
        self.frames.clear();
    }

    /// Runs a step that can come back to itself.
    pub(super) fn deeper<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        if !self.descend() {
            return T::default();
        }
        let result = step(self);
        self.ascend();
        result
    }

    /// Whether there is room for one more level, which [`Self::ascend`] must then leave.
    pub(super) fn descend(&mut self) -> bool {
        let has_room = self.depth < DEPTH_LIMIT && self.spend(1);
        self.depth += u32::from(has_room);
        has_room
    }

    pub(super) fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub(super) fn remember(
        &mut self,
        question: Question,
        context: Context,
        answer: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        if let Some(known) = self.remembered.get(&(question, context)) {
            self.depends_on_callers |= known.depends_on_callers;
            return known.values.clone();
        }
        self.remembered
            .insert((question, context), Remembered::default());
        let outer = std::mem::take(&mut self.depends_on_callers);
        let values = answer(self);
        if self.steps_left > 0 {
            let known = Remembered {
                values: values.clone(),
                depends_on_callers: self.depends_on_callers,
            };
            self.remembered.insert((question, context), known);
        } else {
            // An answer that was cut short must not stand for a later question.
            self.remembered.remove(&(question, context));
        }
        self.depends_on_callers |= outer;
        values
    }

    /// The context inside a function that is run from this entrance.
    pub(super) fn enter(
        &mut self,
        function: FunctionId,
        outer: Context,
        entrance: Entrance,
        caller: Context,
    ) -> Context {
        let frame = Frame {
            outer,
            scope: self.program[function].scope,
            entrance,
            caller,
        };
        *self.contexts.entry(frame).or_insert_with(|| {
            self.frames.push(frame);
            Context(self.frames.len() as u32)
        })
    }

    fn frames(&self, context: Context) -> impl Iterator<Item = (Context, &Frame)> {
        let frame = |at: Context| Some((at, self.frames.get(at.0.checked_sub(1)? as usize)?));
        std::iter::successors(frame(context), move |(_, inner)| frame(inner.outer))
            .take(DEPTH_LIMIT as usize)
    }

    pub(super) fn resolve(&mut self, node: NodeId, context: Context) -> Vec<Value> {
        self.deeper(|tracer| tracer.node(node, context))
    }

    pub(super) fn resolve_all(&mut self, nodes: &[NodeId], context: Context) -> Vec<Value> {
        self.any_of(nodes, |tracer, &node| tracer.resolve(node, context))
    }

    /// The values that any of the items gives, each once.
    pub(super) fn any_of<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut values_of: impl FnMut(&mut Self, T) -> Vec<Value>,
    ) -> Vec<Value> {
        let mut all: Vec<Value> = Vec::new();
        for item in items {
            if all.len() >= OPTION_LIMIT || !self.spend(1) {
                break;
            }
            let values = values_of(self, item);
            if all.is_empty() {
                all = values;
                continue;
            }
            self.spend(values.len());
            for value in values {
                if !all.iter().any(|known| known.is_same_as(&value)) {
                    all.push(value);
                }
            }
        }
        all.truncate(OPTION_LIMIT);
        all
    }

    fn node(&mut self, node: NodeId, context: Context) -> Vec<Value> {
        let program = self.program;
        match program[node] {
            Node::Null => Vec::new(),
            Node::Unknown => vec![Value::Unknown],
            Node::External(name) => vec![self.root(program.literal(name), node)],
            Node::Name(name, scope) => {
                let mut values = self.name(node, name, scope, context);
                values.extend(self.resolve_all(program.left_by_loops(scope, name, node), context));
                values
            }
            Node::Slot(scope, index) => self.slot(node, scope, index, context),
            Node::Member(..) => self.indexed(node, context),
            Node::Call(..) => self.remember(Question::Result(node), context, |tracer| {
                tracer.result(node, context)
            }),
            Node::Field(_, value) | Node::Spread(value) => self.resolve(value, context),
            Node::Choice {
                then, otherwise, ..
            } => self.resolve_all(&[then, otherwise], context),
            Node::Fallback(value, default) => self.fallback(value, default, context),
            Node::Or(first, second) => self.resolve_all(&[first, second], context),
            Node::And(_, second) => self.resolve(second, context),
            _ => vec![Value::Code(node, context)],
        }
    }

    fn fallback(&mut self, value: NodeId, default: NodeId, context: Context) -> Vec<Value> {
        let values = self.resolve(value, context);
        let is_unknown = values.iter().all(|it| matches!(it, Value::Unknown));
        let needs_default = match (&self.program[value], &self.program[default]) {
            // Python's `from a import b`, where `b` may be a module.
            (Node::Member(..), Node::External(_) | Node::Module(_)) => is_unknown,
            (&Node::Slot(scope, _), _) if self.frame_of(scope, context).is_some() => {
                values.is_empty()
            }
            _ => true,
        };
        if !needs_default {
            return values;
        }
        let defaults = self.resolve(default, context);
        self.any_of([values, defaults], |_, values| values)
    }

    fn name(&mut self, node: NodeId, name: NodeId, scope: ScopeId, context: Context) -> Vec<Value> {
        let program = self.program;
        let Some((scope, binding)) = program.lookup(name, scope) else {
            return self.global(node, program.literal(name));
        };
        // Frames that the binding cannot see are dropped, so that it is resolved once for all.
        let is_seen = |frame: &Frame| program.enclosing(scope).any(|outer| outer == frame.scope);
        let seen = self.frames(context).find(|(_, frame)| is_seen(frame));
        let seen = seen.map_or(Context::ANY, |(context, _)| context);
        match program.values_in_force(scope, name, node) {
            Some(values @ [first, ..]) => {
                self.remember(Question::Assignment(scope, name, *first), seen, |tracer| {
                    tracer.with_additions(values, binding, seen)
                })
            }
            _ => self.binding(scope, name, binding, seen),
        }
    }

    /// A name that the file does not declare. Python's `import *` may have brought it.
    fn global(&mut self, node: NodeId, name: &str) -> Vec<Value> {
        let file = &self.program[self.program.file_of_node(node)];
        let mut values = vec![self.root(name, node)];
        if file.sees_reexports {
            let modules = self.resolve_all(&file.reexports, Context::ANY);
            values.extend(self.member(&modules, name, node, Context::ANY));
        }
        values
    }

    pub(super) fn binding(
        &mut self,
        scope: ScopeId,
        name: NodeId,
        binding: &Binding,
        context: Context,
    ) -> Vec<Value> {
        self.remember(Question::Binding(scope, name), context, |tracer| {
            tracer.with_additions(&binding.values, binding, context)
        })
    }

    fn with_additions(
        &mut self,
        values: &[NodeId],
        binding: &Binding,
        context: Context,
    ) -> Vec<Value> {
        let mut values = self.resolve_all(values, context);
        let additions = binding.additions.iter().take(OPTION_LIMIT);
        values.extend(additions.map(|&addition| Value::Added(addition, context)));
        values
    }

    fn frame_of(&self, scope: ScopeId, context: Context) -> Option<Frame> {
        let mut frames = self.frames(context).map(|(_, frame)| *frame);
        frames.find(|frame| frame.scope == scope)
    }

    fn slot(&mut self, node: NodeId, scope: ScopeId, index: u32, context: Context) -> Vec<Value> {
        match self.program[scope].owner {
            Owner::Class(class) => vec![Value::Instance(class, context)],
            Owner::Loop(list) => {
                let lists = self.resolve(list, context);
                self.elements(&lists, node, Some(scope))
            }
            Owner::Function(function) => match self.frame_of(scope, context) {
                Some(frame) => self.parameter(function, index, frame.entrance, frame.caller),
                None => self.parameter_of_any_call(function, index, context),
            },
            Owner::Block | Owner::File(_) => vec![Value::Unknown],
        }
    }

    fn parameter_of_any_call(
        &mut self,
        function: FunctionId,
        index: u32,
        context: Context,
    ) -> Vec<Value> {
        let question = Question::Parameter(self.program[function].scope, index);
        self.remember(question, context, |tracer| {
            tracer.depends_on_callers = true;
            let entrances = tracer.graph.entrances_of(function, OPTION_LIMIT);
            if entrances.is_empty() {
                return vec![Value::Unknown];
            }
            tracer.any_of(entrances, |tracer, (entrance, _)| {
                tracer.parameter(function, index, entrance, context)
            })
        })
    }

    pub(super) fn effects_of(&self, name: &str, node: NodeId) -> Effects {
        let file = &self.program[self.program.file_of_node(node)];
        file.language.effects.of(name)
    }

    pub(super) fn root(&self, name: &str, node: NodeId) -> Value {
        let name = name.trim_start_matches("node:");
        Value::Library(Rc::new(Library {
            name: name.into(),
            effects: self.effects_of(name, node),
            node,
            context: Context::ANY,
            step: Step::Root,
            length: 0,
        }))
    }

    /// One step further on the way through a library.
    pub(super) fn library(&self, mut step: Step, node: NodeId, context: Context) -> Rc<Library> {
        let length = match &mut step {
            Step::Root => 0,
            Step::Call(callee) if callee.length < 2 * WAY_LIMIT => callee.length,
            Step::Call(_) => {
                step = Step::Root;
                0
            }
            Step::Member(before, _) | Step::Element(before, _) => {
                let length = before.as_library().map_or(0, |library| library.length);
                if length < WAY_LIMIT {
                    length
                } else {
                    *before = Value::Unknown;
                    0
                }
            }
        };
        let way_to = |value: &Value| {
            let name = value.as_library().map(|library| Rc::clone(&library.name));
            name.filter(|name| !name.starts_with('.') && name.len() < NAME_LIMIT)
                .unwrap_or_default()
        };
        let (name, effects) = match &step {
            Step::Member(object, key) => {
                let name = [&*way_to(object), ".", key].concat();
                let effects = self.effects_of(&name, node);
                (name, effects)
            }
            Step::Call(callee) => {
                let name = [&*callee.name, "()"].concat();
                let effects = match callee.is_call() {
                    true => self.effects_of(&callee.name, node),
                    false => callee.effects,
                };
                (name, effects)
            }
            Step::Element(list, _) => ([&*way_to(list), ".[]"].concat(), Effects::default()),
            Step::Root => Default::default(),
        };
        Rc::new(Library {
            name: name.into(),
            effects,
            node,
            context,
            step,
            length: length + 1,
        })
    }
}
