//! The few settings that the page itself needs. The engine reads all of them, and reports a broken
//! file; its reader is too large for the first load.

use jsonc_parser::{JsonValue, ParseOptions, parse_to_value};

/// The fields are those of `mcp_vet_collect::Settings`.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Hosting {
    pub proxy: Option<String>,
    pub report_url: Option<String>,
    pub site_url: Option<String>,
    pub directory: Option<String>,
}

impl Hosting {
    pub fn read(settings: &str) -> Self {
        let parsed = parse_to_value(settings, &ParseOptions::default());
        let Ok(Some(JsonValue::Object(settings))) = parsed else {
            return Self::default();
        };
        let text = |key| settings.get_string(key).map(ToString::to_string);
        Self {
            proxy: text("proxy").filter(|proxy| !proxy.trim().is_empty()),
            report_url: text("report_url"),
            site_url: text("site_url"),
            directory: text("directory"),
        }
    }
}

#[cfg(test)]
mod tests {
    use mcp_vet_collect::Settings;

    use super::Hosting;

    #[test]
    fn the_page_reads_what_the_engine_reads() {
        for text in [
            "",
            r#"{"proxy": " ", "directory": null}"#,
            r#"{ // where we run
                "proxy": ".", "report_url": "mailto:a@b.example",
                "site_url": "https://b.example", "directory": "badges",
            }"#,
        ] {
            let engine = Settings::parse(text).unwrap();
            let expected = Hosting {
                proxy: engine.proxy,
                report_url: engine.report_url,
                site_url: engine.site_url,
                directory: engine.directory,
            };
            assert_eq!(Hosting::read(text), expected);
        }
    }
}
