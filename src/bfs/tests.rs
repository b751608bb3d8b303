//! Compares every fast search with the textbook BFS, or with a naive Dijkstra search.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use proptest::prelude::*;

use super::hadlock::HadlockSearch;
use super::select::Thresholds;
use super::wall_follower::has_separating_contour;
use super::{Index, Query, SearchError, SearchOptions, Searcher, breadth_first, explain};
use crate::generate::{Algorithm, Recipe};
use crate::maze::{
    Cell, Corners, Cost, Diagonals, EndpointError, Grid, Length, Maze, Move, Order, Route, Wall,
};
use crate::testing::{create_seeded_config, list_cpu_levels};

/// Thresholds under which a small grid takes the algorithms of a large one.
const LARGE_GRID: Thresholds = Thresholds {
    max_small_cell_count: 0,
    far_distance: 0,
    min_hall_row_count: 0,
    ..Thresholds::DEFAULT
};

fn generate_thresholds() -> impl Strategy<Value = Thresholds> {
    let select = |values: &'static [usize]| prop::sample::select(values);
    let limits =
        (select(&[1, 100]), select(&[1, 1 << 20]), select(&[0, 64]), select(&[0, 16, 1 << 20]));
    (limits, select(&[0, 64, 1000]), select(&[0, 50])).prop_map(
        |(limits, min_column_count, far_distance)| Thresholds {
            far_distance,
            max_hadlock_goal_count: limits.0,
            cells_per_trial_work: limits.1,
            min_rooms_per_cycle: limits.2,
            max_rooms_per_turn: limits.3,
            min_winding_rooms_per_cycle: 0,
            min_column_count,
            ..LARGE_GRID
        },
    )
}

fn list_orders() -> Vec<Order> {
    let format_order = |digits: usize| {
        [0, 2, 4, 6].map(|shift| ["R", "L", "U", "D"][digits >> shift & 3]).concat()
    };
    (0..256).filter_map(|digits| format_order(digits).parse().ok()).collect()
}

/// Corridors of the full width or height, joined at alternate sides, with a few more openings.
fn create_serpentine(row_count: usize, column_count: usize, seed: u64) -> Grid {
    let is_open = |position: usize, line: usize, length: usize| {
        let is_opening = (position * 31 + line * 17 + seed as usize % 1000).is_multiple_of(397);
        line.is_multiple_of(2)
            || is_opening
            || position == if line % 4 == 1 { length - 1 } else { 0 }
    };
    let is_vertical = seed % 4 == 1;
    Grid::from_fn(row_count, column_count, |cell| match is_vertical {
        true => is_open(cell.row, cell.col, row_count),
        false => is_open(cell.col, cell.row, column_count),
    })
    .unwrap()
}

/// Grids of every family, with widths around the word boundaries.
fn generate_grids() -> impl Strategy<Value = Grid> {
    let row_counts = prop_oneof![Just(1_usize), 1..8_usize, 1..70_usize];
    let column_counts =
        prop_oneof![Just(1_usize), 1..20_usize, 62..67_usize, 126..131_usize, 190..330_usize];
    (row_counts, column_counts, 0..5, 0.0..0.45, any::<u64>()).prop_map(
        |(rows, cols, family, fraction, seed)| {
            let algorithm = match family {
                0 => return create_serpentine(rows, cols, seed),
                1 => Algorithm::Backtracker { loops: fraction * fraction * fraction },
                2 => Algorithm::Prim { loops: fraction },
                _ => Algorithm::Scatter { density: fraction },
            };
            match Recipe::new(rows, cols, algorithm) {
                Ok(recipe) => recipe.make(seed).unwrap().grid().clone(),
                Err(_) => Grid::from_fn(rows, cols, |_| true).unwrap(),
            }
        },
    )
}

/// Lattices of rooms and doors at all four origins, some with cycles and some with closed rooms.
fn generate_lattices() -> impl Strategy<Value = Grid> {
    let column_counts = prop_oneof![1..20_usize, 62..67_usize, 126..133_usize, 254..260_usize];
    (1..40_usize, column_counts, 0..4_usize, -0.3..0.3_f64, any::<u64>())
        .prop_map(|(rows, cols, origin, fraction, seed)| {
            let generate = |algorithm| {
                Recipe::new((rows + 4) | 1, (cols + 4) | 1, algorithm).unwrap().make(seed).unwrap()
            };
            let maze = generate(Algorithm::Backtracker { loops: fraction.max(0.0) });
            let obstacles = generate(Algorithm::Scatter { density: (-fraction).max(0.0).powi(2) });
            let is_open = |cell: Cell| {
                let source = Cell::new(cell.row + 1 + origin / 2, cell.col + 1 + origin % 2);
                maze.grid().is_open(source) && obstacles.grid().is_open(source)
            };
            Grid::from_fn(rows, cols, is_open).unwrap()
        })
        .prop_filter("needs an open cell", |grid| grid.open_tiles().count_ones() > 0)
}

/// Grids whose cells are rooms, with thin walls.
fn generate_room_grids() -> impl Strategy<Value = Grid> {
    (2..20_usize, 2..70_usize, 0.3..0.9_f64, any::<u64>()).prop_map(
        |(rows, cols, fraction, seed)| {
            let (tile_rows, tile_cols) = (2 * rows + 1, 2 * cols + 1);
            let noise =
                Recipe::new(tile_rows, tile_cols, Algorithm::Scatter { density: 1.0 - fraction });
            let noise = noise.unwrap().make(seed).unwrap();
            let is_open = |tile: Cell| match tile.row % 2 + tile.col % 2 {
                0 => false,
                1 => noise.grid().is_open(tile),
                _ => true,
            };
            Grid::from_rooms(
                Grid::from_fn(tile_rows, tile_cols, is_open).unwrap().open_tiles().clone(),
            )
        },
    )
}

/// Open areas with rectangular and diamond-shaped obstacles.
fn generate_obstacle_maps() -> impl Strategy<Value = Grid> {
    let obstacle = (0..60_usize, 0..140_usize, 1..12_usize, 1..12_usize, any::<bool>());
    (20..60_usize, 20..140_usize, prop::collection::vec(obstacle, 0..40)).prop_map(
        |(rows, cols, obstacles)| {
            let is_blocked = |cell: Cell| {
                obstacles.iter().any(|&(row, col, height, width, is_diamond)| {
                    let (dy, dx) = (cell.row.abs_diff(row), cell.col.abs_diff(col));
                    if is_diamond {
                        dy * width + dx * height < height * width
                    } else {
                        2 * dy < height && 2 * dx < width
                    }
                })
            };
            Grid::from_fn(rows, cols, |cell| cell.col == 0 || !is_blocked(cell)).unwrap()
        },
    )
}

fn generate_any_grids() -> impl Strategy<Value = Grid> {
    prop_oneof![2 => generate_grids(), 2 => generate_lattices(), 1 => generate_room_grids()]
}

fn list_cells(grid: &Grid) -> impl Iterator<Item = Cell> {
    (0..grid.cell_count()).map(|index| Cell::new(index / grid.cols(), index % grid.cols()))
}

/// Maps each of `choices` to an open cell, a third of them to one at a word boundary.
fn select_open_cells(grid: &Grid, choices: &[usize]) -> Vec<Cell> {
    let open_cells: Vec<Cell> = list_cells(grid).filter(|&cell| grid.is_open(cell)).collect();
    let is_at_boundary = |cell: &Cell| matches!(cell.col % 64, 0 | 1 | 62 | 63);
    let boundary_cells: Vec<Cell> = open_cells.iter().copied().filter(is_at_boundary).collect();
    let select = |&choice: &usize| {
        let cells = if choice % 3 == 0 && !boundary_cells.is_empty() {
            &boundary_cells
        } else {
            &open_cells
        };
        cells[choice / 3 % cells.len()]
    };
    choices.iter().map(select).collect()
}

/// A maze with the first `start_count` of `choices` as starts, and the others as goals.
fn create_maze(grid: &Grid, choices: &[usize], start_count: usize) -> Maze {
    let mut starts = select_open_cells(grid, choices);
    let goals = starts.split_off(start_count);
    Maze::with_starts(grid.clone(), starts, goals).unwrap()
}

fn generate_choices() -> impl Strategy<Value = (Vec<usize>, usize)> {
    let counts = (prop_oneof![3 => Just(1_usize), 1 => 2..4_usize], 1..5_usize);
    counts.prop_flat_map(|(start_count, goal_count)| {
        (prop::collection::vec(any::<usize>(), start_count + goal_count), Just(start_count))
    })
}

fn find_reference_route(maze: &Maze, order: Order) -> Option<Route> {
    breadth_first(maze, order, |_| ()).unwrap()
}

fn assert_matches_reference(searcher: &mut Searcher<'_>, maze: &Maze) {
    let expected = find_reference_route(maze, searcher.options().order);
    assert_eq!(
        searcher.find_cost(maze).unwrap().map(|cost| cost.steps),
        expected.as_ref().map(Route::steps)
    );
    assert_eq!(searcher.find_route(maze).unwrap(), expected);
}

fn create_searcher<'a>(
    grid: &'a Grid,
    options: SearchOptions,
    thresholds: &'a Thresholds,
) -> Searcher<'a> {
    Searcher::with_options(grid, options).unwrap().with_thresholds(thresholds)
}

/// The cost to every cell, by Dijkstra's algorithm on ordered collections.
fn compute_naive_lengths(
    grid: &Grid,
    starts: impl Iterator<Item = Cell>,
    diagonals: Option<Diagonals>,
) -> HashMap<Cell, Length> {
    let Diagonals { corners, cost } = diagonals.unwrap_or_default();
    let directions = if diagonals.is_some() { &Move::EIGHT[..] } else { &Move::STRAIGHT };
    let mut queue: BTreeSet<_> = starts.map(|start| (Length::default(), start)).collect();
    let mut lengths = HashMap::new();
    while let Some((length, cell)) = queue.pop_first() {
        if *lengths.entry(cell).or_insert(length) != length {
            continue;
        }
        for &direction in directions {
            let mut next_length = length;
            next_length.add_move(direction, cost);
            let next = grid.step_with_corners(cell, direction, corners);
            queue.extend(
                next.filter(|next| !lengths.contains_key(next)).map(|next| (next_length, next)),
            );
        }
    }
    lengths
}

/// The walls that a cell-by-cell 0-1 BFS passes on its way to a goal.
fn find_naive_walls(maze: &Maze) -> Vec<Wall> {
    let (grid, open) = (maze.grid(), maze.grid().open_tiles());
    let goals: HashSet<Cell> = maze.goals().map(|goal| grid.cell_to_tile(goal)).collect();
    let mut queue: VecDeque<Cell> = maze.starts().map(|start| grid.cell_to_tile(start)).collect();
    let mut predecessors: HashMap<Cell, Option<Cell>> =
        queue.iter().map(|&tile| (tile, None)).collect();
    let mut next_walls = VecDeque::new();
    while let Some(tile) = queue.pop_front() {
        if goals.contains(&tile) {
            let path = std::iter::successors(Some(tile), |tile| predecessors[tile]);
            let mut walls: Vec<Wall> = path
                .filter(|&tile| !open.get(tile))
                .flat_map(|tile| grid.tile_to_wall(tile))
                .collect();
            walls.reverse();
            return walls;
        }
        for neighbor in Move::STRAIGHT.map(|direction| tile.neighbor(direction)) {
            if open.in_bounds(neighbor)
                && grid.tile_to_wall(neighbor).is_some()
                && !predecessors.contains_key(&neighbor)
            {
                predecessors.insert(neighbor, Some(tile));
                if open.get(neighbor) { &mut queue } else { &mut next_walls }.push_back(neighbor);
            }
        }
        if queue.is_empty() {
            std::mem::swap(&mut queue, &mut next_walls);
        }
    }
    Vec::new()
}

fn list_diagonal_rules() -> Vec<Option<Diagonals>> {
    let with_costs =
        |corners| [Cost::Octile, Cost::Unit].map(|cost| Some(Diagonals { corners, cost }));
    [Corners::Clear, Corners::Corner, Corners::Always]
        .into_iter()
        .flat_map(with_costs)
        .chain([None, None])
        .collect()
}

proptest! {
    #![proptest_config(create_seeded_config(300))]

    #[test]
    fn the_textbook_bfs_returns_the_lexicographically_first_shortest_path(
        grid in generate_any_grids(),
        (choices, start_count) in generate_choices(),
        order in prop::sample::select(list_orders()),
    ) {
        let maze = create_maze(&grid, &choices, start_count);
        let lengths = compute_naive_lengths(&grid, maze.goals(), None);
        let start = maze.starts().filter(|start| lengths.contains_key(start)).min_by_key(|start| lengths[start]);
        let descend = |cell: &Cell| {
            let mut neighbors = order.moves().into_iter().filter_map(|direction| grid.step(*cell, direction));
            neighbors.find(|neighbor| lengths[neighbor] < lengths[cell])
        };
        let expected: Vec<Cell> = std::iter::successors(start, descend).collect();
        let route = find_reference_route(&maze, order);
        prop_assert_eq!(route.iter().flat_map(Route::cells).collect::<Vec<_>>(), expected.clone());
        prop_assert_eq!(route.map(|route| route.end()), expected.last().copied());
    }

    #[test]
    fn a_reused_searcher_matches_the_textbook_bfs_under_any_thresholds(
        grid in generate_any_grids(),
        queries in prop::collection::vec(generate_choices(), 3),
        order in prop::sample::select(list_orders()),
        thresholds in generate_thresholds(),
    ) {
        let mut searcher = create_searcher(&grid, SearchOptions { order, ..Default::default() }, &thresholds);
        for (choices, start_count) in queries {
            assert_matches_reference(&mut searcher, &create_maze(&grid, &choices, start_count));
        }
    }

    #[test]
    fn hadlock_matches_the_textbook_bfs_on_every_instruction_set(
        grid in generate_grids(),
        queries in prop::collection::vec(prop::collection::vec(any::<usize>(), 2..6), 3),
        order in prop::sample::select(list_orders()),
        level in prop::sample::select(list_cpu_levels()),
        max_frontier_length in prop::sample::select(&[0, usize::MAX][..]),
    ) {
        let open = grid.open_tiles();
        let mut search = HadlockSearch::with_parameters(open, level, max_frontier_length);
        for choices in queries {
            let maze = create_maze(&grid, &choices, 1);
            let (expected, mut goals) = (find_reference_route(&maze, order), maze.goals().collect::<Vec<_>>());
            let mut find_path = |order| search.find_path(open, maze.start(), &mut goals, order, u64::MAX).unwrap();
            prop_assert_eq!(find_path(None).map(|path| path.steps), expected.as_ref().map(Route::steps));
            prop_assert_eq!(find_path(Some(order)).and_then(|path| path.route), expected);
        }
    }

    #[test]
    fn an_unlimited_wall_follower_finds_a_contour_exactly_when_there_is_no_path(
        grid in generate_grids(),
        choices: [usize; 2],
    ) {
        let maze = create_maze(&grid, &choices, 1);
        let goal = maze.goals().next().unwrap();
        let has_contour = has_separating_contour(grid.open_tiles(), maze.start(), goal, |_| true);
        prop_assert_eq!(has_contour, find_reference_route(&maze, Order::default()).is_none());
    }

    #[test]
    fn distances_match_a_naive_search(grid in generate_any_grids(), (choices, start_count) in generate_choices()) {
        let maze = create_maze(&grid, &choices, start_count);
        let expected = compute_naive_lengths(&grid, maze.starts(), None);
        let (distances, mut row_values) = (super::distances(&maze).unwrap(), Vec::new());
        for cell in list_cells(&grid) {
            if cell.col == 0 {
                distances.copy_row(cell.row, &mut row_values);
                prop_assert_eq!(row_values.len(), grid.cols());
            }
            let steps = expected.get(&cell).map(|length| length.steps());
            prop_assert_eq!(distances.to(cell), steps);
            prop_assert_eq!((row_values[cell.col] as usize).checked_sub(1), steps);
        }
        prop_assert_eq!(Some(distances.farthest()), expected.values().map(|length| length.steps()).max());
    }

    #[test]
    fn an_explanation_matches_a_naive_search(
        grid in generate_any_grids(),
        (choices, start_count) in generate_choices(),
        wall_interval in 2..30_usize,
    ) {
        let is_open = |cell: Cell| grid.is_open(cell) && (cell.row + cell.col / 5) % wall_interval != 1;
        let grid = if grid.has_rooms() { grid } else { Grid::from_fn(grid.rows(), grid.cols(), is_open).unwrap() };
        prop_assume!(grid.open_tiles().count_ones() > 0);
        let maze = create_maze(&grid, &choices, start_count);
        let reachable = compute_naive_lengths(&grid, maze.starts(), None);
        let get_goal_distance = |cell: Cell| maze.goals().map(|goal| goal.manhattan_distance(cell)).min();
        let explanation = explain(&maze).unwrap();
        prop_assert_eq!(explanation.reachable, reachable.len());
        prop_assert_eq!(Some(&explanation.closest), reachable.keys().min_by_key(|&&cell| (get_goal_distance(cell), cell)));
        prop_assert_eq!(explanation.walls, find_naive_walls(&maze));
    }
}

proptest! {
    #![proptest_config(create_seeded_config(200))]

    #[test]
    fn diagonal_searches_and_the_index_match_a_naive_search(
        grid in prop_oneof![generate_grids(), generate_lattices(), generate_obstacle_maps()],
        choices in prop::collection::vec(any::<usize>(), 12),
        diagonals in prop::sample::select(list_diagonal_rules()),
        thresholds in generate_thresholds(),
    ) {
        let (cells, Diagonals { corners, cost }) = (select_open_cells(&grid, &choices), diagonals.unwrap_or_default());
        let start = cells[0];
        let lengths = compute_naive_lengths(&grid, [start].into_iter(), diagonals);
        let mut searcher = create_searcher(&grid, SearchOptions { diagonals, ..Default::default() }, &thresholds);
        let distances = searcher.compute_distances(Query::new(&[start], &[])).unwrap();
        let index = Index::new(&grid, diagonals).unwrap();
        for goal in cells {
            let expected = lengths.get(&goal).copied();
            prop_assert_eq!(distances.length(goal), expected);
            prop_assert_eq!((index.length(start, goal), index.length(goal, start)), (Ok(expected), Ok(expected)));
            for route in [searcher.route(start, &[goal], Order::default()), index.route(start, goal, Order::default())] {
                let route = route.unwrap();
                prop_assert_eq!(route.as_ref().map(|route| route.length(cost)), expected);
                let step = |cell, direction| grid.step_with_corners(cell, direction, corners);
                prop_assert!(route.is_none_or(|route| route.moves().try_fold(start, step) == Some(goal)));
            }
        }
    }
}

#[test]
fn every_order_and_relative_position_matches_the_textbook_bfs() {
    let grid = Grid::from_fn(7, 131, |cell| cell.row % 3 == 0 || (cell.row + cell.col * 3) % 7 > 1)
        .unwrap();
    let cells =
        [0, 3, 6].into_iter().flat_map(|row| [0, 63, 64, 70, 130].map(|col| Cell::new(row, col)));
    let orders = list_orders();
    assert_eq!(orders.len(), 24);
    for order in orders {
        let mut searcher =
            create_searcher(&grid, SearchOptions { order, ..Default::default() }, &LARGE_GRID);
        for start in cells.clone() {
            for goal in cells.clone() {
                assert_matches_reference(
                    &mut searcher,
                    &Maze::new(grid.clone(), start, vec![goal]).unwrap(),
                );
            }
        }
    }
}

#[test]
fn large_mazes_match_the_textbook_bfs() {
    let algorithms = [
        Algorithm::Backtracker { loops: 0.0 },
        Algorithm::Backtracker { loops: 0.1 },
        Algorithm::Wilson { loops: 0.005 },
        Algorithm::Scatter { density: 0.2 },
    ];
    for (row_count, column_count) in [(501, 440), (9001, 9), (9, 30_001)] {
        for algorithm in algorithms {
            let maze = Recipe::new(row_count, column_count, algorithm).unwrap().make(3).unwrap();
            assert_matches_reference(&mut Searcher::new(maze.grid()).unwrap(), &maze);
        }
    }
}

#[test]
fn hadlock_recovers_a_discarded_frontier_in_a_large_grid() {
    for algorithm in [Algorithm::Scatter { density: 0.2 }, Algorithm::Wilson { loops: 0.2 }] {
        let grid = Recipe::new(601, 701, algorithm).unwrap().make(1).unwrap().grid().clone();
        let (open, maze) = (grid.open_tiles(), create_maze(&grid, &[1000, 600_001], 1));
        let mut search = HadlockSearch::with_parameters(open, fearless_simd::Level::new(), 0);
        let mut goals: Vec<Cell> = maze.goals().collect();
        let path =
            search.find_path(open, maze.start(), &mut goals, Some(Order::default()), u64::MAX);
        assert_eq!(path.unwrap().unwrap().route, find_reference_route(&maze, Order::default()));
    }
}

#[test]
fn an_endpoint_on_a_wall_has_no_path_and_one_outside_the_grid_is_an_error() {
    let grid = Grid::from_fn(2, 3, |cell| cell.row == 0).unwrap();
    let (open, wall, outside) = (Cell::new(0, 0), Cell::new(1, 0), Cell::new(2, 1));
    let create_error = |role| {
        Err(SearchError::Endpoint(EndpointError::Outside { role, cell: outside, rows: 2, cols: 3 }))
    };
    for diagonals in list_diagonal_rules() {
        for thresholds in [&Thresholds::DEFAULT, &LARGE_GRID] {
            let mut searcher = create_searcher(
                &grid,
                SearchOptions { diagonals, ..Default::default() },
                thresholds,
            );
            assert_eq!(
                (searcher.steps(wall, &[open]), searcher.steps(open, &[wall])),
                (Ok(None), Ok(None))
            );
            assert_eq!(searcher.steps(outside, &[open]), create_error("start"));
            assert_eq!(searcher.steps(open, &[open, outside]), create_error("goal"));
        }
        let index = Index::new(&grid, diagonals).unwrap();
        assert_eq!(index.length(open, wall), Ok(None));
        assert_eq!(
            index.length(open, outside).map(|length| length.map(Length::steps)),
            create_error("goal")
        );
    }
}
