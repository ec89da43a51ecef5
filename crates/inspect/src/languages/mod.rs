//! The front ends. Each lowers one language's files into the program form.

mod brackets;
mod csharp;
mod curly;
pub(crate) mod data;
pub(crate) mod effects;
mod escapes;
mod go;
mod java;
mod javascript;
mod literals;
mod python;
mod rust;

use mcp_vet_engine::facts::CapabilityId;

use crate::files::Files;
use crate::program::{Builder, Unreadable};
pub use csharp::CSHARP;
use effects::EffectTable;
pub use go::GO;
pub use java::JAVA;
pub use javascript::JAVASCRIPT;
pub(crate) use literals::visit_literals;
pub use python::PYTHON;
pub use rust::RUST;

/// Every language. Naming this links every parser.
pub const ALL_LANGUAGES: &[Language] = &[JAVASCRIPT, PYTHON, GO, RUST, CSHARP, JAVA];

/// A programming language to read. A program links only the parsers of the languages that it names.
#[derive(Clone, Copy, Debug)]
pub struct Language {
    /// As `mcp_vet_engine::language_of` gives it for a file.
    name: &'static str,
    pub(crate) lower: fn(&mut Builder) -> Result<(), Unreadable>,
    pub(crate) find_import: FindImport,
    /// How its SDKs define tools, in the order in which to try.
    pub(crate) styles: &'static [Style],
    /// Patterns for the calls that show a capability, by their resolved names: `fs.promises.rm`.
    pub(crate) apis: &'static [(CapabilityId, &'static str)],
    /// A pattern that the source of every file with such a call matches.
    pub(crate) api_words: &'static str,
    /// Its sources and sinks.
    pub(crate) effects: &'static EffectTable,
}

/// The file that an import means, if it is among the files.
type FindImport = for<'f> fn(&'f Files, importer: &str, specifier: &str) -> Option<&'f str>;

impl Language {
    /// Its name in lower case, such as `javascript`.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

/// A way to define a tool. Each has a recogniser in `recognise::tools`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Style {
    /// `server.tool(name, description, schema, handler)`
    Arguments,
    /// `{name, description, inputSchema}`, or a class with such members.
    Fields,
    /// A function that is handed to `tool`, and gives its own name, docstring and parameters.
    Function,
    /// A function or a struct under one of these attributes.
    Attribute(&'static [ToolAttribute]),
    /// `NewTool(name, WithDescription(…), WithString(…))`
    Options,
    /// `Tool.builder().name(…).description(…).build()`
    Builder,
}

/// An attribute, or in Java an annotation, with which an SDK marks what it offers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ToolAttribute {
    pub(crate) name: &'static str,
    /// Otherwise it marks a prompt or a resource.
    pub(crate) marks_tool: bool,
    /// The tool's name, from its function's, unless the attribute gives one.
    pub(crate) default_name: fn(&str) -> String,
    pub(crate) default_hints: DefaultHints,
}

/// When the SDK sends the protocol's default for a hint that is not stated.
#[derive(Clone, Copy, Debug)]
pub(crate) enum DefaultHints {
    Never,
    WithAnnotations,
    Always,
}

impl ToolAttribute {
    const fn tool(name: &'static str) -> Self {
        Self {
            name,
            marks_tool: true,
            default_name: str::to_owned,
            default_hints: DefaultHints::Never,
        }
    }

    const fn offer(name: &'static str) -> Self {
        Self {
            marks_tool: false,
            ..Self::tool(name)
        }
    }
}
