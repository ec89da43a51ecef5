//! Folds constants on demand: names, imports, joined text, objects, and calls of the package's own
//! small functions.
//!
//! Results are remembered, a cycle is unknown, and all work is paid for from one budget that grows
//! with the source.

mod assets;
mod builtins;
mod calls;
mod members;
mod text;
mod value;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::program::{Binding, ClassId, Node, NodeId, Owner, Program, ScopeId};
pub(crate) use value::{Arguments, Cause, Env, Record, Text, Value};

/// How many references deep folding goes. It keeps the stack small.
const DEPTH_LIMIT: u32 = 100;
const BASE_BUDGET: usize = 2_000_000;
const OPTION_LIMIT: usize = 8;
const BRIEF_BUDGET: usize = 100;
/// Copying this much text costs one step.
const BYTES_PER_STEP: usize = 16;

struct Frame {
    outer: Env,
    scope: ScopeId,
    slots: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Folded {
    Binding(ScopeId, NodeId),
    Node(NodeId),
    Result(NodeId),
    Cause(NodeId),
    Text(NodeId),
    Lineage(ClassId),
}

pub(crate) struct Folder<'p> {
    pub(crate) program: &'p Program<'p>,
    frames: Vec<Frame>,
    folded: FxHashMap<(Folded, Env), Value>,
    depth: u32,
    call_depth: u32,
    calls_left: u32,
    /// No call is followed once the budget is below this.
    calls_end_at: usize,
    budget: usize,
}

impl<'p> Folder<'p> {
    pub(crate) fn new(program: &'p Program<'p>) -> Self {
        let budget = BASE_BUDGET + program.source_size();
        Self {
            program,
            frames: Vec::new(),
            folded: FxHashMap::default(),
            depth: 0,
            call_depth: 0,
            calls_left: 0,
            calls_end_at: 0,
            budget,
        }
    }

    /// Whether the budget covers these steps.
    pub(crate) fn spend(&mut self, steps: usize) -> bool {
        self.budget = self.budget.saturating_sub(steps);
        !self.is_exhausted()
    }

    pub(crate) fn spend_on_text(&mut self, bytes: usize) -> bool {
        self.spend(1 + bytes / BYTES_PER_STEP)
    }

    pub(crate) fn budget(&self) -> usize {
        self.budget
    }

    pub(crate) fn give_up(&mut self) {
        self.budget = 0;
    }

    /// A quick fold on a small allowance of its own, for a folder that serves no other purpose.
    pub(crate) fn fold_briefly(&mut self, node: NodeId) -> Value {
        self.budget = BRIEF_BUDGET;
        // Only a decorator factory is worth a call; anything else is found by its name alone.
        self.calls_left = u32::from(matches!(self.program[node], Node::Call(..)));
        self.fold_node(node, Env::EMPTY)
    }

    /// The expression that a name was given, following one import.
    pub(crate) fn definition_of(&self, node: NodeId) -> Option<NodeId> {
        let program = self.program;
        let (_, binding) = match program[node] {
            Node::Name(name, scope) => program.lookup(name, scope)?,
            Node::Fallback(imported, _) => return Some(imported),
            Node::Member(module, name) => match program[module] {
                Node::Module(file) => program.lookup(name, program[file].exports)?,
                _ => return None,
            },
            _ => return None,
        };
        binding.values.last().copied()
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        self.budget == 0
    }

    pub(crate) fn with_slots(&mut self, outer: Env, scope: ScopeId, slots: Vec<Value>) -> Env {
        self.spend(4 + slots.len());
        self.frames.push(Frame {
            outer,
            scope,
            slots,
        });
        Env(self.frames.len() as u32)
    }

    fn frames(&self, env: Env) -> impl Iterator<Item = (Env, &Frame)> {
        let frame = |env: Env| Some((env, self.frames.get(env.0.checked_sub(1)? as usize)?));
        std::iter::successors(frame(env), move |(_, inner)| frame(inner.outer))
    }

    /// Folds, and follows a call where it can.
    pub(crate) fn fold(&mut self, value: &Value) -> Value {
        match self.fold_to_call(value) {
            Value::Call(call, env) => self.result(call, env),
            Value::Several(options)
                if options
                    .iter()
                    .any(|option| matches!(option, Value::Call(..))) =>
            {
                self.deeper(|folder| {
                    let options = options.iter().map(|option| folder.fold(option)).collect();
                    folder.one_of(options)
                })
            }
            other => other,
        }
    }

    pub(crate) fn fold_node(&mut self, node: NodeId, env: Env) -> Value {
        self.fold(&Value::Code(node, env))
    }

    /// Folds up to the first call. A schema is read from its calls, not from what they return.
    pub(crate) fn fold_to_call(&mut self, value: &Value) -> Value {
        match *value {
            Value::Code(node, env) => self.deeper(|folder| folder.node(node, env)),
            _ => value.clone(),
        }
    }

    fn deeper(&mut self, fold: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.depth >= DEPTH_LIMIT || !self.spend(1) {
            return Value::UNKNOWN;
        }
        self.depth += 1;
        let value = fold(self);
        self.depth -= 1;
        value
    }

    /// While it is being folded a value is unknown, which ends cycles.
    fn remembered(
        &mut self,
        key: Folded,
        env: Env,
        fold: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        if let Some(known) = self.folded.get(&(key, env)) {
            return known.clone();
        }
        self.folded.insert((key, env), Value::UNKNOWN);
        let value = fold(self);
        self.folded.insert((key, env), value.clone());
        value
    }

    fn node(&mut self, id: NodeId, env: Env) -> Value {
        let code = |node: &NodeId| Value::Code(*node, env);
        match self.program[id] {
            Node::Unknown | Node::External(_) | Node::Field(..) | Node::Spread(_) => Value::UNKNOWN,
            Node::Null => Value::Null,
            Node::Bool(value) => Value::Bool(value),
            Node::Number(number) => Value::Number(number),
            Node::Text(ref text) => Value::text(text.clone()),
            Node::Function(function) => Value::Function(function, env),
            Node::Class(class) => Value::Class(class, env),
            Node::Module(file) => Value::Module(file),
            Node::Call(..) => Value::Call(id, env),
            Node::Name(name, scope) => self.name(name, scope, env),
            Node::Slot(scope, index) => self.slot(scope, index, env),
            Node::Member(object, key) => self.remembered(Folded::Node(id), env, |folder| {
                folder.indexed(&code(&object), &code(&key))
            }),
            Node::Join(ref parts) => self.remembered(Folded::Node(id), env, |folder| {
                folder.join(parts.iter().map(code).collect())
            }),
            Node::List(ref items) => {
                self.remembered(Folded::Node(id), env, |folder| folder.list(items, env))
            }
            Node::Object(ref items) => self.remembered(Folded::Node(id), env, |folder| {
                Value::Object(Rc::new(folder.object(items, env)))
            }),
            Node::Each(scope, element) => self.remembered(Folded::Node(id), env, |folder| {
                folder.each(scope, element, env)
            }),
            _ => self.remembered(Folded::Node(id), env, |folder| folder.condition(id, env)),
        }
    }

    fn condition(&mut self, id: NodeId, env: Env) -> Value {
        let code = |node: NodeId| Value::Code(node, env);
        match self.program[id] {
            Node::Not(operand) => {
                let operand = self.fold_node(operand, env);
                operand
                    .truth()
                    .map_or(Value::Unknown(operand.cause()), |truth| Value::Bool(!truth))
            }
            Node::Equal(left, right) => {
                let (left, right) = (self.fold_node(left, env), self.fold_node(right, env));
                left.equals(&right)
                    .map_or(Value::Unknown(left.cause().or(right.cause())), Value::Bool)
            }
            Node::Choice {
                test,
                then,
                otherwise,
            } => match self.fold_node(test, env).truth() {
                Some(truth) => self.fold_to_call(&code(if truth { then } else { otherwise })),
                None => self.one_of(vec![code(then), code(otherwise)]),
            },
            Node::Or(left, right) | Node::And(left, right) => {
                let goes_on = matches!(self.program[id], Node::And(..));
                let first = self.fold_node(left, env);
                match first.truth() {
                    Some(truth) => {
                        self.fold_to_call(&code(if truth == goes_on { right } else { left }))
                    }
                    None if goes_on => {
                        self.one_of(vec![Value::Unknown(first.cause()), code(right)])
                    }
                    None => self.one_of(vec![code(left), code(right)]),
                }
            }
            Node::Fallback(value, default) => {
                match (
                    self.fold_to_call(&code(value)),
                    self.fold_to_call(&code(default)),
                ) {
                    (Value::Null, default) | (Value::Unknown(None), default @ Value::Module(_)) => {
                        default
                    }
                    (value, Value::Unknown(None)) => value,
                    (
                        value @ (Value::Unknown(_) | Value::Several(_) | Value::Call(..)),
                        default,
                    ) => self.one_of(vec![value, default]),
                    (value, _) => value,
                }
            }
            _ => Value::UNKNOWN,
        }
    }

    fn name(&mut self, name: NodeId, scope: ScopeId, env: Env) -> Value {
        let program = self.program;
        let Some((scope, binding)) = program.lookup(name, scope) else {
            // Python's `from module import *`.
            let file = program
                .file_of(scope)
                .filter(|&file| program[file].sees_reexports);
            return file.map_or(Value::UNKNOWN, |file| {
                self.member(&Value::Module(file), program.literal(name))
            });
        };
        // Frames that the binding cannot see are dropped, so that it is folded once for all of
        // them.
        let seen = self
            .frames(env)
            .find(|(_, frame)| program.enclosing(scope).any(|outer| outer == frame.scope));
        self.binding(
            scope,
            name,
            binding,
            seen.map_or(Env::EMPTY, |(env, _)| env),
        )
    }

    fn binding(&mut self, scope: ScopeId, name: NodeId, binding: &Binding, env: Env) -> Value {
        self.remembered(Folded::Binding(scope, name), env, |folder| {
            let code = |node: &NodeId| Value::Code(*node, env);
            let value = folder.one_of(binding.values.iter().map(code).collect());
            if binding.additions.is_empty() {
                value
            } else {
                folder.extended(value, binding.additions.iter().map(code).collect())
            }
        })
    }

    fn slot(&mut self, scope: ScopeId, index: u32, env: Env) -> Value {
        let frame = self.frames(env).find(|(_, frame)| frame.scope == scope);
        match (
            frame.and_then(|(_, frame)| frame.slots.get(index as usize).cloned()),
            self.program[scope].owner,
        ) {
            (Some(value), _) => self.fold_to_call(&value),
            (None, Owner::Class(class)) => Value::Class(class, env),
            (None, _) => Value::Unknown(Some(scope)),
        }
    }

    /// One value if all the options agree.
    fn one_of(&mut self, options: Vec<Value>) -> Value {
        let mut distinct: Vec<Value> = Vec::new();
        for option in &options {
            let option = self.fold_to_call(option);
            if !self.spend(option.options().len()) {
                return Value::UNKNOWN;
            }
            for option in option.options() {
                add_option(&mut distinct, option);
            }
        }
        if distinct.len() > 1 {
            Value::Several(distinct.into())
        } else {
            distinct.pop().unwrap_or(Value::UNKNOWN)
        }
    }

    fn each(&mut self, scope: ScopeId, element: NodeId, env: Env) -> Value {
        let Owner::Loop(list) = self.program[scope].owner else {
            return Value::UNKNOWN;
        };
        match self.elements(&Value::Code(list, env)) {
            Ok(items) => {
                let element_for =
                    |item| Value::Code(element, self.with_slots(env, scope, vec![item]));
                Value::List(items.into_iter().map(element_for).collect())
            }
            Err(cause) => Value::Unknown(cause),
        }
    }
}

/// Options multiply with every member taken, so past a limit only text is kept, to be scanned.
fn add_option(distinct: &mut Vec<Value>, option: &Value) {
    // Looking only a little way back keeps this linear.
    let mut latest = distinct.iter().rev().take(OPTION_LIMIT);
    if latest.any(|earlier| earlier.is_same_as(option)) {
        return;
    }
    if distinct.len() < OPTION_LIMIT || matches!(option, Value::Text(_)) {
        return distinct.push(option.clone());
    }
    let is_unknown = |kept: &Value| matches!(kept, Value::Unknown(_));
    if !distinct[..OPTION_LIMIT].iter().any(is_unknown) {
        let displaced = std::mem::replace(&mut distinct[OPTION_LIMIT - 1], Value::UNKNOWN);
        if matches!(displaced, Value::Text(_)) {
            distinct.push(displaced);
        }
    }
}
