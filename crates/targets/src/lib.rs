//! Understands whatever people paste, without any network.
//!
//! Pasted text holds live keys. Only what is plainly a name, a version or an address is taken out
//! of it (see `secrets`); everything else is dropped here, and no error quotes it.

mod additions;
pub mod address;
mod arguments;
mod command;
mod config;
mod documents;
mod endpoint;
mod install;
mod install_link;
mod launch;
mod launchers;
mod lossless;
pub mod names;
pub mod repository_url;
pub mod secrets;
pub mod server_json;
mod setup;
mod shell;
mod text;
mod tool_list;
mod word;

use std::collections::HashSet;
use std::sync::LazyLock;

pub use additions::Additions;
pub use documents::parse_json;
use mcp_vet_engine::Subject;
use mcp_vet_engine::facts::Tool;
use mcp_vet_engine::report::SavedFile;
use mcp_vet_engine::{Message, Origin, PackageRef, say};
use regex::Regex;
pub use secrets::{MASK, pattern};
use serde::Deserialize;
use serde_json::Value;
pub use text::{decode, decode_any, is_archive};
pub use tool_list::tools_in;

const MEGABYTES_READ: usize = 64;

/// A line of YAML or TOML that opens a list of servers.
static SERVERS_KEY: LazyLock<Regex> = LazyLock::new(|| {
    secrets::pattern(r#"(?m)^\[*(mcpServers|mcp_servers|context_servers|extensions)[.:\]]"#)
});
/// What a block that does not parse must mention, to be a broken configuration and no sample.
static LAUNCH_KEY: LazyLock<Regex> =
    LazyLock::new(|| secrets::pattern(r#"(?i)(servers|command|cmd|url)["']? *[:=.]"#));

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
        match resolve_block(block) {
            Ok(Input::Subjects(found)) => subjects.extend(found),
            Ok(Input::Tools(found)) => tools.extend(found),
            Ok(Input::Saved(_)) => {}
            Err(broken) if broken.code() == "input_syntax" && LAUNCH_KEY.is_match(block) => {
                return Err(broken);
            }
            Err(reason) => error = error.or(Some(reason)),
        }
    }
    if !subjects.is_empty() {
        Ok(Input::Subjects(distinct(subjects)))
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
        return resolve_lines(text).map(|subjects| Input::Subjects(distinct(subjects)));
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
            .ok_or_else(say::input_no_servers);
    }
    Ok(Input::Subjects(distinct(subjects)))
}

fn servers_in(document: &Value) -> Result<Vec<Subject>, Message> {
    if document["subjects"].is_array() {
        let resolved =
            Vec::deserialize(&document["subjects"]).map_err(|_| say::input_unrecognised())?;
        return Ok(resolved.into_iter().map(from_link).collect());
    }
    Ok(match server_json::read(document) {
        Some(declared) => vec![without_secrets(declared)],
        None => config::servers(document),
    })
}

/// A target a line. Comments and blank lines are passed over.
fn resolve_lines(text: &str) -> Result<Vec<Subject>, Message> {
    let lines = text::logical_lines(text);
    let mut surroundings = launch::Surroundings::default();
    let mut subjects = Vec::new();
    for (number, line) in &lines {
        let found = resolve_line(line, &mut surroundings);
        subjects.extend(found.map_err(|reason| match lines.len() {
            1 => reason,
            _ => say::input_line(number),
        })?);
    }
    // What follows a clone builds and runs that very repository, and is no second server.
    if lines.iter().any(|(_, line)| line.starts_with("git clone ")) {
        subjects.retain(|subject| subject.is_checkable() || subject.name.is_some());
    }
    if subjects.is_empty() {
        Err(say::input_unrecognised())
    } else {
        Ok(subjects)
    }
}

fn resolve_line(
    line: &str,
    surroundings: &mut launch::Surroundings,
) -> Result<Vec<Subject>, Message> {
    if let Some(servers) = install_link::servers(word::unwrap(line)) {
        return Ok(servers);
    }
    // `name==1.0` is a package, and `NAME=value` prepares a command.
    let sets_variable = shell::assignment(line).is_some_and(|(_, value)| !value.starts_with('='));
    match word::resolve(line).filter(|_| !sets_variable) {
        Some(subject) => Ok(vec![subject?]),
        None => command::resolve_line(line, surroundings)
            .or_else(|reason| word::repositories_in(line).ok_or(reason)),
    }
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
    subject
        .unsupported
        .retain(|reason| reason.is_current() && reason.code().starts_with("unsupported_"));
    without_secrets(Subject {
        name: subject.name.as_deref().map(config::plain_name),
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
    let endpoints = subject
        .endpoints
        .iter()
        .filter_map(|url| endpoint::clean_private(url));
    let registries = subject
        .registries
        .iter()
        .map(|origin| secrets::mask(origin).into_owned());
    Subject {
        endpoints: endpoints.collect(),
        registries: registries.collect(),
        ..subject
    }
}

fn distinct(mut subjects: Vec<Subject>) -> Vec<Subject> {
    let mut seen = HashSet::new();
    subjects.retain(|subject| {
        seen.insert(serde_json::to_string(&(subject, &subject.setup)).unwrap_or_default())
    });
    subjects
}
