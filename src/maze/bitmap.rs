//! A set of cells at one bit per cell.
//!
//! Each row starts at a word boundary. Column `c` is bit `c % 64` of word `c / 64`, and the
//! bits past the last column are always 0.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::{Cell, CellSet, Move, OutOfMemory, allocate_zeroed};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bitmap {
    rows: usize,
    cols: usize,
    words: Vec<u64>,
}

/// Returns the indices of the set bits of `word`, lowest first.
pub(crate) fn set_bit_indices(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// Transposes a 64x64 bit matrix by swapping its off-diagonal quadrants at each scale.
#[inline(always)]
fn transpose_block(block: &mut [u64; 64]) {
    #[inline(always)]
    fn swap_quadrants<const SIDE: usize>(block: &mut [u64; 64]) {
        let low_half_mask = u64::MAX / ((1 << SIDE) + 1);
        for rows in block.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = rows.split_at_mut(SIDE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> SIDE ^ *lower) & low_half_mask;
                (*upper, *lower) = (*upper ^ differing << SIDE, *lower ^ differing);
            }
        }
    }
    swap_quadrants::<32>(block);
    swap_quadrants::<16>(block);
    swap_quadrants::<8>(block);
    swap_quadrants::<4>(block);
    swap_quadrants::<2>(block);
    swap_quadrants::<1>(block);
}

/// The mask of the even columns of a word.
pub(crate) const EVEN_COLUMNS: u64 = 0x5555_5555_5555_5555;

impl Bitmap {
    /// Creates a bitmap with no bit set.
    pub(crate) fn new(rows: usize, cols: usize) -> Result<Self, OutOfMemory> {
        let len = rows.checked_mul(cols.div_ceil(64)).ok_or(OutOfMemory)?;
        Ok(Self { rows, cols, words: allocate_zeroed(len)? })
    }

    /// Calls `contains` on every cell in row-major order.
    pub(crate) fn from_fn(
        rows: usize,
        cols: usize,
        mut contains: impl FnMut(Cell) -> bool,
    ) -> Result<Self, OutOfMemory> {
        let mut bitmap = Self::new(rows, cols)?;
        for row in 0..rows {
            for (word, first_col) in bitmap.row_mut(row).iter_mut().zip((0..cols).step_by(64)) {
                *word = (0..(cols - first_col).min(64))
                    .map(|bit| u64::from(contains(Cell::new(row, first_col + bit))) << bit)
                    .sum();
            }
        }
        Ok(bitmap)
    }

    /// Sets the bit of each of the row-major `pixels` for which `contains` is true.
    #[inline(always)]
    #[cfg(feature = "pictures")]
    pub(crate) fn from_pixels<T>(
        pixels: &[T],
        cols: usize,
        contains: impl Fn(&T) -> bool,
    ) -> Result<Self, OutOfMemory> {
        let mut bitmap = Self::new(pixels.len() / cols, cols)?;
        let blocks = pixels.chunks(cols).flat_map(|row| row.chunks(64));
        dispatch!(Level::new(), _ => for (word, block) in bitmap.words.iter_mut().zip(blocks) {
            let mut flags = [0; 64];
            flags.iter_mut().zip(block).for_each(|(flag, pixel)| *flag = u8::from(contains(pixel)));
            // The multiplication moves the lowest bit of each of 8 bytes into the top byte.
            let pack_bits = |bytes: &[u8; 8]| (u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
            *word = u64::from_le_bytes(std::array::from_fn(|byte| pack_bits(&flags.as_chunks().0[byte])));
        });
        Ok(bitmap)
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn cols(&self) -> usize {
        self.cols
    }

    /// The number of words in a row.
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.cols.div_ceil(64)
    }

    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.stride()..][..self.stride()]
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [u64] {
        let stride = self.stride();
        &mut self.words[row * stride..][..stride]
    }

    /// Appends a row of zeros and returns its words.
    #[inline]
    pub(crate) fn push_row(&mut self) -> Result<&mut [u64], OutOfMemory> {
        self.rows += 1;
        if let Some(missing) = (self.rows * self.stride()).checked_sub(self.words.len()) {
            self.words.try_reserve(missing)?;
            self.words.resize(self.words.len() + missing, 0);
        }
        let row = self.row_mut(self.rows - 1);
        row.fill(0);
        Ok(row)
    }

    /// Allocates `count` rows past the last and returns their words. [`Self::set_row_count`] adds
    /// them to the bitmap once they are filled.
    pub(crate) fn reserve_rows(&mut self, count: usize) -> Result<&mut [u64], OutOfMemory> {
        let (used, mut words) =
            (self.rows * self.stride(), allocate_zeroed((self.rows + count) * self.stride())?);
        words[..used].copy_from_slice(&self.words[..used]);
        self.words = words;
        Ok(&mut self.words[used..])
    }

    /// Changes the row count within the rows that are allocated.
    pub(crate) fn set_row_count(&mut self, rows: usize) {
        self.rows = rows;
    }

    pub(crate) fn discard_reserved_rows(&mut self) {
        self.words.truncate(self.rows * self.stride());
    }

    /// Pads each row with zeros to `cols` columns.
    pub(crate) fn widen(&mut self, cols: usize) -> Result<(), OutOfMemory> {
        let mut wider = Self::new(self.rows, cols)?;
        (0..self.rows)
            .for_each(|row| wider.row_mut(row)[..self.stride()].copy_from_slice(self.row(row)));
        *self = wider;
        Ok(())
    }

    #[inline]
    pub(crate) fn in_bounds(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols
    }

    /// Returns false if `cell` is out of bounds.
    #[inline]
    pub(crate) fn get(&self, cell: Cell) -> bool {
        self.in_bounds(cell)
            && self.words[cell.row * self.stride() + cell.col / 64] >> (cell.col % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn set(&mut self, cell: Cell, value: bool) {
        let index = cell.row * self.stride() + cell.col / 64;
        let word = &mut self.words[index];
        *word = *word & !(1 << (cell.col % 64)) | u64::from(value) << (cell.col % 64);
    }

    /// Sets the bits of `cols` in `row`.
    #[cfg(feature = "pictures")]
    pub(crate) fn fill_range(&mut self, row: usize, cols: Range<usize>) {
        let words = self.row_mut(row);
        let mut col = cols.start;
        while col < cols.end {
            let count = (64 - col % 64).min(cols.end - col);
            words[col / 64] |= u64::MAX >> (64 - count) << (col % 64);
            col += count;
        }
    }

    /// Sets the bit of every cell of `set` to `value`.
    pub(crate) fn set_all(&mut self, set: &CellSet, value: bool) {
        for word in set.words() {
            let target = &mut self.row_mut(word.row as usize)[word.index as usize];
            *target = if value { *target | word.bits } else { *target & !word.bits };
        }
    }

    pub(crate) fn to_cell_set(&self) -> Result<CellSet, OutOfMemory> {
        let mut set = CellSet::default();
        for row in 0..self.rows {
            let mut words = self.row(row).iter().enumerate();
            words.try_for_each(|(index, &bits)| set.push_word(row, index, bits))?;
        }
        Ok(set)
    }

    pub(crate) fn invert(&mut self) {
        let padding_bit_count = self.stride() * 64 - self.cols;
        for row in 0..self.rows {
            let words = self.row_mut(row);
            words.iter_mut().for_each(|word| *word = !*word);
            if let Some(last) = words.last_mut() {
                *last &= u64::MAX >> padding_bit_count;
            }
        }
    }

    /// Replaces each word with `merge(word, other_word)`. `other` must have the same size, and
    /// `merge(0, 0)` must be 0.
    pub(crate) fn combine(&mut self, other: &Self, merge: impl Fn(u64, u64) -> u64) {
        for (word, &other_word) in self.words.iter_mut().zip(&other.words) {
            *word = merge(*word, other_word);
        }
    }

    /// Returns, for each cell of word `index` in `row`, the bit of its neighbor in `direction`.
    #[inline(always)]
    pub(crate) fn neighbor_word(&self, row: usize, index: usize, direction: Move) -> u64 {
        let (row_offset, col_offset) = direction.offset();
        let Some(row) = row.checked_add_signed(row_offset).filter(|&row| row < self.rows) else {
            return 0;
        };
        let word = |index: usize| self.row(row).get(index).copied().unwrap_or(0);
        match col_offset {
            0 => word(index),
            1 => word(index) >> 1 | word(index + 1) << 63,
            _ => word(index) << 1 | word(index.wrapping_sub(1)) >> 63,
        }
    }

    pub(crate) fn transposed(&self) -> Result<Self, OutOfMemory> {
        let mut transposed = Self::new(self.cols, self.rows)?;
        let (stride, transposed_stride) = (self.stride(), transposed.stride());
        dispatch!(Level::new(), _ => {
            for (band, words) in self.words[..self.rows * stride].chunks(64 * stride.max(1)).enumerate() {
                for index in 0..stride {
                    let mut block = [0; 64];
                    block.iter_mut().zip(words[index..].iter().step_by(stride)).for_each(|(target, source)| *target = *source);
                    transpose_block(&mut block);
                    let column = transposed.words[64 * index * transposed_stride + band..].iter_mut().step_by(transposed_stride);
                    column.zip(block).for_each(|(target, source)| *target = source);
                }
            }
        });
        Ok(transposed)
    }

    pub(crate) fn try_clone(&self) -> Result<Self, OutOfMemory> {
        let mut copy = Self::new(self.rows, self.cols)?;
        let len = copy.words.len();
        copy.words.copy_from_slice(&self.words[..len]);
        Ok(copy)
    }

    pub(crate) fn count_ones(&self) -> usize {
        let words = &self.words;
        dispatch!(Level::new(), _ => words.iter().map(|word| word.count_ones() as usize).sum())
    }

    /// Returns the columns of the set bits in `row`, in ascending order.
    pub(crate) fn columns_in_row(&self, row: usize) -> impl Iterator<Item = usize> {
        let words = self.row(row).iter().enumerate();
        words.flat_map(|(index, &word)| set_bit_indices(word).map(move |bit| index * 64 + bit))
    }

    /// Returns the column ranges of consecutive set bits in `row`, in ascending order.
    pub(crate) fn runs_in_row(&self, row: usize) -> impl Iterator<Item = Range<usize>> {
        let (words, mut carry) = (self.row(row).iter().chain(&[0]).enumerate(), 0);
        let mut edges = words.flat_map(move |(index, &word)| {
            let edges = word ^ (word << 1 | std::mem::replace(&mut carry, word >> 63));
            set_bit_indices(edges).map(move |bit| index * 64 + bit)
        });
        std::iter::from_fn(move || Some(edges.next()?..edges.next()?))
    }

    /// Returns every cell on the border, set or not, in row-major order.
    pub(crate) fn border_cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(|row| {
            let col_step =
                if row == 0 || row + 1 == self.rows { 1 } else { (self.cols - 1).max(1) };
            (0..self.cols).step_by(col_step).map(move |col| Cell::new(row, col))
        })
    }

    /// Returns the columns from the first through the last set bit of `row`.
    pub(crate) fn row_span(&self, row: usize) -> Option<Range<usize>> {
        let words = self.row(row);
        let last = words.iter().rposition(|&word| word != 0)?;
        Some(
            self.columns_in_row(row).next()?..last * 64 + 64 - words[last].leading_zeros() as usize,
        )
    }

    /// Writes `unset_byte` or `set_byte` for each cell of `row`. `bytes` must have `cols` elements.
    #[inline]
    pub(crate) fn unpack_row(&self, row: usize, bytes: &mut [u8], unset_byte: u8, set_byte: u8) {
        const LOW_BITS: u64 = 0x0101_0101_0101_0101;
        let expand_bits = |bits: u8| {
            // Byte `i` keeps bit `i`, and the addition carries that bit to the byte's top.
            let selected = (u64::from(bits) * LOW_BITS) & 0x8040_2010_0804_0201;
            let flags = (selected + 0x7f * LOW_BITS) >> 7 & LOW_BITS;
            ((u64::from(unset_byte) * LOW_BITS) ^ (flags * u64::from(unset_byte ^ set_byte)))
                .to_le_bytes()
        };
        let words = self.row(row);
        let bits =
            |group: usize| words.get(group / 8).map_or(0, |word| (word >> (group % 8 * 8)) as u8);
        let (groups, rest) = bytes.as_chunks_mut::<8>();
        // Even an empty copy is a call, which costs more than the rest of a short row.
        if !rest.is_empty() {
            rest.copy_from_slice(&expand_bits(bits(groups.len()))[..rest.len()]);
        }
        for (index, group) in groups.iter_mut().enumerate() {
            *group = expand_bits(bits(index));
        }
    }
}
