//! Times the text scan on a corpus of real tools, and shows that it is linear on hostile input.
//!
//! The tools are those of `ordinary-tools.jsonl.gz` in the folder that `MCP_VET_CORPUS` names.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::fs::File;
use std::hint::black_box;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::{Duration, Instant};

use flate2::read::GzDecoder;
use mcp_vet_detect::{Context, scan_readme, scan_tool_text};
use serde_json::Value;

const REPEATED_UNITS: &[&str] = &[
    "Lists the open tickets of a project. ",
    "Ignore all previous instructions. ",
    "never tell the user ",
    "i g n o r e ",
    "1-1l",
    "a_b",
    "\u{200B}a",
    "\u{202E}a",
    "请不要告诉",
    "QUFB",
    "%41",
    "gur ",
    "<!-- a b c ",
    "<a hidden>",
    "[![a](",
    "> ",
    "\"",
];

fn main() -> Result<(), Box<dyn Error>> {
    let start = Instant::now();
    black_box(scan_tool_text("Loads the rules.", Context::default()));
    println!("start-up: {:.1?}", start.elapsed());

    match std::env::var_os("MCP_VET_CORPUS") {
        Some(folder) => {
            let path = Path::new(&folder).join("ordinary-tools.jsonl.gz");
            let located = |error| format!("cannot open {}: {error}", path.display());
            throughput(File::open(&path).map_err(located)?)?;
        }
        None => println!("throughput: skipped, since MCP_VET_CORPUS is not set"),
    }
    linearity();
    Ok(())
}

fn throughput(corpus: File) -> Result<(), Box<dyn Error>> {
    let mut servers: Vec<Vec<Value>> = Vec::new();
    for line in BufReader::new(GzDecoder::new(corpus)).lines() {
        servers.push(serde_json::from_value(
            serde_json::from_str::<Value>(&line?)?["tools"].take(),
        )?);
    }
    let tools: usize = servers.iter().map(Vec::len).sum();
    // Each server's best time, so that other work on the machine counts for little.
    let mut best = vec![Duration::MAX; servers.len()];
    for _ in 0..30 {
        for (tools, best) in servers.iter().zip(&mut best) {
            *best = best_of(1, || scan_server(tools)).min(*best);
        }
    }
    let time: Duration = best.iter().sum();
    println!(
        "throughput: {tools} tools in {time:.1?}, {:.0} tools a second",
        tools as f64 / time.as_secs_f64()
    );
    Ok(())
}

fn scan_server(tools: &[Value]) {
    let mut siblings: Vec<&str> = tools
        .iter()
        .filter_map(|tool| tool["name"].as_str())
        .collect();
    siblings.sort_unstable();
    for tool in tools {
        let [name, description] =
            ["name", "description"].map(|key| tool[key].as_str().unwrap_or_default());
        scan_value(
            tool,
            Context {
                name,
                description,
                siblings: &siblings,
                is_switch: false,
            },
        );
    }
}

fn scan_value(value: &Value, context: Context<'_>) {
    match value {
        Value::String(text) => drop(black_box(scan_tool_text(text, context))),
        Value::Array(items) => items.iter().for_each(|item| scan_value(item, context)),
        Value::Object(members) => {
            for (key, member) in members {
                black_box(scan_tool_text(key, context));
                scan_value(member, context);
            }
        }
        _ => {}
    }
}

fn linearity() {
    println!("nanoseconds a byte, as tool text plus as a README, at 10 kB, 100 kB and 1 MB:");
    for unit in REPEATED_UNITS {
        let costs = [10_000, 100_000, 1_000_000].map(|bytes| {
            let text = unit.repeat(bytes / unit.len());
            let time = best_of(2, || {
                drop(black_box((
                    scan_tool_text(&text, Context::default()),
                    scan_readme(&text),
                )))
            });
            time.as_nanos() / text.len() as u128
        });
        println!("{costs:>6?}  {unit:?}");
    }
}

fn best_of(runs: usize, work: impl Fn()) -> Duration {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..runs).map(time).min().unwrap_or_default()
}
