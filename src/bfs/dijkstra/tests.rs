//! Compares every search with a textbook Dijkstra that shares no code with it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use proptest::prelude::*;
use proptest::sample::select;
use rand_pcg::Pcg64;
use rand_pcg::rand_core::SeedableRng;

use super::*;
use crate::maze::{Bitmap, Corners, Cost, Diagonals, Move, TotalCost, Weight, Weights};
use crate::testing::create_seeded_config;

/// The oracle counts in ten-thousandths, which represent every cost below and half of it.
const DECIMAL_COUNT: u32 = 4;

#[derive(Clone, Debug)]
struct Case {
    grid: Grid,
    rules: MoveRules,
    starts: CellSet,
    goals: CellSet,
    waypoints: Vec<Cell>,
}

/// A node of the oracle's graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Node {
    cell: Cell,
    facing: Option<(isize, isize)>,
    broken_count: usize,
    waypoint_count: usize,
}

/// The fixed-point `units` and `roots` of a cost.
type Coefficients = (u128, u128);

fn to_total((units, roots): Coefficients) -> TotalCost {
    TotalCost::new(units, roots, DECIMAL_COUNT)
}

fn to_fixed_point(weight: Weight) -> u128 {
    format!("{:.4}", weight.get()).replace('.', "").parse().unwrap()
}

impl Case {
    fn problem(&self) -> Problem<'_> {
        let Self { grid, rules, starts, goals, .. } = self;
        Problem { grid, rules: *rules, order: Order::default(), starts, goals }
    }

    fn create_source(&self, cell: Cell, waypoints: &[Cell]) -> Node {
        let waypoint_count = waypoints.iter().take_while(|&&waypoint| waypoint == cell).count();
        Node { cell, facing: self.rules.facing.map(Move::offset), broken_count: 0, waypoint_count }
    }

    /// Returns the node after a move and the move's cost, or `None` if the move is illegal.
    fn apply_move(
        &self,
        node: Node,
        direction: Move,
        waypoints: &[Cell],
    ) -> Option<(Node, Coefficients)> {
        let (grid, cell, (dy, dx)) =
            (&self.grid, node.cell.neighbor(direction), direction.offset());
        let mut is_octile = false;
        if direction.is_diagonal() {
            let diagonals = self.rules.diagonals.filter(|_| !grid.has_rooms())?;
            let sides = [Cell::new(node.cell.row, cell.col), Cell::new(cell.row, node.cell.col)];
            let required_count = match diagonals.corners {
                Corners::Clear => 2,
                Corners::Corner => 1,
                Corners::Always => 0,
            };
            if sides.into_iter().filter(|&side| grid.is_open(side)).count() < required_count {
                return None;
            }
            is_octile = diagonals.cost == Cost::Octile;
        }
        let is_blocked = if grid.has_rooms() {
            grid.step(node.cell, direction).is_none()
        } else {
            !grid.is_open(cell)
        };
        let broken_count = node.broken_count + usize::from(is_blocked);
        if !grid.contains(cell) || broken_count > self.rules.wall_budget {
            return None;
        }
        let eighth_count = node.facing.map_or(0.0, |(y, x)| {
            ((y * dx - x * dy) as f64).atan2((y * dy + x * dx) as f64).abs().to_degrees() / 45.0
        });
        let turn_cost = to_fixed_point(self.rules.turn_cost) * eighth_count.round() as u128 / 2;
        let weight = to_fixed_point(grid.weight(cell));
        let passed_count = waypoints[node.waypoint_count..]
            .iter()
            .take_while(|&&waypoint| waypoint == cell)
            .count();
        let facing = (self.rules.turn_cost > Weight::ZERO).then_some((dy, dx));
        let next =
            Node { cell, facing, broken_count, waypoint_count: node.waypoint_count + passed_count };
        Some((next, if is_octile { (turn_cost, weight) } else { (turn_cost + weight, 0) }))
    }

    /// Returns the least cost, and then the fewest broken walls, of each cell after `waypoints`.
    fn run_oracle(&self, waypoints: &[Cell]) -> HashMap<Cell, (TotalCost, usize)> {
        let create_entry = |cost: Coefficients, node: Node| {
            Reverse((to_total(cost), node.broken_count, cost, node))
        };
        let mut heap: BinaryHeap<_> = self
            .starts
            .iter()
            .map(|start| create_entry((0, 0), self.create_source(start, waypoints)))
            .collect();
        let (mut min_broken_counts, mut costs) = (HashMap::new(), HashMap::new());
        while let Some(Reverse((total, broken_count, cost, node))) = heap.pop() {
            let min_count =
                min_broken_counts.entry(Node { broken_count: 0, ..node }).or_insert(usize::MAX);
            if broken_count >= *min_count {
                continue;
            }
            *min_count = broken_count;
            if node.waypoint_count == waypoints.len() {
                costs.entry(node.cell).or_insert((total, broken_count));
            }
            for (next, edge) in
                Move::EIGHT.into_iter().filter_map(|step| self.apply_move(node, step, waypoints))
            {
                heap.push(create_entry((cost.0 + edge.0, cost.1 + edge.1), next));
            }
        }
        costs
    }

    fn find_optimum(
        &self,
        costs: &HashMap<Cell, (TotalCost, usize)>,
    ) -> Option<(TotalCost, usize)> {
        self.goals.iter().filter_map(|goal| costs.get(&goal).copied()).min()
    }

    /// Asserts that `route` is legal, and returns its cost and its number of broken walls.
    fn validate_route(&self, route: &Route, waypoints: &[Cell]) -> (TotalCost, usize) {
        assert!(self.starts.contains(route.start()) && self.goals.contains(route.end()));
        let (mut node, mut cost) = (self.create_source(route.start(), waypoints), (0, 0));
        for direction in route.moves() {
            let (next, edge) =
                self.apply_move(node, direction, waypoints).expect("the move is legal");
            (node, cost) = (next, (cost.0 + edge.0, cost.1 + edge.1));
        }
        assert_eq!(node.waypoint_count, waypoints.len());
        if waypoints.is_empty() {
            assert_eq!(
                route.cells().collect::<HashSet<_>>().len(),
                route.steps() + 1,
                "a cell repeats"
            );
        }
        let measured = self.rules.measure_route(&self.grid, route);
        assert_eq!(
            (measured.total, measured.broken_walls.len()),
            (to_total(cost), node.broken_count)
        );
        (measured.total, node.broken_count)
    }

    /// Asserts that `route` is optimal. Broken walls count only if the keys have room for them.
    fn assert_optimal(
        &self,
        route: Option<Route>,
        waypoints: &[Cell],
        expected: Option<(TotalCost, usize)>,
    ) {
        let actual = route.map(|route| self.validate_route(&route, waypoints));
        assert_eq!(actual.map(|(total, _)| total), expected.map(|(total, _)| total));
        if Model::new(self.problem(), waypoints.len() + 1).metric.wall_key == 1 {
            assert_eq!(actual, expected);
        }
    }
}

/// Lists of weights to draw from. An empty list is a grid without weights.
fn generate_palette() -> impl Strategy<Value = Vec<f64>> {
    select(vec![
        (1..=9).map(f64::from).collect(),
        vec![0.0, 0.0, 1.0, 7.0],
        vec![0.1, 0.2, 0.3, 1.5],
        vec![1.0, 1.0, 2.0, 200.0],
        vec![1.0, 2.0, 5e9],
        vec![0.001, 3.0, 1e18],
        (1..=200).map(f64::from).collect(),
        (0..=400).map(f64::from).collect(),
        (1..5000).map(|value| f64::from(value) * 977.0 / 1000.0).collect(),
    ])
}

fn generate_turn_cost() -> impl Strategy<Value = Weight> {
    select(&[0.001, 0.5, 1.0, 3.0, 1000.0, 1e12][..]).prop_map(|cost| Weight::new(cost).unwrap())
}

fn generate_facing() -> impl Strategy<Value = Option<Move>> {
    prop::option::of(select(&Move::STRAIGHT[..]))
}

fn generate_wall_budget() -> impl Strategy<Value = usize> {
    select(&[1, 1, 2, 3, 5, 12, 126, 127, usize::MAX][..])
}

fn generate_diagonals() -> impl Strategy<Value = Diagonals> {
    let corners = select(&[Corners::Clear, Corners::Corner, Corners::Always][..]);
    (corners, select(&[Cost::Octile, Cost::Unit][..]))
        .prop_map(|(corners, cost)| Diagonals { corners, cost })
}

fn generate_mixed_case() -> impl Strategy<Value = Case> {
    let rules = (
        prop::option::of(generate_diagonals()),
        prop_oneof![Just(Weight::ZERO), generate_turn_cost()],
        prop_oneof![4 => generate_facing(), 1 => Just(Some(Move::UpLeft))],
        prop_oneof![Just(0), generate_wall_budget()],
    );
    let rules = rules.prop_map(|(diagonals, turn_cost, facing, wall_budget)| MoveRules {
        diagonals,
        turn_cost,
        facing,
        wall_budget,
    });
    let size = prop_oneof![6 => (1..10_usize, 1..10_usize), 1 => (3..5_usize, 64..68_usize)];
    generate_case(
        size,
        rules,
        prop_oneof![Just(Vec::new()), generate_palette()],
        prop::bool::weighted(0.2),
    )
}

fn generate_case(
    size: impl Strategy<Value = (usize, usize)>,
    rules: impl Strategy<Value = MoveRules>,
    palette: impl Strategy<Value = Vec<f64>>,
    has_rooms: impl Strategy<Value = bool>,
) -> impl Strategy<Value = Case> {
    let wall_percentage = select(&[0, 10, 25, 40, 80][..]);
    (size, rules, palette, has_rooms, wall_percentage, any::<u64>()).prop_map(
        |((row_count, column_count), rules, palette, has_rooms, wall_percentage, seed)| {
            let mut rng = Pcg64::seed_from_u64(seed);
            let mut random_index = |count: usize| rng.next_u32() as usize % count;
            let [starts, goals, waypoints] = [(); 3].map(|()| {
                let count = [1, 1, 2, 4][random_index(4)];
                (0..count)
                    .map(|_| Cell::new(random_index(row_count), random_index(column_count)))
                    .collect::<Vec<_>>()
            });
            let is_endpoint =
                |cell| [&starts, &goals, &waypoints].iter().any(|cells| cells.contains(&cell));
            let mut is_open = || random_index(100) >= wall_percentage;
            let mut grid = if has_rooms {
                let is_inner = |tile: Cell| {
                    !tile.row.is_multiple_of(2 * row_count)
                        && !tile.col.is_multiple_of(2 * column_count)
                };
                let tiles = Bitmap::from_fn(2 * row_count + 1, 2 * column_count + 1, |tile| {
                    match tile.row % 2 + tile.col % 2 {
                        1 => is_inner(tile) && is_open(),
                        odd_count => odd_count == 2,
                    }
                });
                Grid::from_rooms(tiles.unwrap())
            } else {
                Grid::from_fn(row_count, column_count, |cell| is_endpoint(cell) || is_open())
                    .unwrap()
            };
            if !palette.is_empty() {
                let values = (0..grid.cell_count())
                    .map(|_| Weight::new(palette[random_index(palette.len())]).unwrap());
                grid.set_weights(Weights::from_values(values.collect())).unwrap();
            }
            let [starts, goals] = [starts, goals].map(|cells| CellSet::from_cells(cells).unwrap());
            Case { grid, rules, starts, goals, waypoints }
        },
    )
}

/// A case with exactly one of weights, a turn cost and a wall budget.
fn generate_specialized_case() -> impl Strategy<Value = Case> {
    let size = || (1..28_usize, 1..28_usize);
    let turn_rules = (generate_turn_cost(), generate_facing())
        .prop_map(|(turn_cost, facing)| MoveRules { turn_cost, facing, ..MoveRules::default() });
    let wall_rules = generate_wall_budget()
        .prop_map(|wall_budget| MoveRules { wall_budget, ..MoveRules::default() });
    prop_oneof![
        generate_case(size(), Just(MoveRules::default()), generate_palette(), Just(false)),
        generate_case(size(), turn_rules, Just(Vec::new()), Just(false)),
        generate_case(size(), wall_rules, Just(Vec::new()), Just(false)),
    ]
}

proptest! {
    #![proptest_config(create_seeded_config(160))]

    #[test]
    fn generic_search_matches_the_oracle(case in generate_mixed_case(), round_size in 1..20_usize) {
        let costs = case.run_oracle(&[]);
        let expected = case.find_optimum(&costs);
        let mut visited = Vec::new();
        case.assert_optimal(visit_cells(case.problem(), &mut |cell| visited.push(cell))?, &[], expected);
        prop_assert_eq!(visited.iter().collect::<HashSet<_>>().len(), visited.len());
        if let route @ Some(_) = find_short_route(case.problem())? {
 case.assert_optimal(route, &[], expected);
}
        case.assert_optimal(find_route_generic(case.problem(), round_size)?, &[], expected);
    }

    #[test]
    fn cost_grid_matches_the_oracle(case in generate_mixed_case()) {
        let (expected, actual) = (case.run_oracle(&[]), compute_costs(case.problem())?);
        let format = |total: Option<TotalCost>| total.map(|total| total.to_string());
        for row in 0..case.grid.rows() {
            for cell in (0..case.grid.cols()).map(|col| Cell::new(row, col)) {
                prop_assert_eq!(format(actual.get(cell)), format(expected.get(&cell).map(|&(total, _)| total)));
            }
        }
        prop_assert_eq!(format(Some(actual.max())), format(expected.values().map(|&(total, _)| total).max()));
    }

    #[test]
    fn route_via_waypoints_matches_the_oracle(case in generate_mixed_case()) {
        let expected = case.find_optimum(&case.run_oracle(&case.waypoints));
        case.assert_optimal(find_route_via(case.problem(), &case.waypoints).ok(), &case.waypoints, expected);
    }

    #[test]
    fn specialized_searches_match_the_oracle(case in generate_specialized_case(), round_size in 1..60_usize) {
        let problem = case.problem();
        let route = find_route_specialized(problem, round_size)
            .unwrap_or_else(|| find_route_generic(problem, round_size))?;
        case.assert_optimal(route, &[], case.find_optimum(&case.run_oracle(&[])));
    }
}

#[test]
fn rounds_on_two_threads_match_a_single_search() {
    let mut rng = Pcg64::seed_from_u64(1);
    let mut grid =
        Grid::from_fn(400, 400, |cell| cell.row % 399 == 0 || rng.next_u32() % 5 > 0).unwrap();
    let values = (0..grid.cell_count()).map(|_| Weight::from(rng.next_u32() % 9 + 1));
    grid.set_weights(Weights::from_values(values.collect())).unwrap();
    let (starts, goals) =
        (&CellSet::from_cell(Cell::new(0, 0)), &CellSet::from_cell(Cell::new(399, 399)));
    let problem = Problem {
        grid: &grid,
        rules: MoveRules::default(),
        order: Order::default(),
        starts,
        goals,
    };
    let measure = |route: Option<Route>| problem.rules.measure_route(&grid, &route.unwrap()).total;
    let expected = measure(visit_cells(problem, &mut |_| ()).unwrap());
    assert_eq!(measure(find_route_specialized(problem, 1 << 15).unwrap().unwrap()), expected);
    assert_eq!(measure(find_route_generic(problem, 1 << 15).unwrap()), expected);
}
