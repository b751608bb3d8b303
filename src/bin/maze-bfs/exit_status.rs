//! The exit statuses, which follow grep's.

use std::process::ExitCode;

/// A batch exits with the highest status of its items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ExitStatus {
    #[default]
    Success = 0,
    /// There is no path, or an answer was rejected.
    Failure = 1,
    /// Invalid input or usage, or an I/O error.
    Error = 2,
    /// The output pipe was closed before every item was processed. Shells report SIGPIPE as 141.
    BrokenPipe = 141,
}

impl ExitStatus {
    pub(crate) fn from_success(is_success: bool) -> Self {
        if is_success { Self::Success } else { Self::Failure }
    }
}

impl From<ExitStatus> for ExitCode {
    fn from(status: ExitStatus) -> Self {
        Self::from(status as u8)
    }
}
