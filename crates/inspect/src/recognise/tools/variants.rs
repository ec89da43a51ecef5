//! One definition inside a loop or a helper function stands for many tools: one for each element or
//! caller.

use rustc_hash::FxHashMap;

use crate::program::{FunctionId, Node, NodeId, Owner, Program, ScopeId};
use crate::recognise::fold::{Arguments, Env, Folder, Value};

/// One way to supply what a scope needs.
#[derive(Clone, Copy)]
pub(super) enum Supply {
    Call(FunctionId, NodeId),
    /// A loop or a callback, its list, and the element's position.
    Element(ScopeId, NodeId, usize),
}

#[derive(Clone, Copy)]
enum Use {
    Call(NodeId),
    /// As the callback of `map` or `forEach` on this list.
    Over(NodeId),
}

#[derive(Default)]
pub(super) struct Variants {
    uses: Option<FxHashMap<FunctionId, Vec<Use>>>,
}

impl Supply {
    fn scope(self, folder: &Folder) -> ScopeId {
        match self {
            Self::Call(function, _) => folder.program[function].scope,
            Self::Element(scope, ..) => scope,
        }
    }
}

/// Puts the supplies in force, outermost first.
pub(super) fn env(folder: &mut Folder, supplies: &[Supply]) -> Env {
    supplies
        .iter()
        .fold(Env::EMPTY, |outer, &supply| match supply {
            Supply::Call(function, call) => {
                let arguments = folder.arguments(call, outer);
                let closure = match folder.fold_node(folder.callee(call), outer) {
                    Value::Function(_, env) if env != Env::EMPTY => env,
                    _ => outer,
                };
                folder.with_arguments(closure, function, arguments)
            }
            Supply::Element(scope, list, index) => {
                let element = folder.element(&Value::Code(list, outer), index);
                match folder.program[scope].owner {
                    Owner::Function(function) => folder.with_arguments(
                        outer,
                        function,
                        Arguments {
                            positional: vec![element],
                            has_unknown_spread: true,
                            ..Arguments::default()
                        },
                    ),
                    _ => folder.with_slots(outer, scope, vec![element]),
                }
            }
        })
}

impl Variants {
    /// Each way to extend the supplies so that the scope has what it needs, or gets nearer to it.
    pub(super) fn extend(
        &mut self,
        folder: &mut Folder,
        supplies: &[Supply],
        scope: ScopeId,
        reach: u32,
    ) -> Vec<Vec<Supply>> {
        if reach == 0 || supplies.iter().any(|supply| supply.scope(folder) == scope) {
            return Vec::new();
        }
        let (function, uses) = match folder.program[scope].owner {
            Owner::Loop(list) => (None, vec![Use::Over(list)]),
            Owner::Function(function) => {
                let uses = self.uses.get_or_insert_with(|| index_uses(folder.program));
                (
                    Some(function),
                    uses.get(&function).cloned().unwrap_or_default(),
                )
            }
            _ => return Vec::new(),
        };
        folder.spend(uses.len());
        let mut extended = Vec::new();
        for used in uses {
            let list = match used {
                Use::Call(call) => {
                    extended.extend(
                        function
                            .map(|function| [&[Supply::Call(function, call)], supplies].concat()),
                    );
                    continue;
                }
                Use::Over(list) => list,
            };
            let element = |index| [Supply::Element(scope, list, index)];
            if let Ok(elements) = folder.elements(&Value::Code(list, Env::EMPTY)) {
                extended
                    .extend((0..elements.len()).map(|index| [&element(index), supplies].concat()));
                continue;
            }
            let env = env(folder, supplies);
            match folder.elements(&Value::Code(list, env)) {
                Ok(elements) => extended
                    .extend((0..elements.len()).map(|index| [supplies, &element(index)].concat())),
                Err(Some(cause)) => {
                    extended.extend(self.extend(folder, supplies, cause, reach - 1))
                }
                Err(None) => {}
            }
        }
        extended
    }
}

fn index_uses(program: &Program) -> FxHashMap<FunctionId, Vec<Use>> {
    let mut folder = Folder::new(program);
    let mut uses = FxHashMap::<_, Vec<_>>::default();
    let by_signature = functions_by_signature(program);
    for site in &program.sites {
        let Node::Call(callee, ref arguments) = program[site.node] else {
            continue;
        };
        let (function, used) = match program[callee] {
            Node::Member(list, _)
                if ["forEach", "map", "flatMap"].contains(&program.last_name(callee))
                    && !arguments.is_empty() =>
            {
                (arguments[0], Use::Over(list))
            }
            _ => (callee, Use::Call(site.node)),
        };
        // A method of a call's result is a link in some chain, not a helper.
        if let Node::Member(receiver, _) = program[function]
            && let Node::Call(..) = program[receiver]
        {
            continue;
        }
        let function = match folder.fold_briefly(function) {
            Value::Function(function, _) => Some(function),
            Value::Class(class, _) => program[class].constructor,
            _ => signature_of(program, site.node).and_then(|it| *by_signature.get(&it)?),
        };
        if let Some(function) = function {
            uses.entry(function).or_default().push(used);
        }
    }
    uses
}

/// A method's name in lower case, and its number of parameters.
type Signature = (String, usize);

/// The type of a method's receiver is often not known. Where only one function has that signature,
/// it is the one. A signature that several have leads to none.
fn functions_by_signature(program: &Program) -> FxHashMap<Signature, Option<FunctionId>> {
    let mut functions = FxHashMap::default();
    for (id, function) in program.functions() {
        // With fewer, it is as likely a method of a standard collection.
        if function.parameters.len() >= 2 {
            let name = program.literal(function.name).to_lowercase();
            let entry = functions.entry((name, function.parameters.len()));
            entry.and_modify(|only| *only = None).or_insert(Some(id));
        }
    }
    functions
}

fn signature_of(program: &Program, call: NodeId) -> Option<Signature> {
    let Node::Call(callee, ref arguments) = program[call] else {
        return None;
    };
    let Node::Member(_, method) = program[callee] else {
        return None;
    };
    let name = program.literal(method);
    (!name.is_empty() && arguments.len() >= 2).then(|| (name.to_lowercase(), arguments.len()))
}
