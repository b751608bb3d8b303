//! Dijkstra's algorithm for every combination of weights, turns, diagonals and a wall budget.
//!
//! A *state* is a cell, together with a direction if turns have a cost. Turning by the smallest
//! angle is an edge between two states of one cell. So a state has only two kinds of incoming edge
//! (straight and diagonal moves, or a move and a turn), and all edges of one kind have the same
//! cost. The first label of each kind is then the cheapest, and a byte of flags per state replaces
//! the usual array of distances.
//!
//! With a wall limit, a state is settled again by each label that has broken fewer walls.

use super::Problem;
use super::bidirectional::{HalfSearch, LabelScope};
use super::label::{Arrival, Edge, Key, Label};
use super::label_queue::{EdgeClass, LabelQueue};
use super::model::Model;
use super::move_keys::MoveKeys;
use super::neighbors::get_move_masks;
use super::pareto_table::ParetoTable;
use super::tiled_grid::TiledLayout;
use super::trace::Trace;
use super::zeroed_buffer::ZeroedBuffer;
use crate::maze::{Bitmap, Cell, Cost, Move, OutOfMemory, set_bit_indices};

/// A label has been queued for the state. Once it is settled, the low bits are its [`Arrival`].
const REACHED: u8 = 1;
/// No further straight move can improve the state. With turn costs, no further move.
const CLOSED_TO_MOVES: u8 = 32;
/// No further diagonal move can improve the state. With turn costs, no further turn.
const CLOSED_TO_OTHERS: u8 = 64;
const SETTLED: u8 = 128;

#[derive(Debug)]
pub(super) struct Search<'a, K> {
    model: &'a Model<'a>,
    direction_count: usize,
    layout: TiledLayout,
    move_keys: MoveKeys<'a, K>,
    /// A move costs the weight of the cell that it leaves. A search from the goals needs this when
    /// the cost depends on the direction of the move.
    charges_previous_cell: bool,
    /// The `CLOSED_` flags that queuing a label may set. It is 0 when the edges into a state differ
    /// in cost or in broken walls.
    closing_mask: u8,
    /// A byte for each state. The states of a cell are adjacent.
    flags: ZeroedBuffer<u8>,
    pareto_table: Option<ParetoTable>,
    queue: LabelQueue<K>,
    /// The cells that [`Self::settle_next_cell`] has returned, if a cell can be settled repeatedly.
    returned_cells: Option<Bitmap>,
    /// The labels that the last round of a bidirectional search settled.
    round_labels: Vec<Label<K>>,
    is_exhausted: bool,
}

impl<'a, K: Key> Search<'a, K> {
    pub(super) fn from_starts(model: &'a Model<'a>) -> Result<Self, OutOfMemory> {
        let Problem { starts, rules, .. } = model.problem;
        Self::from_sources(model, model.list_sources(starts.iter(), rules.facing, |_| 0)?)
    }

    /// The backward half of a bidirectional search.
    pub(super) fn from_goals(model: &'a Model<'a>) -> Result<Self, OutOfMemory> {
        let Problem { grid, rules, .. } = model.problem;
        let is_octile = rules.diagonals.is_some_and(|diagonals| diagonals.cost == Cost::Octile);
        let charges_previous_cell = is_octile && grid.weights().is_some();
        let get_key = |goal| match charges_previous_cell {
            true => 0,
            false => model.metric.straight_key(grid.weight(goal)),
        };
        let sources = model.list_sources(model.problem.open_goals(), None, get_key)?;
        let search = Self::from_sources(model, sources)?;
        let closing_mask = if charges_previous_cell { 0 } else { search.closing_mask };
        Ok(Self { charges_previous_cell, closing_mask, ..search })
    }

    pub(super) fn from_sources(
        model: &'a Model<'a>,
        mut sources: Vec<Label<K>>,
    ) -> Result<Self, OutOfMemory> {
        let Problem { grid, rules, .. } = model.problem;
        let direction_count = model.direction_count();
        let layout = TiledLayout::new(grid);
        let state_count = layout.element_count() * direction_count;
        let pareto_table = match model.wall_limit {
            Some(limit) => Some(ParetoTable::new(limit, model.allocate_states(state_count)?)),
            None => None,
        };
        let has_unequal_edges =
            pareto_table.is_some() || (grid.has_rooms() && rules.wall_budget > 0);
        let mut search = Self {
            model,
            direction_count,
            layout,
            move_keys: MoveKeys::new(grid, &model.metric),
            charges_previous_cell: false,
            closing_mask: if has_unequal_edges { 0 } else { CLOSED_TO_MOVES | CLOSED_TO_OTHERS },
            flags: model.allocate_states(state_count)?,
            pareto_table,
            queue: LabelQueue::new(grid.weights().is_some()),
            returned_cells: None,
            round_labels: Vec::new(),
            is_exhausted: false,
        };
        sources.sort_by_key(|label| label.key);
        for label in sources {
            let state = search.state_index(label.cell(), label.arrival().direction());
            search.flags[state] = REACHED;
            search.queue.push(EdgeClass::Source, label);
        }
        Ok(search)
    }

    /// Saves the memory that [`Self::trace`] needs with a wall limit.
    pub(super) fn disable_tracing(&mut self) {
        if let Some(table) = &mut self.pareto_table {
            table.records = None;
        }
    }

    #[inline(always)]
    fn state_index(&self, cell: Cell, direction: Move) -> usize {
        self.cell_index(cell) * self.direction_count
            + (direction as usize & (self.direction_count - 1))
    }

    /// Settles labels until one is the first at its cell, and returns that one.
    #[inline(always)]
    pub(super) fn settle_next_cell(&mut self) -> Result<Option<Label<K>>, OutOfMemory> {
        if self.returned_cells.is_none()
            && (self.direction_count > 1 || self.pareto_table.is_some())
        {
            let grid = self.model.problem.grid;
            self.returned_cells = Some(Bitmap::new(grid.rows(), grid.cols())?);
        }
        while let Some(label) = self.settle_next_label()? {
            match &mut self.returned_cells {
                Some(cells) if cells.get(label.cell()) => continue,
                Some(cells) => cells.set(label.cell(), true),
                None => {}
            }
            return Ok(Some(label));
        }
        Ok(None)
    }

    /// Settles the cheapest label that no settled one dominates, and queues its successors.
    #[inline(always)]
    pub(super) fn settle_next_label(&mut self) -> Result<Option<Label<K>>, OutOfMemory> {
        while let Some(label) =
            self.queue.pop(|labels| self.move_keys.prefetch_weights(labels.iter().map(Label::cell)))
        {
            let state = self.state_index(label.cell(), label.arrival().direction());
            let record_index = match &mut self.pareto_table {
                Some(table) if table.is_improvement(state, label.broken_wall_count) => {
                    table.settle(state, &label)?
                }
                None if self.flags[state] & SETTLED == 0 => {
                    self.flags[state] =
                        SETTLED | CLOSED_TO_MOVES | CLOSED_TO_OTHERS | label.arrival().0;
                    0
                }
                _ => continue,
            };
            let mut parent = label;
            parent.parent = record_index;
            match self.model.problem.rules.diagonals {
                _ if self.direction_count > 1 => self.queue_forward_move_and_turns(&parent),
                Some(_) => self.queue_moves::<8>(&parent, state),
                None => self.queue_moves::<4>(&parent, state),
            }
            return Ok(Some(label));
        }
        Ok(None)
    }

    /// Queues the successors of `label` when turns are free. `MOVE_COUNT` is 4 or 8.
    #[inline(always)]
    fn queue_moves<const MOVE_COUNT: usize>(&mut self, label: &Label<K>, state: usize) {
        let Problem { grid, rules, order, .. } = &self.model.problem;
        let masks = get_move_masks(grid, rules, label.cell());
        let neighbors = self.layout.get_neighbors(state);
        let straight_moves = order.moves();
        let moves = if MOVE_COUNT == 4 { &straight_moves[..] } else { &Move::EIGHT };
        // Collecting the candidates in a mask avoids a mispredicted branch for each move.
        let (flags, mut candidates) = (&*self.flags, 0);
        for (rank, &direction) in moves.iter().enumerate() {
            let closed_flag = if rank < 4 { CLOSED_TO_MOVES } else { CLOSED_TO_OTHERS };
            let is_closed = flags[neighbors[direction as usize]] & closed_flag != 0;
            candidates |= u64::from(masks.legal >> direction as u8 & u8::from(!is_closed)) << rank;
        }
        for rank in set_bit_indices(candidates) {
            let direction = moves[rank % MOVE_COUNT];
            // A later diagonal move cannot improve on a straight one either.
            let closed_flags = CLOSED_TO_OTHERS | (CLOSED_TO_MOVES * u8::from(rank < 4));
            let breaks_wall = masks.into_wall >> direction as u8 & 1 == 1;
            let (class, next) = self.create_move_label(label, direction, breaks_wall);
            self.queue_label(class, next, neighbors[direction as usize], closed_flags);
        }
    }

    /// Queues the successors of `label` when turns have a cost.
    #[inline(always)]
    fn queue_forward_move_and_turns(&mut self, label: &Label<K>) {
        let Problem { grid, rules, .. } = &self.model.problem;
        let (cell, direction) = (label.cell(), label.arrival().direction());
        if let Some((next_cell, wall)) = rules.try_move(grid, cell, direction)
            && let state = self.state_index(next_cell, direction)
            && self.flags[state] & CLOSED_TO_MOVES == 0
        {
            let (class, next) = self.create_move_label(label, direction, wall.is_some());
            self.queue_label(class, next, state, CLOSED_TO_MOVES);
        }
        let angle = self.turn_angle();
        let key = label.key + K::from_u128(self.model.metric.turn_keys[angle]);
        for (edge, angle) in [(Edge::ClockwiseTurn, angle), (Edge::CounterclockwiseTurn, 8 - angle)]
        {
            let direction = direction.rotated(angle);
            let state = self.state_index(cell, direction);
            if self.flags[state] & CLOSED_TO_OTHERS == 0 {
                let next = label.to_successor(key, cell, Arrival::new(edge, direction));
                self.queue_label(EdgeClass::Turn, next, state, CLOSED_TO_OTHERS);
            }
        }
    }

    /// The angle of a turn edge, in multiples of 45°.
    fn turn_angle(&self) -> usize {
        if self.direction_count == 8 { 1 } else { 2 }
    }

    #[inline(always)]
    fn create_move_label(
        &self,
        label: &Label<K>,
        direction: Move,
        breaks_wall: bool,
    ) -> (EdgeClass, Label<K>) {
        let (grid, is_diagonal) = (self.model.problem.grid, direction.is_diagonal());
        let cell = label.cell().neighbor(direction);
        let charged_cell = if self.charges_previous_cell { label.cell() } else { cell };
        let move_key = if self.model.problem.rules.wall_budget > 0 && !grid.is_open(charged_cell) {
            self.move_keys.get_wall_key(is_diagonal)
        } else {
            self.move_keys.get_key(grid.cell_to_index(charged_cell), is_diagonal)
        };
        let wall_key = K::from_u128(u128::from(breaks_wall) & self.model.metric.wall_key);
        let mut next = label.to_successor(
            label.key + move_key + wall_key,
            cell,
            Arrival::new(Edge::Move, direction),
        );
        next.broken_wall_count += u32::from(breaks_wall);
        (EdgeClass::from_move(is_diagonal, breaks_wall), next)
    }

    #[inline(always)]
    fn queue_label(&mut self, class: EdgeClass, label: Label<K>, state: usize, closed_flags: u8) {
        let table = self.pareto_table.as_ref();
        if table.is_none_or(|table| table.is_improvement(state, label.broken_wall_count)) {
            self.flags[state] |= REACHED | closed_flags & self.closing_mask;
            self.queue.push(class, label);
        }
    }

    /// Returns the path that ends in `label`.
    pub(super) fn trace(&self, label: Label<K>) -> Result<Trace, OutOfMemory> {
        self.trace_with_direction(label).map(|(trace, _)| trace)
    }

    /// Returns the path that ends in `label`, and the direction of its source label.
    pub(super) fn trace_with_direction(
        &self,
        label: Label<K>,
    ) -> Result<(Trace, Move), OutOfMemory> {
        let records = self.pareto_table.as_ref().and_then(|table| table.records.as_ref());
        let mut trace = Trace::new(label.cell());
        let (mut parent, mut arrival) = (label.parent, label.arrival());
        loop {
            let mut direction = arrival.direction();
            match arrival.edge() {
                Edge::Source => return Ok((trace, direction)),
                Edge::Move => trace.prepend_move(direction)?,
                Edge::ClockwiseTurn => direction = direction.rotated(8 - self.turn_angle()),
                Edge::CounterclockwiseTurn => direction = direction.rotated(self.turn_angle()),
            }
            (parent, arrival) = match records {
                Some(records) => records[parent as usize],
                None => (0, Arrival(self.flags[self.state_index(trace.source(), direction)])),
            };
        }
    }
}

impl<K: Key> HalfSearch for Search<'_, K> {
    type Label = Label<K>;

    fn run_round(&mut self, label_count: usize) -> Result<(), OutOfMemory> {
        // Without the `CLOSED_` flags a label takes about twice as long as in the other half.
        let label_count = label_count.div_ceil(1 + usize::from(self.charges_previous_cell));
        self.round_labels.clear();
        self.round_labels.try_reserve(label_count)?;
        while !self.is_exhausted && self.round_labels.len() < label_count {
            match self.settle_next_label()? {
                Some(label) => self.round_labels.push(label),
                None => self.is_exhausted = true,
            }
        }
        Ok(())
    }

    fn min_queued_cost(&self) -> Option<u128> {
        self.round_labels.last().filter(|_| !self.is_exhausted).map(|label| label.key.into())
    }

    #[inline(always)]
    fn cell_index(&self, cell: Cell) -> usize {
        self.layout.cell_index(cell)
    }

    fn may_have_reached(&self, cell_index: usize) -> bool {
        let states = &self.flags[cell_index * self.direction_count..][..self.direction_count];
        states.iter().any(|&flags| flags != 0)
    }

    fn for_each_label(&self, scope: LabelScope, mut on_label: impl FnMut(usize, Label<K>)) {
        let mut on_label = |label: &Label<K>| on_label(self.cell_index(label.cell()), *label);
        if scope == LabelScope::Round {
            self.round_labels.iter().for_each(&mut on_label);
        }
        self.queue.for_each_label(on_label);
    }

    fn join_labels(&self, forward: Label<K>, backward: Label<K>) -> Option<u128> {
        let Model { problem: Problem { grid, .. }, metric, wall_limit, .. } = self.model;
        // Both labels count the wall on their cell, and its weight unless moves are charged for
        // the cell that they leave.
        let is_wall = !grid.is_open(forward.cell());
        let mut duplicate_key = u128::from(is_wall) & metric.wall_key;
        if !self.charges_previous_cell {
            duplicate_key += metric.straight_key(grid.weight(forward.cell()));
        }
        let broken_wall_count =
            forward.broken_wall_count + backward.broken_wall_count - u32::from(is_wall);
        let angle =
            forward.arrival().direction().angle_to(backward.arrival().direction().opposite());
        let key =
            forward.key.into() + backward.key.into() + metric.turn_keys[angle] - duplicate_key;
        wall_limit.is_none_or(|limit| broken_wall_count <= limit).then_some(key)
    }

    fn trace_label(&self, label: Label<K>) -> Result<Trace, OutOfMemory> {
        self.trace(label)
    }
}
