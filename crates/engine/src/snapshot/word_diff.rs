//! What leads from one text to another, word by word, in time that grows with their length.

use serde::{Deserialize, Serialize};
use similar::algorithms::{Capture, Replace, myers};

/// The search for the fewest edits takes quadratic time, so it gets at most this many pieces.
const PIECES_SEARCHED: usize = 4000;

/// A stretch of a diff.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Edit {
    Kept(String),
    Removed(String),
    Added(String),
}

/// The stretches that two texts share or in which they differ, each as it was and as it is.
type Stretches = Vec<(String, String)>;

/// Each word keeps its space. A line break stands alone, so that no mark spans it needlessly.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for line in text.split_inclusive('\n') {
        let content = line.trim_end_matches('\n');
        words.extend(content.split_inclusive(char::is_whitespace));
        words.extend(line.ends_with('\n').then_some("\n"));
    }
    words
}

/// Where too many pieces differ for a search, that part is one stretch, and this gives `Err`.
fn align(old: &[&str], new: &[&str]) -> Result<Stretches, Stretches> {
    let start = old
        .iter()
        .zip(new)
        .take_while(|(was, is)| was == is)
        .count();
    let from_end = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = from_end.take_while(|(was, is)| was == is).count();
    let (old_end, new_end) = (old.len() - end, new.len() - end);
    let stretch = |was: &[&str], is: &[&str]| (was.concat(), is.concat());
    if old_end + new_end - 2 * start > PIECES_SEARCHED {
        return Err(vec![
            stretch(&old[..start], &new[..start]),
            stretch(&old[start..old_end], &new[start..new_end]),
            stretch(&old[old_end..], &new[new_end..]),
        ]);
    }
    let mut found = Replace::new(Capture::new());
    let Ok(()) = myers::diff(&mut found, old, 0..old.len(), new, 0..new.len());
    let operations = found.into_inner().into_ops().into_iter();
    let ranges = operations.map(|operation| operation.as_tag_tuple());
    Ok(ranges
        .map(|(_, was, is)| stretch(&old[was], &new[is]))
        .collect())
}

fn by_words(old: &str, new: &str) -> Result<Stretches, Stretches> {
    align(&words(old), &words(new))
}

pub(super) fn word_diff(old: &str, new: &str) -> Vec<Edit> {
    // In a long text, the lines that stayed mark off stretches that are short enough.
    let stretches = by_words(old, new).unwrap_or_else(|_| {
        let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
        let (Ok(blocks) | Err(blocks)) = align(&old, &new);
        let refined = blocks
            .iter()
            .flat_map(|(was, is)| by_words(was, is).unwrap_or_else(|rough| rough));
        refined.collect()
    });
    let mut edits = Vec::new();
    for (was, is) in stretches {
        if was == is {
            edits.extend((!is.is_empty()).then_some(Edit::Kept(is)));
        } else {
            edits.extend((!was.is_empty()).then_some(Edit::Removed(was)));
            edits.extend((!is.is_empty()).then_some(Edit::Added(is)));
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rewordings_far_apart_in_a_long_text_are_marked_word_by_word() {
        let middle = "one two three four five\n".repeat(1500);
        let edits = word_diff(
            &format!("a tide\n{middle}a port"),
            &format!("a wave\n{middle}a bay"),
        );
        let added = edits.iter().filter(|edit| matches!(edit, Edit::Added(_)));
        assert!(added.eq(&[Edit::Added("wave".into()), Edit::Added("bay".into())]));
    }

    #[test]
    fn a_long_text_that_differs_throughout_is_replaced_whole() {
        let [old, new] = ["ebb flow ", "flow tide "].map(|words| words.repeat(3000) + words.trim());
        let edits = word_diff(&format!("Gives {old}"), &format!("Gives {new}"));
        assert_eq!(
            edits,
            [
                Edit::Kept("Gives ".into()),
                Edit::Removed(old),
                Edit::Added(new)
            ]
        );
    }
}
