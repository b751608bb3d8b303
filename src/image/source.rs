//! What an image holds besides its grid.

use std::borrow::Cow;

use image::{GrayImage, RgbImage};

use super::indexed::IndexedImage;
use super::lattice::Lattice;
use super::{ImageReport, Method, Polarity, resample};
use crate::maze::{Bitmap, Maze, OutOfMemory, allocate_zeroed};

/// An input image, kept to draw a result over it and to report how it was read. One pixel is one
/// cell of the maze.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceImage {
    /// `None` for a pixel grid at scale 1, which its grid reproduces.
    pub(super) background: Option<Background>,
    pub(super) margin: Option<Bitmap>,
    /// The tiles of an exact image, unless they are simply its pixels.
    pub(super) lattice: Option<Lattice>,
    pub(crate) report: ImageReport,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Background {
    Rgb(RgbImage),
    Gray(GrayImage),
    Indexed(IndexedImage),
}

impl SourceImage {
    /// Wraps the image of an occupancy grid.
    pub(crate) fn from_gray(image: GrayImage) -> Self {
        let report = ImageReport {
            row_count: image.height() as usize,
            col_count: image.width() as usize,
            method: Method::OccupancyGrid,
            polarity: Polarity::Dark,
            corridor_width: 1,
            candidates: Vec::new(),
        };
        Self { background: Some(Background::Gray(image)), margin: None, lattice: None, report }
    }

    /// Returns how the image was read.
    pub fn report(&self) -> &ImageReport {
        &self.report
    }

    /// Returns true if results are drawn over the image. A pixel grid at scale 1 is redrawn.
    pub fn has_background(&self) -> bool {
        self.background.is_some()
    }

    /// Converts `maze`, which was read from this image, to the rooms or blocks that the image draws.
    /// Returns `None` if its cells are already those, or if no upright square lattice keeps every
    /// wall and endpoint.
    ///
    /// # Errors
    ///
    /// Fails if memory runs out.
    pub fn resample_maze(&self, maze: &Maze) -> Result<Option<Maze>, OutOfMemory> {
        if self.lattice.is_none() && self.report.method != Method::Threshold {
            return Ok(None);
        }
        let closed = maze.grid().open_tiles().complement()?;
        let walls = self.margin.iter().fold(closed, Bitmap::subtract);
        match &self.lattice {
            Some(lattice) => resample::resample_exact(maze, &walls, lattice),
            None => resample::resample_drawing(maze, &walls),
        }
    }

    /// Returns the RGB bytes in row-major order, if the image [has a background](Self::has_background).
    pub(crate) fn to_rgb(&self) -> Result<Option<Cow<'_, [u8]>>, OutOfMemory> {
        Ok(match &self.background {
            None => None,
            Some(Background::Rgb(image)) => Some(Cow::Borrowed(image)),
            Some(Background::Indexed(image)) => Some(image.to_rgb()?.into_raw().into()),
            Some(Background::Gray(image)) => {
                let mut pixels: Vec<[u8; 3]> = allocate_zeroed(image.len())?;
                pixels.iter_mut().zip(image.iter()).for_each(|(pixel, &gray)| *pixel = [gray; 3]);
                Some(pixels.into_flattened().into())
            }
        })
    }

    /// The typical corridor width in pixels.
    pub(crate) fn corridor_width(&self) -> usize {
        self.report.corridor_width
    }

    /// The blank pixels around the maze. The grid closes them, but they are drawn as floor.
    pub(crate) fn margin(&self) -> Option<&Bitmap> {
        self.margin.as_ref()
    }
}
