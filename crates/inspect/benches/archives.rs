//! Reads generated packages of one to ten times the size of the largest usual one, and fails on a missed target.
//!
//! Each reading runs in a process of its own, so that the peak memory is its own. That figure needs Linux.
#![allow(clippy::print_stdout, reason = "the table is the benchmark's output")]

#[path = "../tests/common/mod.rs"]
mod common;

use std::error::Error;
use std::process::{Command, ExitCode};
use std::time::Instant;
use std::{env, fs};

const SECONDS_TARGET: f64 = 1.0;
const MEGABYTES_TARGET: f64 = 300.0;
/// How much more a megabyte may cost in the largest package than in the smallest.
const GROWTH_TARGET: f64 = 1.5;
/// Four files of this size make the usual package. Unlike a real one, all of it is code.
const FILE_BYTES: usize = 3_500_000;
const TOOLS_PER_FILE: usize = 25;

fn javascript(id: usize, is_tool: bool) -> String {
    if is_tool {
        return format!(
            "const about{id} = 'Looks up ' + 'station {id}.';\n\
             server.registerTool('tide_{id}', {{ description: about{id}, \
             inputSchema: {{ day: z.string().describe('Which day') }} }}, step{id});\n"
        );
    }
    format!(
        "// Keeps the readings that are recent enough to be shown on the chart of this station.\n\
         async function step{id}(readings, options = {{}}) {{\n  const recent = [];\n  \
         for (const reading of readings) {{\n    if (reading.measuredAt > options.since && !reading.discarded)\n      \
         recent.push({{ station: reading.station, label: `reading ${{reading.index}} of {id}` }});\n  }}\n  \
         return await formatReadings(recent, \"The station has sent no readings yet\");\n}}\n"
    )
}

fn python(id: usize, is_tool: bool) -> String {
    if is_tool {
        return format!("@mcp.tool()\ndef tide_{id}(day: str):\n    \"\"\"Looks up station {id}.\"\"\"\n");
    }
    format!(
        "async def step{id}(readings, since=None):\n    \
         \"\"\"Keeps the readings that are recent enough to be shown on the chart of this station.\"\"\"\n    \
         recent = []\n    for reading in readings:\n        if reading.measured_at > since and not reading.discarded:\n            \
         recent.append({{'station': reading.station, 'label': f'reading {{reading.index}} of {id}'}})\n    \
         return await format_readings(recent, 'The station has sent no readings yet')\n"
    )
}

fn generate(extension: &str, scale: usize) -> Vec<u8> {
    let unit = if extension == "js" { javascript } else { python };
    let mut ids = 0..;
    let file = |number| {
        let mut source = String::new();
        for (index, id) in ids.by_ref().enumerate() {
            source += &unit(id, index < TOOLS_PER_FILE);
            if source.len() >= FILE_BYTES {
                break;
            }
        }
        (format!("lib/part{number}.{extension}"), source)
    };
    common::tarball("package", &(0..4 * scale).map(file).collect::<Vec<_>>())
}

/// Prints the tools found, the seconds taken and the peak megabytes.
fn measure(path: &str) -> Result<(), Box<dyn Error>> {
    let archive = fs::read(path)?;
    let start = Instant::now();
    let reading = common::read(&archive).map_err(|problem| format!("{problem:?}"))?;
    let seconds = start.elapsed().as_secs_f64();
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no peak memory is reported")?;
    let kibibytes: f64 = peak.trim_end_matches("kB").trim().parse()?;
    println!("{} {seconds} {}", reading.tools.len(), kibibytes * 1024.0 / 1e6);
    Ok(())
}

/// The fastest of three runs.
fn run(extension: &str, scale: usize) -> Result<(f64, f64), Box<dyn Error>> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, generate(extension, scale))?;
    let mut best = (f64::INFINITY, 0.0);
    for _ in 0..3 {
        let output = Command::new(env::current_exe()?).arg("--measure").arg(file.path()).output()?;
        let figures: Vec<f64> = String::from_utf8(output.stdout)?.split_whitespace().flat_map(str::parse).collect();
        let [tools, seconds, megabytes] = figures[..] else { return Err(String::from_utf8(output.stderr)?.into()) };
        if tools != (4 * scale * TOOLS_PER_FILE) as f64 {
            return Err(format!("{tools} tools were found at scale {scale}").into());
        }
        best = (seconds.min(best.0), megabytes);
    }
    Ok(best)
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    if let [_, flag, path] = &env::args().collect::<Vec<_>>()[..]
        && flag == "--measure"
    {
        return measure(path).map(|()| ExitCode::SUCCESS);
    }
    let mut all_met = true;
    println!("code  unpacked MB  seconds  peak MB");
    for extension in ["js", "py"] {
        let mut usual = None;
        for scale in [1, 3, 10] {
            let (seconds, megabytes) = run(extension, scale)?;
            let allowance = scale as f64 * GROWTH_TARGET;
            let (most_seconds, most_megabytes) = usual
                .map_or((SECONDS_TARGET, MEGABYTES_TARGET), |(time, memory): (f64, f64)| {
                    (time * allowance, memory * allowance)
                });
            usual.get_or_insert((seconds, megabytes));
            let met = seconds <= most_seconds && megabytes <= most_megabytes;
            all_met &= met;
            println!(
                "{extension:4}  {:11}  {seconds:7.2}  {megabytes:7.0}  {}",
                14 * scale,
                if met { "" } else { "MISSED" }
            );
        }
    }
    Ok(if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
