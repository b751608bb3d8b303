//! Reads a file from any offset, so that several threads can share it.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

/// Every read states its offset. On Windows it also moves the file's cursor, so nothing may read
/// through that cursor afterward: see [`LineReader::detach_from_cursor`](super::LineReader).
#[derive(Clone)]
pub(crate) struct FileReader {
    file: Arc<File>,
    pub(crate) offset: u64,
}

impl FileReader {
    pub(crate) fn new(file: Arc<File>) -> Self {
        Self { file, offset: 0 }
    }

    pub(crate) fn offset_by(&self, byte_count: usize) -> Self {
        Self { file: Arc::clone(&self.file), offset: self.offset + byte_count as u64 }
    }

    /// The number of bytes from the offset to the end of the file.
    pub(crate) fn remaining_size(&self) -> Option<usize> {
        usize::try_from(self.file.metadata().ok()?.len().checked_sub(self.offset)?).ok()
    }
}

impl Read for FileReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = cfg_select! {
            unix => std::os::unix::fs::FileExt::read_at(&*self.file, buffer, self.offset)?,
            windows => std::os::windows::fs::FileExt::seek_read(&*self.file, buffer, self.offset)?,
            _ => return Err(io::ErrorKind::Unsupported.into()),
        };
        self.offset += count as u64;
        Ok(count)
    }
}
