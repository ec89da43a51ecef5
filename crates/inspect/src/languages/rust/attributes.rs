//! Lowers attributes and doc comments.

use proc_macro2::{TokenStream, TokenTree};
use syn::{Attribute, Expr, Meta};

use super::macros::split_at_commas;
use super::{Lowering, last_segment, offset};
use crate::program::{Node, NodeId};

/// They say nothing about tools, and are most of all attributes.
const STANDARD: &[&str] = &[
    "allow", "cfg", "cfg_attr", "derive", "doc", "inline", "serde",
];

fn arguments_of<'a>(
    attributes: &'a [Attribute],
    name: &str,
) -> impl Iterator<Item = &'a TokenStream> {
    attributes
        .iter()
        .filter_map(move |attribute| match &attribute.meta {
            Meta::List(list) if list.path.is_ident(name) => Some(&list.tokens),
            _ => None,
        })
}

pub(super) fn is_test(attributes: &[Attribute]) -> bool {
    attributes
        .iter()
        .any(|attribute| last_segment(attribute.path()) == "test")
        || arguments_of(attributes, "cfg").any(|condition| condition.to_string() == "test")
}

/// Early versions of rmcp mark the struct of all parameters so.
pub(super) fn is_aggregate(attributes: &[Attribute]) -> bool {
    arguments_of(attributes, "tool").any(|mark| mark.to_string() == "aggr")
}

impl Lowering<'_, '_, '_> {
    /// `input` is the type that holds the parameters, if one does.
    pub(super) fn apply_attributes(
        &mut self,
        attributes: &[Attribute],
        item: NodeId,
        input: Option<NodeId>,
    ) {
        for attribute in attributes {
            let name = last_segment(attribute.path());
            if STANDARD.contains(&name.as_str()) {
                continue;
            }
            let mut options: Vec<_> = input
                .map(|it| self.code.field("inputSchema", it))
                .into_iter()
                .collect();
            if let Meta::List(list) = &attribute.meta {
                options.extend(self.options(list.tokens.clone()));
            }
            self.code
                .apply_attribute(&name, options, item, offset(attribute.pound_token.span));
        }
    }

    /// `key = value` and `key(options)`, as fields.
    fn options(&mut self, tokens: TokenStream) -> Vec<NodeId> {
        let mut fields = Vec::new();
        for option in split_at_commas(tokens) {
            let (key, value) = match option.as_slice() {
                [TokenTree::Ident(key), TokenTree::Group(inner)] => {
                    let inner = self.options(inner.stream());
                    (key, self.code.add(Node::Object(inner.into())))
                }
                [TokenTree::Ident(key), TokenTree::Punct(_), value @ ..] => {
                    (key, self.tokens(value))
                }
                _ => continue,
            };
            fields.push(self.code.field(&key.to_string(), value));
        }
        fields
    }

    /// The lines of the doc comments, trimmed and without the blank ones, as rmcp joins them.
    pub(super) fn documentation(&mut self, attributes: &[Attribute]) -> Option<NodeId> {
        let mut parts = Vec::new();
        for attribute in attributes.iter().filter(|it| it.path().is_ident("doc")) {
            let Meta::NameValue(doc) = &attribute.meta else {
                continue;
            };
            let mut line = self.expression(&doc.value);
            if let Expr::Lit(_) = doc.value {
                let trimmed = self.code.program.literal(line).trim().to_owned();
                if trimmed.is_empty() {
                    continue;
                }
                line = self.code.text(&trimmed);
            }
            parts.extend([self.code.text("\n"), line]);
        }
        let (_, lines) = parts.split_first()?;
        Some(self.code.add(Node::Join(lines.into())))
    }

    /// What describes a field or a parameter.
    pub(super) fn description(&mut self, attributes: &[Attribute]) -> Option<NodeId> {
        for tokens in arguments_of(attributes, "schemars") {
            let options = self.options(tokens.clone());
            if let Some(text) = self.code.program.field_among(&options, &["description"]) {
                return Some(text);
            }
        }
        self.documentation(attributes)
    }
}
