//! What a call runs, and what it gives.

use std::rc::Rc;

use heck::ToSnakeCase;
use mcp_vet_engine::is_listed;

use super::spelling::is_exact;
use super::tracer::Tracer;
use super::value::{Context, Entrance, Library, Step, Value};
use crate::languages::effects::Effect;
use crate::program::{ClassId, FunctionId, Node, NodeId, Program};

const CALL_DEPTH_LIMIT: u32 = 6;
const BASE_CLASS_LIMIT: usize = 8;
/// A function that is named for one of these gives nothing from which its input can be had.
const ONE_WAY_WORDS: &str = "address anonymize digest fingerprint hash hashed hmac jwt mask masked \
    md5 public redact redacted sanitize sanitized scrub sha1 sha256 sign signature signed";

impl Program<'_> {
    /// A call's callee and arguments, and nothing for any other node.
    pub(super) fn call_parts(&self, call: NodeId) -> (NodeId, &[NodeId]) {
        match &self[call] {
            Node::Call(callee, arguments) => (*callee, arguments),
            _ => (call, &[]),
        }
    }

    /// The arguments that are no keywords.
    pub(super) fn positional(&self, call: NodeId) -> &[NodeId] {
        let arguments = self.call_parts(call).1;
        let is_positional = |&&it: &&NodeId| !matches!(self[it], Node::Field(..));
        &arguments[..arguments.iter().take_while(is_positional).count()]
    }
}

/// What a call runs.
pub(super) enum Callee {
    Function(FunctionId, Context, Entrance),
    Class(ClassId, Context),
    Library(Rc<Library>),
}

impl<'p> Tracer<'p> {
    pub(super) fn as_function(&self, value: &Value) -> Option<(FunctionId, Context)> {
        match *value {
            Value::Code(node, context) => match self.program[node] {
                Node::Function(function) => Some((function, context)),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn functions(
        &mut self,
        node: NodeId,
        context: Context,
    ) -> Vec<(FunctionId, Context)> {
        let values = self.resolve(node, context);
        values
            .iter()
            .filter_map(|it| self.as_function(it))
            .collect()
    }

    pub(super) fn callees(&mut self, call: NodeId, context: Context) -> Vec<Callee> {
        let program = self.program;
        let callee = program.call_parts(call).0;
        let values = match &program[callee] {
            Node::Text(builtin) => vec![self.root(builtin, call)],
            _ => self.resolve(callee, context),
        };
        let mut callees = Vec::new();
        for value in values {
            match value {
                Value::Code(node, _) if matches!(program[node], Node::Module(_)) => {
                    let whole = self.own_member(&value, "default", call);
                    callees.extend(whole.iter().filter_map(|it| self.callee(it, call, context)));
                }
                _ => callees.extend(self.callee(&value, call, context)),
            }
        }
        callees
    }

    fn callee(&self, value: &Value, call: NodeId, context: Context) -> Option<Callee> {
        let entered = |value, skipped| {
            let (function, outer) = self.as_function(value)?;
            Some(Callee::Function(
                function,
                outer,
                Entrance::Call { call, skipped },
            ))
        };
        match *value {
            Value::Instance(class, outer) => Some(Callee::Class(class, outer)),
            Value::Code(node, outer) => match self.program[node] {
                Node::Class(class) => Some(Callee::Class(class, outer)),
                _ => entered(value, 0),
            },
            Value::Library(ref library) => match &library.step {
                Step::Member(own, key) if is_listed("call apply", key) => entered(own, 1),
                _ => None,
            }
            .or_else(|| {
                let step = Step::Call(Rc::clone(library));
                Some(Callee::Library(self.library(step, call, context)))
            }),
            _ => None,
        }
    }

    /// The class's own constructor, or the nearest that it inherits.
    pub(super) fn constructor(&mut self, mut class: ClassId) -> Option<FunctionId> {
        let program = self.program;
        for _ in 0..BASE_CLASS_LIMIT {
            if let Some(constructor) = program[class].constructor {
                return Some(constructor);
            }
            let bases = self.resolve(program[class].base?, Context::ANY);
            class = bases.iter().find_map(|base| match *base {
                Value::Code(node, _) if let Node::Class(base) = program[node] => Some(base),
                _ => None,
            })?;
        }
        None
    }

    pub(super) fn result(&mut self, call: NodeId, context: Context) -> Vec<Value> {
        let callees = self.callees(call, context);
        if callees.is_empty() {
            return vec![Value::Unknown];
        }
        self.any_of(callees, |tracer, callee| match callee {
            Callee::Function(function, outer, entrance) => {
                tracer.returned(function, outer, entrance, context)
            }
            Callee::Class(class, outer) => {
                let entrance = Entrance::Call { call, skipped: 0 };
                match tracer.constructor(class) {
                    Some(constructor) => {
                        let inside = tracer.enter(constructor, outer, entrance, context);
                        vec![Value::Instance(class, inside)]
                    }
                    // A data class, whose arguments are its fields.
                    None => vec![Value::Instance(class, outer), Value::Code(call, context)],
                }
            }
            Callee::Library(call) => tracer
                .known_result(&call)
                .unwrap_or_else(|| vec![Value::Library(call)]),
        })
    }

    fn returned(
        &mut self,
        function: FunctionId,
        outer: Context,
        entrance: Entrance,
        caller: Context,
    ) -> Vec<Value> {
        let program = self.program;
        let name = program.literal(program[function].name).to_snake_case();
        let is_one_way = name.split('_').any(|word| is_listed(ONE_WAY_WORDS, word));
        // Where a function takes nothing, one answer serves all of its callers.
        let inside = match program[function].parameters.is_empty() {
            true => outer,
            false if is_one_way => return vec![Value::Unknown],
            false => self.enter(function, outer, entrance, caller),
        };
        if self.call_depth >= CALL_DEPTH_LIMIT {
            return vec![Value::Unknown];
        }
        self.call_depth += 1;
        let values = self.resolve_all(&program[function].returns, inside);
        self.call_depth -= 1;
        values
    }

    /// What the callbacks among a call's arguments return. Nothing if it has none.
    fn callback_results(&mut self, call: &Library) -> Option<Vec<Value>> {
        let callback = *self.program.positional(call.node).first()?;
        let functions = self.functions(callback, call.context);
        (!functions.is_empty()).then(|| {
            self.any_of(functions, |tracer, (function, outer)| {
                tracer.returned(function, outer, Entrance::Callback(call.node), call.context)
            })
        })
    }

    /// The result of a library's function that only passes the package's own values around.
    fn known_result(&mut self, call: &Rc<Library>) -> Option<Vec<Value>> {
        let (node, context) = (call.node, call.context);
        let arguments = self.program.positional(node);
        if call.effects.has(Effect::Imports) {
            let names = self.spell(*arguments.first()?, context);
            let names = names.iter().filter(|name| is_exact(name));
            return Some(names.map(|name| self.root(name, node)).collect());
        }
        if call.effects.has(Effect::HandsBack) {
            return Some(match (call.last_name(), arguments) {
                ("wrap_socket", [socket, ..]) => self.resolve(*socket, context),
                _ => self.first_input(call),
            });
        }
        match (call.last_name(), arguments) {
            ("getattr", &[object, key, ..]) => {
                let objects = self.resolve(object, context);
                Some(self.member_by(&objects, key, node, context))
            }
            ("get", &[key, ref default @ ..]) => {
                let receiver = call.receiver()?;
                let is_environment = |it: &Rc<Library>| it.effects.has(Effect::Environment);
                if !self.is_record(receiver) && !receiver.as_library().is_some_and(is_environment) {
                    return None;
                }
                let mut values = self.member_by(std::slice::from_ref(receiver), key, node, context);
                values.extend(self.resolve_all(default, context));
                Some(values)
            }
            ("then" | "to_thread", _) => self.callback_results(call),
            ("map", _) => Some(vec![Value::List([self.callback_results(call)?].into())]),
            ("flatMap", _) => {
                let results = self.callback_results(call)?;
                let flat = self.any_of(results, |tracer, it| {
                    tracer.own_elements(&it, node).unwrap_or(vec![it])
                });
                Some(vec![Value::List([flat].into())])
            }
            ("reduce", [_, start @ ..]) => {
                let mut values = self.callback_results(call)?;
                values.extend(self.resolve_all(start, context));
                Some(values)
            }
            ("Promise", _) => {
                self.depends_on_callers = true;
                let resolutions = self.graph.uses_of(node);
                let values = self.any_of(resolutions, |tracer, it| {
                    tracer.settled_by(it, node, context)
                });
                (!values.is_empty()).then_some(values)
            }
            _ => None,
        }
    }

    /// `resolve(value)` gives that value, and `get(url, resolve)` what `get` hands to a callback.
    fn settled_by(&mut self, call: NodeId, promise: NodeId, context: Context) -> Vec<Value> {
        let callees = self.resolve(self.program.call_parts(call).0, context);
        match callees
            .iter()
            .filter_map(Value::as_library)
            .any(|it| it.node == promise)
        {
            true => self.resolve_all(self.program.positional(call), context),
            false => self.resolve(call, context),
        }
    }

    /// The receiver of a method, as opposed to the module that a function stands in.
    pub(super) fn receiver_of(&self, call: &Library) -> Option<Value> {
        let receiver = call.receiver()?;
        let is_namespace = receiver.as_library().is_some_and(|library| {
            let is_plain = |step: &Rc<Library>| match &step.step {
                Step::Root => true,
                Step::Member(object, _) => object.as_library().is_some(),
                Step::Call(_) | Step::Element(..) => false,
            };
            let is_value = library
                .effects
                .has_any(&[Effect::Environment, Effect::Arguments]);
            let in_environment = library.way().any(|it| it.effects.has(Effect::Environment));
            library.way().all(is_plain) && !is_value && !in_environment
        });
        let is_namespace = is_namespace && !is_listed("bind", call.last_name());
        (!is_namespace).then(|| receiver.clone())
    }

    /// The receiver of a method, or the first argument of a function.
    pub(super) fn first_input(&mut self, call: &Library) -> Vec<Value> {
        match (self.receiver_of(call), self.program.positional(call.node)) {
            (Some(receiver), _) => vec![receiver],
            (None, [first, ..]) => self.resolve(*first, call.context),
            (None, []) => Vec::new(),
        }
    }
}
