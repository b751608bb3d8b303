//! What every reader returns, and the last step of reading: resolving the endpoints.

use super::endpoints::{EndpointHints, resolve_endpoints};
use super::{Error, ErrorKind, Interpretation, Note, Options, Reading};
use crate::maze::{CellSet, Grid, Maze};

/// A grid as a reader found it, before the options are applied to its endpoints.
#[derive(Debug)]
pub(crate) struct ParsedGrid {
    pub(crate) grid: Grid,
    pub(crate) hints: EndpointHints,
    /// The cells that hold the symbol [`Options::item`].
    pub(crate) items: CellSet,
    pub(crate) notes: Vec<Note>,
    pub(crate) answer: Option<String>,
    pub(crate) facts: Vec<(&'static str, String)>,
    pub(crate) item_symbols: Vec<String>,
    pub(crate) interpretation: Option<Box<Interpretation>>,
    pub(crate) is_zero_one: bool,
    #[cfg(feature = "pictures")]
    pub(crate) source_image: Option<crate::image::SourceImage>,
}

impl ParsedGrid {
    pub(crate) fn new(grid: Grid) -> Self {
        Self {
            grid,
            hints: EndpointHints::default(),
            items: CellSet::default(),
            notes: Vec::new(),
            answer: None,
            facts: Vec::new(),
            item_symbols: Vec::new(),
            interpretation: None,
            is_zero_one: false,
            #[cfg(feature = "pictures")]
            source_image: None,
        }
    }

    /// Checks the grid against `options`, applies their radius, and resolves its endpoints.
    pub(crate) fn into_reading(self, options: &Options) -> Result<Reading, Error> {
        let Self { mut grid, hints, items, mut notes, answer, is_zero_one, .. } = self;
        if grid.cell_count() == 0 {
            return Err(ErrorKind::Empty.into());
        }
        options.check_size(grid.rows(), grid.cols())?;
        if let Some(item) = options.item.as_ref().filter(|_| items.is_empty()) {
            return Err(ErrorKind::SymbolNotFound(item.clone()).into());
        }
        let frame = hints.frame;
        if let Some(radius) = options.radius {
            grid.inflate_walls(radius / frame.map_or(1.0, |frame| frame.resolution))?;
        }
        let mut endpoints = resolve_endpoints(&grid, hints, options)?;
        notes.append(&mut endpoints.notes);
        let maze = Maze::from_endpoint_sets(grid, endpoints.starts, endpoints.goals);
        Ok(Reading {
            maze,
            notes,
            answer,
            start_rule: endpoints.start_rule,
            goal_rule: endpoints.goal_rule,
            frame,
            facts: self.facts,
            item_symbols: self.item_symbols,
            interpretation: self.interpretation,
            items,
            #[cfg(feature = "maps")]
            objects: Vec::new(),
            is_zero_one,
            #[cfg(feature = "pictures")]
            source_image: self.source_image,
        })
    }
}
