//! A class for each tool, with its name and description as fields, getters or methods.

use std::rc::Rc;

use heck::{ToPascalCase, ToSnakeCase};

use super::Match;
use super::draft::{DESCRIPTION_KEYS, Draft, HANDLER_KEYS, NAME_KEYS, SCHEMA_KEYS};
use super::records::{self, OFFER_KEYS};
use super::topic::{self, Topic};
use crate::program::{ClassId, Program, Site};
use crate::recognise::fold::{Env, Folder, Record, Value};

const OTHER_KEYS: &[&str] = &["title", "annotations", "outputSchema"];
/// Beside `HANDLER_KEYS`: what a class calls the method that does its tool's work.
const OTHER_METHODS: &[&str] = &["apply", "forward", "_run", "__call__"];

/// Each key, and how members of that meaning are spelled in this program.
pub(super) struct Spellings(Vec<(&'static str, Vec<String>)>);

impl Spellings {
    pub(super) fn in_program(program: &Program) -> Self {
        let keys = [
            NAME_KEYS,
            DESCRIPTION_KEYS,
            SCHEMA_KEYS,
            HANDLER_KEYS,
            OFFER_KEYS,
            OTHER_KEYS,
        ];
        let spell = |&key: &&'static str| {
            let (pascal, snake) = (key.to_pascal_case(), key.to_snake_case());
            let mut spellings = vec![
                key.to_owned(),
                format!("get{pascal}"),
                format!("get_{snake}"),
                pascal,
                snake.to_uppercase(),
                snake,
            ];
            spellings.retain(|spelling| program.text_node(spelling).is_some());
            (key, spellings)
        };
        Self(keys.into_iter().flatten().map(spell).collect())
    }

    fn of(&self, keys: &[&str]) -> impl Iterator<Item = &String> {
        let wanted = self.0.iter().filter(|(key, _)| keys.contains(key));
        wanted.flat_map(|(_, spellings)| spellings)
    }
}

pub(super) fn recognise(
    folder: &mut Folder,
    spellings: &Spellings,
    site: Site,
    id: ClassId,
    env: Env,
) -> Option<Match> {
    let program = folder.program;
    let class = &program[id];
    let base = class.base.map_or("", |base| program.last_name(base));
    let topic = topic::of_name(base).or_else(|| topic::of_name(program.literal(class.name)));
    let declares = |keys| {
        spellings
            .of(keys)
            .any(|it| program.member(class.members, it).is_some())
    };
    let docstring = class.docstring.filter(|_| topic == Some(Topic::Tool));
    let may_inherit_description = docstring.is_some() || class.base.is_some();
    if !(declares(DESCRIPTION_KEYS) || declares(NAME_KEYS) && may_inherit_description) {
        return named_after_class(folder, spellings, id, env).map(Match::Tool);
    }

    let mut record = members(folder, spellings, id, env);
    if let Some(docstring) = docstring {
        record
            .fields
            .entry("description".into())
            .or_insert(Value::Code(docstring, env));
    }
    if has_unknown_base(folder, id, env) {
        record.others.push(Value::UNKNOWN);
    }
    // A base class often derives `name` from the `toolName` that each subclass states.
    let names = NAME_KEYS.iter().filter_map(|&key| record.fields.get(key));
    let names: Vec<_> = names.map(|name| called_if_method(folder, name)).collect();
    let known = names
        .iter()
        .find(|name| folder.fold(name).exact_text().is_some());
    let name = known.or(names.first())?.clone();
    records::judge(folder, site, Draft::new(name, Rc::new(record)), topic)
}

/// A base class may work out each tool's name from `__name__`. By convention `ReadFileTool` is
/// then `read_file`, and its one method gives the description and the parameters.
fn named_after_class(
    folder: &mut Folder,
    spellings: &Spellings,
    id: ClassId,
    env: Env,
) -> Option<Draft> {
    let program = folder.program;
    let class = &program[id];
    let stem = program.literal(class.name).strip_suffix("Tool")?;
    program.text_node("__name__").and(class.base)?;
    let mut methods = HANDLER_KEYS.iter().chain(OTHER_METHODS);
    let (_, method) = methods.find_map(|name| program.member(class.members, name))?;
    let Value::Function(method, _) = folder.fold_node(*method.values.last()?, env) else {
        return None;
    };
    let mut names = spellings.of(NAME_KEYS);
    let name = names.find_map(|name| folder.class_member(id, env, name))?;
    let name = called_if_method(folder, &name);
    if stem.is_empty() || folder.fold(&name).exact_text().is_some() {
        return None;
    }
    let mut fields = Record::default();
    fields.others.push(Value::UNKNOWN);
    let docstring = program[method].docstring.or(class.docstring)?;
    let description = Value::Code(docstring, env);
    fields.fields.insert("description".into(), description);
    Some(Draft {
        function: Some((method, env)),
        ..Draft::new(Value::text(stem.to_snake_case()), Rc::new(fields))
    })
}

fn members(folder: &mut Folder, spellings: &Spellings, class: ClassId, env: Env) -> Record {
    let mut record = Record::default();
    for (key, spellings) in &spellings.0 {
        let member = spellings
            .iter()
            .find_map(|it| folder.class_member(class, env, it));
        record
            .fields
            .extend(member.map(|value| ((*key).into(), value)));
    }
    record
}

fn called_if_method(folder: &mut Folder, member: &Value) -> Value {
    match folder.fold_to_call(member) {
        method @ Value::Function(..) => folder.called(&method),
        other => other,
    }
}

/// Such a class comes from another package, and may give its subclasses any hints.
fn has_unknown_base(folder: &mut Folder, class: ClassId, env: Env) -> bool {
    let lineage = folder.lineage(class, env);
    lineage
        .last()
        .is_some_and(|&(oldest, _)| folder.program[oldest].base.is_some())
}
