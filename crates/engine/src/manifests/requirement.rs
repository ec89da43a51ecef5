//! One requirement of a Python package (PEP 508).

/// `name[extra]>=1.0; marker`, `name @ address`, or uv's `name@1.0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement<'a> {
    /// The package's name, as it is written.
    pub name: &'a str,
    /// The extras that are asked for, separated by commas.
    pub extras: &'a str,
    /// The versions allowed, such as `>=2,<3`, or what follows `@`. It has no spaces.
    pub wanted: String,
    /// The condition on the environment.
    pub marker: &'a str,
}

impl<'a> Requirement<'a> {
    /// Nothing if the line is no requirement.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (line, marker) = line.split_once(';').unwrap_or((line, ""));
        let line = line.trim();
        let is_in_name = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
        let rest = line.trim_start_matches(is_in_name);
        let name = &line[..line.len() - rest.len()];
        let (extras, rest) = match rest.trim_start().strip_prefix('[') {
            Some(inside) => inside.split_once(']')?,
            None => ("", rest),
        };
        let wanted = rest.trim().trim_matches(['(', ')']).replace(' ', "");
        let is_valid = wanted.is_empty() || wanted.starts_with(['=', '@', '<', '>', '~', '!']);
        (is_valid && !name.is_empty()).then(|| Self {
            name,
            extras,
            wanted: wanted.trim_start_matches('@').to_owned(),
            marker: marker.trim(),
        })
    }

    /// Whether only an extra of the requiring package installs it.
    pub fn is_optional(&self) -> bool {
        self.marker.contains("extra ==")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_gives_its_name_and_what_is_wanted() {
        for (line, expected) in [
            ("tides", Some(("tides", ""))),
            (
                " tides[a,b] (>= 1, <2) ; os_name == 'nt'",
                Some(("tides", ">=1,<2")),
            ),
            ("tides@1.0", Some(("tides", "1.0"))),
            (
                "tides @ git+https://a.example/b",
                Some(("tides", "git+https://a.example/b")),
            ),
            ("tides and moons", None),
            ("tides[a", None),
            (">=1", None),
        ] {
            let parsed = Requirement::parse(line);
            let found = parsed.as_ref().map(|it| (it.name, it.wanted.as_str()));
            assert_eq!(found, expected, "{line}");
        }
    }
}
