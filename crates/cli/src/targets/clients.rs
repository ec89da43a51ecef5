//! Where the MCP clients keep their configurations and their plugins.

use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};

use Base::{Applications, Home, Project, Root, Variable};
use Holds::{Configuration, Plugin};
use glob::{MatchOptions, Pattern};

/// The folder that a place is counted from.
#[derive(Clone, Copy)]
enum Base {
    Home,
    /// The working folder, and those above it within its Git checkout.
    Project,
    /// The system's folders for applications' settings.
    Applications,
    /// The folder that this variable names, and this one below the home folder.
    Variable(&'static str, &'static str),
    Root,
}

/// What stands at a place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Configuration,
    /// The folder of a plugin or an extension.
    Plugin,
}

const CLAUDE: Base = Variable("CLAUDE_CONFIG_DIR", ".claude");
const CODEX: Base = Variable("CODEX_HOME", ".codex");
const PACKAGES: Base = Variable("LOCALAPPDATA", "AppData/Local");

/// A client, the folders to start from, and the patterns of its places there.
#[rustfmt::skip]
const PLACES: &[(&str, &[Base], &[&str], Holds)] = &[
    ("Claude Code", &[Home, CLAUDE], &[".claude.json"], Configuration),
    ("Claude Code", &[Home, Project], &[".mcp.json"], Configuration),
    ("Claude Code", &[Root], &[
        "etc/claude-code/managed-mcp.json",
        "Library/Application Support/ClaudeCode/managed-mcp.json",
        "Program Files/ClaudeCode/managed-mcp.json",
    ], Configuration),
    ("Claude Code", &[CLAUDE], &["plugins/cache/*/*/*"], Plugin),
    ("Claude Desktop", &[Applications], &["Claude/claude_desktop_config.json"], Configuration),
    ("Claude Desktop", &[Applications], &["Claude/Claude Extensions/*"], Plugin),
    ("Claude Desktop", &[PACKAGES], &["Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json"], Configuration),
    ("Claude Desktop", &[PACKAGES], &["Packages/Claude_*/LocalCache/Roaming/Claude/Claude Extensions/*"], Plugin),
    ("Cline", &[Home], &[".cline/data/settings/cline_mcp_settings.json"], Configuration),
    ("Cline", &[Applications], &["*/User/globalStorage/*/settings/cline_mcp_settings.json"], Configuration),
    ("Codex", &[CODEX], &["config.toml"], Configuration),
    ("Codex", &[Project], &[".codex/config.toml"], Configuration),
    ("Codex", &[CODEX], &["plugins/cache/*/*/*"], Plugin),
    ("Continue", &[Home, Project], &[".continue/config.yaml", ".continue/mcpServers/*"], Configuration),
    ("Copilot CLI", &[Home], &[".copilot/mcp-config.json"], Configuration),
    ("Cursor", &[Home, Project], &[".cursor/mcp.json"], Configuration),
    ("Gemini CLI", &[Home, Project], &[".gemini/settings.json"], Configuration),
    ("Gemini CLI", &[Home], &[".gemini/extensions/*"], Plugin),
    ("Goose", &[Applications], &["goose/config.yaml", "Block/goose/config/config.yaml"], Configuration),
    ("opencode", &[Applications], &["opencode/opencode.json", "opencode/opencode.jsonc"], Configuration),
    ("opencode", &[Project], &["opencode.json", "opencode.jsonc"], Configuration),
    ("VS Code", &[Applications], &[
        "Code*/User/mcp.json", "Code*/User/settings.json", "Code*/User/profiles/*/mcp.json",
    ], Configuration),
    ("VS Code", &[Project], &[".vscode/mcp.json", ".vscode/settings.json"], Configuration),
    ("Windsurf", &[Home], &[".codeium/windsurf/mcp_config.json"], Configuration),
    ("Zed", &[Applications], &["[Zz]ed/settings.json"], Configuration),
    ("Zed", &[Project], &[".zed/settings.json"], Configuration),
];

pub(super) fn names() -> String {
    let mut names = Vec::from_iter(PLACES.iter().map(|(client, ..)| *client));
    names.dedup();
    names.join(", ")
}

/// The places that exist, each once.
pub(super) fn places() -> Vec<(PathBuf, Holds)> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for (_, bases, patterns, holds) in PLACES {
        for folder in bases.iter().flat_map(|base| base.folders()) {
            let start = PathBuf::from(Pattern::escape(&folder.to_string_lossy()));
            let patterns = patterns.iter().map(|pattern| start.join(pattern));
            let paths = patterns
                .flat_map(|it| glob::glob(&it.to_string_lossy()))
                .flatten();
            let is_new = |path: &PathBuf| {
                path.is_dir() == (*holds == Plugin)
                    && path.canonicalize().is_ok_and(|real| seen.insert(real))
            };
            found.extend(paths.flatten().filter(is_new).map(|path| (path, *holds)));
        }
    }
    found
}

/// Whether a client would read a file of this path, in whichever project or home folder.
pub(crate) fn is_configuration(path: &str) -> bool {
    let path = format!("/{}", path.replace('\\', "/"));
    let rows = PLACES.iter().filter(|(.., holds)| *holds == Configuration);
    // Only its folder tells Codex's from any other.
    let patterns = rows
        .flat_map(|(_, _, patterns, _)| *patterns)
        .filter(|it| **it != "config.toml");
    let in_codex_home = env::var_os("CODEX_HOME")
        .is_some_and(|home| Path::new(&home).join("config.toml") == Path::new(&path[1..]));
    let mut patterns = patterns.filter_map(|pattern| Pattern::new(&format!("*/{pattern}")).ok());
    let options = MatchOptions {
        case_sensitive: false,
        ..MatchOptions::new()
    };
    in_codex_home
        || path.ends_with("/mcp.json")
        || patterns.any(|it| it.matches_with(&path, options))
}

impl Base {
    fn folders(self) -> Vec<PathBuf> {
        let home = env::home_dir().unwrap_or_default();
        let variable = |name| {
            env::var_os(name)
                .filter(|it| !it.is_empty())
                .map(PathBuf::from)
        };
        match self {
            Home => vec![home],
            Project => project_folders(&env::current_dir().unwrap_or_default()),
            // Some clients use Linux's folder on every system.
            Applications => vec![
                variable("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")),
                home.join("Library/Application Support"),
                variable("APPDATA").unwrap_or_else(|| home.join("AppData/Roaming")),
            ],
            Variable(name, usual) => variable(name)
                .into_iter()
                .chain([home.join(usual)])
                .collect(),
            Root => Vec::from_iter(home.ancestors().last().map(Path::to_owned)),
        }
    }
}

/// This folder, and those above it within its Git checkout.
pub(crate) fn project_folders(here: &Path) -> Vec<PathBuf> {
    let steps = here
        .ancestors()
        .position(|folder| folder.join(".git").exists());
    here.ancestors()
        .take(steps.unwrap_or(0) + 1)
        .map(Path::to_owned)
        .collect()
}
