//! Reads a document so that a repeated key loses no server.
//!
//! People paste a second `mcpServers` block, or a second entry of one name, below the first.
//! Clients differ in which they take, so both are kept, the earlier under a marked key.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

const REPEATED: &str = " (repeated ";

pub(crate) struct Lossless(pub(crate) Value);

/// The key as the document has it.
pub(crate) fn original_key(key: &str) -> &str {
    key.split(REPEATED).next().unwrap_or(key)
}

pub(crate) fn add_member(object: &mut Map<String, Value>, key: String, value: Value) {
    let holds_objects = |value: &Value| value.is_object() || value[0].is_object();
    if let Some(earlier) = object.insert(key.clone(), value).filter(holds_objects) {
        object.insert(format!("{key}{REPEATED}{})", object.len()), earlier);
    }
}

impl<'de> Deserialize<'de> for Lossless {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue).map(Self)
    }
}

struct AnyValue;

macro_rules! visit_scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: Error>(self, scalar: $type) -> Result<Value, E> {
            Ok(scalar.into())
        }
    )*};
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut list = Vec::new();
        while let Some(Lossless(item)) = items.next_element()? {
            list.push(item);
        }
        Ok(list.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some((key, Lossless(value))) = members.next_entry::<String, _>()? {
            add_member(&mut object, key, value);
        }
        Ok(object.into())
    }
}
