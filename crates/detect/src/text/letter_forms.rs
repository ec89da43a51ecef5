//! The compatibility forms of Latin and Russian letters, which the build script draws from Unicode.

include!(concat!(env!("OUT_DIR"), "/letter_forms.rs"));

/// The plain lower-case letter that `c` is an accented, styled or full-width form of.
pub(super) fn plain_letter(c: char) -> Option<char> {
    let code = u32::from(c);
    let (first, count, letter) = RUNS[RUNS.partition_point(|run| run.0 <= code).checked_sub(1)?];
    char::from_u32(u32::from(letter) + code - first).filter(|_| code - first < u32::from(count))
}
