//! What the server's own code can do, from the calls that resolve to a language's known functions.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use mcp_vet_engine::facts::{Capability, CapabilityId, Location};
use regex::Regex;
use regex::bytes::RegexSetBuilder;

use super::fold::Folder;
use crate::files::Lines;
use crate::pattern;
use crate::program::{Node, NodeId, Program, Site};

const LOCATION_LIMIT: usize = 10;
const HOST_LIMIT: usize = 20;
/// How many aliases, members and calls can stand between a call and its import.
const STEP_LIMIT: u32 = 12;
const OPENERS: &[&str] = &["open", "openFile", "openSync"];

pub(super) fn find(program: &Program) -> Vec<Capability> {
    let mut patterns = HashMap::new();
    let mut calls = BTreeMap::<CapabilityId, Vec<Site>>::new();
    for &site in program
        .sites
        .iter()
        .filter(|site| !program[site.file].is_script)
    {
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
    let capability = |(id, sites): (CapabilityId, Vec<Site>)| Capability {
        id,
        locations: locations(program, &sites),
        hosts: if id == CapabilityId::Network {
            hosts(program, &sites)
        } else {
            Vec::new()
        },
    };
    calls.into_iter().map(capability).collect()
}

fn locations(program: &Program, sites: &[Site]) -> Vec<Location> {
    let locate = |site: &Site| {
        let file = &program[site.file];
        let line = Lines::of(file.source.as_bytes()).at(site.offset as usize);
        Location {
            file: file.path.to_owned(),
            line,
        }
    };
    let mut locations: Vec<_> = sites.iter().take(LOCATION_LIMIT).map(locate).collect();
    locations.dedup();
    locations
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
fn hosts(program: &Program, calls: &[Site]) -> Vec<String> {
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
    let (mut folder, mut hosts) = (Folder::new(program), BTreeSet::new());
    for start in starts {
        folder.search(start, |_, node| {
            hosts.extend(host_of(program.literal(node)));
            true
        });
    }
    hosts.into_iter().take(HOST_LIMIT).collect()
}

fn host_of(address: &str) -> Option<String> {
    static HOST: LazyLock<Regex> =
        pattern!(r"^(?:https?|wss?)://((?:[a-zA-Z0-9-]{1,63}\.){1,8}[a-zA-Z]{2,24})(?:[/:?]\S*)?$");
    Some(HOST.captures(address)?[1].to_lowercase())
}
