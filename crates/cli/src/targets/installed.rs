//! The servers of the clients on this computer.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use mcp_vet_collect::{Input, resolve};
use mcp_vet_engine::manifests::with_plugin_root;
use mcp_vet_engine::{Message, Subject, say};
use mcp_vet_targets::parse_json;
use mcp_vet_targets::plugin::{self, MANIFESTS, SERVER_FILES};
use serde_json::{Value, json};

use super::Job;
use super::clients::{self, Holds};
use crate::{files, output};

/// That of a Claude Desktop extension.
const BUNDLE_MANIFEST: &str = "manifest.json";

/// Each file is read by itself, so that a broken one does not hide the others.
pub(super) fn jobs() -> Result<Vec<Job>> {
    output::note(&output::looked_for(&clients::names()));
    let (mut jobs, mut seen) = (Vec::new(), HashSet::new());
    let files = clients::places()
        .into_iter()
        .flat_map(|(path, holds)| match holds {
            Holds::Configuration => vec![(path.clone(), of_configuration(&path))],
            Holds::Plugin => of_plugin(&path),
        });
    for (path, servers) in files {
        let name = path.display().to_string();
        let servers = match servers {
            Ok(servers) => {
                output::note(&output::read_servers(&name, servers.len()));
                servers
            }
            Err(reason) => {
                output::error(&format!("{name}: {}", output::word(&reason)));
                vec![Subject {
                    name: Some(name),
                    unsupported: vec![reason],
                    ..Subject::default()
                }]
            }
        };
        let is_new = |server: &Subject| {
            let setup = serde_json::to_string(&server.setup).ok();
            server.setup.is_none() && !server.is_checkable()
                || seen.insert((server.target(), setup, server.private.values.clone()))
        };
        jobs.extend(servers.into_iter().filter(is_new).map(|server| Job {
            check: server.into(),
            named_in: Some(path.clone()),
        }));
    }
    ensure!(
        !jobs.is_empty(),
        "no client on this computer has an MCP server configured. Name a configuration file instead."
    );
    Ok(jobs)
}

fn text_of(path: &Path) -> Result<String, Message> {
    let bytes = files::read(path).map_err(|error| say::file_damaged(error.root_cause()))?;
    mcp_vet_collect::decode(&bytes)
}

fn of_configuration(path: &Path) -> Result<Vec<Subject>, Message> {
    servers_in(&text_of(path)?)
}

/// An editor's settings file often has no servers, and is not broken for that.
pub(crate) fn servers_in(configuration: &str) -> Result<Vec<Subject>, Message> {
    let lists_nothing = [
        say::input_no_servers(),
        say::input_config_empty(),
        say::input_empty(),
        say::input_unrecognised(),
    ];
    match resolve(configuration) {
        Ok(Input::Subjects(servers)) => Ok(servers),
        Err(reason) if !lists_nothing.contains(&reason) => Err(reason),
        _ => Ok(Vec::new()),
    }
}

/// Those of its files that start servers.
fn of_plugin(folder: &Path) -> Vec<(PathBuf, Result<Vec<Subject>, Message>)> {
    let root = folder
        .to_string_lossy()
        .replace('\\', "/")
        .replace('"', "\\\"");
    let is_off = is_switched_off(folder);
    let manifests = || MANIFESTS.into_iter().chain([BUNDLE_MANIFEST]);
    let mut names = Vec::from_iter(manifests().chain(SERVER_FILES).map(str::to_owned));
    let (mut found, mut next) = (Vec::new(), 0);
    while let Some(name) = names.get(next).cloned() {
        next += 1;
        let path = folder.join(&name);
        if !path.is_file() {
            continue;
        }
        let document = text_of(&path).and_then(|text| parse_json(&with_plugin_root(&text, &root)));
        let servers = document.map(|document| {
            let (mut servers, files) = match manifests().any(|manifest| manifest == name) {
                true => of_manifest(&document),
                false => (plugin::servers(&document), Vec::new()),
            };
            let new = Vec::from_iter(files.into_iter().filter(|file| !names.contains(file)));
            names.extend(new);
            let setups = servers
                .iter_mut()
                .filter_map(|server| server.setup.as_mut());
            setups.for_each(|setup| setup.is_switched_off |= is_off);
            servers
        });
        if !servers.as_ref().is_ok_and(Vec::is_empty) {
            found.push((path, servers));
        }
    }
    found
}

/// Its own servers, and the files that it names for more.
fn of_manifest(manifest: &Value) -> (Vec<Subject>, Vec<String>) {
    let (inline, files) = plugin::inline_and_files(&manifest["mcpServers"]);
    let name = manifest["name"].as_str().unwrap_or("extension");
    let bundled = manifest["server"]
        .get("mcp_config")
        .map(|entry| json!({ name: entry }));
    let documents = inline.into_iter().chain(&bundled);
    (documents.flat_map(plugin::servers).collect(), files)
}

/// Claude Code keeps a plugin in `plugins/cache/MARKET/NAME/VERSION`, and its settings beside that.
fn is_switched_off(plugin: &Path) -> bool {
    let name_of = |steps| {
        Some(
            plugin
                .ancestors()
                .nth(steps)?
                .file_name()?
                .to_string_lossy(),
        )
    };
    let switch = || {
        let settings = text_of(&plugin.ancestors().nth(5)?.join("settings.json")).ok()?;
        let key = format!("{}@{}", name_of(1)?, name_of(2)?);
        parse_json(&settings).ok()?["enabledPlugins"][key].as_bool()
    };
    switch() == Some(false)
}
