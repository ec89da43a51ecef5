//! Reads the script that an entry runs from this computer, and the files that it imports.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use mcp_vet_collect::decode;
use mcp_vet_engine::facts::Document;
use mcp_vet_engine::language_of;
use regex::Regex;

const FILES_READ: usize = 200;
const BYTES_READ: u64 = 8 << 20;
const ENDINGS: [&str; 9] = [
    "",
    ".js",
    ".mjs",
    ".cjs",
    ".ts",
    ".tsx",
    ".json",
    "/index.js",
    "/index.ts",
];

/// A relative path after `from`, `import` or `require`.
static JAVASCRIPT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\b(?:from|import|require)\s*\(?\s*["'`](\.\.?/[^"'`\n]*)["'`]"#));
/// The module after `from`, and the names after `import`.
static PYTHON: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^\s*(?:from\s+([\w.]+)\s+)?import\s+(\([^)]*|.*)"));
/// How clients write the folder of the configuration's project or plugin.
static PROJECT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\$\{?(?:workspaceFolder|workspaceRoot|extensionPath|PWD|\w*PLUGIN_ROOT|CLAUDE_PROJECT_DIR)\}?/",
    )
});
static HOME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:~|\$HOME|\$\{(?:env:)?(?:HOME|userHome)\}|%USERPROFILE%)[/\\]"));

/// The files of these scripts, and whether that is all of them. Empty if there is no such script.
pub(super) fn read(scripts: &[String], configuration: Option<&Path>) -> (Vec<Document>, bool) {
    let found = scripts
        .iter()
        .filter_map(|path| locate(path, configuration));
    let mut open: Vec<_> = found.map(|path| (path.with_file_name(""), path)).collect();
    let (mut texts, mut bytes_left, mut is_whole) = (BTreeMap::new(), BYTES_READ, true);
    while let Some((root, path)) = open.pop() {
        let Some(path) = path
            .canonicalize()
            .ok()
            .filter(|it| it.is_file() && !texts.contains_key(it))
        else {
            continue;
        };
        let size = path.metadata().map_or(0, |it| it.len());
        let fits = size <= bytes_left && texts.len() < FILES_READ;
        let Some(text) = fits
            .then(|| decode(&std::fs::read(&path).ok()?).ok())
            .flatten()
        else {
            is_whole = false;
            continue;
        };
        bytes_left -= size;
        open.extend(
            imports(&root, &path, &text)
                .into_iter()
                .map(|it| (root.clone(), it)),
        );
        texts.insert(path, text);
    }
    let first = texts.keys().next().map(|path| path.with_file_name(""));
    let mut above = first.iter().flat_map(|folder| folder.ancestors());
    let common = above.find(|folder| texts.keys().all(|path| path.starts_with(folder)));
    let document = |(path, text): (PathBuf, String)| Document {
        path: super::working_copy::within(common.unwrap_or(Path::new("")), &path),
        text,
    };
    (texts.into_iter().map(document).collect(), is_whole)
}

/// Clients start a server in the project, which holds the configuration or its folder.
fn locate(script: &str, configuration: Option<&Path>) -> Option<PathBuf> {
    if let Some(home) = HOME.find(script) {
        return Some(std::env::home_dir()?.join(&script[home.end()..]));
    }
    let script = PROJECT.replace(script, "");
    let beside = configuration
        .into_iter()
        .flat_map(|path| path.ancestors().skip(1).take(2));
    let mut places = beside
        .chain([Path::new("")])
        .map(|folder| folder.join(&*script));
    places.find(|path| path.is_file())
}

/// The paths that its imports may mean. `root` is the folder of the script that is run.
fn imports(root: &Path, file: &Path, text: &str) -> Vec<PathBuf> {
    let (folder, mut paths) = (file.with_file_name(""), Vec::new());
    match language_of(&file.to_string_lossy()) {
        Some("javascript") => {
            for found in JAVASCRIPT.captures_iter(text) {
                // TypeScript imports a file by the name that it will have.
                let names = [&found[1], found[1].trim_end_matches(".js")];
                let names = names
                    .into_iter()
                    .flat_map(|name| ENDINGS.map(|end| format!("{name}{end}")));
                let is_code =
                    |name: &String| language_of(name).is_some() || name.ends_with(".json");
                paths.extend(names.filter(is_code).map(|name| folder.join(name)));
            }
        }
        Some("python") => {
            for found in PYTHON.captures_iter(text) {
                let from = found.get(1).map_or("", |it| it.as_str());
                let package = from.trim_start_matches('.');
                let start = match from.len() - package.len() {
                    0 => root.to_owned(),
                    dots => folder.join("../".repeat(dots - 1)),
                };
                let names = found[2]
                    .split(',')
                    .filter_map(|it| it.trim_matches('(').split_whitespace().next());
                for module in names.map(|name| format!("{package}.{name}")) {
                    let mut path = start.clone();
                    for part in module
                        .split('.')
                        .filter(|part| !part.is_empty() && !part.contains('/'))
                    {
                        path.push(part);
                        paths.extend([path.with_extension("py"), path.join("__init__.py")]);
                    }
                }
            }
        }
        _ => {}
    }
    paths
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}
