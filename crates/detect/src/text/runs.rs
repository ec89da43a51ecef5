//! Finds long runs of bytes of one kind.

use std::ops::Range;

/// Each whole run of at least `shortest` such bytes.
pub(super) fn runs_of(
    bytes: &[u8],
    shortest: usize,
    is_in_run: impl Fn(u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let breaks = |byte: &u8| !is_in_run(*byte);
        // Looking back from where a run would end skips most bytes.
        while let Some(last) = bytes.get(start..start + shortest)?.iter().rposition(breaks) {
            start += last + 1;
        }
        let length = bytes[start..].iter().position(breaks);
        let end = length.map_or(bytes.len(), |length| start + length);
        Some(std::mem::replace(&mut start, end)..end)
    })
}
