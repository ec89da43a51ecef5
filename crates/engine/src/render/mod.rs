//! Views of a report that the page and the CLI share.

mod badge;
mod causes;
mod grants;
mod headline;
mod markdown;
mod mistake;
mod overview;
mod snippets;

pub use badge::Badge;
pub use causes::Reason;
pub use grants::{Grant, capabilities_in_brief, capabilities_note, grants};
pub use headline::Headline;
pub use markdown::{escape as markdown_text, markdown, markdown_changes};
pub use mistake::mistake_link;
pub use overview::Overview;
pub use snippets::{BADGE_FILE, BADGE_FOLDER, Snippets};
