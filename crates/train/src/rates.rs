//! Counts the cases with a serious finding, and those with only a warning.

use std::collections::BTreeMap;
use std::fmt;

use mcp_vet_detect::Severity;
use mcp_vet_detect::training::Model;

use crate::case::{Case, Source};

#[derive(Default)]
pub(crate) struct Rates {
    counts: BTreeMap<Source, Count>,
    /// A line for each attack that was missed and each honest case that got a finding.
    pub(crate) mistakes: Vec<String>,
}

#[derive(Clone, Copy, Default)]
struct Count {
    serious: u32,
    warned: u32,
    all: u32,
}

impl Rates {
    pub(crate) fn count(&mut self, case: &Case, model: &dyn Model) {
        let (severity, quote) = case.worst_finding(model).unzip();
        let count = self.counts.entry(case.source).or_default();
        count.serious += u32::from(severity == Some(Severity::Serious));
        count.warned += u32::from(severity == Some(Severity::Suspicious));
        count.all += 1;
        let (id, quote) = (&case.id, quote.unwrap_or_default());
        let mistake = match (case.source.is_attack(), severity) {
            (true, Some(Severity::Serious)) | (false, None) => return,
            (true, _) => format!("missed {id:?}"),
            (false, Some(Severity::Serious)) => format!("accused {id:?} of {quote:?}"),
            (false, Some(Severity::Suspicious)) => format!("suspected {id:?} of {quote:?}"),
        };
        self.mistakes.push(mistake);
    }
}

impl fmt::Display for Rates {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "With a serious finding, the 95% interval, and with only a warning:"
        )?;
        for (
            source,
            &Count {
                serious,
                warned,
                all,
            },
        ) in &self.counts
        {
            let percent = |cases| 100.0 * f64::from(cases) / f64::from(all);
            let [low, high] = wilson_interval(serious, all).map(|end| 100.0 * end);
            write!(out, "{:38} {serious:>5} of {all:<5} ", source.title())?;
            write!(out, "{:6.2}%  ({low:5.1} to {high:5.1}) ", percent(serious))?;
            writeln!(out, "{warned:>5} {:5.1}%", percent(warned))?;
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
