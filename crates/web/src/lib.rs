//! The page's logic, free of any browser API, for the WebAssembly modules in `src/bin`.
#![allow(missing_docs)]

pub mod directory;
pub mod excerpt;
pub mod history;
pub mod hosting;
pub mod protocol;
#[cfg(feature = "workers")]
pub mod reader;
pub mod route;
pub mod selection;
pub mod session;
pub mod versions;
