//! What a report keeps of the facts: the tool list, and what later results are compared by.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use mcp_vet_detect::{Severity, reveal};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::Sort;
use crate::checks::passages::Passage;
use crate::checks::texts::Texts;
use crate::facts::{Capability, EndpointFacts, Facts, Probe, Reading, Source, Tool};
use crate::full_texts;
use crate::json_values::visit_values;
use crate::report::{ListedTool, Observed, Piece};
use crate::snapshot::{Text, ToolsSeen};

/// Every tool is judged; these limits only bound what a report lists.
const TOOLS_LISTED: usize = 1000;
const BYTES_LISTED: usize = 8000;
/// Few texts are longer, and a rewording can hide at their end. They share a reserve.
const LONG_TEXT_BYTES: usize = 64_000;
const RESERVE_BYTES: usize = 500_000;

struct Reserve(usize);

impl Reserve {
    /// As much of a text as is listed.
    fn start_of<'a>(&mut self, text: &'a str) -> &'a str {
        let end = text.floor_char_boundary(LONG_TEXT_BYTES.min(BYTES_LISTED + self.0));
        self.0 -= end.saturating_sub(BYTES_LISTED);
        &text[..end]
    }
}

pub(crate) fn digest(text: &str) -> String {
    Sha256::digest(text)[..12]
        .iter()
        .fold(String::new(), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        })
}

/// Some servers shuffle their keys between runs, which is no change.
fn tool_digest(tool: &Tool) -> String {
    let mut definition = Value::Object(tool.definition.clone());
    definition.sort_all_objects();
    digest(&definition.to_string())
}

/// Each tool once, and the further definitions of those. The one that is listed is one with a
/// finding, or else the one that says the most.
pub(crate) fn tools(texts: &Texts<'_>) -> (Vec<ListedTool>, Vec<ListedTool>) {
    let weight = |tool: &ListedTool| {
        let description = tool.description.iter();
        let length: usize = description.clone().map(|piece| piece.text.len()).sum();
        (
            tool.flagged,
            description.clone().any(|piece| piece.marked),
            length + tool.details.len(),
        )
    };
    let (mut listed, mut namesakes, mut places) = (Vec::new(), Vec::new(), BTreeMap::new());
    for mut tool in definitions(texts) {
        let place = *places.entry(tool.name.clone()).or_insert(listed.len());
        let Some(known) = listed.get_mut(place) else {
            listed.push(tool);
            continue;
        };
        if weight(&tool) > weight(known) {
            std::mem::swap(known, &mut tool);
        }
        namesakes.push(tool);
    }
    (listed, namesakes)
}

fn definitions(texts: &Texts<'_>) -> Vec<ListedTool> {
    let mut seen = BTreeSet::new();
    // The source of a tool that an archive or an endpoint has too is judged, and not listed again.
    let published = texts.tools().filter(|(provider, _)| !provider.is_source);
    let published: BTreeSet<_> = published.map(|(_, tool)| tool.name()).collect();
    let is_flagged = |tool: &Tool| {
        texts
            .passages()
            .iter()
            .any(|passage| passage.tool.is_some_and(|other| std::ptr::eq(other, tool)))
    };
    let distinct = texts
        .tools()
        .filter(|(provider, tool)| {
            !provider.is_source || !published.contains(tool.name()) || is_flagged(tool)
        })
        .map(|(_, tool)| (tool, tool_digest(tool)))
        .filter(|(_, id)| seen.insert(id.clone()));
    let mut reserve = Reserve(RESERVE_BYTES);
    let listed = |(tool, digest): (&Tool, String)| {
        let is_in_tool =
            |passage: &&Passage<'_>| passage.tool.is_some_and(|other| std::ptr::eq(other, tool));
        let passages: Vec<_> = texts.passages().iter().filter(is_in_tool).collect();
        ListedTool {
            name: crate::message::one_line(tool.name()),
            description: pieces(tool.description(), &passages, &mut reserve),
            details: reveal(reserve.start_of(&details(tool)).trim_end()),
            digest,
            flagged: passages
                .iter()
                .any(|passage| passage.finding.severity == Severity::Serious),
            location: tool.location.clone(),
        }
    };
    distinct.take(TOOLS_LISTED).map(listed).collect()
}

fn pieces(description: &str, passages: &[&Passage<'_>], reserve: &mut Reserve) -> Vec<Piece> {
    let shown = reserve.start_of(description);
    let in_description = passages
        .iter()
        .filter(|passage| passage.pointer.as_deref() == Some("/description"));
    let mut spans: Vec<_> = in_description
        .map(|passage| passage.finding.span.clone())
        .collect();
    spans.order_by_key(|span| span.start);
    let (mut pieces, mut done) = (Vec::new(), 0);
    let mut push = |end: usize, marked| {
        if let Some(text) = shown
            .get(done..end.min(shown.len()))
            .filter(|text| !text.is_empty())
        {
            done += text.len();
            pieces.push(Piece {
                text: reveal(&text.replace("\r\n", "\n")),
                marked,
            });
        }
    };
    for span in spans {
        push(span.start, false);
        push(span.end, true);
    }
    push(shown.len(), false);
    if shown.len() < description.len() {
        pieces.push(Piece {
            text: "…".to_owned(),
            marked: false,
        });
    }
    pieces
}

fn details(tool: &Tool) -> String {
    let mut lines = String::new();
    visit_values(&tool.definition, &mut |pointer, value| {
        let is_leaf = !(value.is_object() || value.is_array());
        let is_shown_apart = pointer.is_field("name") || pointer.is_field("description");
        if is_leaf && !is_shown_apart && lines.len() < LONG_TEXT_BYTES {
            let _ = match value {
                Value::String(text) => writeln!(lines, "{}: {text}", pointer.path()),
                other => writeln!(lines, "{}: {other}", pointer.path()),
            };
        }
    });
    lines
}

/// What the server's own code can do, over all the files that were read.
pub(crate) fn capabilities(facts: &Facts, texts: &Texts<'_>) -> Vec<Capability> {
    let dependency_of = |reading: &Reading| {
        let archives = facts.packages.iter().flat_map(|package| {
            package
                .archives
                .iter()
                .filter(|archive| !archive.package.is_same_package(&package.named))
        });
        let mut holding = archives.filter(|it| {
            it.reading
                .found()
                .is_some_and(|it| std::ptr::eq(it, reading))
        });
        holding.next().map(|archive| archive.package.label())
    };
    let mut merged: Vec<Capability> = Vec::new();
    for (reading, _) in &texts.readings {
        for found in &reading.capabilities {
            match merged.iter_mut().find(|known| known.id == found.id) {
                Some(known) => known.add_names_of(found),
                None => merged.push(Capability {
                    dependency: dependency_of(reading),
                    ..found.clone()
                }),
            }
        }
    }
    merged.order_by_key(|capability| capability.id);
    merged
}

pub(crate) fn needs_secrets(facts: &Facts, texts: &Texts<'_>) -> Vec<String> {
    let names = texts
        .readings
        .iter()
        .flat_map(|(reading, _)| &reading.secrets);
    Vec::from_iter(BTreeSet::from_iter(
        names.chain(&facts.listed_secrets).cloned(),
    ))
}

pub(crate) fn observed(facts: &Facts, texts: &Texts<'_>, namesakes: Vec<ListedTool>) -> Observed {
    let tools: BTreeSet<_> = texts.tools().map(|(_, tool)| tool_digest(tool)).collect();
    let companions = Texts::of_companions(facts);
    let fingerprint = facts.digest_of_versions();
    let digests = facts
        .all_packages()
        .filter_map(|package| package.digest.clone());
    Observed {
        digests: fingerprint.as_ref().map(|_| digests.collect()),
        fingerprint,
        readme: facts.readme_digest(),
        owners: owners(facts),
        advisories: advisories(facts),
        tools: (texts.tool_outages.is_empty() && !texts.has_silent_endpoint)
            .then(|| digest(&tools.into_iter().collect::<String>())),
        tools_seen: Some(tools_seen(facts, texts, &companions)),
        namesakes,
        closed_endpoints: Vec::from_iter(closed_endpoints(facts).map(|it| it.url.clone())),
        poisoned_endpoints: poisoned_endpoints(facts, texts),
        texts: Some(other_texts(texts, &companions)),
    }
}

fn poisoned_endpoints(facts: &Facts, texts: &Texts<'_>) -> Option<Vec<String>> {
    let passages = texts.passages().iter();
    let serious = passages.filter(|passage| passage.finding.severity == Severity::Serious);
    let places = BTreeSet::from_iter(serious.map(|passage| passage.url.as_deref()));
    let urls = facts.endpoints.iter().map(|endpoint| endpoint.url.clone());
    (!places.is_empty()).then(|| urls.filter(|url| places.contains(&Some(url))).collect())
}

fn closed_endpoints(facts: &Facts) -> impl Iterator<Item = &EndpointFacts> {
    facts
        .endpoints
        .iter()
        .filter(|endpoint| match &endpoint.probe {
            Probe::Answered(handshake) => handshake.cut.is_some(),
            Probe::SignIn
            | Probe::Silent
            | Probe::NotMcp(_)
            | Probe::Misleads
            | Probe::Blocked(_) => true,
            // These are never asked.
            _ => false,
        })
}

fn tools_seen(facts: &Facts, texts: &Texts<'_>, companions: &Texts<'_>) -> ToolsSeen {
    let mut outages = texts.tool_outages.iter().chain(&companions.tool_outages);
    if outages.any(|outage| outage.source != Source::Endpoint) {
        ToolsSeen::Some
    } else if closed_endpoints(facts).next().is_some() {
        ToolsSeen::InFiles
    } else {
        ToolsSeen::All
    }
}

fn other_texts(texts: &Texts<'_>, companions: &Texts<'_>) -> Vec<Text> {
    let mut all = full_texts::beside_tools(texts);
    all.extend(full_texts::of_tools(companions));
    all.extend(full_texts::beside_tools(companions));
    // An endpoint lists them in any order.
    all.order();
    all.dedup();
    let mut reserve = Reserve(RESERVE_BYTES);
    let listed = all.into_iter().take(TOOLS_LISTED).map(|full| Text {
        name: crate::message::one_line(&full.name),
        digest: digest(&full.sha256),
        text: reserve.start_of(&full.text.join("\n")).to_owned(),
        file: None,
    });
    listed.collect()
}

fn owners(facts: &Facts) -> Option<Vec<String>> {
    let mut owners = BTreeSet::new();
    if let Some(repository) = &facts.repository
        && let Some(record) = repository.record.known().ok()?
    {
        owners.insert(format!(
            "{}/{}",
            record.name.host(),
            record.name.path().rsplit_once('/')?.0
        ));
    }
    for package in &facts.packages {
        let accounts = package
            .release
            .known()
            .ok()?
            .into_iter()
            .flat_map(|release| &release.owners);
        owners.extend(accounts.map(|owner| format!("{}:{owner}", package.named.ecosystem().key())));
    }
    (facts.unknown.repository.is_none() && facts.unknown.packages.is_none())
        .then(|| owners.into_iter().collect())
}

fn advisories(facts: &Facts) -> Option<Vec<String>> {
    let mut ids = BTreeSet::new();
    for package in facts.all_packages() {
        if package.release.outage().is_some() || package.advisories.outage.is_some() {
            return None;
        }
        ids.extend(
            package
                .advisories
                .found
                .iter()
                .filter(|found| !found.withdrawn)
                .map(|found| found.id.clone()),
        );
    }
    facts
        .unknown
        .packages
        .is_none()
        .then(|| ids.into_iter().collect())
}
