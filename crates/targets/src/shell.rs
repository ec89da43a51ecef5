//! Command lines, split as the shells of Unix and Windows split them.

use std::sync::LazyLock;

use regex::Regex;

use crate::secrets::pattern;

static WINDOWS_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\b[A-Za-z]:\\|[.%]\\[^"]"#));
/// A quoted or escaped stretch, which is skipped, or an operator between two commands. A lone `&`
/// needs a space before it, since people paste URLs without quotes.
static QUOTED_OR_OPERATOR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"'[^']*'|"(?:[^"\\]|\\.)*"|\\(?s:.)|(&&|\|\||[;|\n]|(?:^|\s)&\s)"#));
/// `NAME=value`, or PowerShell's `$env:NAME=value`.
static ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?i:\$env:)?([A-Za-z_][\w@:]*)=((?s:.*))$"));

/// The commands of a script, each as its words.
pub(crate) fn commands(script: &str) -> Vec<Vec<String>> {
    let script = with_forward_slashes(script);
    let operators = QUOTED_OR_OPERATOR
        .captures_iter(&script)
        .filter_map(|found| found.get(1));
    let (mut commands, mut start) = (Vec::new(), 0);
    for operator in operators {
        commands.push(words(&script[start..operator.start()]));
        start = operator.end();
    }
    commands.push(words(&script[start..]));
    commands.retain(|words| !words.is_empty());
    commands
}

/// The words of one command.
pub(crate) fn words(command: &str) -> Vec<String> {
    let command = with_forward_slashes(command);
    shell_words::split(&command)
        .unwrap_or_else(|_| command.split_whitespace().map(str::to_owned).collect())
}

/// Backslashes in a Windows path are no escapes.
fn with_forward_slashes(line: &str) -> String {
    if WINDOWS_PATH.is_match(line) {
        line.replace('\\', "/")
    } else {
        line.to_owned()
    }
}

/// Joins the words that a shell is handed into its script. Operators among them stay operators.
pub(crate) fn script_of(words: &[String]) -> String {
    let quote =
        |word: &String| match word.contains(char::is_whitespace) || word.contains(['<', '>']) {
            true => shell_words::quote(&word.replace('\\', "/")).into_owned(),
            false => word.clone(),
        };
    match words {
        // `cmd /s /c ""a b" c"` takes off the outer pair of quotes.
        [script] if script.starts_with("\"\"") && script.len() > 2 && script.ends_with('"') => {
            script[1..script.len() - 1].to_owned()
        }
        [script] => script.clone(),
        [start, rest @ ..] if start.contains(' ') && !is_path(start) => {
            format!(
                "{start} {}",
                rest.iter().map(quote).collect::<Vec<_>>().join(" ")
            )
        }
        _ => words.iter().map(quote).collect::<Vec<_>>().join(" "),
    }
}

/// The name and the value, if the word sets a variable.
pub(crate) fn assignment(word: &str) -> Option<(&str, &str)> {
    let (_, [name, value]) = ASSIGNMENT.captures(word)?.extract();
    Some((name, value))
}

pub(crate) fn is_path(word: &str) -> bool {
    word.starts_with(['.', '/', '~']) || matches!(word.get(1..3), Some(":\\" | ":/"))
}

/// A program's name, without its folder and its Windows suffix.
pub(crate) fn program(word: &str) -> String {
    let name = word
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or(word)
        .to_lowercase();
    let suffixes = [".exe", ".cmd", ".bat", ".ps1"];
    suffixes
        .iter()
        .find_map(|suffix| name.strip_suffix(suffix))
        .unwrap_or(&name)
        .to_owned()
}
