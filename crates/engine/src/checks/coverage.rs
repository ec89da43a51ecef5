//! Says what text was not read, so that a miss is never silent.

use super::Judgement;
use super::texts::Texts;
use crate::facts::{Location, Unread, UnreadReason};
use crate::report::{Evidence, WarningId};
use crate::say;

/// A warning is one line. The evidence lists more.
const PLACES_NAMED: usize = 3;
pub(super) const PLACES_LISTED: usize = 12;

pub(super) fn warn_of_unread_tools(mut judgement: Judgement, texts: &Texts<'_>) -> Judgement {
    let saw_only_readmes = !texts.is_empty() && !texts.has_tools() && !texts.has_listing();
    if saw_only_readmes && texts.tool_outages.is_empty() {
        judgement = judgement.warn(WarningId::ToolsNotSeen, say::tools_not_seen());
    }
    if let Some(revision) = texts.source_revision {
        judgement = judgement.warn(WarningId::ToolsFromSource, say::tools_from_source(revision));
    }
    let unread: Vec<_> = texts
        .readings
        .iter()
        .flat_map(|(reading, url)| reading.unread.iter().map(move |place| (place, url)))
        .collect();
    if unread.is_empty() {
        return judgement;
    }
    let named = places(unread.iter().map(|(place, _)| &place.location));
    let evidence = unread
        .iter()
        .map(|(place, url)| unread_evidence(place, url.as_deref()));
    judgement.with(evidence.take(PLACES_LISTED)).warn(
        WarningId::ToolsPartlySeen,
        say::tools_partly_seen(unread.len(), named),
    )
}

pub(super) fn places<'a>(locations: impl Iterator<Item = &'a Location>) -> String {
    let named: Vec<_> = locations
        .take(PLACES_NAMED)
        .map(Location::to_string)
        .collect();
    named.join(", ")
}

fn unread_evidence(Unread { reason, location }: &Unread, url: Option<&str>) -> Evidence {
    let message = match reason {
        UnreadReason::Registration => say::unread_registration(location),
        UnreadReason::Syntax => say::unread_syntax(location),
        UnreadReason::Size => say::unread_size(location),
        UnreadReason::Dependency(name) => say::unread_dependency(location, name),
    };
    let mut evidence = Evidence::new(message, url);
    evidence.location = Some(location.clone());
    evidence
}
