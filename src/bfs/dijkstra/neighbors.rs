//! The legal moves out of a cell, as bit masks.

use crate::maze::{Cell, Grid, Move, MoveRules};

/// Bit `n` of each mask is for the [`Move`] with discriminant `n`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MoveMasks {
    pub(super) legal: u8,
    /// The moves that break a wall, if they are legal.
    pub(super) into_wall: u8,
}

/// Returns what [`MoveRules::try_move`] returns for all eight moves out of `cell`.
#[inline(always)]
pub(super) fn get_move_masks(grid: &Grid, rules: &MoveRules, cell: Cell) -> MoveMasks {
    let is_interior = (1..grid.rows() - 1).contains(&cell.row) && cell.col + 1 < grid.cols();
    if grid.has_rooms() || !is_interior || !(1..63).contains(&(cell.col % 64)) {
        return try_each_move(grid, rules, cell);
    }
    // The 3x3 neighborhood is within one word of each row.
    let read_row = |row| (grid.open_tiles().row(row)[cell.col / 64] >> (cell.col % 64 - 1)) as u8;
    let rows = [read_row(cell.row - 1), read_row(cell.row), read_row(cell.row + 1)];
    let is_open = |direction: Move| {
        let (dy, dx) = direction.offset();
        rows[(dy + 1) as usize] >> (dx + 1) & 1 == 1
    };
    let (mut open, mut allowed) = (0, 0b1111);
    for direction in Move::EIGHT {
        open |= u8::from(is_open(direction)) << direction as u8;
    }
    if let Some(diagonals) = rules.diagonals {
        for &direction in &Move::EIGHT[4..] {
            let [first, second] = direction.components();
            let is_allowed = diagonals.corners.allows_move(is_open(first), is_open(second));
            allowed |= u8::from(is_allowed) << direction as u8;
        }
    }
    MoveMasks {
        legal: if rules.wall_budget > 0 { allowed } else { allowed & open },
        into_wall: !open,
    }
}

#[inline(never)]
fn try_each_move(grid: &Grid, rules: &MoveRules, cell: Cell) -> MoveMasks {
    let mut masks = MoveMasks::default();
    for direction in Move::EIGHT {
        if let Some((_, wall)) = rules.try_move(grid, cell, direction) {
            masks.legal |= 1 << direction as u8;
            masks.into_wall |= u8::from(wall.is_some()) << direction as u8;
        }
    }
    masks
}
