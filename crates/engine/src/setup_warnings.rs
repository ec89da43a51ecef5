//! Warnings about the user's own configuration.

use crate::ecosystem::Naming;
use crate::facts::Facts;
use crate::report::{Warning, WarningId};
use crate::{Message, PackageRef, say};

pub(crate) fn about(facts: &Facts) -> Vec<Warning> {
    let Some(setup) = &facts.setup else {
        return Vec::new();
    };
    let listed = |names: &[String]| (!names.is_empty()).then(|| names.join(", "));
    let found = [
        (WarningId::UnpinnedVersion, unpinned(facts)),
        (
            WarningId::SecretInConfig,
            listed(&setup.secrets).map(say::secret_in_config),
        ),
        (
            WarningId::BroadAccess,
            listed(&setup.access).map(say::broad_access),
        ),
        (
            WarningId::AutoApprove,
            setup.auto_approve.as_ref().map(say::auto_approve),
        ),
        (
            WarningId::SwitchedOff,
            setup.is_switched_off.then(say::switched_off),
        ),
    ];
    let warning = |(id, message): (WarningId, Option<Message>)| {
        let seems_pinned = id == WarningId::UnpinnedVersion && setup.is_in_pinned_plugin;
        Some(Warning {
            advice: seems_pinned.then(say::unpinned_in_plugin),
            ..Warning::new(id, message?)
        })
    };
    found.into_iter().filter_map(warning).collect()
}

fn unpinned(facts: &Facts) -> Option<Message> {
    if facts.asked.revision.as_deref() == Some("HEAD") {
        return Some(say::unpinned_branch());
    }
    pin(facts).map(|(name, pinned)| say::unpinned_version(name, pinned))
}

/// If the entry runs whatever is newest: its word for the package, and the word to put there.
pub(crate) fn pin(facts: &Facts) -> Option<(&str, String)> {
    let (setup, package) = (facts.setup.as_ref()?, facts.packages.first()?);
    let checked = &package.release.found()?.package;
    let version = checked
        .version()
        .filter(|_| !is_pinned(&package.named, checked))?;
    let sign = checked.ecosystem().conventions().pin_sign;
    let word = setup.package_word.and_then(|index| setup.launch.get(index));
    let word = word.map_or(checked.name(), String::as_str);
    Some((word, format!("{}{sign}{version}", without_version(word))))
}

fn is_pinned(named: &PackageRef, checked: &PackageRef) -> bool {
    let number = |version: &str| version.trim_start_matches(['v', '=']).to_owned();
    match named.ecosystem().conventions().naming {
        Naming::Registered => named.version().map(number) == checked.version().map(number),
        Naming::Image => named.version().is_some() || named.tag().is_some(),
        Naming::Download => true,
    }
}

/// Keeps a flag before the name, a scope and any extras.
pub(crate) fn without_version(word: &str) -> &str {
    let name_start = if word.starts_with('-') {
        word.find('=').map_or(0, |sign| sign + 1)
    } else {
        0
    };
    let ends_name = |(index, c): &(usize, char)| {
        *index > name_start && "@=<>~!".contains(*c) && !word[..*index].ends_with(':')
    };
    let end = word
        .char_indices()
        .find(ends_name)
        .map_or(word.len(), |(index, _)| index);
    let name = &word[..end];
    // An image's tag. A port comes before a slash, and `npm:name` has none.
    match name.rsplit_once(':') {
        Some((image, tag)) if !tag.contains('/') && (image.contains('/') || tag == "latest") => {
            image
        }
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::without_version;

    #[test]
    fn only_the_version_is_taken_off_a_word() {
        for (word, name) in [
            ("@acme/tides@latest", "@acme/tides"),
            ("--package=@acme/tides@^1", "--package=@acme/tides"),
            ("npm:@acme/tides", "npm:@acme/tides"),
            ("tide-mcp[charts]>=1,<2", "tide-mcp[charts]"),
            ("ghcr.io/acme/tides:latest", "ghcr.io/acme/tides"),
        ] {
            assert_eq!(without_version(word), name);
        }
    }
}
