//! What the names around a definition say that it is.

use heck::ToSnakeCase;

use crate::program::{Label, Program, Role, Site};

/// How many names outwards still describe a definition.
const LABEL_REACH: usize = 6;
const LONGEST_NAME: usize = 128;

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
    let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
    let snake = name.to_snake_case();
    let words = snake.split(|c: char| !c.is_alphabetic());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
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

/// The nearest name that tells, looking out through enclosing functions and then at the file's
/// path.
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
