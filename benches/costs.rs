//! Times searches with costs beside the `pathfinding` crate's Dijkstra and A*, from a grid in memory
//! to a path, and checks that all find the same cost.

mod common;

use common::{measure_median_ms, print_header, print_row};
use maze_bfs::bfs::{SearchOptions, Searcher};
use maze_bfs::generate::{Algorithm, Recipe};
use maze_bfs::{Cell, Diagonals, Grid, Maze, Move, Weight, Weights};
use pathfinding::prelude::{astar, dijkstra};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

const SIDE: usize = 1001;
/// The peer needs integer costs, so it counts in these fractions of 1.
const PEER_SCALE: f64 = 1e9;

struct Case {
    name: &'static str,
    maze: Maze,
    options: SearchOptions,
}

/// The peer's node. A field that the options do not need stays constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    row: u32,
    col: u32,
    is_vertical: Option<bool>,
    broken_wall_count: u8,
}

impl Node {
    fn cell(self) -> Cell {
        Cell::new(self.row as usize, self.col as usize)
    }
}

fn create_weighted_grid(max_weight: u32) -> Grid {
    let mut rng = Pcg64::seed_from_u64(1);
    let mut grid = Grid::from_fn(SIDE, SIDE, |_| true).unwrap();
    let weights = (0..SIDE * SIDE).map(|_| Weight::from(rng.next_u32() % max_weight + 1));
    grid.set_weights(Weights::from_values(weights.collect())).unwrap();
    grid
}

fn create_cases() -> Vec<Case> {
    let recipe = Recipe::new(SIDE, SIDE, Algorithm::Backtracker { loops: 0.1 }).unwrap();
    let braid = recipe.make(1).unwrap().grid().clone();
    let defaults = SearchOptions::default();
    let cases = [
        ("weights 1 to 9", create_weighted_grid(9), defaults),
        ("weights 1 to 9,999", create_weighted_grid(9_999), defaults),
        ("weights 1 to 999,999", create_weighted_grid(999_999), defaults),
        (
            "weights, diagonal",
            create_weighted_grid(9),
            SearchOptions { diagonals: Some(Diagonals::default()), ..defaults },
        ),
        (
            "weights, turn cost 3",
            create_weighted_grid(9),
            SearchOptions { turn_cost: 3.into(), ..defaults },
        ),
        (
            "braid, turn cost 1000",
            braid.clone(),
            SearchOptions { turn_cost: 1000.into(), ..defaults },
        ),
        ("braid, 3 walls", braid, SearchOptions { wall_budget: 3, ..defaults }),
    ];
    let (start, goal) = (Cell::new(1, 1), Cell::new(SIDE - 2, SIDE - 2));
    let create_case = |(name, grid, options)| Case {
        name,
        maze: Maze::new(grid, start, vec![goal]).unwrap(),
        options,
    };
    cases.into_iter().map(create_case).collect()
}

fn list_successors(case: &Case, node: Node) -> impl Iterator<Item = (Node, u64)> + use<'_> {
    let (grid, rules) = (case.maze.grid(), case.options.to_move_rules());
    let moves: &[Move] = if rules.diagonals.is_some() { &Move::EIGHT } else { &Move::STRAIGHT };
    moves.iter().filter_map(move |&direction| {
        let (cell, wall) = rules.try_move(grid, node.cell(), direction)?;
        let broken_wall_count = node.broken_wall_count + u8::from(wall.is_some());
        let is_vertical =
            (rules.turn_cost > Weight::ZERO).then_some(matches!(direction, Move::Up | Move::Down));
        let length = if direction.is_diagonal() { std::f64::consts::SQRT_2 } else { 1.0 };
        let mut cost = length * grid.weight(cell).get();
        if node.is_vertical.is_some() && node.is_vertical != is_vertical {
            cost += rules.turn_cost.get();
        }
        let next =
            Node { row: cell.row as u32, col: cell.col as u32, is_vertical, broken_wall_count };
        (usize::from(broken_wall_count) <= rules.wall_budget)
            .then_some((next, (cost * PEER_SCALE) as u64))
    })
}

/// Returns the cost that `pathfinding` finds, with or without a distance heuristic.
fn run_peer(case: &Case, uses_heuristic: bool) -> f64 {
    let (start, goal) = (case.maze.start(), case.maze.goals().next().unwrap());
    let source = Node {
        row: start.row as u32,
        col: start.col as u32,
        is_vertical: None,
        broken_wall_count: 0,
    };
    let get_successors = |&node: &Node| list_successors(case, node);
    let is_goal = |node: &Node| node.cell() == goal;
    let estimate_cost = |node: &Node| {
        let (dy, dx) = (goal.row.abs_diff(node.row as usize), goal.col.abs_diff(node.col as usize));
        let step_count = if case.options.diagonals.is_some() { dy.max(dx) } else { dy + dx };
        step_count as u64 * PEER_SCALE as u64
    };
    let result = if uses_heuristic {
        astar(&source, get_successors, estimate_cost, is_goal)
    } else {
        dijkstra(&source, get_successors, is_goal)
    };
    result.unwrap().1 as f64 / PEER_SCALE
}

fn run_searcher(case: &Case) -> f64 {
    let mut searcher = Searcher::with_options(case.maze.grid(), case.options).unwrap();
    let route = searcher.find_route(&case.maze).unwrap().unwrap();
    searcher.measure_route(&route).total.to_f64()
}

fn main() {
    print_header(&[
        &format!("{SIDE}×{SIDE}, ms"),
        "maze-bfs",
        "pathfinding Dijkstra",
        "pathfinding A*",
    ]);
    for case in create_cases() {
        let expected = run_searcher(&case);
        let time_peer = |uses_heuristic| {
            measure_median_ms(|| {
                let actual = run_peer(&case, uses_heuristic);
                assert!(
                    (actual - expected).abs() < 1e-4,
                    "{}: {actual} is not {expected}",
                    case.name
                );
            })
        };
        print_row(
            case.name,
            [measure_median_ms(|| run_searcher(&case)), time_peer(false), time_peer(true)],
        );
    }
}
