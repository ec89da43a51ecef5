//! Everything that is printed.

pub(crate) mod diagnostics;
mod human;

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use mcp_vet_engine::report::{ReportFile, Verdict};
use mcp_vet_engine::{Language, render, reveal};
use serde::Serialize;

use crate::Exit;

const BAD: Style = AnsiColor::Red.on_default().bold();

/// How reports are printed.
#[derive(clap::Args)]
pub(crate) struct Options {
    /// How to print the reports
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The language of human and Markdown output
    #[arg(long, value_parser = ["en", "de"], default_value = "en")]
    lang: String,
    /// Show the evidence of every check, not only of those that did not pass
    #[arg(long, short)]
    verbose: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
    Markdown,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(crate) enum PlainFormat {
    #[default]
    Human,
    Json,
}

/// Prints reports. `origins` has the file that named each report's server, then each unchecked one's.
pub(crate) fn reports(file: &ReportFile, _origins: &[Option<PathBuf>], options: &Options) -> Result<Exit> {
    let language = if options.lang == "de" { Language::German } else { Language::English };
    print(&match options.format {
        Format::Human => human::render(file, language, options.verbose),
        Format::Json => json(file)?,
        Format::Markdown => render::markdown(file, language),
    })?;
    Ok(match file.reports.iter().map(|report| report.verdict).min() {
        None => Exit::Unusable,
        Some(Verdict::NotVerified) => Exit::NotVerified,
        Some(Verdict::Verified) if file.unchecked.is_empty() => Exit::Success,
        Some(_) => Exit::Incomplete,
    })
}

/// Colour is dropped where `NO_COLOR` is set or the output is no terminal. A reader that has had enough is no error.
pub(crate) fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

pub(crate) fn error(text: &str) {
    let _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {}", reveal(text));
}

pub(crate) fn json(value: &impl Serialize) -> Result<String> {
    Ok(escape_invisible(&serde_json::to_string_pretty(value)?))
}

pub(crate) fn json_line(value: &impl Serialize) -> Result<String> {
    Ok(escape_invisible(&serde_json::to_string(value)?))
}

/// JSON may hold C1 controls and direction marks as they are, but a terminal would obey them.
fn escape_invisible(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        if matches!(c, '\u{7f}'..='\u{9f}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{e0000}'..)
        {
            c.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(escaped, "\\u{unit:04x}"));
        } else {
            escaped.push(c);
        }
    }
    escaped + "\n"
}
