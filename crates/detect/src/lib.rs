//! The detectors of hidden instructions, look-alike package names and destructive tool names.
//!
//! Everything here is deterministic, does no I/O, and takes time linear in its input.

mod confusables;
mod explain;
mod finding;
mod invisible;
mod names;
mod shipped;
mod text;
mod verbs;

pub use explain::{Explanation, explain};
pub use finding::{Context, Finding, Harm, Severity};
pub use invisible::reveal;
pub use names::{
    Likeness, POPULAR_LIST_DATE, Registry, Resemblance, resemblances, resemblances_among,
};
pub use shipped::{Shipped, is_conclusive, scan_shipped};
pub use text::{scan_readme, scan_tool_text};
pub use verbs::{Verb, destructive_verb};

/// What `mcp-vet-train` needs.
pub mod training {
    pub use crate::text::model::{BUCKETS, Model, TRAINED, Weights, bucket};
    pub use crate::text::wording::Wording;
    pub use crate::text::{scan_readme_with, scan_tool_text_with};
}
