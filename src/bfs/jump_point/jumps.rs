//! The pruning rules of jump point search, and the scans that find the next jump point.

use crate::bfs::bit_planes::{self, BitPlane, BitPlanes};
use crate::maze::{Cell, Corners, Move};

/// `CUTS_CORNERS` is true unless `corners` is [`Corners::Clear`].
pub(super) struct JumpScanner<'a, const CUTS_CORNERS: bool> {
    pub(super) open: &'a BitPlanes,
    pub(super) corners: Corners,
    pub(super) goal: Cell,
    pub(super) scan_count: u64,
}

impl<const CUTS_CORNERS: bool> JumpScanner<'_, CUTS_CORNERS> {
    /// Returns the directions to the natural and forced neighbors of `cell`, which was entered by
    /// `incoming`, as a bit for each discriminant.
    #[inline(always)]
    pub(super) fn select_directions(&self, cell: Cell, incoming: Move) -> u64 {
        let to_bit = |direction: Move| 1_u64 << direction as u8;
        let if_wall = |cell: Cell, directions: u64| u64::from(!self.open.get(cell)) * directions;
        if incoming.is_diagonal() {
            let [horizontal, vertical] = incoming.components();
            let get_forced = |back: Move, forward: Move| match CUTS_CORNERS {
                true => if_wall(cell.neighbor(back), to_bit(back.combined_with(forward))),
                false => 0,
            };
            let natural = to_bit(incoming) | to_bit(horizontal) | to_bit(vertical);
            return natural
                | get_forced(horizontal.opposite(), vertical)
                | get_forced(vertical.opposite(), horizontal);
        }
        let get_forced = |side: Move| {
            let diagonal = to_bit(incoming.combined_with(side));
            match CUTS_CORNERS {
                true => if_wall(cell.neighbor(side), diagonal),
                false => if_wall(
                    cell.neighbor(side).neighbor(incoming.opposite()),
                    to_bit(side) | diagonal,
                ),
            }
        };
        let side = incoming.transposed();
        to_bit(incoming) | get_forced(side) | get_forced(side.opposite())
    }

    /// Returns the number of moves to the goal or the next jump point, unless a wall comes first.
    #[inline(always)]
    pub(super) fn jump(&mut self, from: Cell, direction: Move) -> Option<usize> {
        if direction.is_diagonal() {
            self.jump_diagonally(from, direction)
        } else {
            self.jump_straight(from, direction)
        }
    }

    #[inline(always)]
    fn jump_straight(&mut self, from: Cell, direction: Move) -> Option<usize> {
        self.scan_count += 1;
        let (plane, bit_index) = self.open.select_plane(from, direction);
        let (_, goal_index) = self.open.select_plane(self.goal, direction);
        // A wall ends every row, so a goal within the scan is in the same row.
        let (count, goal_distance, end_index) = if matches!(direction, Move::Right | Move::Down) {
            let count = 1 + Self::scan_row::<true>(plane, bit_index);
            (count, goal_index.wrapping_sub(bit_index), bit_index + count)
        } else {
            let count = 1 + Self::scan_row::<false>(plane, bit_index);
            (count, bit_index.wrapping_sub(goal_index), bit_index - count)
        };
        if (1..=count).contains(&goal_distance) {
            Some(goal_distance)
        } else {
            plane.get(end_index).then_some(count)
        }
    }

    #[inline(always)]
    fn jump_diagonally(&mut self, mut cell: Cell, direction: Move) -> Option<usize> {
        let (open, [horizontal, vertical]) = (self.open, direction.components());
        let mut count = 0;
        while open.allows_move(cell, direction, self.corners) {
            cell = cell.neighbor(direction);
            count += 1;
            let is_forced = |back: Move, forward: Move| {
                !open.get(cell.neighbor(back)) && open.get(cell.neighbor(back).neighbor(forward))
            };
            if cell == self.goal
                || CUTS_CORNERS
                    && (is_forced(horizontal.opposite(), vertical)
                        || is_forced(vertical.opposite(), horizontal))
                || self.jump_straight(cell, horizontal).is_some()
                || self.jump_straight(cell, vertical).is_some()
            {
                return Some(count);
            }
        }
        None
    }

    /// Counts the cells between `bit_index` and the first that is a wall or has a forced neighbor.
    #[inline(always)]
    fn scan_row<const FORWARD: bool>(open: &BitPlane, bit_index: usize) -> usize {
        bit_planes::scan::<FORWARD>(
            bit_index,
            usize::MAX,
            #[inline(always)]
            |index| {
                let find_wall_ends = |side_index: usize| {
                    // A path that may cut the corner turns one cell earlier.
                    let window_index = match (CUTS_CORNERS, FORWARD) {
                        (true, _) => side_index,
                        (false, true) => side_index - 1,
                        (false, false) => side_index + 1,
                    };
                    let side = open.load_window::<FORWARD>(window_index);
                    !side & if FORWARD { side >> 1 } else { side << 1 }
                };
                !open.load_window::<FORWARD>(index)
                    | find_wall_ends(index - open.stride)
                    | find_wall_ends(index + open.stride)
            },
        )
    }
}
