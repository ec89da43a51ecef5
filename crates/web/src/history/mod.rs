//! The results that a browser keeps: which server each belongs to, and how they are stored and
//! exported.

pub mod export;
mod histories;
pub mod names;

pub use histories::{Histories, Pick, Row, Server, Write};
