//! The texts that an expression may spell: paths, addresses and commands.
//!
//! A part that is not known is one placeholder character, behind which its value can be had.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use std::rc::Rc;
use std::sync::LazyLock;

use mcp_vet_engine::is_listed;
use regex::Regex;

use super::tracer::{OPTION_LIMIT, Tracer};
use super::value::{Context, Library, Step, Value};
use crate::files::paths;
use crate::languages::effects::Effect;
use crate::pattern;
use crate::program::{Node, NodeId};
use crate::recognise::action::{GAP, is_hole};

/// A longer text is neither a path nor a command.
const TEXT_LIMIT: usize = 1 << 14;
/// Copying this much text costs one step.
const BYTES_PER_STEP: usize = 64;
/// Methods that change a text's type or its edges, and not what it says.
const KEEP_TEXT: &str = "absolute as_posix decode encode expanduser href resolve rstrip split strip \
    toString trim unwrap_or unwrap_or_else";

pub(super) fn is_exact(text: &str) -> bool {
    !text.contains(is_hole)
}

impl Tracer<'_> {
    pub(super) fn spell(&mut self, node: NodeId, context: Context) -> Vec<String> {
        let values = self.resolve(node, context);
        self.spell_values(&values)
    }

    pub(super) fn spell_values(&mut self, values: &[Value]) -> Vec<String> {
        let (mut texts, mut endings) = (Vec::new(), Vec::new());
        for value in values {
            match *value {
                Value::Added(node, context) => {
                    endings.push(self.deeper(|tracer| tracer.spell(node, context)));
                }
                _ => texts.extend(self.deeper(|tracer| tracer.spell_value(value))),
            }
        }
        texts.dedup();
        texts.truncate(OPTION_LIMIT);
        if endings.is_empty() {
            return texts;
        }
        endings.insert(0, texts);
        self.joined(endings, "")
    }

    /// The value that a placeholder stands for.
    pub(super) fn value_behind(&self, hole: char) -> Option<Value> {
        let index = (hole as usize).checked_sub(GAP as usize + 1)?;
        self.holes.get_index(index).map(|(_, value)| value.clone())
    }

    /// One expression always gets the same placeholder, so that two uses of a path can be matched.
    fn hole(&mut self, node: NodeId, value: &Value) -> Vec<String> {
        let (index, _) = self.holes.insert_full(node, value.clone());
        let hole = char::from_u32(GAP as u32 + 1 + index as u32).unwrap_or(GAP);
        vec![hole.into()]
    }

    fn spell_value(&mut self, value: &Value) -> Vec<String> {
        let program = self.program;
        match *value {
            Value::Code(node, context) => match program[node] {
                Node::Text(ref text) if text.len() <= TEXT_LIMIT => {
                    self.spend(text.len() / BYTES_PER_STEP);
                    vec![text.to_string()]
                }
                Node::Number(number) => vec![number.to_string()],
                Node::Join(ref parts) => {
                    let parts = self.spell_each(parts, context);
                    self.joined(parts, "")
                }
                _ => self.hole(node, value),
            },
            Value::Library(ref library) => match self.spell_library(library) {
                Some(texts) if !texts.is_empty() => texts,
                _ => self.hole(library.node, value),
            },
            _ => vec![GAP.into()],
        }
    }

    /// A spread list gives each of its items.
    fn spell_each(&mut self, nodes: &[NodeId], context: Context) -> Vec<Vec<String>> {
        let mut parts = Vec::new();
        for &node in nodes {
            if self.steps_left() == 0 {
                break;
            }
            let values = self.resolve(node, context);
            let is_spread = matches!(self.program[node], Node::Spread(_));
            match is_spread.then(|| self.spell_items(&values)).flatten() {
                Some(items) => parts.extend(items),
                None => parts.push(self.spell_values(&values)),
            }
        }
        parts
    }

    /// The items of a list that the code writes out, in their order.
    pub(super) fn spell_items(&mut self, values: &[Value]) -> Option<Vec<Vec<String>>> {
        let program = self.program;
        let mut items = match *values.first()? {
            Value::Code(node, context) => match program[node] {
                Node::List(ref items) => self.deeper(|it| it.spell_each(items, context)),
                // Python's `[…] + arguments`.
                Node::Join(ref lists) => {
                    let first = self.resolve(*lists.first()?, context);
                    let mut items = self.deeper(|it| it.spell_items(&first))?;
                    for &list in &lists[1..] {
                        let list = self.resolve(list, context);
                        let more = self.deeper(|it| it.spell_items(&list));
                        items.extend(more.unwrap_or_else(|| vec![vec![GAP.into()]]));
                    }
                    items
                }
                _ => return None,
            },
            Value::List(ref positions) if positions.len() > 1 => {
                positions.iter().map(|it| self.spell_values(it)).collect()
            }
            _ => return None,
        };
        for value in values {
            if let Value::Added(node, context) = *value {
                let added = self.resolve(node, context);
                items.extend(self.deeper(|it| it.spell_items(&added)).unwrap_or_default());
            }
        }
        Some(items)
    }

    /// Every way to take one text of each part, up to the limit.
    fn joined(&mut self, parts: Vec<Vec<String>>, separator: &str) -> Vec<String> {
        let mut texts = vec![String::new()];
        for (index, mut part) in parts.into_iter().enumerate() {
            if part.is_empty() {
                part.push(GAP.into());
            }
            let separator = if index == 0 { "" } else { separator };
            let pairs = texts.iter().flat_map(|text| {
                part.iter()
                    .map(move |next| [text, separator, next].concat())
            });
            texts = pairs.take(OPTION_LIMIT).collect();
            let bytes: usize = texts.iter().map(String::len).sum();
            if !self.spend(texts.len() + bytes / BYTES_PER_STEP) || texts[0].len() > TEXT_LIMIT {
                return vec![GAP.into()];
            }
        }
        texts
    }

    fn spell_library(&mut self, library: &Rc<Library>) -> Option<Vec<String>> {
        if library.effects.has(Effect::Interpreter) {
            let is_python = library.name.starts_with("sys");
            return Some(vec![if is_python { "python" } else { "node" }.into()]);
        }
        if self
            .variable_names(library)
            .iter()
            .any(|it| is_listed("COMSPEC ComSpec SHELL", it))
        {
            return Some(vec!["sh".into()]);
        }
        if let Some(text) = self.shipped_setting(library) {
            return Some(vec![text]);
        }
        match &library.step {
            Step::Call(_) => self.spell_call(library),
            // What `os.walk` gives first is a folder. An entry or an open file has its path.
            Step::Member(object, key) if is_listed("0 href name path", key) => {
                let inner = object.as_library()?;
                if inner.effects.has(Effect::OpensFile) {
                    return Some(self.hole(inner.node, object));
                }
                self.deeper(|tracer| tracer.spell_library(inner))
            }
            Step::Element(Value::Library(list), _) => {
                let listing = list
                    .calls()
                    .find(|it| it.effects.has(Effect::ListsFolder))?;
                let mut inputs = self.spell_inputs(listing);
                if !listing.last_name().contains("glob") && !listing.name.contains("glob") {
                    inputs.push(vec![GAP.into()]);
                }
                Some(self.joined(inputs, "/"))
            }
            _ => None,
        }
    }

    /// A text in a JSON file that the package ships, reads and parses.
    fn shipped_setting(&mut self, setting: &Rc<Library>) -> Option<String> {
        let members = setting
            .way()
            .take_while(|it| matches!(it.step, Step::Member(..)));
        let keys: Vec<_> = members.map(|it| it.last_name()).collect();
        let parser = setting
            .calls()
            .next()
            .filter(|it| !keys.is_empty() && is_listed("load loads parse", it.last_name()))?;
        let input = self.first_input(parser);
        let reader = input
            .first()?
            .as_library()?
            .calls()
            .find(|it| it.effects.has(Effect::ReadsFile))?;
        let path = self.first_input(reader);
        let path = self.spell_values(&path).pop()?;
        let program = self.program;
        let folder = paths::split(program[program.file_of_node(reader.node)].path).0;
        let text = program
            .shipped
            .text(program.shipped.named_by(&path, folder)?)?;
        let json: serde_json::Value = self
            .spend(text.len() / 8)
            .then(|| serde_json::from_str(text).ok())??;
        let value = keys
            .iter()
            .rev()
            .try_fold(&json, |object, key| object.get(key))?;
        value.as_str().map(str::to_owned)
    }

    /// The receiver, if it is a method, and then the arguments.
    fn spell_inputs(&mut self, call: &Library) -> Vec<Vec<String>> {
        let receiver = self.receiver_of(call).map(|it| self.spell_values(&[it]));
        let arguments = self.spell_each(self.program.positional(call.node), call.context);
        receiver.into_iter().chain(arguments).collect()
    }

    fn spell_call(&mut self, call: &Rc<Library>) -> Option<Vec<String>> {
        let (name, effects) = (call.last_name(), call.effects);
        let arguments = self.program.positional(call.node);
        if effects.has(Effect::JoinsPath) {
            let inputs = self.spell_inputs(call);
            return Some(self.joined(inputs, "/"));
        }
        if effects.has(Effect::Variable) {
            let mut texts = self.hole(call.node, &Value::Library(Rc::clone(call)));
            texts.extend(self.spell(*arguments.get(1)?, call.context));
            return Some(texts);
        }
        if effects.has(Effect::Decodes) && !effects.has(Effect::Converts) {
            return self.spell_decoded(call).filter(|_| self.spells_decoded);
        }
        match (name, arguments) {
            ("URL", &[path, base]) => {
                let parts = self.spell_each(&[base, path], call.context);
                Some(self.joined(parts, ""))
            }
            ("unwrap_or", &[default]) => Some(self.spell(default, call.context)),
            _ if effects.has(Effect::Converts) || is_listed(KEEP_TEXT, name) => {
                let input = self.first_input(call);
                Some(self.spell_values(&input))
            }
            ("concat", _) => {
                let inputs = self.spell_inputs(call);
                Some(self.joined(inputs, ""))
            }
            ("join", _) => self.spell_join(call),
            ("format" | "Format" | "sprintf" | "__mod__", _) => self.spell_format(call),
            ("replace" | "replaceAll", [_, _]) => {
                let [texts, old, new] = &self.spell_inputs(call)[..] else {
                    return None;
                };
                let (old, new) = (old.first().filter(|it| !it.is_empty())?, new.first()?);
                let fits = |text: &&String| text.len() * new.len() <= TEXT_LIMIT * old.len();
                Some(
                    texts
                        .iter()
                        .filter(fits)
                        .map(|it| it.replace(old, new))
                        .collect(),
                )
            }
            _ => None,
        }
    }

    /// JavaScript's `list.join(separator)`, and Python's `separator.join(list)`.
    fn spell_join(&mut self, call: &Library) -> Option<Vec<String>> {
        let mut list = vec![self.receiver_of(call)?];
        let mut separator = self.resolve_all(self.program.positional(call.node), call.context);
        if matches!(list[0], Value::Code(node, _) if matches!(self.program[node], Node::Text(_))) {
            std::mem::swap(&mut list, &mut separator);
        }
        let separator = self.spell_values(&separator).pop().unwrap_or_default();
        match self.spell_items(&list) {
            Some(items) => Some(self.joined(items, &separator)),
            None => list[0..]
                .first()?
                .as_library()
                .map(|_| self.spell_values(&list)),
        }
    }

    fn spell_format(&mut self, call: &Library) -> Option<Vec<String>> {
        static PLACEHOLDER: LazyLock<Regex> = pattern!(r"(?-u)%[sdv]|\{(\w*)\}");
        let program = self.program;
        let mut inputs = self.spell_inputs(call);
        if let [tuple] = program.positional(call.node)
            && let Node::List(items) = &program[*tuple]
        {
            inputs.pop();
            inputs.extend(self.spell_each(items, call.context));
        }
        let mut inputs = inputs.into_iter();
        let template = inputs.next()?.pop()?;
        let (mut parts, mut end) = (Vec::new(), 0);
        for found in PLACEHOLDER.captures_iter(&template) {
            let whole = found.get(0)?;
            let name = found
                .get(1)
                .map(|it| it.as_str())
                .filter(|it| !it.is_empty());
            let keyword =
                name.and_then(|it| program.field_among(program.call_parts(call.node).1, &[it]));
            parts.push(vec![template[end..whole.start()].to_owned()]);
            parts.push(match keyword {
                Some(value) => self.spell(value, call.context),
                None => inputs.next().unwrap_or_default(),
            });
            end = whole.end();
        }
        parts.push(vec![template[end..].to_owned()]);
        Some(self.joined(parts, ""))
    }

    /// An address or a name may be encoded, so that a search for it finds nothing.
    fn spell_decoded(&mut self, call: &Rc<Library>) -> Option<Vec<String>> {
        let input = self.first_input(call);
        let name = call.name.to_lowercase();
        let items = self.spell_items(&input);
        let is_items = items.is_some() || name.contains("fromc") || name == "chr()";
        let inputs = items.unwrap_or_else(|| self.spell_inputs(call));
        let texts = match is_items && !name.contains("reverse") {
            true => {
                let character = |it: &Vec<String>| char::from_u32(it.first()?.parse().ok()?);
                vec![inputs.iter().map(character).collect::<Option<String>>()?]
            }
            false => {
                let encoding = inputs
                    .get(1)
                    .and_then(|it| it.first())
                    .map_or("", String::as_str);
                let form = format!("{name} {encoding}");
                let exact = inputs.first()?.iter().filter(|it| is_exact(it));
                exact.filter_map(|text| decoded(text, &form)).collect()
            }
        };
        Some(texts)
    }
}

/// `form` is the decoder's name and its second argument.
fn decoded(text: &str, form: &str) -> Option<String> {
    let has = |words: &[&str]| words.iter().any(|word| form.contains(word));
    let bytes = if has(&["hex", "b16"]) {
        hex::decode(text).ok()?
    } else if has(&["base64", "b64", "atob"]) {
        let standard = text.replace('-', "+").replace('_', "/");
        STANDARD_NO_PAD
            .decode(standard.trim_end_matches('='))
            .ok()?
    } else if has(&["reverse"]) {
        return Some(text.chars().rev().collect());
    } else {
        return None;
    };
    String::from_utf8(bytes).ok()
}
