//! What an expression is known to be.

use std::rc::Rc;

use indexmap::IndexMap;

use crate::program::{ClassId, FileId, FunctionId, NodeId, ScopeId};

/// The arguments and loop elements in force, as an index of the innermost frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Env(pub(super) u32);

impl Env {
    pub(crate) const EMPTY: Self = Self(0);
}

/// The function or loop whose arguments or elements would tell more.
pub(crate) type Cause = Option<ScopeId>;

#[derive(Clone, Debug)]
pub(crate) enum Value {
    /// Not folded yet.
    Code(NodeId, Env),
    Unknown(Cause),
    Null,
    Bool(bool),
    Number(f64),
    Text(Text),
    List(Rc<[Value]>),
    Object(Rc<Record>),
    /// One of these, and only running the code would tell which.
    Several(Rc<[Value]>),
    Function(FunctionId, Env),
    /// A class, or an instance if the constructor's arguments are in force.
    Class(ClassId, Env),
    Module(FileId),
    /// A call that was not followed, or could not be: `z.string()`, `Field(…)`.
    Call(NodeId, Env),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Text {
    /// The constant parts.
    pub(crate) content: Rc<str>,
    pub(crate) partial: bool,
    pub(crate) cause: Cause,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub(crate) fields: IndexMap<Rc<str>, Value>,
    /// What is spread into it without being a known object.
    pub(crate) others: Vec<Value>,
}

/// A call's arguments, with spreads laid out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arguments {
    pub(crate) positional: Vec<Value>,
    pub(crate) keywords: Record,
    /// Whether an unknown list was spread into it, so that later positions are unknown.
    pub(crate) has_unknown_spread: bool,
}

impl Value {
    pub(crate) const UNKNOWN: Self = Self::Unknown(None);

    pub(crate) fn text(content: impl Into<Rc<str>>) -> Self {
        Self::Text(Text {
            content: content.into(),
            ..Text::default()
        })
    }

    pub(crate) fn cause(&self) -> Cause {
        match self {
            Self::Unknown(cause) | Self::Text(Text { cause, .. }) => *cause,
            Self::Several(options) => options.iter().find_map(Self::cause),
            _ => None,
        }
    }

    pub(crate) fn exact_text(&self) -> Option<&Rc<str>> {
        match self {
            Self::Text(Text {
                content,
                partial: false,
                ..
            }) => Some(content),
            _ => None,
        }
    }

    pub(super) fn number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    pub(crate) fn options(&self) -> &[Self] {
        if let Self::Several(options) = self {
            options
        } else {
            std::slice::from_ref(self)
        }
    }

    pub(super) fn truth(&self) -> Option<bool> {
        match self {
            Self::Null => Some(false),
            Self::Bool(value) => Some(*value),
            Self::Number(number) => Some(*number != 0.0),
            Self::Text(text) if !text.partial => Some(!text.content.is_empty()),
            Self::Object(record) if !record.fields.is_empty() => Some(true),
            Self::List(items) if !items.is_empty() => Some(true),
            Self::Function(..) | Self::Class(..) | Self::Module(_) => Some(true),
            _ => None,
        }
    }

    /// Whether the other adds nothing as a further option.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unknown(left), Self::Unknown(right)) => left == right,
            (Self::Call(left, left_env), Self::Call(right, right_env)) => {
                (left, left_env) == (right, right_env)
            }
            (Self::Object(left), Self::Object(right)) => Rc::ptr_eq(left, right),
            _ => self.equals(other) == Some(true),
        }
    }

    pub(super) fn equals(&self, other: &Self) -> Option<bool> {
        let is_plain = |value: &Self| {
            matches!(value, Self::Null | Self::Bool(_) | Self::Number(_))
                || value.exact_text().is_some()
        };
        match (self, other) {
            (Self::Null, Self::Null) => Some(true),
            (Self::Bool(left), Self::Bool(right)) => Some(left == right),
            (Self::Number(left), Self::Number(right)) => Some(left == right),
            (Self::Text(_), Self::Text(_)) => Some(self.exact_text()? == other.exact_text()?),
            (Self::Null, Self::Object(_) | Self::List(_))
            | (Self::Object(_) | Self::List(_), Self::Null) => Some(false),
            _ => (is_plain(self) && is_plain(other)).then_some(false),
        }
    }
}

impl Record {
    pub(crate) fn first_of(&self, keys: &[&str]) -> Option<&Value> {
        keys.iter().find_map(|&key| self.fields.get(key))
    }

    pub(crate) fn has(&self, keys: &[&str]) -> bool {
        self.first_of(keys).is_some()
    }
}
