//! Understands whatever people paste, without any network.
//!
//! Pasted text holds live keys. Names, versions and addresses are taken out of it. Values stay in
//! a subject's `private` part, which is never shown or stored, and no error quotes them.

mod additions;
pub mod address;
mod client_command;
mod config;
mod documents;
mod endpoint;
mod entry;
mod install_link;
mod installed_programs;
mod keys;
mod launch;
mod lines;
mod listed_launch;
mod lossless;
pub mod names;
pub mod plugin;
mod plugin_command;
pub mod repository_url;
mod risks;
pub mod server_json;
mod setup;
mod shown;
mod text;
mod tool_list;
mod word;
mod yaml;

use std::collections::HashSet;
use std::sync::LazyLock;

pub use additions::Additions;
pub use documents::{parse_json, parse_toml, parse_yaml};
pub use entry::launched_by_bundle;
pub use keys::MASK;
use mcp_vet_engine::facts::Tool;
use mcp_vet_engine::report::SavedFile;
use mcp_vet_engine::{Message, Origin, PackageRef, Plugin, Subject, json, say};
use regex_lite::Regex;
use serde_json::Value;
pub use shown::title;
pub use text::{decode, decode_any, is_archive};
pub use tool_list::tools_in;

const MEGABYTES_READ: usize = 64;

/// A line of YAML or TOML that opens a list of servers.
static SERVERS_KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?m)^\[*(mcpServers|mcp_servers|context_servers|extensions)[.:\]]"#)
});
/// What a block that does not parse must mention, to be a broken configuration and no sample.
static LAUNCH_KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)(servers|command|cmd|url)["']? *[:=.]"#));

/// Compiles a pattern that is part of the program.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// What a text turned out to be.
#[derive(Debug)]
pub enum Input {
    /// Servers, including those that cannot be checked.
    Subjects(Vec<Subject>),
    /// A `tools/list` reply.
    Tools(Vec<Tool>),
    /// Reports that were saved earlier.
    Saved(SavedFile),
}

/// Reads a URL, a package, a launch command, a list of those, a `server.json`, a client
/// configuration, a `tools/list` reply or a saved report.
pub fn resolve(text: &str) -> Result<Input, Message> {
    if text.len() > MEGABYTES_READ << 20 {
        return Err(say::input_too_large(MEGABYTES_READ));
    }
    documents::refuse_if_dense(text)?;
    let text = text::tidy(text);
    if !text::has_fence(&text) {
        return resolve_block(&text);
    }
    // YAML and TOML can hold Markdown, whose fences are then only text.
    let is_document = matches!(documents::parse(&text), Some(Ok(_)));
    match is_document.then(|| resolve_block(&text)) {
        Some(Ok(input)) => Ok(input),
        _ if SERVERS_KEY.is_match(&text::outside_fences(&text)) => resolve_block(&text),
        _ => resolve_markdown(&text::fenced_blocks(&text)?),
    }
}

/// A stretch of a README: one block installs, another configures, a third shows output.
fn resolve_markdown(blocks: &[String]) -> Result<Input, Message> {
    if let [only] = blocks {
        return resolve_block(only);
    }
    let (mut subjects, mut tools, mut error) = (Vec::new(), Vec::new(), None);
    for block in blocks {
        if let Some(Err(broken)) = documents::parse(block).filter(|_| LAUNCH_KEY.is_match(block)) {
            return Err(broken);
        }
        match resolve_block(block) {
            Ok(Input::Subjects(found)) => subjects.extend(found),
            Ok(Input::Tools(found)) => tools.extend(found),
            Ok(Input::Saved(_)) => {}
            Err(reason) => error = error.or(Some(reason)),
        }
    }
    if !subjects.is_empty() {
        Ok(Input::Subjects(installed_programs::tie(distinct(subjects))))
    } else if !tools.is_empty() {
        Ok(Input::Tools(tools))
    } else {
        Err(error.unwrap_or_else(say::input_unrecognised))
    }
}

fn resolve_block(text: &str) -> Result<Input, Message> {
    if text.trim().is_empty() {
        return Err(say::input_empty());
    }
    let Some(documents) = documents::parse(text).transpose()? else {
        return lines::resolve(text)
            .map(|subjects| Input::Subjects(installed_programs::tie(distinct(subjects))));
    };
    if let [only] = documents.as_slice()
        && only["format"].is_u64()
        && only["reports"].is_array()
    {
        return Ok(Input::Saved(SavedFile::parse(text)?));
    }
    let mut subjects = Vec::new();
    for document in &documents {
        subjects.extend(servers_in(document)?);
    }
    if subjects.is_empty() {
        return tool_list::in_documents(&documents)
            .map(Input::Tools)
            .ok_or_else(|| match documents.iter().all(config::is_emptied) {
                true => say::input_config_empty(),
                false => say::input_no_servers(),
            });
    }
    Ok(Input::Subjects(distinct(subjects)))
}

fn servers_in(document: &Value) -> Result<Vec<Subject>, Message> {
    if document["subjects"].is_array() {
        let resolved: Vec<_> =
            json::from_value(&document["subjects"]).map_err(|_| say::input_unrecognised())?;
        return Ok(resolved.into_iter().map(from_link).collect());
    }
    Ok(match server_json::read(document) {
        Some(declared) => vec![without_secrets(declared)],
        None => config::servers(document),
    })
}

/// A subject that comes as JSON gets the cleaning that its parts would have got.
fn from_link(mut subject: Subject) -> Subject {
    // A bare name's target names no other part, so it must have none: results are stored under
    // their target.
    if subject.origin == Origin::BareName {
        let named = word::resolve(&subject.target()).and_then(Result::ok);
        subject = Subject {
            name: subject.name,
            ..named.unwrap_or_default()
        };
    }
    // A link must not put words of its own into a report.
    subject.unsupported.retain(say::is_unsupported);
    for part in &mut subject.unchecked_code {
        part.name = shown::name(&part.name);
    }
    without_secrets(Subject {
        branch: subject
            .branch
            .filter(|branch| repository_url::is_revision(branch)),
        name: subject.name.as_deref().map(shown::title),
        plugin: subject.plugin.map(|plugin| match plugin {
            Plugin::Listed(name) => Plugin::Listed(shown::name(&name)),
            other => other,
        }),
        subfolder: subject
            .subfolder
            .as_deref()
            .and_then(repository_url::subfolder),
        revision: subject
            .revision
            .filter(|revision| repository_url::is_revision(revision)),
        listing: subject
            .listing
            .filter(|name| server_json::is_listing_name(name)),
        ..subject
    })
}

/// For a subject that was read whole, and not part by part.
fn without_secrets(mut subject: Subject) -> Subject {
    let is_public = |package: &PackageRef| word::of_private_package(package.clone()).is_ok();
    let named = subject.packages.len() + subject.companions.len();
    subject.packages.retain(is_public);
    subject.companions.retain(is_public);
    if subject.packages.len() + subject.companions.len() < named {
        subject.unsupported.push(say::unsupported_entry());
    }
    for url in std::mem::take(&mut subject.endpoints) {
        endpoint::add(&mut subject, endpoint::subject(&url).unwrap_or_default());
    }
    for registry in &mut subject.registries {
        *registry = endpoint::origin(registry).unwrap_or(shown::LEFT_OUT.to_owned());
    }
    subject
}

/// The server that a text names, which must be one that can be checked.
pub fn one_server(text: &str) -> Result<Subject, Message> {
    match resolve(text)? {
        Input::Subjects(mut subjects) if subjects.len() == 1 && subjects[0].is_checkable() => {
            Ok(subjects.remove(0))
        }
        _ => Err(say::input_not_one_server()),
    }
}

fn distinct(mut subjects: Vec<Subject>) -> Vec<Subject> {
    let mut seen = HashSet::new();
    subjects.retain(|subject| {
        let public = serde_json::to_string(&(subject, &subject.setup));
        seen.insert((public.unwrap_or_default(), subject.private.clone()))
    });
    subjects
}
