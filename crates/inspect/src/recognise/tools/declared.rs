//! The tools and prompts that a bundle's manifest declares.

use mcp_vet_engine::facts::{Location, Tool};

use super::draft::HINTS;
use super::found::{Collector, Entry, sentences};
use crate::files::manifest::Manifest;

pub(super) fn add(manifest: &Manifest, collector: &mut Collector) {
    let Some(declared) = &manifest.declared else {
        return;
    };
    let location = Location {
        file: manifest.path.clone(),
        line: 1,
    };
    for text in declared
        .prompts
        .iter()
        .flat_map(|prompt| prompt.values())
        .flat_map(sentences)
    {
        collector.add_text(text, location.clone());
    }
    for definition in &declared.tools {
        let tool = Tool {
            definition: definition.clone(),
            // A manifest cannot state hints, so the running server may have any.
            computed_hints: HINTS.map(|[hint, _]| hint.to_owned()).into(),
            location: Some(location.clone()),
        };
        collector.add_tool(Entry {
            tool,
            partial: false,
            direct: false,
            is_mention: true,
        });
    }
}
