//! The standard functions that definitions are commonly built with.

use std::rc::Rc;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use regex::Regex;

use super::{Arguments, Env, Folder, Record, Text, Value};

use crate::pattern;
use crate::program::{Node, NodeId};

/// Go takes the address of a constant through a helper, which is often another module's.
const POINTER_HELPERS: &[&str] = &["ptr", "toPtr", "boolPtr", "toBoolPtr", "to", "bool"];

impl Folder<'_> {
    pub(super) fn builtin(&mut self, call: NodeId, env: Env) -> Option<Value> {
        let program = self.program;
        let name = self.callee_name(call);
        let owner = match program[self.callee(call)] {
            Node::Member(owner, _) => program.last_name(owner),
            _ => "",
        };
        let first = |folder: &mut Self| folder.arguments(call, env).positional.into_iter().next();
        match (owner, name) {
            (_, "dedent" | "cleandoc") | ("Object", "freeze" | "seal") => first(self),
            ("", "Map") => {
                first(self).map(|entries| self.object_of_entries(&entries).unwrap_or(entries))
            }
            ("Object", "fromEntries") => {
                first(self).and_then(|entries| self.object_of_entries(&entries))
            }
            ("", "list" | "tuple" | "Set" | "frozenset") | ("Array", "from") => first(self),
            ("", "String" | "str") => first(self).map(|value| self.concatenate(&[value], "")),
            ("Object", "assign") | ("", "dict") => {
                let arguments = self.arguments(call, env);
                let keywords = Value::Object(Rc::new(arguments.keywords));
                let mut record = Record::default();
                for source in arguments.positional.into_iter().chain([keywords]) {
                    self.spread(&mut record, &source);
                }
                Some(Value::Object(Rc::new(record)))
            }
            ("Object", "keys" | "values" | "entries") => {
                let object = first(self)?;
                let record = self.record(&object)?;
                self.view(&record, name)
            }
            ("inspect", "getdoc") => first(self).map(|function| self.member(&function, "__doc__")),
            ("os", "getenv") | ("environ", "get") => {
                let default = self.arguments(call, env).positional.into_iter().nth(1)?;
                Some(self.one_of(vec![Value::UNKNOWN, default]))
            }
            (_, "atob" | "b64decode") => first(self).and_then(|encoded| self.base64(&encoded)),
            ("Buffer", "from") => match self.arguments(call, env).positional.as_slice() {
                [encoded, encoding] if &*self.text(encoding).content == "base64" => {
                    self.base64(encoded)
                }
                _ => None,
            },
            (_, "readFileSync" | "readFile" | "read_text" | "read") => self.asset(call, env),
            (_, helper) if !owner.is_empty() && POINTER_HELPERS.contains(&helper) => first(self)
                .map(|value| self.fold(&value))
                .filter(|value| matches!(value, Value::Bool(_))),
            ("", "range") if matches!(program[self.callee(call)], Node::Text(_)) => {
                first(self).and_then(|collection| self.entries(&collection))
            }
            ("fmt" | "strings" | "String" | "string", _) => {
                let arguments = self.arguments(call, env).positional;
                self.text_function(name, &arguments)
                    .or_else(|| self.method(call, env, name))
            }
            _ if self.is_text_type(self.callee(call)) => first(self),
            _ => self.method(call, env, name),
        }
    }

    /// As after Go's `type Name string`, which makes `Name("a")` a conversion.
    fn is_text_type(&self, name: NodeId) -> bool {
        let program = self.program;
        self.definition_of(name).is_some_and(|kind| {
            matches!(program[kind], Node::Name(name, _) if program.literal(name) == "string")
        })
    }

    /// The functions that stand in for methods of text in Go, Java and C#.
    fn text_function(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let (first, others) = arguments.split_first()?;
        if let ("join" | "Join", [second]) = (name, others) {
            // Go has the list first, and the others the separator.
            let (items, separator) = match self.elements(first) {
                Ok(items) => (items, second),
                Err(_) => (self.elements(second).ok()?, first),
            };
            let separator = self.text(separator).content;
            return Some(self.concatenate(&items, &separator));
        }
        let Value::Text(text) = self.fold(first) else {
            return None;
        };
        let others = Arguments {
            positional: others.to_vec(),
            ..Arguments::default()
        };
        match name {
            "sprintf" | "format" => Some(self.printf(&text.content, others.positional)),
            "Format" => Some(self.format(&text, &others)),
            "join" | "Join" => Some(self.concatenate(&others.positional, &text.content)),
            _ => self.text_method(&text, name, &others),
        }
    }

    /// Each position or key with its value, as Go's `range` gives them.
    fn entries(&mut self, collection: &Value) -> Option<Value> {
        if let Value::Object(record) = self.fold(collection) {
            return self.view(&record, "entries");
        }
        let items = self.elements(collection).ok()?.into_iter();
        Some(Value::List(
            items
                .map(|item| Value::List([Value::UNKNOWN, item].into()))
                .collect(),
        ))
    }

    fn method(&mut self, call: NodeId, env: Env, name: &str) -> Option<Value> {
        let receiver = self.receiver(call, env)?;
        let receiver = self.fold(&receiver);
        if !matches!(receiver, Value::Text(_) | Value::List(_) | Value::Object(_)) {
            return None;
        }
        let arguments = self.arguments(call, env);
        match &receiver {
            Value::Text(text) => self.text_method(text, name, &arguments),
            Value::List(items) => self.list_method(items, name, arguments),
            Value::Object(record) if record.fields.contains_key(name) => None,
            Value::Object(_) if name == "get" => {
                let mut positional = arguments.positional.into_iter();
                match self.indexed(&receiver, &positional.next()?) {
                    Value::Null => Some(positional.next().unwrap_or(Value::Null)),
                    found => Some(found),
                }
            }
            Value::Object(record) => self.view(record, name),
            _ => None,
        }
    }

    fn object_of_entries(&mut self, entries: &Value) -> Option<Value> {
        let mut record = Record::default();
        for entry in self.elements(entries).ok()? {
            let key = self.member(&entry, "0").exact_text()?.clone();
            record.fields.insert(key, self.member(&entry, "1"));
        }
        // What is set later is not followed.
        record.others.push(Value::UNKNOWN);
        Some(Value::Object(Rc::new(record)))
    }

    fn view(&mut self, record: &Record, name: &str) -> Option<Value> {
        let entry: fn(Value, Value) -> Value = match name {
            "keys" => |key, _| key,
            "values" => |_, value| value,
            "entries" | "items" => |key, value| Value::List([key, value].into()),
            _ => return None,
        };
        let entries = record
            .fields
            .iter()
            .map(|(key, value)| entry(Value::text(key.clone()), value.clone()));
        self.spend(record.fields.len())
            .then(|| Value::List(entries.collect()))
    }

    fn list_method(
        &mut self,
        items: &Rc<[Value]>,
        name: &str,
        arguments: Arguments,
    ) -> Option<Value> {
        self.spend(items.len()).then_some(())?;
        let first = arguments.positional.first();
        match name {
            "join" => {
                let separator = first.map_or(",".into(), |separator| self.text(separator).content);
                Some(self.concatenate(items, &separator))
            }
            "concat" => {
                let mut lists = arguments.positional;
                lists.insert(0, Value::List(items.clone()));
                Some(self.join(lists))
            }
            "map" => {
                let function = self.fold(first?);
                let one = |item: &Value| Arguments {
                    positional: vec![item.clone()],
                    has_unknown_spread: true,
                    ..Arguments::default()
                };
                let results = items.iter().map(|item| self.apply(&function, one(item)));
                Some(Value::List(results.collect()))
            }
            // A filter is mostly there to drop empty parts. Keeping the rest errs towards scanning
            // more.
            "filter" => {
                let kept = items
                    .iter()
                    .filter(|item| self.fold_to_call(item).truth() != Some(false));
                Some(Value::List(kept.cloned().collect()))
            }
            "includes" | "has" => {
                let wanted = self.fold(first?);
                let answers: Option<Vec<_>> = items
                    .iter()
                    .map(|item| self.fold(item).equals(&wanted))
                    .collect();
                Some(Value::Bool(answers?.contains(&true)))
            }
            _ => None,
        }
    }

    fn text_method(&mut self, text: &Text, name: &str, arguments: &Arguments) -> Option<Value> {
        let content = &*text.content;
        self.spend_on_text(content.len()).then_some(())?;
        let mut exact = |index: usize| {
            self.fold(arguments.positional.get(index)?)
                .exact_text()
                .cloned()
        };
        let changed = match name {
            "trim" | "strip" | "Trim" | "trimSpace" if arguments.positional.is_empty() => {
                content.trim().to_owned()
            }
            "trimStart" | "lstrip" if arguments.positional.is_empty() => {
                content.trim_start().to_owned()
            }
            "trimEnd" | "rstrip" if arguments.positional.is_empty() => {
                content.trim_end().to_owned()
            }
            "toLowerCase" | "lower" => content.to_lowercase(),
            "toUpperCase" | "upper" => content.to_uppercase(),
            "toString" | "string" | "decode" | "stripIndent" => content.to_owned(),
            "includes" if !text.partial => return Some(Value::Bool(content.contains(&*exact(0)?))),
            "startsWith" | "startswith" if !text.partial => {
                return Some(Value::Bool(content.starts_with(&*exact(0)?)));
            }
            "endsWith" | "endswith" if !text.partial => {
                return Some(Value::Bool(content.ends_with(&*exact(0)?)));
            }
            "replace" | "replaceAll" => {
                let (old, new) = (exact(0)?, exact(1)?);
                self.spend_on_text(content.matches(&*old).count().saturating_mul(new.len()))
                    .then_some(())?;
                content.replace(&*old, &new)
            }
            "concat" => {
                let parts: Vec<_> = [Value::Text(text.clone())]
                    .into_iter()
                    .chain(arguments.positional.clone())
                    .collect();
                return Some(self.concatenate(&parts, ""));
            }
            "join" => {
                let items = self.elements(arguments.positional.first()?).ok()?;
                return Some(self.concatenate(&items, content));
            }
            "format" => return Some(self.format(text, arguments)),
            "formatted" => return Some(self.printf(content, arguments.positional.clone())),
            "__mod__" => {
                let values = match self.fold(arguments.positional.first()?) {
                    Value::List(items) => items.to_vec(),
                    one => vec![one],
                };
                return Some(self.printf(content, values));
            }
            _ => return None,
        };
        Some(Value::Text(Text {
            content: changed.into(),
            ..text.clone()
        }))
    }

    /// Fills in `%s` and its relatives.
    fn printf(&mut self, template: &str, values: Vec<Value>) -> Value {
        static PLACEHOLDER: LazyLock<Regex> = pattern!(r"%[-+#0-9.]*[sdvqf]");
        let mut values = values.into_iter();
        let mut parts = Vec::new();
        for piece in PLACEHOLDER.split(template) {
            parts.extend([Value::text(piece), values.next().unwrap_or(Value::UNKNOWN)]);
        }
        parts.pop();
        self.concatenate(&parts, "")
    }

    /// Python's `str.format`.
    fn format(&mut self, template: &Text, arguments: &Arguments) -> Value {
        let mut parts = vec![Value::Text(Text {
            content: "".into(),
            ..template.clone()
        })];
        let (mut rest, mut positional) = (&*template.content, arguments.positional.iter());
        while let Some(start) = rest.find(['{', '}']) {
            let (before, field) = rest.split_at(start);
            parts.push(Value::text(before));
            if field.starts_with("{{") || field.starts_with("}}") {
                parts.push(Value::text(&field[..1]));
                rest = &field[2..];
                continue;
            }
            rest = field;
            let Some((name, after)) = field[1..].split_once('}') else {
                break;
            };
            let name = name.split([':', '!']).next().unwrap_or_default();
            let value = match name.parse::<usize>() {
                Ok(index) => arguments.positional.get(index),
                Err(_) if name.is_empty() => positional.next(),
                Err(_) => arguments.keywords.fields.get(name),
            };
            parts.push(value.cloned().unwrap_or(Value::UNKNOWN));
            rest = after;
        }
        parts.push(Value::text(rest));
        self.concatenate(&parts, "")
    }

    fn base64(&mut self, encoded: &Value) -> Option<Value> {
        let encoded = self.fold(encoded).exact_text()?.clone();
        self.spend_on_text(encoded.len()).then_some(())?;
        Some(Value::text(
            String::from_utf8(STANDARD.decode(&*encoded).ok()?).ok()?,
        ))
    }
}
