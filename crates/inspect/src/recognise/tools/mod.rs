//! Finds tool definitions, and other text for the model, by their shape.

mod attributes;
mod calls;
mod classes;
mod declared;
mod docstring;
mod draft;
mod fastapi;
mod found;
mod functions;
mod hints;
mod mounts;
mod openapi;
mod records;
mod registrations;
mod schema;
mod setters;
mod topic;
mod typing;
mod variants;

use mcp_vet_engine::facts::{ArchiveProblem, Location, Tool};

use crate::files::manifest::Manifest;
use crate::languages::Style;
use crate::program::{Node, Program, Site};
use crate::recognise::fold::{Cause, Env, Folder, Text, Value};
use classes::Spellings;
use draft::{
    DESCRIPTION_KEYS, Definition, Draft, HANDLER_KEYS, INPUT_SCHEMA_KEYS, NAME_KEYS, SCHEMA_KEYS,
};
use fastapi::Routes;
use found::{Collector, Entry};
pub(crate) use found::{Found, sentences};
use mounts::Mounts;
use variants::{Supply, Variants};

/// How many names one definition can have, when only running the code would tell which.
const NAME_LIMIT: usize = 8;
/// What copying a definition for one of its names is taken to cost.
const DEFINITION_BYTES: usize = 1024;
/// How many loops and helpers can stand between a definition and its constants.
const SUPPLY_LIMIT: usize = 4;

/// The steps that a site may spend on variants since it last yielded a tool, and that all sites may
/// waste so.
const FRUITLESS_STEPS_PER_SITE: usize = 20_000;
const FRUITLESS_STEPS_IN_ALL: usize = 1_000_000;

enum Match {
    Tool(Draft),
    /// Server instructions, or what describes a prompt or a resource.
    Texts(Vec<Value>),
    /// A registration that shows what it registers only once this is supplied.
    Depends(Cause),
}

struct Finder<'p> {
    folder: Folder<'p>,
    mounts: Mounts,
    spellings: Spellings,
    variants: Variants,
    collector: Collector,
    /// The budget when the current site began, or last yielded a tool.
    budget_at_last_find: usize,
    wasted: usize,
    fastmcp_parses_docstrings: bool,
    /// Whether the package as a whole builds on `fastmcp`, for files that import no framework
    /// themselves.
    uses_fastmcp: bool,
}

pub(crate) fn find(program: &Program, manifest: &Manifest) -> Result<Found, ArchiveProblem> {
    let mut folder = Folder::new(program);
    let routes = Routes::find(&mut folder);
    let mut finder = Finder {
        mounts: Mounts::find(&mut folder),
        folder,
        spellings: Spellings::in_program(program),
        variants: Variants::default(),
        collector: Collector::default(),
        budget_at_last_find: 0,
        wasted: 0,
        fastmcp_parses_docstrings: manifest.fastmcp_parses_docstrings(),
        uses_fastmcp: program.files().any(|file| file.uses_fastmcp == Some(true)),
    };
    let mut computes_hints = hints::are_set_as_members(program);
    for &site in &program.sites {
        finder.budget_at_last_find = finder.folder.budget();
        if !finder.visit(site, &[]) {
            finder.note_if_registration(site);
        }
        routes.add(&mut finder.folder, site, &mut finder.collector);
        computes_hints |= hints::are_made_at(&mut finder.folder, site);
        if finder.folder.is_exhausted() {
            return Err(ArchiveProblem::TooDeep(program[site.file].path.to_owned()));
        }
    }
    openapi::add(program, &mut finder.collector);
    declared::add(manifest, &mut finder.collector);
    Ok(finder.collector.finish(computes_hints))
}

impl Finder<'_> {
    /// Returns whether the site yielded a tool.
    fn visit(&mut self, site: Site, supplies: &[Supply]) -> bool {
        self.folder.start_site();
        let env = variants::env(&mut self.folder, supplies);
        match self.recognise(site, env) {
            None => false,
            Some(Match::Depends(cause)) => self.visit_variants(site, supplies, cause),
            Some(Match::Texts(texts)) => {
                let texts: Vec<_> = texts.iter().map(|text| self.folder.text(text)).collect();
                if !self.visit_variants(site, supplies, texts.iter().find_map(|text| text.cause)) {
                    texts
                        .iter()
                        .for_each(|text| self.add_text(site, &text.content));
                }
                texts.iter().any(|text| !text.content.is_empty())
            }
            Some(Match::Tool(draft)) => {
                let name = self.folder.fold(&draft.name);
                let cause = self.folder.cause_of(&name).or_else(|| {
                    self.folder
                        .text(draft.fields.first_of(DESCRIPTION_KEYS)?)
                        .cause
                });
                self.visit_variants(site, supplies, cause) || self.add_tool(site, &name, &draft)
            }
        }
    }

    fn visit_variants(&mut self, site: Site, supplies: &[Supply], cause: Cause) -> bool {
        let Some(scope) = cause.filter(|_| supplies.len() < SUPPLY_LIMIT) else {
            return false;
        };
        let mut found = false;
        for supplies in self
            .variants
            .extend(&mut self.folder, supplies, scope, SUPPLY_LIMIT as u32)
        {
            let spent = self.budget_at_last_find - self.folder.budget();
            let allowance = if self.wasted > FRUITLESS_STEPS_IN_ALL {
                FRUITLESS_STEPS_PER_SITE / 100
            } else {
                FRUITLESS_STEPS_PER_SITE
            };
            if spent > allowance || self.folder.is_exhausted() {
                self.wasted += if supplies.len() == 1 { spent } else { 0 };
                break;
            }
            found |= self.visit(site, &supplies);
        }
        found
    }

    fn recognise(&mut self, site: Site, env: Env) -> Option<Match> {
        let Self {
            folder, spellings, ..
        } = self;
        let program = folder.program;
        let mut styles = program[site.file].language.styles.iter();
        styles.find_map(|style| match (style, &program[site.node]) {
            (Style::Fields, &Node::Class(id)) => {
                classes::recognise(folder, spellings, site, id, env)
            }
            (Style::Fields, _) => records::recognise_fields(folder, site, env),
            (_, Node::Object(_) | Node::Class(_)) => None,
            (Style::Arguments, _) => calls::recognise(folder, site, env),
            (Style::Function, _) => functions::recognise(folder, site, env),
            (Style::Attribute(known), _) => attributes::recognise(folder, site, env, known),
            (Style::Options, _) => setters::recognise_options(folder, site, env),
            (Style::Builder, _) => setters::recognise_builder(folder, site, env),
        })
    }

    /// For a site that yielded no tool.
    fn note_if_registration(&mut self, site: Site) {
        let is_unexplained = if registrations::are_definitions(self.folder.program, site) {
            let again = self.recognise(site, Env::EMPTY);
            matches!(again, Some(Match::Tool(draft)) if draft.direct)
        } else {
            registrations::is_unexplained(&mut self.folder, site)
        };
        if is_unexplained {
            let location = self.locate(site);
            self.collector.add_nameless(location);
        }
    }

    fn locate(&mut self, site: Site) -> Location {
        self.folder.program.location_of(site.node)
    }

    fn add_text(&mut self, site: Site, text: &str) {
        if self.folder.spend_on_text(text.len()) {
            let location = self.locate(site);
            self.collector.add_text(text, location);
        }
    }

    fn add_tool(&mut self, site: Site, name: &Value, draft: &Draft) -> bool {
        let file = &self.folder.program[site.file];
        let uses_fastmcp =
            file.language.name() == "python" && file.uses_fastmcp.unwrap_or(self.uses_fastmcp);
        self.folder.start_site();
        let definition = draft.define(
            &mut self.folder,
            uses_fastmcp && self.fastmcp_parses_docstrings,
        );
        self.add_text(site, &definition.left_out);
        let names = usable_names(name, &definition);
        if names.is_empty() {
            // Without a name it is no tool to list, but its text must still be judged.
            for text in definition.json.values().flat_map(sentences) {
                self.add_text(site, text);
            }
            return false;
        }

        let is_undescribed = draft.has_unknown_description(&mut self.folder);
        let is_full = draft.function.is_some()
            || [INPUT_SCHEMA_KEYS, HANDLER_KEYS, &["annotations"]]
                .iter()
                .any(|keys| draft.fields.has(keys))
            || (draft.fields.has(NAME_KEYS) && draft.fields.has(SCHEMA_KEYS));
        for text in names {
            self.folder
                .spend_on_text(text.content.len() + DEFINITION_BYTES);
            let server = draft.server.as_ref();
            let full_name = self
                .mounts
                .full_name(&mut self.folder, server, &text.content);
            let location = self.locate(site);
            if is_undescribed {
                self.collector.add_undescribed(&full_name, location.clone());
            }
            self.collector.definitions.push((full_name.clone(), site));
            let mut json = definition.json.clone();
            json.insert("name".into(), full_name.into());
            let tool = Tool {
                definition: json,
                computed_hints: definition.computed_hints.clone(),
                location: Some(location),
            };
            self.collector.add_tool(Entry {
                tool,
                partial: definition.partial || name.exact_text().is_none(),
                direct: draft.direct,
                is_mention: !draft.direct && !is_full,
            });
        }
        if name.exact_text().is_some() {
            self.budget_at_last_find = self.folder.budget();
        }
        true
    }
}

/// A partly computed name will do if enough of it is known, and the tool is described.
fn usable_names<'v>(name: &'v Value, definition: &Definition) -> Vec<&'v Text> {
    let is_described = definition.json.contains_key("description");
    let is_telling = |name: &str| is_name(name) && name.trim_matches(['_', '-']).len() > 2;
    let usable = |option: &'v Value| match option {
        Value::Text(text) if text.content.is_empty() => None,
        Value::Text(text) if !text.partial || (is_described && is_telling(&text.content)) => {
            Some(text)
        }
        _ => None,
    };
    name.options()
        .iter()
        .filter_map(usable)
        .take(NAME_LIMIT)
        .collect()
}

/// What MCP allows in a tool's name, and a little more.
fn is_name(text: &str) -> bool {
    (1..=128).contains(&text.len())
        && !text.starts_with('-')
        && text
            .chars()
            .all(|c| !c.is_ascii() || c.is_ascii_alphanumeric() || "_-.:/".contains(c))
}

/// Whether the value may be text. `z.string()` under the key `description` is a parameter's schema
/// instead.
fn is_text(folder: &mut Folder, value: &Value) -> bool {
    const SCHEMA_METHODS: &[&str] = &[
        "describe", "optional", "enum", "union", "nullable", "nullish", "default", "min", "max",
        "Field",
    ];
    let is_schema = |method: &str| {
        SCHEMA_METHODS.contains(&method)
            || (method.starts_with(char::is_lowercase)
                && method != "str"
                && schema::json_type(method).is_some())
    };
    if let Value::Call(call, _) = folder.fold_to_call(value)
        && is_schema(folder.callee_name(call))
    {
        return false;
    }
    !matches!(
        folder.fold(value),
        Value::Object(_)
            | Value::List(_)
            | Value::Bool(_)
            | Value::Number(_)
            | Value::Class(..)
            | Value::Null
    )
}
