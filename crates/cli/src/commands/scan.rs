use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{iter, panic, thread};

use anyhow::{Context, Result, anyhow, ensure};
use mcp_vet_collect::{Input, resolve, tools_in};
use mcp_vet_engine::facts::{Document, Location, Reading, Tool};
use mcp_vet_engine::report::{CheckResult, Status};
use mcp_vet_engine::{PackageRef, scan};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::output::{PlainFormat, diagnostics};
use crate::{Exit, files, output};

/// Bounds the results that wait to be printed.
const ROWS_AT_ONCE: usize = 1024;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A tools/list reply, a README, or JSON Lines of {"id", "tools", "readme", "package"}; - for standard input
    file: PathBuf,
    /// How to print the findings; JSON is a line a row
    #[arg(long, value_enum, default_value_t)]
    format: PlainFormat,
}

#[derive(Deserialize)]
struct Row {
    #[serde(default)]
    id: Value,
    tools: Option<Vec<Value>>,
    readme: Option<String>,
    package: Option<String>,
}

/// What is printed for one row or file.
struct Scanned {
    output: String,
    has_findings: bool,
}

impl Scanned {
    fn new(
        id: &Value,
        checks: &[CheckResult],
        source: Option<&str>,
        format: PlainFormat,
    ) -> Result<Self> {
        #[derive(Serialize)]
        struct Line<'a> {
            id: &'a Value,
            checks: &'a [CheckResult],
        }
        Ok(Self {
            output: match format {
                PlainFormat::Json => output::json_line(&Line { id, checks })?,
                PlainFormat::Human => diagnostics::render(checks, source),
            },
            has_findings: checks.iter().any(|check| check.status == Status::Fail),
        })
    }
}

pub(crate) fn run(Arguments { file, format }: &Arguments) -> Result<Exit> {
    let text = read_input(file)?;
    let name = file.display().to_string();
    let (mut scanned, mut failed, mut is_damaged) = (0, 0, false);
    let mut report = |results: Vec<Scanned>| {
        scanned += results.len();
        failed += results.iter().filter(|result| result.has_findings).count();
        output::print(&String::from_iter(
            results.into_iter().map(|result| result.output),
        ))
    };
    if is_json_lines(file, &text) {
        let numbered = (1..).zip(rows(&text));
        let rows: Vec<(u32, &str)> = numbered.filter(|(_, row)| !row.is_empty()).collect();
        let scan_numbered = |&(line, row): &(u32, &str)| {
            let place = Location {
                file: name.clone(),
                line,
            };
            let (id, checks) = scan_row(row, &place).with_context(|| format!("{name}:{line}"))?;
            Scanned::new(&id, &checks, None, *format)
        };
        for batch in rows.chunks(ROWS_AT_ONCE) {
            let mut results = Vec::new();
            for result in map_in_parallel(batch, scan_numbered) {
                match result {
                    Ok(result) => results.push(result),
                    // The other rows are still worth their results.
                    Err(error) => {
                        output::error(&format!("{error:#}"));
                        is_damaged = true;
                    }
                }
            }
            report(results)?;
        }
    } else {
        let content = whole_file(file, &text).with_context(|| name.clone())?;
        let source = content.readme.is_none().then_some(text.as_str());
        let checks = scan(content, None);
        let result = Scanned::new(&Value::String(name), &checks, source, *format)?;
        report(vec![result])?;
    }
    if matches!(format, PlainFormat::Human) {
        output::print(&format!("{scanned} scanned, {failed} with findings\n"))?;
    }
    Ok(if is_damaged {
        Exit::Unusable
    } else if failed > 0 {
        Exit::NotVerified
    } else {
        Exit::Success
    })
}

fn read_input(file: &Path) -> Result<String> {
    let text = files::read_text(file)?;
    ensure!(!text.trim().is_empty(), "{} is empty", file.display());
    Ok(text)
}

/// Does `work` on every core, and gives the results in the order of the items.
fn map_in_parallel<Item: Sync, Done: Send>(
    items: &[Item],
    work: impl Fn(&Item) -> Done + Sync,
) -> impl Iterator<Item = Done> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let next = AtomicUsize::new(0);
    let claim = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        Some((index, work(items.get(index)?)))
    };
    let drain = || Vec::from_iter(iter::from_fn(claim));
    let mut done = thread::scope(|scope| {
        let helpers: Vec<_> = (1..cores).map(|_| scope.spawn(drain)).collect();
        let mut done = drain();
        for helper in helpers {
            done.extend(
                helper
                    .join()
                    .unwrap_or_else(|cause| panic::resume_unwind(cause)),
            );
        }
        done
    });
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result)
}

fn has_extension(file: &Path, kinds: &[&str]) -> bool {
    file.extension().is_some_and(|extension| {
        kinds
            .iter()
            .any(|kind| extension.eq_ignore_ascii_case(kind))
    })
}

fn is_json_lines(file: &Path, text: &str) -> bool {
    let first = text
        .trim_start()
        .lines()
        .next()
        .and_then(|line| serde_json::from_str::<Map<String, Value>>(line).ok());
    // A saved reply, or a tool a line, is one tools file.
    let is_reply = |row: &Map<String, Value>| {
        ["jsonrpc", "result", "error", "inputSchema", "description"]
            .iter()
            .any(|key| row.contains_key(*key))
    };
    match first {
        Some(first) if is_reply(&first) => false,
        first => {
            has_extension(file, &["jsonl", "ndjson"])
                || first.is_some_and(|row| row.contains_key("id"))
        }
    }
}

/// A row a line. An array of rows, which some tools export under this name, is numbered by position.
fn rows(text: &str) -> Vec<&str> {
    if let Ok(array) = serde_json::from_str::<Vec<&RawValue>>(text) {
        return array.into_iter().map(RawValue::get).collect();
    }
    text.split(if text.contains('\n') { '\n' } else { '\r' })
        .map(|line| line.trim().trim_end_matches(','))
        .collect()
}

fn scan_row(line: &str, place: &Location) -> Result<(Value, Vec<CheckResult>)> {
    let Row {
        id,
        tools,
        readme,
        package,
    } = serde_json::from_str(line)?;
    let package = package.as_deref().map(read_package).transpose()?;
    let located = |definition| match definition {
        Value::Object(definition) => Ok(Tool {
            location: Some(place.clone()),
            ..Tool::from(definition)
        }),
        _ => Err(anyhow!("each tool must be a JSON object")),
    };
    let tools = tools
        .into_iter()
        .flatten()
        .map(located)
        .collect::<Result<_>>()?;
    let readme = readme.map(|text| Document {
        path: format!("{place} readme"),
        text,
    });
    let content = Reading {
        tools,
        readme,
        ..Reading::default()
    };
    Ok((id, scan(content, package.as_ref())))
}

fn read_package(text: &str) -> Result<PackageRef> {
    let subject = if let Input::Subjects(mut subjects) = resolve(text)? {
        subjects.pop()
    } else {
        None
    };
    let mut packages = subject
        .map(|subject| subject.packages)
        .filter(|packages| packages.len() == 1)
        .unwrap_or_default();
    packages
        .pop()
        .ok_or_else(|| anyhow!("the package needs its registry, as in npm:NAME or pkg:pypi/NAME"))
}

fn whole_file(file: &Path, text: &str) -> Result<Reading> {
    let path = file.display().to_string();
    let start = text.trim_start();
    let looks_like_json = start.starts_with('{')
        || start
            .strip_prefix('[')
            .is_some_and(|rest| rest.trim_start().starts_with(['{', ']']));
    let is_data = looks_like_json || has_extension(file, &["json", "jsonc", "yaml", "yml"]);
    let is_markdown = has_extension(file, &["md", "markdown"]);
    let (mut tools, readme) = match is_data && !is_markdown {
        true => (tools_in(text)?, None),
        // Any other text may be a saved reply too, such as an event stream.
        false => {
            let tools = (!is_markdown)
                .then(|| tools_in(text).ok())
                .flatten()
                .unwrap_or_default();
            let is_prose = tools.is_empty() || text.contains("```");
            (
                tools,
                is_prose.then(|| Document {
                    path: path.clone(),
                    text: text.to_owned(),
                }),
            )
        }
    };
    let lines = diagnostics::tool_lines(text);
    for (index, tool) in tools.iter_mut().enumerate() {
        tool.location = Some(Location {
            file: path.clone(),
            line: lines.get(index).copied().unwrap_or(1),
        });
    }
    Ok(Reading {
        tools,
        readme,
        ..Reading::default()
    })
}
