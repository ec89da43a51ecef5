//! A module for each command.

pub(crate) mod approve;
pub(crate) mod badge;
pub(crate) mod check;
pub(crate) mod diff;
pub(crate) mod doctor;
pub(crate) mod export;
pub(crate) mod gate;
pub(crate) mod replay;
pub(crate) mod resolve;
pub(crate) mod scan;
pub(crate) mod serve;
pub(crate) mod tools;
pub(crate) mod watch;
