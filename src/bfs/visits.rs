use super::blocked_layout::BlockedLayout;
use crate::maze::{Cell, Grid, OutOfMemory, allocate_zeroed};

/// The order in which a search visited cells.
///
/// ```
/// use maze_bfs::{Cell, Maze, Order, bfs};
///
/// let maze: Maze = "5 0 8".parse()?;
/// let mut visits = bfs::Visits::new(maze.grid())?;
/// bfs::depth_first(&maze, Order::default(), |cell| visits.record(cell))?;
/// assert_eq!((visits.count(), visits.rank(Cell::new(0, 1))), (3, Some(1)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Visits {
    row_count: usize,
    column_count: usize,
    layout: BlockedLayout,
    /// Each rank plus 1, so that untouched memory means "not visited".
    ranks: Vec<u32>,
    count: usize,
}

impl Visits {
    /// Creates an empty record for the cells of `grid`.
    ///
    /// # Errors
    ///
    /// Fails if memory runs out, or `grid` has 2^32 open cells or more.
    pub fn new(grid: &Grid) -> Result<Self, OutOfMemory> {
        if u32::try_from(grid.cell_count()).is_err() {
            u32::try_from(grid.open_tiles().count_ones()).map_err(|_| OutOfMemory)?;
        }
        let (row_count, column_count) = (grid.rows(), grid.cols());
        let layout = BlockedLayout::new(row_count, column_count);
        Ok(Self {
            row_count,
            column_count,
            layout,
            ranks: allocate_zeroed(layout.len())?,
            count: 0,
        })
    }

    /// Records `cell` as the next one visited. A cell outside the grid is only counted.
    #[inline]
    pub fn record(&mut self, cell: Cell) {
        self.count += 1;
        if let Some(index) = self.cell_to_index(cell) {
            self.ranks[index] = self.count as u32;
        }
    }

    /// The number of cells that were visited.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of cells that were visited before `cell`, or `None` if it was not visited.
    #[inline]
    pub fn rank(&self, cell: Cell) -> Option<usize> {
        (self.ranks[self.cell_to_index(cell)?] as usize).checked_sub(1)
    }

    #[inline]
    fn cell_to_index(&self, cell: Cell) -> Option<usize> {
        (cell.row < self.row_count && cell.col < self.column_count)
            .then(|| self.layout.cell_to_index(cell))
    }
}
