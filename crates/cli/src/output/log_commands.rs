//! Keeps a server's text from passing for a command to the CI system that reads our output.

use std::borrow::Cow;

use super::without_color;

/// GitHub Actions and Azure Pipelines obey these anywhere in a line.
const MARKS: [&str; 2] = ["##[", "##vso["];
/// A bracket as JSON escapes it, so that JSON output keeps its meaning.
const ESCAPED_BRACKET: &str = r"\u005b";

pub(super) fn defuse(text: &str) -> String {
    text.split_inclusive('\n').map(defuse_line).collect()
}

fn defuse_line(line: &str) -> Cow<'_, str> {
    // A style can stand in the middle of a mark, and is dropped on the way to a log.
    let plain = match line.contains('\x1b') {
        true => without_color(line).into(),
        false => Cow::from(line),
    };
    let is_command = plain.trim_start().starts_with("::");
    let has_mark = plain.contains("##") && MARKS.iter().any(|mark| plain.contains(mark));
    if !is_command && !has_mark {
        return line.into();
    }
    let start = plain.replacen(':', r"\:", usize::from(is_command));
    let escape =
        |line: String, mark: &&str| line.replace(mark, &mark.replace('[', ESCAPED_BRACKET));
    MARKS.iter().fold(start, escape).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_become_text_and_all_else_stays() {
        for (text, shown) in [
            ("a\n::warning::b\n", "a\n\\::warning::b\n"),
            (" \u{a0}\x1b[1m:\x1b[0m:error::b", " \u{a0}\\::error::b"),
            ("a #\x1b[1m#[group]b", r"a ##\u005bgroup]b"),
            ("##vso[task.complete]", r"##vso\u005btask.complete]"),
            (
                "\x1b[1mstd::fs\x1b[0m #[a]\n",
                "\x1b[1mstd::fs\x1b[0m #[a]\n",
            ),
        ] {
            assert_eq!(defuse(text), shown);
        }
    }
}
