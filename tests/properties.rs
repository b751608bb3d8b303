//! Compares the parts of the library with each other and with naive oracles.

use std::collections::HashMap;

use maze_bfs::check::{Grader, Verdict};
use maze_bfs::generate::{Algorithm, Recipe};
use maze_bfs::print::json::{Origin, Solution};
use maze_bfs::{Cell, Grid, Maze, Move, Order, Wall, bfs, print};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// The characters of a maze, by row.
type MazeText = Vec<Vec<u8>>;

fn list_cells(grid: &Grid) -> impl Iterator<Item = Cell> {
    (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| Cell::new(row, col)))
}

/// Small mazes with one start and one or two goals: grids of digits, or line art.
fn generate_maze_texts() -> impl Strategy<Value = MazeText> {
    let walls = prop::collection::vec(any::<bool>(), 121);
    let goal_offsets = prop::collection::vec(0..30_usize, 1..3);
    (1..6_usize, 2..6_usize, any::<bool>(), walls, 0..30_usize, goal_offsets).prop_map(
        |(rows, cols, is_line_art, walls, start_index, goal_offsets)| {
            let (spacing, border) = if is_line_art { (2, 1) } else { (1, 0) };
            let (height, width) = (rows * spacing + border, cols * spacing + border);
            let get_symbol = |row: usize, col: usize| match (
                is_line_art,
                row % 2,
                col % 2,
                walls[row * width + col],
            ) {
                (false, _, _, is_wall) => b"01"[usize::from(is_wall)],
                (_, 0, 0, _) => b'+',
                (_, 0, _, is_wall) if is_wall || row == 0 || row == height - 1 => b'-',
                (_, 1, 0, is_wall) if is_wall || col == 0 || col == width - 1 => b'|',
                _ => b' ',
            };
            let mut text: MazeText = (0..height)
                .map(|row| (0..width).map(|col| get_symbol(row, col)).collect())
                .collect();
            let mut set_marker = |index: usize, marker: u8| {
                text[index / cols % rows * spacing + border][index % cols * spacing + border] =
                    marker;
            };
            // With the markers 5 and 8, 1 is always the wall.
            let [start_marker, goal_marker] = if is_line_art { *b"SE" } else { *b"58" };
            set_marker(start_index, start_marker);
            for offset in goal_offsets {
                set_marker(start_index + 1 + offset % (rows * cols - 1), goal_marker);
            }
            text
        },
    )
}

fn parse_maze(text: &[Vec<u8>]) -> Maze {
    String::from_utf8(text.join(&b'\n')).unwrap().parse().unwrap()
}

/// Enumerates the simple paths by length and then in lexicographic order, until one ends in a goal.
fn find_first_shortest_path(maze: &Maze, order: Order) -> Option<Vec<Move>> {
    let mut paths = vec![(vec![maze.start()], vec![])];
    while !paths.is_empty() {
        if let Some((_, moves)) =
            paths.iter().find(|(cells, _)| maze.is_goal(cells[cells.len() - 1]))
        {
            return Some(moves.clone());
        }
        let extended_paths = paths.iter().flat_map(|(cells, moves)| {
            order.moves().into_iter().filter_map(move |direction| {
                let next = maze
                    .grid()
                    .step(cells[cells.len() - 1], direction)
                    .filter(|next| !cells.contains(next))?;
                Some(([&cells[..], &[next]].concat(), [&moves[..], &[direction]].concat()))
            })
        });
        paths = extended_paths.collect();
    }
    None
}

/// Whether opening at most `max_count` of `walls`, which are positions in `text`, gives a path.
fn can_open_path(text: &mut [Vec<u8>], walls: &[Cell], max_count: usize) -> bool {
    bfs::steps(&parse_maze(text)).unwrap().is_some()
        || max_count > 0
            && walls.iter().enumerate().any(|(index, &Cell { row, col })| {
                let wall_symbol = text[row][col];
                text[row][col] = if wall_symbol == b'1' { b'0' } else { b' ' };
                let has_path = can_open_path(text, &walls[index + 1..], max_count - 1);
                text[row][col] = wall_symbol;
                has_path
            })
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn solve_returns_the_lexicographically_first_shortest_path(text in generate_maze_texts(), order in Just(vec!["R", "L", "U", "D"]).prop_shuffle()) {
        let (maze, order): (Maze, Order) = (parse_maze(&text), order.concat().parse().unwrap());
        let route = bfs::solve(&maze, order).unwrap();
        prop_assert_eq!(route.as_ref().map(|route| route.moves().collect()), find_first_shortest_path(&maze, order));
    }

    #[test]
    fn check_calls_every_solve_answer_optimal(text in generate_maze_texts()) {
        let maze = parse_maze(&text);
        let (route, mut out) = (bfs::solve(&maze, "DLUR".parse().unwrap()).unwrap(), [const { Vec::new() }; 4]);
        let route = route.as_ref();
        print::path::text(&mut out[0], route).unwrap();
        print::moves::write_moves(&mut out[1], route, false).unwrap();
        let table = print::csv::PathTable::default();
        table.write_header(&mut out[2]).unwrap();
        route.iter().for_each(|route| table.write_rows(&mut out[2], route).unwrap());
        print::json::write_solution(&mut out[3], Origin::default(), Solution::new(maze.grid(), maze.start(), route)).unwrap();

        let grader = Grader::new(&maze).unwrap();
        let verdicts = out.map(|answer| grader.grade(str::from_utf8(&answer).unwrap()));
        prop_assert_eq!(verdicts, [Verdict::Optimal { steps: route.map(|route| route.steps()), length: None }; 4]);

        let dfs_route = bfs::depth_first(&maze, Order::default(), |_| ()).unwrap();
        let verdict = grader.grade(&dfs_route.map_or("no path".into(), |dfs_route| dfs_route.to_string()));
        prop_assert!(["optimal", "longer"].contains(&verdict.name()));
    }

    #[test]
    fn distances_agree_with_solve(text in generate_maze_texts()) {
        let maze = parse_maze(&text);
        let (distances, mut searcher) = (bfs::distances(&maze).unwrap(), bfs::Searcher::new(maze.grid()).unwrap());
        for cell in list_cells(maze.grid()) {
            prop_assert_eq!(distances.to(cell), searcher.steps(maze.start(), &[cell]).unwrap());
        }
    }

    #[test]
    fn explain_returns_a_minimum_set_of_walls(mut text in generate_maze_texts()) {
        let maze = parse_maze(&text);
        let (explanation, distances) = (bfs::explain(&maze).unwrap(), bfs::distances(&maze).unwrap());
        let reachable: Vec<Cell> = list_cells(maze.grid()).filter(|&cell| distances.to(cell).is_some()).collect();
        let get_goal_distance = |cell: &Cell| maze.goals().map(|goal| goal.row.abs_diff(cell.row) + goal.col.abs_diff(cell.col)).min();
        prop_assert_eq!((explanation.reachable, Some(explanation.closest)), (reachable.len(), reachable.into_iter().min_by_key(get_goal_distance)));

        let get_text_position = |wall: &Wall| match *wall {
            Wall::Cell(cell) => cell,
            Wall::Between(a, b) => Cell::new(a.row + b.row + 1, a.col + b.col + 1),
        };
        let explained_walls: Vec<Cell> = explanation.walls.iter().map(get_text_position).collect();
        prop_assert!(can_open_path(&mut text, &explained_walls, explained_walls.len()));
        if (1..=4).contains(&explained_walls.len()) {
            let positions = Grid::from_fn(text.len(), text[0].len(), |_| true).unwrap();
            let is_inner = |position: &Cell| text[0][0] != b'+' || (1..positions.rows() - 1).contains(&position.row) && (1..positions.cols() - 1).contains(&position.col);
            let all_walls: Vec<Cell> = list_cells(&positions).filter(is_inner).filter(|position| b"1-|".contains(&text[position.row][position.col])).collect();
            prop_assert!(!can_open_path(&mut text, &all_walls, explained_walls.len() - 1));
        }
    }

    #[test]
    fn generated_mazes_without_loops_are_trees(rows in prop_oneof![1..24_usize, 60..200_usize], cols in prop_oneof![3..24_usize, 60..200_usize], algorithm_index in 0..3_usize, seed: u64) {
        let algorithm = [Algorithm::Backtracker { loops: 0.0 }, Algorithm::Prim { loops: 0.0 }, Algorithm::Wilson { loops: 0.0 }][algorithm_index];
        let maze = Recipe::new(rows, cols, algorithm).unwrap().make(seed).unwrap();
        let open: Vec<Cell> = list_cells(maze.grid()).filter(|&cell| maze.grid().is_open(cell)).collect();
        let edges = open.iter().flat_map(|&cell| [Move::Right, Move::Down].map(|direction| maze.grid().step(cell, direction))).flatten();
        prop_assert_eq!((edges.count() + 1, bfs::explain(&maze).unwrap().reachable), (open.len(), open.len()));
    }

    #[test]
    fn scatter_is_solvable_at_any_density(rows in 1..24_usize, cols in 3..24_usize, density in 0.0..=1.0, seed: u64) {
        let maze = Recipe::new(rows, cols, Algorithm::Scatter { density }).unwrap().make(seed).unwrap();
        prop_assert!(bfs::steps(&maze).unwrap().is_some());
    }
}

#[test]
fn wilson_generates_each_spanning_tree_equally_often() {
    // 3 by 3 rooms have 192 spanning trees.
    let (recipe, tree_count, samples_per_tree) =
        (Recipe::new(7, 7, Algorithm::Wilson { loops: 0.0 }).unwrap(), 192, 200);
    let mut counts: HashMap<Vec<bool>, f64> = HashMap::new();
    for index in 0..tree_count * samples_per_tree {
        let maze = recipe.make(maze_bfs::generate::nth_seed(1, index)).unwrap();
        *counts
            .entry(list_cells(maze.grid()).map(|cell| maze.grid().is_open(cell)).collect())
            .or_default() += 1.0;
    }
    let chi_squared: f64 = counts
        .values()
        .map(|count| (count - samples_per_tree as f64).powi(2) / samples_per_tree as f64)
        .sum();
    assert_eq!(counts.len() as u64, tree_count);
    // A uniform source stays below this 999 times in 1,000.
    assert!(chi_squared < 257.0, "{chi_squared}");
}

#[test]
fn wilson_is_unbiased_on_a_long_strip() {
    // In the middle of a long ladder, a uniform tree has a given rung with probability 1/√3.
    let (recipe, count) = (Recipe::new(5, 201, Algorithm::Wilson { loops: 0.0 }).unwrap(), 400);
    let count_rungs = |seed| {
        let maze = recipe.make(seed).unwrap();
        (25..75).filter(|room| maze.grid().is_open(Cell::new(2, 2 * room + 1))).count()
    };
    let fraction = (0..count).map(count_rungs).sum::<usize>() as f64 / (50 * count) as f64;
    assert!((fraction - 3_f64.sqrt().recip()).abs() < 0.01, "{fraction}");
}
