//! What a server was like, and what differs between two such snapshots.
//!
//! History, `watch`, `diff` and the gate all go by [`compare`], and each only chooses which of the
//! differences matter to it. What could not be seen is never taken for absent.

mod change;
mod texts;
mod word_diff;

pub use change::{Change, Diff, diff};
use serde::{Deserialize, Serialize};
pub use texts::{Text, TextDifference};
pub use word_diff::Edit;

use crate::facts::CapabilityId;
use crate::report::{Report, Status, WarningId};
use crate::rules::CheckId;
use crate::{PackageRef, stored};
pub(crate) use change::listed;
pub(crate) use texts::Texts;

/// How many of a server's tools could be seen, from the fewest to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum ToolsSeen {
    /// An outage hid any number of them.
    #[default]
    Some,
    /// Those in its files. An endpoint was down, or kept its list to itself.
    InFiles,
    /// All of them.
    All,
}

impl ToolsSeen {
    /// Whether this is a full list of at least the tools that the other could see.
    pub(crate) fn covers(self, other: Self) -> bool {
        self != Self::Some && self >= other
    }
}

impl Report {
    /// How many of the server's tools it could see.
    pub fn tools_seen(&self) -> ToolsSeen {
        self.observed
            .tools_seen
            .unwrap_or_else(|| stored::tools_seen(self))
    }
}

/// What a server was like. None stands for what an outage hid.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// Of its packages and its companions.
    pub(crate) versions: Option<Vec<String>>,
    pub(crate) digests: Option<Vec<String>>,
    pub(crate) readme: Option<String>,
    pub(crate) owners: Seen<String>,
    pub(crate) advisories: Seen<String>,
    pub(crate) capabilities: Seen<CapabilityId>,
    pub(crate) warnings: Seen<WarningId>,
    pub(crate) checks: Vec<CheckStatus>,
    pub(crate) tools: Texts,
    /// Instructions, prompts, resources, and its companions' tools.
    pub(crate) other_texts: Texts,
}

/// Some or all of a set.
#[derive(Clone, Debug)]
pub(crate) struct Seen<T> {
    items: Vec<T>,
    is_whole: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CheckStatus {
    pub(crate) id: CheckId,
    pub(crate) status: Status,
    /// Of the tools that it rests on. All, for a check that rests on none.
    pub(crate) tools_seen: ToolsSeen,
}

/// One way in which two snapshots differ.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Difference {
    Status {
        check: CheckId,
        was: Status,
        is: Status,
    },
    Versions {
        was: Vec<String>,
        is: Vec<String>,
    },
    /// The same versions have other files.
    Digests {
        was: Vec<String>,
        is: Vec<String>,
    },
    Readme,
    Added(Item),
    Removed(Item),
    Text(TextDifference),
}

/// Something that a server has or lacks.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Item {
    Owner(String),
    Advisory(String),
    Capability(CapabilityId),
    Warning(WarningId),
}

impl<T> Default for Seen<T> {
    fn default() -> Self {
        Self::new(Vec::new(), false)
    }
}

impl<T> Seen<T> {
    pub(crate) fn new(items: Vec<T>, is_whole: bool) -> Self {
        Self { items, is_whole }
    }
}

impl<T: Clone + PartialEq> Seen<T> {
    fn unless_hidden(items: &Option<Vec<T>>) -> Self {
        Self::new(items.clone().unwrap_or_default(), items.is_some())
    }

    fn update(&mut self, newer: &Self) {
        match newer.is_whole {
            true => self.clone_from(newer),
            false => self.items.extend_from_slice(&newer.items),
        }
    }

    /// Its items that the other is known to lack.
    fn beyond(&self, other: &Self) -> Vec<T> {
        let mut beyond = Vec::new();
        for item in self.items.iter().filter(|_| other.is_whole) {
            if !other.items.contains(item) && !beyond.contains(item) {
                beyond.push(item.clone());
            }
        }
        beyond
    }
}

/// An image's label has its tag, under which its digest can change.
fn exact_label(package: &PackageRef) -> String {
    match (package.label(), package.version()) {
        (label, Some(version)) if !label.contains(version) => format!("{label}@{version}"),
        (label, _) => label,
    }
}

impl Snapshot {
    /// What a report keeps of the facts.
    pub fn of(report: &Report) -> Self {
        let (observed, tools_seen) = (&report.observed, report.tools_seen());
        let packages = report
            .subject
            .packages
            .iter()
            .chain(&report.subject.companions);
        let checks = report.checks.iter().map(|check| CheckStatus {
            id: check.id,
            status: check.status,
            tools_seen: match check.id {
                CheckId::HiddenInstructions | CheckId::DestructiveTools => tools_seen,
                _ => ToolsSeen::All,
            },
        });
        let capabilities = report.capabilities.iter().map(|capability| capability.id);
        let warnings = report.warnings.iter().map(|warning| warning.id);
        Self {
            versions: observed
                .knows_versions()
                .then(|| packages.map(exact_label).collect()),
            digests: observed.digests.clone(),
            readme: stored::readme(report),
            owners: Seen::unless_hidden(&observed.owners),
            advisories: Seen::unless_hidden(&observed.advisories),
            capabilities: Seen::new(
                capabilities.collect(),
                report.code_read && tools_seen != ToolsSeen::Some,
            ),
            warnings: Seen::new(warnings.collect(), !report.met_outage()),
            checks: checks.collect(),
            tools: Texts {
                list: report.definitions().map(Text::of_tool).collect(),
                seen: tools_seen,
                digest: observed.tools.clone(),
            },
            other_texts: observed
                .texts
                .clone()
                .map_or_else(Texts::default, |list| Texts {
                    list,
                    seen: tools_seen,
                    digest: None,
                }),
        }
    }

    /// Each thing as the last of these snapshots saw it, for a comparison with `next`.
    pub(crate) fn last_seen(earlier: &[Self], next: &Self) -> Self {
        let mut known = Self::default();
        for snapshot in earlier {
            if snapshot.versions.is_some() {
                known.versions.clone_from(&snapshot.versions);
                known.digests.clone_from(&snapshot.digests);
            }
            known.readme = snapshot.readme.clone().or(known.readme);
            known.owners.update(&snapshot.owners);
            known.advisories.update(&snapshot.advisories);
            known.capabilities.update(&snapshot.capabilities);
            known.warnings.update(&snapshot.warnings);
            known.tools.update(&snapshot.tools, next.tools.seen);
            known
                .other_texts
                .update(&snapshot.other_texts, next.other_texts.seen);
        }
        for is in &next.checks {
            let mut statuses = earlier
                .iter()
                .rev()
                .filter_map(|snapshot| snapshot.check(is.id));
            let newest = statuses.clone().next();
            known
                .checks
                .extend(statuses.find(|was| was.is_known_beside(is)).or(newest));
        }
        known
    }

    fn check(&self, id: CheckId) -> Option<CheckStatus> {
        self.checks.iter().copied().find(|check| check.id == id)
    }

    /// What it has that the other is known to lack.
    fn items_beyond(&self, other: &Self) -> Vec<Item> {
        let mut items = Vec::from_iter(
            self.owners
                .beyond(&other.owners)
                .into_iter()
                .map(Item::Owner),
        );
        items.extend(
            self.advisories
                .beyond(&other.advisories)
                .into_iter()
                .map(Item::Advisory),
        );
        items.extend(
            self.capabilities
                .beyond(&other.capabilities)
                .into_iter()
                .map(Item::Capability),
        );
        items.extend(
            self.warnings
                .beyond(&other.warnings)
                .into_iter()
                .map(Item::Warning),
        );
        items
    }
}

impl CheckStatus {
    /// Whether it would be the same, had it seen the tools that the other did.
    fn is_known_beside(&self, other: &Self) -> bool {
        match self.status {
            Status::Fail => true,
            Status::Unavailable => false,
            _ => self.tools_seen.covers(other.tools_seen),
        }
    }
}

/// What differs between two snapshots of one server.
pub fn compare(before: &Snapshot, after: &Snapshot) -> Vec<Difference> {
    let mut found = Vec::new();
    for is in &after.checks {
        let was = before.check(is.id);
        // A failure is news even if an outage hid the check before.
        let is_comparable = is.status == Status::Fail
            || was.is_some_and(|was| {
                is.status != Status::Unavailable
                    && was.is_known_beside(is)
                    && is.tools_seen >= was.tools_seen
            });
        let (check, was, is) = (
            is.id,
            was.map_or(Status::Unavailable, |was| was.status),
            is.status,
        );
        found.extend((is_comparable && was != is).then_some(Difference::Status { check, was, is }));
    }
    let both =
        |pick: fn(&Snapshot) -> &Option<Vec<String>>| pick(before).clone().zip(pick(after).clone());
    match (
        both(|snapshot| &snapshot.versions),
        both(|snapshot| &snapshot.digests),
    ) {
        (Some((was, is)), _) if was != is => found.push(Difference::Versions { was, is }),
        // A digest that is missing on one side was not seen there.
        (Some(_), Some((was, is))) if was.len() == is.len() && was != is => {
            found.push(Difference::Digests { was, is });
        }
        _ => {}
    }
    if before.readme.is_some() && after.readme.is_some() && before.readme != after.readme {
        found.push(Difference::Readme);
    }
    found.extend(
        after
            .items_beyond(before)
            .into_iter()
            .map(Difference::Added),
    );
    for (before, after) in [
        (&before.tools, &after.tools),
        (&before.other_texts, &after.other_texts),
    ] {
        found.extend(before.compare(after).into_iter().map(Difference::Text));
    }
    found.extend(
        before
            .items_beyond(after)
            .into_iter()
            .map(Difference::Removed),
    );
    found
}
