//! What happened to a server's texts for the model. One that could not be seen was not removed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::ToolsSeen;
use crate::lists::set_of;
use crate::report::ListedTool;

/// A tool's definition, or other text for the model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Text {
    /// The tool's name. That of any other text stands in brackets.
    pub name: String,
    /// A digest of all of it.
    pub digest: String,
    /// For people. A long one is cut.
    pub text: String,
    /// The file that defines it, where that is known.
    #[serde(skip)]
    pub(crate) file: Option<String>,
}

/// One way in which two lists of texts differ.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum TextDifference {
    Added(Text),
    Reworded {
        was: Text,
        is: Text,
    },
    Removed(Text),
    /// Something differs past the limit of the lists.
    Unlisted,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Texts {
    pub(crate) list: Vec<Text>,
    pub(crate) seen: ToolsSeen,
    /// Of all of them, also of those that are not listed.
    pub(crate) digest: Option<String>,
}

impl Text {
    pub(super) fn of_tool(tool: &ListedTool) -> Self {
        let description =
            String::from_iter(tool.description.iter().map(|piece| piece.text.as_str()));
        Self {
            name: tool.name.clone(),
            digest: tool.digest.clone(),
            text: format!("{description}\n{}", tool.details).trim().to_owned(),
            file: tool.location.as_ref().map(|place| place.file.clone()),
        }
    }

    /// The name of a text that is no tool's.
    pub(super) fn other_name(&self) -> Option<&str> {
        self.name.strip_prefix('(')?.strip_suffix(')')
    }
}

impl Texts {
    /// Takes in a later list. One that sees less than `wanted` only adds what it can prove, so
    /// that this is no news again.
    pub(super) fn update(&mut self, newer: &Self, wanted: ToolsSeen) {
        let is_blank = self.list.is_empty() && self.seen == ToolsSeen::Some;
        if newer.seen.covers(wanted) || is_blank {
            return self.clone_from(newer);
        }
        for difference in self.compare(newer) {
            self.digest = None;
            if let TextDifference::Reworded { was: gone, .. } | TextDifference::Removed(gone) =
                &difference
            {
                self.list.retain(|text| text.digest != gone.digest);
            }
            if let TextDifference::Reworded { is: new, .. } | TextDifference::Added(new) =
                difference
            {
                self.list.push(new);
            }
        }
    }

    fn digests(&self) -> BTreeSet<&str> {
        set_of(self.list.iter().map(|text| text.digest.as_str()))
    }

    fn by_name(&self) -> BTreeMap<&str, Vec<&Text>> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for text in &self.list {
            by_name.entry(text.name.as_str()).or_default().push(text);
        }
        by_name
    }

    pub(super) fn compare(&self, after: &Self) -> Vec<TextDifference> {
        let (saw_as_much, sees_as_much) =
            (self.seen.covers(after.seen), after.seen.covers(self.seen));
        let are_alike = saw_as_much && sees_as_much;
        let (known, mut present, namesakes) = (self.digests(), after.digests(), self.by_name());
        let mut found = Vec::new();
        for text in after
            .list
            .iter()
            .filter(|text| !known.contains(&*text.digest))
        {
            let Some(namesakes) = namesakes.get(&*text.name) else {
                found.extend(saw_as_much.then(|| TextDifference::Added(text.clone())));
                continue;
            };
            // An endpoint and its source word one tool differently, and an outage can swap the two.
            let mut comparable = namesakes
                .iter()
                .filter(|old| are_alike || old.file == text.file);
            let first = comparable.clone().next().filter(|_| saw_as_much);
            if let Some(was) = comparable
                .find(|old| !present.contains(&*old.digest))
                .or(first)
            {
                present.insert(&was.digest);
                found.push(TextDifference::Reworded {
                    was: (*was).clone(),
                    is: text.clone(),
                });
            }
        }
        let mut named = set_of(after.list.iter().map(|text| text.name.as_str()));
        let removed = self
            .list
            .iter()
            .filter(|text| sees_as_much && named.insert(&text.name));
        found.extend(removed.cloned().map(TextDifference::Removed));
        let digests = self.digest.as_ref().zip(after.digest.as_ref());
        if found.is_empty() && are_alike && digests.is_some_and(|(was, is)| was != is) {
            found.push(TextDifference::Unlisted);
        }
        found
    }
}
