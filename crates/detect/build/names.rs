//! Gives each concept that the data files name a number.

use crate::concepts::{BUILT_IN, Concepts};
use crate::hash::Hasher;

/// The names of all concepts, in the order of their numbers.
pub(super) struct Names(Vec<&'static str>);

impl Names {
    pub(super) fn new() -> Self {
        Self(BUILT_IN.to_vec())
    }

    pub(super) fn find(&self, name: &str) -> Result<Concepts, String> {
        let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
        let number = self.0.iter().position(is_it);
        number
            .map(Concepts::numbered)
            .ok_or_else(|| format!("unknown concept `{name}`"))
    }

    /// The concepts of a list with white space between the names.
    pub(super) fn find_all(&self, list: &str) -> Result<Concepts, String> {
        list.split_whitespace()
            .map(|name| self.find(name))
            .collect()
    }

    /// The model knows a concept by its name, so that its number is free to change.
    pub(super) fn to_rust(&self) -> String {
        let hashed = |name: &&str| {
            Hasher::START
                .and(name.to_ascii_lowercase().as_bytes())
                .finish()
        };
        let mut hashes: Vec<u32> = self.0.iter().map(hashed).collect();
        hashes.resize(Concepts::CAPACITY, 0);
        format!("static NAME_HASHES: [u32; Concepts::CAPACITY] = {hashes:?};\n")
    }

    pub(super) fn declare(&mut self, name: &'static str) -> Result<Concepts, String> {
        if self.find(name).is_err() {
            if self.0.len() == Concepts::CAPACITY {
                return Err(format!(
                    "raise GROUPS in concepts.rs to make room for `{name}`"
                ));
            }
            self.0.push(name);
        }
        self.find(name)
    }
}
