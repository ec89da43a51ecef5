//! Derives `schema/report.schema.json` from the types. `UPDATE_EXPECT=1 cargo test` writes it.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::{Points, SavedFile, WarningId};
use crate::facts::Source;
use crate::{PackageRef, RepositoryRef};

/// For types whose JSON does not follow from their fields, or whose values may become more.
macro_rules! schema {
    ($name:ident, $schema:tt) => {
        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

schema!(Points, { "type": "number", "minimum": 0, "maximum": 100 });
schema!(PackageRef, { "description": "A package URL.", "type": "string", "pattern": "^pkg:" });
schema!(RepositoryRef, { "type": "string", "pattern": "^https://" });
schema!(Source, { "description": "Such as osv. More may be added.", "type": "string" });
schema!(WarningId, {
    "description": "Such as tools_not_seen. More may be added.",
    "type": "string",
});

/// `uint32` and its like are no formats of the standard, and strict validators refuse them.
fn drop_number_format(schema: &mut Schema) {
    let format = schema.get("format").and_then(|format| format.as_str());
    if format.is_some_and(|format| format.starts_with("uint")) {
        schema.remove("format");
    }
}

#[test]
fn the_published_schema_is_that_of_the_types() {
    let mut schema = SchemaSettings::draft2020_12()
        .for_serialize()
        .with_transform(schemars::transform::RecursiveTransform(drop_number_format))
        .into_generator()
        .into_root_schema_for::<SavedFile>();
    schema.insert("title".to_owned(), "mcp-vet report".into());
    let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    expect_test::expect_file!["../../../../schema/report.schema.json"].assert_eq(&text);
}
