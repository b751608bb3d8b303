//! The combined outcome of a batch's items.

use crate::exit_status::ExitStatus;

#[derive(Clone, Copy, Default)]
pub(crate) struct BatchStatus {
    /// The highest status of any item.
    pub(crate) exit_status: ExitStatus,
    /// Whether any item finished without an error.
    pub(super) has_result: bool,
    /// Whether an error prevented later items from being read or produced.
    pub(super) has_lost_items: bool,
}

impl BatchStatus {
    pub(crate) fn merge(&mut self, other: Self) {
        self.exit_status = self.exit_status.max(other.exit_status);
        self.has_result |= other.has_result;
        self.has_lost_items |= other.has_lost_items;
    }

    /// Returns true if the output may replace the file of `-o`: no item was lost, and not all failed.
    pub(crate) fn is_output_complete(self) -> bool {
        !self.has_lost_items && (self.has_result || self.exit_status != ExitStatus::Error)
    }
}
