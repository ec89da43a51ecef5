use std::fmt;

use serde::{Deserialize, Serialize};

use crate::facts::Location;
use crate::rules::CheckId;
use crate::{Language, Message};

/// The result of one check.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CheckResult {
    /// Which check.
    pub id: CheckId,
    /// How it went.
    pub status: Status,
    /// Whether it failed in a way that rules out Verified.
    pub serious: bool,
    /// Its share of the 100 points.
    pub weight: u32,
    /// How much of that it earned.
    pub earned: Points,
    /// The reason in English.
    pub summary: String,
    /// The reason.
    pub reason: Message,
    /// What the reason rests on.
    pub evidence: Vec<Evidence>,
    /// What would mend it, unless it passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Message>,
}

impl CheckResult {
    /// Its status for people, which names a serious failure as such.
    pub fn status_title(&self, language: Language) -> &'static str {
        if self.serious {
            language.pick("serious", "schwerwiegend")
        } else {
            self.status.title(language)
        }
    }
}

/// How a check went, from worst to best. Having no data is no result, so it yields to any other.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Status {
    /// It earned nothing.
    Fail,
    /// A source failed, so we do not know.
    Unavailable,
    /// It earned a share.
    Partial,
    /// It earned its weight.
    Pass,
    /// There is no such data.
    Skipped,
}

impl Status {
    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        self.into()
    }

    /// Its name for people.
    pub fn title(self, language: Language) -> &'static str {
        match self {
            Self::Fail => language.pick("failed", "nicht bestanden"),
            Self::Unavailable => language.pick("unavailable", "nicht verfügbar"),
            Self::Partial => language.pick("partial", "teilweise"),
            Self::Pass => language.pick("passed", "bestanden"),
            Self::Skipped => language.pick("skipped", "übersprungen"),
        }
    }

    /// Whether its weight counts as checked.
    pub fn counts(self) -> bool {
        matches!(self, Self::Pass | Self::Partial | Self::Fail)
    }
}

/// Points, held in whole thousandths so that all arithmetic is exact. In JSON, a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(from = "f64")]
pub struct Points(pub(crate) u32);

impl Points {
    pub(crate) fn whole(points: u32) -> Self {
        Self(points * 1000)
    }

    /// What percentage of a weight this is, rounded down.
    pub fn percent_of(self, weight: u32) -> Option<u32> {
        self.0.checked_div(weight.saturating_mul(10))
    }
}

impl From<f64> for Points {
    fn from(points: f64) -> Self {
        Self((points * 1000.0).round() as u32)
    }
}

impl Serialize for Points {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % 1000 {
            0 => serializer.serialize_u32(self.0 / 1000),
            _ => serializer.serialize_f64(f64::from(self.0) / 1000.0),
        }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{}.{:03}", self.0 / 1000, self.0 % 1000);
        f.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// One thing that a result rests on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Evidence {
    /// What was seen.
    pub message: Message,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    /// The exact text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<Quote>,
    /// Where it stands in the repository, an archive or a supplied file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

impl Evidence {
    pub(crate) fn new(message: Message, url: Option<&str>) -> Self {
        let url = url.filter(|url| is_web_link(url)).map(str::to_owned);
        Self {
            message,
            url,
            quote: None,
            location: None,
        }
    }

    /// What it says. A finding that fails no check is marked, so that it accuses nobody.
    pub fn describe(&self, language: Language) -> String {
        let text = self.message.text(language);
        match &self.quote {
            Some(quote) if !quote.serious => {
                let mark = language.pick("Only a suspicion.", "Nur ein Verdacht.");
                format!("{mark} {text}")
            }
            _ => text,
        }
    }

    /// What a link to its source is called. One that starts a download says so.
    pub fn link_title(&self, language: Language) -> &'static str {
        const ARCHIVES: [&str; 6] = [".tgz", ".tar.gz", ".whl", ".zip", ".mcpb", ".dxt"];
        let path = self.url().and_then(|url| url.split(['?', '#']).next());
        match path.is_some_and(|path| ARCHIVES.iter().any(|end| path.ends_with(end))) {
            true => language.pick("Download the archive", "Archiv herunterladen"),
            false => language.pick("Source", "Quelle"),
        }
    }

    /// The public source. Always a plain web link, even in a report read from a file.
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref().filter(|url| is_web_link(url))
    }
}

fn is_web_link(url: &str) -> bool {
    (url.starts_with("https://") || url.starts_with("http://"))
        && url.len() <= 2000
        && url
            .bytes()
            .all(|b| b.is_ascii_graphic() && !b"<>\"\\`".contains(&b))
}

/// A passage and its surroundings, with invisible characters shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Quote {
    /// What stands before it on its line.
    pub before: String,
    /// The passage.
    pub text: String,
    /// What stands after it on its line.
    pub after: String,
    /// What it says once decoded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decoded: Option<String>,
    /// The id of the rule that found it.
    pub rule: String,
    /// The SHA-256 of the text that it stands in, by which the finding can be set aside.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// Whether it fails the check, or is only suspicious.
    pub serious: bool,
    /// The JSON pointer of the text within its tool, prompt or resource.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pointer: Option<String>,
}
