//! Which of a release's files this computer would get, by the words in their names.

use mcp_vet_engine::Sort;
use mcp_vet_engine::{Ecosystem, Message, PackageRef, say};

const SYSTEMS: [&str; 3] = [
    "linux",
    "darwin macos macosx macintosh osx mac",
    "windows win win32 win64",
];
const PROCESSORS: [&str; 3] = [
    "x64 amd64",
    "arm64 aarch64",
    "i386 i686 armv6l armv7l ppc64 ppc64le s390x riscv64 loongarch64",
];
/// Which of one platform's files is installed can depend on Python's version, which is not known.
const FILES_READ: usize = 4;

/// A system and a processor. Where one is not known, any fits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Platform {
    system: Option<usize>,
    processor: Option<usize>,
}

impl Platform {
    /// The one that a file's name or a browser's user agent speaks of.
    pub fn named_in(text: &str) -> Self {
        let text = text.to_lowercase().replace("x86_64", "x64");
        let text = text
            .replace("manylinux", "linux_")
            .replace("musllinux", "linux_");
        let words: Vec<_> = text.split(|c: char| !c.is_ascii_alphanumeric()).collect();
        let is_named = |names: &&str| names.split(' ').any(|name| words.contains(&name));
        Self {
            system: SYSTEMS.iter().position(is_named),
            processor: PROCESSORS.iter().position(is_named),
        }
    }

    /// The one that this program was built for.
    pub(crate) fn native() -> Self {
        Self::named_in(&[std::env::consts::OS, std::env::consts::ARCH].join(" "))
    }

    /// Whether a file with these words in its name is portable, or made for this platform.
    pub(crate) fn runs(self, name: &str) -> bool {
        let file = Self::named_in(name);
        let fits =
            |own: Option<usize>, other: Option<usize>| own.zip(other).is_none_or(|(a, b)| a == b);
        fits(self.system, file.system) && fits(self.processor, file.processor)
    }

    /// Takes out of `files` those that are not read, and gives them. The first always stays.
    pub(crate) fn leave_out<T>(self, files: &mut Vec<T>, name: impl Fn(&T) -> &str) -> Vec<T> {
        let mut kept = 0;
        let is_left_out = |file: &mut T| {
            let is_read = kept == 0 || kept < FILES_READ && self.runs(name(file));
            kept += usize::from(is_read);
            !is_read
        };
        files.extract_if(.., is_left_out).collect()
    }

    /// A listing often has a large bundle for each platform. Says which are not read.
    pub(crate) fn choose_bundles(self, packages: &mut Vec<PackageRef>) -> Option<Message> {
        let is_bundle = |package: &mut PackageRef| package.ecosystem() == Ecosystem::Mcpb;
        let mut bundles: Vec<_> = packages.extract_if(.., is_bundle).collect();
        bundles.order_by_key(|bundle| !self.runs(bundle.short_name()));
        let left_out = self.leave_out(&mut bundles, PackageRef::short_name);
        packages.extend(bundles);
        unread(left_out.iter().map(PackageRef::short_name))
    }
}

pub(crate) fn unread<'n>(files: impl Iterator<Item = &'n str>) -> Option<Message> {
    let files: Vec<_> = files.collect();
    (!files.is_empty()).then(|| say::unread_platforms(files.len(), files.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::Platform;

    #[test]
    fn a_platform_runs_portable_files_and_its_own() {
        let files = [
            "py3-none-any",
            "cp312-abi3-manylinux2014_x86_64",
            "cp312-abi3-musllinux_1_2_aarch64",
            "cp312-abi3-macosx_11_0_arm64",
            "cp312-abi3-macosx_10_9_universal2",
            "kites-win32-x64.mcpb",
        ];
        for (platform, wanted) in [
            ("linux x86_64", [true, true, false, false, false, false]),
            ("macos aarch64", [true, false, false, true, true, false]),
            (
                "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)",
                [true, false, false, true, true, false],
            ),
            (
                "Mozilla/5.0 (Windows NT 10.0; Win64; x64)",
                [true, false, false, false, false, true],
            ),
        ] {
            let own = Platform::named_in(platform);
            assert_eq!(files.map(|file| own.runs(file)), wanted, "{platform}");
        }
    }
}
