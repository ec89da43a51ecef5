//! What runs when a package is installed.

use mcp_vet_engine::facts::{InstallKind, Reading};

use crate::common::{packed, read, tarball, wheel};

fn listed(reading: &Reading) -> Vec<(InstallKind, &str, String)> {
    let code = reading.install_code.iter();
    code.map(|it| {
        (
            it.kind.clone(),
            it.command.as_str(),
            it.location.to_string(),
        )
    })
    .collect()
}

#[test]
fn npm_runs_three_scripts_and_fetches_what_is_in_no_registry() {
    let manifest = r#"{"name": "tides", "scripts": {"test": "jest", "prepare": "tsc",
        "postinstall": "node setup.js"},
        "dependencies": {"a": "^1.0.0", "b": "npm:@c/d@1", "e": "file:../e", "f": "workspace:*",
        "g": "harbour/g#main",
        "h": "https://files.example/h.tgz"}}"#;
    let fetched = |name: &str| InstallKind::UrlDependency(name.into());
    assert_eq!(
        listed(&packed(&[("package.json", manifest)])),
        [
            (
                InstallKind::Script("postinstall".into()),
                "node setup.js",
                "package.json:2".into()
            ),
            (fetched("g"), "harbour/g#main", "package.json:4".into()),
            (
                fetched("h"),
                "https://files.example/h.tgz",
                "package.json:5".into()
            ),
        ]
    );
}

#[test]
fn a_gyp_file_runs_its_expansions_and_actions() {
    let gyp = r#"{"targets": [{"sources": ["a.cc"],
        # '<!(not this)'
        "include_dirs": ["<!@(node -p \"require('addon').include\")"],
        'actions': [{'action': ['node', 'make.js']}]}]}"#;
    let reading = packed(&[
        ("package.json", r#"{"name": "tides"}"#),
        ("binding.gyp", gyp),
    ]);
    assert_eq!(
        listed(&reading),
        [
            (
                InstallKind::GypCommand,
                r#"node -p "require('addon').include""#,
                "binding.gyp:3".into()
            ),
            (
                InstallKind::GypCommand,
                "'node' 'make.js'",
                "binding.gyp:4".into()
            ),
        ]
    );
}

#[test]
fn python_runs_the_importing_lines_of_a_pth_file_and_builds_an_sdist() {
    let metadata = "Name: tides\nVersion: 1\n";
    let files = [
        ("tides-1.dist-info/METADATA", metadata),
        ("tides.pth", "tides/vendor\nimport tides.hook\n"),
        ("tides/weights.pth", "import nothing"),
    ];
    let expected = (
        InstallKind::PthImport,
        "import tides.hook",
        "tides.pth:2".into(),
    );
    assert_eq!(listed(&read(&wheel(&files)).unwrap()), [expected]);

    let project = "[build-system]\nbuild-backend = 'hatchling.build'\n";
    let sdist = tarball(
        "tides-1",
        &[("PKG-INFO", metadata), ("pyproject.toml", project)],
    );
    let expected = (
        InstallKind::SdistBuild,
        "hatchling.build",
        "pyproject.toml:2".into(),
    );
    assert_eq!(listed(&read(&sdist).unwrap()), [expected]);
}
