//! Reads a maze from an image. One pixel is one cell.
//!
//! `decode` turns the file into pixels. An image with few colors on a regular lattice is read by
//! `exact`, without thresholds. Any other image is a drawing, scan or photo, and is read by
//! `drawing`, which returns an error unless its result is stable.

mod color;
mod components;
mod decode;
mod drawing;
mod endpoints;
mod error;
mod exact;
mod indexed;
mod lattice;
mod margin;
mod morphology;
mod options;
mod rectangle;
mod report;
mod resample;
mod source;
#[cfg(test)]
mod tests;

use std::io::Read;

pub(crate) use decode::{Encoding, decode_raster, detect_encoding};
pub(crate) use endpoints::{EndpointSource, Endpoints};
pub use error::{Ambiguity, AmbiguityReason, ImageError, Suggestion, SvgError};
pub use options::Polarity;
pub(crate) use options::{ImageOptions, Requirement, SpecifiedEndpoints};
pub use report::{ImageReport, Method};
pub use source::SourceImage;

use crate::maze::Grid;
use decode::DecodedImage;
use exact::ExactResult;

/// The result of reading an image.
pub(crate) struct ImageMaze {
    pub(crate) grid: Grid,
    /// The specified endpoints, completed by those that the image shows.
    pub(crate) endpoints: Endpoints,
    /// An endpoint in a wall moves to the nearest floor within this many rows and columns.
    pub(crate) snap_radius: usize,
    pub(crate) source: SourceImage,
}

/// Reads the image file `input`, whose `encoding` is from [`detect_encoding`].
pub(crate) fn read(
    encoding: Encoding,
    input: impl Read,
    options: &ImageOptions<'_>,
) -> Result<ImageMaze, ImageError> {
    match decode::decode(encoding, input, options.max_pixel_count)? {
        DecodedImage::Indexed(image) => match exact::read(image, options)? {
            ExactResult::Maze(maze) => Ok(*maze),
            ExactResult::Drawing { image, is_bilevel } => drawing::read(image, is_bilevel, options),
        },
        DecodedImage::Rgb(image) => drawing::read(image, false, options),
    }
}
