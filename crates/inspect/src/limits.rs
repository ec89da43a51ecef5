//! How much an archive may hold. Past a limit it is refused whole, so that padding cannot hide a
//! tool.

use mcp_vet_engine::rules::{
    ARCHIVE_FILES, ARCHIVE_MEGABYTES, READER_MEGABYTES, UNPACKED_MEGABYTES,
};

const MIB: u64 = 1 << 20;

/// The largest archive that is read, in bytes.
pub const DOWNLOAD_LIMIT: u64 = ARCHIVE_MEGABYTES * MIB;
pub(crate) const UNPACKED_LIMIT: u64 = UNPACKED_MEGABYTES * MIB;
pub(crate) const FILE_COUNT_LIMIT: u64 = ARCHIVE_FILES;
pub(crate) const SOURCE_FILE_LIMIT: u64 = 32 * MIB;
/// What the files, their program form and one syntax tree may take together, by estimate.
pub const MEMORY_LIMIT: u64 = READER_MEGABYTES * MIB;
/// How many times larger than its source a syntax tree is taken to be.
pub(crate) const SYNTAX_TREE_FACTOR: u64 = 12;

/// The parsers recurse, so nesting is weighed before they run. A link in a chain such as `else if`
/// weighs 1.
pub(crate) const NESTING_LIMIT: u32 = 2048;
pub(crate) const BRACKET_WEIGHT: u32 = 8;

/// How much more code is parsed, in a large package, only because it runs at install or start.
pub(crate) const STARTING_CODE_LIMIT: usize = 16 << 20;

/// Programs show this many characters of a key, to tell it from others.
pub(crate) const GLIMPSE_LENGTH: u8 = 12;
