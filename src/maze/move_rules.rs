//! Which moves are legal, and what a sequence of moves costs.

use super::{Cell, Cost, CostScale, Diagonals, Grid, Move, Route, TotalCost, Wall, Weight};

/// The legal moves and their costs, apart from the weights, which belong to the [`Grid`].
///
/// ```
/// use maze_bfs::{Maze, Move, MoveRules, Weight};
///
/// let maze: Maze = "S#.\n..E".parse()?;
/// let rules = MoveRules { turn_cost: Weight::from(10), wall_budget: 1, ..MoveRules::default() };
/// let cost = rules.measure_moves(maze.grid(), maze.start(), [Move::Right, Move::Right, Move::Down]);
/// assert_eq!((cost.total.to_string(), cost.broken_walls.len()), ("13".into(), 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveRules {
    /// The rules for diagonal moves, or `None` for four directions.
    pub diagonals: Option<Diagonals>,
    /// The cost of a 90° turn. A reversal costs twice as much, and a 45° turn half.
    pub turn_cost: Weight,
    /// The direction before the first move. With `None`, the first move has no turn cost.
    pub facing: Option<Move>,
    /// The most wall cells that a path may enter, each with weight 1. In a maze of rooms, the most
    /// thin walls that it may cross.
    pub wall_budget: usize,
}

/// The cost of a path under some [`MoveRules`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RouteCost {
    /// The sum of the weights and the turn costs.
    pub total: TotalCost,
    /// The walls that the path passes through, in order. A wall that it passes twice occurs twice.
    pub broken_walls: Vec<Wall>,
}

impl MoveRules {
    /// Whether `grid` has weights or turns have a cost.
    pub fn has_costs(&self, grid: &Grid) -> bool {
        grid.weights().is_some() || self.turn_cost > Weight::ZERO
    }

    /// Whether there are costs or a wall budget, which only Dijkstra's algorithm supports.
    pub fn needs_dijkstra(&self, grid: &Grid) -> bool {
        self.has_costs(grid) || self.wall_budget > 0
    }

    /// Returns the cell that the move `direction` enters and the wall that it breaks, or `None` if
    /// the move is illegal. The caller compares the number of broken walls with `wall_budget`.
    #[inline]
    pub fn try_move(
        &self,
        grid: &Grid,
        from: Cell,
        direction: Move,
    ) -> Option<(Cell, Option<Wall>)> {
        let to = from.neighbor(direction);
        if direction.is_diagonal() {
            let corners = self.diagonals.filter(|_| !grid.has_rooms())?.corners;
            let [first, second] =
                direction.components().map(|side| grid.is_open(from.neighbor(side)));
            if !corners.allows_move(first, second) {
                return None;
            }
        }
        if !grid.contains(to) {
            return None;
        }
        let wall = find_wall(grid, from, direction);
        (wall.is_none() || self.wall_budget > 0).then_some((to, wall))
    }

    /// Returns the cost of `route` on `grid`.
    pub fn measure_route(&self, grid: &Grid, route: &Route) -> RouteCost {
        self.measure_moves(grid, route.start(), route.moves())
    }

    /// Returns the cost of `moves` from `start`. It does not check that they are legal.
    pub fn measure_moves(
        &self,
        grid: &Grid,
        start: Cell,
        moves: impl IntoIterator<Item = Move>,
    ) -> RouteCost {
        let scale = self.select_scale(grid);
        let turn_costs = self.list_turn_costs(scale);
        let is_octile = self.diagonals.is_none_or(|diagonals| diagonals.cost == Cost::Octile);
        let (mut units, mut roots, mut broken_walls) = (0, 0, Vec::new());
        let (mut cell, mut facing) = (start, self.facing);
        for direction in moves {
            broken_walls.extend(find_wall(grid, cell, direction));
            cell = cell.neighbor(direction);
            let weight = scale.to_fixed_point(grid.weight(cell));
            if direction.is_diagonal() && is_octile {
                roots += weight;
            } else {
                units += weight;
            }
            units += facing.map_or(0, |facing| turn_costs[facing.angle_to(direction)]);
            facing = Some(direction);
        }
        RouteCost { total: TotalCost::new(units, roots, scale.decimal_count), broken_walls }
    }

    /// Returns the fixed-point format for the costs on `grid`.
    pub(crate) fn select_scale(&self, grid: &Grid) -> CostScale {
        let (decimal_count, max_weight) = match grid.weights() {
            Some(weights) => (weights.decimal_count(), *weights.range().end()),
            None => (0, Weight::ONE),
        };
        let smallest_turn =
            if self.has_45_degree_turns() { self.turn_cost.halved() } else { self.turn_cost };
        CostScale::new(smallest_turn.count_decimals(decimal_count), max_weight.max(self.turn_cost))
    }

    /// Returns the fixed-point cost of a turn by each multiple of 45°, from 0° to 180°.
    pub(crate) fn list_turn_costs(&self, scale: CostScale) -> [u128; 5] {
        let right_angle_cost = if self.has_45_degree_turns() {
            2 * scale.to_fixed_point(self.turn_cost.halved())
        } else {
            scale.to_fixed_point(self.turn_cost)
        };
        std::array::from_fn(|angle| angle as u128 * right_angle_cost / 2)
    }

    pub(crate) fn has_45_degree_turns(&self) -> bool {
        self.diagonals.is_some() || self.facing.is_some_and(Move::is_diagonal)
    }
}

/// Returns the wall that blocks the move `direction` out of the cell `from`.
#[inline]
fn find_wall(grid: &Grid, from: Cell, direction: Move) -> Option<Wall> {
    if !grid.contains(from) {
        return None;
    }
    let tile = grid.cell_to_tile(from).neighbor(direction);
    if grid.open_tiles().get(tile) { None } else { grid.tile_to_wall(tile) }
}
