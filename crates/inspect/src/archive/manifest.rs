//! What a package says about itself: `package.json`, or Python's core metadata.

use mcp_vet_engine::facts::Document;
use serde_json::Value;

use super::paths;
use super::unpack::Files;

#[derive(Default)]
pub(super) struct Manifest {
    pub(super) name: String,
    pub(super) dependencies: Vec<Dependency>,
    /// The files that users run or import, as a relative path or a Python module name.
    pub(super) entry_points: Vec<String>,
    pub(super) readme: Option<Document>,
}

pub(super) struct Dependency {
    pub(super) name: String,
    /// The versions allowed, such as `>=2,<3`.
    pub(super) versions: String,
}

impl Manifest {
    pub(super) fn read(files: &Files) -> Self {
        let text = |path: &str| files.get(path).and_then(Option::as_deref);
        let metadata = files
            .keys()
            .find(|path| paths::is_wheel_metadata(path))
            .map_or("PKG-INFO", String::as_str);
        let mut manifest = match (text("package.json"), text(metadata)) {
            (Some(json), None) => Self::from_package_json(json),
            (_, Some(text)) => Self::from_metadata(metadata, text),
            (None, None) => Self::default(),
        };
        let scripts = files
            .keys()
            .filter(|path| path.ends_with("-info/entry_points.txt"))
            .filter_map(|path| text(path));
        let modules = scripts
            .flat_map(str::lines)
            .filter_map(|line| line.split_once('=')?.1.split(':').next());
        manifest
            .entry_points
            .extend(modules.map(|module| module.trim().to_owned()));
        if manifest.readme.is_none() {
            manifest.readme = readme_path(files).and_then(|path| {
                Some(Document {
                    path: path.to_owned(),
                    text: text(path)?.to_owned(),
                })
            });
        }
        manifest
    }

    fn from_package_json(json: &str) -> Self {
        let json: Value = serde_json::from_str(json).unwrap_or_default();
        let mut manifest = Self {
            name: json["name"].as_str().unwrap_or_default().to_owned(),
            ..Self::default()
        };
        for group in ["dependencies", "optionalDependencies"] {
            for (name, versions) in json[group].as_object().into_iter().flatten() {
                let versions = versions.as_str().unwrap_or_default().to_owned();
                manifest.dependencies.push(Dependency {
                    name: name.clone(),
                    versions,
                });
            }
        }
        let commands = json["bin"]
            .as_object()
            .into_iter()
            .flat_map(|commands| commands.values());
        let entries = commands.chain([&json["bin"], &json["main"], &json["module"]]);
        manifest.entry_points = entries
            .filter_map(Value::as_str)
            .map(|path| format!("./{path}"))
            .collect();
        manifest
    }

    fn from_metadata(path: &str, text: &str) -> Self {
        let text = text.replace("\r\n", "\n");
        let (headers, body) = text.split_once("\n\n").unwrap_or((&text, ""));
        let mut manifest = Self::default();
        for (key, value) in headers.lines().filter_map(|line| line.split_once(": ")) {
            if key == "Name" {
                manifest.name = value.trim().to_owned();
            } else if key == "Requires-Dist" && !value.contains("extra ==") {
                let end = value
                    .find(|c: char| !c.is_alphanumeric() && !"-_.".contains(c))
                    .unwrap_or(value.len());
                let (name, versions) = value.split_at(end);
                manifest.dependencies.push(Dependency {
                    name: name.to_owned(),
                    versions: versions.to_owned(),
                });
            }
        }
        // Before metadata 2.1 the README was a folded header.
        let folded = || {
            let mut lines = headers.split_once("\nDescription: ")?.1.lines();
            let first = lines.next();
            let rest = lines
                .take_while(|line| line.starts_with(' '))
                .map(str::trim_start);
            Some(first.into_iter().chain(rest).collect::<Vec<_>>().join("\n"))
        };
        let readme = if body.trim().is_empty() {
            folded()
        } else {
            Some(body.to_owned())
        };
        manifest.readme = readme.map(|text| Document {
            path: path.to_owned(),
            text,
        });
        manifest
    }

    /// Whether the `fastmcp` that gets installed takes parameter sections out of docstrings, as it does from 3.2.4.
    pub(super) fn fastmcp_parses_docstrings(&self) -> bool {
        const FIRST: &[u32] = &[3, 2, 4];
        let fastmcp = self
            .dependencies
            .iter()
            .filter(|dependency| dependency.name.eq_ignore_ascii_case("fastmcp"));
        fastmcp
            .flat_map(|dependency| dependency.versions.split([',', ';', '(', ')', ']']))
            .all(|clause| {
                let (operator, version) =
                    clause.split_at(clause.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
                let version: Vec<u32> = version
                    .trim()
                    .split('.')
                    .map_while(|part| part.parse().ok())
                    .collect();
                let reaches = |prefix: &[u32]| prefix >= &FIRST[..prefix.len().min(FIRST.len())];
                match operator.trim() {
                    "<" => version.as_slice() > FIRST,
                    "<=" | "==" => reaches(&version),
                    "~=" => reaches(&version[..version.len().saturating_sub(1)]),
                    _ => true,
                }
            })
    }
}

/// Markdown first, as npm chooses.
pub(super) fn readme_path(files: &Files) -> Option<&str> {
    let names = [
        "readme.md",
        "readme.markdown",
        "readme.rst",
        "readme.txt",
        "readme",
    ];
    names
        .iter()
        .find_map(|name| files.keys().find(|path| path.eq_ignore_ascii_case(name)))
        .map(String::as_str)
}
