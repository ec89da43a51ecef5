//! Where the MCP clients keep their configurations.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use mcp_vet_engine::{Message, say};

/// In the home folder, and in a project's. A folder stands for the files in it.
const HOME_OR_PROJECT: [&str; 6] = [
    ".mcp.json",
    ".cursor/mcp.json",
    ".gemini/settings.json",
    ".codex/config.toml",
    ".continue/config.yaml",
    ".continue/mcpServers",
];
const HOME: [&str; 2] = [".claude.json", ".codeium/windsurf/mcp_config.json"];
const PROJECT: [&str; 5] = [
    ".vscode/mcp.json",
    ".vscode/settings.json",
    ".zed/settings.json",
    "opencode.json",
    "opencode.jsonc",
];
/// In the system's folder for applications' settings.
const APPLICATIONS: [&str; 11] = [
    "Claude/claude_desktop_config.json",
    "Code/User/mcp.json",
    "Code/User/settings.json",
    "Code - Insiders/User/mcp.json",
    "Code - Insiders/User/settings.json",
    "zed/settings.json",
    "Zed/settings.json",
    "goose/config.yaml",
    "Block/goose/config/config.yaml",
    "opencode/opencode.json",
    "opencode/opencode.jsonc",
];

/// The configurations that exist, each once.
pub(super) fn configurations() -> Vec<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    let variable = |name| {
        env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    // Some clients use Linux's folder on every system.
    let settings_folders = [
        variable("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")),
        home.join("Library/Application Support"),
        variable("APPDATA").unwrap_or_else(|| home.join("AppData/Roaming")),
    ];
    let mut places = Vec::new();
    let mut add =
        |folder: &Path, files: &[&str]| places.extend(files.iter().map(|file| folder.join(file)));
    add(&home, &HOME);
    add(&home, &HOME_OR_PROJECT);
    settings_folders
        .iter()
        .for_each(|folder| add(folder, &APPLICATIONS));
    variable("CODEX_HOME")
        .iter()
        .for_each(|folder| add(folder, &["config.toml"]));
    for folder in project_folders() {
        add(&folder, &HOME_OR_PROJECT);
        add(&folder, &PROJECT);
    }
    let mut seen = std::collections::HashSet::new();
    let is_new =
        |path: &PathBuf| path.is_file() && path.canonicalize().is_ok_and(|real| seen.insert(real));
    places
        .into_iter()
        .flat_map(files_at)
        .filter(is_new)
        .collect()
}

/// The working folder, and those above it within its Git checkout.
fn project_folders() -> Vec<PathBuf> {
    let here = env::current_dir().unwrap_or_default();
    let steps = here
        .ancestors()
        .position(|folder| folder.join(".git").exists());
    here.ancestors()
        .take(steps.unwrap_or(0) + 1)
        .map(Path::to_owned)
        .collect()
}

fn files_at(place: PathBuf) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(&place) else {
        return vec![place];
    };
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.sort();
    files
}

/// An editor's settings file often has no servers, and is not broken for that.
pub(super) fn lists_nothing(file: &str, reason: &Message) -> bool {
    let reasons = [
        say::input_no_servers(),
        say::input_config_empty(),
        say::input_file_empty(file),
        say::input_unrecognised(),
    ];
    reasons.contains(reason)
}
