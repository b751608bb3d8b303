//! Replays the steps of a path on a grid, up to the first invalid one.

use std::iter::repeat_n;

use super::parser::Step;
use super::verdict::InvalidReason;
use crate::maze::{Cell, Grid, Move, MoveRules};
use crate::notation::Notation;

/// The valid prefix of a path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Replay {
    pub(super) start: Cell,
    pub(super) end: Cell,
    pub(super) step_count: usize,
    /// Maximal runs of equal moves, so that equal paths compare equal however they were written.
    runs: Vec<(Move, u32)>,
    broken_wall_count: usize,
    /// Why the next move is invalid, and the cell that it leads to.
    pub(super) error: Option<(InvalidReason, Cell)>,
}

impl Replay {
    pub(super) fn new(start: Cell) -> Self {
        Self { start, end: start, ..Self::default() }
    }

    pub(super) fn moves(&self) -> impl Iterator<Item = Move> {
        self.runs.iter().flat_map(|&(direction, count)| repeat_n(direction, count as usize))
    }
}

#[derive(Clone, Copy)]
pub(super) struct PathValidator<'a> {
    pub(super) grid: &'a Grid,
    pub(super) rules: MoveRules,
    pub(super) notation: Notation,
}

type MoveResult = Result<(), (InvalidReason, Cell)>;

impl PathValidator<'_> {
    pub(super) fn replay(&self, start: Cell, steps: &[Step<'_>]) -> Replay {
        let mut replay = Replay::new(start);
        replay.error = self.apply_steps(&mut replay, steps).err();
        replay
    }

    fn apply_steps(&self, replay: &mut Replay, steps: &[Step<'_>]) -> MoveResult {
        // A cell after a move names where that move ended. It may then be repeated, as may the start.
        let (mut is_after_move, mut may_repeat_cell) = (false, true);
        for &step in steps {
            for (direction, count) in step.moves() {
                (0..count).try_for_each(|_| self.apply_move(replay, direction))?;
            }
            if let Step::Cell(position) = step {
                let cell = self.notation.to_cell(position.0);
                match (cell == replay.end, is_after_move) {
                    (true, _) if is_after_move || may_repeat_cell => {}
                    (false, true) => return Err((InvalidReason::Contradiction, cell)),
                    _ => self.move_to_cell(replay, cell)?,
                }
                may_repeat_cell = is_after_move;
            }
            is_after_move = !matches!(step, Step::Cell(_));
        }
        Ok(())
    }

    fn move_to_cell(&self, replay: &mut Replay, cell: Cell) -> MoveResult {
        let offset = |to: usize, from: usize| to.wrapping_sub(from) as isize;
        match Move::from_offset((
            offset(cell.row, replay.end.row),
            offset(cell.col, replay.end.col),
        )) {
            Some(direction) => self.apply_move(replay, direction),
            None if self.grid.contains(cell) => Err((InvalidReason::Jump, cell)),
            None => Err((InvalidReason::OffGrid, cell)),
        }
    }

    #[inline]
    fn apply_move(&self, replay: &mut Replay, direction: Move) -> MoveResult {
        let Some((cell, wall)) = self.rules.try_move(self.grid, replay.end, direction) else {
            let cell = replay.end.neighbor(direction);
            return Err((self.classify_illegal_move(direction, cell), cell));
        };
        if wall.is_some() {
            if replay.broken_wall_count == self.rules.wall_budget {
                return Err((InvalidReason::Wall, cell));
            }
            replay.broken_wall_count += 1;
        }
        match replay.runs.last_mut() {
            Some((last, count)) if *last == direction => *count += 1,
            _ => replay.runs.push((direction, 1)),
        }
        replay.end = cell;
        replay.step_count += 1;
        Ok(())
    }

    fn classify_illegal_move(&self, direction: Move, target: Cell) -> InvalidReason {
        match direction.is_diagonal() {
            _ if !self.grid.contains(target) => InvalidReason::OffGrid,
            true if self.rules.diagonals.is_none() => InvalidReason::Jump,
            true if self.grid.is_open(target) => InvalidReason::Corner,
            _ => InvalidReason::Wall,
        }
    }
}
