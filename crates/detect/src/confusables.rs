//! Letters of other scripts that pass for Latin ones, as the build script draws them from Unicode.

include!(concat!(env!("OUT_DIR"), "/confusables.rs"));

/// The lower-case Latin letter that `c` can be taken for.
pub(crate) fn latin_twin(c: char) -> Option<char> {
    if c.is_ascii() {
        return None;
    }
    let at = LOOK_ALIKES.binary_search(&c).ok()?;
    Some(char::from(TWINS.as_bytes()[at]))
}
