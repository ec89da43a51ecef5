//! When each function runs: at install, at start, or when a tool or a subcommand is called.

use heck::ToSnakeCase;
use mcp_vet_engine::facts::Moment;
use mcp_vet_engine::is_listed;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tracer::Tracer;
use super::value::Context;
use crate::program::{FileId, FunctionId, GuardId, Node, NodeId, Owner, Program, ScopeId, Site};

const STEPS_PER_QUESTION: usize = 400;
/// How many of the branches around a site are looked at.
const GUARD_LIMIT: usize = 64;
/// Functions that a runtime calls by their name.
const MAIN_FUNCTIONS: &[(&str, &str)] = &[
    ("go", "main init"),
    ("rust", "main"),
    ("java", "main"),
    ("csharp", "Main"),
];
/// Libraries' base classes, and the methods that they run by themselves.
const RUNNING_BASES: &str = "BuildHookInterface Command Process Thread bdist_wheel build build_ext \
    build_py develop egg_info install install_lib install_scripts sdist";
const RUNNING_METHODS: &[&str] = &[
    "run",
    "initialize",
    "initialize_options",
    "finalize_options",
];

/// Where a program starts.
pub(crate) struct Start<'s> {
    /// The files that are run, each with its moment.
    pub(crate) files: Vec<(FileId, Moment)>,
    /// The functions in them that are called, by name.
    pub(crate) functions: &'s [String],
    /// The words after the program's name, which may choose a subcommand.
    pub(crate) arguments: &'s [String],
}

/// Code that runs as a whole: a function's body, or a file's top level.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Body {
    File(FileId),
    Function(FunctionId),
}

impl Program<'_> {
    pub(super) fn body_of(&self, site: Site) -> Body {
        self.body_around(site.scope)
            .unwrap_or(Body::File(site.file))
    }

    fn body_around(&self, scope: ScopeId) -> Option<Body> {
        self.enclosing(scope).find_map(|it| match self[it].owner {
            Owner::Function(function) => Some(Body::Function(function)),
            Owner::File(file) => Some(Body::File(file)),
            _ => None,
        })
    }
}

pub(super) struct Moments<'s> {
    bodies: FxHashMap<Body, Moment>,
    /// Whether only the user's request opens a guard.
    guards: FxHashMap<GuardId, bool>,
    started: FxHashSet<FileId>,
    arguments: &'s [String],
}

impl<'s> Moments<'s> {
    pub(super) fn find(tracer: &mut Tracer, start: &Start<'s>) -> Self {
        let program = tracer.program;
        let mut moments = Self {
            bodies: FxHashMap::default(),
            guards: FxHashMap::default(),
            started: start.files.iter().map(|&(file, _)| file).collect(),
            arguments: start.arguments,
        };
        let mut edges = FxHashMap::<Body, Vec<(Site, Body)>>::default();
        let calls = tracer.graph.edges().chain(methods_run_by_bases(program));
        let calls = calls.map(|(site, function)| (site, Body::Function(function)));
        let imports = program
            .imports
            .iter()
            .filter_map(|&site| match program[site.node] {
                Node::Module(file) => Some((site, Body::File(file))),
                _ => None,
            });
        for (site, to) in calls.chain(imports) {
            edges
                .entry(program.body_of(site))
                .or_default()
                .push((site, to));
        }
        let mut pending = roots(program, start);
        let registered = registered(tracer);
        // A handler waits for its call, even if its registration looks like that of a callback.
        let floors: FxHashMap<_, _> = registered
            .iter()
            .map(|&(at, body, moment)| ((at, body), moment))
            .collect();
        pending.extend(registered.iter().map(|&(_, body, moment)| (body, moment)));
        while let Some((body, moment)) = pending.pop() {
            if moments
                .bodies
                .get(&body)
                .is_some_and(|&known| known <= moment)
            {
                continue;
            }
            moments.bodies.insert(body, moment);
            for &(site, to) in edges.get(&body).into_iter().flatten() {
                let floor = floors.get(&(site.node, to)).copied().unwrap_or(moment);
                pending.push((to, moments.of(tracer, site).max(floor)));
            }
        }
        moments
    }

    pub(super) fn of_file(&self, file: FileId) -> Moment {
        self.of_body(Body::File(file))
    }

    fn of_body(&self, body: Body) -> Moment {
        self.bodies.get(&body).copied().unwrap_or(Moment::Unknown)
    }

    pub(super) fn of(&mut self, tracer: &mut Tracer, site: Site) -> Moment {
        let moment = self.of_body(tracer.program.body_of(site));
        if moment <= Moment::Start && self.is_on_request(tracer, site) {
            return Moment::Subcommand;
        }
        moment
    }

    fn is_on_request(&mut self, tracer: &mut Tracer, site: Site) -> bool {
        let program = tracer.program;
        let mut guards =
            std::iter::successors(site.guard, |&guard| program[guard].outer).take(GUARD_LIMIT);
        let is_imported = !self.started.contains(&site.file);
        guards.any(|guard| {
            *self.guards.entry(guard).or_insert_with(|| {
                tracer.allow(STEPS_PER_QUESTION);
                let test = program[guard].test;
                if is_imported && tracer.needs_main_file(test) {
                    return true;
                }
                tracer.needs_request(test) && {
                    let words = tracer.literals_in(test);
                    !self
                        .arguments
                        .iter()
                        .any(|given| words.contains(&given.as_str()))
                }
            })
        })
    }
}

fn roots(program: &Program, start: &Start) -> Vec<(Body, Moment)> {
    let files: FxHashMap<_, _> = start.files.iter().rev().copied().collect();
    let main = program.functions().filter_map(|(id, function)| {
        let Body::File(file) = program.body_around(program[function.scope].parent?)? else {
            return None;
        };
        let (name, language) = (
            program.literal(function.name),
            program[file].language.name(),
        );
        let is_main = |&(of, names): &(&str, &str)| of == language && is_listed(names, name);
        let is_called =
            MAIN_FUNCTIONS.iter().any(is_main) || start.functions.iter().any(|it| it == name);
        is_called.then_some((Body::Function(id), *files.get(&file)?))
    });
    let files = start
        .files
        .iter()
        .map(|&(file, moment)| (Body::File(file), moment));
    main.chain(files).collect()
}

/// The `run` of a thread, or of a command of setuptools.
fn methods_run_by_bases<'p>(program: &'p Program) -> impl Iterator<Item = (Site, FunctionId)> + 'p {
    let classes = program
        .sites
        .iter()
        .filter_map(|&site| match program[site.node] {
            Node::Class(class) => {
                let base = program
                    .last_name(program[class].base?)
                    .trim_start_matches('_');
                is_listed(RUNNING_BASES, base).then_some((site, program[class].members))
            }
            _ => None,
        });
    classes.flat_map(move |(site, members)| {
        RUNNING_METHODS.iter().filter_map(move |name| {
            match program[*program.member(members, name)?.1.values.last()?] {
                Node::Function(method) => Some((site, method)),
                _ => None,
            }
        })
    })
}

/// The handlers of tools and subcommands, each with the call that registers it.
fn registered(tracer: &mut Tracer) -> Vec<(NodeId, Body, Moment)> {
    let program = tracer.program;
    let mut handlers = Vec::new();
    for site in &program.sites {
        let Node::Call(callee, ref arguments) = program[site.node] else {
            continue;
        };
        let Some(moment) = moment_of_handlers(program, callee) else {
            continue;
        };
        tracer.allow(STEPS_PER_QUESTION);
        for &argument in arguments {
            let parts = match &program[argument] {
                Node::Object(fields) => fields,
                _ => std::slice::from_ref(&argument),
            };
            for &part in parts {
                let functions = tracer.functions(part, Context::ANY).into_iter();
                handlers.extend(functions.map(|(it, _)| (site.node, Body::Function(it), moment)));
            }
        }
    }
    handlers
}

fn moment_of_handlers(program: &Program, callee: NodeId) -> Option<Moment> {
    // A decorator with options is a call itself.
    let name = program.last_name(program.call_parts(callee).0);
    if name.len() < "tool".len() {
        return None;
    }
    match name {
        "command" | "add_command" | "set_defaults" => Some(Moment::Subcommand),
        "action" if follows_command(program, callee) => Some(Moment::Subcommand),
        "setRequestHandler" => Some(Moment::Tool),
        _ if name.ends_with("ool") && name.to_snake_case().rsplit('_').next() == Some("tool") => {
            Some(Moment::Tool)
        }
        _ => None,
    }
}

/// As in `program.command('setup').action(…)`. The program's own action runs at start.
fn follows_command(program: &Program, callee: NodeId) -> bool {
    let chain = std::iter::successors(Some(callee), |&link| match program[link] {
        Node::Member(before, _) | Node::Call(before, _) => Some(before),
        Node::Name(name, scope) => program.lookup(name, scope)?.1.values.last().copied(),
        _ => None,
    });
    chain
        .take(STEPS_PER_QUESTION)
        .any(|link| match program.call_parts(link) {
            (_, []) => false,
            (function, _) => program.last_name(function).eq_ignore_ascii_case("command"),
        })
}
