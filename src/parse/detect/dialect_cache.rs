//! Reuses the last interpretation for the next maze, wherever detection would give the same result.
//!
//! That is so for a block of equal lines in the last [`Dialect`] that has its own markers. The first
//! dialect to be tried is that of laby.txt.

use fearless_simd::Level;

use super::histogram::Histogram;
use crate::maze::{Bitmap, Cell, Grid};
use crate::parse::formats::laby::{self, CellMatrix, Dialect, LABY};
use crate::parse::grid::{Layout, MINUS_ONE};
use crate::parse::simd::{remove_blanks, reserve_output};
use crate::parse::{Delimiter, Format, Options, ParsedGrid, Role};

/// In a narrower grid, a row may be a size line.
const MIN_COLUMN_COUNT: usize = 3;
/// No cell holds this, so a dialect without markers has it as its markers.
const NO_SYMBOL: u8 = 0xff;
const MAX_EMPTY_LINES: usize = 100;

#[derive(Debug)]
pub(super) struct DialectCache {
    dialect: Dialect,
    /// The options `walls` and `opens` under which `dialect` was detected.
    specified_symbols: [Vec<String>; 2],
    level: Level,
    buffer: Vec<u8>,
}

/// A maze at the front of a text.
pub(super) struct DialectMaze {
    matrix: CellMatrix,
    /// The number of empty lines before its first row.
    pub(super) leading_line_count: usize,
    /// The number of bytes through its last row.
    pub(super) byte_count: usize,
}

impl DialectMaze {
    pub(super) fn line_count(&self) -> usize {
        self.leading_line_count + self.matrix.open.rows()
    }

    pub(super) fn into_parsed_grid(self, dialect: Dialect) -> ParsedGrid {
        to_parsed_grid(self.matrix, dialect)
    }
}

#[inline]
fn to_parsed_grid(CellMatrix { open, starts, goals }: CellMatrix, dialect: Dialect) -> ParsedGrid {
    let mut parsed = ParsedGrid::new(Grid::from_cells(open));
    (parsed.hints.starts, parsed.hints.goals) = (starts, goals);
    parsed.is_zero_one = (dialect.wall, dialect.open) == (b'1', b'0');
    parsed
}

impl DialectCache {
    pub(super) fn new(level: Level) -> Self {
        Self { dialect: LABY, specified_symbols: Default::default(), level, buffer: Vec::new() }
    }

    pub(super) fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Returns true if `options` ask for nothing that the last dialect leaves out.
    #[inline]
    pub(super) fn supports(&self, options: &Options) -> bool {
        let [walls, opens] = &self.specified_symbols;
        options.allows_dialect_reuse() && options.walls == *walls && options.opens == *opens
    }

    /// Makes a detected interpretation the one to try first, if a [`Dialect`] can express it.
    pub(super) fn learn(&mut self, layout: Layout, histogram: &Histogram, options: &Options) {
        let find_symbol = |role: Role| {
            let mut entries = histogram.iter_role(role);
            let code = entries.next().map_or(role.is_marker().then_some(NO_SYMBOL), |entry| {
                let is_conventional = entry.conventional_role == Some(role);
                (entry.code.is_ascii() && (is_conventional || !role.is_marker()))
                    .then_some(entry.code)
            });
            code.filter(|_| entries.next().is_none())
        };
        let delimiter = match layout.delimiter {
            Delimiter::None => Some(None),
            Delimiter::Whitespace => Some(Some(b' ')),
            Delimiter::Char(delimiter) => {
                u8::try_from(delimiter).ok().filter(u8::is_ascii).map(Some)
            }
        };
        if let Some(delimiter) = delimiter.filter(|_| {
            options.allows_dialect_reuse() && histogram.iter_unassigned().next().is_none()
        }) && let [Some(open), Some(wall), Some(start), Some(goal)] =
            [Role::Open, Role::Wall, Role::Start, Role::Goal].map(find_symbol)
        {
            self.dialect = Dialect { delimiter, open, wall, start, goal };
            self.specified_symbols = [options.walls.clone(), options.opens.clone()];
        }
    }

    /// Reads a maze that an empty line follows, or the end of a text that `is_complete`.
    #[inline]
    pub(super) fn read_block(
        &self,
        text: &[u8],
        is_complete: bool,
        options: &Options,
    ) -> Option<DialectMaze> {
        let (leading_line_count, start) = skip_empty_lines(text);
        let text = &text[start..];
        let line_stride = memchr::memchr(b'\n', text).map_or(text.len(), |newline| newline + 1);
        let row_length = text[..line_stride].trim_ascii_end().len();
        let suffix = &text[row_length..line_stride];
        let has_blank_suffix = suffix.iter().any(|byte| !b"\r\n".contains(byte));
        let (mut row_count, mut end) = (0, 0);
        while text.get(end).is_some_and(|&first| first > b' ') {
            let ending = text.get(end + row_length..)?;
            if !(ending.iter().take(suffix.len()).eq(suffix) || ending.is_empty() && is_complete) {
                return None;
            }
            (row_count, end) = (row_count + 1, end + line_stride);
        }
        let rest = text.get(end..).unwrap_or_default();
        let is_terminated =
            matches!(rest, [b'\n', ..] | [b'\r', b'\n', ..]) || rest.is_empty() && is_complete;
        if !is_terminated
            || row_count < 2
            || options.format.is_some_and(|format| format != Format::Grid)
            || has_blank_suffix && self.dialect.open == b' '
        {
            return None;
        }
        let matrix = self.read_rows(text, row_count, row_length, line_stride, options)?;
        let is_marked = matrix.starts.len() == 1 && !matrix.goals.is_empty();
        is_marked.then(|| DialectMaze {
            matrix,
            leading_line_count,
            byte_count: start + end.min(text.len()),
        })
    }

    /// Reads a JSON array of equal strings, or of equal arrays of digits.
    #[inline]
    pub(super) fn read_array(&mut self, value: &[u8], options: &Options) -> Option<ParsedGrid> {
        let mut buffer = std::mem::take(&mut self.buffer);
        let matrix = match (value, self.dialect.delimiter) {
            ([b'[', b'"', rows @ .., b'"', b']'], None) => {
                self.read_array_rows(&value[2..], rows.len(), b'"', options)
            }
            ([b'[', b'[', .., b']', b']'], Some(b',')) => {
                let output = reserve_output(&mut buffer, value.len());
                let (length, _) = remove_blanks(self.level, value, MINUS_ONE, output);
                self.read_array_rows(&output[2..], length - 4, b']', options)
            }
            _ => None,
        };
        self.buffer = buffer;
        let matrix = matrix?;
        let has_positions = [&options.starts, &options.goals]
            .iter()
            .all(|all| all.iter().any(|it| it.position().is_some()));
        let is_resolved = match (matrix.starts.len(), matrix.goals.len()) {
            (0, 0) => has_positions,
            (start_count, goal_count) => start_count == 1 && goal_count > 0,
        };
        is_resolved.then(|| to_parsed_grid(matrix, self.dialect))
    }

    /// `text[..length]` are rows with the same separator between each two, as in `#S","#E`.
    #[inline]
    fn read_array_rows(
        &self,
        text: &[u8],
        length: usize,
        closer: u8,
        options: &Options,
    ) -> Option<CellMatrix> {
        let row_length = memchr::memchr(closer, &text[..length])?;
        let separators: [&[u8]; 3] = [b"\",\"", b"\", \"", b"],["];
        let separator =
            separators.into_iter().find(|separator| text[row_length..].starts_with(separator))?;
        let row_stride = row_length + separator.len();
        let row_count = (length + separator.len()) / row_stride;
        let is_separated = |row: usize| {
            text[row * row_stride - separator.len()..row * row_stride].iter().eq(separator)
        };
        if row_count * row_stride != length + separator.len() || !(1..row_count).all(is_separated) {
            return None;
        }
        self.read_rows(text, row_count, row_length, row_stride, options)
    }

    #[inline]
    fn read_rows(
        &self,
        text: &[u8],
        row_count: usize,
        row_length: usize,
        row_stride: usize,
        options: &Options,
    ) -> Option<CellMatrix> {
        let dialect = self.dialect;
        let col_count = match dialect.delimiter {
            Some(_) => (row_length % 2 == 1).then_some(row_length.div_ceil(2))?,
            None => row_length,
        };
        if col_count < MIN_COLUMN_COUNT || options.check_size(row_count, col_count).is_err() {
            return None;
        }
        let matrix =
            laby::read_grid(text, (row_count, col_count), row_stride, dialect, self.level)?;
        let open = &matrix.open;
        // Each cell of the first two columns is drawn twice in a grid that needs a cell width.
        let has_single_width = dialect.delimiter.is_some()
            || (0..row_count).any(|row| matches!(open.row(row)[0] & 3, 1 | 2));
        // Detection may take another symbol for the wall, or blanks for margin, without an outer wall.
        let is_certain = dialect.open == b'.'
            || dialect.start == b'5' && dialect.open == b'0'
            || !options.starts.is_empty() && dialect.open != b' ';
        (has_single_width && (is_certain || is_closed(open))).then_some(matrix)
    }
}

/// Returns the number of empty lines at the front of `text`, and their length.
#[inline]
pub(super) fn skip_empty_lines(text: &[u8]) -> (usize, usize) {
    let (mut line_count, mut length) = (0, 0);
    while line_count < MAX_EMPTY_LINES {
        length += match text[length..] {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            _ => break,
        };
        line_count += 1;
    }
    (line_count, length)
}

/// Returns true if every cell on the border is a wall.
fn is_closed(open: &Bitmap) -> bool {
    let is_solid = |row: usize| open.row(row).iter().all(|&word| word == 0);
    let has_side_walls =
        |row: usize| !open.get(Cell::new(row, 0)) && !open.get(Cell::new(row, open.cols() - 1));
    is_solid(0) && is_solid(open.rows() - 1) && (0..open.rows()).all(has_side_walls)
}
