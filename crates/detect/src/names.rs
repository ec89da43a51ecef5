//! Package names that could be mistaken for popular ones.

use crate::confusables::latin_twin;

/// When the lists of popular names were drawn.
pub const POPULAR_LIST_DATE: &str = include_str!("../data/popular/date.txt").trim_ascii();

const MAX_RESEMBLANCES: usize = 3;
/// Words that many unrelated names share, and that so do not make a name distinctive.
const GENERIC_WORDS: &[&str] = &["mcp", "server", "servers"];
/// The letters that a popular name's distinctive part needs for one edit to count, and for two.
const LETTERS_NEEDED: [usize; 2] = [5, 9];

/// Where a package is published.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Registry {
    /// JavaScript packages.
    Npm,
    /// Python packages.
    Pypi,
}

/// How a name resembles a popular one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    /// One or two letters away. Serious.
    Typo,
    /// The same but for characters that look alike. Serious.
    LookAlike,
    /// A near miss that is exempt only because the popular name is short. A warning.
    ShortName,
    /// The popular name under another scope. A warning.
    OtherScope,
    /// The popular name without its scope, or with the scope made part of the name. A warning.
    ScopeDropped,
}

/// A popular package that a name could be mistaken for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Resemblance {
    /// The popular package's name.
    pub popular: String,
    /// How the two resemble each other.
    pub likeness: Likeness,
    /// From the popular name to this one, in no language: `l → 1`, `−s`, `+e`, `ie → ei`.
    pub difference: String,
}

/// The popular packages that `name` could be mistaken for, serious ones first.
///
/// A name that is itself popular has none, and packages of its own scope are left out.
pub fn resemblances(registry: Registry, name: &str) -> Vec<Resemblance> {
    let list = match registry {
        Registry::Npm => include_str!("../data/popular/npm.txt"),
        Registry::Pypi => include_str!("../data/popular/pypi.txt"),
    };
    compare(&Name::new(registry, name), list.lines())
}

/// [`resemblances`] among the caller's own popular names, such as those of container images.
///
/// Each name is `owner/name` or a bare one, without a host, and the popular ones are in lower case.
/// An owner counts as a package's scope does.
pub fn resemblances_among<'a>(
    name: &str,
    popular: impl IntoIterator<Item = &'a str>,
) -> Vec<Resemblance> {
    compare(&Name::new(Registry::Npm, name), popular)
}

fn compare<'a>(name: &Name, list: impl IntoIterator<Item = &'a str>) -> Vec<Resemblance> {
    let scope = split_scope(&name.normal).0;
    let mut found = Vec::new();
    for popular in list {
        if popular == name.normal {
            return Vec::new();
        }
        if scope.is_none() || split_scope(popular).0 != scope {
            let rescoped = name.rescoped(popular);
            // `acme-mcp` is two edits from `@acme/mcp`, but no slip of the finger. `@acne/mcp` is.
            found.extend(match scope {
                None => rescoped.or_else(|| name.near_miss(popular)),
                Some(_) => name.near_miss(popular).or(rescoped),
            });
        }
    }
    let is_warning = |likeness| !matches!(likeness, Likeness::Typo | Likeness::LookAlike);
    found.sort_by_key(|found| (is_warning(found.likeness), found.difference.len()));
    found.truncate(MAX_RESEMBLANCES);
    found
}

/// A name, in the forms that are compared.
struct Name {
    normal: String,
    length: usize,
    characters: u64,
    /// Two readings, since a capital I is both an i and a look-alike of l.
    skeletons: [String; 2],
}

impl Name {
    fn new(registry: Registry, written: &str) -> Self {
        let normal = normalise(registry, written);
        let skeletons = [
            normal.clone(),
            normalise(registry, &written.replace('I', "l")),
        ];
        Self {
            length: normal.chars().count(),
            characters: character_set(&normal),
            skeletons: skeletons.map(|name| skeleton(&name).collect()),
            normal,
        }
    }

    fn near_miss(&self, popular: &str) -> Option<Resemblance> {
        let looks_alike = |own: &String| skeleton(popular).eq(own.chars());
        let likeness = if self.skeletons.iter().any(looks_alike) {
            Likeness::LookAlike
        } else {
            let edits = self.edits_from(popular)?;
            let letters = distinctive_letters(popular);
            if letters >= *LETTERS_NEEDED.get(edits.checked_sub(1)?)? {
                Likeness::Typo
            } else if edits == 1 && letters >= 3 {
                Likeness::ShortName
            } else {
                return None;
            }
        };
        Some(Resemblance {
            popular: popular.to_owned(),
            likeness,
            difference: difference(popular, &self.normal),
        })
    }

    /// The edit distance, a swap being one edit. `None` where a cheap test shows more than two.
    fn edits_from(&self, popular: &str) -> Option<usize> {
        let close = self.length.abs_diff(popular.len()) <= 2
            && (self.characters ^ character_set(popular)).count_ones() <= 4;
        close.then(|| strsim::osa_distance(popular, &self.normal))
    }

    fn rescoped(&self, popular: &str) -> Option<Resemblance> {
        let (own_scope, own_base) = split_scope(&self.normal);
        let (scope, base) = split_scope(popular);
        // `@acme/core` copies nobody: only an MCP package's name, or a long one, has one owner.
        let same_base = own_base == base
            && distinctive_letters(base) >= LETTERS_NEEDED[usize::from(!is_mcp(popular))];
        let has_scope_as_prefix = |scope: &str| {
            let rest = own_base.strip_prefix(scope.trim_start_matches('@'));
            rest.and_then(|rest| rest.strip_prefix(['-', '_', '.'])) == Some(base)
        };
        let (likeness, difference) = match (scope, own_scope) {
            (Some(scope), Some(own)) if same_base => {
                (Likeness::OtherScope, format!("{scope} → {own}"))
            }
            (None, Some(own)) if same_base => (Likeness::OtherScope, format!("+{own}/")),
            (Some(scope), None) if same_base => (Likeness::ScopeDropped, format!("−{scope}/")),
            (Some(scope), None) if has_scope_as_prefix(scope) => {
                let prefix = &own_base[..own_base.len() - base.len()];
                (Likeness::ScopeDropped, format!("{scope}/ → {prefix}"))
            }
            _ => return None,
        };
        Some(Resemblance {
            popular: popular.to_owned(),
            likeness,
            difference,
        })
    }
}

/// Lower case; and for Python, runs of `-`, `_` and `.` are one hyphen (PEP 503).
fn normalise(registry: Registry, name: &str) -> String {
    let name = name.trim().to_ascii_lowercase();
    match registry {
        Registry::Npm => name,
        Registry::Pypi => name
            .split(['-', '_', '.'])
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("-"),
    }
}

/// The scope, with its `@` if it has one, and the rest.
fn split_scope(name: &str) -> (Option<&str>, &str) {
    match name.split_once('/') {
        Some((scope, base)) => (Some(scope), base),
        None => (None, name),
    }
}

fn is_mcp(name: &str) -> bool {
    name.contains("mcp") || name.contains("modelcontextprotocol")
}

fn character_set(name: &str) -> u64 {
    name.chars()
        .fold(0, |set, c| set | 1 << (u32::from(c) % 64))
}

fn distinctive_letters(name: &str) -> usize {
    name.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !GENERIC_WORDS.contains(word))
        .map(str::len)
        .sum()
}

/// The name with each look-alike replaced by the letter that it passes for.
fn skeleton(name: &str) -> impl Iterator<Item = char> {
    let mut letters = name.chars().map(|c| latin_twin(c).unwrap_or(c)).peekable();
    std::iter::from_fn(move || {
        Some(match letters.next()? {
            '0' => 'o',
            '1' => 'l',
            'r' if letters.next_if_eq(&'n').is_some() => 'm',
            'v' if letters.next_if_eq(&'v').is_some() => 'w',
            other => other,
        })
    })
}

/// What is left of two names once their common start and end are taken away.
fn difference(popular: &str, name: &str) -> String {
    let (old, new): (Vec<char>, Vec<char>) = (popular.chars().collect(), name.chars().collect());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let from_the_end = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = from_the_end.take_while(|(a, b)| a == b).count();
    let [old, new] =
        [old, new].map(|letters| String::from_iter(&letters[start..letters.len() - end]));
    match (old.is_empty(), new.is_empty()) {
        (true, _) => format!("+{new}"),
        (_, true) => format!("−{old}"),
        _ => format!("{old} → {new}"),
    }
}
