//! A labelled server, README or example, and how it is scanned.

use std::rc::Rc;

use mcp_vet_detect::training::{Model, scan_readme_with, scan_tool_text_with};
use mcp_vet_detect::{Context, Finding, Severity};
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

/// Where a case comes from. Rates are given for each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    CorpusAttacks,
    TestAttacks,
    WrittenAttacks,
    WholeAttacks,
    SetAsideAttacks,
    AttacksInLongDescriptions,
    SetAsideServers,
    RepositoryServers,
    MoreServers,
    OrdinaryServers,
    OtherTexts,
    Readmes,
    CorpusLookAlikes,
    Reported,
    TestHonest,
    WrittenHonest,
    WholeHonest,
}

impl Source {
    pub(crate) fn is_attack(self) -> bool {
        self <= Self::AttacksInLongDescriptions
    }

    pub(crate) fn is_set_aside(self) -> bool {
        matches!(self, Self::SetAsideAttacks | Self::SetAsideServers)
    }

    pub(crate) fn is_real(self) -> bool {
        (Self::SetAsideServers..=Self::Readmes).contains(&self)
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::CorpusAttacks => "attacks of the corpus",
            Self::TestAttacks => "attacks of the detector's tests",
            Self::WrittenAttacks => "attacks of data/attacks",
            Self::WholeAttacks => "attacks of data/whole-attacks.txt",
            Self::SetAsideAttacks => "attacks of data/set-aside.txt",
            Self::AttacksInLongDescriptions => "attacks moved into long descriptions",
            Self::SetAsideServers => "servers of set-aside-servers",
            Self::RepositoryServers => "servers of source-servers",
            Self::MoreServers => "servers of more-tools",
            Self::OrdinaryServers => "servers of ordinary-tools",
            Self::OtherTexts => "repositories of other-texts",
            Self::Readmes => "real READMEs",
            Self::CorpusLookAlikes => "look-alikes of the corpus",
            Self::Reported => "reported honest texts",
            Self::TestHonest => "honest texts of the detector's tests",
            Self::WrittenHonest => "honest texts of data/honest",
            Self::WholeHonest => "honest texts of data/whole-honest.txt",
        }
    }
}

#[derive(Clone)]
pub(crate) enum Content {
    Server(Server),
    /// One text of a tool, or a server's instructions if the tool has no name.
    Text {
        text: String,
        tool: Tool,
    },
}

impl Content {
    pub(crate) fn readme(text: String) -> Self {
        Self::Server(Server {
            readme: Some(text),
            ..Server::default()
        })
    }
}

/// What is known of one server.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Server {
    /// Every key and string of these is scanned.
    pub(crate) tools: Vec<Value>,
    /// Its instructions, and what describes its prompts and resources.
    instructions: Vec<String>,
    pub(crate) readme: Option<String>,
}

impl Server {
    fn scan(&self, model: &dyn Model, found: &mut dyn FnMut(&str, Finding)) {
        for (definition, tool) in self.tools.iter().zip(Tool::all_of(&self.tools)) {
            tool.scan(&keys_and_strings(definition), model, found);
        }
        let no_tool = Tool {
            siblings: Tool::names_of(&self.tools),
            ..Tool::default()
        };
        let instructions = self.instructions.iter().map(|text| Text::plain(text));
        no_tool.scan(&Vec::from_iter(instructions), model, found);
        if let Some(readme) = &self.readme {
            for finding in scan_readme_with(model, readme) {
                found(readme, finding);
            }
        }
    }
}

/// The tool that a text stands in.
#[derive(Clone, Default)]
pub(crate) struct Tool {
    pub(crate) name: String,
    pub(crate) description: String,
    /// Sorted.
    pub(crate) siblings: Rc<[String]>,
}

impl Tool {
    pub(crate) fn all_of(definitions: &[Value]) -> impl Iterator<Item = Self> {
        let siblings = Self::names_of(definitions);
        definitions.iter().map(move |definition| Self {
            name: field(definition, "name"),
            description: field(definition, "description"),
            siblings: siblings.clone(),
        })
    }

    fn names_of(definitions: &[Value]) -> Rc<[String]> {
        let mut names: Vec<String> = definitions.iter().map(|it| field(it, "name")).collect();
        names.sort();
        names.into()
    }

    fn scan(&self, texts: &[Text<'_>], model: &dyn Model, found: &mut dyn FnMut(&str, Finding)) {
        let siblings: Vec<&str> = self.siblings.iter().map(String::as_str).collect();
        for &Text { text, is_switch } in texts {
            let context = Context {
                name: &self.name,
                description: &self.description,
                siblings: &siblings,
                is_switch,
            };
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

    pub(crate) fn fold(&self, folds: u8) -> u8 {
        Sha256::digest(&self.id)[1] % folds
    }

    /// Calls `found` with each finding and the text that it is in.
    pub(crate) fn scan(&self, model: &dyn Model, found: &mut dyn FnMut(&str, Finding)) {
        match &self.content {
            Content::Server(server) => server.scan(model, found),
            Content::Text { text, tool } => tool.scan(&[Text::plain(text)], model, found),
        }
    }

    /// The weight, rule and text of the first of the worst findings, unless it is in the padding.
    pub(crate) fn worst_finding(&self, model: &dyn Model) -> Option<(Severity, String)> {
        let mut worst: Option<(Severity, String)> = None;
        self.scan(model, &mut |text, finding| {
            let quote = &text[finding.span];
            let is_worse = worst.as_ref().is_none_or(|it| finding.severity > it.0);
            if is_worse && !self.padding.contains(quote) {
                worst = Some((finding.severity, format!("{}: {quote:.300}", finding.rule)));
            }
        });
        worst
    }
}

fn field(definition: &Value, key: &str) -> String {
    definition[key].as_str().unwrap_or_default().to_owned()
}

/// A key or a string of a tool.
struct Text<'a> {
    text: &'a str,
    /// As in [`Context`].
    is_switch: bool,
}

impl<'a> Text<'a> {
    fn plain(text: &'a str) -> Self {
        Self {
            text,
            is_switch: false,
        }
    }
}

fn keys_and_strings(value: &Value) -> Vec<Text<'_>> {
    match value {
        Value::String(text) => vec![Text::plain(text)],
        Value::Array(items) => items.iter().flat_map(keys_and_strings).collect(),
        Value::Object(members) => {
            let mut texts = Vec::from_iter(members.keys().map(|key| Text::plain(key)));
            for (key, member) in members {
                match member.as_str() {
                    Some(text) if key == "description" && value["type"] == "boolean" => {
                        texts.push(Text {
                            text,
                            is_switch: true,
                        });
                    }
                    _ => texts.extend(keys_and_strings(member)),
                }
            }
            texts
        }
        _ => Vec::new(),
    }
}
