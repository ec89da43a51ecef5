//! Every message, in English and German. A code is a promise: reword freely, but never rename one.
//!
//! A library's complaint is in English, so a German wording leaves it out with `{detail:.0}`.
#![allow(clippy::useless_format)]

mod changes;
mod code;
mod headline;
mod input;
mod launch;
mod network;
mod organisation;
mod origin;
mod outages;
mod plugins;
mod release;
mod safety;
mod setup;
mod unsupported;
mod verdict;

pub use changes::*;
pub(crate) use code::*;
pub(crate) use headline::*;
pub use input::*;
pub use launch::*;
pub(crate) use network::*;
pub use organisation::*;
pub(crate) use origin::*;
pub use outages::*;
pub use plugins::*;
pub(crate) use release::*;
pub use safety::*;
pub(crate) use setup::*;
pub use unsupported::*;
pub use verdict::*;

use crate::Language;
use crate::message::Template;

/// The wording of a code, with its values' names in braces.
pub fn wording(code: &str, language: Language) -> Option<String> {
    let template = templates().find(|template| template.code == code)?;
    Some(language.pick(template.english, template.german).to_owned())
}

fn templates() -> impl Iterator<Item = &'static Template> {
    [
        organisation::TEMPLATES,
        origin::TEMPLATES,
        plugins::TEMPLATES,
        release::TEMPLATES,
        safety::TEMPLATES,
        outages::TEMPLATES,
        verdict::TEMPLATES,
        changes::TEMPLATES,
        code::TEMPLATES,
        input::TEMPLATES,
        launch::TEMPLATES,
        network::TEMPLATES,
        headline::TEMPLATES,
        setup::TEMPLATES,
        unsupported::TEMPLATES,
    ]
    .into_iter()
    .flatten()
}

/// Whether a message is one of our reasons why a part cannot be checked.
pub fn is_unsupported(message: &crate::Message) -> bool {
    let mut templates = unsupported::TEMPLATES.iter();
    templates.any(|template| template.code == message.code())
}

#[cfg(test)]
mod tests {
    use crate::Language;

    #[test]
    fn codes_are_unique() {
        let mut codes = std::collections::BTreeSet::new();
        for template in super::templates() {
            assert!(
                codes.insert(template.code),
                "{} is defined twice",
                template.code
            );
        }
    }

    #[test]
    fn values_stay_one_visible_line_and_are_not_expanded() {
        let message = super::package_missing("a\n\u{1b}[31m{package}");
        assert_eq!(
            message.text(Language::English),
            "The package a ⟨U+001B⟩[31m{package} is not published."
        );
        assert!(message.text(Language::German).starts_with("Das Paket a "));
    }

    #[test]
    fn a_retired_code_keeps_its_stored_wording() {
        let message: crate::Message =
            serde_json::from_str(r#"{"code":"gone","text":"Once said."}"#).unwrap();
        assert_eq!(message.text(Language::German), "Once said.");
    }
}
