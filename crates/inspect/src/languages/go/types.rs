//! Lowers Go types, whose fields and tags are a tool's parameters.

use std::sync::LazyLock;

use gosyn::ast::{Decl, Expression, Field, StructType, TypeSpec};
use regex::Regex;

use super::Lowering;
use super::expressions::string_content;
use crate::languages::escapes::unescape;
use crate::pattern;
use crate::program::{Node, NodeId, Parameter, ScopeId, UNKNOWN};

/// A type's name without its package, its pointer and its type arguments.
pub(super) fn name_of(kind: &Expression) -> &str {
    match kind {
        Expression::Ident(name) => &name.name,
        Expression::Selector(selector) => &selector.sel.name,
        Expression::TypePointer(pointer) => name_of(&pointer.typ),
        Expression::Star(pointer) => name_of(&pointer.right),
        Expression::Index(generic) => name_of(&generic.left),
        Expression::IndexList(generic) => name_of(&generic.left),
        _ => "",
    }
}

/// The fields of a struct that is written out in place, as tables are.
pub(super) fn field_names(kind: &Expression) -> Vec<&str> {
    let Expression::TypeStruct(kind) = kind else {
        return Vec::new();
    };
    let names = kind.fields.iter().flat_map(|field| &field.name);
    names.map(|name| name.name.as_str()).collect()
}

impl Lowering<'_, '_, '_> {
    pub(super) fn type_declaration(&mut self, types: &Decl<TypeSpec>, scope: ScopeId) {
        for kind in &types.specs {
            let name = &kind.name.name;
            let value = match &kind.typ {
                Expression::TypeStruct(fields) => self.structure(name, fields),
                other => self.annotation(other),
            };
            self.code.declare_name(scope, name, value);
        }
    }

    pub(super) fn annotation(&mut self, kind: &Expression) -> NodeId {
        match kind {
            Expression::TypePointer(pointer) => self.annotation(&pointer.typ),
            Expression::Star(pointer) => self.annotation(&pointer.right),
            Expression::TypeStruct(fields) => self.structure("", fields),
            Expression::TypeMap(_) => self.code.name("dict"),
            Expression::TypeSlice(slice) => {
                let element = self.annotation(&slice.typ);
                self.code.list_type(element)
            }
            // As in `CallToolParamsFor[Arguments]`.
            Expression::Index(generic) => self.annotation(&generic.index),
            Expression::Ident(_) | Expression::Selector(_) => self.expression(kind),
            _ => UNKNOWN,
        }
    }

    fn structure(&mut self, name: &str, kind: &StructType) -> NodeId {
        let embedded = kind.fields.iter().find(|field| field.name.is_empty());
        let base = embedded.map(|field| self.annotation(&field.typ));
        let fields = kind
            .fields
            .iter()
            .filter_map(|field| self.field(field))
            .collect();
        let (methods, name) = (self.methods_of(name), self.code.text(name));
        let (id, before) = self.code.enter_class(name, base);
        self.code.class(id).members = methods;
        self.code.class(id).fields = fields;
        self.code.leave(before);
        self.code.add_site(Node::Class(id), self.offset(kind.pos.0))
    }

    /// Only exported fields are serialised.
    fn field(&mut self, field: &Field) -> Option<Parameter> {
        let own_name = &field.name.first()?.name;
        let tags = field.tag.as_ref().map(|tag| string_content(&tag.value));
        let tags = tags.unwrap_or_default();
        let json = tag(&tags, "json").and_then(|json| json.split(',').next());
        if json == Some("-") || !own_name.starts_with(char::is_uppercase) {
            return None;
        }
        let name = json.filter(|name| !name.is_empty()).unwrap_or(own_name);
        Some(Parameter {
            name: self.code.text(name),
            annotation: Some(self.annotation(&field.typ)),
            description: description(&tags).map(|text| self.code.text(&text)),
            ..Parameter::default()
        })
    }
}

fn tag<'t>(tags: &'t str, key: &str) -> Option<&'t str> {
    static TAG: LazyLock<Regex> = pattern!(r#"(\w+):"((?:[^"\\]|\\.)*)""#);
    let mut pairs = TAG.captures_iter(tags).map(|pair| pair.extract().1);
    pairs.find_map(|[name, value]| (name == key).then_some(value))
}

/// The official SDK takes the whole `jsonschema` tag. Others write `description=` among options.
fn description(tags: &str) -> Option<String> {
    let keys = ["jsonschema_description", "description", "jsonschema", "mcp"];
    let whole = keys.iter().find_map(|key| tag(tags, key))?;
    let text = whole
        .split_once("description=")
        .map_or(whole, |(_, text)| text);
    (text != "required").then(|| unescape(text).replace("\\,", ","))
}
