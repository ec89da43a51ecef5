//! Follows a route through its routers to its application.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::super::mounts::creation;
use super::{exact_text, exact_texts, stated};
use crate::program::{Node, NodeId};
use crate::recognise::fold::{Env, Folder, Record, Value};

const ROUTER_DEPTH_LIMIT: usize = 8;

/// Where each router is included. It is known by the call that creates it.
#[derive(Default)]
pub(super) struct Routers(FxHashMap<NodeId, Inclusion>);

struct Inclusion {
    parent: Option<NodeId>,
    options: Record,
}

/// What a route and its routers say together. Each part is none if it is not known.
pub(super) struct Placement {
    pub(super) application: Option<NodeId>,
    pub(super) path: Option<String>,
    pub(super) tags: Option<Vec<Rc<str>>>,
    /// Whether it is left out of the OpenAPI document.
    pub(super) is_hidden: bool,
}

/// The call that creates the application, if the value is one.
pub(super) fn application(folder: &mut Folder, value: &Value) -> Option<NodeId> {
    creation(folder, value).filter(|&call| is_application(folder, call))
}

fn is_application(folder: &Folder, call: NodeId) -> bool {
    folder.callee_name(call).ends_with("FastAPI")
}

fn is_router(folder: &Folder, call: NodeId) -> bool {
    folder.callee_name(call).ends_with("Router")
}

impl Routers {
    pub(super) fn find(folder: &mut Folder) -> Self {
        let program = folder.program;
        let mut routers = Self::default();
        for site in &program.sites {
            let is_call = matches!(program[site.node], Node::Call(..));
            if !is_call || folder.callee_name(site.node) != "include_router" {
                continue;
            }
            folder.start_site();
            let arguments = folder.arguments(site.node, Env::EMPTY);
            let options = arguments.keywords;
            let router = (arguments.positional.first()).or(options.fields.get("router"));
            let router = router.and_then(|router| creation(folder, router));
            let parent = folder.receiver(site.node, Env::EMPTY);
            let parent = parent.and_then(|parent| creation(folder, &parent));
            (routers.0).extend(router.map(|router| (router, Inclusion { parent, options })));
        }
        routers
    }

    /// None if the route is another framework's.
    pub(super) fn place(
        &self,
        folder: &mut Folder,
        router: &Value,
        path: &Value,
        options: &Record,
    ) -> Option<Placement> {
        let mut next = creation(folder, router);
        if next.is_some_and(|call| !is_router(folder, call) && !is_application(folder, call)) {
            return None;
        }
        let mut placement = Placement {
            application: None,
            path: exact_text(folder, path).map(|path| path.to_string()),
            tags: Some(Vec::new()),
            is_hidden: false,
        };
        placement.add(folder, options);
        for _ in 0..ROUTER_DEPTH_LIMIT {
            let Some(call) = next else { break };
            if is_application(folder, call) {
                placement.application = Some(call);
                return Some(placement);
            }
            let own = folder.arguments(call, Env::EMPTY).keywords;
            placement.add(folder, &own);
            let Some(inclusion) = self.0.get(&call) else {
                break;
            };
            placement.add(folder, &inclusion.options);
            next = inclusion.parent;
        }
        (placement.path, placement.tags) = (None, None);
        Some(placement)
    }
}

impl Placement {
    fn add(&mut self, folder: &mut Folder, options: &Record) {
        if let Some(prefix) = stated(folder, options, "prefix") {
            let path = self.path.take().filter(|_| !prefix.partial);
            self.path = path.map(|path| format!("{}{path}", prefix.content));
        }
        if let Some(tags) = options.fields.get("tags") {
            let both = self.tags.take().zip(exact_texts(folder, tags));
            self.tags = both.map(|(inner, outer)| [inner, outer].concat());
        }
        let is_shown = options.fields.get("include_in_schema");
        self.is_hidden |= is_shown.is_some_and(|it| matches!(folder.fold(it), Value::Bool(false)));
    }
}
