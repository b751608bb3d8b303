//! Compares path counts, waypoint routes and closest cells with a naive enumeration of walks.

use std::collections::{BTreeMap, BTreeSet};

use maze_bfs::bfs::{self, SearchOptions, Searcher, WalkError};
use maze_bfs::generate::{Algorithm, Recipe};
use maze_bfs::{
    Cell, Corners, Cost, Diagonals, Grid, Length, Maze, Move, Order, Route, Weight, Weights,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[derive(Debug)]
struct TestCase {
    maze: Maze,
    diagonals: Option<Diagonals>,
    /// They may repeat, and may be walls or endpoints.
    waypoints: Vec<Cell>,
}

/// The cheapest walks to a state.
#[derive(Clone, Copy)]
struct CheapestWalks {
    length: Length,
    count: usize,
}

/// A weight is at most `max_weight`, and with a maximum of 1 the grid has no weights.
fn generate_cases(max_weight: u32, max_start_count: usize) -> impl Strategy<Value = TestCase> {
    let indices = |count| prop::collection::vec(0..25_usize, count);
    let tiles = prop::collection::vec((prop::bool::weighted(0.75), 1..=max_weight), 25);
    let cells = (indices(1..max_start_count + 1), indices(1..3), indices(0..6));
    (1..6_usize, 1..6_usize, tiles, cells, 0..9_usize).prop_map(
        move |(rows, cols, tiles, cells, rule_index)| {
            let to_cells = |indices: Vec<usize>| -> Vec<Cell> {
                indices
                    .into_iter()
                    .map(|index| Cell::new(index / cols % rows, index % cols))
                    .collect()
            };
            let (starts, goals, waypoints) =
                (to_cells(cells.0), to_cells(cells.1), to_cells(cells.2));
            let is_open = |cell: Cell| {
                tiles[cell.row * cols + cell.col].0
                    || starts.contains(&cell)
                    || goals.contains(&cell)
            };
            let mut grid = Grid::from_fn(rows, cols, is_open).unwrap();
            if max_weight > 1 {
                let weights = tiles[..rows * cols].iter().map(|&(_, weight)| Weight::from(weight));
                grid.set_weights(Weights::from_values(weights.collect())).unwrap();
            }
            let corners = [Corners::Clear, Corners::Corner, Corners::Always][rule_index % 3];
            let diagonals = [Cost::Octile, Cost::Unit]
                .get(rule_index / 3)
                .map(|&cost| Diagonals { corners, cost });
            TestCase { maze: Maze::with_starts(grid, starts, goals).unwrap(), diagonals, waypoints }
        },
    )
}

fn generate_cases_with_any_weights(max_start_count: usize) -> impl Strategy<Value = TestCase> {
    prop_oneof![generate_cases(1, max_start_count), generate_cases(9, max_start_count)]
}

impl TestCase {
    /// Returns the cell after a legal move, and `length` with the cost of the move.
    fn try_move(&self, (cell, length): (Cell, Length), direction: Move) -> Option<(Cell, Length)> {
        let Diagonals { corners, cost } = self.diagonals.unwrap_or_default();
        let is_allowed = self.diagonals.is_some() || !direction.is_diagonal();
        let next =
            self.maze.grid().step_with_corners(cell, direction, corners).filter(|_| is_allowed)?;
        let weight = self.maze.grid().weight(next).get() as usize;
        let roots = if direction.is_diagonal() && cost == Cost::Octile { weight } else { 0 };
        Some((next, Length { units: length.units + weight - roots, roots: length.roots + roots }))
    }

    /// Returns the last cell and the length of `route`, which must be legal.
    fn replay(&self, route: &Route) -> (Cell, Length) {
        assert!(self.maze.is_start(route.start()));
        let initial_state = (route.start(), Length::default());
        route
            .moves()
            .try_fold(initial_state, |state, direction| self.try_move(state, direction))
            .unwrap()
    }

    /// Enumerates walks in order of length. A state is a cell and a progress value, which
    /// `update_progress` recomputes in each cell.
    fn enumerate_walks(
        &self,
        update_progress: impl Fn(usize, Cell) -> usize,
    ) -> BTreeMap<(Cell, usize), CheapestWalks> {
        let mut walks: Vec<_> = self
            .maze
            .starts()
            .map(|start| (Length::default(), start, update_progress(0, start)))
            .collect();
        let mut states = BTreeMap::new();
        while let Some((length, cell, progress)) = walks.pop() {
            let cheapest =
                states.entry((cell, progress)).or_insert(CheapestWalks { length, count: 0 });
            if cheapest.length < length {
                continue;
            }
            cheapest.count += 1;
            let successors = Move::EIGHT
                .into_iter()
                .filter_map(|direction| self.try_move((cell, length), direction));
            walks.extend(
                successors.map(|(next, length)| (length, next, update_progress(progress, next))),
            );
            walks.sort_by(|first, second| second.cmp(first));
        }
        states
    }

    /// Asserts that `result` is a cheapest walk that ends in a goal with `final_progress`.
    fn assert_cheapest(
        &self,
        result: Result<Route, WalkError>,
        update_progress: impl Fn(usize, Cell) -> usize,
        final_progress: usize,
    ) {
        let states = self.enumerate_walks(&update_progress);
        let goal_lengths =
            self.maze.goals().filter_map(|goal| Some(states.get(&(goal, final_progress))?.length));
        let Some(min_length) = goal_lengths.min() else {
            let error = result.unwrap_err();
            // With several starts, which cell is unreachable depends on the start.
            if self.maze.start_count() == 1 {
                let reachable: BTreeSet<Cell> = states.keys().map(|&(cell, _)| cell).collect();
                let unreachable =
                    self.waypoints.iter().copied().find(|waypoint| !reachable.contains(waypoint));
                assert_eq!(error, unreachable.map_or(WalkError::NoPath, WalkError::OutOfReach));
            }
            return;
        };
        let route = result.unwrap();
        let (end, length) = self.replay(&route);
        assert!(self.maze.is_goal(end));
        assert_eq!((length, route.cells().fold(0, update_progress)), (min_length, final_progress));
    }
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[cfg(feature = "count")]
    #[test]
    fn the_path_count_matches_an_enumeration(case in generate_cases(1, 3)) {
        let states = case.enumerate_walks(|_, _| 0);
        let goal_walks = case.maze.goals().filter_map(|goal| states.get(&(goal, 0)));
        let min_length = goal_walks.clone().map(|walks| walks.length).min();
        let expected: usize = goal_walks.filter(|walks| Some(walks.length) == min_length).map(|walks| walks.count).sum();
        prop_assert_eq!(bfs::count_paths(&case.maze, case.diagonals).unwrap(), expected.into());
    }

    #[test]
    fn a_collecting_route_is_the_cheapest(case in generate_cases_with_any_weights(2)) {
        let items = &case.waypoints;
        let collect = |collected, cell| (0..items.len()).fold(collected, |set, item| set | usize::from(items[item] == cell) << item);
        let result = bfs::collect(&case.maze, items.clone(), case.diagonals, Order::default());
        case.assert_cheapest(result, collect, (1 << items.len()) - 1);
    }

    #[test]
    fn a_waypoint_route_is_the_cheapest(case in generate_cases_with_any_weights(2)) {
        let waypoints = &case.waypoints;
        let advance = |count: usize, cell| count + waypoints[count..].iter().take_while(|&&waypoint| waypoint == cell).count();
        let result = bfs::via(&case.maze, waypoints, case.diagonals, Order::default());
        case.assert_cheapest(result, advance, waypoints.len());
    }

    #[test]
    fn the_closest_route_ends_at_the_cheapest_of_the_closest_cells(case in generate_cases_with_any_weights(2)) {
        let get_distance = |cell: Cell| {
            case.waypoints.iter().map(|target| target.row.abs_diff(cell.row) + target.col.abs_diff(cell.col)).min()
        };
        let states = case.enumerate_walks(|_, _| 0);
        let expected = states.iter().filter_map(|(&(cell, _), walks)| Some((get_distance(cell)?, walks.length))).min();
        let route = bfs::closest(&case.maze, case.waypoints.clone(), case.diagonals, Order::default()).unwrap();
        let actual = route.map(|route| case.replay(&route)).map(|(end, length)| (get_distance(end).unwrap(), length));
        prop_assert_eq!(actual, expected);
    }
}

#[test]
fn items_are_ordered_exactly_with_fractional_weights() {
    // Visiting the left item first costs 0.7, and the right one first 0.5.
    let mut grid = Grid::from_fn(2, 3, |cell| cell.row == 0 || cell.col == 1).unwrap();
    let weights = [0.1, 0.1, 0.2, 1.0, 1.0, 1.0].map(|weight| Weight::new(weight).unwrap());
    grid.set_weights(Weights::from_values(weights.into())).unwrap();
    let maze = Maze::new(grid, Cell::new(1, 1), vec![Cell::new(0, 0)]).unwrap();
    let mut searcher = Searcher::with_options(maze.grid(), SearchOptions::default()).unwrap();
    let route = searcher.find_route_collecting(&maze, &[Cell::new(0, 0), Cell::new(0, 2)]).unwrap();
    assert_eq!(route.to_string(), "URLL");
    assert_eq!(searcher.measure_route(&route).total.to_string(), "0.50000000");
}

#[test]
fn each_leg_through_a_large_maze_is_the_textbook_path() {
    let maze = Recipe::new(4001, 17, Algorithm::Prim { loops: 0.05 }).unwrap().make(1).unwrap();
    let (near, far, order) = (Cell::new(101, 15), Cell::new(3001, 1), Order::default());
    let find_leg = |&[start, goal]: &[Cell; 2]| {
        let leg = Maze::new(maze.grid().clone(), start, vec![goal]).unwrap();
        bfs::breadth_first(&leg, order, |_| ()).unwrap().unwrap().to_string()
    };
    let cells = [maze.start(), near, far, maze.goals().next().unwrap()];
    let expected: String = cells.array_windows().map(find_leg).collect();
    assert_eq!(bfs::via(&maze, &[near, far], None, order).unwrap().to_string(), expected);
    assert_eq!(bfs::collect(&maze, [far, near], None, order).unwrap().to_string(), expected);
}
