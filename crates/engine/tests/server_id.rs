//! Which targets name the same server.

use mcp_vet_engine::ServerId;

fn id(target: &str) -> ServerId {
    target.to_owned().into()
}

#[test]
fn only_versions_are_taken_off() {
    for (pinned, unpinned) in [
        ("pkg:npm/%40a/t@1.2.0", "pkg:npm/%40a/t"),
        ("@a/t@1.2.0", "@a/t"),
        ("@a/t", "@a/t"),
        ("https://t.example/@a/mcp", "https://t.example/@a/mcp"),
        (
            "pkg:oci/t?repository_url=ghcr.io%2Fa%2Ft&tag=1",
            "pkg:oci/t?repository_url=ghcr.io%2Fa%2Ft",
        ),
    ] {
        assert_eq!(id(pinned).newest(), id(unpinned));
        assert!(id(pinned).is_one_word() && !id(pinned).stays_on_one_file());
    }
    let listed = id(r#"{"subjects":[{"packages":["pkg:pypi/t@1.0"],"listing":"io.a/t"}]}"#);
    assert_eq!(listed.newest().parts(), ["io.a/t", "pkg:pypi/t"]);
    assert!(!listed.is_one_word());
    assert!(id("pkg:mcpb/t.mcpb?download_url=https://t.example/t.mcpb").stays_on_one_file());
}

#[test]
fn spellings_and_versions_share_a_name() {
    let bundle = |version| {
        format!(
            "pkg:mcpb/t.mcpb?download_url=https://github.com/a/t/releases/download/\
                 v{version}/t-{version}.mcpb"
        )
    };
    for (one, other) in [
        ("pkg:npm/%40a/t@1.2.0", "pkg:npm/%40a/t"),
        ("pkg:nuget/A.Tides@1.0.0", "pkg:nuget/a.tides@2.0.0"),
        ("https://github.com/A/Tides", "https://github.com/a/tides"),
        ("https://t.example/mcp/", "https://t.example/mcp"),
        ("tides@1.2.0", "tides"),
        (
            "pkg:oci/t?repository_url=ghcr.io/a/t&tag=1",
            "pkg:oci/t?repository_url=ghcr.io/a/t&tag=2",
        ),
        (&bundle("1.9.0"), &bundle("1.10.0")),
        (
            r#"{"subjects":[{"packages":["pkg:npm/t@1.0.0"],"companions":["pkg:npm/env"]}]}"#,
            "pkg:npm/t",
        ),
    ] {
        assert_eq!(id(one).name(), id(other).name());
    }
}

#[test]
fn other_servers_do_not() {
    for (one, other) in [
        ("pkg:npm/JSONStream", "pkg:npm/jsonstream"),
        ("pkg:npm/tides", "pkg:pypi/tides"),
        ("https://t.example/A", "https://t.example/a"),
        (
            "https://github.com/a/t/tree/HEAD/x",
            "https://github.com/a/t",
        ),
        (
            r#"{"subjects":[{"repository":"https://github.com/a/t","revision":"v1"}]}"#,
            "https://github.com/a/t",
        ),
    ] {
        assert_ne!(id(one).name(), id(other).name());
    }
}
