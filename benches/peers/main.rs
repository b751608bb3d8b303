//! Times the library's searches beside other implementations, on grids in memory, and checks that
//! all find the same lengths. An argument selects one table: `four`, `eight`, `queries` or `streams`.

#[path = "../common/mod.rs"]
mod common;
mod flat_grid;

use common::{measure_median_ms, print_header, print_row};
use flat_grid::FlatGrid;
use maze_bfs::bfs::{self, Query, SearchOptions, Searcher};
use maze_bfs::generate::{Algorithm, Recipe};
use maze_bfs::{Cell, Corners, Cost, Diagonals, Grid, Maze, Order};

const QUERY_COUNT: usize = 1000;

fn main() {
    let is_selected =
        |name: &str| std::env::args().skip(1).all(|arg| arg.starts_with('-') || arg == name);
    if is_selected("four") {
        [1001, 4001].into_iter().for_each(compare_straight_moves);
    }
    if is_selected("eight") {
        compare_diagonal_moves(2001, Corners::Clear);
        compare_diagonal_moves(2001, Corners::Always);
    }
    if is_selected("queries") {
        compare_queries(513);
    }
    if is_selected("streams") {
        compare_streams();
    }
}

/// Each maze has its start in the top quarter, and its goal in the bottom row of rooms.
fn create_families(side: usize) -> Vec<(&'static str, Maze)> {
    let generate =
        |algorithm| Recipe::new(side, side, algorithm).unwrap().make(1).unwrap().grid().clone();
    let build = |is_open: &dyn Fn(usize, usize) -> bool| {
        Grid::from_fn(side, side, |cell| is_open(cell.row, cell.col)).unwrap()
    };
    let start = Cell::new(side / 16 * 4 + 1, side / 16 * 2 + 1);
    let goal = Cell::new(side - 2, side / 16 * 14 + 1);
    let scatter = generate(Algorithm::Scatter { density: 0.3 });
    let is_open_in_scatter = |row: usize, col: usize| {
        let is_near = |endpoint: &Cell| endpoint.row.abs_diff(row) + endpoint.col.abs_diff(col) < 8;
        scatter.is_open(Cell::new(row, col)) || [start, goal].iter().any(is_near)
    };
    let is_door = |wall: usize, position: usize| {
        position % 32 == 1 + (wall * 7 + (position / 32).pow(2) * 11) % 31
    };
    let grids = [
        ("perfect", generate(Algorithm::Backtracker { loops: 0.0 })),
        ("prim", generate(Algorithm::Prim { loops: 0.0 })),
        ("braid", generate(Algorithm::Backtracker { loops: 0.1 })),
        ("scatter", build(&is_open_in_scatter)),
        (
            "rooms",
            build(&|row, col| {
                (row % 32 > 0 || is_door(row, col)) && (col % 32 > 0 || is_door(col, row))
            }),
        ),
        ("open", build(&|_, _| true)),
        (
            "snake",
            build(&|row, col| row % 2 == 1 || col == if row % 4 == 0 { 0 } else { side - 1 }),
        ),
        ("blocked", build(&|row, col| row != side / 2 && is_open_in_scatter(row, col))),
    ];
    grids
        .into_iter()
        .map(|(name, grid)| (name, Maze::new(grid, start, vec![goal]).unwrap()))
        .collect()
}

fn get_endpoints(maze: &Maze) -> [Cell; 2] {
    [maze.start(), maze.goals().next().unwrap()]
}

/// Times each of `searches`, and checks that it returns what the first does.
fn time_searches<T: PartialEq + std::fmt::Debug>(
    name: &str,
    searches: &mut [&mut dyn FnMut() -> T],
) -> Vec<f64> {
    let expected = searches[0]();
    searches
        .iter_mut()
        .map(|search| measure_median_ms(|| assert_eq!(search(), expected, "{name}")))
        .collect()
}

fn compare_straight_moves(side: usize) {
    let title = format!("{side}×{side}, ms");
    print_header(&[
        &title,
        "maze-bfs",
        "flat-array BFS",
        "`pathfinding` BFS",
        "`grid_search_cardinal` JPS",
    ]);
    for (name, maze) in create_families(side) {
        let flat = FlatGrid::new(maze.grid());
        let (endpoints, mut context) =
            (flat.to_endpoints(get_endpoints(&maze)), flat.create_cardinal_context());
        let times = time_searches(
            name,
            &mut [
                &mut || maze.solve().unwrap().map(|route| route.steps()),
                &mut || flat.run_array_bfs(endpoints),
                &mut || flat.run_pathfinding_bfs(endpoints),
                &mut || flat.run_cardinal_jps(&mut context, endpoints),
            ],
        );
        print_row(name, times);
    }
}

/// `grid_pathfinding` has only the rule `always`.
fn compare_diagonal_moves(side: usize, corners: Corners) {
    let title = format!("{side}×{side}, {corners:?}, ms");
    let headings =
        [&title, "maze-bfs", "flat-array A*", "`pathfinding` A*", "`grid_pathfinding` JPS"];
    print_header(&headings[..if corners == Corners::Always { 5 } else { 4 }]);
    for (name, maze) in create_families(side) {
        let (flat, diagonals) =
            (FlatGrid::new(maze.grid()), Some(Diagonals { corners, cost: Cost::Octile }));
        let endpoints = flat.to_endpoints(get_endpoints(&maze));
        let solve = || {
            bfs::solve_with(&maze, diagonals, Order::default()).unwrap().map(|route| route.steps())
        };
        let mut times = time_searches(
            name,
            &mut [&mut || solve(), &mut || flat.run_array_a_star(endpoints, corners), &mut || {
                flat.run_pathfinding_a_star(endpoints, corners)
            }],
        );
        if corners == Corners::Always {
            let (pathing_grid, has_path) = (flat.create_pathing_grid(), solve().is_some());
            times.push(measure_median_ms(|| {
                assert_eq!(flat.run_diagonal_jps(&pathing_grid, endpoints), has_path)
            }));
        }
        print_row(name, times);
    }
}

/// The time of `maze-bfs` includes building its index.
fn compare_queries(side: usize) {
    let title = format!("{QUERY_COUNT} queries, {side}×{side}, ms");
    print_header(&[
        &title,
        "maze-bfs",
        "`grid_search_cardinal` JPS",
        "maze-bfs, diagonal",
        "flat-array A*, diagonal",
    ]);
    let is_compared =
        |(name, _): &(&str, Maze)| ["perfect", "braid", "scatter", "rooms"].contains(name);
    for (name, maze) in create_families(side).into_iter().filter(is_compared) {
        let (grid, flat) = (maze.grid(), FlatGrid::new(maze.grid()));
        let cells: Vec<Cell> =
            bfs::distances(&maze).unwrap().iter().map(|(cell, _)| cell).collect();
        // Two large primes scatter the endpoints over the reachable cells.
        let create_query =
            |index: usize| [7919, 104_729].map(|prime| cells[(index + 1) * prime % cells.len()]);
        let queries: Vec<[Cell; 2]> =
            (0..QUERY_COUNT).map(create_query).filter(|[start, goal]| start != goal).collect();

        let run_searcher = |diagonals| -> Option<usize> {
            let options = SearchOptions { diagonals, ..SearchOptions::default() };
            let mut searcher = Searcher::with_options(grid, options).unwrap();
            searcher.set_expected_query_count(queries.len() as u64);
            let find_steps = |&[start, goal]: &[Cell; 2]| {
                Some(searcher.find_cost(Query::new(&[start], &[goal])).unwrap()?.steps)
            };
            queries.iter().map(find_steps).sum()
        };
        let list_endpoints = || queries.iter().map(|&query| flat.to_endpoints(query));
        let mut context = flat.create_cardinal_context();
        let straight_times = time_searches(
            name,
            &mut [&mut || run_searcher(None), &mut || {
                list_endpoints()
                    .map(|endpoints| flat.run_cardinal_jps(&mut context, endpoints))
                    .sum()
            }],
        );
        let diagonal_times = time_searches(
            name,
            &mut [&mut || run_searcher(Some(Diagonals::default())), &mut || {
                list_endpoints()
                    .map(|endpoints| flat.run_array_a_star(endpoints, Corners::Clear))
                    .sum()
            }],
        );
        print_row(name, straight_times.into_iter().chain(diagonal_times));
    }
}

/// Each search starts from its own representation of the maze, and finds the whole path.
fn compare_streams() {
    print_header(&["Stream, ms", "maze-bfs", "flat-array BFS", "`pathfinding` BFS"]);
    for (side, maze_count) in [(11, 20_000), (21, 10_000), (63, 1000), (201, 100)] {
        let recipe = Recipe::new(side, side, Algorithm::Backtracker { loops: 0.05 }).unwrap();
        let mazes: Vec<Maze> = (0..maze_count).map(|seed| recipe.make(seed).unwrap()).collect();
        let flatten = |maze: &Maze| {
            let flat = FlatGrid::new(maze.grid());
            (flat.to_endpoints(get_endpoints(maze)), flat)
        };
        let flat_mazes: Vec<_> = mazes.iter().map(flatten).collect();
        let name = format!("{maze_count} of {side}×{side}");
        let times = time_searches::<Option<usize>>(
            &name,
            &mut [
                &mut || mazes.iter().map(|maze| Some(maze.solve().unwrap()?.steps())).sum(),
                &mut || {
                    flat_mazes.iter().map(|(endpoints, flat)| flat.run_array_bfs(*endpoints)).sum()
                },
                &mut || {
                    flat_mazes
                        .iter()
                        .map(|(endpoints, flat)| flat.run_pathfinding_bfs(*endpoints))
                        .sum()
                },
            ],
        );
        print_row(&name, times);
    }
}
