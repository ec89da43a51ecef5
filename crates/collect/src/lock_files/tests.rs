use super::{Texts, format_of};

fn installed(file: &str, own: &str, beside: &str, member: &str) -> Option<String> {
    let packages = format_of(file).unwrap().packages(&Texts {
        own,
        beside,
        member,
    })?;
    Some(
        packages
            .iter()
            .map(|package| package.label())
            .collect::<Vec<_>>()
            .join(" "),
    )
}

#[test]
fn go_mod_counts_indirect_modules_and_applies_replacements() {
    let text = "module a.example/kites\nrequire a.example/wind v1.0.0\nrequire (\n\
        \ta.example/Tail v0.2.0 // indirect\n\ta.example/own v0.0.0\n)\n\
        replace (\n a.example/wind v1.0.0 => b.example/wind v1.0.1\n a.example/own => ../own\n)\n";
    assert_eq!(
        installed("go.mod", text, "", "").unwrap(),
        "b.example/wind@v1.0.1 a.example/Tail@v0.2.0"
    );
}

#[test]
fn cargo_lock_leaves_out_what_only_tests_reach() {
    let lock = r#"package = [
        { name = "kites", version = "1.0.0", dependencies = ["wind 2.0.0", "mock"] },
        { name = "wind", version = "2.0.0", source = "registry" },
        { name = "wind", version = "1.0.0", source = "registry" },
        { name = "mock", version = "1.0.0", source = "registry", dependencies = ["wind 1.0.0"] }]"#;
    let manifest = "package.name = 'kites'\ndependencies.wind = '2'\ndev-dependencies.mock = '1'";
    assert_eq!(
        installed("Cargo.lock", lock, manifest, "").unwrap(),
        "wind@2.0.0"
    );
}

#[test]
fn each_javascript_lock_gives_the_server_s_own_dependencies() {
    let npm = r#"{"packages": {"": {}, "server": {"dependencies": {"@sky/wind": "^1"}},
        "node_modules/@sky/wind": {"version": "1.2.0", "dependencies": {"air": "*"}},
        "node_modules/air": {"version": "3.0.0"}, "node_modules/site": {"version": "1.0.0"}}}"#;
    let bun = r#"{"workspaces": {"server": {"dependencies": {"@sky/wind": "^1"}}}, "packages": {
        "@sky/wind": ["@sky/wind@1.2.0", "", {"dependencies": {"air": "*"}}],
        "air": ["air@3.0.0", "", {}], "site": ["site@1.0.0", "", {}],}}"#;
    let pnpm = "lockfileVersion: '9.0'\n\
        importers:\n  server:\n    dependencies:\n      '@sky/wind': {version: 1.2.0(air@3.0.0)}\n\
        snapshots:\n  '@sky/wind@1.2.0(air@3.0.0)': {dependencies: {air: 3.0.0}}\n  air@3.0.0: {}\n  site@1.0.0: {}\n";
    let yarn = "# v1\n\n\"@sky/wind@^1\":\n  version \"1.2.0\"\n  dependencies:\n    air \"*\"\n\n\
        air@*, air@^3:\n  version \"3.0.0\"\n\nsite@1:\n  version \"1.0.0\"\n";
    let berry = "\"@sky/wind@npm:^1\":\n  version: 1.2.0\n  dependencies:\n    air: \"npm:*\"\n\n\
        \"air@npm:*, air@npm:^3\":\n  version: 3.0.0\n";
    let manifest = r#"{"dependencies": {"@sky/wind": "^1"}, "devDependencies": {"site": "1"}}"#;
    for (file, text) in [
        ("package-lock.json", npm),
        ("bun.lock", bun),
        ("pnpm-lock.yaml", pnpm),
        ("yarn.lock", yarn),
        ("yarn.lock", berry),
    ] {
        assert_eq!(
            installed(file, text, manifest, "server").unwrap(),
            "@sky/wind@1.2.0 air@3.0.0",
            "{text}"
        );
    }
}

#[test]
fn each_python_lock_leaves_out_development_groups() {
    let uv = r#"package = [
        { name = "kites", source.editable = ".", dependencies = [{ name = "wind", extra = ["fast"] }] },
        { name = "wind", version = "2.0", optional-dependencies.fast = [{ name = "air" }] },
        { name = "air", version = "3.0" }, { name = "pytest", version = "8.0" }]"#;
    let poetry = r#"package = [{ name = "wind", version = "2.0", groups = ["main"] },
        { name = "air", version = "3.0" }, { name = "pytest", version = "8.0", groups = ["dev"] }]"#;
    let requirements =
        "wind[fast]==2.0 \\\n  --hash=sha256:00\nair == 3.0 ; os_name\nloose>=1\n# old==1.0\n";
    for (file, text) in [
        ("uv.lock", uv),
        ("poetry.lock", poetry),
        ("requirements.txt", requirements),
    ] {
        assert_eq!(
            installed(file, text, "", "").unwrap(),
            "wind@2.0 air@3.0",
            "{file}"
        );
    }
    assert_eq!(installed("requirements.txt", "loose>=1\n", "", ""), None);
}

#[test]
fn a_project_file_takes_central_versions_and_skips_build_tools() {
    let project = r#"<Project><PackageReference Include="Sky.Wind" />
        <PackageReference Include="Air"><Version>3.0.0</Version></PackageReference>
        <PackageReference Include="Lint" Version="1.0.0" PrivateAssets="All" /></Project>"#;
    let central = r#"<Project><PackageVersion Include="sky.wind" Version="2.0.0" /></Project>"#;
    assert_eq!(
        installed("Kites.csproj", project, central, "").unwrap(),
        "Sky.Wind@2.0.0 Air@3.0.0"
    );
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
        assert_eq!(
            installed(file, text, "", "").unwrap(),
            "org.sky/wind@2.0",
            "{file}"
        );
    }
}

#[test]
fn a_damaged_file_lists_nothing_rather_than_no_dependencies() {
    for format in super::FORMATS {
        assert_eq!(
            installed(format.file, "<{[ damaged", "", ""),
            None,
            "{}",
            format.file
        );
    }
}
