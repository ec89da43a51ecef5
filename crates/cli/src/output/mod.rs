//! Everything that is printed.

mod changes;
pub(crate) mod diagnostics;
mod human;
mod log_commands;
mod places;
mod sarif;
mod spreadsheet;
mod table;
pub(crate) mod watch_log;
mod word_index;

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use mcp_vet_engine::render;
use mcp_vet_engine::report::{Report, ReportFile, Verdict};
use mcp_vet_engine::{Language, Message, reveal};
use serde::Serialize;

use crate::{Exit, files};
pub(crate) use changes::{Ruled, decisions, differences};
use log_commands::defuse;

const BAD: Style = AnsiColor::Red.on_default().bold();

/// The language of this run, which errors are worded in too.
static LANGUAGE: OnceLock<Language> = OnceLock::new();

/// The setting `report_url`.
static REPORT_URL: OnceLock<Option<String>> = OnceLock::new();

pub(crate) fn send_mistakes_to(report_url: Option<String>) {
    REPORT_URL.get_or_init(|| report_url);
}

fn mistake_link(report: &Report) -> Option<String> {
    render::mistake_link(report, REPORT_URL.get().and_then(Option::as_deref))
}

/// How reports are printed.
#[derive(clap::Args)]
pub(crate) struct Options {
    /// How to print the reports
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write them to a file, as in sarif=results.sarif; may be repeated
    #[arg(long, value_name = "FORMAT=FILE", value_parser = format_and_file::<Format>)]
    also: Vec<(Format, PathBuf)>,
    /// The language of human, Markdown and SARIF output
    #[arg(long, value_parser = ["en", "de"], default_value = "en")]
    lang: String,
    /// Show every server in full, and the evidence of every check
    #[arg(long, short)]
    verbose: bool,
}

impl Options {
    pub(crate) fn set_language(&self) {
        LANGUAGE.get_or_init(|| {
            if self.lang == "de" {
                Language::German
            } else {
                Language::English
            }
        });
    }

    /// Prints in the chosen format, and writes the files that were asked for besides.
    fn emit(&self, render: impl Fn(Format) -> Result<String>) -> Result<()> {
        print(&render(self.format)?)?;
        for (format, path) in &self.also {
            files::write_atomically(path, for_file(&render(*format)?).as_bytes())?;
        }
        Ok(())
    }
}

fn language() -> Language {
    LANGUAGE.get().copied().unwrap_or_default()
}

pub(crate) fn word(message: &Message) -> String {
    message.text(language())
}

pub(crate) fn no_such_file() -> &'static str {
    language().pick(
        "there is no file of that name",
        "es gibt keine Datei dieses Namens",
    )
}

pub(crate) fn looked_for(clients: &str) -> String {
    language().pick(
        format!("Looked for the servers and plugins of {clients}"),
        format!("Gesucht wurden Server und Plugins von {clients}"),
    )
}

pub(crate) fn read_servers(file: &str, count: usize) -> String {
    language().pick(
        format!("Read {file} (servers: {count})"),
        format!("{file} gelesen (Server: {count})"),
    )
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
    Sarif,
    Markdown,
    Csv,
}

pub(crate) fn format_and_file<F: clap::ValueEnum>(text: &str) -> Result<(F, PathBuf), String> {
    let parts = text.split_once('=').filter(|(_, file)| !file.is_empty());
    parts
        .and_then(|(format, file)| Some((F::from_str(format, true).ok()?, file.into())))
        .ok_or_else(|| {
            let formats = F::value_variants().iter().filter_map(F::to_possible_value);
            let names: Vec<_> = formats.map(|format| format.get_name().to_owned()).collect();
            format!(
                "expected FORMAT=FILE, where FORMAT is one of {}",
                names.join(", ")
            )
        })
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(crate) enum PlainFormat {
    #[default]
    Human,
    Json,
}

/// Prints reports. `origins` has the file that named each report's server, then each unchecked
/// one's.
pub(crate) fn reports(
    file: &ReportFile,
    origins: &[Option<PathBuf>],
    options: &Options,
) -> Result<Exit> {
    let language = language();
    options.emit(|format| match format {
        Format::Human => Ok(human::render(file, language, options.verbose)),
        Format::Json => json(file),
        Format::Sarif => json(&sarif::of_reports(file, origins, language)),
        Format::Markdown => Ok(render::markdown(file, language)),
        Format::Csv => spreadsheet::of_reports(file, language),
    })?;
    let is_open = file.reports.iter().any(|it| !it.policy_open.is_empty());
    Ok(
        match file.reports.iter().map(|report| report.verdict).min() {
            None => Exit::Unusable,
            Some(Verdict::NotVerified) => Exit::NotVerified,
            _ if file.reports.iter().any(Report::breaks_policy) => Exit::NotVerified,
            Some(Verdict::Verified) if file.unchecked.is_empty() && !is_open => Exit::Success,
            Some(_) => Exit::Incomplete,
        },
    )
}

/// Prints text that may quote a server.
pub(crate) fn print(text: &str) -> Result<()> {
    print_as_it_is(&defuse(text))
}

/// Colour is dropped where `NO_COLOR` is set or the output is no terminal. A reader that has had
/// enough is no error.
pub(crate) fn print_as_it_is(text: &str) -> Result<()> {
    // Looking for styles to drop is slow, and plain text has none.
    let is_control = |byte: u8| byte.is_ascii_control() & (byte != b'\n');
    let out: &mut dyn io::Write = match text.bytes().fold(false, |any, byte| any | is_control(byte))
    {
        true => &mut anstream::stdout().lock(),
        false => &mut io::stdout().lock(),
    };
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

/// A job may well print such a file.
fn for_file(text: &str) -> String {
    defuse(&without_color(text))
}

fn without_color(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

pub(crate) fn note(text: &str) {
    let _ = writeln!(anstream::stderr(), "{}", defuse(&reveal(text)));
}

pub(crate) fn error(text: &str) {
    let label = language().pick("error:", "Fehler:");
    let text = defuse(&reveal(text));
    let _ = writeln!(anstream::stderr(), "{BAD}{label}{BAD:#} {text}");
}

/// Prints an error and its causes.
pub(crate) fn failure(failure: &anyhow::Error) {
    let worded = |cause: &(dyn std::error::Error + 'static)| {
        cause.downcast_ref().map_or_else(|| cause.to_string(), word)
    };
    error(&failure.chain().map(worded).collect::<Vec<_>>().join(": "));
}

pub(crate) fn json(value: &impl Serialize) -> Result<String> {
    Ok(escape_invisible(&serde_json::to_string_pretty(value)?))
}

pub(crate) fn json_line(value: &impl Serialize) -> Result<String> {
    Ok(escape_invisible(&serde_json::to_string(value)?))
}

/// JSON may hold C1 controls and direction marks as they are, but a terminal would obey them.
fn escape_invisible(json: &str) -> String {
    if json.is_ascii() && !json.contains('\u{7f}') {
        return [json, "\n"].concat();
    }
    let mut escaped = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        if matches!(
            c,
            '\u{7f}'..='\u{9f}'
                | '\u{200b}'..='\u{200f}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2060}'..='\u{206f}'
                | '\u{e0000}'..
        ) {
            c.encode_utf16(&mut [0; 2])
                .iter()
                .for_each(|unit| _ = write!(escaped, "\\u{unit:04x}"));
        } else {
            escaped.push(c);
        }
    }
    escaped + "\n"
}
