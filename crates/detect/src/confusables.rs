//! Letters of other scripts that pass for Latin ones.

/// Pairs of a look-alike and its Latin letter: Cyrillic, Greek, Armenian, then phonetic letters and small capitals.
const PAIRS: &str = "аaАaВbеeЕeКkкkМmНhоoОoрpРpсcСcТtуyУyхxХxіiІiјjЈjѕsЅsԁdһhӏlӀlԛqԝwѵvүy\
    αaΑaΒbΕeεeΖzΗhιiΙiκkΚkΜmΝnνvοoΟoρpΡpΤtτtυuΥyχxΧxϲcϳj\
    օoսuոnհhցg\
    ıiɑaɡgɩiᴀaʙbᴄcᴅdᴇeꜰfɢgʜhɪiᴊjᴋkʟlᴍmɴnᴏoᴘpʀrꜱsᴛtᴜuᴠvᴡwʏyᴢz";

/// The lower-case Latin letter that `c` can be taken for.
pub(crate) fn latin_twin(c: char) -> Option<char> {
    if c.is_ascii() {
        return None;
    }
    PAIRS.split_once(c)?.1.chars().next()
}
