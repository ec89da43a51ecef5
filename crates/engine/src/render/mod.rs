//! Views of a report that the page and the CLI share.

mod badge;
mod headline;
mod markdown;

pub use badge::Badge;
pub use headline::{Headline, Reason, capabilities_note};
pub use markdown::{escape as markdown_text, markdown, markdown_changes};
