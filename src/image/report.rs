//! Facts about how an image was read.

use std::fmt;

use super::Polarity;
use crate::maze::Cell;

/// How an image was read.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct ImageReport {
    /// The height in pixels.
    #[serde(rename = "rows")]
    pub row_count: usize,
    /// The width in pixels.
    #[serde(rename = "cols")]
    pub col_count: usize,
    /// How walls were separated from floor.
    pub method: Method,
    /// Which pixels are walls.
    pub polarity: Polarity,
    /// The typical corridor width in pixels, or 0 if no maze was found.
    pub corridor_width: usize,
    /// The first markers and boundary openings, each of which could be an endpoint.
    pub candidates: Vec<Cell>,
}

/// The maximum length of [`ImageReport::candidates`].
pub(super) const MAX_CANDIDATE_COUNT: usize = 8;

/// How walls were separated from floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Exact colors in equal square blocks of one or more pixels.
    PixelGrid,
    /// Exact colors in equal square rooms, with walls of another width between them.
    RoomGrid,
    /// A ROS occupancy grid, in which unknown cells are walls.
    OccupancyGrid,
    /// Thresholding of a drawing, scan or photo.
    Threshold,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::PixelGrid => "exact pixel grid",
            Self::RoomGrid => "exact room grid",
            Self::OccupancyGrid => "occupancy grid",
            Self::Threshold => "thresholded drawing or photo",
        })
    }
}
