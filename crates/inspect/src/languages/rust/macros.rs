//! Lowers the standard macros, and `json!`.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use syn::{Expr, Macro};

use super::{Lowering, last_segment, offset};
use crate::program::{Node, NodeId, Role, UNKNOWN};

const MACRO_DEPTH_LIMIT: u32 = 16;

fn is_punctuation(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

pub(super) fn split_at_commas(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let parts = tokens.split(|token| is_punctuation(token, ','));
    parts
        .filter(|part| !part.is_empty())
        .map(<[_]>::to_vec)
        .collect()
}

impl Lowering<'_, '_, '_> {
    pub(super) fn tokens(&mut self, tokens: &[TokenTree]) -> NodeId {
        if self.depth >= MACRO_DEPTH_LIMIT {
            return UNKNOWN;
        }
        self.depth += 1;
        let parsed = syn::parse2::<Expr>(tokens.iter().cloned().collect());
        let node = parsed.map_or(UNKNOWN, |expression| self.expression(&expression));
        self.depth -= 1;
        node
    }

    pub(super) fn macro_call(&mut self, call: &Macro) -> NodeId {
        let name = last_segment(&call.path);
        let parts = split_at_commas(call.tokens.clone());
        if let ("json" | "object", [value]) = (name.as_str(), parts.as_slice()) {
            return self.json(value);
        }
        let before = self.code.position();
        if name == "vec" {
            let _ = self.code.enter_label(UNKNOWN, Role::Element);
        }
        let arguments: Vec<_> = parts.iter().map(|part| self.tokens(part)).collect();
        self.code.leave(before);
        match (name.as_str(), arguments.as_slice()) {
            ("vec", _) => self.code.add(Node::List(arguments.into())),
            ("concat" | "concatcp", _) => self.code.add(Node::Join(arguments.into())),
            ("indoc", &[text]) => text,
            ("format" | "formatcp" | "formatdoc", &[template, ref values @ ..]) => {
                self.format(template, values)
            }
            ("include_str", &[path]) => self.code.call_builtin("read_text", vec![path]),
            _ => {
                let callee = self.code.name(&name);
                self.code
                    .call(callee, arguments, offset(call.bang_token.span))
            }
        }
    }

    /// A name in the template is that variable, which is handed over as a keyword.
    fn format(&mut self, template: NodeId, values: &[NodeId]) -> NodeId {
        let text = self.code.program.literal(template).to_owned();
        let mut arguments = values.to_vec();
        for field in text.split('{').skip(1) {
            let name = field.split(['}', ':']).next().unwrap_or_default();
            let value = self.code.name(name);
            arguments.push(self.code.field(name, value));
        }
        let method = self.code.member(template, "format");
        self.code.add(Node::Call(method, arguments.into()))
    }

    fn json(&mut self, tokens: &[TokenTree]) -> NodeId {
        let [TokenTree::Group(group)] = tokens else {
            return self.tokens(tokens);
        };
        let parts = split_at_commas(group.stream());
        match group.delimiter() {
            Delimiter::Brace => {
                let fields = parts
                    .iter()
                    .filter_map(|part| self.json_field(part))
                    .collect();
                self.code
                    .add_site(Node::Object(fields), offset(group.span_open()))
            }
            Delimiter::Bracket => {
                let before = self.code.enter_label(UNKNOWN, Role::Element);
                let items = parts.iter().map(|part| self.json(part)).collect();
                self.code.leave(before);
                self.code.add(Node::List(items))
            }
            _ => self.tokens(tokens),
        }
    }

    fn json_field(&mut self, tokens: &[TokenTree]) -> Option<NodeId> {
        let colon = tokens.iter().position(|token| {
            let is_alone = matches!(token, TokenTree::Punct(it) if it.spacing() == Spacing::Alone);
            is_alone && is_punctuation(token, ':')
        })?;
        let key = self.tokens(&tokens[..colon]);
        let before = self.code.enter_label(key, Role::Key);
        let value = self.json(&tokens[colon + 1..]);
        self.code.leave(before);
        Some(self.code.add(Node::Field(key, value)))
    }
}
