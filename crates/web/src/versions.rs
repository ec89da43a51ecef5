//! Which of two versions is the earlier, as far as their spelling tells.

/// Sorts by the numbers, and a pre-release before its release. It holds for every registry's
/// ordinary versions, which is all that the direction of a comparison needs.
pub fn order(version: &str) -> impl Ord + use<> {
    let version = version.trim_start_matches('v');
    let end = version.find(|c: char| !c.is_ascii_digit() && c != '.');
    let (release, rest) = version.split_at(end.unwrap_or(version.len()));
    let numbers = release
        .split('.')
        .filter_map(|part| part.parse::<u64>().ok());
    let is_final = rest.is_empty() || rest.starts_with("post") || rest.starts_with('+');
    // A tag such as `latest` has no numbers.
    (
        release.is_empty(),
        Vec::from_iter(numbers),
        is_final,
        rest.to_owned(),
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn versions_sort_as_their_registries_have_them() {
        let sorted = [
            "0.9.0",
            "v1.2.0",
            "1.10.0-rc.1",
            "1.10.0",
            "1.10.0.post1",
            "latest",
        ];
        assert!(sorted.is_sorted_by_key(|version| super::order(version)));
    }
}
