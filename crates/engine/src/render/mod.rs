//! Views of a report that the page and the CLI share.

mod answer;
mod badge;
mod markdown;

pub use answer::{Answer, Reason, capabilities_note};
pub use badge::Badge;
pub use markdown::{escape as markdown_text, markdown, markdown_changes};
