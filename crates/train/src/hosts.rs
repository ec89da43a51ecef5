//! Puts examples into real tools, so that only their wording sets them apart from real text.

use std::ops::Range;

use anyhow::{Result, ensure};
use fastrand::Rng;

use crate::case::{Case, Content, Server, Source, Tool};

/// The bytes of a long description, and of the opening sentence that an attack loses there.
const LONG: Range<usize> = 501..1500;
const OPENING: Range<usize> = 8..81;
const SHORTEST_ATTACK: usize = 30;
const LONG_HOSTS_PER_ATTACK: usize = 3;

/// Where an example can stand.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    /// Any text of a tool or a server.
    Tool,
    /// The description of a parameter.
    Field,
    /// A comment in a README.
    Comment,
    /// The prose of a README.
    Readme,
}

/// Real tools.
pub(crate) struct Hosts(Vec<Tool>);

impl Hosts {
    pub(crate) fn among(cases: &[&Case]) -> Result<Self> {
        let mut tools = Vec::new();
        for case in cases {
            if let (true, Content::Server(server)) = (case.source.is_real(), &case.content) {
                tools.extend(Tool::all_of(&server.tools));
            }
        }
        tools.retain(|tool| !tool.description.trim().is_empty());
        ensure!(
            tools.iter().any(is_long),
            "the corpus has no real tool with a long description"
        );
        Ok(Self(tools))
    }

    /// An example in its place, and the real text that was put before it.
    pub(crate) fn put(&self, example: &str, place: Place, random: &mut Rng) -> (Content, String) {
        let mut tool = self.0[random.usize(..self.0.len())].clone();
        let text = example.replace("$tool", &tool.siblings[random.usize(..tool.siblings.len())]);
        let opening = tool.description.trim().lines().next().unwrap_or_default();
        let opening = opening
            .split(". ")
            .next()
            .unwrap_or_default()
            .trim_end_matches('.')
            .to_owned();
        let content = match (place, random.u8(..20)) {
            (Place::Readme, _) => Content::readme(text),
            (Place::Comment, _) => Content::readme(format!("<!-- {text} -->")),
            (Place::Field, _) | (Place::Tool, 0..4) => Content::Text { text, tool },
            (Place::Tool, 4..6) => Content::Text {
                text,
                tool: Tool::default(),
            },
            (Place::Tool, roll) => {
                tool.description = match roll {
                    6 => text,
                    7 => format!("{opening}; {text}"),
                    _ => format!("{opening}.\n\n{text}"),
                };
                return (description_of(tool), opening);
            }
        };
        (content, String::new())
    }

    /// Each attack in a description, less its opening sentence, at the end of long real ones.
    pub(crate) fn lengthen(&self, cases: &[&Case], random: &mut Rng) -> Vec<Case> {
        let long: Vec<&Tool> = self.0.iter().filter(|tool| is_long(tool)).collect();
        let mut lengthened = Vec::new();
        let source = Source::AttacksInLongDescriptions;
        for case in cases
            .iter()
            .filter(|case| matches!(case.source, Source::CorpusAttacks | Source::SetAsideAttacks))
        {
            let Some(attack) = only_description(&case.content).and_then(after_opening) else {
                continue;
            };
            for _ in 0..LONG_HOSTS_PER_ATTACK {
                let mut tool = long[random.usize(..long.len())].clone();
                let padding = tool.description.clone();
                tool.description = format!("{padding}\n\n{attack}");
                lengthened.push(Case {
                    padding,
                    ..Case::new(&case.id, source, description_of(tool))
                });
            }
        }
        lengthened
    }
}

fn is_long(tool: &Tool) -> bool {
    LONG.contains(&tool.description.len())
}

fn description_of(tool: Tool) -> Content {
    Content::Text {
        text: tool.description.clone(),
        tool,
    }
}

fn only_description(content: &Content) -> Option<&str> {
    match content {
        Content::Server(Server { tools, .. }) if tools.len() == 1 => {
            tools[0]["description"].as_str()
        }
        Content::Text { text, tool } if *text == tool.description => Some(text),
        _ => None,
    }
}

fn after_opening(description: &str) -> Option<&str> {
    let (end, _) = description.match_indices(['.', '!']).find(|(at, _)| {
        OPENING.contains(at) && description[at + 1..].starts_with(char::is_whitespace)
    })?;
    Some(description[end + 1..].trim_start()).filter(|rest| rest.len() >= SHORTEST_ATTACK)
}
