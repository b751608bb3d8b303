//! Groups of options that commands share. Their doc comments are the help text.

pub(crate) mod costs;
pub(crate) mod help;
pub(crate) mod moves;
pub(crate) mod output;
pub(crate) mod read;
pub(crate) mod search;
