//! What a command prints its items to.

use std::io::{self, Write};

use anyhow::Result;

use super::batch_status::BatchStatus;
use super::ordered_writer::ChunkWriter;
use super::{Verbosity, broken_pipe};
use crate::exit_status::ExitStatus;
use crate::input::InputError;
use crate::{message, progress};

/// Collects the results, messages and status of the items in one chunk. It takes no lock and makes
/// no system call until its buffer is full or it is flushed.
pub(crate) struct ResultWriter<'a> {
    chunk: ChunkWriter<'a>,
    verbosity: Verbosity,
    status: BatchStatus,
    finished_item_count: u64,
}

impl<'a> ResultWriter<'a> {
    pub(crate) fn new(chunk: ChunkWriter<'a>, verbosity: Verbosity) -> Self {
        Self { chunk, verbosity, status: BatchStatus::default(), finished_item_count: 0 }
    }

    /// Returns true if notes are discarded.
    pub(crate) fn is_quiet(&self) -> bool {
        self.verbosity != Verbosity::ResultsAndNotes
    }

    pub(crate) fn discards_results(&self) -> bool {
        self.verbosity == Verbosity::Silent
    }

    /// Returns true until the first item of the batch has finished.
    pub(crate) fn is_first_item(&self) -> bool {
        self.chunk.is_first() && self.finished_item_count == 0
    }

    /// Returns false if the batch has stopped. Exits with 141 if the output pipe is closed.
    #[inline]
    pub(crate) fn begin_item(&self) -> bool {
        if broken_pipe::has_occurred() {
            broken_pipe::exit_process();
        }
        !self.chunk.has_writer_stopped() && !self.chunk.is_last()
    }

    /// Call this before printing the item, which a broken pipe may interrupt.
    #[inline]
    pub(crate) fn record_status(&mut self, exit_status: ExitStatus) {
        self.status.exit_status = self.status.exit_status.max(exit_status);
    }

    pub(crate) fn write_note(&mut self, text: impl AsRef<str>) {
        if !self.is_quiet() {
            self.chunk.write_message(message::format_note(text.as_ref()));
        }
    }

    /// Writes `bytes` only if a later item writes a result.
    pub(crate) fn write_if_followed(&mut self, bytes: Vec<u8>) {
        if !self.discards_results() {
            self.chunk.write_if_followed(bytes);
        }
    }

    /// Ends an item, and reports its error if `result` is one.
    #[inline]
    pub(crate) fn finish_item(&mut self, result: Result<()>) {
        self.finished_item_count += 1;
        match result {
            Ok(()) => self.status.has_result = true,
            Err(error) => self.report_error(&error),
        }
    }

    /// Ends the batch with the current item. A file of `-o` is left unchanged.
    pub(crate) fn stop_batch(&mut self) {
        self.status.has_lost_items = true;
        self.chunk.mark_last();
    }

    /// Submits the chunk for writing, and returns the status of its items.
    pub(crate) fn submit(self) -> BatchStatus {
        progress::add_finished_items(self.finished_item_count);
        self.chunk.submit();
        self.status
    }

    #[cold]
    fn report_error(&mut self, error: &anyhow::Error) {
        // A write error is reported once, for the whole batch.
        if broken_pipe::is_cause_of(error) || self.chunk.has_writer_stopped() {
            return;
        }
        self.record_status(ExitStatus::Error);
        self.status.has_lost_items |= error
            .downcast_ref::<InputError>()
            .is_some_and(|error| error.cause.is_input_abandoned());
        self.chunk.write_message(message::format_error(error));
    }
}

impl Write for ResultWriter<'_> {
    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.discards_results() { Ok(()) } else { self.chunk.write_all(bytes) }
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.chunk.flush()
    }
}
