//! Collects rows into a [`SymbolGrid`], and checks their width and the size limits.

use super::context::ReadContext;
use super::layout::Layout;
use super::parallel_rows::ParallelRowReader;
use super::splitter::Splitter;
use super::symbol_grid::SymbolGrid;
use super::symbol_table::{NUMERIC_WEIGHT, OTHER_OPEN, OTHER_WALL, SymbolTable};
use super::weights::WeightRows;
use crate::maze::{Bitmap, Cell, CellSet, OutOfMemory};
use crate::parse::{Delimiter, Error, ErrorKind, Line, LineReader, Location, Options};

/// A grid of blank-padded rows may yet shrink by these factors: rows, then columns.
const MAX_CROP_STEPS: (usize, usize) = (2, 4);

/// The rows of one grid, as they were written.
pub(crate) struct TextGrid {
    pub(crate) symbols: SymbolGrid,
    pub(crate) table: SymbolTable,
    pub(crate) layout: Layout,
    /// If rows may be short, the number of cells that each one had before padding.
    pub(crate) row_widths: Vec<usize>,
    /// Whether `symbols` are the tiles of a maze of rooms.
    pub(crate) has_rooms: bool,
    pub(super) weight_rows: Option<WeightRows>,
}

impl TextGrid {
    /// A maze of rooms with the open `tiles`, and with `symbols` on some of them.
    pub(crate) fn from_rooms(
        tiles: Bitmap,
        symbols: impl Iterator<Item = (String, CellSet, Vec<Location>)>,
        options: &Options,
    ) -> Result<Self, Error> {
        let (mut table, mut coded) = (SymbolTable::new(options)?, Vec::new());
        for (name, cells, locations) in symbols {
            coded.push((
                table.intern(&name).map_err(|kind| kind.at(locations.first().cloned()))?,
                cells,
                locations,
            ));
        }
        let symbols = SymbolGrid::from_bits(tiles, [OTHER_WALL, OTHER_OPEN], coded)?;
        let layout = Layout::new(Delimiter::None, options);
        Ok(Self {
            symbols,
            table,
            layout,
            row_widths: Vec::new(),
            has_rooms: true,
            weight_rows: None,
        })
    }

    fn tile_to_cell(&self, tile: Cell) -> Cell {
        let to_room = |index: usize| index.saturating_sub(1) / 2;
        if self.has_rooms { Cell::new(to_room(tile.row), to_room(tile.col)) } else { tile }
    }

    /// The cells, or the rooms, that hold `code`.
    pub(crate) fn get_cells(&self, code: u8) -> Result<CellSet, OutOfMemory> {
        let tiles = self.symbols.get_cells(code)?;
        if self.has_rooms {
            CellSet::from_cells(tiles.iter().map(|tile| self.tile_to_cell(tile)).collect())
        } else {
            Ok(tiles)
        }
    }
}

pub(crate) struct GridBuilder<'a> {
    options: &'a Options,
    splitter: Splitter,
    symbols: SymbolGrid,
    /// The number of cells in every row or, if rows may be short, in the longest. 0 until known.
    width: usize,
    row_widths: Vec<usize>,
    weight_rows: Option<WeightRows>,
    /// The first invalid row. Reading continues, so that later mazes in the input are not lost.
    first_error: Option<Error>,
    parallel_reader: ParallelRowReader,
}

impl<'a> GridBuilder<'a> {
    /// `width` is the number of cells in a row, or `None` to take it from the first row.
    pub(crate) fn new(layout: Layout, width: Option<usize>, context: &ReadContext<'a>) -> Self {
        let ReadContext { options, ref table, level, .. } = *context;
        Self {
            options,
            splitter: Splitter::new(layout, table.clone(), level),
            symbols: SymbolGrid::new(layout.has_blank_cells.then_some(b' '), level),
            width: layout.column_count.or(width.filter(|_| !layout.has_blank_cells)).unwrap_or(0),
            row_widths: Vec::new(),
            weight_rows: options.numeric_weights.then(|| WeightRows::new(table)),
            first_error: None,
            parallel_reader: ParallelRowReader::new(level),
        }
    }

    pub(crate) fn symbols(&self) -> &SymbolGrid {
        &self.symbols
    }

    pub(crate) fn table(&self) -> &SymbolTable {
        &self.splitter.table
    }

    fn is_padded(&self) -> bool {
        self.splitter.layout.has_blank_cells
    }

    /// Adds `line` if it is certainly a row, and returns whether it did. Such a line has the width
    /// of a row and only symbols that earlier rows have.
    #[inline]
    pub(crate) fn try_push_row(&mut self, line: Line<'_>) -> Result<bool, Error> {
        let Ok(cell_count) = self.splitter.split(line) else { return Ok(false) };
        let codes = &self.splitter.codes[..cell_count];
        let fits = match self.is_padded() {
            true => codes.iter().any(|&code| code != b' '),
            false => cell_count == self.width && cell_count > 0,
        };
        if !fits || self.symbols.row_count() == 0 {
            return Ok(false);
        }
        if self.weight_rows.is_none() && self.symbols.try_push_frequent_row(codes)? {
            return self.finish_row(cell_count, line).map(|()| true);
        }
        let mut is_known = [false; 256];
        self.symbols.symbols.iter().for_each(|symbol| is_known[usize::from(symbol.code)] = true);
        if self.weight_rows.is_some() {
            (b'0'..=b'9')
                .chain([NUMERIC_WEIGHT])
                .for_each(|code| is_known[usize::from(code)] = true);
        }
        // A short line may be a size or a title, and a long one is a row whatever follows.
        let is_row = cell_count >= self.width.max(3)
            && codes.iter().take(256).all(|&code| is_known[usize::from(code)]);
        if is_row {
            self.store_row(cell_count, line)?;
        }
        Ok(is_row)
    }

    /// Adds `line` as a row. If it is invalid, [`Self::finish`] returns the error.
    pub(crate) fn push_row(&mut self, line: Line<'_>) -> Result<(), Error> {
        match self.splitter.split(line) {
            Ok(cell_count) => self.store_row(cell_count, line),
            Err(error) if error.kind().is_fatal() => Err(error),
            Err(error) => {
                self.reject(error);
                Ok(())
            }
        }
    }

    /// Makes [`Self::finish`] return `error`, unless an earlier row is invalid.
    pub(crate) fn reject(&mut self, error: Error) {
        self.first_error.get_or_insert(error);
    }

    /// Adds a line without symbols, which is a row if blanks are cells.
    pub(crate) fn push_blank_line(&mut self, line: Line<'_>) -> Result<(), Error> {
        if self.is_padded() && self.weight_rows.is_none() {
            let cell_count = self.splitter.split(line).unwrap_or(0);
            self.symbols.try_push_frequent_row(&[])?;
            self.row_widths.try_reserve(1)?;
            self.row_widths.push(cell_count);
        }
        Ok(())
    }

    fn store_row(&mut self, mut cell_count: usize, line: Line<'_>) -> Result<(), Error> {
        let layout = self.splitter.layout;
        if self.width == 0 {
            self.width = cell_count;
        }
        let must_fit = !self.is_padded() || self.weight_rows.is_some();
        if must_fit && cell_count != self.width {
            let kind = ErrorKind::UnequalRow { found: cell_count, expected: self.width };
            self.first_error.get_or_insert_with(|| kind.at(layout.locate_cell(line, self.width)));
            cell_count = cell_count.min(self.width);
        }
        self.check_size(self.symbols.row_count() + 1, cell_count.max(self.width), line)?;
        let codes = &mut self.splitter.codes[..cell_count];
        if let Some(weight_rows) = &mut self.weight_rows {
            weight_rows.push_row(codes, &self.splitter.weights)?;
        }
        self.symbols.push_row(codes, |col| Some(layout.locate_cell(line, col)))?;
        self.finish_row(cell_count, line)
    }

    #[inline]
    fn finish_row(&mut self, cell_count: usize, line: Line<'_>) -> Result<(), Error> {
        if self.is_padded() {
            self.width = self.width.max(cell_count);
            self.row_widths.try_reserve(1)?;
            self.row_widths.push(cell_count);
        }
        self.check_size(self.symbols.row_count(), self.width, line)
    }

    #[inline]
    fn check_size(&self, row_count: usize, col_count: usize, line: Line<'_>) -> Result<(), Error> {
        let (row_step, col_step) = if self.is_padded() { MAX_CROP_STEPS } else { (1, 1) };
        let checked = self.options.check_size(row_count / row_step, col_count / col_step);
        checked.map_err(|kind| kind.at(Location::from_line(line)))
    }

    /// After a row from `lines`, adds the rows that follow it if they can be read on all cores.
    #[inline]
    pub(crate) fn push_parallel_rows(&mut self, lines: &mut LineReader<'_>) -> Result<(), Error> {
        if self.weight_rows.is_none() {
            let width = self.row_widths.last().copied().unwrap_or(self.width);
            let layout = self.splitter.layout;
            self.parallel_reader.advance(lines, &mut self.symbols, layout, width, self.options)?;
            if self.is_padded() {
                self.row_widths.resize(self.symbols.row_count(), width);
            }
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<TextGrid, Error> {
        if let Some(error) = self.first_error {
            return Err(error);
        }
        self.symbols.bits.discard_reserved_rows();
        if self.symbols.row_count() == 0 || self.width == 0 {
            return Err(ErrorKind::Empty.into());
        }
        let Self { symbols, splitter, row_widths, weight_rows, .. } = self;
        Ok(TextGrid {
            symbols,
            table: splitter.table,
            layout: splitter.layout,
            row_widths,
            has_rooms: false,
            weight_rows,
        })
    }
}
