//! Lists, objects, classes and modules, and what is inside them.

use std::rc::Rc;

use super::{Cause, Env, Folded, Folder, Record, Text, Value};
use crate::program::{ClassId, FileId, Node, NodeId};

const INHERITANCE_LIMIT: usize = 8;

impl Folder<'_> {
    pub(super) fn list(&mut self, items: &[NodeId], env: Env) -> Value {
        let mut list = Vec::new();
        for &item in items {
            match self.program[item] {
                Node::Spread(inner) => match self.elements(&Value::Code(inner, env)) {
                    Ok(elements) => list.extend(elements),
                    Err(cause) => list.push(Value::Unknown(cause)),
                },
                _ => list.push(Value::Code(item, env)),
            }
        }
        self.spend(items.len());
        Value::List(list.into())
    }

    /// What a loop over the value would meet.
    pub(crate) fn elements(&mut self, value: &Value) -> Result<Vec<Value>, Cause> {
        let value = self.fold(value);
        let mut elements = None::<Vec<Value>>;
        for option in value.options() {
            let items: Vec<_> = match *option {
                Value::List(ref items) => items.to_vec(),
                Value::Object(ref record) => {
                    record.fields.keys().cloned().map(Value::text).collect()
                }
                Value::Class(class, env) => self.program[class]
                    .fields
                    .iter()
                    .filter_map(|field| Some(Value::Code(field.default?, env)))
                    .collect(),
                _ => continue,
            };
            if !self.spend(items.len()) {
                return Err(None);
            }
            elements.get_or_insert_default().extend(items);
        }
        elements.ok_or_else(|| self.cause_of(&value))
    }

    pub(crate) fn element(&mut self, list: &Value, index: usize) -> Value {
        let element = match self.fold(list) {
            Value::List(items) => items.get(index).cloned(),
            other => self
                .elements(&other)
                .ok()
                .and_then(|items| items.into_iter().nth(index)),
        };
        element.unwrap_or(Value::UNKNOWN)
    }

    pub(super) fn object(&mut self, items: &[NodeId], env: Env) -> Record {
        let mut record = Record::default();
        self.spend(items.len());
        for &item in items {
            match self.program[item] {
                Node::Spread(inner) => self.spread(&mut record, &Value::Code(inner, env)),
                Node::Field(key, value) => match self.fold_node(key, env) {
                    Value::Null => self.spread(&mut record, &Value::Code(value, env)),
                    key => match self.key(&key) {
                        Some(key) => drop(record.fields.insert(key, Value::Code(value, env))),
                        None => record.others.push(Value::Unknown(key.cause())),
                    },
                },
                _ => {}
            }
        }
        record
    }

    fn key(&mut self, key: &Value) -> Option<Rc<str>> {
        match key {
            Value::Number(number) => Some(number.to_string().into()),
            _ => key.exact_text().cloned(),
        }
    }

    pub(super) fn spread(&mut self, record: &mut Record, source: &Value) {
        let folded = self.fold(source);
        let is_certain = folded.options().len() == 1;
        for option in folded.options() {
            match option {
                Value::Object(inner) if self.spend(inner.fields.len() + inner.others.len()) => {
                    record.others.extend(inner.others.iter().cloned());
                    for (key, value) in &inner.fields {
                        self.set(record, key, value, is_certain);
                    }
                }
                Value::Null | Value::Bool(_) => {}
                _ if is_certain => record.others.push(source.clone()),
                _ => record.others.push(option.clone()),
            }
        }
    }

    fn set(&mut self, record: &mut Record, key: &Rc<str>, value: &Value, is_certain: bool) {
        let value = if is_certain {
            value.clone()
        } else {
            let earlier = record.fields.get(key).cloned().unwrap_or(Value::Null);
            self.one_of(vec![earlier, value.clone()])
        };
        record.fields.insert(key.clone(), value);
    }

    /// A variable's value with all that later statements may add to it.
    pub(super) fn extended(&mut self, value: Value, additions: Vec<Value>) -> Value {
        match &value {
            Value::Object(record) if self.spend(record.fields.len()) => {
                let mut record = Record::clone(record);
                for addition in &additions {
                    let Value::Object(added) = self.fold(addition) else {
                        record.others.push(Value::UNKNOWN);
                        continue;
                    };
                    self.spend(added.fields.len());
                    record.others.extend(added.others.first().cloned());
                    for (key, value) in &added.fields {
                        // Whether a flag gets set depends on control flow. Any other new member is
                        // taken as set.
                        let is_certain = !record.fields.contains_key(key)
                            && !key.ends_with("Hint")
                            && !key.ends_with("_hint");
                        self.set(&mut record, key, value, is_certain);
                    }
                }
                Value::Object(Rc::new(record))
            }
            Value::List(_) => self.join([value].into_iter().chain(additions).collect()),
            Value::Number(_) => Value::UNKNOWN,
            _ if additions.iter().all(|addition| {
                matches!(
                    self.fold_to_call(addition),
                    Value::Object(_) | Value::List(_)
                )
            }) =>
            {
                value
            }
            _ => match self.join([value].into_iter().chain(additions).collect()) {
                Value::Text(text) => Value::Text(Text {
                    partial: true,
                    ..text
                }),
                other => other,
            },
        }
    }

    /// The value as named fields: an object, a call's keywords, or the object that an unknown
    /// function wraps.
    pub(crate) fn record(&mut self, value: &Value) -> Option<Rc<Record>> {
        match self.fold(value) {
            Value::Object(record) => Some(record),
            Value::Call(call, env) => {
                let fields = self.remembered(Folded::Node(call), env, |folder| {
                    folder.deeper(|folder| folder.fields_of_call(call, env))
                });
                if let Value::Object(record) = fields {
                    Some(record)
                } else {
                    None
                }
            }
            several @ Value::Several(_) => {
                let mut record = Record::default();
                self.spread(&mut record, &several);
                (!record.fields.is_empty()).then(|| Rc::new(record))
            }
            _ => None,
        }
    }

    fn fields_of_call(&mut self, call: NodeId, env: Env) -> Value {
        let arguments = self.arguments(call, env);
        let mut record = match arguments.positional.first() {
            Some(first) if arguments.keywords.fields.is_empty() => match self.record(first) {
                Some(record) if self.spend(record.fields.len()) => Record::clone(&record),
                _ => return Value::UNKNOWN,
            },
            _ => arguments.keywords,
        };
        // A Python class holds just its keywords; a function may add anything.
        if !self.callee_name(call).starts_with(char::is_uppercase) {
            record.others.push(Value::UNKNOWN);
        }
        Value::Object(Rc::new(record))
    }

    pub(super) fn indexed(&mut self, object: &Value, key: &Value) -> Value {
        let key = self.fold(key);
        match self.key(&key) {
            Some(key) => self.member(object, &key),
            None => Value::Unknown(self.cause_of(&key)),
        }
    }

    pub(crate) fn member(&mut self, object: &Value, key: &str) -> Value {
        self.deeper(|folder| {
            let object = folder.fold_to_call(object);
            // zod's `.shape` leads to the same fields as the schema itself.
            if key == "shape" && matches!(object, Value::Call(..)) {
                return object;
            }
            let object = folder.fold(&object);
            let member = folder.member_of(&object, key);
            folder.fold_to_call(&member)
        })
    }

    fn member_of(&mut self, object: &Value, key: &str) -> Value {
        match *object {
            Value::Null => Value::Null,
            Value::Module(file) => self.export(file, key),
            Value::Class(class, env) => {
                self.class_member(class, env, key).unwrap_or(Value::UNKNOWN)
            }
            Value::List(ref items) => match key.parse::<usize>() {
                Ok(index) => items.get(index).cloned().unwrap_or(Value::Null),
                Err(_) if key == "length" && !items.is_empty() => Value::Number(items.len() as f64),
                Err(_) => Value::UNKNOWN,
            },
            // A member of a Python enum.
            Value::Text(_) if key == "value" => object.clone(),
            Value::Function(function, env) => match key {
                "__doc__" => self.program[function]
                    .docstring
                    .map_or(Value::Null, |text| Value::Code(text, env)),
                "__name__" => Value::Code(self.program[function].name, env),
                _ => Value::UNKNOWN,
            },
            // The options are not folded again: after `a = f(a)` a call is among its own results.
            Value::Several(ref options) => {
                let members = options
                    .iter()
                    .map(|option| self.member_of(option, key))
                    .collect();
                self.one_of(members)
            }
            Value::Call(..) if key == "shape" => object.clone(),
            Value::Object(_) | Value::Call(..) => match self.record(object) {
                Some(record) => match (record.fields.get(key), record.others.first()) {
                    (Some(value), _) => value.clone(),
                    (None, None) if matches!(object, Value::Object(_)) => Value::Null,
                    (None, other) => {
                        Value::Unknown(other.and_then(|other| self.fold_to_call(other).cause()))
                    }
                },
                None => Value::Unknown(self.cause_of(object)),
            },
            _ => Value::Unknown(object.cause()),
        }
    }

    fn export(&mut self, id: FileId, key: &str) -> Value {
        let program = self.program;
        let file = &program[id];
        if let Some((name, binding)) = program.member(file.exports, key) {
            return self.binding(file.exports, name, binding, Env::EMPTY);
        }
        if key == "default" {
            return Value::Module(id);
        }
        let Some(name) = program.text_node(key) else {
            return Value::UNKNOWN;
        };
        self.remembered(Folded::Binding(file.exports, name), Env::EMPTY, |folder| {
            let mut members = file
                .reexports
                .iter()
                .map(|&module| folder.member(&Value::Code(module, Env::EMPTY), key));
            members
                .find(|member| !matches!(member, Value::Unknown(_) | Value::Null))
                .unwrap_or(Value::UNKNOWN)
        })
    }

    /// The class and its bases, each with `this` and its constructor's arguments in force.
    pub(crate) fn lineage(&mut self, class: ClassId, env: Env) -> Vec<(ClassId, Env)> {
        let program = self.program;
        let lineage = self.remembered(Folded::Lineage(class), env, |folder| {
            let mut lineage = Vec::new();
            let mut next = Some((class, env));
            while let Some((current, outer)) = next.filter(|_| lineage.len() < INHERITANCE_LIMIT) {
                let this = vec![Value::Class(class, env)];
                let inner = folder.with_slots(outer, program[current].scope, this);
                lineage.push(Value::Class(current, inner));
                next = folder.base_of(current, inner);
            }
            Value::List(lineage.into())
        });
        let Value::List(lineage) = lineage else {
            return vec![(class, env)];
        };
        let as_class = |entry: &Value| match *entry {
            Value::Class(class, env) => Some((class, env)),
            _ => None,
        };
        lineage.iter().filter_map(as_class).collect()
    }

    /// The base class, with the arguments that `super` is called with in force.
    fn base_of(&mut self, class: ClassId, env: Env) -> Option<(ClassId, Env)> {
        let program = self.program;
        let Value::Class(base, base_env) = self.fold_node(program[class].base?, env) else {
            return None;
        };
        let Some((constructor, call)) = program[base].constructor.zip(program[class].super_call)
        else {
            return Some((base, env));
        };
        let arguments = self.arguments(call, env);
        Some((base, self.with_arguments(base_env, constructor, arguments)))
    }

    pub(crate) fn class_member(&mut self, class: ClassId, env: Env, key: &str) -> Option<Value> {
        let program = self.program;
        if key == "__doc__" {
            return program[class].docstring.map(|text| Value::Code(text, env));
        }
        self.lineage(class, env)
            .into_iter()
            .find_map(|(class, env)| {
                let (name, binding) = program.member(program[class].members, key)?;
                Some(self.binding(program[class].members, name, binding, env))
            })
    }
}
