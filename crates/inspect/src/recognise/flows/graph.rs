//! Which places run which of the package's functions, and which calls may be sinks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{Callee, is_listed};
use super::sinks::may_be_sink;
use super::tracer::{OPTION_LIMIT, Tracer};
use super::value::{Context, Entrance, Library, Value};
use crate::languages::effects::Effect;
use crate::program::{FunctionId, Node, NodeId, Site};

/// What one call's callee may take to resolve.
const STEPS_PER_CALL: usize = 400;
/// What the calls of a program may take together, and what each of them adds to that.
const BASE_BUDGET: usize = 2_000_000;
const BUDGET_PER_CALL: usize = 20;
/// Each round knows the parameters that the last one found callers for.
const ROUNDS: usize = 3;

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
    known: FxHashSet<(u32, NodeId, bool)>,
    /// The calls that open an archive, each with one that packs a file into it.
    pub(super) packings: Vec<(NodeId, NodeId)>,
    pub(super) sinks: Vec<Site>,
}

impl CallGraph {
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
        self.graph.sinks = sinks.into_values().collect();
        self.graph.sinks.sort_by_key(|site| site.node.0);
        self.graph.known = FxHashSet::default();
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
            is_sink |= value.as_library().is_some_and(|it| it.runs_its_argument());
        }
        is_sink
    }

    fn link_use(&mut self, call: &std::rc::Rc<Library>) {
        if self.program.call_parts(call.node).1.is_empty() {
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
        let packings = &mut self.graph.packings;
        if call.effects.has(Effect::PacksFile) && packings.len() < OPTION_LIMIT {
            packings.push((maker, call.node));
        }
        self.graph.add_use(maker, call.node);
    }
}
