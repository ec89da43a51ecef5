//! Understands whatever people paste, without any network.
//!
//! Pasted text holds live keys. Only package names, repository names and cleaned endpoint URLs are
//! taken out of it; everything else is dropped here, and no error quotes it.

mod command;
mod config;
mod documents;
pub(crate) mod endpoint;
mod launchers;
mod text;
mod word;

pub(crate) use documents::parse_json;
use mcp_vet_engine::internal::Subject;
use mcp_vet_engine::internal::facts::Tool;
use mcp_vet_engine::internal::report::ReportFile;
use mcp_vet_engine::{Message, Origin, say};
use serde::Deserialize;
use serde_json::Value;
pub(crate) use text::decode_any;
pub use text::{decode, is_archive};

use crate::{repository_url, server_json};

const MEGABYTES_READ: usize = 64;

/// What a text turned out to be.
#[derive(Debug)]
pub enum Input {
    /// Servers, including those that cannot be checked.
    Subjects(Vec<Subject>),
    /// A `tools/list` reply.
    Tools(Vec<Tool>),
    /// Reports that were saved earlier.
    Saved(ReportFile),
}

/// Reads a URL, a package, a launch command, a list of those, a `server.json`, a client
/// configuration, a `tools/list` reply or a saved report.
pub fn resolve(text: &str) -> Result<Input, Message> {
    if text.len() > MEGABYTES_READ << 20 {
        return Err(say::input_too_large(MEGABYTES_READ));
    }
    let text = text::tidy(text);
    let blocks = text::fenced_blocks(&text);
    if blocks.len() <= 1 {
        return resolve_block(blocks.first().unwrap_or(&text));
    }
    // A stretch of a README: one block installs, another configures, a third shows output.
    let (mut subjects, mut error) = (Vec::new(), None);
    for block in &blocks {
        match resolve_block(block) {
            Ok(Input::Subjects(found)) => subjects.extend(found),
            Ok(_) => {}
            Err(message) if message.code() == "input_syntax" => return Err(message),
            Err(message) => error = error.or(Some(message)),
        }
    }
    if subjects.is_empty() {
        Err(error.unwrap_or_else(say::input_unrecognised))
    } else {
        Ok(Input::Subjects(distinct(subjects)))
    }
}

fn resolve_block(text: &str) -> Result<Input, Message> {
    if text.trim().is_empty() {
        return Err(say::input_empty());
    }
    match documents::parse(text) {
        Some(document) => resolve_document(&document?, text),
        None => resolve_lines(text).map(|subjects| Input::Subjects(distinct(subjects))),
    }
}

fn resolve_document(document: &Value, text: &str) -> Result<Input, Message> {
    if document["format"].is_u64() && document["reports"].is_array() {
        return ReportFile::parse(text).map(Input::Saved);
    }
    let subjects = if let Some(resolved) = document.get("subjects").filter(|list| list.is_array()) {
        Vec::<Subject>::deserialize(resolved)
            .map_err(|_| say::input_unrecognised())?
            .into_iter()
            .map(cleaned)
            .collect()
    } else if let Some(server) = server_json::read(document) {
        vec![server]
    } else {
        config::servers(document)
    };
    match tool_list(document) {
        _ if !subjects.is_empty() => Ok(Input::Subjects(distinct(subjects))),
        Some(tools) => Ok(Input::Tools(tools)),
        None => Err(say::input_no_servers()),
    }
}

/// A target a line. Comments and blank lines are passed over.
fn resolve_lines(text: &str) -> Result<Vec<Subject>, Message> {
    let lines = text::logical_lines(text);
    let mut subjects = Vec::new();
    for (number, line) in &lines {
        let found = match word::resolve(line) {
            Some(subject) => subject.map(|subject| vec![subject]),
            None => command::resolve_line(line)
                .or_else(|reason| word::repositories_in(line).ok_or(reason)),
        };
        subjects.extend(found.map_err(|message| {
            if lines.len() > 1 {
                say::input_line(number)
            } else {
                message
            }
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

/// A subject that comes as JSON gets the cleaning that its parts would have got.
fn cleaned(subject: Subject) -> Subject {
    // A bare name's target names no other part, so it must have none: results are stored under
    // their target.
    if subject.origin == Origin::BareName {
        let named = word::resolve(&subject.target())
            .and_then(Result::ok)
            .unwrap_or_default();
        return Subject {
            name: subject.name,
            ..named
        };
    }
    Subject {
        subfolder: subject
            .subfolder
            .as_deref()
            .and_then(repository_url::subfolder),
        endpoints: subject
            .endpoints
            .iter()
            .filter_map(|url| endpoint::clean(url))
            .collect(),
        listing: subject
            .listing
            .filter(|name| server_json::is_listing_name(name)),
        // A link must not put words of its own into a report.
        unsupported: subject
            .unsupported
            .into_iter()
            .filter(|reason| reason.is_current() && reason.code().starts_with("unsupported_"))
            .collect(),
        ..subject
    }
}

fn distinct(subjects: Vec<Subject>) -> Vec<Subject> {
    let mut seen = std::collections::HashSet::new();
    let is_new =
        |subject: &Subject| seen.insert(serde_json::to_string(subject).unwrap_or_default());
    subjects.into_iter().filter(is_new).collect()
}

/// The tools of a `tools/list` reply: whole, as its result alone, or as a bare list.
pub fn tools_in(text: &str) -> Result<Vec<Tool>, Message> {
    let text = text::tidy(text);
    let blocks = text::fenced_blocks(&text);
    let document =
        documents::parse(blocks.first().unwrap_or(&text)).ok_or_else(say::input_no_tools)??;
    tool_list(&document).ok_or_else(say::input_no_tools)
}

fn tool_list(document: &Value) -> Option<Vec<Tool>> {
    let single = document
        .get("inputSchema")
        .map(|_| std::slice::from_ref(document));
    let list = [&document["result"]["tools"], &document["tools"], document]
        .into_iter()
        .find_map(Value::as_array);
    let tool = |tool: &Value| {
        tool.as_object()
            .filter(|_| tool["name"].is_string())
            .cloned()
            .map(Tool::from)
    };
    list.map(Vec::as_slice)
        .or(single)?
        .iter()
        .map(tool)
        .collect()
}

/// Parts that the user adds to a target, as typed.
#[derive(Clone, Debug, Default, serde::Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Additions {
    pub repository: Option<String>,
    pub packages: Vec<String>,
    pub endpoints: Vec<String>,
}

impl Additions {
    /// Whether nothing is added.
    pub fn is_empty(&self) -> bool {
        self.repository.is_none() && self.packages.is_empty() && self.endpoints.is_empty()
    }

    /// Adds them to a subject. A package without a registry is npm's if it has a scope, and
    /// otherwise refused.
    #[doc(hidden)]
    pub fn add_to(&self, subject: &mut Subject) -> Result<(), Message> {
        if let Some(address) = &self.repository {
            let (repository, subfolder) =
                repository_url::parse(address).ok_or_else(say::input_bad_repository)?;
            (subject.repository, subject.subfolder) = (Some(repository), subfolder);
        }
        for package in &self.packages {
            let named = word::resolve(package)
                .and_then(Result::ok)
                .filter(|named| named.origin == Origin::User);
            subject.packages.push(
                named
                    .and_then(|mut named| named.packages.pop())
                    .ok_or_else(say::input_bad_package)?,
            );
        }
        for url in &self.endpoints {
            subject
                .endpoints
                .push(endpoint::clean(url).ok_or_else(say::input_bad_endpoint)?);
        }
        Ok(())
    }
}
