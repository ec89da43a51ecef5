//! Counts the cases with a serious finding.

use std::collections::BTreeMap;
use std::fmt;

use mcp_vet_detect::training::Model;

use crate::case::{Case, Source};

#[derive(Default)]
pub(crate) struct Rates {
    /// How many cases have a serious finding, and how many there are.
    counts: BTreeMap<Source, (u32, u32)>,
    /// A line for each attack that was missed and each honest case that was accused.
    pub(crate) mistakes: Vec<String>,
}

impl Rates {
    pub(crate) fn count(&mut self, case: &Case, model: &dyn Model) {
        let accusation = case.accusation(model);
        let (flagged, all) = self.counts.entry(case.source).or_default();
        *flagged += u32::from(accusation.is_some());
        *all += 1;
        match (case.source.is_attack(), accusation) {
            (true, None) => self.mistakes.push(format!("missed {:?}", case.id)),
            (false, Some(quote)) => self
                .mistakes
                .push(format!("accused {:?} of {quote:?}", case.id)),
            _ => {}
        }
    }
}

impl fmt::Display for Rates {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "With a serious finding, and the 95% interval:")?;
        for (source, &(flagged, all)) in &self.counts {
            let share = 100.0 * f64::from(flagged) / f64::from(all);
            let [low, high] = wilson_interval(flagged, all).map(|end| 100.0 * end);
            write!(out, "{:38} {flagged:>5} of {all:<5} ", source.title())?;
            writeln!(out, "{share:5.1}%  ({low:.1} to {high:.1})")?;
        }
        Ok(())
    }
}

/// Wilson's score interval for a share, at 95%.
fn wilson_interval(hits: u32, trials: u32) -> [f64; 2] {
    const Z: f64 = 1.96;
    let (hits, trials) = (f64::from(hits), f64::from(trials));
    let centre = hits + Z * Z / 2.0;
    let spread = Z * (hits * (trials - hits) / trials + Z * Z / 4.0).sqrt();
    [centre - spread, centre + spread].map(|end| end.max(0.0) / (trials + Z * Z))
}

#[cfg(test)]
mod tests {
    /// Newcombe's examples, in "Two-sided confidence intervals for the single proportion".
    #[test]
    fn the_interval_is_wilsons() {
        let rounded =
            |hits, trials| super::wilson_interval(hits, trials).map(|end| (end * 1e4).round());
        assert_eq!(rounded(81, 263), [2553.0, 3662.0]);
        assert_eq!(rounded(0, 20), [0.0, 1611.0]);
    }
}
