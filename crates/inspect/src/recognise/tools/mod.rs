//! Finds tool definitions, and other text for the model, by their shape.

mod calls;
mod declared;
mod docstring;
mod draft;
mod found;
mod functions;
mod mounts;
mod records;
mod schema;
mod topic;
mod typing;
mod variants;

use mcp_vet_engine::facts::{ArchiveProblem, Tool};

use crate::files::manifest::Manifest;
use crate::languages::Style;
use crate::program::{Node, Program, Site};
use crate::recognise::fold::{Cause, Env, Folder, Value};
use draft::{DESCRIPTION_KEYS, Draft, HINTS, NAME_KEYS, SCHEMA_KEYS};
use found::{Collector, Entry, Found};
use mounts::Mounts;
use variants::{Supply, Variants};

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
    let fastmcp_parses_docstrings = manifest.fastmcp_parses_docstrings();
    let mut folder = Folder::new(program);
    let mounts = Mounts::find(&mut folder);
    let uses_fastmcp = program.files().any(|file| file.uses_fastmcp == Some(true));
    let (variants, collector) = Default::default();
    let mut finder = Finder {
        budget_at_last_find: 0,
        wasted: 0,
        folder,
        mounts,
        variants,
        collector,
        fastmcp_parses_docstrings,
        uses_fastmcp,
    };
    let mut computes_hints = false;
    for &site in &program.sites {
        finder.budget_at_last_find = finder.folder.budget();
        finder.visit(site, &[]);
        computes_hints |= makes_hints(&mut finder.folder, site);
        if finder.folder.is_exhausted() {
            return Err(ArchiveProblem::TooDeep(program[site.file].path.to_owned()));
        }
    }
    declared::add(manifest, &mut finder.collector);
    Ok(finder
        .collector
        .finish(computes_hints || program.touches_member(HINTS[1][0])))
}

impl Finder<'_> {
    /// Returns whether the site yielded a tool.
    fn visit(&mut self, site: Site, supplies: &[Supply]) -> bool {
        self.folder.start_site();
        let env = variants::env(&mut self.folder, supplies);
        match recognise(&mut self.folder, site, env) {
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

    fn add_text(&mut self, site: Site, text: &str) {
        if self.folder.spend_on_text(text.len()) {
            let location = self.collector.locate(self.folder.program, site);
            self.collector.add_text(text, location);
        }
    }

    fn add_tool(&mut self, site: Site, name: &Value, draft: &Draft) -> bool {
        let program = self.folder.program;
        let cuts = self.fastmcp_parses_docstrings
            && program[site.file].uses_fastmcp.unwrap_or(self.uses_fastmcp);
        self.folder.start_site();
        let definition = draft.define(&mut self.folder, cuts);
        self.add_text(site, &definition.left_out);
        let is_usable = |text: &crate::recognise::fold::Text| {
            !text.partial
                || (definition.json.contains_key("description")
                    && is_name(&text.content)
                    && text.content.trim_matches(['_', '-']).len() > 2)
        };
        let names = name.options().iter().filter_map(|option| {
            if let Value::Text(text) = option {
                Some(text)
            } else {
                None
            }
        });
        let names: Vec<_> = names
            .filter(|text| !text.content.is_empty() && is_usable(text))
            .take(8)
            .collect();
        if names.is_empty() {
            // Without a name it is no tool to list, but its text must still be judged.
            definition
                .json
                .values()
                .flat_map(found::sentences)
                .for_each(|text| self.add_text(site, text));
            return false;
        }
        for text in names {
            let mut json = definition.json.clone();
            self.folder.spend_on_text(text.content.len() + 1024);
            json.insert(
                "name".into(),
                self.mounts
                    .full_name(&mut self.folder, draft.server.as_ref(), &text.content)
                    .into(),
            );
            let location = Some(self.collector.locate(program, site));
            let tool = Tool {
                definition: json,
                computed_hints: definition.computed_hints.clone(),
                location,
            };
            self.collector.add_tool(Entry {
                tool,
                partial: definition.partial || name.exact_text().is_none(),
                direct: draft.direct,
                is_mention: !draft.direct
                    && draft.function.is_none()
                    && !draft.fields.has(SCHEMA_KEYS),
            });
        }
        if name.exact_text().is_some() {
            self.budget_at_last_find = self.folder.budget();
        }
        true
    }
}

fn recognise(folder: &mut Folder, site: Site, env: Env) -> Option<Match> {
    let program = folder.program;
    let mut styles = program[site.file].language.styles.iter();
    styles.find_map(|style| match (style, &program[site.node]) {
        (Style::Function, Node::Call(..)) => functions::recognise(folder, site, env),
        (Style::Arguments, Node::Call(..)) => calls::recognise(folder, site, env),
        (Style::Fields, &Node::Class(class)) => records::recognise_class(folder, site, class, env),
        (Style::Fields, _) => records::recognise_fields(folder, site, env),
        _ => None,
    })
}

/// Whether the site makes a `destructiveHint` for tools that are defined elsewhere: from a
/// variable, or as a function's result.
fn makes_hints(folder: &mut Folder, site: Site) -> bool {
    let program = folder.program;
    let (Node::Object(items) | Node::Call(_, items)) = &program[site.node] else {
        return false;
    };
    let field = |keys: &[&str]| {
        items.iter().find_map(|&item| match program[item] {
            Node::Field(key, value) if keys.contains(&program.literal(key)) => Some(value),
            _ => None,
        })
    };
    let Some(hint) = field(&HINTS[1]) else {
        return false;
    };
    match folder.fold_to_call(&Value::Code(hint, Env::EMPTY)) {
        Value::Bool(_) => {
            let is_inline = |name| ["annotations", "tool"].contains(&program.last_name(name));
            field(NAME_KEYS).is_none()
                && !topic::labels(program, site)
                    .take(2)
                    .any(|label| is_inline(label.name))
        }
        // The SDK's own schema of the hints, in a bundle.
        Value::Call(call, _) => !["optional", "boolean"].contains(&folder.callee_name(call)),
        _ => true,
    }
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
