//! The commands of a script. A Bash parser reads it; the little that Windows' shells write
//! differently is translated first.

use std::sync::LazyLock;

use mcp_vet_engine::{Unfollowed, UnfollowedKind};
use rable::{Node, NodeKind};
use regex_lite::{Captures, Regex};

use super::places;
use crate::{pattern, shown};

const SCRIPT_BYTES: usize = 64 << 10;
/// The parser recurses into each of these, and reads a substitution more than once.
const OPENERS_READ: usize = 60;
const SUBSTITUTIONS_READ: usize = 10;
/// A character that must not be syntax passes the parser this far up, among those for private use.
const LITERAL: u32 = 0xe000;

static WINDOWS_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\b[A-Za-z]:\\|[.%]\\[^"]"#));
/// `NAME=value`, or PowerShell's `$env:NAME=value`.
static ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?i:\$env:)?([A-Za-z_][\w@:]*)=((?s:.*))$"));
static OPENER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"[({]|(?:^|\s)!|\b(?:if|elif|while|until|for|select|case|time|coproc|function)\s")
});
static SUBSTITUTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"[$<>(]\(|`|\$\{[\s|]"));
/// A stretch in which nothing is substituted, or else one in double quotes.
static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"'[^']*'|\\(?s:.)|("(?:[^"\\]|\\(?s:.))*")"#));
/// What a README puts in the place of a value, which is no redirection.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"<[A-Za-z][\w /.-]*\w>"));
/// People paste addresses without quotes.
static QUERY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"://[^\s?;&|]*\?[^\s;&|]*(?:&[\w.-]+=[^\s;&|]*)+"));
/// PowerShell's way to call a quoted path.
static CALL_OPERATOR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(^|[;\n]|&&)\s*&\s"));

/// Whose syntax a script has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    Posix,
    Cmd,
    PowerShell,
    /// A line that was copied from a README.
    Pasted,
}

#[derive(Default)]
pub(crate) struct Script {
    /// Every command that could run, each as its words, a substitution before its command.
    pub(crate) commands: Vec<Vec<String>>,
    pub(crate) unfollowed: Vec<Unfollowed>,
}

impl Script {
    pub(crate) fn parse(text: &str, dialect: Dialect) -> Self {
        let is_within_limits = text.len() <= SCRIPT_BYTES
            && OPENER.find_iter(text).count() <= OPENERS_READ
            && SUBSTITUTION.find_iter(text).count() <= SUBSTITUTIONS_READ
            && restored(text) == text;
        let parsed = is_within_limits.then(|| rable::parse(&as_bash(text, dialect), false));
        let mut script = Self::default();
        match parsed {
            Some(Ok(nodes)) => nodes.iter().for_each(|node| script.visit(node)),
            // Its first command can still show an attack.
            _ => {
                script.commands.push(words(text));
                script.give_up();
            }
        }
        script.commands.retain(|words| !words.is_empty());
        script
    }

    fn give_up(&mut self) {
        self.unfollowed.push(shown::unfollowed_syntax());
    }

    fn visit_all<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) {
        nodes.into_iter().for_each(|node| self.visit(node));
    }

    fn visit(&mut self, node: &Node) {
        match &node.kind {
            NodeKind::Command {
                assignments,
                words,
                redirects,
            } => {
                let words = assignments.iter().chain(words);
                let words = words.map(|word| self.word(word)).collect();
                self.visit_all(redirects);
                self.commands.push(words);
            }
            NodeKind::Pipeline { commands, .. } => self.visit_all(commands),
            NodeKind::List { items } => self.visit_all(items.iter().map(|item| &item.command)),
            NodeKind::Subshell { body, redirects } | NodeKind::BraceGroup { body, redirects } => {
                self.visit_all([&**body].into_iter().chain(redirects));
            }
            NodeKind::If {
                condition,
                then_body,
                else_body,
                redirects,
            } => {
                let branches = [condition, then_body].into_iter().chain(else_body);
                self.visit_all(branches.map(|branch| &**branch).chain(redirects));
            }
            NodeKind::While {
                condition,
                body,
                redirects,
            }
            | NodeKind::Until {
                condition,
                body,
                redirects,
            } => self.visit_all([&**condition, body].into_iter().chain(redirects)),
            NodeKind::Negation { pipeline } | NodeKind::Time { pipeline, .. } => {
                self.visit(pipeline);
            }
            NodeKind::Redirect { op, target, .. } => {
                let file = self.word(target);
                if op.contains('>') && !places::is_log(&file) {
                    let name = shown::file_name(&file);
                    self.unfollowed
                        .push(shown::unfollowed(UnfollowedKind::File, name));
                }
            }
            NodeKind::ConditionalExpr { body, redirects }
                if !body.to_string().contains("$(") && !body.to_string().contains('`') =>
            {
                self.visit_all(redirects);
            }
            NodeKind::Empty | NodeKind::Comment { .. } => {}
            NodeKind::For { body, .. } | NodeKind::Function { body, .. } => {
                self.visit(body);
                self.give_up();
            }
            _ => self.give_up(),
        }
    }

    /// Its text without quotes. Variables and substitutions stay as they are written.
    fn word(&mut self, node: &Node) -> String {
        let NodeKind::Word { value, parts, .. } = &node.kind else {
            self.give_up();
            return String::new();
        };
        let substitutes = SUBSTITUTION.is_match(&QUOTED.replace_all(value, "$1"));
        for part in parts {
            match &part.kind {
                NodeKind::CommandSubstitution { command, .. }
                | NodeKind::ProcessSubstitution { command, .. } => self.visit(command),
                NodeKind::WordLiteral { value } if !SUBSTITUTION.is_match(value) => {}
                NodeKind::ParamExpansion { arg, .. }
                    if !arg.as_ref().is_some_and(|arg| SUBSTITUTION.is_match(arg)) => {}
                _ if substitutes => self.give_up(),
                _ => {}
            }
        }
        restored(&shell_words::split(value).map_or_else(|_| value.clone(), |it| it.join(" ")))
    }
}

fn as_bash(text: &str, dialect: Dialect) -> String {
    let text = with_forward_slashes(text);
    let text = PLACEHOLDER.replace_all(&text, |found: &Captures<'_>| literal(&found[0], "<> "));
    match dialect {
        Dialect::Posix => text.into_owned(),
        Dialect::Cmd => literal(&text, "();#$'`\\").replace("^&", &literal("&", "&")),
        Dialect::PowerShell => CALL_OPERATOR.replace_all(&text, "$1 ").into_owned(),
        Dialect::Pasted => QUERY
            .replace_all(&text, |found: &Captures<'_>| literal(&found[0], "&"))
            .into_owned(),
    }
}

fn literal(text: &str, signs: &str) -> String {
    let lifted = |c: char| char::from_u32(LITERAL + u32::from(c)).filter(|_| signs.contains(c));
    text.chars().map(|c| lifted(c).unwrap_or(c)).collect()
}

fn restored(text: &str) -> String {
    let lowered = |c: char| char::from_u32(u32::from(c).checked_sub(LITERAL)?);
    let restore = |c: char| lowered(c).filter(char::is_ascii).unwrap_or(c);
    text.chars().map(restore).collect()
}

/// The words of one command that no shell reads.
pub(crate) fn words(command: &str) -> Vec<String> {
    let command = with_forward_slashes(command);
    shell_words::split(&command)
        .unwrap_or_else(|_| command.split_whitespace().map(str::to_owned).collect())
}

/// Backslashes in a Windows path are no escapes.
fn with_forward_slashes(line: &str) -> String {
    if WINDOWS_PATH.is_match(line) {
        line.replace("\\\"", "\0")
            .replace('\\', "/")
            .replace('\0', "\\\"")
    } else {
        line.to_owned()
    }
}

/// The script that a shell is handed as these words. Operators among them stay operators.
pub(super) fn script_of(words: &[String], dialect: Dialect) -> String {
    let quote = |word: &String| match word.contains(char::is_whitespace) {
        true => format!("\"{}\"", word.replace('\\', "/").replace('"', "")),
        false => word.clone(),
    };
    let joined = |words: &[String]| words.iter().map(quote).collect::<Vec<_>>().join(" ");
    match words {
        // `cmd /s /c ""a b" c"` takes off the outer pair of quotes.
        [script] if script.starts_with("\"\"") && script.len() > 2 && script.ends_with('"') => {
            script[1..script.len() - 1].to_owned()
        }
        [script] => script.clone(),
        // The other words are only its parameters.
        [script, ..] if script.contains(' ') && dialect == Dialect::Posix => script.clone(),
        [start, rest @ ..] if start.contains(' ') && !places::is_path(start) => {
            format!("{start} {}", joined(rest))
        }
        _ => joined(words),
    }
}

/// The name and the value, if the word sets a variable.
pub(crate) fn assignment(word: &str) -> Option<(&str, &str)> {
    let (_, [name, value]) = ASSIGNMENT.captures(word)?.extract();
    Some((name, value))
}

/// A program's name, without its folder and its Windows suffix.
pub(crate) fn program(word: &str) -> String {
    let name = shown::file_name(word).to_lowercase();
    let suffixes = [".exe", ".cmd", ".bat", ".ps1"];
    suffixes
        .iter()
        .find_map(|suffix| name.strip_suffix(suffix))
        .unwrap_or(&name)
        .to_owned()
}
