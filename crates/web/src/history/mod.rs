//! The results that a browser keeps: which server each belongs to, and how they are stored and
//! exported.

pub mod export;
pub mod names;
mod shelf;

pub use shelf::{Pick, Row, Server, Shelf, Write};
