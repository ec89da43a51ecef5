//! The call that offers an application's routes as tools: `FastApiMCP(app)` or
//! `FastMCP.from_fastapi(app)`.

use std::collections::HashSet;
use std::rc::Rc;

use super::super::openapi::Converter;
use super::routers::application;
use super::{Operation, exact_texts};
use crate::program::{Node, NodeId, Site};
use crate::recognise::fold::{Env, Folder, Record, Value};

#[derive(Clone, Copy)]
enum Library {
    FastApiMcp,
    FastMcp,
}

pub(super) struct Bridge {
    library: Library,
    /// The call that creates the application, if it was found.
    application: Option<NodeId>,
    by_id: Filter,
    by_tag: Filter,
}

enum Filter {
    Absent,
    Computed,
    Only(HashSet<Rc<str>>),
    AllBut(HashSet<Rc<str>>),
}

impl Filter {
    fn read(folder: &mut Folder, options: &Record, [only, all_but]: [&str; 2]) -> Self {
        let mut list = |key| {
            let list = folder.fold(options.fields.get(key)?);
            (!matches!(list, Value::Null)).then(|| exact_texts(folder, &list))
        };
        match (list(only), list(all_but)) {
            (None, None) => Self::Absent,
            (Some(Some(words)), _) => Self::Only(words.into_iter().collect()),
            (None, Some(Some(words))) => Self::AllBut(words.into_iter().collect()),
            _ => Self::Computed,
        }
    }

    /// `words` are none if they are not known.
    fn may_choose(&self, words: Option<&[Rc<str>]>) -> bool {
        let meets = |listed: &HashSet<_>| Some(words?.iter().any(|word| listed.contains(word)));
        match self {
            Self::Absent => false,
            Self::Computed => true,
            Self::Only(listed) => meets(listed) != Some(false),
            Self::AllBut(listed) => meets(listed) != Some(true),
        }
    }
}

impl Bridge {
    pub(super) fn made_at(folder: &mut Folder, site: Site) -> Option<Self> {
        let library = match (&folder.program[site.node], folder.callee_name(site.node)) {
            (Node::Call(..), "FastApiMCP") => Library::FastApiMcp,
            (Node::Call(..), "from_fastapi") => Library::FastMcp,
            _ => return None,
        };
        folder.start_site();
        let arguments = folder.arguments(site.node, Env::EMPTY);
        let options = &arguments.keywords;
        let given = (arguments.positional.first()).or(options.first_of(&["app", "fastapi"]))?;
        Some(Self {
            library,
            application: application(folder, given),
            by_id: Filter::read(
                folder,
                options,
                ["include_operations", "exclude_operations"],
            ),
            by_tag: Filter::read(folder, options, ["include_tags", "exclude_tags"]),
        })
    }

    pub(super) fn may_offer(&self, operation: &Operation) -> bool {
        let placement = &operation.placement;
        let applications = self.application.zip(placement.application);
        if placement.is_hidden || applications.is_some_and(|(own, its)| own != its) {
            return false;
        }
        let id = operation.id.as_deref().map(Rc::from);
        // An operation is offered if either filter chooses it.
        matches!(
            (&self.by_id, &self.by_tag),
            (Filter::Absent, Filter::Absent)
        ) || self.by_id.may_choose(id.as_ref().map(std::slice::from_ref))
            || self.by_tag.may_choose(placement.tags.as_deref())
    }

    pub(super) fn name(&self, id: &str) -> String {
        match self.library {
            Library::FastApiMcp => id.to_owned(),
            Library::FastMcp => Converter::FastMcp.name(id),
        }
    }

    /// Without the list of responses that fastapi-mcp adds.
    pub(super) fn description(&self, operation: &Operation) -> String {
        let summary = &operation.summary;
        match (self.library, &*operation.description.content) {
            (_, "") => summary.clone(),
            (Library::FastApiMcp, description) => format!("{summary}\n\n{description}"),
            (Library::FastMcp, description) => description.to_owned(),
        }
    }
}
