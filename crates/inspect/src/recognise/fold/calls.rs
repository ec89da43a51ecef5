//! Follows calls into the package's own functions and classes.

use std::rc::Rc;

use super::{Arguments, Cause, Env, Folded, Folder, Value};
use crate::program::{FunctionId, Node, NodeId, Parameter, Takes};

/// Definitions come from shallow helpers. Deeper calls are a library's insides, or recursion.
const CALL_DEPTH_LIMIT: u32 = 5;
const CALLS_PER_SITE: u32 = 500;
const STEPS_PER_SITE: usize = 20_000;

impl<'p> Folder<'p> {
    /// Gives the next site its own allowance of calls, so that one tangle cannot starve the others.
    pub(crate) fn start_site(&mut self) {
        self.calls_left = CALLS_PER_SITE;
        self.calls_end_at = self.budget.saturating_sub(STEPS_PER_SITE);
    }

    /// What the function returns when nothing is known of its arguments.
    pub(crate) fn called(&mut self, function: &Value) -> Value {
        self.apply(
            function,
            Arguments {
                has_unknown_spread: true,
                ..Arguments::default()
            },
        )
    }

    pub(crate) fn callee(&self, call: NodeId) -> NodeId {
        if let Node::Call(callee, _) = self.program[call] {
            callee
        } else {
            call
        }
    }

    pub(crate) fn callee_name(&self, call: NodeId) -> &'p str {
        self.program.last_name(self.callee(call))
    }

    /// What a method is called on.
    pub(crate) fn receiver(&self, call: NodeId, env: Env) -> Option<Value> {
        if let Node::Member(receiver, _) = self.program[self.callee(call)] {
            Some(Value::Code(receiver, env))
        } else {
            None
        }
    }

    pub(crate) fn arguments(&mut self, call: NodeId, env: Env) -> Arguments {
        let program = self.program;
        let Node::Call(_, items) = &program[call] else {
            return Arguments::default();
        };
        let mut arguments = Arguments {
            keywords: self.object_of_keywords(items, env),
            ..Arguments::default()
        };
        for &item in items {
            match program[item] {
                Node::Field(..) => {}
                Node::Spread(list) => match self.elements(&Value::Code(list, env)) {
                    Ok(elements) => arguments.positional.extend(elements),
                    Err(cause) => {
                        arguments.positional.push(Value::Unknown(cause));
                        arguments.has_unknown_spread = true;
                    }
                },
                _ => arguments.positional.push(Value::Code(item, env)),
            }
        }
        self.spend(items.len());
        arguments
    }

    fn object_of_keywords(&mut self, items: &[NodeId], env: Env) -> super::Record {
        let first = items
            .iter()
            .position(|&item| matches!(self.program[item], Node::Field(..)));
        self.object(&items[first.unwrap_or(items.len())..], env)
    }

    pub(crate) fn with_arguments(
        &mut self,
        outer: Env,
        function: FunctionId,
        arguments: Arguments,
    ) -> Env {
        let program = self.program;
        let Arguments {
            positional,
            mut keywords,
            has_unknown_spread,
        } = arguments;
        let missing = if has_unknown_spread || !keywords.others.is_empty() {
            Value::UNKNOWN
        } else {
            Value::Null
        };
        let mut positional = positional.into_iter();
        let slots = program[function]
            .parameters
            .iter()
            .map(|parameter| match parameter.takes {
                Takes::One => positional
                    .next()
                    .or_else(|| keywords.fields.swap_remove(program.literal(parameter.name)))
                    .unwrap_or_else(|| missing.clone()),
                Takes::OtherArguments => Value::List(positional.by_ref().collect()),
                Takes::OtherKeywords => Value::Object(Rc::new(std::mem::take(&mut keywords))),
            });
        let slots = slots.collect();
        self.with_slots(outer, program[function].scope, slots)
    }

    /// What the call returns, or the call itself if that is unknown.
    pub(super) fn result(&mut self, call: NodeId, env: Env) -> Value {
        let result = self.remembered(Folded::Result(call), env, |folder| {
            folder.deeper(|folder| {
                let result = folder.step_into(call, env);
                folder.call_depth += 1;
                let result = folder.fold(&result);
                folder.call_depth -= 1;
                result
            })
        });
        if matches!(result, Value::Unknown(_)) {
            Value::Call(call, env)
        } else {
            result
        }
    }

    /// What the call returns, folded no further than the next call.
    pub(crate) fn step_into(&mut self, call: NodeId, env: Env) -> Value {
        if let Some(result) = self.builtin(call, env) {
            return self.fold_to_call(&result);
        }
        let callee = self.fold_node(self.callee(call), env);
        if !matches!(callee, Value::Function(..) | Value::Class(..)) {
            return Value::UNKNOWN;
        }
        let arguments = self.arguments(call, env);
        self.apply(&callee, arguments)
    }

    pub(super) fn apply(&mut self, callee: &Value, arguments: Arguments) -> Value {
        if self.call_depth >= CALL_DEPTH_LIMIT
            || self.calls_left == 0
            || self.budget < self.calls_end_at
        {
            return Value::UNKNOWN;
        }
        self.calls_left -= 1;
        let program = self.program;
        match *callee {
            Value::Function(function, outer) => {
                let env = self.with_arguments(outer, function, arguments);
                self.call_depth += 1;
                let returns = program[function].returns.iter();
                let result = self.one_of(returns.map(|&value| Value::Code(value, env)).collect());
                self.call_depth -= 1;
                result
            }
            Value::Class(class, outer) => {
                let mut lineage = self.lineage(class, outer).into_iter();
                match lineage.find_map(|(class, _)| program[class].constructor) {
                    Some(constructor) => {
                        Value::Class(class, self.with_arguments(outer, constructor, arguments))
                    }
                    None if arguments.positional.is_empty()
                        && arguments.keywords.fields.is_empty() =>
                    {
                        callee.clone()
                    }
                    None => self.data_class(&program[class].fields, arguments, outer),
                }
            }
            _ => Value::UNKNOWN,
        }
    }

    fn data_class(&mut self, fields: &[Parameter], arguments: Arguments, env: Env) -> Value {
        if fields.is_empty() || !self.spend(fields.len()) {
            return Value::UNKNOWN;
        }
        let (mut record, mut positional) = (arguments.keywords, arguments.positional.into_iter());
        for field in fields {
            let default = field.default.map(|default| Value::Code(default, env));
            if let Some(value) = positional.next().or(default) {
                let name = self.program.literal(field.name);
                record.fields.entry(name.into()).or_insert(value);
            }
        }
        Value::Object(Rc::new(record))
    }

    /// Like [`Value::cause`], but it also looks into a call's receiver and first argument.
    pub(crate) fn cause_of(&mut self, value: &Value) -> Cause {
        let Value::Call(call, env) = *value else {
            return value.cause();
        };
        let cause = self.remembered(Folded::Cause(call), env, |folder| {
            folder.deeper(|folder| {
                let input = folder
                    .receiver(call, env)
                    .map(|receiver| folder.fold_to_call(&receiver));
                let from_receiver = input.and_then(|receiver| folder.cause_of(&receiver));
                Value::Unknown(from_receiver.or_else(|| {
                    let first = folder.arguments(call, env).positional.into_iter().next()?;
                    folder.fold_to_call(&first).cause()
                }))
            })
        });
        cause.cause()
    }
}
