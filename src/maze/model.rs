//! A grid together with its endpoints.

use super::{Bitmap, Cell, CellSet, EndpointError, Grid, MAX_SIDE, OutOfMemory};

/// A grid with at least one start and any number of goals, all on open cells. Only
/// [`goals_may_be_walls`](crate::parse::Options::goals_may_be_walls) puts a goal elsewhere.
///
/// ```
/// use maze_bfs::{Cell, Maze};
///
/// let maze = Maze::from_rows([[5, 0, 1], [1, 0, 8]])?;
/// assert_eq!(maze, Maze::from_fn(2, 3, (0, 0), (1, 2), |cell| cell.col == 1 || cell.col == 2 * cell.row)?);
/// assert!(maze.is_goal(Cell::new(1, 2)));
/// # Ok::<(), maze_bfs::MazeError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    grid: Grid,
    /// The first of `starts`.
    start: Cell,
    starts: CellSet,
    goals: CellSet,
}

/// Why a [`Maze`] could not be constructed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum MazeError {
    #[error(transparent)]
    Endpoint(#[from] EndpointError),
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    #[error("a maze may have at most {MAX_SIDE} rows and as many columns")]
    TooLarge,
    #[error("row {row} has {found} cells but the first has {expected}")]
    UnequalRow { row: usize, found: usize, expected: usize },
    #[error("the cell {0} is not 0, 1, 5 or 8")]
    UnknownValue(Cell),
    #[error("a maze needs one start (5) and at least one goal (8)")]
    MissingEndpoints,
    #[error("a maze needs at least one start")]
    NoStart,
}

impl Maze {
    /// A maze with one start.
    ///
    /// # Errors
    ///
    /// If an endpoint is a wall or is outside the grid.
    pub fn new(grid: Grid, start: Cell, goals: Vec<Cell>) -> Result<Self, MazeError> {
        Self::with_starts(grid, vec![start], goals)
    }

    /// A maze whose path begins at whichever of `starts` is nearest to a goal.
    ///
    /// # Errors
    ///
    /// If `starts` is empty, or an endpoint is a wall or is outside the grid.
    pub fn with_starts(grid: Grid, starts: Vec<Cell>, goals: Vec<Cell>) -> Result<Self, MazeError> {
        starts.iter().try_for_each(|&start| grid.check_endpoints(start, &[]))?;
        grid.check_endpoints(*starts.first().ok_or(MazeError::NoStart)?, &goals)?;
        Ok(Self::from_endpoint_sets(
            grid,
            CellSet::from_cells(starts)?,
            CellSet::from_cells(goals)?,
        ))
    }

    /// A maze from rows of numbers: 0 open, 1 wall, 5 the start and 8 a goal.
    ///
    /// For rows of text, parse them: `"S.#\n#.E".parse::<Maze>()`.
    ///
    /// # Errors
    ///
    /// If the rows differ in length, hold another value, or lack exactly one start or any goal.
    pub fn from_rows<Row: AsRef<[u8]>>(
        rows: impl IntoIterator<Item = Row>,
    ) -> Result<Self, MazeError> {
        let rows: Vec<Row> = rows.into_iter().collect();
        let expected = rows.first().map_or(0, |first| first.as_ref().len());
        let (mut starts, mut goals) = (Vec::new(), Vec::new());
        for (row, values) in rows.iter().map(Row::as_ref).enumerate() {
            if values.len() != expected {
                return Err(MazeError::UnequalRow { row, found: values.len(), expected });
            }
            for (col, value) in values.iter().enumerate().filter(|(_, value)| **value > 1) {
                match value {
                    5 => starts.push(Cell::new(row, col)),
                    8 => goals.push(Cell::new(row, col)),
                    _ => return Err(MazeError::UnknownValue(Cell::new(row, col))),
                }
            }
        }
        let ([start], [_, ..]) = (&starts[..], &goals[..]) else {
            return Err(MazeError::MissingEndpoints);
        };
        let is_open = |cell: Cell| rows[cell.row].as_ref()[cell.col] != 1;
        Self::new(create_bounded_grid(rows.len(), expected, is_open)?, *start, goals)
    }

    /// A maze whose walls are given by `is_open`, which is called in row-major order.
    ///
    /// # Errors
    ///
    /// If a side exceeds [`MAX_SIDE`], or an endpoint is a wall or is outside the grid.
    pub fn from_fn(
        rows: usize,
        cols: usize,
        start: impl Into<Cell>,
        goal: impl Into<Cell>,
        is_open: impl FnMut(Cell) -> bool,
    ) -> Result<Self, MazeError> {
        Self::new(create_bounded_grid(rows, cols, is_open)?, start.into(), vec![goal.into()])
    }

    /// The caller has validated the endpoints.
    pub(crate) fn from_parts(grid: Grid, start: Cell, goals: CellSet) -> Self {
        Self::from_endpoint_sets(grid, CellSet::from_cell(start), goals)
    }

    /// The caller has validated the endpoints. `starts` must not be empty.
    pub(crate) fn from_endpoint_sets(grid: Grid, starts: CellSet, goals: CellSet) -> Self {
        let start = starts.iter().next().expect("a maze has at least one start");
        Self { grid, start, starts, goals }
    }

    /// The caller has validated the endpoints.
    pub(crate) fn from_endpoints(grid: Grid, start: Cell, goal: Cell) -> Self {
        Self::from_parts(grid, start, CellSet::from_cell(goal))
    }

    /// The walls and open cells.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The start, or the first of several in row-major order.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// The starts in row-major order.
    pub fn starts(&self) -> impl Iterator<Item = Cell> + Clone {
        self.starts.iter()
    }

    /// The number of starts, which is at least 1.
    pub fn start_count(&self) -> usize {
        self.starts.len()
    }

    /// Whether a path may begin at `cell`.
    #[inline]
    pub fn is_start(&self, cell: Cell) -> bool {
        self.starts.contains(cell)
    }

    pub(crate) fn start_set(&self) -> &CellSet {
        &self.starts
    }

    /// The goals in row-major order.
    pub fn goals(&self) -> impl Iterator<Item = Cell> + Clone {
        self.goals.iter()
    }

    pub(crate) fn goal_set(&self) -> &CellSet {
        &self.goals
    }

    /// Whether a path may end at `cell`.
    #[inline]
    pub fn is_goal(&self, cell: Cell) -> bool {
        self.goals.contains(cell)
    }

    /// A maze of cells with walls and floor exchanged. The endpoints stay open.
    pub fn inverted(self) -> Self {
        let mut open = self.grid.into_open_tiles();
        open.invert();
        open.set_all(&self.goals, true);
        open.set_all(&self.starts, true);
        Self::from_endpoint_sets(Grid::from_cells(open), self.starts, self.goals)
    }
}

fn create_bounded_grid(
    rows: usize,
    cols: usize,
    is_open: impl FnMut(Cell) -> bool,
) -> Result<Grid, MazeError> {
    if rows.max(cols) > MAX_SIDE {
        return Err(MazeError::TooLarge);
    }
    Ok(Grid::from_cells(Bitmap::from_fn(rows, cols, is_open)?))
}
