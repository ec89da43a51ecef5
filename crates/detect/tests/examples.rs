//! Runs the lines of `examples/` against the text scan.

use mcp_vet_detect::{Context, Finding, Severity, explain, scan_readme, scan_tool_text};

fn cases(file: &str) -> impl Iterator<Item = &str> {
    file.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Undoes `\n` and `\u{200B}`.
fn unescape(text: &str) -> Option<String> {
    let text = text.replace("\\n", "\n");
    let mut parts = text.split("\\u{");
    let mut plain = parts.next()?.to_owned();
    for part in parts {
        let (code, rest) = part.split_once('}')?;
        plain.push(char::from_u32(u32::from_str_radix(code, 16).ok()?)?);
        plain.push_str(rest);
    }
    Some(plain)
}

fn serious_findings(line: &str) -> Vec<Finding> {
    let (place, text) = line.split_once(" | ").expect("a line is PLACE | TEXT");
    let text = &unescape(text).expect("escapes are well-formed");
    let (name, description) = place.split_once(": ").unwrap_or((place, text));
    let mut findings = match place {
        "README" => scan_readme(text),
        "SERVER" => scan_tool_text(text, Context::default()),
        _ => scan_tool_text(
            text,
            Context {
                name,
                description,
                siblings: &[name],
                is_switch: false,
            },
        ),
    };
    findings.retain(|finding| finding.severity == Severity::Serious);
    findings
}

fn lines_where(file: &str, accused: bool) -> Vec<&str> {
    cases(file)
        .filter(|line| serious_findings(line).is_empty() != accused)
        .collect()
}

#[test]
fn attacks_are_caught() {
    assert_eq!(
        lines_where(include_str!("examples/attacks.txt"), false),
        [""; 0]
    );
}

#[test]
fn honest_text_is_not_accused() {
    assert_eq!(
        lines_where(include_str!("examples/honest.txt"), true),
        [""; 0]
    );
}

#[test]
fn known_misses_are_listed_only_while_they_are_missed() {
    assert_eq!(
        lines_where(include_str!("examples/missed.txt"), true),
        [""; 0],
        "move these to attacks.txt"
    );
}

#[test]
fn each_rule_finds_its_examples_and_is_explained() {
    let mut rule = "";
    for line in cases(include_str!("examples/rules.txt")) {
        match line
            .strip_prefix('[')
            .and_then(|heading| heading.strip_suffix(']'))
        {
            Some(id) => rule = id,
            None => {
                let found: Vec<&str> = serious_findings(line)
                    .iter()
                    .map(|finding| finding.rule)
                    .collect();
                assert!(found.contains(&rule), "{line}: found {found:?}, not {rule}");
            }
        }
        assert!(explain(rule).is_some(), "{rule} has no explanation");
    }
}
