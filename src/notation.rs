//! Converts between zero-based cells and the coordinates that users type and read.

use std::fmt;

use crate::maze::{Cell, EndpointError};

/// A coordinate convention. The default is `row,col`, counted from 0.
///
/// ```
/// use maze_bfs::{Cell, Notation};
///
/// let notation = Notation { xy: true, one_based: true };
/// assert_eq!(notation.show(Cell::new(0, 4)).to_string(), "5,1");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Notation {
    /// The column comes first.
    pub xy: bool,
    /// The top left cell is 1,1.
    pub one_based: bool,
}

impl Notation {
    /// Returns all four notations, the default first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..4).map(|index| Self { xy: index % 2 == 1, one_based: index > 1 })
    }

    /// Converts `cell` to this notation. The result is only for display, not for indexing a grid.
    #[inline]
    pub fn show(self, cell: Cell) -> Cell {
        let [row, col] =
            [cell.row, cell.col].map(|index| index.wrapping_add(self.one_based.into()));
        if self.xy { Cell::new(col, row) } else { Cell::new(row, col) }
    }

    /// Converts the cell in `error` as [`Self::show`] does.
    pub fn show_error(self, mut error: EndpointError) -> EndpointError {
        let (EndpointError::OnWall { cell, .. } | EndpointError::Outside { cell, .. }) = &mut error;
        *cell = self.show(*cell);
        error
    }

    /// Converts `coordinates` in this notation to a cell, which may be outside every grid.
    #[inline]
    pub fn to_cell(self, coordinates: [isize; 2]) -> Cell {
        let [first, second] =
            coordinates.map(|value| (value as usize).wrapping_sub(self.one_based.into()));
        if self.xy { Cell::new(second, first) } else { Cell::new(first, second) }
    }

    /// Returns `row,col` or `x,y`.
    pub fn axis_names(self) -> &'static str {
        if self.xy { "x,y" } else { "row,col" }
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} from {}", self.axis_names(), u8::from(self.one_based))
    }
}
