use crate::maze::{Diagonals, Grid, Move, MoveRules, Order, Weight};

/// The configuration of a [`Searcher`](super::Searcher). The default is four directions, each at
/// cost 1. Cell weights belong to the [`Grid`].
///
/// ```
/// use maze_bfs::bfs::{SearchOptions, Searcher};
/// use maze_bfs::Maze;
///
/// let maze: Maze = "S.\n.E".parse()?;
/// let options = SearchOptions { order: "DRUL".parse()?, ..SearchOptions::default() };
/// let route = Searcher::with_options(maze.grid(), options)?.find_route(&maze)?;
/// assert_eq!(route.unwrap().to_string(), "DR");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SearchOptions {
    /// The tie-break between shortest paths of straight moves.
    pub order: Order,
    /// The rules for diagonal moves, or `None` for four directions. A maze of rooms has no
    /// diagonal moves.
    pub diagonals: Option<Diagonals>,
    /// The cost of a 90° turn.
    pub turn_cost: Weight,
    /// The direction before the first move. With `None`, the first move has no turn cost.
    pub facing: Option<Move>,
    /// The maximum number of walls that a path may pass through.
    pub wall_budget: usize,
}

impl SearchOptions {
    /// The options that decide which moves are legal and what they cost: all but `order`.
    #[inline]
    pub fn to_move_rules(&self) -> MoveRules {
        let Self { order: _, diagonals, turn_cost, facing, wall_budget } = *self;
        MoveRules { diagonals, turn_cost, facing, wall_budget }
    }

    /// Whether `grid` has weights, or there is a turn cost or a wall budget.
    #[inline]
    pub fn has_costs(&self, grid: &Grid) -> bool {
        self.to_move_rules().needs_dijkstra(grid)
    }

    /// Whether the cost of a move depends on earlier moves, through the direction or the number
    /// of broken walls.
    pub(super) fn is_path_dependent(&self) -> bool {
        self.turn_cost > Weight::ZERO || self.wall_budget > 0
    }
}
