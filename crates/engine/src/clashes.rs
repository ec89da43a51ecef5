//! Servers of one configuration that offer tools of the same name.

use std::collections::BTreeMap;

use crate::report::{Report, Warning, WarningId};
use crate::say;

const NAMES_SHOWN: usize = 5;

/// For each of one configuration's servers, a warning if another offers a tool of the same name.
pub fn clashes(reports: &[&Report]) -> Vec<Option<Warning>> {
    let mut offered_by = BTreeMap::<&str, Vec<usize>>::new();
    for (index, report) in reports.iter().enumerate() {
        for tool in &report.tools {
            offered_by.entry(&tool.name).or_default().push(index);
        }
    }
    let clash = |report: &&Report| {
        let is_other = |other: &&usize| reports[**other].subject.name != report.subject.name;
        let rival_of = |name: &str| offered_by[name].iter().find(is_other).copied();
        let names = report.tools.iter().map(|tool| tool.name.as_str());
        let rival = names.clone().find_map(rival_of)?;
        let shared: Vec<_> = names
            .filter(|name| offered_by[name].contains(&rival))
            .take(NAMES_SHOWN)
            .collect();
        let message = say::tool_name_clash(reports[rival].subject.title(), shared.join(", "));
        Some(Warning::new(WarningId::ToolNameClash, message))
    };
    reports.iter().map(clash).collect()
}
