//! Takes apart the targets that the engine writes. What people type needs the parser in
//! `mcp_vet_targets`, which is too large for the first load.

use mcp_vet_engine::PackageRef;
use mcp_vet_engine::{Ecosystem, Subject};
use serde::Deserialize;

/// The subject of a package or of several parts. Any other target is itself the only part.
pub fn subject(target: &str) -> Option<Subject> {
    #[derive(Deserialize)]
    struct Written {
        subjects: Vec<Subject>,
    }
    match PackageRef::try_from(target.to_owned()) {
        Ok(package) => Some(Subject {
            packages: vec![package],
            ..Subject::default()
        }),
        Err(_) => serde_json::from_str::<Written>(target).ok()?.subjects.pop(),
    }
}

/// For a package that was named without its registry.
pub fn without_version(name: &str) -> &str {
    match name.rsplit_once('@') {
        Some((name, _)) if !name.is_empty() && !name.contains("://") => name,
        _ => name,
    }
}

/// A target for whatever is the newest version of the same server.
pub fn newest(target: &str) -> String {
    let Some(subject) = subject(target) else {
        return without_version(target).to_owned();
    };
    let unpinned = |packages: &[PackageRef]| {
        let one = |own: &PackageRef| {
            if is_one_file(own) {
                own.clone()
            } else {
                own.at(None)
            }
        };
        packages.iter().map(one).collect()
    };
    Subject {
        packages: unpinned(&subject.packages),
        companions: unpinned(&subject.companions),
        revision: subject.revision.as_ref().map(|_| "HEAD".to_owned()),
        ..subject
    }
    .target()
}

/// Whether it names something that has no newer version.
pub fn stays_on_one_file(target: &str) -> bool {
    subject(target).is_some_and(|subject| subject.packages.iter().any(is_one_file))
}

fn is_one_file(package: &PackageRef) -> bool {
    package.ecosystem() == Ecosystem::Mcpb
}

#[cfg(test)]
mod tests {
    use super::{newest, stays_on_one_file, subject};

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
            assert_eq!(newest(pinned), unpinned);
            assert!(!stays_on_one_file(pinned));
        }
        let listed = r#"{"subjects":[{"packages":["pkg:pypi/t@1.0"],"listing":"io.a/t"}]}"#;
        let parts = subject(&newest(listed)).unwrap().parts();
        assert_eq!(parts, ["io.a/t", "pkg:pypi/t"]);
        assert!(stays_on_one_file(
            "pkg:mcpb/t.mcpb?download_url=https://t.example/t.mcpb"
        ));
    }
}
