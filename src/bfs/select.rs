//! Chooses the algorithm for a query. All algorithms return paths of the same cost, and without
//! diagonal moves the same path, so this file affects only speed.
//!
//! Work is counted by the algorithms, in units of about a nanosecond. No clock is read.

use super::profile::{GridProfile, RunCounts};
use crate::maze::{Corners, Diagonals};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Algorithm {
    /// The textbook BFS.
    BreadthFirst,
    /// Bit-parallel. It gives up beyond `work_limit` or `max_goal_count`, and the selection is repeated.
    Hadlock { is_transposed: bool, work_limit: u64, max_goal_count: usize },
    /// A table-driven BFS over the nodes of a lattice.
    Lee { is_transposed: bool },
    /// Dead-end filling, and a BFS that records only junctions.
    CorridorWalk { is_transposed: bool },
    /// For diagonal moves from one start to one goal: jump point search, or else dead-end filling
    /// and Dijkstra's algorithm.
    Diagonal { checks_connectivity: bool, uses_jump_points: bool },
    /// For costs, and for diagonal moves between sets of endpoints.
    Dijkstra,
    /// The index for lengths.
    SubgoalGraph,
    /// The index for paths in a grid without cycles.
    SpanningForest,
}

/// Every constant that the selection depends on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Thresholds {
    /// Up to this many cells, the textbook BFS ends before another search would be set up.
    pub(super) max_small_cell_count: usize,
    /// Hadlock's algorithm starts from every goal. With more, a search from the start is faster.
    pub(super) max_hadlock_goal_count: usize,
    /// Hadlock's algorithm may do one unit of work for this many cells before an algorithm that
    /// preprocesses the whole grid takes over.
    pub(super) cells_per_trial_work: usize,
    /// The same in a maze with many junctions, where the trial usually succeeds.
    pub(super) cells_per_direct_trial_work: usize,
    /// Endpoints that are farther apart than this justify a pass over the whole grid.
    pub(super) far_distance: usize,
    /// With fewer rooms for each cycle, dead-end filling removes little.
    pub(super) min_rooms_per_cycle: usize,
    /// With fewer rooms for each cycle, paths are direct enough for Hadlock's algorithm.
    pub(super) min_winding_rooms_per_cycle: usize,
    /// With more rooms for each turn, corridors are straight enough for Hadlock's algorithm.
    pub(super) max_rooms_per_turn: usize,
    /// With fewer rooms for each junction, as in a Prim maze, even a long path may be nearly direct.
    pub(super) max_rooms_per_junction: usize,
    /// A maze with fewer columns wastes most bits of each word, unless it is transposed.
    pub(super) min_column_count: usize,
    /// With fewer rows, transposing would leave rows too short for whole horizontal halls.
    pub(super) min_hall_row_count: usize,
    /// The greatest mean height of horizontal halls that is worth transposing.
    pub(super) max_hall_height: usize,
    /// Runs in one direction count as corridors if they are this many times as long as the others.
    pub(super) corridor_aspect_ratio: usize,
    /// The same ratio for halls, which are wide corridors.
    pub(super) hall_aspect_ratio: usize,
    /// The number of queries that are answered before an index is considered.
    pub(super) min_index_query_count: u64,
    /// The work to build the subgoal graph, for each corner.
    pub(super) index_work_per_corner: u64,
    /// The work to build the spanning forest, for each cell.
    pub(super) forest_work_per_cell: u64,
    /// One query in this many takes the slower of the index and a direct search, to update its
    /// work estimate.
    pub(super) sampling_interval: u64,
    /// The work to compute the distances from one cell to all others, for each cell.
    pub(super) distance_map_work_per_cell: u64,
}

impl Thresholds {
    pub(super) const DEFAULT: Self = Self {
        max_small_cell_count: 1 << 13,
        max_hadlock_goal_count: 1 << 15,
        cells_per_trial_work: 16,
        cells_per_direct_trial_work: 4,
        far_distance: 1024,
        min_rooms_per_cycle: 64,
        min_winding_rooms_per_cycle: 6,
        max_rooms_per_turn: 16,
        max_rooms_per_junction: 10,
        min_column_count: 64,
        min_hall_row_count: 512,
        max_hall_height: 32,
        corridor_aspect_ratio: 3,
        hall_aspect_ratio: 16,
        min_index_query_count: 8,
        index_work_per_corner: 1500,
        forest_work_per_cell: 20,
        sampling_interval: 1024,
        distance_map_work_per_cell: 3,
    };

    pub(super) fn is_small(&self, cell_count: usize) -> bool {
        cell_count <= self.max_small_cell_count
    }

    /// Whether the distances to all cells cost less than separate searches of `search_work` in all.
    pub(super) fn prefers_distance_map(&self, search_work: u64, cell_count: usize) -> bool {
        search_work > self.distance_map_work_per_cell * cell_count as u64
    }
}

/// The properties of one query that the selection depends on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct QueryFacts {
    pub(super) row_count: usize,
    pub(super) column_count: usize,
    pub(super) start_count: usize,
    pub(super) goal_count: usize,
    /// The rows and the columns between the first start and the first goal.
    pub(super) row_distance: usize,
    pub(super) column_distance: usize,
    /// Whether there are weights, a turn cost or a wall budget.
    pub(super) has_costs: bool,
    pub(super) diagonals: Option<Diagonals>,
    pub(super) needs_route: bool,
    /// Whether Hadlock's algorithm has reached its `work_limit` on this query.
    pub(super) has_trial_failed: bool,
    /// Whether an earlier query has already paid for transposing the grid.
    pub(super) has_transposed_grid: bool,
    /// The state of the index that could answer this query.
    pub(super) index_state: IndexState,
}

impl QueryFacts {
    fn manhattan_distance(&self) -> usize {
        self.row_distance + self.column_distance
    }

    fn cell_count(&self) -> usize {
        self.row_count * self.column_count
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum IndexState {
    #[default]
    NotBuilt,
    Built,
    /// The grid does not allow the index.
    Unavailable,
}

/// The work of a searcher's earlier queries.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct QueryHistory {
    pub(super) query_count: u64,
    /// The caller's estimate of the final `query_count`.
    pub(super) expected_query_count: u64,
    pub(super) total_work: u64,
    /// Exponential moving averages of the work for one query, without and with an index.
    pub(super) direct_work: u64,
    pub(super) indexed_work: u64,
}

impl QueryHistory {
    pub(super) fn record(&mut self, algorithm: Algorithm, work: u64) {
        let average = match algorithm {
            Algorithm::SubgoalGraph | Algorithm::SpanningForest => &mut self.indexed_work,
            _ => &mut self.direct_work,
        };
        *average = (3 * *average + work) / 4;
        self.total_work = self.total_work.saturating_add(work);
        self.query_count += 1;
    }

    /// Without an estimate of the query count, as much work is expected as has been done.
    fn estimate_remaining_work(&self) -> u64 {
        match self.expected_query_count.saturating_sub(self.query_count) {
            0 => self.total_work,
            remaining_count => remaining_count.saturating_mul(self.direct_work),
        }
    }
}

/// Returns the fastest algorithm for `query`. It is a pure function of its arguments.
#[inline]
pub(super) fn select_algorithm(
    query: &QueryFacts,
    grid: &impl GridProfile,
    history: &QueryHistory,
    thresholds: &Thresholds,
) -> Algorithm {
    if query.has_costs {
        return Algorithm::Dijkstra;
    }
    let is_point_to_point = query.start_count == 1 && query.goal_count == 1;
    if is_point_to_point && prefers_index(query, grid, history, thresholds) {
        return if query.needs_route { Algorithm::SpanningForest } else { Algorithm::SubgoalGraph };
    }

    // Without an open 2x2 block, the `Clear` rule allows no diagonal move.
    let corners = query.diagonals.map(|diagonals| diagonals.corners).filter(|&corners| {
        corners != Corners::Clear || !is_point_to_point || grid.has_open_2x2_block()
    });
    match corners {
        Some(corners) => select_for_diagonal_moves(query, corners, grid, thresholds),
        None if thresholds.is_small(query.cell_count()) && history.query_count == 0 => {
            Algorithm::BreadthFirst
        }
        None => select_for_straight_moves(query, grid, thresholds),
    }
}

fn prefers_index(
    query: &QueryFacts,
    grid: &impl GridProfile,
    history: &QueryHistory,
    thresholds: &Thresholds,
) -> bool {
    match query.index_state {
        IndexState::Unavailable => false,
        IndexState::Built => {
            let is_sample = (history.query_count + 1).is_multiple_of(thresholds.sampling_interval);
            let is_faster = history.direct_work == 0 || history.indexed_work <= history.direct_work;
            is_faster != is_sample
        }
        IndexState::NotBuilt if history.query_count < thresholds.min_index_query_count => false,
        IndexState::NotBuilt => {
            let (remaining_work, cell_count) =
                (history.estimate_remaining_work(), query.cell_count() as u64);
            if query.needs_route {
                return remaining_work > thresholds.forest_work_per_cell * cell_count;
            }
            // Counting the corners is itself a pass over the grid.
            remaining_work > cell_count
                && remaining_work - cell_count
                    > thresholds.index_work_per_corner * grid.corner_count() as u64
        }
    }
}

fn select_for_diagonal_moves(
    query: &QueryFacts,
    corners: Corners,
    grid: &impl GridProfile,
    thresholds: &Thresholds,
) -> Algorithm {
    if query.start_count > 1 || query.goal_count > 1 {
        return Algorithm::Dijkstra;
    }
    let is_far = query.manhattan_distance() > thresholds.far_distance;
    // In winding corridors nearly every cell is a jump point.
    let is_maze =
        is_far && has_winding_corridors(grid, thresholds) && has_few_cycles(grid, thresholds);
    // Unless a move may pass between two walls, straight moves reach the same cells, and sooner.
    let checks_connectivity =
        is_far && corners != Corners::Always && !has_winding_corridors(grid, thresholds);
    Algorithm::Diagonal { checks_connectivity, uses_jump_points: !is_maze }
}

fn select_for_straight_moves(
    query: &QueryFacts,
    grid: &impl GridProfile,
    thresholds: &Thresholds,
) -> Algorithm {
    let is_narrow = query.column_count < thresholds.min_column_count.min(query.row_count);
    // In winding corridors a word holds few cells of one layer, so bit parallelism gains little.
    let is_winding = has_winding_corridors(grid, thresholds);
    let has_many_goals = query.goal_count > thresholds.max_hadlock_goal_count;
    // A trial runs before any pass over the whole grid, which a near goal does not need.
    let is_far = query.goal_count == 1 && query.manhattan_distance() > thresholds.far_distance;
    let may_be_direct = is_winding && !is_narrow && has_many_junctions(grid, thresholds);
    let needs_trial = !query.has_trial_failed && (!is_far || may_be_direct);
    if query.start_count > 1 || !needs_trial && (is_winding || has_many_goals) {
        return match is_winding && has_few_cycles(grid, thresholds) {
            true => Algorithm::CorridorWalk { is_transposed: is_narrow },
            false => Algorithm::Lee { is_transposed: is_narrow },
        };
    }

    let cells_per_work = if may_be_direct {
        thresholds.cells_per_direct_trial_work
    } else {
        thresholds.cells_per_trial_work
    };
    let trial_work = (query.cell_count() / cells_per_work) as u64;
    let max_goal_count = thresholds.max_hadlock_goal_count;
    let is_transposed = prefers_transposed(query, grid.run_counts(), thresholds);
    let needs_transposing = is_transposed && !query.has_transposed_grid;
    if is_winding || needs_transposing && needs_trial && !has_many_goals {
        return Algorithm::Hadlock { is_transposed: false, work_limit: trial_work, max_goal_count };
    }
    Algorithm::Hadlock { is_transposed, work_limit: u64::MAX, max_goal_count }
}

fn has_winding_corridors(grid: &impl GridProfile, thresholds: &Thresholds) -> bool {
    grid.room_counts().is_some_and(|counts| {
        counts.room_count <= counts.turn_count * thresholds.max_rooms_per_turn
            && counts.room_count >= counts.cycle_count * thresholds.min_winding_rooms_per_cycle
    })
}

fn has_many_junctions(grid: &impl GridProfile, thresholds: &Thresholds) -> bool {
    grid.room_counts().is_some_and(|counts| {
        counts.room_count <= counts.junction_count * thresholds.max_rooms_per_junction
    })
}

fn has_few_cycles(grid: &impl GridProfile, thresholds: &Thresholds) -> bool {
    grid.room_counts().is_some_and(|counts| {
        counts.room_count >= counts.cycle_count * thresholds.min_rooms_per_cycle
    })
}

/// Whether Hadlock's algorithm is faster with rows and columns exchanged. It skips along narrow
/// horizontal corridors, but elsewhere it gains only from the cells that share a row and a layer.
fn prefers_transposed(query: &QueryFacts, runs: RunCounts, thresholds: &Thresholds) -> bool {
    let RunCounts { open_count, horizontal_run_count, vertical_run_count } = runs;
    let max_run_count = horizontal_run_count.max(vertical_run_count);
    let min_run_count = horizontal_run_count.min(vertical_run_count);
    let is_isotropic = max_run_count < 2 * min_run_count;
    let has_narrow_corridors = 2 * open_count < 3 * max_run_count;
    if is_isotropic && query.column_count < thresholds.min_column_count {
        true
    } else if has_narrow_corridors {
        horizontal_run_count > thresholds.corridor_aspect_ratio * vertical_run_count
    } else if is_isotropic {
        // Each column outside the rectangle between the endpoints is a layer of its own.
        query.row_distance > 2 * query.column_distance
    } else {
        vertical_run_count > thresholds.hall_aspect_ratio * horizontal_run_count
            && open_count < thresholds.max_hall_height * vertical_run_count
            && query.row_count > thresholds.min_hall_row_count
    }
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;
    use crate::bfs::profile::RoomCounts;

    /// An isotropic grid, which is a winding maze if it has a `cycle_count`.
    struct FixedProfile {
        cycle_count: Option<usize>,
    }

    impl GridProfile for FixedProfile {
        fn room_counts(&self) -> Option<RoomCounts> {
            self.cycle_count.map(|cycle_count| RoomCounts {
                room_count: 1000,
                cycle_count,
                turn_count: 300,
                junction_count: 30,
            })
        }

        fn run_counts(&self) -> RunCounts {
            RunCounts { open_count: 1000, horizontal_run_count: 50, vertical_run_count: 50 }
        }

        fn has_open_2x2_block(&self) -> bool {
            self.cycle_count.is_none()
        }

        fn corner_count(&self) -> usize {
            10_000
        }
    }

    fn create_query(side: usize) -> QueryFacts {
        QueryFacts {
            row_count: side,
            column_count: side,
            start_count: 1,
            goal_count: 1,
            row_distance: side - 1,
            column_distance: side - 1,
            ..QueryFacts::default()
        }
    }

    fn select_first(query: QueryFacts, cycle_count: Option<usize>) -> Algorithm {
        select_algorithm(
            &query,
            &FixedProfile { cycle_count },
            &QueryHistory::default(),
            &Thresholds::DEFAULT,
        )
    }

    #[test]
    fn a_small_maze_takes_the_textbook_bfs_unless_it_has_costs() {
        assert_eq!(select_first(create_query(21), Some(0)), Algorithm::BreadthFirst);
        assert_eq!(
            select_first(QueryFacts { has_costs: true, ..create_query(21) }, None),
            Algorithm::Dijkstra
        );
    }

    #[test]
    fn a_winding_maze_takes_a_lattice_search_after_a_limited_trial() {
        let query = create_query(301);
        assert_matches!(
            select_first(query, Some(0)),
            Algorithm::Hadlock { work_limit, .. } if work_limit < u64::MAX
        );
        let retry = QueryFacts { has_trial_failed: true, ..query };
        assert_eq!(select_first(retry, Some(0)), Algorithm::CorridorWalk { is_transposed: false });
        assert_eq!(select_first(retry, Some(100)), Algorithm::Lee { is_transposed: false });
        assert_matches!(
            select_first(query, Some(500)),
            Algorithm::Hadlock { work_limit: u64::MAX, .. }
        );
    }

    #[test]
    fn an_open_grid_is_transposed_for_a_goal_straight_below() {
        let retry = QueryFacts { has_trial_failed: true, ..create_query(1001) };
        assert_matches!(select_first(retry, None), Algorithm::Hadlock { is_transposed: false, .. });
        let vertical = QueryFacts { column_distance: 0, ..retry };
        assert_matches!(
            select_first(vertical, None),
            Algorithm::Hadlock { is_transposed: true, .. }
        );
    }

    #[test]
    fn the_index_is_built_only_if_the_remaining_queries_cost_more() {
        let select_after_ten = |expected_query_count| {
            let mut history = QueryHistory { expected_query_count, ..QueryHistory::default() };
            (0..10).for_each(|_| history.record(Algorithm::Dijkstra, 100_000));
            select_algorithm(
                &create_query(512),
                &FixedProfile { cycle_count: None },
                &history,
                &Thresholds::DEFAULT,
            )
        };
        assert_matches!(select_after_ten(100), Algorithm::Hadlock { .. });
        assert_eq!(select_after_ten(1000), Algorithm::SubgoalGraph);
    }
}
