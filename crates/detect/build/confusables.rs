//! Takes from Unicode's confusables (UTS #39) the letters that pass for one Latin letter.

use std::sync::OnceLock;

use unicode_security::skeleton;

use crate::letter_forms::plain_letter;

/// UTS #39 keeps small capitals and a few more apart from the letters that people read them as.
const READ_AS_LETTERS: &str = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢεκ";
const THEIR_LETTERS: &str = "abcdefghijklmnoprstuvwyzek";

/// The lower-case Latin letter that `c` can be taken for. Its accented and styled forms are none.
pub(crate) fn latin_twin(c: char) -> Option<char> {
    if !c.is_alphabetic() || c.is_ascii() || plain_letter(c).is_some_and(|plain| plain.is_ascii()) {
        return None;
    }
    match prototype(c)? {
        // A capital I has the prototype l.
        'l' if c.to_lowercase().any(|lower| prototype(lower) == Some('i')) => Some('i'),
        letter => Some(letter),
    }
}

fn prototype(c: char) -> Option<char> {
    let outline = |c: char| skeleton(c.encode_utf8(&mut [0; 4])).collect::<String>();
    let own = outline(c);
    if let &[letter] = own.as_bytes() {
        return letter
            .is_ascii_alphabetic()
            .then(|| letter.to_ascii_lowercase().into());
    }
    static OTHERS: OnceLock<Vec<String>> = OnceLock::new();
    let others = OTHERS.get_or_init(|| READ_AS_LETTERS.chars().map(outline).collect());
    THEIR_LETTERS
        .chars()
        .nth(others.iter().position(|other| *other == own)?)
}

pub(super) fn to_rust() -> String {
    let pairs = ('\u{80}'..'\u{20000}').filter_map(|c| Some((c, latin_twin(c)?)));
    let (look_alikes, twins): (Vec<char>, String) = pairs.unzip();
    format!("static LOOK_ALIKES: &[char] = &{look_alikes:?};\nstatic TWINS: &str = {twins:?};\n")
}
