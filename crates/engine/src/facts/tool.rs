use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// One tool, as `tools/list` gives it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tool {
    /// The whole definition, unknown keys included, since any of it can reach the model.
    pub definition: Map<String, Value>,
    /// Hints such as `destructiveHint` that the code computes at run time. They are left out of
    /// `definition`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub computed_hints: Vec<String>,
    /// Where an archive defines it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

/// A place in an archive.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Location {
    /// The path below the archive's top folder.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
}

/// What a tool says about one of its annotations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    /// It says nothing.
    Absent,
    /// Only running the code would tell.
    Computed,
    /// It states this value.
    Stated(bool),
}

impl Tool {
    /// The tool's name, or nothing if the definition lacks one.
    pub fn name(&self) -> &str {
        self.text("name")
    }

    /// The tool's description, or nothing if the definition lacks one.
    pub fn description(&self) -> &str {
        self.text("description")
    }

    /// Reads an annotation such as `destructiveHint`.
    pub fn hint(&self, name: &str) -> Hint {
        match self
            .definition
            .get("annotations")
            .and_then(|hints| hints.get(name))
            .and_then(Value::as_bool)
        {
            Some(value) => Hint::Stated(value),
            None if self.computed_hints.iter().any(|computed| computed == name) => Hint::Computed,
            None => Hint::Absent,
        }
    }

    fn text(&self, key: &str) -> &str {
        self.definition
            .get(key)
            .and_then(Value::as_str)
            .unwrap_or_default()
    }
}

impl From<Map<String, Value>> for Tool {
    fn from(definition: Map<String, Value>) -> Self {
        Self {
            definition,
            ..Self::default()
        }
    }
}
