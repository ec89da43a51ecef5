//! What the names around a definition say that it is.

use crate::code::{Label, Program, Role, Site};

/// How many names outwards still describe a definition.
const LABEL_REACH: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    Tool,
    /// A prompt or a resource: no tool, but its description reaches the model.
    Offer,
    /// A command-line option, a parameter or the like.
    Other,
}

/// The words of a name in any case style, in lower case.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let letters: Vec<char> = name.chars().take(128).collect();
    for (index, letter) in letters
        .iter()
        .enumerate()
        .filter(|(_, letter)| letter.is_alphabetic())
    {
        let continues = index
            .checked_sub(1)
            .map(|before| letters[before])
            .is_some_and(|before| {
                let ends_acronym = letters
                    .get(index + 1)
                    .is_some_and(|next| next.is_lowercase());
                before.is_alphabetic()
                    && (!letter.is_uppercase() || (before.is_uppercase() && !ends_acronym))
            });
        match words.last_mut() {
            Some(word) if continues => word.push(letter.to_ascii_lowercase()),
            _ => words.push(letter.to_ascii_lowercase().to_string()),
        }
    }
    words
}

/// The last telling word decides: `getPromptTool` is a tool, and `toolParameters` are not.
pub(super) fn of_name(name: &str) -> Option<Topic> {
    words(name)
        .iter()
        .rev()
        .find_map(|word| match word.strip_suffix('s').unwrap_or(word) {
            "tool" => Some(Topic::Tool),
            "prompt" | "resource" => Some(Topic::Offer),
            "option" | "flag" | "argument" | "arg" | "parameter" | "param" | "propertie"
            | "field" | "example" | "toolset" | "categorie" | "category" | "group" | "skill"
            | "command" => Some(Topic::Other),
            _ => None,
        })
}

pub(super) fn labels<'p>(program: &'p Program, site: Site) -> impl Iterator<Item = Label> + 'p {
    std::iter::successors(site.label.map(|id| program[id]), |label| {
        label.outer.map(|id| program[id])
    })
    .take(LABEL_REACH)
}

/// The nearest name that tells, looking out through enclosing functions and then at the file's path.
pub(super) fn around(program: &Program, site: Site) -> Option<Topic> {
    labels(program, site)
        .find_map(|label| of_name(program.last_name(label.name)))
        .or_else(|| {
            program[site.file]
                .path
                .rsplit('/')
                .find_map(|part| of_name(part).filter(|&topic| topic != Topic::Other))
        })
}

/// What the variable, key or function that directly takes the definition, or its list, calls it.
pub(super) fn direct(program: &Program, site: Site) -> Option<Topic> {
    let label = labels(program, site).find(|label| label.role != Role::Element)?;
    of_name(program.last_name(label.name)).filter(|_| label.role != Role::Body)
}
