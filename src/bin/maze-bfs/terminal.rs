//! Decides whether stdout and stderr may receive color and other escape sequences.

use std::{env, io};

use anstream::{AutoStream, ColorChoice};

/// Returns true if `TERM` names a terminal that does not interpret escape sequences.
pub(crate) fn is_dumb() -> bool {
    env::var_os("TERM").is_some_and(|name| name == "dumb")
}

/// Applies `--color` to the whole process.
pub(crate) fn set_color_choice(choice: clap::ColorChoice) {
    let is_forced = || env::var_os("CLICOLOR_FORCE").is_some_and(|value| !value.is_empty());
    let choice = match choice {
        clap::ColorChoice::Always => ColorChoice::Always,
        clap::ColorChoice::Never => ColorChoice::Never,
        // anstream lets CI and CLICOLOR override TERM.
        clap::ColorChoice::Auto if is_dumb() && !is_forced() => ColorChoice::Never,
        clap::ColorChoice::Auto => ColorChoice::Auto,
    };
    choice.write_global();
}

/// Returns true for `--color always`, the only setting that colors a file of `-o`.
pub(crate) fn is_color_always() -> bool {
    ColorChoice::global() == ColorChoice::Always
}

pub(crate) fn stdout_uses_color() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

pub(crate) fn stderr_uses_color() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}
