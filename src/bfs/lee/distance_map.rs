//! The distance from the starts to every cell. Only the nodes are stored.

use std::hint::select_unpredictable;

use super::wavefront::{Visitor, Wavefront};
use crate::bfs::blocked_layout::{BlockedLayout, STRIP_WIDTH};
use crate::bfs::lattice::{Lattice, LatticeGraph};
use crate::maze::{Bitmap, Cell, CellSet, Grid, Move, Order, OutOfMemory, allocate_zeroed};

/// The stored value of an unreachable node, so that untouched memory needs no initialization.
const UNREACHABLE: u32 = 0;

#[derive(Clone, Debug)]
pub(in crate::bfs) struct DistanceMap {
    layout: BlockedLayout,
    node_row_count: usize,
    /// For each node, its distance plus 1, or [`UNREACHABLE`].
    values: Vec<u32>,
    /// `None` if the nodes are the cells of the grid.
    doors: Option<Doors>,
    pub(in crate::bfs) max_distance: usize,
}

/// What is needed to derive the distance of a door from those of its rooms.
#[derive(Clone, Debug)]
struct Doors {
    lattice: Lattice,
    open: Bitmap,
    /// The start, if it is a door.
    start: Option<Cell>,
}

impl DistanceMap {
    /// `graph` is made from the tiles of `grid`. Either there is one start, or all are nodes.
    pub(in crate::bfs) fn new(
        grid: &Grid,
        graph: &LatticeGraph,
        starts: &CellSet,
    ) -> Result<Self, OutOfMemory> {
        let (open, lattice, order) = (grid.open_tiles(), graph.lattice, Order::default());
        // Every distance is less than the number of open tiles.
        if u32::try_from(grid.cell_count()).is_err() {
            u32::try_from(open.count_ones()).map_err(|_| OutOfMemory)?;
        }
        let start_tiles = starts.iter().map(|start| grid.cell_to_tile(start));
        let door_start = start_tiles.clone().find(|&tile| lattice.tile_to_node(tile).is_none());
        let steps_per_edge = lattice.spacing / grid.tiles_per_move();
        let first_value = 1 + usize::from(door_start.is_some());

        let mut wavefront = Wavefront::new(graph)?;
        let layout = wavefront.layout;
        let mut values = allocate_zeroed(layout.len())?;
        let (value, step) = (first_value as u32, steps_per_edge as u32);
        let mut writer = DistanceWriter { values: &mut values, value, step, max_value: value };
        let start_nodes = start_tiles.flat_map(|tile| lattice.get_nodes_at(open, tile, order));
        wavefront.run(start_nodes, order, &mut writer)?;

        let max_distance = writer.max_value as usize - 1;
        let mut map =
            Self { layout, node_row_count: graph.row_count, values, doors: None, max_distance };
        if steps_per_edge == 2 {
            map.doors = Some(Doors { lattice, open: open.try_clone()?, start: door_start });
            map.max_distance = map.find_max_distance(lattice, door_start);
        }
        Ok(map)
    }

    /// Corrects `max_distance`, which covers only rooms, for a door beyond one of the farthest.
    fn find_max_distance(&self, lattice: Lattice, door_start: Option<Cell>) -> usize {
        let max_value = self.max_distance as u32 + 1;
        let strip_rows = self.values.as_chunks::<STRIP_WIDTH>().0;
        let has_farthest = |values: &[u32; STRIP_WIDTH]| {
            values.iter().fold(false, |any, &value| any | (value == max_value))
        };
        let farthest_rooms = (strip_rows.iter().enumerate())
            .filter(|(_, values)| has_farthest(values))
            .flat_map(|(row_index, _)| row_index * STRIP_WIDTH..(row_index + 1) * STRIP_WIDTH)
            .filter(|&index| self.values[index] == max_value)
            .map(|index| lattice.node_to_tile(self.layout.index_to_cell(index)));
        let neighborhood = |room: Cell| {
            Move::STRAIGHT.map(|direction| room.neighbor(direction)).into_iter().chain([room])
        };
        let candidates = farthest_rooms.flat_map(neighborhood).chain(door_start);
        candidates.filter_map(|cell| self.get(cell)).max().unwrap_or(0)
    }

    /// Returns `None` for a wall or an unreachable cell. `cell` must be within the grid, unless the
    /// map has doors.
    #[inline]
    pub(in crate::bfs) fn get(&self, cell: Cell) -> Option<usize> {
        let get_node =
            |node: Cell| (self.values[self.layout.cell_to_index(node)] as usize).checked_sub(1);
        match &self.doors {
            None => get_node(cell),
            Some(doors) if doors.start == Some(cell) => Some(0),
            Some(doors) => (doors.lattice.get_nodes_at(&doors.open, cell, Order::default()))
                .filter_map(|(node, direction)| {
                    Some(get_node(node)? + usize::from(direction.is_some()))
                })
                .min(),
        }
    }

    /// Replaces `values` by the distance plus 1 of each cell in `row`, with 0 for no distance.
    pub(in crate::bfs) fn copy_row(&self, row: usize, values: &mut Vec<u32>) {
        values.clear();
        let Some(Doors { lattice, open, start }) = &self.doors else {
            for indices in self.layout.row_ranges(row) {
                values.extend_from_slice(&self.values[indices]);
            }
            return;
        };
        // The extra column on each side lets every door have two rooms.
        values.resize(open.cols() + 2, UNREACHABLE);
        let offset_row = row + 2 - lattice.origin.row;
        let is_room_row = offset_row.is_multiple_of(2);
        let first_column = lattice.origin.col + 1;
        // A row of rooms is its own node row. A row of doors is between two.
        for node_row in offset_row / 2..=offset_row.div_ceil(2) {
            let Some(node_row) = node_row.checked_sub(1).filter(|&row| row < self.node_row_count)
            else {
                continue;
            };
            let strips = values[first_column..].chunks_mut(2 * STRIP_WIDTH);
            for (targets, indices) in strips.zip(self.layout.row_ranges(node_row)) {
                for ([target, _], &value) in
                    targets.as_chunks_mut().0.iter_mut().zip(&self.values[indices])
                {
                    *target = select_nearer(*target, value);
                }
            }
        }
        let open_words = open.row(row);
        let first_door = if is_room_row { 1 - lattice.origin.col } else { lattice.origin.col };
        for col in (first_door..open.cols()).step_by(2) {
            let room = if is_room_row {
                select_nearer(values[col], values[col + 2])
            } else {
                values[col + 1]
            };
            let is_reachable =
                (open_words[col / 64] >> (col % 64) & 1 == 1) & (room != UNREACHABLE);
            values[col + 1] = select_unpredictable(is_reachable, room + 1, UNREACHABLE);
        }
        values.pop();
        values.remove(0);
        if let Some(start) = start.filter(|start| start.row == row) {
            values[start.col] = 1;
        }
    }
}

struct DistanceWriter<'a> {
    values: &'a mut [u32],
    /// The stored value for the current level, and its increase for each level.
    value: u32,
    step: u32,
    max_value: u32,
}

impl Visitor for DistanceWriter<'_> {
    #[inline(always)]
    fn visit_node(&mut self, index: usize, is_first_visit: bool, _is_marked: bool) {
        // A repeated visit writes to a dummy, which avoids a branch.
        let mut dummy = 0;
        *select_unpredictable(is_first_visit, &mut self.values[index], &mut dummy) = self.value;
        self.max_value = select_unpredictable(is_first_visit, self.value, self.max_value);
    }

    #[inline(always)]
    fn finish_level(&mut self) -> bool {
        self.value = self.value.wrapping_add(self.step);
        true
    }
}

/// Returns the smaller of two stored values, where [`UNREACHABLE`] counts as the largest.
#[inline(always)]
fn select_nearer(first: u32, second: u32) -> u32 {
    first.wrapping_sub(1).min(second.wrapping_sub(1)).wrapping_add(1)
}
