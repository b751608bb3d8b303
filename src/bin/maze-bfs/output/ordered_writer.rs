//! A reorder buffer: chunks of output that are produced in parallel are written in sequence.
//!
//! Each chunk has a sequence number, and is buffered until all earlier chunks are written. Memory is
//! bounded: a worker whose buffer is full blocks until its chunk is due, then writes through.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

use super::{Output, broken_pipe};
use crate::message;

/// The buffer capacity of a chunk before it is due, and of the chunk that is due.
const WAITING_CAPACITY: usize = 1 << 20;
const DUE_CAPACITY: usize = 32 << 10;
/// The number of messages that a chunk may buffer.
const MAX_MESSAGE_COUNT: usize = 4096;
/// The number of submitted chunks that may wait while their workers continue.
const MAX_COMPLETED_CHUNK_COUNT: usize = 16;

/// Shared by all workers.
pub(crate) struct OrderedWriter {
    state: Mutex<State>,
    chunk_written: Condvar,
    /// Set after a write error other than a broken pipe, and after the last chunk.
    has_stopped: AtomicBool,
}

struct State {
    output: Output,
    due_sequence_number: usize,
    completed_chunks: BTreeMap<usize, Chunk>,
    /// Written before the next bytes, if there are any.
    deferred_bytes: Vec<u8>,
    is_truncated: bool,
    write_error: Option<io::Error>,
}

#[derive(Default)]
struct Chunk {
    bytes: Vec<u8>,
    /// Each message for stderr, with the offset in `bytes` at which it was added.
    messages: Vec<(usize, String)>,
    /// Whether all later chunks are discarded.
    is_last: bool,
}

impl OrderedWriter {
    pub(crate) fn new(output: Output) -> Self {
        let state = State {
            output,
            due_sequence_number: 0,
            completed_chunks: BTreeMap::new(),
            deferred_bytes: Vec::new(),
            is_truncated: false,
            write_error: None,
        };
        Self { state: Mutex::new(state), chunk_written: Condvar::new(), has_stopped: false.into() }
    }

    /// Every `sequence_number` from 0 up must be begun and submitted exactly once.
    pub(crate) fn begin_chunk(&self, sequence_number: usize) -> ChunkWriter<'_> {
        let capacity = if sequence_number == 0 { DUE_CAPACITY } else { WAITING_CAPACITY };
        ChunkWriter { writer: self, sequence_number, chunk: Chunk::default(), capacity }
    }

    /// Returns true if further chunks would be discarded.
    #[inline]
    pub(crate) fn has_stopped(&self) -> bool {
        self.has_stopped.load(Relaxed)
    }

    /// Returns the output, or the first write error other than a broken pipe.
    pub(crate) fn into_output(self) -> Result<Output> {
        let state = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        match state.write_error {
            Some(error) if !broken_pipe::has_occurred() => {
                Err(error).context("cannot write the output")
            }
            _ => Ok(state.output),
        }
    }

    fn lock_when(&self, condition: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        self.chunk_written
            .wait_while(state, |state| !condition(state))
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn update_has_stopped(&self, state: &State) {
        let has_failed = state.write_error.is_some() && !broken_pipe::has_occurred();
        self.has_stopped.store(has_failed || state.is_truncated, Relaxed);
    }
}

impl State {
    /// Writes the buffered content of `chunk`, and clears it.
    fn write_chunk(&mut self, chunk: &mut Chunk) {
        if self.is_truncated {
            chunk.messages.clear();
        }
        // Interleaving costs two system calls for each message, so it is done only where it shows.
        if chunk.messages.len() > 1 && !self.output.is_merged_with_stderr() {
            let lines: Vec<String> = chunk.messages.drain(..).map(|(_, text)| text).collect();
            chunk.messages.push((chunk.bytes.len(), lines.join("\n")));
        }
        let mut written_size = 0;
        for (offset, text) in chunk.messages.drain(..) {
            self.write_bytes(&chunk.bytes[written_size..offset]);
            written_size = offset;
            if !broken_pipe::has_occurred() {
                message::print_to_stderr(&text);
            }
        }
        self.write_bytes(&chunk.bytes[written_size..]);
        chunk.bytes.clear();
    }

    fn write_bytes(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() && self.write_error.is_none() && !self.is_truncated {
            let deferred_bytes = std::mem::take(&mut self.deferred_bytes);
            let result = self.output.write_all(&deferred_bytes);
            self.write_error = result.and_then(|()| self.output.write_all(bytes)).err();
        }
    }
}

/// The writer of one chunk. [`Write::flush`] blocks until the chunk is due.
pub(crate) struct ChunkWriter<'a> {
    writer: &'a OrderedWriter,
    sequence_number: usize,
    chunk: Chunk,
    capacity: usize,
}

impl ChunkWriter<'_> {
    pub(super) fn is_first(&self) -> bool {
        self.sequence_number == 0
    }

    pub(super) fn is_last(&self) -> bool {
        self.chunk.is_last
    }

    #[inline]
    pub(super) fn has_writer_stopped(&self) -> bool {
        self.writer.has_stopped()
    }

    /// Discards all later chunks.
    pub(super) fn mark_last(&mut self) {
        self.chunk.is_last = true;
    }

    /// Adds a line for stderr after the bytes written so far.
    pub(super) fn write_message(&mut self, text: String) {
        self.chunk.messages.push((self.chunk.bytes.len(), text));
        if self.chunk.messages.len() >= MAX_MESSAGE_COUNT {
            // `OrderedWriter::into_output` reports a write error.
            let _ = self.flush();
        }
    }

    /// Writes `bytes` only if more bytes follow, in this chunk or a later one.
    pub(super) fn write_if_followed(&mut self, bytes: Vec<u8>) {
        let mut state = self.writer.lock_when(|state| self.is_due(state));
        state.write_chunk(&mut self.chunk);
        state.deferred_bytes = bytes;
    }

    /// Submits this chunk, and writes every completed chunk that is due.
    pub(super) fn submit(self) {
        let mut state = self.writer.lock_when(|state| {
            self.is_due(state) || state.completed_chunks.len() < MAX_COMPLETED_CHUNK_COUNT
        });
        state.completed_chunks.insert(self.sequence_number, self.chunk);
        while let sequence_number = state.due_sequence_number
            && let Some(mut chunk) = state.completed_chunks.remove(&sequence_number)
        {
            state.write_chunk(&mut chunk);
            state.is_truncated |= chunk.is_last;
            state.due_sequence_number += 1;
        }
        self.writer.update_has_stopped(&state);
        self.writer.chunk_written.notify_all();
    }

    fn is_due(&self, state: &State) -> bool {
        state.due_sequence_number == self.sequence_number
    }

    /// Blocks until this chunk is due, writes its buffer, and then writes or buffers `bytes`.
    #[cold]
    fn write_through(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut state = self.writer.lock_when(|state| self.is_due(state));
        self.capacity = DUE_CAPACITY;
        state.write_chunk(&mut self.chunk);
        if bytes.len() > self.capacity {
            state.write_bytes(bytes);
        } else {
            self.chunk.bytes.extend_from_slice(bytes);
        }
        self.writer.update_has_stopped(&state);
        state.write_error.as_ref().map_or(Ok(()), |error| Err(error.kind().into()))
    }
}

impl Write for ChunkWriter<'_> {
    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.chunk.bytes.len() + bytes.len() > self.capacity {
            return self.write_through(bytes);
        }
        self.chunk.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.write_through(&[])
    }
}
