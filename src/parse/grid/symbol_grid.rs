//! Which symbol each cell holds, before any symbol has a role.
//!
//! The first two symbols that prove frequent share one bitmap, as its zeros and its ones. Every
//! other symbol has a sparse set of cells. So a typical maze takes one bit a cell.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use crate::maze::{Bitmap, Cell, CellSet, OutOfMemory, allocate_zeroed, set_bit_indices};
use crate::parse::Location;
use crate::parse::simd::{self, ByteRow, SymbolPair};

/// A symbol moves to the bitmap once it has this many cells.
const MIN_FREQUENT_COUNT: usize = 8;

#[derive(Default)]
pub(crate) struct Symbol {
    pub(crate) code: u8,
    /// The locations of its first two cells.
    pub(crate) locations: Vec<Location>,
    /// Empty for a symbol in the bitmap. The bits of these cells are 0.
    sparse_cells: CellSet,
}

pub(crate) struct SymbolGrid {
    /// In order of first occurrence.
    pub(crate) symbols: Vec<Symbol>,
    pub(super) frequent: SymbolPair,
    pub(super) bits: Bitmap,
    level: Level,
}

/// The part of a [`SymbolGrid`] that holds the maze, and the size of a cell in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Crop {
    pub(crate) rows: Range<usize>,
    /// May extend past the last column, into padding.
    pub(crate) cols: Range<usize>,
    pub(crate) row_step: usize,
    pub(crate) col_step: usize,
    /// Whether a cell fills all of its `col_step` characters, and is not followed by blanks.
    pub(crate) is_repeated: bool,
}

impl SymbolGrid {
    /// `padding` is the symbol that fills short rows, if rows may be short.
    pub(crate) fn new(padding: Option<u8>, level: Level) -> Self {
        let symbols = padding.iter().map(|&code| Symbol { code, ..Symbol::default() }).collect();
        Self { symbols, frequent: [padding, None], bits: Bitmap::default(), level }
    }

    /// A grid of the two `frequent` symbols in `bits`, in which `symbols` replace some cells.
    pub(super) fn from_bits(
        mut bits: Bitmap,
        frequent: [u8; 2],
        symbols: impl IntoIterator<Item = (u8, CellSet, Vec<Location>)>,
    ) -> Result<Self, OutOfMemory> {
        let mut grid = Self::new(None, Level::new());
        grid.frequent = frequent.map(Some);
        for (code, cells, locations) in
            frequent.map(|code| (code, CellSet::default(), Vec::new())).into_iter().chain(symbols)
        {
            if code != frequent[1] {
                bits.set_all(&cells, false);
            }
            let symbol = grid.get_or_insert_symbol(code);
            if !frequent.contains(&code) {
                symbol.sparse_cells = std::mem::take(&mut symbol.sparse_cells).union(cells)?;
                symbol.locations.extend(locations);
            }
        }
        Ok(Self { bits, ..grid })
    }

    pub(crate) fn border_cells(&self) -> impl Iterator<Item = Cell> {
        self.bits.border_cells()
    }

    pub(crate) fn row_count(&self) -> usize {
        self.bits.rows()
    }

    pub(crate) fn col_count(&self) -> usize {
        self.bits.cols()
    }

    /// Adds a row if it holds only the two frequent symbols, and returns whether it did.
    #[inline]
    pub(super) fn try_push_frequent_row(&mut self, codes: &[u8]) -> Result<bool, OutOfMemory> {
        if codes.len() > self.col_count() {
            self.bits.widen(codes.len().max(self.col_count() + self.col_count() / 4))?;
        }
        let row = ByteRow { buffer: codes, cell_count: codes.len(), delimiter: None };
        let words = self.bits.push_row()?;
        let is_packed =
            dispatch!(self.level, simd => simd::pack_row(simd, row, self.frequent, words));
        if !is_packed {
            self.bits.set_row_count(self.row_count() - 1);
        }
        Ok(is_packed)
    }

    /// Adds any row. `locate` gives the location of the cell in a column.
    pub(crate) fn push_row(
        &mut self,
        codes: &[u8],
        locate: impl Fn(usize) -> Option<Location>,
    ) -> Result<(), OutOfMemory> {
        if self.try_push_frequent_row(codes)? {
            return Ok(());
        }
        let (row_index, level) = (self.row_count(), self.level);
        let row = ByteRow { buffer: codes, cell_count: codes.len(), delimiter: None };
        let match_cells = |word_index: usize, pair: SymbolPair| dispatch!(level, simd => simd::match_cells(simd, row, word_index, pair));
        self.bits.push_row()?;
        for word_index in 0..codes.len().div_ceil(64) {
            let masks = match_cells(word_index, self.frequent);
            self.bits.row_mut(row_index)[word_index] = masks.ones;
            let mut unstored = masks.others;
            while unstored != 0 {
                let code = codes[64 * word_index + unstored.trailing_zeros() as usize];
                let cells = match_cells(word_index, [None, Some(code)]).ones;
                unstored &= !cells;
                let symbol = self.get_or_insert_symbol(code);
                let unlocated_count = 2_usize.saturating_sub(symbol.sparse_cells.len());
                let cols = set_bit_indices(cells).take(unlocated_count);
                symbol.locations.extend(cols.filter_map(|bit| locate(64 * word_index + bit)));
                symbol.sparse_cells.push_word(row_index, word_index, cells)?;
                if symbol.sparse_cells.len() >= MIN_FREQUENT_COUNT {
                    self.move_to_bitmap(code);
                }
            }
        }
        Ok(())
    }

    fn get_or_insert_symbol(&mut self, code: u8) -> &mut Symbol {
        match self.symbols.iter().position(|symbol| symbol.code == code) {
            Some(index) => &mut self.symbols[index],
            None => self.symbols.push_mut(Symbol { code, ..Symbol::default() }),
        }
    }

    /// Makes `code` one of the two frequent symbols, if one is still free.
    fn move_to_bitmap(&mut self, code: u8) {
        // If the floor is 1, the bitmap needs no inversion later.
        let preference = if matches!(code, b'0' | b'.') { [1, 0] } else { [0, 1] };
        if let Some(bit) = preference.into_iter().find(|&bit| self.frequent[bit].is_none()) {
            self.frequent[bit] = Some(code);
            let cells = std::mem::take(&mut self.get_or_insert_symbol(code).sparse_cells);
            self.bits.set_all(&cells, bit == 1);
        }
    }

    /// The number of cells of each of [`Self::symbols`].
    pub(crate) fn count_symbols(&self) -> Vec<usize> {
        let one_count = self.bits.count_ones();
        let sparse_count: usize = self.symbols.iter().map(|symbol| symbol.sparse_cells.len()).sum();
        let count = |symbol: &Symbol| match self.frequent.map(|code| code == Some(symbol.code)) {
            [true, _] => self.row_count() * self.col_count() - one_count - sparse_count,
            [_, true] => one_count,
            _ => symbol.sparse_cells.len(),
        };
        self.symbols.iter().map(count).collect()
    }

    /// The number of cells that hold `code`, unless it is one of the two frequent symbols.
    pub(crate) fn get_sparse_count(&self, code: u8) -> Option<usize> {
        let symbol = self.symbols.iter().find(|symbol| symbol.code == code);
        (!self.frequent.contains(&Some(code))).then(|| symbol.map_or(0, |it| it.sparse_cells.len()))
    }

    /// The code in `cell`. Past the last column it is the padding.
    pub(crate) fn get_code(&self, cell: Cell) -> Option<u8> {
        if self.bits.get(cell) {
            return self.frequent[1];
        }
        let sparse = self.symbols.iter().find(|symbol| symbol.sparse_cells.contains(cell));
        sparse.map(|symbol| symbol.code).or(self.frequent[0])
    }

    pub(crate) fn get_cells(&self, code: u8) -> Result<CellSet, OutOfMemory> {
        if self.frequent.contains(&Some(code)) {
            return self.build_mask(|other| other == code)?.to_cell_set();
        }
        let symbol = self.symbols.iter().find(|symbol| symbol.code == code);
        Ok(symbol.map(|symbol| symbol.sparse_cells.clone()).unwrap_or_default())
    }

    /// The cells whose code `is_selected`.
    pub(crate) fn build_mask(
        &self,
        is_selected: impl Fn(u8) -> bool,
    ) -> Result<Bitmap, OutOfMemory> {
        Ok(self.convert_to_mask(self.bits.try_clone()?, is_selected))
    }

    /// Like [`Self::build_mask`], without a copy.
    pub(super) fn into_mask(mut self, is_selected: impl Fn(u8) -> bool) -> Bitmap {
        let bits = std::mem::take(&mut self.bits);
        self.convert_to_mask(bits, is_selected)
    }

    fn convert_to_mask(&self, mut bits: Bitmap, is_selected: impl Fn(u8) -> bool) -> Bitmap {
        let [selects_zeros, selects_ones] =
            self.frequent.map(|code| code.is_some_and(&is_selected));
        if selects_zeros == selects_ones {
            (0..bits.rows()).for_each(|row| bits.row_mut(row).fill(0));
        }
        if selects_zeros {
            bits.invert();
        }
        for symbol in &self.symbols {
            bits.set_all(&symbol.sparse_cells, is_selected(symbol.code));
        }
        bits
    }

    /// The code of every cell, in row-major order.
    pub(super) fn to_codes(&self) -> Result<Vec<u8>, OutOfMemory> {
        let mut codes = allocate_zeroed(self.row_count() * self.col_count())?;
        let [zero, one] = self.frequent.map(Option::unwrap_or_default);
        for (row, row_codes) in codes.chunks_mut(self.col_count()).enumerate() {
            self.bits.unpack_row(row, row_codes, zero, one);
        }
        for symbol in &self.symbols {
            for cell in symbol.sparse_cells.iter() {
                codes[cell.row * self.col_count() + cell.col] = symbol.code;
            }
        }
        Ok(codes)
    }

    /// Keeps only the cells in `crop`, which must include every sparse cell.
    pub(crate) fn crop(&mut self, crop: &Crop) -> Result<(), OutOfMemory> {
        let Crop { rows, cols, row_step, col_step, .. } = crop.clone();
        let size = (rows.len().div_ceil(row_step), cols.len().div_ceil(col_step));
        if size == (self.row_count(), self.col_count()) && cols.start == 0 {
            return Ok(());
        }
        let mut bits = Bitmap::new(size.0, size.1)?;
        for (new_row, row) in rows.clone().step_by(row_step).enumerate() {
            copy_bits(self.bits.row(row), cols.clone(), col_step, bits.row_mut(new_row));
        }
        let to_new_cell = |cell: Cell| {
            Cell::new((cell.row - rows.start) / row_step, (cell.col - cols.start) / col_step)
        };
        for symbol in &mut self.symbols {
            symbol.sparse_cells =
                CellSet::from_sorted_cells(symbol.sparse_cells.iter().map(to_new_cell))?;
            bits.set_all(&symbol.sparse_cells, false);
        }
        self.bits = bits;
        Ok(())
    }
}

/// Copies every `step`th bit in `range` of `source` to the front of `target`. Bits past the end of
/// `source` are 0.
fn copy_bits(source: &[u64], range: Range<usize>, step: usize, target: &mut [u64]) {
    let get_word = |index: usize| source.get(index).copied().unwrap_or(0);
    let load_word = |bit: usize| {
        let shift = (bit % 64) as u32;
        get_word(bit / 64) >> shift | get_word(bit / 64 + 1).unbounded_shl(64 - shift)
    };
    for (word, first) in target.iter_mut().zip(range.clone().step_by(64 * step)) {
        let count = (range.end - first).div_ceil(step).min(64);
        let bits = match step {
            1 => load_word(first),
            2 => {
                compact_even_bits(load_word(first)) | compact_even_bits(load_word(first + 64)) << 32
            }
            _ => (0..count).map(|index| (load_word(first + index * step) & 1) << index).sum(),
        };
        *word = bits & u64::MAX >> (64 - count);
    }
}

/// Moves the 32 even bits of `word` to its lower half.
fn compact_even_bits(word: u64) -> u64 {
    let masks = [
        0x3333_3333_3333_3333,
        0x0f0f_0f0f_0f0f_0f0f,
        0x00ff_00ff_00ff_00ff,
        0x0000_ffff_0000_ffff,
        0xffff_ffff,
    ];
    let even_bits = word & 0x5555_5555_5555_5555;
    (0..).zip(masks).fold(even_bits, |bits, (round, mask)| (bits | bits >> (1 << round)) & mask)
}
