//! Why an image could not be read.

use std::collections::TryReserveError;
use std::{fmt, io};

use super::{ImageReport, Polarity};
use crate::maze::{Cell, OutOfMemory};

/// Why an image could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ImageError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    #[error("the input is not a PNG, JPEG, WebP, GIF, BMP, Netpbm or SVG image")]
    UnknownFormat,
    /// Holds the decoder's message.
    #[error("cannot decode the image, which may be truncated or corrupt: {0}")]
    Corrupt(String),
    #[error("the image has no pixels")]
    Empty,
    /// The image exceeds the caller's limit on cells, or [`MAX_SIDE`](crate::MAX_SIDE).
    #[error("the image has {row_count}x{col_count} pixels, which exceeds the limit on cells")]
    TooManyCells { row_count: usize, col_count: usize },
    #[error(
        "the image has {pixel_count} pixels, but only a non-interlaced PNG may have more than \
         {max_pixel_count}; save it as such a PNG"
    )]
    TooLargeToDecode { pixel_count: u64, max_pixel_count: u64 },
    #[error(transparent)]
    Svg(#[from] SvgError),
    #[error(
        "an image has no symbol `{}`; --wall takes `dark` or `light`, and endpoints are positions",
        .0.escape_debug()
    )]
    Symbol(String),
    #[error(transparent)]
    Ambiguous(Box<Ambiguity>),
}

impl ImageError {
    pub(super) fn from_decoder(error: impl fmt::Display) -> Self {
        // The message may quote bytes of the file.
        Self::Corrupt(error.to_string().trim().replace(char::is_control, "\u{fffd}"))
    }
}

impl From<TryReserveError> for ImageError {
    fn from(_: TryReserveError) -> Self {
        OutOfMemory.into()
    }
}

/// Why an SVG cannot be rasterized faithfully, or in bounded time and memory.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SvgError {
    #[error("the SVG is larger than the limit of {} MiB; export it as PNG", .max_byte_count >> 20)]
    TooLarge { max_byte_count: u64 },
    /// Holds a declaration, such as `stroke: var(--wall)`.
    #[error(
        "cannot resolve `{}` in the SVG, so walls could be missing; use a color such as #000 \
         there, or export it as PNG",
        .0.escape_debug()
    )]
    UnresolvedPaint(String),
    #[error(
        "the SVG's thinnest line needs {pixel_count} pixels to be visible, and the limit is \
         {max_pixel_count}; use thicker lines, or export it as PNG"
    )]
    LineTooThin { pixel_count: u64, max_pixel_count: u64 },
    /// Names the feature that exceeds the limit on work.
    #[error("the SVG's {0} exceed the limit on rendering work; export it as PNG")]
    TooComplex(&'static str),
}

/// A drawing or photo with no single reliable interpretation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the image is ambiguous: {reason} ({})", format_candidates(&report.candidates))]
#[non_exhaustive]
pub struct Ambiguity {
    /// What is uncertain.
    pub reason: AmbiguityReason,
    /// The most likely interpretation.
    pub report: ImageReport,
    /// Additional options, each of which was tried on this image and gives a path.
    pub suggestions: Vec<Suggestion>,
}

fn format_candidates(candidates: &[Cell]) -> String {
    if candidates.is_empty() {
        return "no opening or marker was found".into();
    }
    let cells: Vec<String> = candidates.iter().map(Cell::to_string).collect();
    format!("candidate endpoints: {}", cells.join(" "))
}

/// What is uncertain about a drawing or photo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum AmbiguityReason {
    #[error("no walls were found")]
    NoWalls,
    #[error("either the dark or the light pixels could be the walls")]
    UnclearPolarity,
    #[error("its start and goal are unclear")]
    UnclearEndpoints,
    #[error("no path joins its endpoints, but a marker or smudge may have been read as wall")]
    NoPath,
    #[error("its shortest path passes through a narrow gap that may be a crack in a wall")]
    NarrowGap,
    #[error("its path depends on faint lines that may or may not be walls")]
    FaintLines,
}

/// Options with which an ambiguous image has a path. It displays as command-line flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Suggestion {
    pub polarity: Option<Polarity>,
    pub start: Option<Cell>,
    pub goal: Option<Cell>,
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = [
            self.polarity.map(|polarity| format!("--wall {polarity}")),
            self.start.map(|start| format!("--start {start}")),
            self.goal.map(|goal| format!("--goal {goal}")),
        ];
        f.write_str(&flags.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}
