//! The few settings that the page itself needs. The engine reads all of them, and reports a broken
//! file; its reader is too large for the first load.

use mcp_vet_collect::Settings;
use serde::{Deserialize, Serialize};

/// The fields are those of [`Settings`].
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hosting {
    pub proxy: Option<String>,
    pub report_url: Option<String>,
    pub site_url: Option<String>,
    pub directory: Option<String>,
}

impl Hosting {
    /// None for a file that is more than plain JSON, as one with comments is. That takes the engine.
    pub fn read(settings: &str) -> Option<Self> {
        if settings.trim().is_empty() {
            return Some(Self::default());
        }
        let mut hosting: Self = mcp_vet_engine::json::from_stored(settings).ok()?;
        hosting.proxy.take_if(|proxy| proxy.trim().is_empty());
        Some(hosting)
    }
}

impl From<Settings> for Hosting {
    fn from(settings: Settings) -> Self {
        Self {
            proxy: settings.proxy,
            report_url: settings.report_url,
            site_url: settings.site_url,
            directory: settings.directory,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_reads_what_the_engine_reads_or_leaves_it_to_the_engine() {
        for text in [
            "",
            r#"{"proxy": " ", "directory": null}"#,
            r#"{"proxy": ".", "report_url": "mailto:a@b.example", "allow_local": true,
                "site_url": "https://b.example", "directory": "badges"}"#,
        ] {
            let engine = Settings::parse(text).unwrap();
            assert_eq!(Hosting::read(text), Some(engine.into()));
        }
        assert_eq!(Hosting::read("{ // where we run\n}"), None);
    }
}
