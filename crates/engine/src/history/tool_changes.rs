//! What happened to a server's tools. A tool that could not be seen was not removed.

use std::collections::BTreeSet;

use super::{Change, Edit, word_diff};
use crate::facts::Source;
use crate::report::{ListedTool, Report, Status};
use crate::rules::CheckId;
use crate::say;

/// How many of a server's tools a result could see, from the fewest to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sight {
    /// An outage hid any number of them.
    Partial,
    /// Those in its files. An endpoint was down, or kept its list to itself.
    Files,
    All,
}

impl Sight {
    /// Release 0.1 stored a digest also for an endpoint that was down, so the handshake decides.
    pub(super) fn of(report: &Report) -> Self {
        let is_endpoint_closed = report.check(CheckId::Handshake).is_some_and(|check| {
            check.status == Status::Unavailable
                || (check.status == Status::Fail && !check.serious)
                || check.reason.code() == "handshake_sign_in"
        });
        let mut failed = report.outages.iter().map(|outage| outage.source);
        match (report.observed.tools.is_some(), is_endpoint_closed) {
            (true, false) => Self::All,
            (true, true) => Self::Files,
            (false, true) if failed.all(|source| source == Source::Endpoint) => Self::Files,
            (false, _) => Self::Partial,
        }
    }

    /// Whether this is a full list of at least the tools that the other could see.
    pub(super) fn covers(self, other: Self) -> bool {
        self != Self::Partial && self >= other
    }
}

/// The changes, and the earlier result that they count from. None if there are none.
pub(super) fn since<'a>(
    earlier: &'a [Report],
    report: &Report,
) -> Option<(&'a Report, Vec<Change>)> {
    let sight = Sight::of(report);
    let start = earlier
        .iter()
        .rposition(|own| Sight::of(own).covers(sight))
        .or_else(|| earlier.iter().position(|own| !own.tools.is_empty()))?;
    let (base, glimpses) = earlier[start..].split_first()?;

    // What a result in between has already reported is no news.
    let mut known: Vec<_> = base.tools.iter().collect();
    let mut is_as_listed = true;
    for glimpse in glimpses {
        for (index, tool) in reworded_in_place(&known, &glimpse.tools) {
            (known[index], is_as_listed) = (tool, false);
        }
    }

    let mut changes;
    if sight != Sight::Partial && sight == Sight::of(base) {
        changes = between_lists(&known, &report.tools);
        let mut digests = base.observed.tools.iter().zip(&report.observed.tools);
        if changes.is_empty() && is_as_listed && digests.any(|(was, is)| was != is) {
            changes.push(say::unlisted_tools_changed().into());
        }
    } else {
        let reworded = reworded_in_place(&known, &report.tools).into_iter();
        changes = Vec::from_iter(reworded.map(|(index, tool)| rewording(known[index], tool)));
    }
    (!changes.is_empty()).then_some((base, changes))
}

/// The tools that are new to `known`, each with the position of the gone one that it is like.
fn successions<'a>(
    known: &[&ListedTool],
    seen: &'a [ListedTool],
    is_alike: fn(&ListedTool, &ListedTool) -> bool,
) -> Vec<(Option<usize>, &'a ListedTool)> {
    // Sets of owned strings are in the page's first load already; borrowed ones would add to it.
    let before: BTreeSet<_> = known.iter().map(|tool| tool.digest.clone()).collect();
    let now: BTreeSet<_> = seen.iter().map(|tool| tool.digest.clone()).collect();
    let predecessor = |tool| {
        let is_it = |old: &&ListedTool| is_alike(old, tool) && !now.contains(&old.digest);
        known.iter().position(is_it)
    };
    seen.iter()
        .filter(|tool| !before.contains(&tool.digest))
        .map(|tool| (predecessor(tool), tool))
        .collect()
}

/// All that a part of a list can prove. An endpoint and its source word one tool differently, so
/// only definitions from the same place are compared.
fn reworded_in_place<'a>(
    known: &[&ListedTool],
    seen: &'a [ListedTool],
) -> Vec<(usize, &'a ListedTool)> {
    fn place(tool: &ListedTool) -> (&str, Option<&str>) {
        let file = tool.location.as_ref().map(|place| place.file.as_str());
        (&tool.name, file)
    }
    successions(known, seen, |old, new| place(old) == place(new))
        .into_iter()
        .filter_map(|(index, tool)| Some((index?, tool)))
        .collect()
}

fn between_lists(before: &[&ListedTool], after: &[ListedTool]) -> Vec<Change> {
    // A package and an endpoint can define one tool, and one of them can reword it alone.
    let namesake = |tool: &ListedTool| before.iter().position(|old| old.name == tool.name);
    let new_or_reworded = successions(before, after, |old, new| old.name == new.name)
        .into_iter()
        .map(|(index, tool)| match index.or_else(|| namesake(tool)) {
            Some(index) => rewording(before[index], tool),
            None => Change {
                message: say::tool_added(&tool.name),
                diff: vec![Edit::Added(text(tool))],
            },
        });
    let mut told: BTreeSet<_> = after.iter().map(|tool| tool.name.clone()).collect();
    let removed = before.iter().filter(|tool| told.insert(tool.name.clone()));
    new_or_reworded
        .chain(removed.map(|tool| say::tool_removed(&tool.name).into()))
        .collect()
}

fn rewording(old: &ListedTool, new: &ListedTool) -> Change {
    let (was, is) = (text(old), text(new));
    if was == is {
        return say::tool_reworded_unlisted(&new.name).into();
    }
    Change {
        message: say::tool_reworded(&new.name),
        diff: word_diff(&was, &is),
    }
}

fn text(tool: &ListedTool) -> String {
    let description: String = tool
        .description
        .iter()
        .map(|piece| piece.text.as_str())
        .collect();
    crate::reveal(format!("{description}\n{}", tool.details).trim())
}
