//! Lowers JSON and YAML files, which can be tool lists or the constants that code imports.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::effects::EffectTable;
use super::{Language, Style};
use crate::files::paths;
use crate::pattern;
use crate::program::{Builder, NULL, Node, NodeId, Role, UNKNOWN, Unreadable};

/// How far past the latest string the next one is looked for.
const SEARCH_BYTES: usize = 4096;

pub(crate) const DATA: Language = Language {
    name: "data",
    lower,
    find_import: |_, _, _| None,
    styles: &[Style::Fields],
    effects: &NO_EFFECTS,
    apis: &[],
    api_words: "",
};

pub(crate) fn is_data(path: &str) -> bool {
    ["json", "yaml", "yml"].contains(&paths::extension(path))
}

/// Whether a data file that no code imports is worth reading.
pub(crate) fn may_list_tools(text: &str) -> bool {
    static KEYS: LazyLock<Regex> =
        pattern!(r#""description"|input_?[sS]chema"?:|(readOnly|destructive)Hint:|(?m)^tools:"#);
    KEYS.is_match(text)
}

/// The content of a JSON or YAML file.
pub(crate) fn parse(path: &str, text: &str) -> Option<serde_json::Value> {
    match paths::extension(path) {
        "json" => serde_json::from_str(text).ok(),
        _ => serde_saphyr::from_str(text).ok(),
    }
}

static NO_EFFECTS: EffectTable = EffectTable::new(&[]);

fn lower(code: &mut Builder) -> Result<(), Unreadable> {
    let (path, source) = (code.file().path, code.file().source);
    let lowering = Lowering {
        code,
        offset: &mut 0,
    };
    let root = match paths::extension(path) {
        "json" => lowering.deserialize(&mut serde_json::Deserializer::from_str(source)),
        _ => lowering.deserialize(parse(path, source).ok_or(Unreadable::Syntax)?),
    };
    match root {
        Ok(root) => {
            let (default, exports) = (code.text("default"), code.file().exports);
            code.declare(exports, default, root);
            code.file().reexports.push(root);
            Ok(())
        }
        Err(error) if error.to_string().starts_with("recursion limit") => Err(Unreadable::TooDeep),
        Err(_) => Err(Unreadable::Syntax),
    }
}

struct Lowering<'l, 'p, 'a> {
    code: &'l mut Builder<'p, 'a>,
    /// Where the latest string stood. serde gives no positions, but a borrowed string's address
    /// does, and any other is searched for.
    offset: &'l mut u32,
}

impl<'p, 'a> Lowering<'_, 'p, 'a> {
    fn inner(&mut self) -> Lowering<'_, 'p, 'a> {
        Lowering {
            code: self.code,
            offset: self.offset,
        }
    }
}

impl<'de> DeserializeSeed<'de> for Lowering<'_, '_, '_> {
    type Value = NodeId;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<NodeId, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Lowering<'_, '_, '_> {
    type Value = NodeId;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("data")
    }

    fn visit_unit<E>(self) -> Result<NodeId, E> {
        Ok(NULL)
    }

    fn visit_bool<E>(self, value: bool) -> Result<NodeId, E> {
        Ok(self.code.add(Node::Bool(value)))
    }

    fn visit_i64<E>(self, value: i64) -> Result<NodeId, E> {
        Ok(self.code.add(Node::Number(value as f64)))
    }

    fn visit_u64<E>(self, value: u64) -> Result<NodeId, E> {
        Ok(self.code.add(Node::Number(value as f64)))
    }

    fn visit_f64<E>(self, value: f64) -> Result<NodeId, E> {
        Ok(self.code.add(Node::Number(value)))
    }

    fn visit_str<E>(self, text: &str) -> Result<NodeId, E> {
        let rest = &self.code.file().source.as_bytes()[*self.offset as usize..];
        let first_word = text.split_whitespace().next().unwrap_or_default();
        let nearby = &rest[..rest.len().min(SEARCH_BYTES)];
        *self.offset += memchr::memmem::find(nearby, first_word.as_bytes()).unwrap_or(0) as u32;
        Ok(self.code.text(text))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<NodeId, E> {
        *self.offset = (text.as_ptr().addr() - self.code.file().source.as_ptr().addr()) as u32;
        Ok(self.code.text(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<NodeId, A::Error> {
        let before = self.code.enter_label(UNKNOWN, Role::Element);
        let mut items = Vec::new();
        while let Some(item) = elements.next_element_seed(self.inner())? {
            items.push(item);
        }
        self.code.leave(before);
        Ok(self.code.add(Node::List(items.into())))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<NodeId, A::Error> {
        let (mut fields, mut start) = (Vec::new(), None);
        while let Some(key) = entries.next_key_seed(self.inner())? {
            start.get_or_insert(*self.offset);
            let before = self.code.enter_label(key, Role::Key);
            let value = entries.next_value_seed(self.inner())?;
            self.code.leave(before);
            fields.push(self.code.add(Node::Field(key, value)));
        }
        Ok(self
            .code
            .add_site(Node::Object(fields.into()), start.unwrap_or_default()))
    }
}
