//! Finds what a lock file installs for one package, where it also holds others' dependencies.

use std::collections::{BTreeSet, VecDeque};

use mcp_vet_engine::Ecosystem;

use super::Installed;

/// A package of a lock file.
pub(super) struct Entry<Key> {
    /// Its name and version. None for a package of the project itself.
    pub(super) package: Option<(String, Option<String>)>,
    /// What it needs. None for an edge that leads nowhere.
    pub(super) needs: Vec<Option<Key>>,
}

impl<Key> Entry<Key> {
    pub(super) fn own(needs: impl IntoIterator<Item = Option<Key>>) -> Self {
        Self {
            package: None,
            needs: needs.into_iter().collect(),
        }
    }

    pub(super) fn of(self, name: &str, version: Option<&str>) -> Self {
        Self {
            package: Some((name.to_owned(), version.map(str::to_owned))),
            ..self
        }
    }
}

/// `entry` gives none for a key that the file lacks.
pub(super) fn reachable<Key: Ord + Clone>(
    ecosystem: Ecosystem,
    roots: impl IntoIterator<Item = Key>,
    entry: impl Fn(&Key) -> Option<Entry<Key>>,
) -> Installed {
    let (mut open, mut seen): (VecDeque<_>, _) = (roots.into_iter().collect(), BTreeSet::new());
    let mut installed = Installed::default();
    while let Some(key) = open.pop_front() {
        if !seen.insert(key.clone()) {
            continue;
        }
        let Some(Entry { package, needs }) = entry(&key) else {
            installed.is_unsound = true;
            continue;
        };
        if let Some((name, version)) = package {
            installed.add(ecosystem, &name, version.as_deref());
        }
        installed.is_unsound |= needs.iter().any(Option::is_none);
        open.extend(needs.into_iter().flatten());
    }
    installed
}
