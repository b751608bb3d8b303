//! A sparse bitmap, which is compact both for a few cells and for millions.

use super::{Cell, OutOfMemory, set_bit_indices};

/// The nonzero words of a [`Bitmap`](super::Bitmap), in row-major order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellSet {
    words: Vec<Word>,
    len: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Word {
    pub(crate) row: u32,
    /// The index of the word within its row.
    pub(crate) index: u32,
    pub(crate) bits: u64,
}

impl CellSet {
    /// `cells` may be unsorted and may repeat.
    #[inline]
    pub(crate) fn from_cells(mut cells: Vec<Cell>) -> Result<Self, OutOfMemory> {
        cells.sort_unstable();
        Self::from_sorted_cells(cells)
    }

    pub(crate) fn from_sorted_cells(
        cells: impl IntoIterator<Item = Cell>,
    ) -> Result<Self, OutOfMemory> {
        let mut set = Self::default();
        cells
            .into_iter()
            .try_for_each(|cell| set.push_word(cell.row, cell.col / 64, 1 << (cell.col % 64)))?;
        Ok(set)
    }

    pub(crate) fn from_cell(cell: Cell) -> Self {
        let (row, index, bits) = (cell.row as u32, (cell.col / 64) as u32, 1 << (cell.col % 64));
        Self { words: vec![Word { row, index, bits }], len: 1 }
    }

    /// Adds `bits`. `(row, index)` must not be less than that of the previous call.
    #[inline]
    pub(crate) fn push_word(
        &mut self,
        row: usize,
        index: usize,
        bits: u64,
    ) -> Result<(), OutOfMemory> {
        let (row, index) = (row as u32, index as u32);
        match self.words.last_mut() {
            Some(last) if (last.row, last.index) == (row, index) => {
                self.len += (bits & !last.bits).count_ones() as usize;
                last.bits |= bits;
            }
            _ if bits == 0 => {}
            _ => {
                self.words.try_reserve(1)?;
                self.words.push(Word { row, index, bits });
                self.len += bits.count_ones() as usize;
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Result<Self, OutOfMemory> {
        if self.is_empty() || other.is_empty() {
            return Ok(if self.is_empty() { other } else { self });
        }
        let (mut words, mut set) = (self.words, Self::default());
        words.try_reserve_exact(other.words.len())?;
        words.extend(other.words);
        words.sort_unstable_by_key(|word| (word.row, word.index));
        words.iter().try_for_each(|word| {
            set.push_word(word.row as usize, word.index as usize, word.bits)
        })?;
        Ok(set)
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(crate) fn words(&self) -> &[Word] {
        &self.words
    }

    #[inline]
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        let sort_key = |word: &Word| (word.row as usize, word.index as usize);
        let found = self.words.binary_search_by_key(&(cell.row, cell.col / 64), sort_key);
        found.is_ok_and(|index| self.words[index].bits >> (cell.col % 64) & 1 == 1)
    }

    /// The cells in row-major order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Cell> + Clone {
        self.words.iter().flat_map(|word| {
            set_bit_indices(word.bits)
                .map(|bit| Cell::new(word.row as usize, word.index as usize * 64 + bit))
        })
    }
}
