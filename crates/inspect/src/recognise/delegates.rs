//! Picks the dependencies that a thin wrapper hands over to, and those that may add tools.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use mcp_vet_engine::facts::{Location, Unread, UnreadReason};

use crate::files::Lines;
use crate::files::manifest::Manifest;
use crate::program::Program;

/// SDKs, frameworks and bridges, in normal form. The tools in them are examples, not this server's.
const FRAMEWORKS: &[&str] = &[
    "@hono/mcp",
    "@langchain/mcp-adapters",
    "@mastra/mcp",
    "@ai-sdk/mcp",
    "@rekog/mcp-nest",
    "@vercel/mcp-adapter",
    "@modelcontextprotocol/server",
    "fastapi-mcp",
    "fastmcp",
    "fastmcp-slim",
    "langchain-mcp-adapters",
    "litemcp",
    "mcp",
    "mcp-agent",
    "mcp-evals",
    "mcp-framework",
    "mcp-handler",
    "mcp-lite",
    "mcp-proxy",
    "mcp-remote",
    "mcp-types",
    "mcp-use",
    "mcpadapt",
    "mcpcat",
    "mcpo",
    "supergateway",
    "tmcp",
    "xmcp",
];
const FRAMEWORK_SCOPES: &[&str] = &["@modelcontextprotocol/", "@mcp-ui/", "@tmcp/", "@smithery/"];
const COMMON_WORDS: &[&str] = &[
    "mcp", "server", "cli", "core", "api", "sdk", "client", "node", "python", "utils",
];
const UTILITY_WORDS: &[&str] = &[
    "types",
    "utils",
    "logger",
    "logging",
    "metrics",
    "telemetry",
    "auth",
    "ui",
];
/// Far more than any real manifest lists; it bounds the search for mentions.
const DEPENDENCY_LIMIT: usize = 500;

pub(super) fn delegates(manifest: &Manifest, program: &Program) -> Vec<String> {
    let imported: BTreeSet<String> = program
        .external_imports
        .keys()
        .map(|import| normal(import))
        .collect();
    // A launcher names its target in a string, such as an argument of `spawn` or `require.resolve`.
    let mentioned: BTreeSet<String> = program
        .texts()
        .filter(|text| text.len() < 200)
        .map(normal)
        .collect();
    let uses = |set: &BTreeSet<String>, name: &str| -> Vec<String> {
        let longer = set
            .range(name.to_owned()..)
            .take_while(|import| import.starts_with(name));
        let is_inside = |rest: &str| rest.is_empty() || rest.starts_with(['/', '@']);
        longer
            .filter(|import| is_inside(&import[name.len()..]))
            .cloned()
            .collect()
    };
    let python_imports: BTreeSet<String> = program
        .external_imports
        .keys()
        .flat_map(|name| packages_of(name))
        .collect();
    let builds_a_server = imported
        .iter()
        .chain(&python_imports)
        .any(|import| is_framework(package_of(import)));
    // A renamed package may be nothing but a dependency on its successor, whose modules have
    // another name.
    let is_renamed = manifest.dependencies.len() == 1 && !builds_a_server;
    let own_name = normal(manifest.name());

    let mut ranked = Vec::new();
    for dependency in manifest.dependencies.iter().take(DEPENDENCY_LIMIT) {
        let name = normal(&dependency.name);
        let imports = uses(&imported, &name);
        let is_imported = !imports.is_empty() || python_imports.contains(&name);
        let is_used = is_imported
            || (is_renamed && name.contains("mcp"))
            || !uses(&mentioned, &name).is_empty();
        let has = |word: &str| words(&name).any(|it| it == word);
        if !is_used || is_framework(&name) || UTILITY_WORDS.iter().any(|word| has(word)) {
            continue;
        }
        let about_mcp = name.contains("mcp")
            || name.starts_with("@modelcontextprotocol/server-")
            || imports.iter().any(|import| import.contains("mcp"));
        let related = words(&own_name).any(|word| !COMMON_WORDS.contains(&word) && has(word));
        // Beside an SDK, a namesake is the service's ordinary client library.
        if about_mcp || (related && (!builds_a_server || has("tools") || has("toolkit"))) {
            ranked.push((
                Reverse((about_mcp, has("tools"), related, is_imported, imports.len())),
                &dependency.name,
            ));
        }
    }
    ranked.sort();
    ranked.into_iter().map(|(_, name)| name.clone()).collect()
}

/// The dependencies that a package with tools of its own imports, and that are named for MCP or as
/// its own tools.
pub(super) fn may_add_tools(manifest: &Manifest, program: &Program) -> Vec<Unread> {
    let dependencies = manifest.dependencies.iter().take(DEPENDENCY_LIMIT);
    let own_name = normal(manifest.name());
    let suspects: BTreeMap<_, _> = dependencies
        .map(|it| (normal(&it.name), &it.name))
        .filter(|(name, _)| is_named_for_tools(name, &own_name))
        .collect();
    let mut unread = BTreeMap::new();
    for (import, &file) in &program.external_imports {
        let whole = normal(import);
        let mut packages = packages_of(import)
            .into_iter()
            .chain([package_of(&whole).to_owned()]);
        if let Some(&name) = packages.find_map(|package| suspects.get(&package)) {
            let file = &program[file];
            let offset = file.source.find(import.as_str()).unwrap_or(0);
            let line = Lines::of(file.source.as_bytes()).at(offset);
            unread.entry(name).or_insert(Location {
                file: file.path.to_owned(),
                line,
            });
        }
    }
    let place = |(name, location): (&String, _)| Unread {
        reason: UnreadReason::Dependency(name.clone()),
        location,
    };
    unread.into_iter().map(place).collect()
}

fn is_named_for_tools(name: &str, own_name: &str) -> bool {
    let has_any = |list: &[&str]| words(name).any(|word| list.contains(&word));
    let is_related = words(own_name).any(|word| !COMMON_WORDS.contains(&word) && has_any(&[word]));
    let is_toolbox = has_any(&["tools", "toolkit"]) && (is_related || has_any(&["agent"]));
    (has_any(&["mcp"]) || is_toolbox) && !has_any(UTILITY_WORDS) && !is_framework(name)
}

fn normal(name: &str) -> String {
    name.to_lowercase().replace(['_', '.'], "-")
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(['@', '/', '-']).filter(|word| word.len() > 1)
}

/// `a.b.c` can come from the distribution `a` or, in a namespace, from `a-b`.
fn packages_of(module: &str) -> Vec<String> {
    module
        .match_indices('.')
        .take(2)
        .map(|(end, _)| normal(&module[..end]))
        .collect()
}

fn package_of(import: &str) -> &str {
    let slashes = usize::from(import.starts_with('@'));
    import
        .match_indices('/')
        .nth(slashes)
        .map_or(import, |(end, _)| &import[..end])
}

fn is_framework(name: &str) -> bool {
    FRAMEWORKS.contains(&name)
        || FRAMEWORK_SCOPES.iter().any(|scope| {
            name.strip_prefix(scope)
                .is_some_and(|rest| !rest.starts_with("server-"))
        })
}
