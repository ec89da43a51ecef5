//! Looks inside what a server publishes, without running it: its tools, and its provenance.
//!
//! Reading takes three steps. An archive or a repository gives `files`. The `languages` lower
//! those into one small `program` form. Tools and the rest are found in that by `recognise`.

mod files;
mod languages;
mod limits;
mod program;
mod provenance;
mod read;
mod recognise;

/// Names this build of the reader. Another build may read more out of the same files.
pub const READER_BUILD: &str = env!("READER_BUILD");

/// A regular expression for a `static`, compiled when it is first used.
macro_rules! pattern {
    ($pattern:expr) => {
        std::sync::LazyLock::new(|| Regex::new($pattern).expect("a valid pattern"))
    };
}
pub use languages::{ALL_LANGUAGES, CSHARP, GO, JAVA, JAVASCRIPT, Language, PYTHON, RUST};
pub use limits::{DOWNLOAD_LIMIT, MEMORY_LIMIT};
pub(crate) use pattern;
pub use provenance::{verify_image_provenance, verify_provenance};
pub use read::{languages_in, read_archive, read_source};
