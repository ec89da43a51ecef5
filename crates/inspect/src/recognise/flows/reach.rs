//! Which tools lead to a call, and which hosts and secrets a program names.

use std::collections::{BTreeSet, HashMap};

use mcp_vet_engine::is_secret_name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Flows;
use super::addresses::NETWORK;
use super::calls::Callee;
use super::moments::Body;
use super::value::{Context, Value};
use crate::program::{GuardId, Node, NodeId, Program, Site};

const STEPS_PER_QUESTION: usize = 1000;
/// How many calls or objects a definition may stand in, before the one with its handler.
const WRAPPER_LIMIT: usize = 2;
/// The methods in which a class that is a tool does its work.
const RUN_METHODS: &[&str] = &[
    "apply", "call", "execute", "handle", "handler", "invoke", "run", "run_tool",
];
const NAME_BYTES: usize = 80;

/// The code that runs when each tool is called.
pub(crate) struct Handlers<'t> {
    by_body: FxHashMap<Body, Vec<&'t str>>,
    /// The branches of a dispatcher, as in `case 'tides':`.
    by_guard: FxHashMap<GuardId, &'t str>,
    /// The places that run each function.
    callers: FxHashMap<Body, Vec<Site>>,
}

impl<'t> Handlers<'t> {
    /// The tools that lead to any of these calls, sorted.
    pub(crate) fn tools_reaching(&self, program: &Program, calls: &[Site]) -> Vec<String> {
        let (mut tools, mut seen) = (BTreeSet::new(), FxHashSet::default());
        let mut pending = calls.to_vec();
        while let Some(site) = pending.pop() {
            let own = site.guard.and_then(|guard| self.by_guard.get(&guard));
            if let Some(&tool) = own {
                // The dispatcher as a whole is no one tool's.
                tools.insert(tool);
                continue;
            }
            let body = program.body_of(site);
            if seen.insert(body) {
                tools.extend(self.by_body.get(&body).into_iter().flatten());
                pending.extend(self.callers.get(&body).into_iter().flatten());
            }
        }
        tools.into_iter().map(str::to_owned).collect()
    }

    /// All the code that any tool leads to.
    pub(crate) fn reached(&self, program: &Program) -> impl Fn(&Program, Site) -> bool {
        let mut callees = FxHashMap::<Body, Vec<Body>>::default();
        let mut pending: Vec<_> = self.by_body.keys().copied().collect();
        let is_dispatched =
            |site: Site| site.guard.is_some_and(|it| self.by_guard.contains_key(&it));
        for (&callee, callers) in &self.callers {
            for &site in callers {
                callees
                    .entry(program.body_of(site))
                    .or_default()
                    .push(callee);
                pending.extend(is_dispatched(site).then_some(callee));
            }
        }
        let mut reached = FxHashSet::default();
        while let Some(body) = pending.pop() {
            if reached.insert(body) {
                pending.extend(callees.get(&body).into_iter().flatten());
            }
        }
        move |program, site| is_dispatched(site) || reached.contains(&program.body_of(site))
    }
}

impl Flows<'_> {
    /// `definitions` has each tool's name, and a site that defines it.
    pub(crate) fn handlers<'t>(&mut self, definitions: &'t [(String, Site)]) -> Handlers<'t> {
        let program = self.tracer.program;
        let mut handlers = Handlers {
            by_body: FxHashMap::default(),
            by_guard: self.branches_of(definitions),
            callers: FxHashMap::default(),
        };
        for (site, function) in self.tracer.graph.edges() {
            handlers
                .callers
                .entry(Body::Function(function))
                .or_default()
                .push(site);
        }
        // A site that defines many tools has all of their handlers, and tells none apart.
        let mut sole = FxHashMap::<NodeId, Option<&str>>::default();
        for (name, site) in definitions {
            let known = sole.entry(site.node).or_insert(Some(name));
            *known = known.filter(|known| known == name);
        }
        let mut open: FxHashMap<_, _> = sole
            .into_iter()
            .filter_map(|(node, name)| Some((node, name?)))
            .collect();
        for _ in 0..=WRAPPER_LIMIT {
            open.retain(|&node, &mut name| {
                let bodies = self.functions_in(node);
                bodies
                    .iter()
                    .for_each(|&it| handlers.by_body.entry(it).or_default().push(name));
                bodies.is_empty()
            });
            open = wrappers_of(program, &open);
        }
        handlers
    }

    /// The functions among the parts of a call, an object or a class.
    fn functions_in(&mut self, node: NodeId) -> Vec<Body> {
        let (program, tracer) = (self.tracer.program, &mut self.tracer);
        tracer.allow(STEPS_PER_QUESTION);
        let mut parts = match &program[node] {
            Node::Call(_, items) | Node::Object(items) => items.to_vec(),
            &Node::Class(class) => {
                let methods = RUN_METHODS
                    .iter()
                    .filter_map(|it| program.member(program[class].members, it));
                methods
                    .flat_map(|(_, binding)| binding.values.clone())
                    .collect()
            }
            _ => Vec::new(),
        };
        let mut bodies = Vec::new();
        while let Some(part) = parts.pop().filter(|_| tracer.spend(1)) {
            match program[part] {
                // `wrap(handler)`, and options with the handler among them.
                Node::Call(_, ref items) | Node::Object(ref items) => parts.extend(items),
                Node::Field(_, value) => parts.push(value),
                _ => bodies.extend(
                    tracer
                        .functions(part, Context::ANY)
                        .iter()
                        .map(|&(it, _)| Body::Function(it)),
                ),
            }
        }
        bodies
    }

    /// Each branch that runs only if something equals a tool's name, and the branches inside it.
    fn branches_of<'t>(
        &mut self,
        definitions: &'t [(String, Site)],
    ) -> FxHashMap<GuardId, &'t str> {
        let (program, tracer) = (self.tracer.program, &mut self.tracer);
        let names: HashMap<&str, &str> = definitions
            .iter()
            .map(|(name, _)| (&**name, &**name))
            .collect();
        let mut branches = FxHashMap::default();
        for (id, guard) in program.guards().take_while(|_| !names.is_empty()) {
            let mut tool = guard.outer.and_then(|outer| branches.get(&outer).copied());
            if let Node::Equal(subject, value) = program[guard.test]
                && program
                    .last_name(subject)
                    .to_ascii_lowercase()
                    .contains("name")
            {
                tracer.allow(STEPS_PER_QUESTION);
                tool = tool.or(tracer
                    .spell(value, Context::ANY)
                    .iter()
                    .find_map(|it| names.get(&**it).copied()));
            }
            branches.extend(tool.map(|tool| (id, tool)));
        }
        branches
    }

    /// The hosts that requests and connections go to, where the code fixes them.
    pub(crate) fn hosts(&mut self) -> BTreeSet<String> {
        let (program, tracer) = (self.tracer.program, &mut self.tracer);
        let mut hosts = BTreeSet::new();
        for site in tracer
            .graph
            .sinks
            .clone()
            .iter()
            .filter(|it| !program[it.file].is_script)
        {
            tracer.allow(super::STEPS_PER_LOOK);
            for callee in tracer.callees(site.node, Context::ANY) {
                if let Callee::Library(call) = callee
                    && call.effects.has_any(NETWORK)
                {
                    hosts.extend(tracer.addresses(&call).into_iter().map(|it| it.host));
                }
            }
        }
        hosts.retain(|host| {
            host.contains('.') && host.ends_with(char::is_alphabetic) && !host.contains('*')
        });
        hosts
    }

    /// The variables of the environment that the code reads and that hold secrets.
    pub(crate) fn secrets(&mut self) -> Vec<String> {
        let (program, tracer) = (self.tracer.program, &mut self.tracer);
        let is_variable = |text: &str| {
            let is_in_name = |it: u8| it.is_ascii_uppercase() || it.is_ascii_digit() || it == b'_';
            text.len() <= NAME_BYTES && text.bytes().all(is_in_name) && is_secret_name(text)
        };
        let mut secrets = BTreeSet::new();
        for (node, name) in program.keyed_by(is_variable) {
            if secrets.contains(name) || program[program.file_of_node(node)].is_script {
                continue;
            }
            tracer.allow(STEPS_PER_QUESTION);
            let values = tracer.resolve(node, Context::ANY);
            let mut steps = values
                .iter()
                .filter_map(Value::as_library)
                .flat_map(|it| it.way());
            if steps.any(|step| tracer.variable_names(step).iter().any(|it| it == name)) {
                secrets.insert(name);
            }
        }
        secrets.into_iter().map(str::to_owned).collect()
    }
}

/// The calls and objects that hold exactly one of these definitions, directly or by a name.
fn wrappers_of<'t>(
    program: &Program,
    definitions: &FxHashMap<NodeId, &'t str>,
) -> FxHashMap<NodeId, &'t str> {
    let defined = |&part: &NodeId| {
        let part = if let Node::Field(_, value) = program[part] {
            value
        } else {
            part
        };
        let value = match program[part] {
            Node::Name(name, scope) => *program.lookup(name, scope)?.1.values.last()?,
            _ => part,
        };
        definitions.get(&value).copied()
    };
    let sites = program.sites.iter().take_while(|_| !definitions.is_empty());
    let wrappers = sites.filter_map(|site| {
        let (Node::Call(_, parts) | Node::Object(parts)) = &program[site.node] else {
            return None;
        };
        let mut names = parts.iter().filter_map(defined);
        Some((site.node, names.next().filter(|_| names.next().is_none())?))
    });
    wrappers.collect()
}
