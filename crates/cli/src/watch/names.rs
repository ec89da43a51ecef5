//! A server's folder and its shard. Badge links and stored histories rely on both never changing.

use std::str::FromStr;

use mcp_vet_engine::Subject;
use sha2::{Digest, Sha256};

const READABLE_BYTES: usize = 40;

fn stable_hash(text: &str) -> u64 {
    Sha256::digest(text)[..8]
        .iter()
        .fold(0, |hash, byte| hash << 8 | u64::from(*byte))
}

/// Lower-case words for people, then a digest that tells servers apart and rules out reserved names
/// such as `con`.
pub(super) fn folder_name(subject: &Subject) -> String {
    let mut part = subject
        .parts()
        .into_iter()
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    for noise in [
        "https://",
        "http://",
        "github.com/",
        "pkg:",
        "%40",
        "tree/head/",
    ] {
        part = part.replacen(noise, "", 1);
    }
    let words: Vec<_> = part
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let mut readable = words.join("-");
    readable.truncate(READABLE_BYTES);
    format!(
        "{}-{:.16}",
        readable.trim_end_matches('-'),
        subject.id().digest()
    )
    .trim_start_matches('-')
    .into()
}

pub(super) fn is_folder_name(name: &str) -> bool {
    !name.is_empty()
        && name
            .bytes()
            .all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

/// One of several parts of a list, counted from 1.
#[derive(Clone, Copy)]
pub(crate) struct Shard {
    pub(super) index: u64,
    pub(super) count: u64,
}

impl Shard {
    /// A repository's servers stay together: no two shards write one folder, however a monorepo was
    /// listed.
    pub(crate) fn holds(self, subject: &Subject) -> bool {
        let repository = subject
            .repository
            .as_ref()
            .map(|repository| repository.to_string().to_ascii_lowercase());
        stable_hash(&repository.unwrap_or_else(|| subject.id().into())) % self.count
            == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self {
                index: index.parse().ok()?,
                count: count.parse().ok()?,
            })
        };
        let shard = text
            .split_once('/')
            .and_then(parse)
            .filter(|shard| (1..=shard.count).contains(&shard.index));
        shard.ok_or("expected I/N with I from 1 to N, as in 2/4")
    }
}
