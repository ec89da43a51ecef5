//! What reading a server's files finds: those of an archive, or those of a repository.

use mcp_vet_detect::{Finding, Shipped, scan_shipped};
use serde::{Deserialize, Serialize};

use super::{
    Coverage, Document, Flow, InstallCode, LocatedText, Location, Moment, StartedFile, Tool,
};
use crate::Sort;
use crate::lists::add_new;

/// What a set of files defines and can do, found without running any of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    /// The tools that the code defines. A running server may offer more, or fewer.
    pub tools: Vec<Tool>,
    /// Other text for the model: server instructions, and the descriptions of prompts and
    /// resources.
    pub instructions: Vec<LocatedText>,
    /// The package's own README.
    pub readme: Option<Document>,
    /// When it defines no tools: the direct dependencies that its code hands over to, likeliest
    /// first.
    pub delegates: Vec<String>,
    /// How complete the reading is.
    pub coverage: Coverage,
    /// What the archive's own manifest says that it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<Identity>,
    /// Places that may give the model text which could not be worked out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<Unread>,
    /// Passages outside the definitions and the README that may be aimed at a model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stray: Vec<Stray>,
    /// Whether the package only starts a native program, so that its tools are in its repository.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub launches_binary: bool,
    /// The packages that a bundle carries inside it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bundled: Vec<Identity>,
    /// A bundle's `mcp_config`, which says how a client starts it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub launch: Option<serde_json::Value>,
    /// The files that say what a bundle needs, where it does not carry that inside.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lock_files: Vec<Document>,
    /// What the server's own code was seen to do.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub capabilities: Vec<Capability>,
    /// The variables of the environment that it reads and that hold credentials.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<String>,
    /// The code that runs when the package is installed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub install_code: Vec<InstallCode>,
    /// Where secrets, downloads and decoded data go, and what outlasts the program.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flows: Vec<Flow>,
    /// The code that it runs in languages which were not parsed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub started: Vec<StartedFile>,
}

impl Reading {
    /// Joins two readings of the same files, each of which parsed other languages.
    #[must_use]
    pub fn joined(mut self, mut other: Self) -> Self {
        let is_the_server = other.tools.len() > self.tools.len();
        for flow in other
            .flows
            .iter_mut()
            .filter(|it| it.moment == Moment::Start)
        {
            // The other reading cannot see which of its files this one starts, and when.
            let is_on_the_way =
                |started: &&StartedFile| flow.places().any(|at| at.file == started.file);
            let moment = self
                .started
                .iter()
                .filter(is_on_the_way)
                .map(|it| it.moment)
                .min();
            flow.moment = moment.unwrap_or(if is_the_server {
                Moment::Start
            } else {
                Moment::Unknown
            });
        }
        // Only the reading with the tools can tell what else runs.
        if is_the_server {
            std::mem::swap(&mut self, &mut other);
        }
        add_new(&mut self.tools, other.tools);
        add_new(&mut self.instructions, other.instructions);
        add_new(&mut self.coverage.unparsed, other.coverage.unparsed);
        self.coverage.files_read += other.coverage.files_read;
        self.coverage.partly_computed += other.coverage.partly_computed;
        add_new(&mut self.flows, other.flows);
        self.started
            .retain(|started| other.started.contains(started));
        for (code, more) in self.install_code.iter_mut().zip(other.install_code) {
            add_new(&mut code.files, more.files);
        }
        add_new(&mut self.unread, other.unread);
        // What one of them found in a definition is no stray text.
        self.stray.retain(|stray| other.stray.contains(stray));
        add_new(&mut self.secrets, other.secrets);
        other
            .capabilities
            .into_iter()
            .for_each(|it| self.add_capability(it));
        self
    }

    /// Adds what further code of the same package can do.
    pub fn add_capability(&mut self, capability: Capability) {
        match self
            .capabilities
            .iter_mut()
            .find(|it| it.id == capability.id)
        {
            Some(known) => {
                known.add_names_of(&capability);
                add_new(&mut known.locations, capability.locations);
            }
            None => self.capabilities.push(capability),
        }
        self.capabilities.order_by_key(|capability| capability.id);
    }
}

impl Capability {
    /// Adds the hosts and the tools of another finding of the same capability.
    pub(crate) fn add_names_of(&mut self, other: &Self) {
        for (own, more) in [
            (&mut self.hosts, &other.hosts),
            (&mut self.tools, &other.tools),
        ] {
            own.extend_from_slice(more);
            own.order();
            own.dedup();
        }
    }
}

/// A package as its own manifest describes it. All of it is the author's claim.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    /// A package URL's type, such as `npm` or `pypi`; `mcpb` for a bundle.
    pub ecosystem: String,
    /// Its name, as the manifest spells it.
    pub name: String,
    /// Its version, or nothing if the manifest states none.
    pub version: String,
    /// The address of its repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// Its licence, usually as an SPDX expression.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub license: Option<String>,
}

impl Identity {
    /// A package that names no repository and no licence.
    pub fn new(ecosystem: &str, name: &str, version: &str) -> Self {
        Self {
            ecosystem: ecosystem.to_owned(),
            name: name.to_owned(),
            version: version.to_owned(),
            ..Self::default()
        }
    }
}

/// A place whose text for the model is not known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unread {
    /// Why it is not known.
    pub reason: UnreadReason,
    /// The registration, the file, or the place that uses the dependency.
    pub location: Location,
}

/// Why a place was not read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UnreadReason {
    /// A tool is registered here, and its name or description could not be worked out.
    Registration,
    /// The file does not parse.
    Syntax,
    /// There is too much of the code that runs to parse or to follow it all.
    Size,
    /// The dependency of this name may add tools.
    Dependency(String),
}

/// A passage that is worth judging, in a place that is not known to reach a model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stray {
    /// The passage as it stands, invisible characters included.
    pub text: String,
    /// What it is a part of.
    #[serde(default)]
    pub form: StrayForm,
    /// Where it stands.
    pub location: Location,
}

/// What a passage is a part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StrayForm {
    /// A string of the code, or a short file.
    #[default]
    Message,
    /// A paragraph of a long file.
    Excerpt,
    /// A text file, with its markup.
    Document,
}

impl StrayForm {
    /// What the detector finds in a text of this form.
    pub fn scan(self, text: &str) -> Vec<Finding> {
        let form = match self {
            Self::Message => Shipped::Message,
            Self::Excerpt => Shipped::Excerpt,
            Self::Document => Shipped::Document,
        };
        scan_shipped(text, form)
    }
}

/// One thing that the code can do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Capability {
    /// What it is.
    pub id: CapabilityId,
    /// The first calls that do it. Those that a tool leads to come first.
    pub locations: Vec<Location>,
    /// The tools that were seen to lead to such a call, sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<String>,
    /// The dependency that the locations are in, if they are not in the server's own files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dependency: Option<String>,
    /// For `network`: the hosts that the code names, sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hosts: Vec<String>,
}

/// The things that code is searched for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum CapabilityId {
    /// It starts other programs.
    RunsCommands,
    /// It creates, changes or removes files.
    WritesFiles,
    /// It connects to other computers.
    Network,
}
