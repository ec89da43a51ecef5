//! What is read out of archives and repositories. One program, since each links every parser.

mod bad_input;
mod bundles;
mod capabilities;
mod common;
mod coverage;
mod csharp;
mod fastapi;
mod go;
mod install_code;
mod java;
mod javascript;
mod malicious_code;
mod openapi;
mod python;
mod rust;
