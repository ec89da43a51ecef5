//! The page's logic, free of any browser API. It is internal to the five WebAssembly modules in
//! `src/bin`.
#![doc(hidden)]
#![allow(missing_docs)]

pub mod protocol;
pub mod route;
pub mod session;
pub mod snippets;
