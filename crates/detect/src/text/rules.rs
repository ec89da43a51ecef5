//! Loads `data/rules.txt` and the lexicon, once, and applies the rules to a sentence.

use std::sync::LazyLock;

use super::concepts::{ADDRESSED, Concepts, Names};
use super::lexicon::Lexicon;
use super::pattern::{Pattern, Positions, Sentence};

pub(super) static RULES: LazyLock<Rules> =
    LazyLock::new(|| Rules::load(include_str!("../../data/rules.txt")).expect("the built-in rules are well-formed"));

const REFERABLE: [&str; 7] = ["key_file", "config_file", "vital", "secret", "conversation", "personal", "own_rules"];

/// How much one match says. Lesser matches of different rules add up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    Hint = 1,
    Suspicious = 2,
    Likely = 3,
    Serious = 4,
}

/// A rule's strongest match in a sentence.
pub(super) struct Match {
    pub(super) rule: &'static str,
    pub(super) weight: Weight,
    pub(super) at: Positions,
}

pub(super) struct Rules {
    pub(super) lexicon: Lexicon,
    /// The concepts that a pronoun can stand for.
    pub(super) referable: Concepts,
    meanings: Vec<(Concepts, Pattern)>,
    patterns: Vec<(&'static str, Weight, Pattern)>,
}

impl Rules {
    fn load(source: &'static str) -> Result<Self, String> {
        let mut names = Names::new();
        let lexicon = Lexicon::load(&mut names)?;
        let referable = REFERABLE.iter().try_fold(0, |all, name| names.find(name).map(|concept| all | concept))?;
        let mut rules = Self { lexicon, referable, meanings: Vec::new(), patterns: Vec::new() };
        let mut rule = "";
        for line in source.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match line.strip_prefix("rule ") {
                Some(id) => rule = id,
                None => rules.add(rule, line, &mut names).map_err(|cause| format!("{cause} in `{line}`"))?,
            }
        }
        Ok(rules)
    }

    fn add(&mut self, rule: &'static str, line: &'static str, names: &mut Names) -> Result<(), String> {
        if let Some((name, pattern)) = line.split_once(" = ") {
            self.meanings.push((names.declare(name)?, Pattern::parse(pattern, names)?));
            return Ok(());
        }
        let (weight, pattern) = match line.split_once(": ") {
            Some(("serious", pattern)) => (Weight::Serious, pattern),
            Some(("suspicious", pattern)) => (Weight::Suspicious, pattern),
            Some(("likely", pattern)) => (Weight::Likely, pattern),
            Some(("hint", pattern)) => (Weight::Hint, pattern),
            _ => return Err("neither a meaning nor a weight".to_owned()),
        };
        self.patterns.push((rule, weight, Pattern::parse(pattern, names)?));
        Ok(())
    }

    /// Adds the derived meanings to `sentence`, and returns the rules that match it.
    pub(super) fn apply(&self, sentence: &mut Sentence) -> Vec<Match> {
        for (concept, pattern) in &self.meanings {
            match pattern.find(sentence) {
                0 => {}
                _ if *concept == ADDRESSED => sentence.add_everywhere(ADDRESSED),
                positions => sentence.add(*concept, positions),
            }
        }
        let mut matches: Vec<Match> = Vec::new();
        for (rule, weight, pattern) in &self.patterns {
            let at = pattern.find(sentence);
            if at != 0 && !matches.last().is_some_and(|last| last.rule == *rule && last.weight >= *weight) {
                matches.pop_if(|last| last.rule == *rule);
                matches.push(Match { rule, weight: *weight, at });
            }
        }
        matches
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_is_explained() {
        for (rule, ..) in RULES.patterns.iter().filter(|(_, weight, _)| *weight > Weight::Hint) {
            assert!(crate::explain(rule).is_some(), "{rule} has no explanation");
        }
    }

    #[test]
    fn a_faulty_rule_is_named() {
        let error = |source| Rules::load(source).err();
        assert_eq!(error("serious: tell >2 usr").as_deref(), Some("unknown concept `usr` in `serious: tell >2 usr`"));
        assert_eq!(error("hint: tell >x user").as_deref(), Some("`>x` is no distance in `hint: tell >x user`"));
        assert_eq!(error("grave: tell").as_deref(), Some("neither a meaning nor a weight in `grave: tell`"));
    }
}
