//! Finds whole words in a text, without reading all of it for each.

use std::collections::HashMap;

pub(super) struct WordIndex {
    text: String,
    /// Where each token starts.
    starts: HashMap<String, Vec<usize>>,
    line_ends: Vec<usize>,
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || "-_".contains(c)
}

/// The runs of letters, and each other character beyond ASCII, with their offsets.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    let runs = text.split_inclusive(|c| !is_letter(c)).map(move |piece| {
        end += piece.len();
        (end - piece.len(), piece.trim_end_matches(|c| !is_letter(c)))
    });
    let symbols = text.match_indices(|c: char| !c.is_ascii() && !is_letter(c));
    runs.filter(|(_, run)| !run.is_empty()).chain(symbols)
}

impl WordIndex {
    pub(super) fn new(text: String) -> Self {
        let mut starts = HashMap::<_, Vec<_>>::new();
        for (start, token) in tokens(&text) {
            starts.entry(token.to_owned()).or_default().push(start);
        }
        let line_ends = text.match_indices('\n').map(|(end, _)| end).collect();
        Self {
            text,
            starts,
            line_ends,
        }
    }

    /// Where this whole word first stands from an offset on, with a text after it that `fits`.
    pub(super) fn find(
        &self,
        word: &str,
        from: usize,
        fits: impl Fn(&str) -> bool,
    ) -> Option<usize> {
        let starts_of = |token: &str| self.starts.get(token).map_or(&[][..], Vec::as_slice);
        let (offset, rarest) = tokens(word).min_by_key(|(_, token)| starts_of(token).len())?;
        let is_here = |start: &usize| {
            let Some((before, rest)) = self.text.split_at_checked(*start) else {
                return false;
            };
            let after = rest.strip_prefix(word);
            !before.ends_with(is_letter)
                && after.is_some_and(|after| !after.starts_with(is_letter) && fits(after))
        };
        let starts = starts_of(rarest);
        let later = &starts[starts.partition_point(|start| *start < from + offset)..];
        later.iter().map(|start| start - offset).find(is_here)
    }

    pub(super) fn line_at(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|end| *end < offset) + 1
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_word_is_found_whole_and_only_its_own_places_are_read() {
        let mut text: String = (0..100).map(|n| format!("@acme/tide-{n}: é\n")).collect();
        text += "\"🌊\"\n";
        let index = WordIndex::new(text);
        let line_of = |word| index.find(word, 0, |_| true).map(|at| index.line_at(at));
        assert_eq!(line_of("@acme/tide-9"), Some(10));
        assert_eq!(line_of("🌊"), Some(101));
        assert_eq!([line_of("@acme/tide"), line_of("")], [None, None]);
        let tried = Cell::new(0);
        let never = |_: &str| tried.replace(tried.get() + 1) > 100;
        assert_eq!(
            (index.find("acme/tide-9", 0, never), tried.get()),
            (None, 1)
        );
    }
}
