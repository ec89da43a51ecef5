//! Which places run which of the package's functions, and which calls may be sinks.

use mcp_vet_engine::is_listed;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Callee;
use super::moments::Body;
use super::sinks::may_be_sink;
use super::tracer::{OPTION_LIMIT, Tracer};
use super::value::{Context, Entrance, Library, Value};
use crate::languages::effects::Effect;
use crate::program::{FunctionId, Node, NodeId, Program, Site};

/// What one call's callee may take to resolve.
const STEPS_PER_CALL: usize = 400;
/// What the calls of a program may take together, and what each of them adds to that.
const BASE_BUDGET: usize = 2_000_000;
const BUDGET_PER_CALL: usize = 20;
/// Each round knows the parameters that the last one found callers for.
const ROUNDS: usize = 3;
const CALLERS_OF_A_WRITE: usize = 8;

/// Libraries' functions that run a callback by themselves, now or soon.
const RUN_CALLBACKS: &str = "Process Promise Run Thread Timer action addEventListener addListener \
    call_later call_soon catch every filter finally find flatMap forEach map nextTick on once \
    pipeline queueMicrotask reduce register run run_in_executor setImmediate setInterval \
    setTimeout some spawn start_new_thread submit then to_thread";
/// Keywords that name such a callback, whatever the function.
const CALLBACK_KEYWORDS: &[&str] = &["lifespan", "on_message", "on_open", "target"];

#[derive(Default)]
pub(super) struct CallGraph {
    entrances: FxHashMap<FunctionId, Vec<(Entrance, Site)>>,
    /// The calls of a value's methods, or of the value itself, by the node that made it.
    uses: FxHashMap<NodeId, Vec<NodeId>>,
    /// The members that are set on an object from afar, by the node that made it.
    writes: FxHashMap<NodeId, Vec<Write>>,
    known: FxHashSet<(u32, NodeId, bool)>,
    pub(super) copies: Vec<FileCopy>,
    pub(super) sinks: Vec<Site>,
}

/// `report.files.key = value`, or the same on a parameter.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub(super) key: NodeId,
    pub(super) value: NodeId,
    /// The call that hands the object in, so that other calls' values do not count as its.
    pub(super) during: Option<(FunctionId, Entrance)>,
}

/// A file that is copied, or packed into an archive.
#[derive(Clone, Copy)]
pub(super) struct FileCopy {
    pub(super) call: NodeId,
    /// The expression for the path or the buffer that then holds it.
    pub(super) target: NodeId,
}

impl CallGraph {
    pub(super) fn writes_to(&self, maker: NodeId) -> Vec<Write> {
        let writes = self.writes.get(&maker).into_iter().flatten();
        writes.take(OPTION_LIMIT).copied().collect()
    }

    pub(super) fn entrances_of(&self, function: FunctionId, limit: usize) -> Vec<(Entrance, Site)> {
        let entrances = self.entrances.get(&function).into_iter().flatten();
        entrances.take(limit).copied().collect()
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = (Site, FunctionId)> {
        let entrances = self.entrances.iter();
        entrances.flat_map(|(&function, from)| from.iter().map(move |&(_, site)| (site, function)))
    }

    pub(super) fn uses_of(&self, maker: NodeId) -> Vec<NodeId> {
        let uses = self.uses.get(&maker).into_iter().flatten();
        uses.take(OPTION_LIMIT).copied().collect()
    }

    fn add_entrance(&mut self, function: FunctionId, entrance: Entrance, site: Site) {
        if self.known.insert((function.0, entrance.node(), true)) {
            let entrances = self.entrances.entry(function).or_default();
            entrances.push((entrance, site));
        }
    }

    fn add_copy(&mut self, call: NodeId, target: Option<NodeId>) {
        let has_room = self.copies.len() < OPTION_LIMIT;
        let copy = target.map(|target| FileCopy { call, target });
        self.copies.extend(copy.filter(|_| has_room));
    }

    fn add_use(&mut self, maker: NodeId, call: NodeId) {
        if self.known.insert((maker.0, call, false)) {
            self.uses.entry(maker).or_default().push(call);
        }
    }
}

impl Tracer<'_> {
    pub(super) fn build_graph(&mut self) {
        let program = self.program;
        let is_call = |site: &&Site| matches!(program[site.node], Node::Call(..));
        let mut open: Vec<&Site> = program.sites.iter().filter(is_call).collect();
        let mut budget = BASE_BUDGET + BUDGET_PER_CALL * open.len();
        let mut sinks = FxHashMap::default();
        self.link_handlers();
        for round in 0..ROUNDS {
            open.retain(|&&site| {
                // The first round is never cut, so that padding cannot hide a call.
                if round > 0 && budget == 0 {
                    return false;
                }
                self.allow(STEPS_PER_CALL);
                if self.link(site) {
                    sinks.insert(site.node, site);
                }
                budget = budget.saturating_sub(STEPS_PER_CALL - self.steps_left());
                self.depends_on_callers
            });
            self.forget();
        }
        self.link_writes();
        self.graph.sinks = sinks.into_values().collect();
        self.graph.sinks.sort_by_key(|site| site.node.0);
        self.graph.known = FxHashSet::default();
    }

    /// What is set directly on a name is among that name's additions already.
    fn link_writes(&mut self) {
        let program = self.program;
        for &(site, value) in &program.assignments {
            let Node::Member(object, key) = program[site.node] else {
                continue;
            };
            let calls = match (&program[object], program.body_of(site)) {
                (Node::Member(..), _) => vec![None],
                (&Node::Name(name, scope), Body::Function(function))
                    if program.is_parameter(name, scope) =>
                {
                    let entrances = self
                        .graph
                        .entrances_of(function, CALLERS_OF_A_WRITE)
                        .into_iter();
                    entrances
                        .map(|(entrance, _)| Some((function, entrance)))
                        .collect()
                }
                _ => continue,
            };
            self.allow(STEPS_PER_CALL);
            for during in calls {
                let write = Write { key, value, during };
                let context = self.context_of_write(write, Context::ANY);
                for object in self.resolve(object, context) {
                    if let Value::Code(maker, _) = object
                        && self.is_record(&object)
                    {
                        self.graph.writes.entry(maker).or_default().push(write);
                    }
                }
            }
        }
        self.forget();
    }

    pub(super) fn context_of_write(&mut self, write: Write, context: Context) -> Context {
        write.during.map_or(context, |(function, entrance)| {
            self.enter(function, context, entrance, context)
        })
    }

    /// `socket.onmessage = …`
    fn link_handlers(&mut self) {
        let program = self.program;
        for &(site, value) in &program.assignments {
            if let Node::Function(function) = program[value]
                && program.last_name(site.node).starts_with("on")
            {
                let entrance = Entrance::Callback(site.node);
                self.graph.add_entrance(function, entrance, site);
            }
        }
    }

    /// Returns whether the call may be a sink.
    fn link(&mut self, site: Site) -> bool {
        let (program, call) = (self.program, site.node);
        let callees = self.callees(call, Context::ANY);
        let name = program.last_name(program.call_parts(call).0);
        let (mut is_sink, mut runs_callbacks) = (false, is_listed(RUN_CALLBACKS, name));
        let mut is_own = false;
        for callee in callees {
            match callee {
                Callee::Function(function, _, entrance) => {
                    is_own = true;
                    self.graph.add_entrance(function, entrance, site);
                }
                Callee::Class(class, _) => {
                    if let Some(constructor) = self.constructor(class) {
                        let entrance = Entrance::Call { call, skipped: 0 };
                        self.graph.add_entrance(constructor, entrance, site);
                    }
                }
                Callee::Library(library) => {
                    is_sink |= may_be_sink(&library);
                    runs_callbacks |= library.calls().any(|it| may_be_sink(it) || it.reads());
                    self.link_use(&library);
                }
            }
        }
        if let Some(module) = lazy_module(program, call) {
            self.link_callback(module, site);
        }
        for &argument in program.call_parts(call).1 {
            let is_callback = match program[argument] {
                Node::Field(key, _) => CALLBACK_KEYWORDS.contains(&program.literal(key)),
                Node::Function(_) | Node::Name(..) | Node::Member(..) => runs_callbacks && !is_own,
                _ => false,
            };
            if is_callback {
                is_sink |= self.link_callback(argument, site);
            }
        }
        is_sink
    }

    /// Returns whether the callback is itself a sink, as in `.then(eval)`.
    fn link_callback(&mut self, callback: NodeId, site: Site) -> bool {
        let mut is_sink = false;
        for value in self.resolve(callback, Context::ANY) {
            if let Some((function, _)) = self.as_function(&value) {
                let entrance = Entrance::Callback(site.node);
                self.graph.add_entrance(function, entrance, site);
            }
            if let Some(promise) = value.as_library().filter(|it| &*it.name == "Promise()") {
                self.graph.add_use(promise.node, site.node);
            }
            is_sink |= value.as_library().is_some_and(|it| it.runs_its_argument());
        }
        is_sink
    }

    fn link_use(&mut self, call: &std::rc::Rc<Library>) {
        let program = self.program;
        let Some(&first) = program.call_parts(call.node).1.first() else {
            return;
        };
        if call.effects.has(Effect::CopiesFile) {
            return self
                .graph
                .add_copy(call.node, program.positional(call.node).get(1).copied());
        }
        if &*call.name == "Object.assign()" {
            for target in self.resolve(first, Context::ANY) {
                if let Value::Code(maker, _) = target {
                    self.graph.add_use(maker, call.node);
                }
            }
            return;
        }
        let maker = match call.receiver() {
            Some(&Value::Code(node, _)) if !matches!(self.program[node], Node::Text(_)) => node,
            // `resolve(value)` and `form.append(value)`, but also `url.searchParams.set(value)`.
            _ => match call.calls().nth(1) {
                Some(maker) => maker.node,
                None => return,
            },
        };
        if call.effects.has(Effect::PacksFile) {
            let buffer = program.field_among(program.call_parts(maker).1, &["fileobj"]);
            self.graph.add_copy(
                call.node,
                buffer.or(program.positional(maker).first().copied()),
            );
        }
        self.graph.add_use(maker, call.node);
    }
}

/// The function in which a bundler has wrapped a module, to run it when it is first imported.
fn lazy_module(program: &Program, call: NodeId) -> Option<NodeId> {
    let (wrapper, arguments) = program.call_parts(call);
    match &program[*arguments.first()?] {
        Node::Object(modules) if is_listed("__commonJS __esm", program.last_name(wrapper)) => {
            modules.first().copied()
        }
        _ => None,
    }
}
