//! Every value of a JSON object, at any depth.

use std::fmt::{self, Display};

use serde_json::{Map, Value};

/// A huge key would be repeated for each value below it.
const KEY_BYTES: usize = 200;

/// Where a value stands. It is displayed as a JSON pointer, which few values ever need.
pub(crate) struct Pointer<'p, 'a> {
    parent: Option<&'p Pointer<'p, 'a>>,
    step: Step<'a>,
    value: &'a Value,
}

enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

impl<'a> Pointer<'_, 'a> {
    /// That of the value itself, unless it stands in an array.
    pub(crate) fn key(&self) -> Option<&'a str> {
        match self.step {
            Step::Key(key) => Some(key),
            Step::Index(_) => None,
        }
    }

    /// Whether the value is this field of the outermost object.
    pub(crate) fn is_field(&self, key: &str) -> bool {
        self.parent.is_none() && self.key() == Some(key)
    }

    /// Whether the value is the description in the schema of a boolean.
    pub(crate) fn describes_boolean(&self) -> bool {
        let is_boolean = |schema: &Pointer<'_, '_>| schema.value["type"] == "boolean";
        self.key() == Some("description") && self.parent.is_some_and(is_boolean)
    }

    /// The pointer without its first slash, as people are shown it.
    pub(crate) fn path(&self) -> String {
        self.to_string().split_off(1)
    }
}

impl Display for Pointer<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(parent) = self.parent {
            parent.fmt(out)?;
        }
        match self.step {
            Step::Index(index) => write!(out, "/{index}"),
            Step::Key(key) => {
                let short = &key[..key.floor_char_boundary(KEY_BYTES)];
                write!(out, "/{}", short.replace('~', "~0").replace('/', "~1"))
            }
        }
    }
}

type Visitor<'v, 'a> = dyn FnMut(&Pointer<'_, 'a>, &'a Value) + 'v;

/// Calls `visit` for each value, and then for those inside it.
pub(crate) fn visit_values<'a>(object: &'a Map<String, Value>, visit: &mut Visitor<'_, 'a>) {
    for (key, value) in object {
        descend(None, Step::Key(key), value, visit);
    }
}

fn descend<'a>(
    parent: Option<&Pointer<'_, 'a>>,
    step: Step<'a>,
    value: &'a Value,
    visit: &mut Visitor<'_, 'a>,
) {
    let pointer = Pointer {
        parent,
        step,
        value,
    };
    visit(&pointer, value);
    match value {
        Value::Object(fields) => {
            for (key, field) in fields {
                descend(Some(&pointer), Step::Key(key), field, visit);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                descend(Some(&pointer), Step::Index(index), item, visit);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_pointer_leads_to_its_value() {
        let tool = json!({"name": "a", "a/b": {"name": [1, {"~": 2}]}});
        let object = tool.as_object().expect("an object");
        let (mut paths, mut names) = (Vec::new(), 0);
        visit_values(object, &mut |pointer, value| {
            assert_eq!(tool.pointer(&pointer.to_string()), Some(value));
            paths.push(pointer.path());
            names += usize::from(pointer.is_field("name"));
        });
        assert_eq!(paths.len(), 6);
        assert_eq!(paths[5], "a~1b/name/1/~0");
        assert_eq!(names, 1);
    }
}
