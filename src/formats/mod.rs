//! Everything that is stored or sent, as bytes or text. It performs no file I/O and uses no screen labels.

pub(crate) mod bot;
pub(crate) mod challenge_list;
pub(crate) mod config;
pub mod goal;
pub(crate) mod image_export;
pub(crate) mod names;
pub(crate) mod progress;
pub mod replay;
pub mod rule_file;
pub(crate) mod scores;
pub(crate) mod settings;
