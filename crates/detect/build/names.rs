//! Gives each concept that the data files name a bit.

use crate::concepts::{BUILT_IN, Concepts};

/// The names of all concepts, in the order of their bits.
pub(super) struct Names(Vec<&'static str>);

impl Names {
    pub(super) fn new() -> Self {
        Self(BUILT_IN.to_vec())
    }

    pub(super) fn find(&self, name: &str) -> Result<Concepts, String> {
        let bit = self
            .0
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name));
        bit.map(|bit| 1 << bit)
            .ok_or_else(|| format!("unknown concept `{name}`"))
    }

    pub(super) fn declare(&mut self, name: &'static str) -> Result<Concepts, String> {
        self.find(name).or_else(|_| {
            let concept = Concepts::checked_shl(1, self.0.len() as u32);
            self.0.push(name);
            concept.ok_or_else(|| format!("no bit is left for the concept `{name}`"))
        })
    }
}
