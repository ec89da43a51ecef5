//! What makes two results those of one server, however each was asked for.

use std::collections::BTreeSet;

use mcp_vet_engine::report::Report;
use mcp_vet_engine::{ServerId, Subject};

pub(super) const ASKED: &str = "asked ";
const FOUND: &str = "found ";

/// Results that share one of these are of the same server.
pub type Names = BTreeSet<String>;

/// What was asked for, and all the parts that it led to. One part is not enough: anyone can name
/// a famous repository, and a fork names the package of its original.
pub fn of(report: &Report) -> Names {
    let Subject {
        subfolder,
        packages,
        listing,
        ..
    } = &report.subject;
    let is_only_listed = report.subject.parts().len() == 1;
    // How a server was reached decides whether these two are known.
    let found = Subject {
        subfolder: subfolder.clone().filter(|_| packages.is_empty()),
        listing: listing.clone().filter(|_| is_only_listed),
        ..report.subject.clone()
    };
    let are_parts_known = report.observed.knows_versions();
    let found = are_parts_known.then(|| format!("{FOUND}{}", found.id().name()));
    found.into_iter().chain([asked(&report.target)]).collect()
}

/// The name under which it was asked for.
pub fn asked(id: &ServerId) -> String {
    format!("{ASKED}{}", id.name())
}
