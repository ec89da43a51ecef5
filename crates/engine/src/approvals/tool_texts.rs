//! The approved tools: a line each in the lock file, and their texts in files beside it.

use std::collections::HashMap;
use std::fmt::Write;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

use super::Lock;
use crate::full_texts::FullText;

const INDENT: &str = "    ";
const NAME_CHARS: usize = 60;

fn line(tool: &FullText) -> String {
    format!("{} {}", tool.name, tool.sha256)
}

pub(super) fn serialize<S: Serializer>(tools: &[FullText], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(tools.iter().map(line))
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<FullText>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a tool's name and its digest")]
    enum Written {
        Line(String),
        Format1(FullText),
    }
    let open = |written| match written {
        Written::Format1(tool) => Ok(tool),
        Written::Line(line) => match line.rsplit_once(' ') {
            Some((name, sha256)) => Ok(FullText {
                name: name.to_owned(),
                sha256: sha256.to_owned(),
                text: Vec::new(),
            }),
            None => Err(D::Error::custom("a tool lacks its digest")),
        },
    };
    Vec::deserialize(from)?.into_iter().map(open).collect()
}

impl Lock {
    /// The files to keep beside it, a server each, by their names.
    pub fn text_files(&self) -> Vec<(String, String)> {
        let mut files = Vec::<(String, String)>::new();
        for approval in &self.servers {
            let mut content = String::new();
            for tool in approval.tools.iter().filter(|tool| !tool.text.is_empty()) {
                let _ = writeln!(content, "{}", line(tool));
                for text in &tool.text {
                    let _ = writeln!(content, "{}", format!("{INDENT}{text}").trim_end());
                }
            }
            let words = approval.name.split(|c: char| !c.is_ascii_alphanumeric());
            let words = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
            // The prefix keeps it from being a name that Windows reserves.
            let stem = format!("tools-{words:.NAME_CHARS$}").to_lowercase();
            let mut names = (1..).map(|count| match count {
                1 => format!("{stem}.txt"),
                count => format!("{stem}.{count}.txt"),
            });
            let name = names.find(|name| files.iter().all(|(taken, _)| taken != name));
            files.extend(name.zip(Some(content).filter(|content| !content.is_empty())));
        }
        files
    }

    /// Takes the tools' texts from those files. A tool without one is still compared, by its digest.
    pub fn read_text_files(&mut self, contents: &[String]) {
        let mut texts = HashMap::<&str, Vec<String>>::new();
        for content in contents {
            let mut tool = "";
            for line in content.lines() {
                match line.strip_prefix(INDENT).or(line.is_empty().then_some("")) {
                    Some(text) => texts.entry(tool).or_default().push(text.to_owned()),
                    None => {
                        tool = line;
                        texts.remove(tool);
                    }
                }
            }
        }
        let tools = self.servers.iter_mut().flat_map(|it| &mut it.tools);
        for tool in tools.filter(|tool| tool.text.is_empty()) {
            tool.text = texts.get(line(tool).as_str()).cloned().unwrap_or_default();
        }
    }
}

impl FullText {
    /// The lines count where they are at hand, so that what a reviewer reads is what passes.
    pub(super) fn approves(&self, present: &Self) -> bool {
        let lines = |tool: &Self| {
            let lines = tool.text.iter().map(|line| line.trim_end().to_owned());
            Vec::from_iter(lines.filter(|line| !line.is_empty()))
        };
        (&self.name, &self.sha256) == (&present.name, &present.sha256)
            && (self.text.is_empty() || lines(self) == lines(present))
    }
}
