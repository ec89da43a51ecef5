//! The built program, in a folder of its own, against sources on loopback.
#![allow(clippy::unwrap_used, reason = "all of it is test code")]

mod agents;
mod badge;
mod desk;
mod doctor;
mod gate;
mod inputs;
mod local_scripts;
mod mistakes;
mod organisation;
mod outputs;
mod secrets;
