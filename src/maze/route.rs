//! A path, stored as bit-packed moves.

use std::fmt;

use super::{Cell, Cost, Length, Move, OutOfMemory, allocate_zeroed};

const MOVES_PER_WORD: usize = 32;
/// Multiplying by this repeats a 2-bit move across a word.
const MOVE_LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// A start and the moves from it, at two bits per move, or three if any is diagonal. It displays as
/// its moves, like `RDR` or `R DR D`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    start: Cell,
    end: Cell,
    steps: usize,
    packed: Vec<u64>,
    /// A bit for each move that is diagonal. Empty if none is.
    diagonals: Vec<u64>,
}

impl Route {
    /// An empty route with capacity for `steps` moves.
    pub(crate) fn with_capacity(start: Cell, steps: usize) -> Result<Self, OutOfMemory> {
        Ok(Self {
            start,
            end: start,
            steps: 0,
            packed: allocate_zeroed(steps / MOVES_PER_WORD + 2)?,
            diagonals: Vec::new(),
        })
    }

    pub(crate) fn from_moves(
        start: Cell,
        moves: impl ExactSizeIterator<Item = Move>,
    ) -> Result<Self, OutOfMemory> {
        let mut route = Self::with_capacity(start, moves.len())?;
        for step in moves {
            if step.is_diagonal() {
                if route.diagonals.is_empty() {
                    route.diagonals = allocate_zeroed(route.packed.len() / 2 + 1)?;
                }
                route.diagonals[route.steps / 64] |= 1 << (route.steps % 64);
            }
            route.push_run(step, 1);
        }
        Ok(route)
    }

    /// Follows `move_into`, the move that entered each cell, from `end` back to `start`.
    #[inline]
    pub(crate) fn trace_back(
        start: Cell,
        end: Cell,
        mut move_into: impl FnMut(Cell) -> Move,
    ) -> Result<Self, OutOfMemory> {
        let (mut moves, mut cell) = (Vec::new(), end);
        while cell != start {
            let step = move_into(cell);
            moves.try_reserve(1)?;
            moves.push(step);
            cell = cell.neighbor(step.opposite());
        }
        Self::from_moves(start, moves.into_iter().rev())
    }

    /// Transposes a route that has no diagonal move.
    pub(crate) fn transposed(mut self) -> Self {
        let (full_word_count, remainder) =
            (self.steps / MOVES_PER_WORD, self.steps % MOVES_PER_WORD);
        self.packed[..full_word_count].iter_mut().for_each(|word| *word = !*word);
        self.packed[full_word_count] ^= (1 << (2 * remainder)) - 1;
        Self { start: self.start.transposed(), end: self.end.transposed(), ..self }
    }

    /// Appends `count` equal straight moves, which must fit in the capacity.
    #[inline(always)]
    pub(crate) fn push_run(&mut self, step: Move, mut count: usize) {
        let (row_offset, col_offset) = step.offset();
        self.end.row = self.end.row.wrapping_add_signed(row_offset * count as isize);
        self.end.col = self.end.col.wrapping_add_signed(col_offset * count as isize);
        loop {
            let chunk_length = count.min(MOVES_PER_WORD - 1);
            let run = (MOVE_LOW_BITS * (step as u64 % 4)) & ((1 << (2 * chunk_length)) - 1);
            let (word, shift) = (self.steps / MOVES_PER_WORD, self.steps % MOVES_PER_WORD * 2);
            self.packed[word] |= run << shift;
            self.packed[word + 1] = run >> 1 >> (63 - shift);
            self.steps += chunk_length;
            count -= chunk_length;
            if count == 0 {
                return;
            }
        }
    }

    /// The first cell.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// The last cell.
    #[inline]
    pub fn end(&self) -> Cell {
        self.end
    }

    /// The number of moves.
    #[inline]
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The moves from start to end.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> {
        (0..self.steps).map(|index| self.move_at(index))
    }

    #[inline]
    fn move_at(&self, index: usize) -> Move {
        let bits = self.packed[index / MOVES_PER_WORD] >> (index % MOVES_PER_WORD * 2);
        let diagonal = self.diagonals.get(index / 64).map_or(0, |word| word >> (index % 64) & 1);
        Move::EIGHT[(bits % 4 + 4 * diagonal) as usize]
    }

    /// The length of the moves, without weights or turn costs.
    pub fn length(&self, cost: Cost) -> Length {
        let diagonal: usize = self.diagonals.iter().map(|word| word.count_ones() as usize).sum();
        Length::from_move_counts(self.steps - diagonal, diagonal, cost)
    }

    pub(crate) fn has_diagonals(&self) -> bool {
        !self.diagonals.is_empty()
    }

    /// The low two bits of each move's discriminant, with the first move in the lowest bits.
    pub(crate) fn packed_moves(&self) -> &[u64] {
        &self.packed[..self.steps.div_ceil(MOVES_PER_WORD)]
    }

    /// The cells from start to end, both included.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let mut cell = self.start;
        let entered_cells = self.moves().map(move |step| {
            cell = cell.neighbor(step);
            cell
        });
        [self.start].into_iter().chain(entered_cells)
    }

    /// Returns the moves run-length encoded. A run is split at word boundaries.
    #[inline]
    pub(crate) fn runs(&self) -> impl Iterator<Item = (Move, usize)> {
        let mut index = 0;
        std::iter::from_fn(move || {
            let remaining = (self.steps - index).min(MOVES_PER_WORD - index % MOVES_PER_WORD);
            let bits = self.packed[index / MOVES_PER_WORD] >> (index % MOVES_PER_WORD * 2);
            if self.has_diagonals() && remaining > 0 {
                index += 1;
                return Some((self.move_at(index - 1), 1));
            }
            let count = ((bits ^ (MOVE_LOW_BITS * (bits % 4))).trailing_zeros() as usize / 2)
                .min(remaining);
            index += count;
            (count > 0).then_some((Move::STRAIGHT[bits as usize % 4], count))
        })
    }
}

impl<'a> IntoIterator for &'a Route {
    type Item = Cell;
    type IntoIter = Box<dyn Iterator<Item = Cell> + 'a>;

    /// The same as [`Route::cells`].
    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.cells())
    }
}

/// A route serializes as its cells, as in `[[0,0],[0,1]]`.
impl serde::Serialize for Route {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;

        let mut cells = serializer.serialize_seq(Some(self.steps + 1))?;
        self.cells().try_for_each(|cell| cells.serialize_element(&cell))?;
        cells.end()
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = |index: usize| if index > 0 && self.has_diagonals() { " " } else { "" };
        self.moves()
            .enumerate()
            .try_for_each(|(index, step)| write!(f, "{}{}", separator(index), step.name()))
    }
}

/// Straight moves that are collected from the last to the first, as a search traces them.
#[derive(Default)]
pub(crate) struct ReversedMoves {
    /// The full words of moves, the last one first.
    full_words: Vec<u64>,
    /// The remaining moves, with the first move in the lowest bits.
    first_word: u64,
    count: usize,
}

impl ReversedMoves {
    #[inline(always)]
    pub(crate) fn push_front(&mut self, direction: Move) -> Result<(), OutOfMemory> {
        self.first_word = self.first_word << 2 | direction as u64;
        self.count += 1;
        if self.count.is_multiple_of(MOVES_PER_WORD) {
            self.full_words.try_reserve(1)?;
            self.full_words.push(std::mem::take(&mut self.first_word));
        }
        Ok(())
    }

    /// The moves must lead from `start` to `end`.
    #[inline]
    pub(crate) fn into_route(self, start: Cell, end: Cell) -> Result<Route, OutOfMemory> {
        let mut packed = self.full_words;
        packed.try_reserve_exact(2)?;
        packed.reverse();
        // Shift the full words up, to make space for the moves of `first_word`.
        let shift = self.count % MOVES_PER_WORD * 2;
        let mut carry = self.first_word;
        for word in &mut packed {
            (*word, carry) = (*word << shift | carry, *word >> 1 >> (63 - shift));
        }
        packed.extend([carry, 0]);
        Ok(Route { start, end, steps: self.count, packed, diagonals: Vec::new() })
    }
}
