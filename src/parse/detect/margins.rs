//! Tells the cells of a grid from margins and spacing, and finds cells that are drawn twice.
//!
//! ```text
//! ··#·#·#     Where blanks are floor, blank columns are spacing if they are every second one,
//!             and margin outside an outer wall.
//! ··#···#     If every second line is empty, that is double spacing.
//! ```

use crate::maze::{Bitmap, Cell, gcd, set_bit_indices};
use crate::parse::conventions::{get_likely_role, is_never_a_marker};
use crate::parse::grid::{Crop, TextGrid};
use crate::parse::{Delimiter, Error, ErrorKind, Location, Options, Role};

/// The most characters from one cell to the next.
const MAX_COLUMN_STEP: usize = 4;

#[derive(Clone, Copy)]
enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

/// Returns the part of `text_grid` that holds the maze. Its first row is on `first_line`.
pub(super) fn detect_crop(
    text_grid: &TextGrid,
    first_line: usize,
    options: &Options,
) -> Result<Crop, Error> {
    let TextGrid { symbols, layout, .. } = text_grid;
    let mut crop = Crop {
        rows: 0..symbols.row_count(),
        cols: 0..symbols.col_count(),
        row_step: 1,
        col_step: 1,
        is_repeated: false,
    };
    if options.numeric_weights {
        return Ok(crop);
    }
    let may_infer_width =
        !options.strict && options.get_specified_delimiter().is_none() && layout.cell_width == 1;
    if layout.has_blank_cells {
        let symbol_cells = symbols.build_mask(|code| code != b' ')?;
        crop = Margins::new(text_grid, &symbol_cells, may_infer_width, options)?
            .find_crop(first_line)?;
    }
    if may_infer_width && crop.col_step == 1 && layout.delimiter == Delimiter::None {
        crop.col_step = find_repeated_width(text_grid, &crop)?;
        crop.is_repeated = crop.col_step > 1;
    }
    Ok(crop)
}

/// Returns 2 or 3 if every wall is that many characters wide but the outer wall is one line high,
/// as in `##  ##`, and otherwise 1.
fn find_repeated_width(text_grid: &TextGrid, crop: &Crop) -> Result<usize, Error> {
    let TextGrid { symbols, table, .. } = text_grid;
    let (rows, cols) = (|| crop.rows.clone().step_by(crop.row_step), &crop.cols);
    let corner = symbols.get_code(Cell::new(crop.rows.start, cols.start));
    let is_wall = |row: usize, col: usize| symbols.get_code(Cell::new(row, col)) == corner;
    let has_thick_side = |width: usize| {
        let is_uniform = |row: usize| {
            (1..width).all(|offset| is_wall(row, cols.start + offset) == is_wall(row, cols.start))
        };
        let open_count = || rows().filter(|&row| !is_wall(row, cols.start)).count();
        cols.len().is_multiple_of(width)
            && cols.len() >= 4 * width
            && rows().all(is_uniform)
            && open_count() <= 2
    };
    let is_likely_wall =
        |code: u8| get_likely_role(&table.get_name(code), table) == Some(Role::Wall);
    if rows().count() < 5 || !corner.is_some_and(is_likely_wall) {
        return Ok(1);
    }
    for width in [3, 2].into_iter().filter(|&width| has_thick_side(width)) {
        let walls = symbols.build_mask(|code| Some(code) == corner)?;
        let is_aligned = |col: usize| (col - cols.start).is_multiple_of(width);
        let is_repeated = |row: usize| {
            walls.runs_in_row(row).all(|run| is_aligned(run.start) && is_aligned(run.end))
        };
        // If the rows are repeated too, the maze is enlarged, and each character remains a cell.
        let is_enlarged = walls.row(crop.rows.start) == walls.row(crop.rows.start + crop.row_step);
        let has_top_wall = 4 * walls.columns_in_row(crop.rows.start).count() >= 3 * cols.len();
        if has_top_wall && !is_enlarged && rows().all(is_repeated) {
            return Ok(width);
        }
    }
    Ok(1)
}

/// The blank space around the symbols of a grid.
struct Margins<'a> {
    text_grid: &'a TextGrid,
    options: &'a Options,
    /// The rows that hold a symbol.
    symbol_rows: Vec<usize>,
    /// The smallest crop that holds every symbol.
    bounds: Crop,
}

impl<'a> Margins<'a> {
    fn new(
        text_grid: &'a TextGrid,
        symbol_cells: &Bitmap,
        may_infer_width: bool,
        options: &'a Options,
    ) -> Result<Self, Error> {
        let TextGrid { layout, row_widths, .. } = text_grid;
        let has_symbol = |row: usize| symbol_cells.row(row).iter().any(|&word| word != 0);
        let is_row = |&row: &usize| has_symbol(row) || layout.is_enclosed && row_widths[row] > 0;
        let symbol_rows: Vec<usize> = (0..symbol_cells.rows()).filter(is_row).collect();
        let (Some(&top), Some(&bottom)) = (symbol_rows.first(), symbol_rows.last()) else {
            return Err(ErrorKind::Empty.into());
        };
        let mut column_words = vec![0; symbol_cells.stride()];
        for &row in &symbol_rows {
            column_words
                .iter_mut()
                .zip(symbol_cells.row(row))
                .for_each(|(union, word)| *union |= word);
        }
        let words = column_words.iter().enumerate();
        let symbol_cols: Vec<usize> = words
            .flat_map(|(index, &word)| set_bit_indices(word).map(move |bit| 64 * index + bit))
            .collect();
        let widths = || symbol_rows.iter().map(|&row| row_widths[row]);
        let cols = match (symbol_cols.first(), symbol_cols.last()) {
            (Some(&left), Some(&right)) if !layout.is_enclosed => left..right + 1,
            _ => 0..widths().max().unwrap_or(0),
        };

        let spacing = symbol_cols
            .iter()
            .chain([&(cols.end - 1)])
            .fold(0, |spacing, col| gcd(spacing, col - cols.start));
        // Fewer than four symbols in a row may be evenly spaced by chance.
        let has_four_symbols =
            || symbol_rows.iter().any(|&row| symbol_cells.columns_in_row(row).nth(3).is_some());
        let is_trimmed_pair =
            spacing == 2 && !layout.is_enclosed && widths().min() <= Some(cols.end + 1);
        let is_spaced = may_infer_width
            && layout.delimiter == Delimiter::None
            && !text_grid.table.is_specified(' ')
            && (2..=MAX_COLUMN_STEP).contains(&spacing)
            && (is_trimmed_pair || has_four_symbols());
        let is_double_spaced = symbol_rows.iter().all(|row| (row - top).is_multiple_of(2))
            && (top + 1..bottom).step_by(2).all(|row| row_widths[row] < cols.end);
        let row_step = if is_double_spaced && bottom > top { 2 } else { 1 };
        let bounds = Crop {
            rows: top..bottom + 1,
            cols,
            row_step,
            col_step: if is_spaced { spacing } else { 1 },
            is_repeated: false,
        };
        Ok(Self { text_grid, options, symbol_rows, bounds })
    }

    /// Extends the bounds by the blank rows and columns that are floor and not margin.
    fn find_crop(&self, first_line: usize) -> Result<Crop, Error> {
        let (options, bounds, widths) = (self.options, &self.bounds, &self.text_grid.row_widths);
        let is_drawn = |&row: &usize| widths[row] > 0;
        let above: Vec<usize> = (0..bounds.rows.start).rev().take_while(is_drawn).collect();
        let below: Vec<usize> = (bounds.rows.end..widths.len()).take_while(is_drawn).collect();
        let longest_row = self.symbol_rows.iter().copied().max_by_key(|&row| widths[row]);
        let longest_row = longest_row.filter(|&row| widths[row] > bounds.cols.end);
        let has_blank_space = !above.is_empty()
            || !below.is_empty()
            || bounds.cols.start > 0
            || longest_row.is_some();
        let is_specified = self.text_grid.table.is_specified(' ');
        let has_outer_wall = has_blank_space && !options.strict && self.has_outer_wall(true);

        // Blank space that spans the grid is floor. A `partial` line is an error where it matters.
        let count_floor = |spanning_count: usize, partial: Option<usize>, side: Side| match partial
        {
            _ if has_outer_wall => Ok(0),
            Some(row)
                if spanning_count == 0 && !self.has_outer_wall(false) && self.is_divided(side) =>
            {
                Err(ErrorKind::AmbiguousMargin.at(Location::blank(first_line + row, widths[row])))
            }
            _ => Ok(spanning_count),
        };
        let count_floor_rows = |rows: &[usize], is_fixed: bool, side: Side| {
            let spanning = rows.iter().take_while(|&&row| widths[row] >= bounds.cols.end);
            match bounds.row_step {
                2 => Ok(0),
                _ if is_specified || is_fixed => Ok(rows.len()),
                _ => count_floor(spanning.count(), rows.first().copied(), side),
            }
        };
        let top =
            bounds.rows.start - count_floor_rows(&above, options.skip_lines.is_some(), Side::Top)?;
        let bottom = bounds.rows.end
            + count_floor_rows(&below, options.skip_footer.is_some(), Side::Bottom)?;

        let step = bounds.col_step;
        let left = match options.skip_columns {
            Some(_) => bounds.cols.start % step,
            None => {
                bounds.cols.start - step * count_floor(bounds.cols.start / step, None, Side::Left)?
            }
        };
        let shortest_width = self.symbol_rows.iter().map(|&row| widths[row]).min().unwrap_or(0);
        let floor_end =
            longest_row.filter(|_| is_specified).map_or(shortest_width, |row| widths[row]);
        let right = match options.column_count {
            Some(count) => count.get(),
            None => {
                let spanning_count = floor_end.saturating_sub(bounds.cols.end) / step;
                bounds.cols.end
                    + step
                        * count_floor(
                            spanning_count,
                            longest_row.filter(|_| step == 1),
                            Side::Right,
                        )?
            }
        };
        Ok(Crop { rows: top..bottom, cols: left..right, ..bounds.clone() })
    }

    /// For each cell on `side` of the bounds, whether it is blank or, optionally, a likely marker.
    fn list_open_cells(&self, side: Side, includes_markers: bool) -> Vec<bool> {
        let (TextGrid { symbols, table, .. }, Crop { rows, cols, row_step, col_step, .. }) =
            (self.text_grid, &self.bounds);
        let is_marker = |code: u8| {
            let name = table.get_name(code);
            get_likely_role(&name, table).is_some_and(Role::is_marker)
                || symbols.get_sparse_count(code) == Some(1) && !is_never_a_marker(&name)
        };
        let codes = symbols.symbols.iter().map(|symbol| symbol.code);
        let open_codes: Vec<u8> =
            codes.filter(|&code| code == b' ' || includes_markers && is_marker(code)).collect();
        let is_open = |row: usize, col: usize| {
            symbols.get_code(Cell::new(row, col)).is_some_and(|code| open_codes.contains(&code))
        };
        let list_row =
            |row: usize| cols.clone().step_by(*col_step).map(|col| is_open(row, col)).collect();
        let list_col =
            |col: usize| rows.clone().step_by(*row_step).map(|row| is_open(row, col)).collect();
        match side {
            Side::Top => list_row(rows.start),
            Side::Bottom => list_row(rows.end - 1),
            Side::Left => list_col(cols.start),
            Side::Right => list_col(cols.end - 1),
        }
    }

    /// Returns true if each side is over two cells long and at most half open, and all four
    /// together are at most a quarter open.
    fn has_outer_wall(&self, are_markers_open: bool) -> bool {
        let sides = [Side::Top, Side::Bottom, Side::Left, Side::Right]
            .map(|side| self.list_open_cells(side, are_markers_open));
        let count_open = |cells: &Vec<bool>| cells.iter().filter(|&&is_open| is_open).count();
        sides.iter().all(|cells| cells.len() > 2 && 2 * count_open(cells) <= cells.len())
            && 4 * sides.iter().map(count_open).sum::<usize>() <= sides.iter().map(Vec::len).sum()
    }

    /// Returns true if a wall divides the open cells of `side`, so that floor beside it would be
    /// a way around that wall.
    fn is_divided(&self, side: Side) -> bool {
        self.list_open_cells(side, true)
            .chunk_by(|first, second| first == second)
            .filter(|run| run[0])
            .count()
            > 1
    }
}
