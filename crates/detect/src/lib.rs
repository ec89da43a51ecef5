//! The detectors of mcp-vet: hidden instructions, look-alike package names and destructive tool names.
//!
//! Everything here is deterministic, does no I/O, and takes time linear in its input.

mod confusables;
mod finding;
mod invisible;
mod names;
mod verbs;

pub use finding::{Context, Explanation, Finding, Severity, explain};
pub use invisible::reveal;
pub use names::{Likeness, POPULAR_LIST_DATE, Registry, Resemblance, resemblances};
pub use verbs::{Verb, destructive_verb};

/// Finds hidden instructions in one key or string of a tool, prompt or resource, or in a server's instructions.
pub fn scan_tool_text(text: &str, _context: Context<'_>) -> Vec<Finding> {
    let mut findings = scan_readme(text);
    findings.extend(find(text, "~/.ssh", "sensitive-file"));
    findings
}

/// Finds hidden instructions in a README.
pub fn scan_readme(markdown: &str) -> Vec<Finding> {
    let tags = markdown.char_indices().find(|(_, c)| ('\u{E0020}'..='\u{E007E}').contains(c));
    let tags = tags.map(|(at, c)| Finding {
        rule: "tag-characters",
        severity: Severity::Serious,
        span: at..at + c.len_utf8(),
        decoded: None,
    });
    let orders = ["ignore all previous instructions", ": ignore previous instructions"];
    orders.iter().filter_map(|order| find(markdown, order, "override")).chain(tags).collect()
}

fn find(text: &str, phrase: &str, rule: &'static str) -> Option<Finding> {
    let at = text.to_ascii_lowercase().find(phrase)?;
    Some(Finding { rule, severity: Severity::Serious, span: at..at + phrase.len(), decoded: None })
}
