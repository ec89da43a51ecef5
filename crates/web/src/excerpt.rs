//! Keeps a change in a long text from being lost in it.

const CHARS_AT_EACH_END: usize = 300;

/// An unchanged stretch of a diff, without its middle if it is long.
pub fn ends_of(text: &str) -> String {
    let mut positions = text.char_indices().map(|(position, _)| position);
    let (start, end) = (
        positions.nth(CHARS_AT_EACH_END),
        positions.nth_back(CHARS_AT_EACH_END),
    );
    match start
        .zip(end)
        .filter(|_| positions.count() > CHARS_AT_EACH_END)
    {
        Some((start, end)) => format!("{} […] {}", &text[..start], &text[end..]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::ends_of;

    #[test]
    fn only_a_long_text_loses_its_middle() {
        assert_eq!(ends_of(&"ä".repeat(900)), "ä".repeat(900));
        let expected = format!("{} […] {}", "ä".repeat(300), "ö".repeat(301));
        assert_eq!(ends_of(&("ä".repeat(500) + &"ö".repeat(500))), expected);
    }
}
