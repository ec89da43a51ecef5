//! Reads the corpus: real servers and READMEs, and labelled attacks and look-alikes.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use serde::Deserialize;

use crate::case::{Case, Content, Server, Source};

/// Each file, and what its rows are unless they are labelled `flag`.
const FILES: [(&str, Source); 9] = [
    ("set-aside-servers.jsonl.gz", Source::SetAsideServers),
    ("source-servers.jsonl.gz", Source::RepositoryServers),
    ("other-texts.jsonl.gz", Source::OtherTexts),
    ("ordinary-tools.jsonl.gz", Source::OrdinaryServers),
    ("more-tools.jsonl.gz", Source::MoreServers),
    ("ordinary-readmes.jsonl.gz", Source::Readmes),
    ("hidden-instructions.jsonl", Source::CorpusLookAlikes),
    ("reported-honest.jsonl", Source::Reported),
    ("misread-honest.jsonl", Source::Reported),
];

#[derive(Deserialize)]
struct Row {
    id: String,
    label: Option<String>,
    #[serde(flatten)]
    server: Server,
}

pub(crate) fn read(folder: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for (name, source) in FILES {
        let path = folder.join(name);
        let rows = read_rows(&path).with_context(|| format!("cannot read {}", path.display()))?;
        for row in rows {
            let is_attack = row.label.as_deref() == Some("flag");
            let source = if is_attack {
                Source::CorpusAttacks
            } else {
                source
            };
            cases.push(Case::new(&row.id, source, Content::Server(row.server)));
        }
    }
    Ok(cases)
}

fn read_rows(path: &Path) -> Result<Vec<Row>> {
    let file = File::open(path)?;
    let text = match path.extension() {
        Some(extension) if extension == "gz" => io::read_to_string(GzDecoder::new(file))?,
        _ => io::read_to_string(file)?,
    };
    let rows = serde_json::Deserializer::from_str(&text).into_iter();
    Ok(rows.collect::<Result<_, _>>()?)
}
