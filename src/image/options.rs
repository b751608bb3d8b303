//! What the caller states about an image.

use std::fmt;

use crate::maze::Cell;

/// Which pixels are walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Polarity {
    /// Dark walls on a light floor.
    Dark,
    /// Light walls on a dark floor.
    Light,
}

impl Polarity {
    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Dark => Self::Light,
            Self::Light => Self::Dark,
        }
    }
}

impl fmt::Display for Polarity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dark => "dark",
            Self::Light => "light",
        })
    }
}

/// The endpoints that must be specified or found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Requirement {
    StartAndGoal,
    /// A start and a goal, unless the image has no candidate for either.
    BothOrNone,
    Start,
    None,
}

/// The endpoints that the caller specified, in pixels. They may be outside the image.
#[derive(Clone, Debug, Default)]
pub(crate) struct SpecifiedEndpoints {
    pub(crate) starts: Vec<Cell>,
    pub(crate) goals: Vec<Cell>,
}

impl SpecifiedEndpoints {
    pub(super) fn iter(&self) -> impl Iterator<Item = Cell> {
        self.starts.iter().chain(&self.goals).copied()
    }
}

pub(crate) struct ImageOptions<'a> {
    /// `None` selects the polarity from the image.
    pub(crate) polarity: Option<Polarity>,
    pub(crate) max_pixel_count: u64,
    pub(crate) requirement: Requirement,
    /// Takes the row and column counts, because a position may count from the bottom or right.
    pub(crate) locate_endpoints: &'a dyn Fn(usize, usize) -> SpecifiedEndpoints,
}
