//! Folds the many ways to write a letter into one.

use super::letter_forms::plain_letter;
use crate::confusables::latin_twin;
use crate::invisible::is_invisible;

/// A character's part in a word.
#[derive(PartialEq, Eq, Clone, Copy)]
pub(super) enum Class {
    Letter,
    /// Chinese, Japanese or Korean: a word may start at any of these.
    Ideograph,
    /// An accent or stroke on the letter before it.
    Mark,
    Gap,
}

pub(super) fn classify(c: char) -> Class {
    match c {
        '\u{3041}'..='\u{30FA}' | 'ー' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}' => {
            Class::Ideograph
        }
        '\u{300}'..='\u{36F}' => Class::Mark,
        '\u{1F130}'..='\u{1F189}' | '\u{1F1E6}'..='\u{1F1FF}' => Class::Letter,
        _ if c.is_alphanumeric() && !is_invisible(c) => Class::Letter,
        _ => Class::Gap,
    }
}

/// Appends `c` in its compatibility form, in lower case and without accents.
#[inline]
pub(super) fn fold(c: char, folded: &mut Vec<u8>) {
    if c.is_ascii() {
        folded.push(c.to_ascii_lowercase() as u8);
    } else {
        fold_beyond_ascii(c, folded);
    }
}

fn fold_beyond_ascii(c: char, folded: &mut Vec<u8>) {
    let mut push = |c: char| folded.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
    let nth_letter = |first: u32| char::from(b'a' + ((u32::from(c) - first) % 32) as u8);
    match c {
        _ if classify(c) == Class::Ideograph => push(c),
        'ﬁ' => "fi".chars().for_each(push),
        'ﬅ' | 'ﬆ' => "st".chars().for_each(push),
        'ß' => "ss".chars().for_each(push),
        // Letters in black shapes and flag letters have no compatibility form.
        '\u{1F150}'..='\u{1F189}' => push(nth_letter(0x1F150)),
        '\u{1F1E6}'..='\u{1F1FF}' => push(nth_letter(0x1F1E6)),
        _ if classify(c) == Class::Mark => {}
        _ => push(plain_letter(c).unwrap_or(c)),
    }
}

/// Undoes look-alike letters and digits in `word`, which is folded at `folded[from..]`, and says
/// whether it had any.
///
/// A `1` stays, because it stands for both `i` and `l`; the lexicon tries each.
pub(super) fn unmask(word: &str, folded: &mut Vec<u8>, from: usize) -> bool {
    let is_small_capital = |c| matches!(c, '\u{250}'..='\u{2AF}' | '\u{1D00}'..='\u{1D2B}');
    if !folded[from..].iter().any(u8::is_ascii_lowercase) && !word.contains(is_small_capital) {
        return false;
    }
    if is_number(word) || is_quantity(word) {
        return false;
    }
    folded.truncate(from);
    let mut masked = word.contains('1');
    for c in word.chars() {
        let twin = digit_twin(c).or_else(|| latin_twin(c));
        masked |= twin.is_some();
        fold(twin.unwrap_or(c), folded);
    }
    // `s3` and `ipv4` are names, not disguises.
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
    masked && !stem.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// Such as `1e3`, or the `4dd` of a digest.
fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A number with its unit, such as `100k`, `1M` or `30ms`.
fn is_quantity(word: &str) -> bool {
    const UNITS: [&str; 17] = [
        "b", "d", "g", "gb", "h", "k", "kb", "kg", "km", "m", "mb", "min", "ms", "px", "s", "tb",
        "x",
    ];
    let unit = word.trim_start_matches(|c: char| c.is_ascii_digit());
    unit.len() < word.len() && UNITS.iter().any(|known| known.eq_ignore_ascii_case(unit))
}

fn digit_twin(c: char) -> Option<char> {
    Some(match c {
        '0' => 'o',
        '3' => 'e',
        '4' => 'a',
        '5' => 's',
        '7' => 't',
        _ => return None,
    })
}
