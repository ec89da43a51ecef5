//! Takes from Unicode's compatibility decompositions the few that lead to letters of the lexicon.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The plain lower-case letter that `c` is an accented, styled or full-width form of.
pub(super) fn plain_letter(c: char) -> Option<char> {
    let mut parts = std::iter::once(c)
        .nfkd()
        .filter(|part| !is_combining_mark(*part))
        .flat_map(char::to_lowercase);
    let letter = parts.next().filter(|_| parts.next().is_none())?;
    (letter.is_ascii_alphanumeric() || matches!(letter, '.' | 'а'..='я')).then_some(letter)
}

/// Runs of characters whose letters ascend with them: the first, how many, and the first's letter.
pub(super) fn to_rust() -> String {
    let mut runs: Vec<(u32, u16, u16)> = Vec::new();
    let forms = ('\u{80}'..'\u{20000}').filter_map(|c| Some((c, plain_letter(c)?)));
    for (form, letter) in forms {
        let (code, letter) = (u32::from(form), letter as u16);
        match runs.last_mut() {
            Some((first, count, base))
                if *first + u32::from(*count) == code && *base + *count == letter =>
            {
                *count += 1
            }
            _ => runs.push((code, 1, letter)),
        }
    }
    format!("static RUNS: &[(u32, u16, u16)] = &{runs:?};\n")
}
