//! Names the common licences from their text. A full matcher would add megabytes; for the rest the
//! manifest decides.

use mcp_vet_engine::facts::ForgeLicense;

/// Each licence, and phrases that its text holds. Titles count only near the top, since licences
/// cite each other.
const TITLES: [(&str, &str); 11] = [
    ("AGPL-3.0", "gnu affero general public license version 3"),
    ("LGPL-3.0", "gnu lesser general public license version 3"),
    ("LGPL-2.1", "gnu lesser general public license version 2 1"),
    ("GPL-3.0", "gnu general public license version 3"),
    ("GPL-2.0", "gnu general public license version 2"),
    ("Apache-2.0", "apache license version 2 0"),
    ("MPL-2.0", "mozilla public license version 2 0"),
    ("EUPL-1.2", "european union public licence v 1 2"),
    ("CC0-1.0", "cc0 1 0 universal"),
    ("BUSL-1.1", "business source license 1 1"),
    (
        "Unlicense",
        "this is free and unencumbered software released into the public domain",
    ),
];
const GRANTS: [(&str, &[&str]); 4] = [
    (
        "MIT",
        &[
            "permission is hereby granted free of charge",
            "without restriction including without limitation",
        ],
    ),
    (
        "ISC",
        &[
            "distribute this software for any purpose with or without fee is hereby granted provided that",
        ],
    ),
    (
        "BSD-3-Clause",
        &[
            "redistribution and use in source and binary forms",
            "neither the name of",
        ],
    ),
    (
        "BSD-2-Clause",
        &["redistribution and use in source and binary forms"],
    ),
];
const TITLE_BYTES: usize = 200;
/// The short licences are about 1,500 bytes; a much longer text has added terms.
const GRANT_BYTES: usize = 2000;

pub(super) fn identify(text: &str) -> ForgeLicense {
    let lower = text.to_lowercase();
    let plain = lower
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    let top = &plain[..plain.floor_char_boundary(TITLE_BYTES)];
    let titled = TITLES
        .iter()
        .find(|(_, title)| top.contains(title))
        .map(|(id, _)| *id);
    let granted = GRANTS
        .iter()
        .find(|(_, phrases)| phrases.iter().all(|phrase| plain.contains(phrase)))
        .map(|(id, _)| *id);
    match titled.or(granted.filter(|_| plain.len() <= GRANT_BYTES)) {
        Some(id) if !plain.contains("commons clause") => ForgeLicense::Named(id.to_owned()),
        _ => ForgeLicense::Unnamed,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_own_licences_are_named_and_a_restricted_one_is_not() {
        let (mit, apache) = (
            include_str!("../../../../LICENSE-MIT"),
            include_str!("../../../../LICENSE-APACHE"),
        );
        assert_eq!(identify(mit), ForgeLicense::Named("MIT".to_owned()));
        assert_eq!(
            identify(apache),
            ForgeLicense::Named("Apache-2.0".to_owned())
        );
        assert_eq!(
            identify(&format!("{apache}\n\"Commons Clause\" License Condition")),
            ForgeLicense::Unnamed
        );
        assert_eq!(identify("All rights reserved."), ForgeLicense::Unnamed);
    }
}
