//! Joins text, keeping the constant parts of what is partly computed.

use std::rc::Rc;

use super::{Env, Folded, Folder, Record, Text, Value};
use crate::program::NodeId;

impl Folder<'_> {
    /// `+` on texts, lists, objects or numbers.
    pub(super) fn join(&mut self, parts: Vec<Value>) -> Value {
        let folded: Vec<_> = parts.iter().map(|part| self.fold(part)).collect();
        let sum: Option<f64> = folded.iter().map(Value::number).sum();
        match folded.first() {
            Some(Value::List(_)) => {
                let lists = folded.iter().map(|part| {
                    self.elements(part)
                        .unwrap_or_else(|cause| vec![Value::Unknown(cause)])
                });
                Value::List(lists.flatten().collect())
            }
            Some(Value::Object(_)) => {
                let mut record = Record::default();
                folded
                    .iter()
                    .for_each(|part| self.spread(&mut record, part));
                Value::Object(Rc::new(record))
            }
            _ => sum.map_or_else(|| self.concatenate(&parts, ""), Value::Number),
        }
    }

    pub(super) fn concatenate(&mut self, parts: &[Value], separator: &str) -> Value {
        let (mut content, mut partial, mut cause) = (String::new(), false, None);
        for (index, part) in parts.iter().enumerate() {
            let text = self.text(part);
            if !self.spend_on_text(text.content.len() + separator.len()) {
                return Value::UNKNOWN;
            }
            content.push_str(if index == 0 { "" } else { separator });
            content.push_str(&text.content);
            partial |= text.partial;
            cause = cause.or(text.cause);
        }
        if content.is_empty() && partial {
            Value::Unknown(cause)
        } else {
            Value::Text(Text {
                content: content.into(),
                partial,
                cause,
            })
        }
    }

    /// All the text that the value is known to hold. Of several options it holds each, since any
    /// may be shown.
    pub(crate) fn text(&mut self, value: &Value) -> Text {
        let text = self.deeper(|folder| match folder.fold_to_call(value) {
            Value::Number(number) => Value::text(number.to_string()),
            Value::Bool(value) => Value::text(value.to_string()),
            Value::Several(options) => folder.partial(&options),
            Value::Call(call, env) => folder.remembered(Folded::Text(call), env, |folder| {
                let result = folder.result(call, env);
                let text = folder.text(&result);
                if text.partial {
                    folder.text_passed_to(call, env, text)
                } else {
                    Value::Text(text)
                }
            }),
            other => other,
        });
        match text {
            Value::Text(text) => text,
            other => Text {
                content: "".into(),
                partial: true,
                cause: other.cause(),
            },
        }
    }

    fn partial(&mut self, parts: &[Value]) -> Value {
        let texts: Vec<_> = parts.iter().map(|part| self.text(part)).collect();
        let cause = texts.iter().find_map(|text| text.cause);
        let known: Vec<_> = texts
            .into_iter()
            .filter(|text| !text.content.is_empty())
            .map(Value::Text)
            .collect();
        match self.concatenate(&known, "\n") {
            Value::Text(text) if !known.is_empty() => Value::Text(Text {
                partial: true,
                cause,
                ..text
            }),
            _ => Value::Unknown(cause),
        }
    }

    /// Sentences that go into a function, such as a translator or a formatter, probably come out of
    /// it.
    fn text_passed_to(&mut self, call: NodeId, env: Env, result: Text) -> Value {
        let known = result.content.clone();
        let mut parts = vec![Value::Text(result)];
        let arguments = self.arguments(call, env);
        let inputs = self
            .receiver(call, env)
            .into_iter()
            .chain(arguments.positional)
            .chain(arguments.keywords.fields.into_values());
        for input in inputs {
            let input = self.fold(&input);
            let input = if matches!(input, Value::Several(_)) {
                Value::Text(self.text(&input))
            } else {
                input
            };
            match &input {
                Value::Text(text) if text.content.trim().contains(' ') => {
                    if self.spend_on_text(known.len()) && !known.contains(text.content.trim()) {
                        parts.push(input);
                    }
                }
                _ => parts.push(Value::Unknown(input.cause())),
            }
        }
        self.partial(&parts)
    }
}
