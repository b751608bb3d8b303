//! What the caller states about an input.

use std::fmt;
use std::num::NonZeroUsize;

use super::{Delimiter, Endpoint, ErrorKind};
use crate::maze::{MAX_CELLS, MAX_SIDE, Weight};
use crate::notation::Notation;

/// What the caller knows that the input may not say.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The format, if it is not to be detected.
    pub format: Option<Format>,
    /// Symbols or ranges such as `54-83` that are walls. If `opens` is empty, all others but markers
    /// are open. For an image, `light` or `dark`.
    pub walls: Vec<String>,
    /// Symbols or ranges that are open. If `walls` is empty, all others but markers are walls.
    pub opens: Vec<String>,
    /// Override the start marker. The start that is nearest to a goal wins.
    pub starts: Vec<Endpoint>,
    /// Override the goal markers.
    pub goals: Vec<Endpoint>,
    /// Whether a position among `goals` may be a wall, which no path then reaches.
    pub goals_may_be_walls: bool,
    /// Whether a start on a wall is replaced with the nearest open cells.
    pub start_may_be_wall: bool,
    /// Blocks the cells within this distance of a wall: in cells, or in meters on a ROS map.
    pub radius: Option<f64>,
    /// A symbol that must occur. Its cells are open, and become the [`items`](super::Reading::items).
    pub item: Option<String>,
    /// The endpoints that a maze must have.
    pub needs: Needs,
    /// How positions are written, here and in messages.
    pub notation: Notation,
    /// A maze with more cells is an error.
    pub max_cells: u64,
    /// Disables inference. What the other fields do not state is as in laby.txt.
    pub strict: bool,
    /// What separates the cells of a row.
    pub delimiter: Option<Delimiter>,
    /// The number of characters in each cell. It implies [`Delimiter::None`].
    pub cell_width: Option<NonZeroUsize>,
    /// The number of lines above the first row of the input.
    pub skip_lines: Option<usize>,
    /// The number of lines below the last row of the input. Empty lines at its end do not count.
    pub skip_footer: Option<usize>,
    /// The number of fields before the first cell of a row or, without a delimiter, of characters.
    pub skip_columns: Option<usize>,
    /// The number of cells in a row. The rest of each line is ignored.
    pub column_count: Option<NonZeroUsize>,
    /// Whether a reading of text gets an [`interpretation`](super::Reading::interpretation).
    pub describe: bool,
    /// The record key that holds the maze, if it is not `maze`.
    pub maze_key: Option<String>,
    /// The record key that holds the answer, if it is not `answer`.
    pub answer_key: Option<String>,
    /// Whether each number in the grid is the cost of entering its cell.
    pub numeric_weights: bool,
    /// The cost of entering a cell that holds a symbol.
    pub symbol_weights: Vec<(String, Weight)>,
    /// The layers of a Tiled or LDtk map that hold the walls. A sole layer needs no name.
    pub layers: Vec<String>,
    /// The level of an LDtk project. Without it, each level is a maze.
    pub level: Option<String>,
}

/// The formats in which a maze can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Format {
    Grid,
    Literal,
    LineArt,
    Hex,
    Micromouse,
    Pyamaze,
    School21,
    MovingAi,
    Records,
    Picture,
    #[cfg(feature = "maps")]
    Tiled,
    #[cfg(feature = "maps")]
    Ldtk,
    #[cfg(feature = "maps")]
    Ros,
    #[cfg(feature = "maps")]
    Npy,
}

impl fmt::Display for Format {
    /// Writes the name in kebab case, as in `line-art`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, letter) in format!("{self:?}").char_indices() {
            let separator = if index > 0 && letter.is_ascii_uppercase() { "-" } else { "" };
            write!(f, "{separator}{}", letter.to_ascii_lowercase())?;
        }
        Ok(())
    }
}

/// Which endpoints a maze must have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Needs {
    /// A start and at least one goal.
    #[default]
    BothEnds,
    /// Those, or no sign of either: then the maze has no goal, and starts at any open cell.
    BothOrNone,
    /// A start.
    Start,
    /// None: only the grid is needed, and the maze starts at any open cell.
    NoEnds,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: None,
            walls: vec![],
            opens: vec![],
            starts: vec![],
            start_may_be_wall: false,
            radius: None,
            goals: vec![],
            goals_may_be_walls: false,
            item: None,
            needs: Needs::default(),
            notation: Notation::default(),
            max_cells: MAX_CELLS,
            strict: false,
            delimiter: None,
            cell_width: None,
            skip_lines: None,
            skip_footer: None,
            skip_columns: None,
            column_count: None,
            describe: false,
            maze_key: None,
            answer_key: None,
            numeric_weights: false,
            symbol_weights: vec![],
            layers: vec![],
            level: None,
        }
    }
}

impl Options {
    pub(crate) fn has_weights(&self) -> bool {
        self.numeric_weights || !self.symbol_weights.is_empty()
    }

    pub(crate) fn get_specified_delimiter(&self) -> Option<Delimiter> {
        self.cell_width.map(|_| Delimiter::None).or(self.delimiter)
    }

    /// The flag of the first option that describes the cells of a row, if there is one.
    #[inline]
    pub(crate) fn find_cell_flag(&self) -> Option<&'static str> {
        let flags = [
            self.delimiter.and(Some("--delimiter")),
            self.cell_width.and(Some("--cell-width")),
            self.skip_columns.and(Some("--skip-columns")),
            self.column_count.and(Some("--columns")),
        ];
        flags.into_iter().flatten().next()
    }

    /// The flag of the first option that describes the layout of a text, if there is one.
    #[inline]
    pub(crate) fn find_layout_flag(&self) -> Option<&'static str> {
        let skip_flag = self
            .skip_lines
            .and(Some("--skip-lines"))
            .or(self.skip_footer.and(Some("--skip-footer")));
        self.find_cell_flag().or(skip_flag)
    }

    /// Fails if an option describes the layout of a text, since `format` has none.
    pub(crate) fn reject_layout(&self, format: &'static str) -> Result<(), ErrorKind> {
        self.find_layout_flag()
            .map_or(Ok(()), |flag| Err(ErrorKind::UnsupportedSetting { flag, format }))
    }

    /// Returns true if the options change nothing about a grid but its walls, floors and positions.
    #[inline]
    pub(crate) fn allows_dialect_reuse(&self) -> bool {
        let names_cells = self.item.is_some() || self.endpoint_symbols().next().is_some();
        !names_cells && !self.has_weights() && !self.describe && self.find_layout_flag().is_none()
    }

    /// The symbols that name a start or goal.
    pub(crate) fn endpoint_symbols(&self) -> impl Iterator<Item = &str> {
        self.starts.iter().chain(&self.goals).filter_map(Endpoint::symbol)
    }

    /// Returns true if any option refers to the symbols of a grid.
    pub(crate) fn has_symbols(&self) -> bool {
        let has_legend = !self.walls.is_empty() || !self.opens.is_empty() || self.has_weights();
        has_legend || self.item.is_some() || self.endpoint_symbols().next().is_some()
    }

    /// Whether the input need not say where the endpoints are.
    pub(crate) fn overrides_endpoints(&self) -> bool {
        let has_goal = !self.goals.is_empty() || self.needs == Needs::Start;
        !self.starts.is_empty() && has_goal || self.needs == Needs::NoEnds
    }

    #[inline]
    pub(crate) fn check_size(&self, rows: usize, cols: usize) -> Result<(), ErrorKind> {
        if rows > MAX_SIDE {
            Err(ErrorKind::TooManyRows)
        } else if cols > MAX_SIDE {
            Err(ErrorKind::TooManyColumns)
        } else if rows as u64 * cols as u64 > self.max_cells {
            Err(ErrorKind::TooManyCells(self.max_cells))
        } else {
            Ok(())
        }
    }
}
