//! The errors of the image writers.

use std::io;

use crate::maze::OutOfMemory;

/// The reason that an image was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    /// `max_scale` is the largest scale that is within the limits.
    #[error("the image would be {width}x{height} pixels, which is too large")]
    TooManyPixels { width: u64, height: u64, max_scale: usize },
    #[error("the image would be {width}x{height} pixels, but a JPEG has at most 65500 on a side")]
    TooLargeForJpeg { width: usize, height: usize },
    #[error(
        "the maze has {cell_count} cells, but an SVG of more than {max_cell_count} is too large to open"
    )]
    TooManyCells { cell_count: usize, max_cell_count: usize },
}

impl From<OutOfMemory> for Error {
    fn from(error: OutOfMemory) -> Self {
        Self::Io(error.into())
    }
}
