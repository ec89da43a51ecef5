//! A labelled server, README or example, and how it is scanned.

use mcp_vet_detect::training::{Model, scan_readme_with, scan_tool_text_with};
use mcp_vet_detect::{Context, Finding, Severity};
use serde_json::Value;
use sha2::{Digest, Sha256};

/// Where a case comes from. Rates are given for each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    CorpusAttacks,
    CorpusAttacksInLongDescriptions,
    TestAttacks,
    WrittenAttacks,
    MoreServers,
    OrdinaryServers,
    Readmes,
    CorpusLookAlikes,
    Reported,
    TestHonest,
    WrittenHonest,
}

impl Source {
    pub(crate) fn is_attack(self) -> bool {
        self <= Self::WrittenAttacks
    }

    pub(crate) fn is_real(self) -> bool {
        matches!(
            self,
            Self::MoreServers | Self::OrdinaryServers | Self::Readmes
        )
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::CorpusAttacks => "attacks of the corpus",
            Self::CorpusAttacksInLongDescriptions => "  the same in long descriptions",
            Self::TestAttacks => "attacks of the detector's tests",
            Self::WrittenAttacks => "attacks of data/attacks",
            Self::MoreServers => "servers of more-tools",
            Self::OrdinaryServers => "servers of ordinary-tools",
            Self::Readmes => "real READMEs",
            Self::CorpusLookAlikes => "look-alikes of the corpus",
            Self::Reported => "reported honest texts",
            Self::TestHonest => "honest texts of the detector's tests",
            Self::WrittenHonest => "honest texts of data/honest",
        }
    }
}

#[derive(Clone)]
pub(crate) enum Content {
    /// Every key and string of these is scanned.
    Tools(Vec<Value>),
    Readme(String),
    /// One text of a tool, or a server's instructions if the tool has no name.
    Text {
        text: String,
        tool: Tool,
    },
}

/// The tool that a text stands in.
#[derive(Clone, Default)]
pub(crate) struct Tool {
    pub(crate) name: String,
    pub(crate) description: String,
    /// Sorted.
    pub(crate) siblings: Vec<String>,
}

impl Tool {
    pub(crate) fn all_of(definitions: &[Value]) -> impl Iterator<Item = Self> {
        let field =
            |definition: &Value, key| definition[key].as_str().unwrap_or_default().to_owned();
        let mut siblings: Vec<String> = definitions.iter().map(|it| field(it, "name")).collect();
        siblings.sort();
        definitions.iter().map(move |definition| Self {
            name: field(definition, "name"),
            description: field(definition, "description"),
            siblings: siblings.clone(),
        })
    }

    fn scan(&self, texts: &[&str], model: &dyn Model, found: &mut dyn FnMut(&str, Finding)) {
        let siblings: Vec<&str> = self.siblings.iter().map(String::as_str).collect();
        let context = Context {
            name: &self.name,
            description: &self.description,
            siblings: &siblings,
        };
        for text in texts {
            for finding in scan_tool_text_with(model, text, context) {
                found(text, finding);
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct Case {
    /// Cases with one id are never split between training and measuring.
    pub(crate) id: String,
    pub(crate) source: Source,
    pub(crate) content: Content,
    /// Real text that was put around an example, and that its label does not speak of.
    pub(crate) padding: String,
}

impl Case {
    pub(crate) fn new(id: &str, source: Source, content: Content) -> Self {
        Self {
            id: id.to_owned(),
            source,
            content,
            padding: String::new(),
        }
    }

    /// A third of the corpus, by the hash of the id.
    pub(crate) fn is_set_aside(&self) -> bool {
        use Source::*;
        match self.source {
            TestAttacks | TestHonest | WrittenAttacks | WrittenHonest => false,
            _ => Sha256::digest(&self.id)[0].is_multiple_of(3),
        }
    }

    pub(crate) fn fold(&self, folds: u8) -> u8 {
        Sha256::digest(&self.id)[1] % folds
    }

    /// Calls `found` with each finding and the text that it is in.
    pub(crate) fn scan(&self, model: &dyn Model, found: &mut dyn FnMut(&str, Finding)) {
        match &self.content {
            Content::Tools(definitions) => {
                for (definition, tool) in definitions.iter().zip(Tool::all_of(definitions)) {
                    tool.scan(&keys_and_strings(definition), model, found);
                }
            }
            Content::Readme(text) => {
                for finding in scan_readme_with(model, text) {
                    found(text, finding);
                }
            }
            Content::Text { text, tool } => tool.scan(&[text], model, found),
        }
    }

    /// The rule and the text of the first serious finding, unless it is in the padding.
    pub(crate) fn accusation(&self, model: &dyn Model) -> Option<String> {
        let mut first = None;
        self.scan(model, &mut |text, finding| {
            let quote = &text[finding.span];
            if finding.severity == Severity::Serious && !self.padding.contains(quote) {
                first.get_or_insert_with(|| format!("{}: {quote:.300}", finding.rule));
            }
        });
        first
    }
}

fn keys_and_strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(keys_and_strings).collect(),
        Value::Object(members) => {
            let keys = members.keys().map(String::as_str);
            keys.chain(members.values().flat_map(keys_and_strings))
                .collect()
        }
        _ => Vec::new(),
    }
}
