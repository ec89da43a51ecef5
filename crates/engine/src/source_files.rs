//! Which files of a repository are worth reading for its tools.

/// Each language that can be read, and its files' extensions.
const LANGUAGES: &[(&str, &[&str])] = &[
    (
        "javascript",
        &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"],
    ),
    ("python", &["py"]),
    ("go", &["go"]),
    ("rust", &["rs"]),
    ("csharp", &["cs"]),
    ("java", &["java"]),
];

/// The language of a source file, by its extension. TypeScript counts as `javascript`.
pub fn language_of(path: &str) -> Option<&'static str> {
    let (_, extension) = path.rsplit_once('.')?;
    let mut languages = LANGUAGES.iter();
    let (name, _) = languages.find(|(_, extensions)| extensions.contains(&extension))?;
    Some(name)
}
