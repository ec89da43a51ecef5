use jiff::Timestamp;
use serde_json::json;

use crate::Language;
use crate::history::is_stale;
use crate::report::{Outcome, Report};

const LABEL: &str = "mcp-vet";

/// A report as a README badge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Badge {
    message: String,
    /// Each has a contrast of at least 4.5 with white text.
    color: &'static str,
    title: String,
}

impl Badge {
    /// The badge for a report, as of now.
    pub fn new(report: &Report, now: Timestamp) -> Self {
        let outcome = report.outcome;
        let scored = scored(report);
        let (message, color) = match outcome {
            _ if report.demo => (format!("demo: {scored}"), "6f42c1"),
            _ if report.replayed => (format!("replay: {scored}"), "6f42c1"),
            // A finding does not go away by growing old.
            Outcome::Serious => (scored, "c5322d"),
            _ if is_stale(report.checked_at, now) => (format!("stale: was {scored}"), "6e7378"),
            Outcome::Verified if report.has_strict_warning() => {
                (format!("{scored}, with warnings"), "946800")
            }
            Outcome::Verified => (scored, "1f7f3d"),
            Outcome::Incomplete => (scored, "2f6bb0"),
            Outcome::TooLittleData => (scored, "6e7378"),
            Outcome::Weak => (scored, "b8500b"),
        };
        let packages: Vec<_> = report
            .subject
            .packages
            .iter()
            .map(|package| package.label())
            .collect();
        let server = if packages.is_empty() {
            report.subject.title()
        } else {
            packages.join(", ")
        };
        let title = format!(
            "{LABEL}: {message}. {}, checked on {} by mcp-vet {}. Public data only; no security \
             guarantee.",
            crate::message::one_line(&server),
            report.date(),
            env!("CARGO_PKG_VERSION"),
        );
        Self {
            message,
            color,
            title,
        }
    }

    /// For a result that is too old to be shown, while the next one is made.
    pub fn checking(last: &Report) -> Self {
        Self::notice(&format!("checking: was {}", scored(last)))
    }

    /// A badge without a verdict, which says why there is none.
    pub fn notice(message: &str) -> Self {
        let message = crate::message::one_line(message);
        Self {
            title: format!("{LABEL}: {message}"),
            message,
            color: "6e7378",
        }
    }

    /// The text that stands for the image.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The image.
    pub fn svg(&self) -> String {
        let (left, right) = (text_width(LABEL) + 12, text_width(&self.message) + 12);
        let (width, color, title) = (left + right, self.color, escape(&self.title));
        let text = |text: &str, from: usize, room: usize| {
            let place = format!(r#"x="{}" textLength="{}""#, from + 6, room - 12);
            let text = escape(text);
            format!(
                r##"<text {place} y="15" fill="#010101" fill-opacity=".3">{text}</text><text {place} y="14">{text}</text>"##
            )
        };
        let (label, message) = (text(LABEL, 0, left), text(&self.message, left, right));
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="20" role="img" aria-label="{title}"><title>{title}</title><clipPath id="r"><rect width="{width}" height="20" rx="3"/></clipPath><g clip-path="url(#r)"><rect width="{left}" height="20" fill="#555"/><rect x="{left}" width="{right}" height="20" fill="#{color}"/></g><g aria-hidden="true" fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">{label}{message}</g></svg>"##
        )
    }

    /// The file for a shields.io endpoint badge, which allows no other keys.
    pub fn shields_json(&self) -> String {
        json!({ "schemaVersion": 1, "label": LABEL, "message": self.message, "color": self.color })
            .to_string()
    }
}

fn scored(report: &Report) -> String {
    let title = report.outcome.title(Language::English).to_lowercase();
    match report.shown_score() {
        Some(score) => format!("{title} {score}/100"),
        None => title,
    }
}

/// An estimate in pixels for 11 px Verdana; `textLength` makes the text fit it.
fn text_width(text: &str) -> usize {
    let tenths = |c: char| match c {
        'i' | 'l' => 30,
        'f' | 't' | ' ' | ',' => 40,
        'r' | ':' | '/' | '-' => 49,
        'c' | 's' => 57,
        'w' => 90,
        'm' => 107,
        _ => 68,
    };
    text.chars().map(tenths).sum::<usize>().div_ceil(10)
}

fn escape(text: &str) -> String {
    let text = text
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;");
    // XML forbids these two outright.
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
