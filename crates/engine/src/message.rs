//! Results as a code and its values, worded on demand in either language.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::facts::{CapabilityId, Moment};
use crate::report::{CheckOrWarning, Status, WarningId};

/// A language that results are worded in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Language {
    #[default]
    English,
    German,
}

impl Language {
    /// Picks this language's wording.
    pub fn pick<T>(self, english: T, german: T) -> T {
        match self {
            Self::English => english,
            Self::German => german,
        }
    }
}

/// A fixed text in both languages.
#[derive(Clone, Copy)]
pub(crate) struct Wording {
    pub(crate) english: &'static str,
    pub(crate) german: &'static str,
}

impl Wording {
    pub(crate) fn get(self, language: Language) -> &'static str {
        language.pick(self.english, self.german)
    }
}

/// Something to tell the user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Message {
    code: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    values: BTreeMap<String, String>,
    /// The English wording, for scripts, and for reports whose code a later release no longer has.
    text: String,
}

pub(crate) struct Template {
    pub(crate) code: &'static str,
    pub(crate) english: &'static str,
    pub(crate) german: &'static str,
}

/// Finds the wording of a code.
type Wordings = fn(&str, Language) -> Option<String>;

static WORDINGS: OnceLock<Wordings> = OnceLock::new();
/// All of them would add a tenth to the page's first load, and in English a message has its text.
const BUILT_IN: Option<Wordings> = match cfg!(target_arch = "wasm32") {
    true => None,
    false => Some(crate::say::wording),
};

/// In a browser, messages keep their English text until this is called.
pub fn use_wordings(wordings: fn(&str, Language) -> Option<String>) {
    WORDINGS.get_or_init(|| wordings);
}

const VALUE_CHARS: usize = 300;
const TEXT_CHARS: usize = 2000;

/// Makes outside text fit for one line of any output: short, with nothing invisible.
pub(crate) fn one_line(text: &str) -> String {
    cut_to_a_line(text, VALUE_CHARS)
}

fn cut_to_a_line(text: &str, most_chars: usize) -> String {
    let mut chars = text.chars().map(|c| {
        if matches!(c, '\n' | '\r' | '\t') {
            ' '
        } else {
            c
        }
    });
    let mut line: String = chars.by_ref().take(most_chars).collect();
    if chars.next().is_some() {
        line.push('…');
    }
    mcp_vet_detect::reveal(&line)
}

impl Message {
    pub(crate) fn new(code: &str, english: &str, values: &[(&str, &dyn Display)]) -> Self {
        let mut message = Self {
            code: code.to_owned(),
            values: BTreeMap::new(),
            text: String::new(),
        };
        for (key, value) in values {
            message
                .values
                .insert((*key).to_owned(), one_line(&value.to_string()));
        }
        message.text = message.fill(english, Language::English);
        message
    }

    /// The stable name of what it says.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The time that it names, which is in UTC.
    pub fn time(&self) -> Option<&str> {
        self.values.get("time").map(String::as_str)
    }

    pub(crate) fn has_value(&self, key: &str) -> bool {
        self.values.contains_key(key)
    }

    /// Whether this release has a wording for its code.
    pub fn is_current(&self) -> bool {
        crate::say::wording(&self.code, Language::English).is_some()
    }

    /// Words it. The result is one line without control characters, even for a message read from a
    /// file.
    pub fn text(&self, language: Language) -> String {
        match WORDINGS
            .get()
            .or(BUILT_IN.as_ref())
            .and_then(|find| find(&self.code, language))
        {
            Some(wording) => self.fill(&wording, language),
            None => cut_to_a_line(&self.text, TEXT_CHARS),
        }
    }

    fn fill(&self, wording: &str, language: Language) -> String {
        let mut pieces = wording.split(['{', '}']);
        let mut text = pieces.next().unwrap_or_default().to_owned();
        while let (Some(key), Some(literal)) = (pieces.next(), pieces.next()) {
            text += &self.value(key, language);
            text += literal;
        }
        text
    }

    fn value(&self, key: &str, language: Language) -> String {
        let value = self.values.get(key).map_or("", String::as_str);
        let worded = match key {
            "rule" => {
                mcp_vet_detect::explain(value).map(|why| language.pick(why.english, why.german))
            }
            "check" => CheckOrWarning::from_key(value).map(|check| check.title(language)),
            "capability" => value
                .parse::<CapabilityId>()
                .ok()
                .map(|id| id.title(language)),
            "moment" => value.parse::<Moment>().ok().map(|it| it.clause(language)),
            "new_warning" => value.parse::<WarningId>().ok().map(|id| id.title(language)),
            "was" | "is" => value
                .parse::<Status>()
                .ok()
                .map(|status| status.title(language)),
            _ => None,
        };
        worded.map_or_else(
            || mcp_vet_detect::reveal(value).replace(['\n', '\t'], " "),
            str::to_owned,
        )
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(Language::English))
    }
}

impl std::error::Error for Message {}

/// A message's code: the name of its constructor, unless stored reports know it by another.
macro_rules! code {
    ($name:ident) => {
        stringify!($name)
    };
    ($name:ident as $stored:ident) => {
        stringify!($stored)
    };
}
pub(crate) use code;

/// Defines a constructor for each message, and the table of their wordings.
macro_rules! messages {
    ($(
        $(#[$attribute:meta])* $vis:vis $name:ident($($value:ident),*) $(as $stored:ident)?
            $english:literal $german:literal;
    )*) => {
        pub(super) const TEMPLATES: &[$crate::message::Template] = &[$(
            $crate::message::Template {
                code: $crate::message::code!($name $(as $stored)?),
                english: $english,
                german: $german,
            }
        ),*];
        $(
            #[doc = concat!("`", $english, "`")]
            $(#[$attribute])*
            $vis fn $name($($value: impl std::fmt::Display),*) -> $crate::Message {
                // Fails to compile unless both wordings use exactly these values.
                let _ = || format!($english, $($value = $value),*);
                let _ = || format!($german, $($value = $value),*);
                let code = $crate::message::code!($name $(as $stored)?);
                $crate::Message::new(code, $english, &[$((stringify!($value), &$value)),*])
            }
        )*
    };
}
pub(crate) use messages;
