//! The members of objects, modules and classes, and the elements of lists.

use std::rc::Rc;

use super::spelling::is_exact;
use super::tracer::Tracer;
use super::value::{Context, Library, Step, Value};
use crate::program::{ClassId, FileId, Node, NodeId, ScopeId};

/// Objects whose members are the language's global names.
const GLOBALS: &[&str] = &["globalThis", "global", "window", "builtins", "__builtins__"];
/// Functions that give a list with the elements of their input.
const KEEP_ELEMENTS: &[&str] = &[
    "all", "concat", "filter", "flat", "from", "gather", "list", "Map", "reverse", "reversed",
    "Set", "set", "slice", "sort", "sorted", "tuple", "values",
];
/// Functions that give pairs of a key or a position, and an element.
const GIVE_PAIRS: &[&str] = &["entries", "enumerate", "items", "range"];

impl<'p> Tracer<'p> {
    /// `object[key]`
    pub(super) fn indexed(&mut self, node: NodeId, context: Context) -> Vec<Value> {
        let Node::Member(object, key) = self.program[node] else {
            return Vec::new();
        };
        let objects = self.resolve(object, context);
        self.member_by(&objects, key, node, context)
    }

    /// The member whose name is the value of an expression.
    pub(super) fn member_by(
        &mut self,
        objects: &[Value],
        key: NodeId,
        node: NodeId,
        context: Context,
    ) -> Vec<Value> {
        let program = self.program;
        if let Node::Text(key) = &program[key] {
            return self.member(objects, key, node, context);
        }
        let mut keys = self.spell(key, context);
        keys.retain(|key| is_exact(key));
        if keys.is_empty() {
            keys.push(String::new());
        }
        self.any_of(&keys, |tracer, key| {
            tracer.member(objects, key, node, context)
        })
    }

    /// An empty key is one that is computed.
    pub(super) fn member(
        &mut self,
        objects: &[Value],
        key: &str,
        node: NodeId,
        context: Context,
    ) -> Vec<Value> {
        self.any_of(objects, |tracer, object| {
            let own = tracer.deeper(|tracer| tracer.own_member(object, key, node));
            match object {
                _ if !own.is_empty() => own,
                Value::Added(..) if tracer.is_record(object) => own,
                Value::Code(..) if key == "constructor" && tracer.as_function(object).is_some() => {
                    vec![tracer.root("Function", node)]
                }
                Value::Library(_) if key == "default" => vec![object.clone()],
                Value::Library(root) if GLOBALS.contains(&&*root.name) => {
                    vec![tracer.root(key, node)]
                }
                Value::Code(module, _) if matches!(tracer.program[*module], Node::Module(_)) => {
                    let is_whole = key == "default";
                    vec![if is_whole {
                        object.clone()
                    } else {
                        Value::Unknown
                    }]
                }
                _ => {
                    let step = Step::Member(object.clone(), key.into());
                    vec![Value::Library(tracer.library(step, node, context))]
                }
            }
        })
    }

    /// Whether its members are all in the code, so that any other is no part of it.
    pub(super) fn is_record(&self, value: &Value) -> bool {
        match *value {
            Value::Code(node, _) => matches!(self.program[node], Node::Object(_) | Node::Call(..)),
            Value::Added(node, _) => matches!(self.program[node], Node::Object(_)),
            _ => false,
        }
    }

    /// The member, if the package's own code gives it.
    pub(super) fn own_member(&mut self, object: &Value, key: &str, node: NodeId) -> Vec<Value> {
        let program = self.program;
        match *object {
            Value::Instance(class, context) => self.class_member(class, key, node, context),
            Value::List(ref positions) => match key.parse::<usize>() {
                Ok(index) if index < positions.len() => positions[index].clone(),
                Err(_) if !key.is_empty() => Vec::new(),
                _ => positions.concat(),
            },
            Value::Code(code, context) | Value::Added(code, context) => match &program[code] {
                Node::Object(items) => {
                    let mut values = self.field(items, key, node, context);
                    for write in self.graph.writes_to(code) {
                        if !key.is_empty() && program.literal(write.key) == key {
                            let context = self.context_of_write(write, context);
                            values.extend(self.resolve(write.value, context));
                        }
                    }
                    values
                }
                Node::Call(_, items) if self.is_record(object) => {
                    self.field(items, key, node, context)
                }
                Node::Module(file) => self.export(*file, key, node),
                Node::Class(class) => self.class_member(*class, key, node, context),
                Node::List(items) => match key.parse::<usize>().ok().map(|at| items.get(at)) {
                    Some(Some(&item)) => self.resolve(item, context),
                    None if !key.is_empty() => Vec::new(),
                    _ => self.elements(std::slice::from_ref(object), node, None),
                },
                _ => Vec::new(),
            },
            Value::Unknown | Value::Library(_) => Vec::new(),
        }
    }

    fn field(&mut self, items: &[NodeId], key: &str, node: NodeId, context: Context) -> Vec<Value> {
        let program = self.program;
        if key.is_empty() {
            // Which function of a table is called is not known, so none is taken to run.
            let mut values = self.resolve_all(items, context);
            values.retain(|value| self.as_function(value).is_none());
            return values;
        }
        self.spend(items.len() / 8);
        if let Some(value) = program.field_among(items, &[key]) {
            return self.resolve(value, context);
        }
        let spreads = items
            .iter()
            .filter(|&&it| matches!(program[it], Node::Spread(_)));
        let spread = self.any_of(spreads, |tracer, &it| tracer.resolve(it, context));
        self.member(&spread, key, node, context)
    }

    fn export(&mut self, file: FileId, key: &str, node: NodeId) -> Vec<Value> {
        let file = &self.program[file];
        if let Some((name, binding)) = self.program.member(file.exports, key) {
            return self.binding(file.exports, name, binding, Context::ANY);
        }
        let others = self.resolve_all(&file.reexports, Context::ANY);
        self.any_of(&others, |tracer, other| match other {
            Value::Library(_) => {
                tracer.member(std::slice::from_ref(other), key, node, Context::ANY)
            }
            _ => tracer.deeper(|tracer| tracer.own_member(other, key, node)),
        })
    }

    fn class_member(
        &mut self,
        class: ClassId,
        key: &str,
        node: NodeId,
        context: Context,
    ) -> Vec<Value> {
        let class = &self.program[class];
        if let Some((name, binding)) = self.program.member(class.members, key) {
            return self.binding(class.members, name, binding, context);
        }
        let bases = self.resolve_all(class.base.as_slice(), context);
        self.member(&bases, key, node, context)
    }

    /// `scope` is that of the loop or the callback which gets them.
    pub(super) fn elements(
        &mut self,
        lists: &[Value],
        node: NodeId,
        scope: Option<ScopeId>,
    ) -> Vec<Value> {
        self.any_of(lists, |tracer, list| {
            tracer.deeper(|tracer| {
                tracer.own_elements(list, node).unwrap_or_else(|| {
                    let step = Step::Element(list.clone(), scope);
                    vec![Value::Library(tracer.library(step, node, Context::ANY))]
                })
            })
        })
    }

    /// The elements, if the package's own code lists them.
    pub(super) fn own_elements(&mut self, list: &Value, node: NodeId) -> Option<Vec<Value>> {
        let program = self.program;
        match *list {
            Value::List(ref positions) => Some(positions.concat()),
            Value::Added(addition, context) => {
                let added = self.resolve(addition, context);
                Some(self.elements(&added, node, None))
            }
            Value::Code(code, context) => match program[code] {
                Node::List(ref items) => Some(self.any_of(items, |tracer, &item| {
                    let values = tracer.resolve(item, context);
                    match program[item] {
                        Node::Spread(_) => tracer.elements(&values, node, None),
                        _ => values,
                    }
                })),
                Node::Object(ref items) => Some(self.resolve_all(items, context)),
                Node::Each(_, element) => Some(self.resolve(element, context)),
                // A comprehension with a condition.
                Node::Derived(ref parts) => match program[*parts.first()?] {
                    Node::Each(_, element) => Some(self.resolve(element, context)),
                    _ => None,
                },
                _ => None,
            },
            Value::Library(ref call) if call.is_call() => self.elements_of_input(call, node),
            _ => None,
        }
    }

    fn elements_of_input(&mut self, call: &Rc<Library>, node: NodeId) -> Option<Vec<Value>> {
        let gives_pairs = GIVE_PAIRS.contains(&call.last_name());
        if !gives_pairs && !KEEP_ELEMENTS.contains(&call.last_name()) {
            return None;
        }
        let mut elements = Vec::new();
        for input in self.first_input(call) {
            elements.extend(self.deeper(|tracer| tracer.own_elements(&input, node))?);
        }
        Some(match gives_pairs {
            true => vec![Value::List([vec![Value::Unknown], elements].into())],
            false => elements,
        })
    }
}
