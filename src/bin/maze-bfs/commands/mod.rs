//! One module for each subcommand.

pub(crate) mod check;
pub(crate) mod convert;
pub(crate) mod distances;
pub(crate) mod generate;
pub(crate) mod inspect;
pub(crate) mod manual;
pub(crate) mod solve;
