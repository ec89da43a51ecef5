//! Approvals of format 1, whose launch lines held values, with a mask for what looked like a key.
//!
//! They gate as they did. When the file is next written, a digest takes the place of the values.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::{Approval, State, values};
use crate::Sort;
use crate::facts::{LEFT_OUT, Setup};
use crate::reveal;
use crate::setup_warnings::without_version;

const MASK: &str = "{secret}";

/// What format 1 left out of an address: its user, and its query.
static LEFT_OUT_OF_ADDRESS: LazyLock<[(Regex, &str); 2]> = LazyLock::new(|| {
    let pattern = |source| Regex::new(source).expect("a valid pattern");
    [
        (pattern(r"://\S*@"), "://"),
        (pattern(r"(://[^\s?#]*)[?#]\S*"), "$1"),
    ]
});

/// How to tell the entry that such an approval was for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Earlier {
    /// The variables whose values count.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variables: Vec<String>,
    /// For each masked item: its position, and how many bytes stood before and after the mask.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    masks: Vec<[usize; 3]>,
    /// Of the items.
    digest: Option<String>,
    /// The words, then those variables, for as long as the file has them.
    #[serde(skip)]
    items: Vec<String>,
}

impl Earlier {
    fn masked(&self, mut items: Vec<String>) -> Vec<String> {
        for &[position, before, after] in &self.masks {
            let masked = items.get(position).and_then(|item| {
                let (start, rest) = item.split_at_checked(before)?;
                Some(format!(
                    "{start}{MASK}{}",
                    rest.get(rest.len().checked_sub(after)?..)?
                ))
            });
            if let Some(masked) = masked {
                items[position] = masked;
            }
        }
        items
    }

    /// Whether the entry is as format 1 recorded it.
    pub(super) fn fits(&self, approval: &Approval, state: &State) -> bool {
        let mut words = state.private.words.clone();
        if let Some(word) = state
            .package_word
            .and_then(|position| words.get_mut(position))
            && approval.any_version
        {
            *word = without_version(word).to_owned();
        }
        let variables = self.variables.iter().map(|name| {
            let set = state.private.variables.iter().find(|(set, _)| set == name);
            format!("{name}={}", set.map_or("", |(_, value)| value))
        });
        let items = words.into_iter().chain(variables);
        let items = self.masked(items.map(|item| reveal(&as_recorded(&item))).collect());
        approval.server == as_recorded(&state.now.server)
            && match self.digest {
                Some(_) => values::digest(&items, &approval.server) == self.digest,
                None => items == self.items,
            }
    }
}

fn as_recorded(text: &str) -> String {
    let leave_out =
        |text: String, (part, kept): &(Regex, &str)| part.replace_all(&text, *kept).into();
    LEFT_OUT_OF_ADDRESS.iter().fold(text.to_owned(), leave_out)
}

impl Approval {
    /// Takes the values out of what is shown.
    pub(super) fn open_format_1(&mut self) {
        let line = self.launch.clone().unwrap_or_default();
        let words = shell_words::split(&line).unwrap_or_else(|_| vec![line.clone()]);
        let mut earlier = Earlier::default();
        let mut items = words.clone();
        for variable in &mut self.variables {
            if let Some(sign) = variable.find('=') {
                items.push(variable.clone());
                variable.truncate(sign);
                earlier.variables.push(variable.clone());
            }
        }
        self.variables.order();
        let mask = |(position, item): (usize, &String)| {
            Some([
                position,
                item.find(MASK)?,
                item.len() - item.rfind(MASK)? - MASK.len(),
            ])
        };
        earlier.masks = items.iter().enumerate().filter_map(mask).collect();
        earlier.items = earlier.masked(items.iter().map(|item| as_recorded(item)).collect());

        let shown = words
            .iter()
            .enumerate()
            .map(|(position, word)| self.shown(position, word));
        let launch = Setup {
            launch: shown.collect(),
            ..Setup::default()
        }
        .line();
        if self.name == line {
            self.name.clone_from(&launch);
        }
        (self.launch, self.earlier) = (Some(launch), Some(earlier));
    }

    /// The program, the names of flags, and the word that names the server.
    fn shown(&self, position: usize, word: &str) -> String {
        let is_name = |name: &str| name.chars().all(|c| c.is_ascii_lowercase() || c == '-');
        let is_package = |label: &String| without_version(label) == without_version(word);
        match word.split_once('=') {
            _ if self.versions.iter().any(is_package) || self.server == word => word.to_owned(),
            Some((flag, _)) if flag.starts_with("--") && is_name(flag) => {
                format!("{flag}={LEFT_OUT}")
            }
            None if is_name(word) && (position == 0 || word.starts_with('-')) => word.to_owned(),
            _ => LEFT_OUT.to_owned(),
        }
    }

    pub(super) fn seal_earlier_values(&mut self) {
        if let Some(earlier) = self.earlier.as_mut().filter(|it| it.digest.is_none()) {
            earlier.digest = values::digest(&earlier.items, &self.server);
        }
    }
}
