//! Looks inside what a registry publishes, without running it: tool definitions in archives, and provenance.
//!
//! An archive is unpacked (`archive`), each source file is lowered (`javascript`, `python`, `json`) into one small
//! form (`code`), constants in it are folded on demand (`fold`), and tools are recognised by shape (`tools`).

mod archive;
mod code;
mod digest;
mod fold;
mod javascript;
mod json;
mod limits;
mod provenance;
mod python;
mod tools;

pub use archive::{Language, is_python_archive, read_archive};
pub use javascript::JAVASCRIPT;
pub use limits::DOWNLOAD_LIMIT;
pub use provenance::verify_provenance;
pub use python::PYTHON;
