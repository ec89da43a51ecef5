//! The front ends. Each lowers one language's files into the program form.

mod javascript;
mod json;
mod python;

use crate::files::Files;
use crate::program::{Builder, Unreadable};
pub use javascript::JAVASCRIPT;
pub(crate) use json::JSON;
pub use python::PYTHON;

/// Every language. Naming this links every parser.
pub const ALL_LANGUAGES: &[Language] = &[JAVASCRIPT, PYTHON];

/// A programming language to read. A program links only the parsers of the languages that it names.
#[derive(Clone, Copy, Debug)]
pub struct Language {
    /// As `mcp_vet_engine::language_of` gives it for a file.
    name: &'static str,
    pub(crate) lower: fn(&mut Builder) -> Result<(), Unreadable>,
    pub(crate) find_import: FindImport,
    /// How its SDKs define tools, in the order in which to try.
    pub(crate) styles: &'static [Style],
}

/// The file that an import means, if it is among the files.
type FindImport = for<'f> fn(&'f Files, importer: &str, specifier: &str) -> Option<&'f str>;

impl Language {
    /// Its name in lower case, such as `javascript`.
    #[doc(hidden)]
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
}
