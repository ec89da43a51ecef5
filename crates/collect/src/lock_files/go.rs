//! `go.mod`, which since Go 1.17 lists every module that the build imports.

use super::{Pin, Texts, pin};

pub(super) fn module(texts: &Texts<'_>) -> Option<Vec<Pin>> {
    let (mut required, mut replaced, mut block, mut is_module) =
        (Vec::new(), Vec::new(), None, false);
    for line in texts.own.lines() {
        let code = line.split("//").next().unwrap_or_default();
        let words = code.split_whitespace().map(|word| word.trim_matches('"'));
        let words: Vec<_> = block.into_iter().chain(words).collect();
        match words[..] {
            [_, ")"] => block = None,
            [directive, "("] => block = Some(directive),
            ["module", _] => is_module = true,
            ["require", path, version] => required.push(pin(path, version)),
            ["replace", old, .., "=>", path, version] => {
                replaced.push((old, Some(pin(path, version))))
            }
            ["replace", old, .., "=>", _folder] => replaced.push((old, None)),
            _ => {}
        }
    }
    let in_effect = |own: Pin| match replaced.iter().find(|(old, _)| *old == own.0) {
        Some((_, replacement)) => replacement.clone(),
        None => Some(own),
    };
    is_module.then(|| required.into_iter().filter_map(in_effect).collect())
}
