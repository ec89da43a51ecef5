//! What the server's own code can do, from the calls that resolve to a language's known functions.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use mcp_vet_engine::facts::{Capability, CapabilityId};
use regex::Regex;
use regex::bytes::RegexSetBuilder;

use super::flows::Flows;
use super::fold::Folder;
use crate::files::paths;
use crate::pattern;
use crate::program::{FileId, Node, NodeId, Program, Site};

const LOCATION_LIMIT: usize = 10;
const HOST_LIMIT: usize = 20;
/// How many aliases, members and calls can stand between a call and its import.
const STEP_LIMIT: u32 = 12;
const OPENERS: &[&str] = &["open", "openFile", "openSync"];

/// `definitions` has each tool's name, and a site that defines it.
pub(super) fn find(flows: &mut Flows, definitions: &[(String, Site)]) -> Vec<Capability> {
    let program = flows.program();
    let other_programs = other_commands(program, definitions);
    let is_own =
        |site: &&Site| !program[site.file].is_script && !other_programs.contains(&site.file);
    let mut patterns = HashMap::new();
    let mut calls = BTreeMap::<CapabilityId, Vec<Site>>::new();
    for &site in program.sites.iter().filter(is_own) {
        let language = program[site.file].language;
        let Some(name) = called_name(program, site.node) else {
            continue;
        };
        let patterns = patterns.entry(language.name()).or_insert_with(|| {
            // Unicode's classes take far longer to compile than a small package takes to read.
            let mut patterns = RegexSetBuilder::new(language.apis.iter().map(|(_, it)| it));
            patterns.unicode(false).build().expect("valid patterns")
        });
        if patterns.is_match(name.as_bytes()) {
            for index in patterns.matches(name.as_bytes()) {
                calls.entry(language.apis[index].0).or_default().push(site);
            }
        }
    }
    if calls.is_empty() {
        return Vec::new();
    }
    let handlers = flows.handlers(definitions);
    let is_for_a_tool = handlers.reached(program);
    let capability = |(id, mut sites): (CapabilityId, Vec<Site>)| {
        // What a tool does says more than what a diagnostic does.
        sites.sort_by_cached_key(|&site| !is_for_a_tool(program, site));
        let first = sites.iter().take(LOCATION_LIMIT);
        let mut locations: Vec<_> = first.map(|site| program.location_of(site.node)).collect();
        locations.dedup();
        Capability {
            id,
            locations,
            tools: handlers.tools_reaching(program, &sites),
            hosts: match id {
                CapabilityId::Network => hosts(flows, &sites),
                _ => Vec::new(),
            },
            dependency: None,
        }
    };
    calls.into_iter().map(capability).collect()
}

/// A Go module has a folder in `cmd` for each of its programs. Those that lead to no tool are not
/// the server.
fn other_commands(program: &Program, definitions: &[(String, Site)]) -> HashSet<FileId> {
    let folder = |file: FileId| paths::split(program[file].path).0;
    let mut importers = HashMap::<_, Vec<_>>::new();
    for site in program
        .imports
        .iter()
        .filter(|it| program[it.file].language.name() == "go")
    {
        if let Node::Module(imported) = program[site.node] {
            importers
                .entry(folder(imported))
                .or_default()
                .push(folder(site.file));
        }
    }
    let mut pending: Vec<_> = definitions
        .iter()
        .map(|(_, site)| folder(site.file))
        .collect();
    let mut serving = HashSet::new();
    while let Some(folder) = pending.pop() {
        if serving.insert(folder) {
            pending.extend(importers.get(folder).into_iter().flatten());
        }
    }
    let is_command = |folder: &str| paths::split(paths::split(folder).0).1 == "cmd";
    let is_other = |&file: &FileId| is_command(folder(file)) && !serving.contains(folder(file));
    let files = (0..program.files().count() as u32).map(FileId);
    let is_server_known = serving.iter().any(|it| is_command(it));
    files.filter(|_| is_server_known).filter(is_other).collect()
}

/// The resolved name of what is called. A function that opens a file is followed by its mode, as
/// in `open[w`.
fn called_name(program: &Program, call: NodeId) -> Option<String> {
    let Node::Call(callee, arguments) = &program[call] else {
        return None;
    };
    let name = resolved_name(program, *callee, STEP_LIMIT)?;
    if !OPENERS.contains(&program.last_name(*callee)) {
        return Some(name);
    }
    // A path's own method takes the mode first.
    let is_method = name.starts_with('.') || name.contains("()");
    let positional = arguments.get(usize::from(!is_method)).copied();
    let mode = program.field_among(arguments, &["mode"]).or(positional);
    let flags = match mode.map(|mode| (mode, &program[mode])) {
        Some((_, Node::Join(flags))) => flags.to_vec(),
        other => other.map(|(mode, _)| mode).into_iter().collect(),
    };
    let flags: Vec<_> = flags.iter().map(|&flag| program.last_name(flag)).collect();
    Some(format!("{name}[{}", flags.join("|")))
}

/// An import's specifier or a global's name, and the members taken of it. What is declared in the
/// program has none. A member of an unknown value starts with a dot.
fn resolved_name(program: &Program, node: NodeId, steps: u32) -> Option<String> {
    let resolve = |node| resolved_name(program, node, steps.checked_sub(1)?);
    match program[node] {
        Node::External(specifier) => Some(
            program
                .literal(specifier)
                .trim_start_matches("node:")
                .to_owned(),
        ),
        Node::Name(name, scope) => match program.lookup(name, scope) {
            Some((_, binding)) => resolve(*binding.values.last()?),
            None => Some(program.literal(name).to_owned()),
        },
        Node::Member(object, key) => match (resolve(object), program.literal(key)) {
            (Some(object), "default") => Some(object),
            (Some(object), key) => Some(format!("{object}.{key}")),
            (None, key) => match exported(program, object, key) {
                Some(value) => resolve(value),
                None => Some(format!(".{key}")),
            },
        },
        // As in `options.fetch ?? fetch`; and Python's `from a import b`, which may be a module.
        Node::Fallback(first, second) | Node::Or(first, second) => {
            let is_resolved = |name: &String| !name.starts_with('.');
            let halved = |node| resolved_name(program, node, steps.checked_sub(2)?);
            halved(first).filter(is_resolved).or_else(|| halved(second))
        }
        Node::Call(callee, ref arguments) => match (program.last_name(callee), &program[callee]) {
            ("promisify", _) => resolve(*arguments.first()?),
            ("bind", &Node::Member(function, _)) => resolve(function),
            _ => match resolve(callee)? {
                // A bundler's own `require`, under any name.
                loader if loader.ends_with("createRequire()") => {
                    let specifier = program.literal(*arguments.first()?);
                    Some(specifier.trim_start_matches("node:").to_owned())
                }
                function => Some(function + "()"),
            },
        },
        // Python's `import a.b` makes an object that stands in for `a`.
        Node::Object(ref items) if matches!(program[*items.first()?], Node::Spread(_)) => {
            let Node::Field(_, module) = program[*items.last()?] else {
                return None;
            };
            let module = resolve(module).filter(|_| items.len() == 2)?;
            Some(module.rsplit_once('.')?.0.to_owned())
        }
        _ => None,
    }
}

/// What another file of the program exports under this name.
fn exported(program: &Program, module: NodeId, key: &str) -> Option<NodeId> {
    let module = match program[module] {
        Node::Name(name, scope) => *program.lookup(name, scope)?.1.values.last()?,
        _ => module,
    };
    let Node::Module(file) = program[module] else {
        return None;
    };
    program
        .member(program[file].exports, key)?
        .1
        .values
        .last()
        .copied()
}

/// The hosts of the addresses that go into these calls, or into variables named for an address.
fn hosts(flows: &mut Flows, calls: &[Site]) -> Vec<String> {
    let program = flows.program();
    static NAMES_ADDRESS: LazyLock<Regex> = pattern!(
        "(?i-u)(base|api|default|server|token|auth)[a-z_]*(url|uri|host)|endpoint|api_?base"
    );
    let mut starts: Vec<_> = calls.iter().map(|site| site.node).collect();
    for (_, _, binding) in program
        .bindings()
        .filter(|(_, name, _)| NAMES_ADDRESS.is_match(name))
    {
        starts.extend(&binding.values);
    }
    for site in program
        .sites
        .iter()
        .filter(|site| !program[site.file].language.apis.is_empty())
    {
        if let Node::Object(items) | Node::Call(_, items) = &program[site.node] {
            starts
                .extend(program.field_among(items, &["baseURL", "baseUrl", "base_url", "apiUrl"]));
        }
    }
    let (mut folder, mut named) = (Folder::new(program), BTreeSet::new());
    for start in starts {
        folder.search(start, |_, node| {
            named.extend(host_of(program.literal(node)));
            true
        });
    }
    // Those that are seen to be contacted are the last to be left out.
    let contacted = flows.hosts();
    let all = contacted.iter().chain(named.difference(&contacted));
    let mut hosts: Vec<_> = all.take(HOST_LIMIT).cloned().collect();
    hosts.sort();
    hosts
}

fn host_of(address: &str) -> Option<String> {
    static HOST: LazyLock<Regex> =
        pattern!(r"^(?:https?|wss?)://((?:[a-zA-Z0-9-]{1,63}\.){1,8}[a-zA-Z]{2,24})(?:[/:?]\S*)?$");
    Some(HOST.captures(address)?[1].to_lowercase())
}
