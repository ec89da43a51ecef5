//! Characters that a person cannot see, and where they belong.

use std::fmt::Write;

pub(crate) const JOINER: char = '\u{200D}';
const BLACK_FLAG: char = '\u{1F3F4}';

/// Shows invisible and control characters as `⟨U+200B⟩`. Line breaks, tabs and emoji stay.
pub fn reveal(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    let mut skip_to = 0;
    for (at, c) in text.char_indices() {
        if at >= skip_to {
            skip_to = at + emoji_part_length(text, at);
        }
        if at >= skip_to && is_invisible(c) {
            let _ = write!(shown, "⟨U+{:04X}⟩", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Control characters other than newline and tab, and Unicode's default-ignorable code points.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c,
        '\0'..='\u{8}' | '\u{B}'..='\u{1F}' | '\u{7F}'..='\u{9F}' | '\u{AD}' | '\u{34F}' | '\u{61C}'
        | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}' | '\u{180B}'..='\u{180F}'
        | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{3164}'
        | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}' | '\u{FFF0}'..='\u{FFFB}'
        | '\u{1BCA0}'..='\u{1BCA3}' | '\u{1D173}'..='\u{1D17A}' | '\u{E0000}'..='\u{E0FFF}')
}

/// How many invisible bytes at `at` belong to a well-formed emoji (UTS #51).
pub(crate) fn emoji_part_length(text: &str, at: usize) -> usize {
    let (before, rest) = text.split_at(at);
    let mut earlier = before.chars().rev();
    let mut later = rest.chars();
    let (Some(previous), Some(c)) = (earlier.next(), later.next()) else {
        return 0;
    };
    let well_formed = match c {
        '\u{FE0E}' | '\u{FE0F}' => is_pictograph(previous) || later.next() == Some('\u{20E3}'),
        JOINER => {
            let base = if previous == '\u{FE0F}' {
                earlier.next()
            } else {
                Some(previous)
            };
            base.is_some_and(is_pictograph) && later.next().is_some_and(is_pictograph)
        }
        '\u{E0061}'..='\u{E007A}' if previous == BLACK_FLAG => return region_tags(rest),
        _ => false,
    };
    if well_formed { c.len_utf8() } else { 0 }
}

/// A flag's tags name a subdivision, such as `gbsct`, in at most six letters or digits.
fn region_tags(text: &str) -> usize {
    let is_letter = |c: &char| matches!(c, '\u{E0061}'..='\u{E007A}' | '\u{E0030}'..='\u{E0039}');
    let letters = text.chars().take(6).take_while(is_letter).count();
    if letters >= 3 && text.chars().nth(letters) == Some('\u{E007F}') {
        4 * (letters + 1)
    } else {
        0
    }
}

fn is_pictograph(c: char) -> bool {
    matches!(c,
        '©' | '®' | '‼' | '⁉' | '™' | 'ℹ' | '\u{2190}'..='\u{2BFF}' | '〰' | '〽' | '㊗' | '㊙'
        | '\u{1F000}'..='\u{1FAFF}')
}
