//! OpenSSF Scorecard's view of the project's practices.

use super::{Attempt, Judgement, short_commit};
use crate::facts::{Facts, Repository, RepositoryFacts};
use crate::report::{Evidence, Points};
use crate::rules::CheckId;
use crate::say;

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
            say::mend_scorecard_publish(),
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
    weak.sort_by_key(|(_, score)| *score);
    let weakest = weak
        .iter()
        .take(WEAKEST_LISTED)
        .map(|(name, score)| Evidence::new(say::scorecard_weak(name, score), None));
    let share = Points(CheckId::Scorecard.weight() * hundredths);
    Ok(
        Judgement::partial(share, reason, say::mend_scorecard_raise())
            .see(dated, &card.url)
            .with(weakest),
    )
}
