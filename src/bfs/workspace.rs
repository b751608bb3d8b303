//! The preprocessed data and the buffers of a [`Searcher`](super::Searcher), and the calls into the
//! algorithms that use them. Everything is created on first use.

use std::sync::{Arc, OnceLock};

use super::dead_end_filling::fill_dead_ends;
use super::hadlock::HadlockSearch;
use super::jump_point::JumpPointSearch;
use super::lattice::{Lattice, LatticeGraph, LatticeQuery};
use super::options::SearchOptions;
use super::profile::ProfileCache;
use super::query::TilePath;
use super::select::IndexState;
use super::spanning_forest::SpanningForest;
use super::subgoal_graph::{QueryBuffers, SubgoalGraph};
use super::{corridor_walk, dijkstra, lee, wall_follower};
use crate::maze::{
    Bitmap, Cell, CellSet, Corners, Diagonals, Grid, Length, Move, Order, OutOfMemory, Route,
    set_bit_indices,
};

/// Approximate work for each unit of the algorithms that do not count their own.
const WORK_PER_LATTICE_NODE: u64 = 3;
const WORK_PER_DIJKSTRA_CELL: u64 = 10;
const WORK_PER_FOREST_STEP: u64 = 5;

/// What is derived from the grid alone. The clones of a searcher share it.
#[derive(Default)]
pub(super) struct Preprocessed {
    pub(super) profile: ProfileCache,
    transposed: OnceLock<Result<Bitmap, OutOfMemory>>,
    subgoal_graph: OnceLock<Option<SubgoalGraph>>,
    spanning_forest: OnceLock<Option<SpanningForest>>,
}

impl Preprocessed {
    pub(super) fn has_transposed_grid(&self) -> bool {
        self.transposed.get().is_some()
    }

    /// The state of the index for routes, or of the one for lengths.
    pub(super) fn get_index_state(&self, needs_route: bool) -> IndexState {
        let is_available = match needs_route {
            true => self.spanning_forest.get().map(Option::is_some),
            false => self.subgoal_graph.get().map(Option::is_some),
        };
        match is_available {
            None => IndexState::NotBuilt,
            Some(true) => IndexState::Built,
            Some(false) => IndexState::Unavailable,
        }
    }

    /// An index is optional, so a lack of memory for it is not an error.
    pub(super) fn get_subgoal_graph(
        &self,
        grid: &Grid,
        diagonals: Option<Diagonals>,
    ) -> Option<&SubgoalGraph> {
        self.subgoal_graph
            .get_or_init(|| SubgoalGraph::new(grid, diagonals).ok().flatten())
            .as_ref()
    }

    pub(super) fn get_spanning_forest(
        &self,
        grid: &Grid,
        diagonals: Option<Diagonals>,
    ) -> Option<&SpanningForest> {
        // A grid without cycles has no open 2x2 block, so the `Clear` rule allows no diagonal move.
        let cuts_corners = diagonals.is_some_and(|diagonals| diagonals.corners != Corners::Clear);
        let build = || if cuts_corners { None } else { SpanningForest::new(grid).ok().flatten() };
        self.spanning_forest.get_or_init(build).as_ref()
    }

    /// The coarsest lattice that a BFS from `starts` can use.
    pub(super) fn select_lattice(&self, grid: &Grid, starts: &CellSet) -> Lattice {
        let supports_starts = |lattice: &Lattice| {
            let is_node = |start: Cell| lattice.tile_to_node(grid.cell_to_tile(start)).is_some();
            starts.len() == 1 || starts.iter().all(is_node)
        };
        if grid.has_rooms() {
            return Lattice::ROOMS;
        }
        self.profile.get_room_lattice(grid).filter(supports_starts).unwrap_or(Lattice::ALL_TILES)
    }

    fn get_view<'a>(
        &'a self,
        grid: &'a Grid,
        is_transposed: bool,
    ) -> Result<TileView<'a>, OutOfMemory> {
        let open = match is_transposed {
            true => self
                .transposed
                .get_or_init(|| grid.open_tiles().transposed())
                .as_ref()
                .map_err(|&error| error)?,
            false => grid.open_tiles(),
        };
        Ok(TileView { grid, open, is_transposed })
    }
}

/// The tiles of a grid, possibly transposed.
#[derive(Clone, Copy)]
struct TileView<'a> {
    grid: &'a Grid,
    open: &'a Bitmap,
    is_transposed: bool,
}

impl TileView<'_> {
    /// Converts a tile between the grid and this view, in either direction.
    fn orient(self, tile: Cell) -> Cell {
        if self.is_transposed { tile.transposed() } else { tile }
    }

    fn cell_to_tile(self, cell: Cell) -> Cell {
        self.orient(self.grid.cell_to_tile(cell))
    }

    fn tile_to_cell(self, tile: Cell) -> Option<Cell> {
        let cell = self.grid.tile_to_cell(self.orient(tile));
        (self.cell_to_tile(cell) == tile).then_some(cell)
    }

    fn orient_order(self, order: Order) -> Order {
        if self.is_transposed { order.transposed() } else { order }
    }

    /// Converts a path between tiles of this view to one between cells of the grid.
    fn to_outcome(self, path: Option<TilePath>) -> Result<Outcome, OutOfMemory> {
        let Some(path) = path else { return Ok(Outcome::Finished(None)) };
        let tiles_per_move = self.grid.tiles_per_move();
        let solution = match path
            .route
            .map(|route| if self.is_transposed { route.transposed() } else { route })
        {
            None => Solution::Length((path.steps / tiles_per_move).into()),
            Some(route) if tiles_per_move == 1 => Solution::Route(route),
            Some(route) => {
                let start = self.grid.tile_to_cell(route.start());
                Solution::Route(Route::from_moves(start, route.moves().step_by(tiles_per_move))?)
            }
        };
        Ok(Outcome::Finished(Some(solution)))
    }
}

/// A validated query. There is at least one start and one goal. Without costs, no start is a goal.
#[derive(Clone, Copy)]
pub(super) struct SearchTask<'a> {
    pub(super) grid: &'a Grid,
    pub(super) starts: &'a CellSet,
    pub(super) goals: &'a CellSet,
    pub(super) options: SearchOptions,
    pub(super) needs_route: bool,
}

impl SearchTask<'_> {
    pub(super) fn first_endpoints(&self) -> (Cell, Cell) {
        let get_first = |cells: &CellSet| cells.iter().next().unwrap_or_default();
        (get_first(self.starts), get_first(self.goals))
    }
}

/// A cheapest path: the route if the algorithm traced it, or else its length.
pub(super) enum Solution {
    Route(Route),
    Length(Length),
}

pub(super) enum Outcome {
    /// `None` if there is no path.
    Finished(Option<Solution>),
    /// Hadlock's algorithm reached its limit on work or on goals.
    LimitExceeded,
    /// The index could not be built for this grid.
    IndexUnavailable,
}

/// The buffers of one searcher.
#[derive(Default)]
pub(super) struct Workspace {
    pub(super) preprocessed: Arc<Preprocessed>,
    /// The work that has been done since the last [`Self::take_work`].
    work: u64,
    /// For the grid, and for its transpose.
    hadlock: [Option<HadlockSearch>; 2],
    jump_point: Option<JumpPointSearch>,
    index_buffers: QueryBuffers,
}

impl Workspace {
    pub(super) fn new(preprocessed: Arc<Preprocessed>) -> Self {
        Self { preprocessed, ..Self::default() }
    }

    pub(super) fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    /// `task` has one start.
    pub(super) fn run_hadlock(
        &mut self,
        task: SearchTask<'_>,
        is_transposed: bool,
        work_limit: u64,
        max_goal_count: usize,
    ) -> Result<Outcome, OutOfMemory> {
        let view = self.preprocessed.get_view(task.grid, is_transposed)?;
        let start = view.cell_to_tile(task.first_endpoints().0);
        let Some(mut goals) = list_boundary_goals(task.grid, task.goals, max_goal_count)? else {
            return Ok(Outcome::LimitExceeded);
        };
        goals.iter_mut().for_each(|goal| *goal = view.cell_to_tile(*goal));
        // A trial is followed by another search, so it needs no proof.
        if work_limit == u64::MAX && wall_follower::proves_unreachable(view.open, start, &goals) {
            return Ok(Outcome::Finished(None));
        }

        let hadlock = match &mut self.hadlock[usize::from(is_transposed)] {
            Some(hadlock) => hadlock,
            empty => empty.insert(HadlockSearch::new(view.open)?),
        };
        let trace_order = task.needs_route.then(|| view.orient_order(task.options.order));
        let path = hadlock.find_path(view.open, start, &mut goals, trace_order, work_limit)?;
        self.work += hadlock.work();
        if hadlock.work() > work_limit {
            return Ok(Outcome::LimitExceeded);
        }
        view.to_outcome(path)
    }

    /// Runs the corridor walk after dead-end filling if `walks_corridors`, and else Lee's algorithm.
    pub(super) fn run_lattice_search(
        &mut self,
        task: SearchTask<'_>,
        is_transposed: bool,
        walks_corridors: bool,
    ) -> Result<Outcome, OutOfMemory> {
        let view = self.preprocessed.get_view(task.grid, is_transposed)?;
        let lattice = self.preprocessed.select_lattice(task.grid, task.starts);
        let lattice = if is_transposed { lattice.transposed() } else { lattice };
        let [starts, goals] =
            [task.starts, task.goals].map(|cells| cells.iter().map(|cell| view.cell_to_tile(cell)));
        let query = LatticeQuery {
            open: view.open,
            lattice,
            starts,
            goals,
            is_goal: &|tile| view.tile_to_cell(tile).is_some_and(|cell| task.goals.contains(cell)),
            order: view.orient_order(task.options.order),
            needs_route: task.needs_route,
        };
        let mut graph = LatticeGraph::new(view.open, lattice)?;
        self.work += WORK_PER_LATTICE_NODE * (graph.row_count * graph.column_count) as u64;
        if walks_corridors && lattice != Lattice::ALL_TILES {
            fill_dead_ends(&mut graph, view.open, query.starts.clone().chain(query.goals.clone()))?;
            view.to_outcome(corridor_walk::find_path(graph, &query)?)
        } else {
            view.to_outcome(lee::find_path(&graph, &query)?)
        }
    }

    /// Whether no straight moves join the start of `task` to its goal.
    pub(super) fn is_disconnected(&mut self, task: SearchTask<'_>) -> Result<bool, OutOfMemory> {
        let outcome =
            self.run_hadlock(SearchTask { needs_route: false, ..task }, false, u64::MAX, 1)?;
        Ok(matches!(outcome, Outcome::Finished(None)))
    }

    /// `task` has one start and one goal, which is open.
    pub(super) fn run_jump_point(
        &mut self,
        task: SearchTask<'_>,
    ) -> Result<Option<Route>, OutOfMemory> {
        let search = match &mut self.jump_point {
            Some(search) => search,
            empty => {
                let diagonals = task.options.diagonals.unwrap_or_default();
                empty.insert(JumpPointSearch::new(task.grid.open_tiles(), diagonals)?)
            }
        };
        let (start, goal) = task.first_endpoints();
        let route = search.find_route(start, goal)?;
        self.work += search.work();
        Ok(route)
    }

    pub(super) fn run_dijkstra(
        &mut self,
        task: SearchTask<'_>,
        fills_dead_ends: bool,
    ) -> Result<Option<Route>, OutOfMemory> {
        let SearchTask { grid, starts, goals, options, .. } = task;
        let filled_grid = match fills_dead_ends {
            true => self.remove_dead_ends(grid, starts.iter().chain(goals.iter()))?,
            false => None,
        };
        self.work += WORK_PER_DIJKSTRA_CELL * grid.cell_count() as u64;
        let (grid, rules) = (filled_grid.as_ref().unwrap_or(grid), options.to_move_rules());
        dijkstra::find_route(dijkstra::Problem { grid, rules, order: options.order, starts, goals })
    }

    /// `task` has one start and one goal.
    pub(super) fn run_subgoal_graph(
        &mut self,
        task: SearchTask<'_>,
    ) -> Result<Outcome, OutOfMemory> {
        let Some(graph) = self.preprocessed.get_subgoal_graph(task.grid, task.options.diagonals)
        else {
            return Ok(Outcome::IndexUnavailable);
        };
        let (start, goal) = task.first_endpoints();
        if !task.grid.is_open(goal) {
            return Ok(Outcome::Finished(None));
        }
        let length = graph.find_length(start, goal, &mut self.index_buffers);
        self.work += self.index_buffers.work;
        Ok(Outcome::Finished(length.map(Solution::Length)))
    }

    /// `task` has one start and one goal.
    pub(super) fn run_spanning_forest(
        &mut self,
        task: SearchTask<'_>,
    ) -> Result<Outcome, OutOfMemory> {
        let Some(forest) = self.preprocessed.get_spanning_forest(task.grid, task.options.diagonals)
        else {
            return Ok(Outcome::IndexUnavailable);
        };
        let (start, goal) = task.first_endpoints();
        let route = if task.grid.is_open(goal) { forest.find_route(start, goal)? } else { None };
        self.work += WORK_PER_FOREST_STEP * route.as_ref().map_or(0, Route::steps) as u64;
        Ok(Outcome::Finished(route.map(Solution::Route)))
    }

    /// Returns `grid` without the short dead ends that hold none of `endpoints`, or `None` if it is
    /// not a lattice of rooms and doors.
    fn remove_dead_ends(
        &self,
        grid: &Grid,
        endpoints: impl Iterator<Item = Cell>,
    ) -> Result<Option<Grid>, OutOfMemory> {
        let open = grid.open_tiles();
        let lattice = self.preprocessed.profile.get_room_lattice(grid);
        // A diagonal move can join two doors of a closed room, which the graph has no edge for.
        let Some(lattice) = lattice.filter(|lattice| !lattice.has_door_to_closed_room(open)) else {
            return Ok(None);
        };
        let mut graph = LatticeGraph::new(open, lattice)?;
        fill_dead_ends(&mut graph, open, endpoints)?;
        Ok(Some(Grid::from_cells(graph.remove_missing_rooms(open)?)))
    }
}

/// Returns the open `goals`. If they are more than `max_count`, returns only those beside an open
/// cell that is not a goal, since no other can be reached first, or `None` if those are too many.
fn list_boundary_goals(
    grid: &Grid,
    goals: &CellSet,
    max_count: usize,
) -> Result<Option<Vec<Cell>>, OutOfMemory> {
    if goals.len() <= max_count {
        return Ok(Some(goals.iter().filter(|&goal| grid.is_open(goal)).collect()));
    } else if grid.has_rooms() {
        return Ok(None);
    }
    let open = grid.open_tiles();
    let mut non_goals = open.try_clone()?;
    non_goals.set_all(goals, false);
    let boundary_goals = goals.words().iter().flat_map(|word| {
        let (row, index) = (word.row as usize, word.index as usize);
        let neighbors =
            Move::STRAIGHT.map(|direction| non_goals.neighbor_word(row, index, direction));
        let has_neighbor = neighbors.into_iter().fold(0, |union, cells| union | cells);
        let cells = word.bits & open.row(row)[index] & has_neighbor;
        set_bit_indices(cells).map(move |bit| Cell::new(row, 64 * index + bit))
    });
    let boundary_goals: Vec<Cell> = boundary_goals.take(max_count + 1).collect();
    Ok((boundary_goals.len() <= max_count).then_some(boundary_goals))
}
