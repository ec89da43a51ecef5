//! What an expression may be, as far as flows need to know.

use std::rc::Rc;

use crate::languages::effects::Effects;
use crate::program::{ClassId, NodeId, ScopeId};

/// The calls in force, as an index of the innermost frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Context(pub(super) u32);

impl Context {
    /// Without a frame, a parameter is whatever any caller gives.
    pub(super) const ANY: Self = Self(0);
}

/// One run of a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Frame {
    /// What the function sees around it.
    pub(super) outer: Context,
    pub(super) scope: ScopeId,
    pub(super) entrance: Entrance,
    /// What the entrance's own expressions see.
    pub(super) caller: Context,
}

/// A place from which a function is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Entrance {
    /// A call of it. The first `skipped` arguments are not its own, as in `f.call(this, …)`.
    Call { call: NodeId, skipped: u8 },
    /// It is handed to this call, or set as this member, and a library runs it.
    Callback(NodeId),
}

impl Entrance {
    pub(super) fn node(self) -> NodeId {
        match self {
            Self::Call { call: node, .. } | Self::Callback(node) => node,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Unknown,
    /// A literal, a join, a list, an object, a function, a class, a module, or the call that fills a
    /// data class. Its parts are not resolved yet.
    Code(NodeId, Context),
    /// What `+=`, `push` or setting a property adds to the values beside it.
    Added(NodeId, Context),
    /// The context holds the constructor's frame.
    Instance(ClassId, Context),
    /// A list that a library makes. Each position may be any of its values.
    List(Rc<[Vec<Value>]>),
    Library(Rc<Library>),
}

/// Something that is not the package's own code, with the way to it: `https.request(…).write`.
#[derive(Debug)]
pub(super) struct Library {
    /// That way, without arguments. It starts with a dot if its root is not known.
    pub(super) name: Rc<str>,
    /// For a call, those of the function that is called.
    pub(super) effects: Effects,
    pub(super) node: NodeId,
    pub(super) context: Context,
    pub(super) step: Step,
    /// How many steps lead to it.
    pub(super) length: u32,
}

#[derive(Debug)]
pub(super) enum Step {
    Root,
    /// The key is empty if it is computed.
    Member(Value, Rc<str>),
    Call(Rc<Library>),
    /// An element, in the loop or the callback with this scope.
    Element(Value, Option<ScopeId>),
}

impl Value {
    pub(super) fn as_library(&self) -> Option<&Rc<Library>> {
        match self {
            Self::Library(library) => Some(library),
            _ => None,
        }
    }

    /// Whether the other adds nothing as a further option.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unknown, Self::Unknown) => true,
            (Self::Code(a, a_context), Self::Code(b, b_context))
            | (Self::Added(a, a_context), Self::Added(b, b_context)) => {
                (a, a_context) == (b, b_context)
            }
            (Self::Instance(a, a_context), Self::Instance(b, b_context)) => {
                (a, a_context) == (b, b_context)
            }
            (Self::List(a), Self::List(b)) => Rc::ptr_eq(a, b),
            (Self::Library(a), Self::Library(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Library {
    pub(super) fn is_call(&self) -> bool {
        matches!(self.step, Step::Call(_))
    }

    /// The last name on the way: `write`, for the member and for a call of it.
    pub(super) fn last_name(&self) -> &str {
        match &self.step {
            Step::Root => &self.name,
            Step::Member(_, key) => key,
            Step::Call(callee) if !callee.is_call() => callee.last_name(),
            Step::Call(_) | Step::Element(..) => "",
        }
    }

    /// What a method is called on.
    pub(super) fn receiver(&self) -> Option<&Value> {
        match &self.step {
            Step::Call(callee) => match &callee.step {
                Step::Member(receiver, _) => Some(receiver),
                _ => None,
            },
            _ => None,
        }
    }

    /// Itself, and each step before it back to the root.
    pub(super) fn way(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        std::iter::successors(Some(self), |library| match &library.step {
            Step::Root => None,
            Step::Member(value, _) | Step::Element(value, _) => value.as_library(),
            Step::Call(callee) => Some(callee),
        })
    }

    /// The calls on the way, the latest first.
    pub(super) fn calls(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        self.way().filter(|library| library.is_call())
    }
}
