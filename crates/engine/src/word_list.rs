//! Tables of names, written as one text with spaces, which keeps a long one to a few lines.

/// Whether the word is one of those that spaces separate in the list.
pub fn is_listed(list: &str, word: &str) -> bool {
    // Most words are in no list, and one search tells that sooner than splitting does.
    list.contains(word)
        && list
            .as_bytes()
            .split(|&byte| byte == b' ')
            .any(|listed| listed == word.as_bytes())
}
