//! Views of a report that the page and the CLI share.

use jiff::Timestamp;

use super::report::{Report, ReportFile};
use crate::Language;
use crate::internal::render as current;
pub use crate::internal::render::{Badge, markdown_changes, markdown_text};

/// Reports as GitHub-flavoured Markdown, in which a server's text stays text.
pub fn markdown(file: &ReportFile, language: Language) -> String {
    current::markdown(&file.into(), language)
}

impl Badge {
    /// The badge for a report, as of now.
    pub fn new(report: &Report, now: Timestamp) -> Self {
        Self::of(&report.into(), now)
    }
}
