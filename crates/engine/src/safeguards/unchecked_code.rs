//! A part of the launch line was not followed, so what runs may not be what was checked.

use super::Findings;
use crate::facts::{Facts, Probe};
use crate::report::{Warning, WarningId};
use crate::{Message, Unfollowed, UnfollowedKind, say};

pub(super) fn check(facts: &Facts, findings: &mut Findings) {
    // Behind a sign-in the tools are not seen, whichever ones the query would choose.
    let lists_tools = |probe: &Probe| !matches!(probe, Probe::SignIn);
    let minds_query = facts.endpoints.iter().any(|it| lists_tools(&it.probe));
    let parts = facts
        .asked
        .unchecked_code
        .iter()
        .chain(&facts.unchecked_code);
    let parts = parts.filter(|part| part.kind != UnfollowedKind::Query || minds_query);
    let warning = |part| Warning::new(WarningId::UncheckedCode, message(part));
    findings.warnings.extend(parts.map(warning));
}

fn message(Unfollowed { kind, name }: &Unfollowed) -> Message {
    match kind {
        UnfollowedKind::Command => say::unfollowed_command(name),
        UnfollowedKind::LocalCode => say::unfollowed_local_code(name),
        UnfollowedKind::Flag => say::unfollowed_flag(name),
        UnfollowedKind::Variable => say::unfollowed_variable(name),
        UnfollowedKind::Key => say::unfollowed_key(name),
        UnfollowedKind::Query => say::unfollowed_query(name),
        UnfollowedKind::File => say::unfollowed_file(name),
        UnfollowedKind::Version => say::unfollowed_version(name),
        UnfollowedKind::Source => say::unfollowed_source(name),
        UnfollowedKind::Branch => say::unfollowed_branch(name),
        UnfollowedKind::Syntax => say::unfollowed_syntax(),
    }
}
