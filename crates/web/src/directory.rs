//! Searching and sorting the servers of a watch folder.

use std::cmp::Reverse;

use mcp_vet_engine::Sort;
use mcp_vet_engine::history::{Directory, DirectoryEntry};
use mcp_vet_engine::{Subject, plain_part};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Name,
    Worst,
    Best,
    Newest,
}

/// An index, made ready for searches.
pub struct Catalogue(Vec<Listed>);

struct Listed {
    entry: DirectoryEntry,
    /// Its title and its parts, in lower case.
    words: Vec<String>,
}

/// What an entry for one of these servers would hold.
pub fn words_for(subjects: &[Subject]) -> Vec<String> {
    let words = subjects.iter().flat_map(|subject| {
        let parts = subject.parts().into_iter().map(|part| plain_part(&part));
        // An entry that is watched by its repository has its package as its title.
        parts.chain(
            subject
                .packages
                .iter()
                .map(|package| package.short_name().to_owned()),
        )
    });
    words.map(|word| word.to_lowercase()).collect()
}

impl Listed {
    fn new(entry: DirectoryEntry) -> Self {
        let parts = entry.target.parts();
        let words = [entry.title.clone()].into_iter();
        let words = words.chain(parts.iter().map(|part| plain_part(part)));
        Self {
            words: words.map(|word| word.to_lowercase()).collect(),
            entry,
        }
    }

    fn matches(&self, letters: &str, understood: &[String]) -> bool {
        // A repository also finds the servers in its folders.
        let is_named = |known: &str, word: &str| {
            known.strip_prefix(word).is_some_and(|rest| {
                rest.is_empty() || word.contains("://") && rest.starts_with('/')
            })
        };
        self.words.iter().any(|known| {
            known.contains(letters) || understood.iter().any(|word| is_named(known, word))
        })
    }
}

impl Catalogue {
    pub fn new(directory: Directory) -> Self {
        let mut listed: Vec<_> = directory.servers.into_iter().map(Listed::new).collect();
        listed.order_by(|one, other| one.words.cmp(&other.words));
        Self(listed)
    }

    /// `understood` are the [words](words_for) of the servers that the text names as a target.
    pub fn find(&self, text: &str, understood: &[String], order: Order) -> Vec<&DirectoryEntry> {
        let letters = text.trim().to_lowercase();
        let found = self
            .0
            .iter()
            .filter(|listed| listed.matches(&letters, understood));
        let mut found: Vec<_> = found.map(|listed| &listed.entry).collect();
        // One sort for all orders, since each adds its own copy to the first load.
        found.order_by_key(|entry| {
            let merit = (entry.outcome, entry.score);
            (
                (order == Order::Worst).then_some(merit),
                (order == Order::Best).then_some(Reverse(merit)),
                (order == Order::Newest).then_some(Reverse(entry.checked_at)),
            )
        });
        found
    }
}
