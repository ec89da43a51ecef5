use std::collections::BTreeMap;
use std::path::Path;

use super::{Project, format_of};

/// What the first file installs for the server in `member`, sorted. `?` says that there is more.
fn installed(files: &[(&str, &str)], member: &str) -> Option<String> {
    let paths: Vec<_> = files.iter().map(|(path, _)| *path).collect();
    let owned = |(path, text): &(&str, &str)| ((*path).to_owned(), (*text).to_owned());
    let texts: BTreeMap<_, _> = files.iter().map(owned).collect();
    let (path, text) = files[0];
    let project = Project::new(&paths, &texts, "", member);
    let installed = (format_of(path).unwrap().read)(text, &project)?;
    let mut found: Vec<_> = installed.packages.iter().map(|it| it.label()).collect();
    found.sort();
    found.dedup();
    let wanted = installed.requirements.iter();
    found.extend(
        wanted.map(|it| format!("{}{:?}", it.package.as_ref().unwrap().label(), it.extras)),
    );
    found.extend(installed.is_unsound.then(|| "?".to_owned()));
    Some(found.join(" "))
}

fn alone(file: &str, text: &str) -> String {
    installed(&[(file, text)], "").unwrap()
}

/// The real tool wrote it, and its registry's address was replaced.
fn written_by(tool: &str, file: &str) -> String {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/lock_files");
    std::fs::read_to_string(fixtures.join(tool).join(file)).unwrap()
}

/// The project that the JavaScript fixtures lock: an alias, a peer, an override, a workspace that
/// the server needs, an example that it does not, and tools for development.
const WORKSPACES: [(&str, &str); 4] = [
    (
        "package.json",
        r#"{"workspaces": ["packages/*", "examples/*"], "devDependencies": {"left-pad": "1.3.0"},
            "resolutions": {"debug/ms": "2.1.3"}}"#,
    ),
    (
        "packages/server/package.json",
        r#"{"name": "server", "devDependencies": {"is-odd": "3.0.1"}, "dependencies": {"debug": "4.3.4",
            "old-ms": "npm:ms@2.0.0", "acorn-jsx": "5.3.2", "@kites/lib": "workspace:*"}}"#,
    ),
    (
        "packages/lib/package.json",
        r#"{"name": "@kites/lib", "dependencies": {"is-number": "7.0.0"}, "devDependencies": {"isarray": "2.0.5"}}"#,
    ),
    (
        "examples/demo/package.json",
        r#"{"name": "demo", "dependencies": {"wrappy": "1.0.2"}}"#,
    ),
];
const JAVASCRIPT: [(&str, &str); 7] = [
    ("npm-11", "package-lock.json"),
    ("pnpm-7", "pnpm-lock.yaml"),
    ("pnpm-8", "pnpm-lock.yaml"),
    ("pnpm-9", "pnpm-lock.yaml"),
    ("bun-1", "bun.lock"),
    ("yarn-1", "yarn.lock"),
    ("yarn-4", "yarn.lock"),
];

fn in_workspaces(file: &str, text: &str, member: &str) -> Option<String> {
    installed(&[&[(file, text)][..], &WORKSPACES].concat(), member)
}

#[test]
fn each_javascript_tool_s_lock_gives_what_the_server_installs() {
    for (tool, file) in JAVASCRIPT {
        // Yarn installs no peers.
        let peer = if file == "yarn.lock" {
            ""
        } else {
            "acorn@8.19.2 "
        };
        let wanted = format!("acorn-jsx@5.3.2 {peer}debug@4.3.4 is-number@7.0.0 ms@2.0.0 ms@2.1.3");
        let of = |member| in_workspaces(file, &written_by(tool, file), member).unwrap();
        for member in ["packages/server", "packages/server/src", ""] {
            assert_eq!(of(member), wanted, "{tool} for {member:?}");
        }
        assert_eq!(of("packages/lib"), "is-number@7.0.0", "{tool}");
    }
}

#[test]
fn an_edge_that_leads_nowhere_makes_the_graph_unsound() {
    for (tool, file) in JAVASCRIPT {
        let entries = [
            "node_modules/debug",
            "/debug/",
            "debug@4",
            "debug@npm",
            "\"debug\": [",
        ];
        let lose =
            |text: String, entry: &&str| text.replace(entry, &entry.replace("debug", "other"));
        let text = entries.iter().fold(written_by(tool, file), lose);
        let found = in_workspaces(file, &text, "packages/server").unwrap();
        assert!(found.ends_with("ms@2.0.0 ?"), "{tool}: {found}");
    }
    let text =
        written_by("uv", "uv.lock").replace("name = \"six\"\nversion", "name = \"b\"\nversion");
    assert!(alone("uv.lock", &text).ends_with('?'));
}

#[test]
fn a_lock_file_that_does_not_know_the_server_says_nothing_of_it() {
    let text = written_by("npm-11", "package-lock.json");
    let files = [
        ("package-lock.json", &*text),
        ("tools/mcp/package.json", "{}"),
    ];
    assert_eq!(installed(&files, "tools/mcp"), None);
}

#[test]
fn pnpm_s_own_document_is_passed_over() {
    let own = "---\nlockfileVersion: '9.0'\nimporters:\n  .: {}\n\n---\n";
    let text = own.to_owned() + &written_by("pnpm-9", "pnpm-lock.yaml");
    assert_eq!(
        in_workspaces("pnpm-lock.yaml", &text, "packages/lib").unwrap(),
        "is-number@7.0.0"
    );
}

#[test]
fn npm_s_first_format_is_a_tree() {
    let text = r#"{"lockfileVersion": 1, "dependencies": {"mock": {"version": "1.0.0", "dev": true},
        "wind": {"version": "1.0.0", "dependencies": {"old": {"version": "npm:@sky/air@3.0.0"}}}}}"#;
    assert_eq!(
        alone("package-lock.json", text),
        "@sky/air@3.0.0 wind@1.0.0"
    );
}

#[test]
fn each_python_tool_s_lock_leaves_out_development_groups() {
    let common = "linkify-it-py@2.2.3 markdown-it-py@3.0.0 mdurl@0.1.2 python-dateutil@2.9.0.post0";
    let of = |tool, file| alone(file, &written_by(tool, file));
    assert_eq!(of("uv", "uv.lock"), format!("idna@3.7 {common} six@1.16.0"));
    assert_eq!(
        of("uv", "requirements.txt"),
        format!("idna@3.7 {common} six@1.16.0")
    );
    assert_eq!(
        of("poetry-2", "poetry.lock"),
        format!("{common} six@1.17.0")
    );

    let unmarked = written_by("poetry-2", "poetry.lock").replace("groups = ", "other = ");
    let manifest = "[tool.poetry.dependencies]\npython = '^3.11'\nPython_Dateutil = '*'";
    assert_eq!(
        installed(
            &[("poetry.lock", &unmarked), ("pyproject.toml", manifest)],
            ""
        )
        .unwrap(),
        "python-dateutil@2.9.0.post0 six@1.17.0"
    );
}

#[test]
fn requirements_are_followed_into_other_files_and_none_is_dropped() {
    let files = [
        (
            "requirements.txt",
            "-r more/base.txt\nloose>=1  # any\n# old==1.0\n",
        ),
        (
            "more/base.txt",
            "air == 3.0 ; os_name == 'nt'\n-r ../requirements.txt\n-r last.txt",
        ),
        ("more/last.txt", "wind[fast]==2.0\n"),
    ];
    let found = installed(&files, "").unwrap();
    assert!(
        ["air@3.0", "loose@>=1[]", "wind@2.0[\"fast\"]"]
            .iter()
            .all(|it| found.contains(it))
    );
    assert!(!found.contains('?'), "{found}");
    for line in [
        "-r gone.txt",
        "-e git+https://git.example/a/b",
        "--index-url https://r.example",
    ] {
        assert_eq!(
            alone("requirements.txt", &format!("air==3.0\n{line}")),
            "air@3.0 ?"
        );
    }
}

#[test]
fn go_mod_counts_indirect_modules_and_applies_the_replacements_that_fit() {
    let text = "module a.example/kites\ngo 1.24\nrequire a.example/wind v1.0.0\nrequire(\n\
        \tTail.example v0.2.0 // indirect\n\ta.example/own v0.0.0\n)\n\
        replace (\n a.example/wind => b.example/wind v1.0.0\n a.example/wind v1.0.0 => b.example/wind v1.0.1\n\
        Tail.example v0.1.0 => Tail.example v0.1.1\n a.example/own => ../own\n)\n";
    assert_eq!(
        alone("go.mod", text),
        "Tail.example@v0.2.0 b.example/wind@v1.0.1"
    );
    let workspace = (
        "go.work",
        "use .\nreplace a.example/wind => c.example/wind v2.0.0\n",
    );
    assert!(
        installed(&[("go.mod", text), workspace], "")
            .unwrap()
            .ends_with("c.example/wind@v2.0.0")
    );
    assert!(alone("go.mod", &text.replace("1.24", "1.16")).ends_with('?'));
}

#[test]
fn cargo_s_lock_of_this_workspace_leaves_out_what_only_tests_reach() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let paths = [
        "Cargo.lock",
        "crates/targets/Cargo.toml",
        "crates/engine/Cargo.toml",
        "crates/detect/Cargo.toml",
    ];
    let texts = paths.map(|path| std::fs::read_to_string(root.join(path)).unwrap());
    let files: Vec<_> = paths
        .into_iter()
        .zip(texts.iter().map(String::as_str))
        .collect();
    let found = installed(&files, "crates/targets").unwrap();
    let has = |name: &str| {
        found
            .split(' ')
            .any(|it| it.starts_with(&format!("{name}@")))
    };
    assert_eq!(
        ["url", "spdx", "proptest", "expect-test", "axum"].map(has),
        [true, true, false, false, false]
    );
    assert!(!found.ends_with('?'));
}

#[test]
fn a_project_file_takes_central_versions_and_other_projects_and_skips_build_tools() {
    let project = r#"<Project><PackageReference Include="Sky.Wind" />
        <ProjectReference Include="core\Core.csproj" />
        <PackageReference Include="Lint" Version="1.0.0" PrivateAssets="All" /></Project>"#;
    let core = r#"<Project><PackageReference Include="Air"><Version>$(Air)</Version></PackageReference></Project>"#;
    let central = r#"<Project><Air>3.0.0</Air><PackageVersion Include="sky.wind" Version="2.0.0" /></Project>"#;
    let files = [
        ("Kites.csproj", project),
        ("core/Core.csproj", core),
        ("Directory.Packages.props", central),
    ];
    assert_eq!(installed(&files, "").unwrap(), "Air@3.0.0 Sky.Wind@2.0.0");
    assert_eq!(installed(&files[..2], "").unwrap(), "?");
}

#[test]
fn java_builds_give_what_runs() {
    let lock = "org.sky:wind:2.0=compileClasspath,runtimeClasspath\norg.sky:mock:1.0=testRuntimeClasspath\n";
    let script =
        "  implementation(\"org.sky:wind:2.0\")\n  testImplementation 'org.sky:mock:1.0'\n";
    let pom = "<project><properties><wind>2.0</wind></properties><dependencies><dependency>\
        <groupId>org.sky</groupId><artifactId>wind</artifactId><version>${wind}</version>\
        </dependency></dependencies></project>";
    for (file, text) in [
        ("gradle.lockfile", lock),
        ("build.gradle.kts", script),
        ("pom.xml", pom),
    ] {
        assert_eq!(alone(file, text), "org.sky/wind@2.0", "{file}");
    }
    let from_catalogue = format!("{script}  implementation(libs.air)\n");
    assert_eq!(alone("build.gradle", &from_catalogue), "org.sky/wind@2.0 ?");
    assert_eq!(alone("pom.xml", &pom.replace("${wind}", "${other}")), "?");
}

#[test]
fn a_damaged_file_lists_nothing_rather_than_no_dependencies() {
    for format in super::FORMATS {
        assert_eq!(
            installed(&[(format.file, "<{[ damaged")], ""),
            None,
            "{}",
            format.file
        );
    }
}
