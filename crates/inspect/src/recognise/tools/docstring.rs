//! How Python frameworks turn a docstring into a description.
//!
//! The official SDK, and `fastmcp` before 3.2.4, send all of it. Later `fastmcp` versions, when the
//! docstring lists parameters, send its opening text and give each parameter its own entry.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::pattern;

const PARAMETER_HEADINGS: &[&str] = &["args", "arguments", "params", "parameters"];

#[derive(Default)]
pub(super) struct Docstring {
    pub(super) description: String,
    pub(super) parameters: HashMap<String, String>,
    /// The other sections, which are cut.
    pub(super) rest: String,
}

pub(super) fn parse(text: &str, cut: bool) -> Docstring {
    let lines = clean(text);
    let whole = || Docstring {
        description: lines.join("\n").trim().to_owned(),
        ..Docstring::default()
    };
    if !cut {
        return whole();
    }
    let starts: Vec<usize> = (1..lines.len())
        .filter(|&index| starts_section(&lines, index))
        .collect();
    let mut parsed = Docstring::default();
    let ends = starts.iter().copied().skip(1).chain([lines.len()]);
    for (&start, end) in starts.iter().zip(ends) {
        let section = &lines[start..end];
        let used = read_parameters(section, &mut parsed.parameters);
        parsed
            .rest
            .extend(section[used..].iter().flat_map(|line| [line, "\n"]));
    }
    match starts.first() {
        Some(&first) if !parsed.parameters.is_empty() => Docstring {
            description: lines[..first].join("\n").trim().to_owned(),
            ..parsed
        },
        _ => whole(),
    }
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// Removes the common indentation, like `inspect.cleandoc`.
fn clean(text: &str) -> Vec<&str> {
    let margin = text
        .lines()
        .skip(1)
        .filter(|line| !line.trim().is_empty())
        .map(indentation)
        .min()
        .unwrap_or(0);
    text.lines()
        .map(|line| &line[indentation(line).min(margin)..])
        .collect()
}

fn is_underline(line: &str) -> bool {
    line.len() > 2 && line.trim_end().bytes().all(|byte| byte == b'-') && !line.trim().is_empty()
}

/// Google style (`Args:` over indented lines), NumPy style (underlined) or Sphinx style (`:param
/// x:`).
fn starts_section(lines: &[&str], index: usize) -> bool {
    static GOOGLE_HEADING: LazyLock<Regex> = pattern!(r"^\w[\w -]*:( |$)");
    static NUMPY_HEADING: LazyLock<Regex> = pattern!(r"^\w[\w -]*$");
    static SPHINX_FIELD: LazyLock<Regex> = pattern!("^:(param|return|raise|type|rtype)");
    let line = lines[index].trim_end();
    let next = lines.get(index + 1).copied().unwrap_or_default();
    let opens_block =
        lines[index - 1].trim().is_empty() && indentation(next) > 0 && !next.trim().is_empty();
    (opens_block && GOOGLE_HEADING.is_match(line))
        || SPHINX_FIELD.is_match(line)
        || (is_underline(next) && NUMPY_HEADING.is_match(line))
}

/// Returns how many of the section's lines describe parameters.
fn read_parameters(section: &[&str], parameters: &mut HashMap<String, String>) -> usize {
    if let Some((name, first)) = section[0]
        .strip_prefix(":param ")
        .and_then(|rest| rest.split_once(':'))
    {
        let text = [&[first], &section[1..]].concat().join("\n");
        parameters.insert(
            name.rsplit(' ').next().unwrap_or(name).to_owned(),
            text.trim().to_owned(),
        );
        return section.len();
    }
    let heading = section[0].trim_end().trim_end_matches(':').to_lowercase();
    if !PARAMETER_HEADINGS.contains(&heading.as_str()) {
        return 0;
    }
    let is_numpy = section.get(1).is_some_and(|line| is_underline(line));
    let first = 1 + usize::from(is_numpy);
    let margin = section.get(first).map_or(0, |line| indentation(line));
    let mut current = None;
    for (index, line) in section
        .iter()
        .enumerate()
        .skip(first)
        .filter(|(_, line)| !line.trim().is_empty())
    {
        if indentation(line) < margin {
            return index;
        }
        let text = match line.split_once(':').filter(|_| indentation(line) == margin) {
            Some((name, text)) => {
                current = name.split_whitespace().next();
                if is_numpy { "" } else { text }
            }
            None => line,
        };
        let Some(name) = current else { return index };
        let description = parameters.entry(name.to_owned()).or_default();
        description.push_str(if description.is_empty() { "" } else { "\n" });
        description.push_str(text.trim());
    }
    section.len()
}
