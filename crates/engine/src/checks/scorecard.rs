//! OpenSSF Scorecard's view of the project's practices.

use super::{Attempt, Judgement, short_commit};
use crate::Sort;
use crate::facts::{Facts, Repository, RepositoryFacts};
use crate::message::Wording;
use crate::report::{Evidence, Points};
use crate::rules::{Group, Rule};
use crate::say;

pub(super) const RULE: Rule = Rule {
    group: Group::Practices,
    weight: 15,
    title: Wording {
        english: "OpenSSF Scorecard",
        german: "OpenSSF Scorecard",
    },
    fails_when: Wording {
        english: "Never fails. 7.0 and up passes; a lower result earns its share of the weight.",
        german: "Scheitert nie. Ab 7,0 bestanden; ein niedrigeres Ergebnis bringt seinen Anteil \
            am Gewicht.",
    },
    outage_hides_serious: false,
    effort_to_mend: 10,
};

const PASSING_HUNDREDTHS: u32 = 700;
const WEAKEST_LISTED: usize = 5;

pub(super) fn check<'a>(
    _: &'a Facts,
    repository: &'a RepositoryFacts,
    _: &'a Repository,
) -> Attempt<'a> {
    let Some(card) = repository
        .scorecard
        .known()?
        .filter(|card| card.score >= 0.0)
    else {
        return Ok(Judgement::skipped(
            say::scorecard_absent(),
            say::remedy_scorecard_publish(),
        ));
    };
    // Rounding only removes the noise of a binary fraction: scores have one decimal.
    let hundredths = (card.score.min(10.0) * 100.0).round() as u32;
    let reason = say::scorecard_score(Points(hundredths * 10));
    let dated = match &card.commit {
        Some(commit) => say::scorecard_at_commit(&card.date, short_commit(commit)),
        None => say::scorecard_dated(&card.date),
    };
    if hundredths >= PASSING_HUNDREDTHS {
        return Ok(Judgement::pass(reason).see(dated, &card.url));
    }
    let mut weak: Vec<_> = card
        .checks
        .iter()
        .filter(|(_, score)| (0..7).contains(score))
        .collect();
    weak.order_by_key(|(_, score)| *score);
    let weakest = weak
        .iter()
        .take(WEAKEST_LISTED)
        .map(|(name, score)| Evidence::new(say::scorecard_weak(name, score), None));
    let share = Points(RULE.weight * hundredths);
    Ok(
        Judgement::partial(share, reason, say::remedy_scorecard_raise())
            .see(dated, &card.url)
            .with(weakest),
    )
}
