//! Which servers an agent's command or edit would add.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use mcp_vet_collect::{Input, resolve};
use mcp_vet_engine::{Plugin, Subject};
use serde::Deserialize;

use crate::files;
use crate::targets::clients::is_configuration;
use crate::targets::installed::servers_in;

/// Two words in a row that make a client's command one that adds something.
const ADDING: [[&str; 2]; 8] = [
    ["mcp", "add"],
    ["mcp", "add-json"],
    ["mcp", "add-from-claude-desktop"],
    ["mcp", "install"],
    ["plugin", "install"],
    ["plugin", "add"],
    ["extensions", "install"],
    ["extensions", "link"],
];
const CLIENTS_WITH_PLUGINS: [&str; 4] = ["claude", "codex", "copilot", "gemini"];
/// These only read the files that they are given.
const READERS: [&str; 14] = [
    "cat", "cd", "diff", "echo", "git", "grep", "head", "jq", "less", "ls", "mcp-vet", "rg",
    "tail", "wc",
];

/// A `PreToolUse` event.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Event {
    pub(super) cwd: PathBuf,
    tool_input: ToolInput,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolInput {
    command: String,
    file_path: String,
    content: Option<String>,
    #[serde(flatten)]
    edit: Edit,
    edits: Vec<Edit>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Edit {
    old_string: Option<String>,
    new_string: String,
    replace_all: bool,
}

pub(super) struct Additions {
    pub(super) servers: Vec<Subject>,
    /// The configuration that they are written into.
    pub(super) file: Option<PathBuf>,
}

impl Event {
    /// An error means that it may add servers, and that there is no telling which.
    pub(super) fn additions(&self) -> Result<Additions> {
        let input = &self.tool_input;
        if !is_configuration(&input.file_path) {
            let servers = added_by_command(&input.command)?;
            return Ok(Additions {
                servers,
                file: None,
            });
        }
        let file = self.cwd.join(&input.file_path);
        let before = if file.exists() {
            files::read_text(&file)?
        } else {
            String::new()
        };
        let known = servers_in(&before).unwrap_or_default();
        let mut servers = servers_in(&input.applied_to(before)?)?;
        servers.retain(|server| !known.contains(server));
        Ok(Additions {
            servers,
            file: Some(file),
        })
    }
}

impl ToolInput {
    fn applied_to(&self, before: String) -> Result<String> {
        let mut text = self.content.clone().unwrap_or(before).replace("\r\n", "\n");
        for edit in [&self.edit].into_iter().chain(&self.edits) {
            let Some(old) = &edit.old_string else {
                continue;
            };
            // A client may match more loosely than we do.
            text.find(old).context("the edit does not fit the file")?;
            let count = if edit.replace_all { usize::MAX } else { 1 };
            text = text.replacen(old, &edit.new_string, count);
        }
        Ok(text)
    }
}

fn added_by_command(command: &str) -> Result<Vec<Subject>> {
    let unquoted = command.replace(['"', '\''], "");
    if unquoted
        .split(['\n', ';', '|', '&'])
        .any(may_write_configuration)
    {
        bail!("the command may write a configuration");
    }
    let words = Vec::from_iter(unquoted.split_whitespace().filter(|word| *word != "\\"));
    let has_plugins = words
        .iter()
        .any(|word| CLIENTS_WITH_PLUGINS.iter().any(|it| word.contains(it)));
    let adds =
        |pair: &[&str]| ADDING.iter().any(|it| it == pair) && (pair[0] == "mcp" || has_plugins);
    if !words.windows(2).any(adds) && !words.contains(&"--add-mcp") {
        return Ok(Vec::new());
    }
    match resolve(command)? {
        Input::Subjects(mut servers) => {
            servers.retain(|server| server.plugin != Some(Plugin::Marketplace));
            match servers.is_empty() {
                true => bail!("the command names no server"),
                false => Ok(servers),
            }
        }
        _ => bail!("the command names no server"),
    }
}

fn may_write_configuration(command: &str) -> bool {
    let program = command.split_whitespace().next().unwrap_or_default();
    let written = match READERS.contains(&program) {
        true => command
            .split_once('>')
            .map_or("", |(_, redirected)| redirected),
        false => command,
    };
    let is_file = |word: &&str| {
        [".json", ".jsonc", ".toml", ".yaml"]
            .iter()
            .any(|it| word.ends_with(it))
    };
    let words = written.split(|c: char| c.is_whitespace() || "<>=(),".contains(c));
    words.filter(is_file).any(is_configuration)
}
