//! Finds what a lock file installs for one package, where it also holds others' dependencies.

use std::collections::{BTreeSet, HashMap};

use super::Pin;

#[derive(Default)]
pub(super) struct Graph {
    /// No pin for a package of the repository itself.
    entries: Vec<(Option<Pin>, Vec<String>)>,
    by_key: HashMap<String, Vec<usize>>,
}

impl Graph {
    /// Adds a package that others ask for by any of `keys`, and that asks for `needs`.
    pub(super) fn add(
        &mut self,
        keys: impl IntoIterator<Item = String>,
        pin: Option<Pin>,
        needs: Vec<String>,
    ) {
        for key in keys {
            self.by_key.entry(key).or_default().push(self.entries.len());
        }
        self.entries.push((pin, needs));
    }

    pub(super) fn reachable_from(&self, roots: &[String]) -> Vec<Pin> {
        let (mut open, mut seen): (Vec<_>, _) = (roots.iter().collect(), BTreeSet::new());
        while let Some(key) = open.pop() {
            for &index in self.by_key.get(key).into_iter().flatten() {
                if seen.insert(index) {
                    open.extend(&self.entries[index].1);
                }
            }
        }
        seen.into_iter()
            .filter_map(|index| self.entries[index].0.clone())
            .collect()
    }
}
