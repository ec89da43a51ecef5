//! What a function's parameters are, when the package's code or a library runs it.

use std::rc::Rc;

use mcp_vet_engine::is_listed;

use super::calls::Callee;
use super::tracer::Tracer;
use super::value::{Context, Entrance, Library, Value};
use crate::languages::effects::Effect;
use crate::program::{FunctionId, Node, NodeId, Takes};

/// Methods that hand each element to a callback.
const VISIT_ELEMENTS: &str = "every filter find flatMap forEach map some";
/// Functions that run a callback with the arguments that follow it.
const HAND_ON_ARGUMENTS: &str = "call_later call_soon nextTick register run run_in_executor \
    setImmediate submit to_thread";

impl Tracer<'_> {
    pub(super) fn parameter(
        &mut self,
        function: FunctionId,
        index: u32,
        entrance: Entrance,
        caller: Context,
    ) -> Vec<Value> {
        let (program, index) = (self.program, index as usize);
        let (call, skipped) = match entrance {
            Entrance::Call { call, skipped } => (call, usize::from(skipped)),
            Entrance::Callback(node) => {
                return self
                    .deeper(|tracer| tracer.callback_parameter(function, index, node, caller));
            }
        };
        let parameter = program[function].parameters[index];
        let (all, positional) = (program.call_parts(call).1, program.positional(call));
        let from_here = positional.get(index + skipped..).unwrap_or_default();
        match parameter.takes {
            Takes::OtherArguments => {
                let positions = from_here.iter().map(|&it| self.resolve(it, caller));
                vec![Value::List(positions.collect())]
            }
            Takes::OtherKeywords => {
                let keywords = self.resolve_all(&all[positional.len()..], caller);
                vec![Value::List([keywords].into())]
            }
            Takes::One => {
                let keyword = || program.field_among(all, &[program.literal(parameter.name)]);
                let spread = || {
                    positional
                        .last()
                        .filter(|&&it| matches!(program[it], Node::Spread(_)))
                };
                match from_here
                    .first()
                    .copied()
                    .or_else(keyword)
                    .or(spread().copied())
                {
                    Some(list) if matches!(program[list], Node::Spread(_)) => {
                        let lists = self.resolve(list, caller);
                        self.elements(&lists, call, None)
                    }
                    given => self.resolve_all(given.as_slice(), caller),
                }
            }
        }
    }

    /// What a library hands to a callback. Where nothing more is known, it stands for the call's
    /// own result: the response of a request, the content of a file, the data of a socket.
    fn callback_parameter(
        &mut self,
        function: FunctionId,
        index: usize,
        node: NodeId,
        context: Context,
    ) -> Vec<Value> {
        let program = self.program;
        if let Node::Member(emitter, _) = program[node] {
            return self.resolve(emitter, context);
        }
        let (callee, arguments) = program.call_parts(node);
        let method = program.last_name(callee);
        if let Some(list) = program.field_among(arguments, &["args"]) {
            let lists = self.resolve(list, context);
            return self.member(&lists, &index.to_string(), node, context);
        }
        let timer = is_listed("setTimeout setInterval", method);
        if timer || is_listed(HAND_ON_ARGUMENTS, method) {
            let positional = program.positional(node);
            let before = usize::from(timer || is_listed("call_later run_in_executor", method));
            let given = positional.get(1 + before + index).copied();
            return self.resolve_all(given.as_slice(), context);
        }
        let scope = Some(program[function].scope);
        match (&program[callee], index) {
            (&Node::Member(promise, _), 0) if method == "then" => self.resolve(promise, context),
            // A request's error holds the answer. That of anything else holds nothing of it.
            (&Node::Member(promise, _), 0) if method == "catch" => {
                let mut requests = self.resolve(promise, context);
                requests.retain(|it| {
                    it.as_library()
                        .is_some_and(|it| it.effects.has(Effect::Sends))
                });
                requests.push(Value::Unknown);
                requests
            }
            (Node::Member(..), 0) if method == "reduce" => {
                self.resolve_all(arguments.get(1..).unwrap_or_default(), context)
            }
            (&Node::Member(list, _), _)
                if method == "reduce" || is_listed(VISIT_ELEMENTS, method) =>
            {
                if index > usize::from(method == "reduce") {
                    return vec![Value::Unknown];
                }
                let lists = self.resolve(list, context);
                self.elements(&lists, node, scope)
            }
            (Node::Name(..), 0) if method == "map" => {
                let lists = self.resolve_all(arguments.get(1..).unwrap_or_default(), context);
                self.elements(&lists, node, scope)
            }
            (_, 1..) if method == "Promise" => vec![Value::Unknown],
            // Node's callbacks get an error first.
            (_, 0)
                if program[function].parameters.len() > 1
                    && !is_listed("Promise on once", method) =>
            {
                vec![Value::Unknown]
            }
            _ => {
                let callees = self.callees(node, context);
                self.any_of(callees, |tracer, callee| match callee {
                    Callee::Library(call) => {
                        [tracer.emitted(&call, index), vec![Value::Library(call)]].concat()
                    }
                    _ => vec![Value::Unknown],
                })
            }
        }
    }

    /// What the package's own code emits under the event that this call listens to.
    fn emitted(&mut self, listening: &Rc<Library>, index: usize) -> Vec<Value> {
        let program = self.program;
        let event = program.positional(listening.node).first();
        let emitter = listening
            .calls()
            .nth(1)
            .filter(|_| is_listed("on once", listening.last_name()));
        let uses = emitter
            .map(|it| self.graph.uses_of(it.node))
            .unwrap_or_default();
        self.any_of(uses, |tracer, call| {
            let (callee, arguments) = program.call_parts(call);
            let is_emitted = program.last_name(callee) == "emit" && arguments.first() == event;
            tracer.resolve_all(
                arguments
                    .get(1 + index)
                    .filter(|_| is_emitted)
                    .copied()
                    .as_slice(),
                Context::ANY,
            )
        })
    }
}
