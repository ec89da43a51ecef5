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
mod released;

/// A regular expression for a `static`, compiled when it is first used.
macro_rules! pattern {
    ($pattern:expr) => {
        std::sync::LazyLock::new(|| Regex::new($pattern).expect("a valid pattern"))
    };
}
pub(crate) use pattern;

#[doc(hidden)]
pub use languages::{ALL_LANGUAGES, CSHARP, GO, JAVA, RUST};
pub use languages::{JAVASCRIPT, Language, PYTHON};
pub use limits::DOWNLOAD_LIMIT;
#[doc(hidden)]
pub use limits::MEMORY_LIMIT;
#[doc(hidden)]
pub use provenance::verify_image_provenance;
pub use provenance::verify_provenance;
#[doc(hidden)]
pub use read::{languages_in, read_packed, read_source};
pub use released::{is_python_archive, read_archive};
