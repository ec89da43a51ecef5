//! How much an archive may hold. Past a limit it is refused whole, so that padding cannot hide a
//! tool.

use mcp_vet_engine::rules::{ARCHIVE_FILES, ARCHIVE_MEGABYTES, UNPACKED_MEGABYTES};

const MIB: u64 = 1 << 20;

/// The largest archive that is read, in bytes.
pub const DOWNLOAD_LIMIT: u64 = ARCHIVE_MEGABYTES * MIB;
pub(crate) const UNPACKED_LIMIT: u64 = UNPACKED_MEGABYTES * MIB;
pub(crate) const FILE_COUNT_LIMIT: u64 = ARCHIVE_FILES;
pub(crate) const SOURCE_FILE_LIMIT: u64 = 32 * MIB;
/// What the files and their program form may take together.
pub(crate) const MEMORY_LIMIT: u64 = 512 * MIB;

/// The parsers recurse, so nesting is weighed before they run. A link in a chain such as `else if`
/// weighs 1.
pub(crate) const NESTING_LIMIT: u32 = 2048;
pub(crate) const BRACKET_WEIGHT: u32 = 8;
