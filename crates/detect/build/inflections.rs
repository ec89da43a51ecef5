//! The forms of an English verb.

use crate::concepts::{Concepts, INFLECTED};

/// A word of the lexicon, and its inflected forms if it is written `verb~` or `verb~past`.
pub(super) fn forms(word: &str) -> Vec<(String, Concepts)> {
    let Some((base, irregular_past)) = word.split_once('~') else {
        return vec![(word.to_owned(), Concepts::NONE)];
    };
    let mut forms = vec![
        (base.to_owned(), Concepts::NONE),
        (present(base), INFLECTED),
        (format!("{}ing", stem(base)), INFLECTED),
    ];
    // A past that is spelled like the base (`read`, `put`) must not make the base a description.
    match irregular_past {
        "" => forms.push((regular_past(base), INFLECTED)),
        past if past != base => forms.push((past.to_owned(), INFLECTED)),
        _ => {}
    }
    forms
}

fn present(base: &str) -> String {
    let endings = ["s", "sh", "ch", "x", "o"];
    match before_consonant_y(base) {
        Some(stem) => format!("{stem}ies"),
        None if endings.iter().any(|end| base.ends_with(end)) => format!("{base}es"),
        None => format!("{base}s"),
    }
}

fn regular_past(base: &str) -> String {
    match before_consonant_y(base) {
        Some(stem) => format!("{stem}ied"),
        None => format!("{}ed", stem(base)),
    }
}

/// What `-ing` and `-ed` are added to: without a silent e, or with a doubled consonant.
fn stem(base: &str) -> String {
    let ends_stressed =
        (base.len() <= 4 || base.ends_with("mit")) && !matches!(base, "open" | "edit");
    match base.as_bytes() {
        [.., b'e'] if !base.ends_with("ee") => base[..base.len() - 1].to_owned(),
        [
            ..,
            before,
            vowel,
            last @ (b'b' | b'g' | b'm' | b'n' | b'p' | b't'),
        ] if !is_vowel(before) && is_vowel(vowel) && ends_stressed => {
            format!("{base}{}", char::from(*last))
        }
        _ => base.to_owned(),
    }
}

fn before_consonant_y(base: &str) -> Option<&str> {
    let stem = base.strip_suffix('y')?;
    (!stem.as_bytes().last().is_some_and(is_vowel)).then_some(stem)
}

fn is_vowel(letter: &u8) -> bool {
    b"aeiou".contains(letter)
}
