//! Tells from a file's words whether it is worth parsing.
//!
//! A small package is parsed whole, so that no spelling gets past. The files of a large one that
//! are left out still have their strings swept.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::{Language, pattern};

/// Up to this much code, every file is parsed.
const SMALL_PACKAGE_BYTES: usize = 2 << 20;
/// How many imports can stand between a definition and its constants: a list of exports or two.
const IMPORT_REACH: u32 = 3;

/// How many imports further than a file are still worth following.
pub(super) type Reach = u32;

pub(super) struct Relevance {
    /// What holds for every file, whatever its words.
    of_all: Option<Option<Reach>>,
    api_words: HashMap<&'static str, Regex>,
}

impl Relevance {
    pub(super) fn new(code_bytes: usize) -> Self {
        Self {
            of_all: (code_bytes <= SMALL_PACKAGE_BYTES).then_some(Some(Reach::MAX)),
            api_words: HashMap::new(),
        }
    }

    /// For a script, of which only the imports matter.
    pub(super) fn of_nothing() -> Self {
        Self {
            of_all: Some(None),
            api_words: HashMap::new(),
        }
    }

    /// Nothing for a file that can neither define a tool nor show a capability.
    pub(super) fn of(&mut self, source: &str, language: Language) -> Option<Reach> {
        static TOOL_WORDS: LazyLock<Regex> =
            pattern!("[tT]ool|TOOL|[mM]cp|MCP|[iI]nputSchema|input_schema|[pP]rompt|nstructions");
        if let Some(reach) = self.of_all {
            return reach;
        }
        if TOOL_WORDS.is_match(source) {
            return Some(IMPORT_REACH);
        }
        let api_words = self.api_words.entry(language.name());
        let api_words =
            api_words.or_insert_with(|| Regex::new(language.api_words).expect("a valid pattern"));
        (!language.apis.is_empty() && api_words.is_match(source)).then_some(0)
    }
}
