//! The distance from the start to every cell.

use super::dijkstra::{self, CostGrid};
use super::error::SearchError;
use super::lattice::LatticeGraph;
use super::lee::DistanceMap;
use super::query::Query;
use super::searcher::Searcher;
use crate::maze::{Cell, CellSet, Cost, Length, Maze, OutOfMemory, TotalCost};

/// The cost of a cheapest path from the nearest start to each cell.
#[derive(Clone, Debug)]
pub struct Distances {
    row_count: usize,
    column_count: usize,
    storage: Storage,
    farthest: usize,
}

#[derive(Clone, Debug)]
enum Storage {
    /// Every move is straight and costs 1.
    Steps(DistanceMap),
    Costs {
        costs: CostGrid,
        /// Whether there are weights or turn costs, so that a cost does not tell the number of moves.
        is_weighted: bool,
        has_integer_costs: bool,
    },
}

impl Distances {
    /// Returns the number of moves to `cell`, or with weights or turn costs, the cost rounded up.
    /// Returns `None` for a wall, an unreachable cell, or a cell outside the grid.
    #[inline]
    pub fn to(&self, cell: Cell) -> Option<usize> {
        match &self.storage {
            Storage::Steps(steps) => steps.get(self.check_bounds(cell)?),
            Storage::Costs { is_weighted: false, .. } => self.length(cell).map(Length::steps),
            Storage::Costs { .. } => self.cost(cell).map(|cost| cost.to_f64().ceil() as usize),
        }
    }

    /// Returns the exact cost to `cell`, or `None` as for [`Self::to`].
    #[inline]
    pub fn cost(&self, cell: Cell) -> Option<TotalCost> {
        let cell = self.check_bounds(cell)?;
        match &self.storage {
            Storage::Steps(steps) => steps.get(cell).map(TotalCost::from),
            Storage::Costs { costs, .. } => costs.get(cell),
        }
    }

    /// Returns [`Self::cost`] as a [`Length`], which cannot hold a sum of fractional weights.
    #[inline]
    pub fn length(&self, cell: Cell) -> Option<Length> {
        match &self.storage {
            Storage::Steps(steps) => steps.get(self.check_bounds(cell)?).map(Length::from),
            Storage::Costs { .. } => self.cost(cell)?.to_length(),
        }
    }

    /// The reachable cells in row-major order, each with the value of [`Self::to`].
    pub fn iter(&self) -> impl Iterator<Item = (Cell, usize)> + Clone {
        let cells = (0..self.row_count)
            .flat_map(|row| (0..self.column_count).map(move |col| Cell::new(row, col)));
        cells.filter_map(|cell| Some((cell, self.to(cell)?)))
    }

    /// The maximum of [`Self::to`].
    pub fn farthest(&self) -> usize {
        self.farthest
    }

    /// The maximum of [`Self::cost`].
    pub fn max_cost(&self) -> TotalCost {
        match &self.storage {
            Storage::Steps(steps) => steps.max_distance.into(),
            Storage::Costs { costs, .. } => costs.max(),
        }
    }

    /// Whether the weights and move costs are all integers, so that every cost is one.
    pub fn has_integer_costs(&self) -> bool {
        match self.storage {
            Storage::Steps(_) => true,
            Storage::Costs { has_integer_costs, .. } => has_integer_costs,
        }
    }

    /// Whether every move costs 1, so that every cost is a number of moves.
    pub fn counts_steps(&self) -> bool {
        self.has_integer_costs()
            && !matches!(self.storage, Storage::Costs { is_weighted: true, .. })
    }

    /// Replaces `values` by [`Self::to`] plus 1 for each cell of `row`, with 0 for `None`. The
    /// values saturate at `u32::MAX`.
    pub(crate) fn copy_row(&self, row: usize, values: &mut Vec<u32>) {
        if let Storage::Steps(steps) = &self.storage {
            return steps.copy_row(row, values);
        }
        let encode =
            |distance: usize| u32::try_from(distance).unwrap_or(u32::MAX).saturating_add(1);
        values.clear();
        values.extend(
            (0..self.column_count).map(|col| self.to(Cell::new(row, col)).map_or(0, encode)),
        );
    }

    #[inline]
    fn check_bounds(&self, cell: Cell) -> Option<Cell> {
        (cell.row < self.row_count && cell.col < self.column_count).then_some(cell)
    }
}

/// Computes the distance from the start to every reachable cell. The goals play no part.
///
/// ```
/// use maze_bfs::{Cell, Maze, bfs};
///
/// let maze: Maze = "5 0 1\n1 0 8".parse()?;
/// let distances = bfs::distances(&maze)?;
/// assert_eq!(distances.to(Cell::new(1, 1)), Some(2));
/// assert_eq!(distances.to(Cell::new(0, 2)), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails if memory runs out.
pub fn distances(maze: &Maze) -> Result<Distances, OutOfMemory> {
    Searcher::new(maze.grid())?.search_distances(maze.start_set())
}

impl Searcher<'_> {
    /// Computes the distance from the nearest start of `query` to every reachable cell.
    ///
    /// # Errors
    ///
    /// As for [`Self::find_route`].
    pub fn compute_distances<'q>(
        &self,
        query: impl Into<Query<'q>>,
    ) -> Result<Distances, SearchError> {
        Ok(self.search_distances(&query.into().validate(self.grid())?.starts)?)
    }

    pub(super) fn search_distances(&self, starts: &CellSet) -> Result<Distances, OutOfMemory> {
        let (grid, rules) = (self.grid(), self.options().to_move_rules());
        let (row_count, column_count) = (grid.rows(), grid.cols());
        if self.has_unit_moves() {
            let lattice = self.preprocessed().select_lattice(grid, starts);
            let steps =
                DistanceMap::new(grid, &LatticeGraph::new(grid.open_tiles(), lattice)?, starts)?;
            let farthest = steps.max_distance;
            return Ok(Distances {
                row_count,
                column_count,
                storage: Storage::Steps(steps),
                farthest,
            });
        }

        let costs = dijkstra::compute_costs(self.create_problem(starts, &CellSet::default()))?;
        let is_octile = rules.diagonals.is_some_and(|diagonals| diagonals.cost == Cost::Octile);
        let has_integer_costs = !is_octile && rules.select_scale(grid).decimal_count == 0;
        let (is_weighted, farthest) = (rules.has_costs(grid), costs.max().to_f64().ceil() as usize);
        let storage = Storage::Costs { costs, is_weighted, has_integer_costs };
        let mut distances = Distances { row_count, column_count, storage, farthest };
        if is_octile && !is_weighted {
            // The costliest path need not have the most moves.
            distances.farthest = distances.iter().map(|(_, steps)| steps).max().unwrap_or(0);
        }
        Ok(distances)
    }
}
