//! Chooses how the cells of a row are written, from a sample of the rows.
//!
//! Each delimiter is a candidate. It survives if it splits most of the sample into fields that can
//! be cells. If none survives, each character is a cell.

use crate::parse::conventions::get_likely_role;
use crate::parse::grid::ReadContext;
use crate::parse::grid::{Layout, SymbolTable, parse_number, strip_enclosure};
use crate::parse::preview::{LineKind, LinePreview, MAX_HEADER_INTEGERS, has_word};
use crate::parse::{Delimiter, Role, conventions};

/// If several survive, the earlier one contains the later in its fields, as in `1,0; 0,0`.
const DELIMITERS: [Delimiter; 6] = [
    Delimiter::Char(';'),
    Delimiter::Char(','),
    Delimiter::Char('|'),
    Delimiter::Char(':'),
    Delimiter::Char('\t'),
    Delimiter::Whitespace,
];

/// The lines that are certainly rows of the first maze.
pub(super) struct Sample<'a> {
    /// The most typical row.
    pub(super) model: &'a LinePreview,
    pub(super) rows: Vec<&'a LinePreview>,
}

impl<'a> Sample<'a> {
    /// Returns `None` if no line of `previews` can be a row.
    pub(super) fn select(previews: &'a [LinePreview], table: &SymbolTable) -> Option<Self> {
        let mut rows = take_first_block(previews);
        let model = *rows.iter().max_by_key(|line| {
            let similar = || rows.iter().filter(|other| have_similar_shape(line, other));
            let field_count: usize = similar().map(|other| other.field_count).sum();
            let byte_count: usize = similar().map(|other| other.length).sum();
            let is_mixed = line.kind == LineKind::Mixed;
            let cannot_be_header = is_mixed || field_count > MAX_HEADER_INTEGERS;
            (
                cannot_be_header,
                similar().count() > 1,
                byte_count,
                is_mixed,
                !line.integers().is_empty(),
            )
        })?;
        // A size or a line of dashes may be as long as the rows.
        let is_expected = |&(symbol, _): &(char, usize)| {
            model.has_symbol(symbol) || conventions::is_wall_or_floor(symbol, table)
        };
        rows.retain(|line| match line.kind {
            LineKind::Mixed if !line.has_many_unknown_symbols(table) => true,
            _ if !have_similar_shape(model, line) => false,
            LineKind::Mixed => true,
            _ => {
                let integer_count = model.integers().len().max(1);
                (line.integers().len(), line.length) == (integer_count, model.length)
                    || line.symbols.iter().all(is_expected)
            }
        });
        Some(Self { model, rows })
    }
}

/// Returns true if two lines agree in two of these: their length, their field count, and a symbol.
fn have_similar_shape(first: &LinePreview, second: &LinePreview) -> bool {
    let are_long =
        !(first.is_complete() && second.is_complete()) && first.length.min(second.length) > 256;
    let same_length = are_long || first.char_count == second.char_count;
    let same_field_count = first.field_count == second.field_count;
    let share_symbol = || first.symbols.iter().any(|&(symbol, _)| second.has_symbol(symbol));
    same_length && (same_field_count || share_symbol())
        || same_field_count && first.field_count > 1 && share_symbol()
}

/// The lines other than blanks and text, up to the end of the first run of rows.
fn take_first_block(previews: &[LinePreview]) -> Vec<&LinePreview> {
    let (mut block, mut run_length, mut has_rows) = (Vec::<&LinePreview>::new(), 0, false);
    for line in previews {
        let resembles_last = !line.is_blank_or_text()
            && block.last().is_some_and(|last| have_similar_shape(line, last));
        let continues_run = line.kind == LineKind::Mixed || resembles_last;
        // After one row only a size ends the block, since the rows may be double-spaced.
        if has_rows && !continues_run && (run_length > 1 || matches!(line.integers().len(), 1 | 2))
        {
            break;
        }
        run_length = if resembles_last || continues_run && has_rows {
            run_length + 1
        } else {
            usize::from(!line.is_blank_or_text())
        };
        // A run of short lines may be a count, a size and two endpoints.
        let min_run_length = match line.field_count {
            3.. => 2,
            1 if line.length > 2 => 3,
            _ => 4,
        };
        has_rows |= line.kind == LineKind::Mixed || run_length >= min_run_length;
        block.extend((!line.is_blank_or_text()).then_some(line));
    }
    block
}

/// Returns the layout of `rows`, with whatever the options state of it.
pub(super) fn detect_layout(rows: &[&LinePreview], context: &ReadContext<'_>) -> Layout {
    let ReadContext { options, table, .. } = context;
    let is_enclosed = rows.iter().all(|row| strip_enclosure(&row.text).is_some());
    if rows.iter().all(|row| has_bracketed_cells(&row.text))
        && options.get_specified_delimiter().is_none()
    {
        return Layout { cell_width: 3, ..Layout::new(Delimiter::None, options) };
    }
    let evidence = Evidence::new(rows, table);
    let mut candidates = DELIMITERS.into_iter().map(|delimiter| Layout::new(delimiter, options));
    let survivor = candidates.find(|&layout| evidence.supports(layout));
    let mut layout = survivor.unwrap_or_else(|| Layout::new(Delimiter::None, options));
    layout.is_enclosed = is_enclosed;
    if !options.strict && !options.numeric_weights {
        layout.has_blank_cells |= evidence.has_blank_cells(layout);
    }
    if layout.has_blank_cells
        && layout.delimiter == Delimiter::None
        && options.skip_columns.is_none()
    {
        layout.skip_columns = rows.first().map_or(0, |row| count_leading_tabs(row.text.as_bytes()));
    }
    layout
}

pub(super) fn count_leading_tabs(line: &[u8]) -> usize {
    line.iter().take_while(|&&byte| byte == b'\t').count()
}

/// Returns true for a row such as `[S][0][1]`.
pub(super) fn has_bracketed_cells(text: &str) -> bool {
    let (cells, rest) = text.trim_end().as_bytes().as_chunks::<3>();
    cells.len() > 1 && rest.is_empty() && cells.iter().all(|cell| matches!(cell, [b'[', _, b']']))
}

/// What the sampled rows show, whatever their delimiter.
struct Evidence<'a> {
    rows: &'a [&'a LinePreview],
    table: &'a SymbolTable,
    is_numeric: bool,
    /// Whether some symbol is the floor, so that blanks need not be.
    has_floor: bool,
}

impl<'a> Evidence<'a> {
    fn new(rows: &'a [&'a LinePreview], table: &'a SymbolTable) -> Self {
        let mut counts = std::collections::BTreeMap::<char, usize>::new();
        for &(symbol, count) in rows.iter().flat_map(|row| &row.symbols) {
            *counts.entry(symbol).or_default() += count;
        }
        counts.retain(|&symbol, _| !"|:".contains(symbol) || table.is_specified(symbol));
        let get_role = |symbol: char| match symbol {
            // Among Pac-Man's walls, dots may be goals.
            '.' if counts.contains_key(&'%') && !table.is_specified('.') => Some(Role::Goal),
            _ => get_likely_role(symbol.encode_utf8(&mut [0; 4]), table),
        };
        let has_role = |role: Role| counts.keys().any(|&symbol| get_role(symbol) == Some(role));
        let is_frequent = |&(&symbol, &count): &(&char, &usize)| {
            count > 1 && !get_role(symbol).is_some_and(Role::is_marker)
        };
        let is_numeric =
            counts.keys().all(|&symbol| symbol.is_ascii_digit() || "-.".contains(symbol));
        let has_floor = has_role(Role::Open)
            || counts.iter().filter(is_frequent).count() > 1
            || is_numeric && !has_role(Role::Wall);
        Self { rows, table, is_numeric, has_floor }
    }

    /// Returns true if `predicate` holds for at least half of the sampled bytes.
    fn is_true_for_most_bytes(&self, predicate: impl Fn(&str) -> bool) -> bool {
        let vote = |row: &&LinePreview| {
            row.text.len() as isize * if predicate(&row.text) { 1 } else { -1 }
        };
        self.rows.iter().map(vote).sum::<isize>() >= 0
    }

    fn supports(&self, layout: Layout) -> bool {
        let contains_unquoted = |text: &str, delimiter: char| {
            let text = strip_enclosure(text).unwrap_or(text);
            text.split('"').step_by(2).any(|unquoted| unquoted.contains(delimiter))
        };
        match layout.delimiter {
            Delimiter::None => true,
            // A delimiter can be a symbol too only in quotes.
            Delimiter::Char(delimiter)
                if self.table.is_specified(delimiter)
                    && !self.is_true_for_most_bytes(|text| {
                        text.contains(&format!("\"{delimiter}\""))
                    }) =>
            {
                false
            }
            Delimiter::Char(delimiter @ (';' | ',')) => {
                self.is_true_for_most_bytes(|text| contains_unquoted(text, delimiter))
            }
            // With a floor symbol, tabs are whitespace like any other.
            Delimiter::Char('\t') => {
                !self.has_floor
                    && self.is_true_for_most_bytes(|text| text.trim_start().contains('\t'))
            }
            // These are also used as walls, so every field of every row must be a cell.
            Delimiter::Char(delimiter) => {
                let has_only_cells = |row: &&LinePreview| {
                    let is_cell = |field: &str| !field.is_empty() && self.is_cell(field, 2);
                    row.text.contains(delimiter) && layout.split_line(&row.text).all(is_cell)
                };
                self.has_floor && self.rows.iter().all(has_only_cells)
            }
            Delimiter::Whitespace => self.supports_whitespace(layout),
        }
    }

    fn supports_whitespace(&self, layout: Layout) -> bool {
        let fields = || self.rows.iter().flat_map(|row| layout.split_line(&row.text));
        let is_specified_word = |field: &str| {
            field.len() > 3
                && self.table.get_role_by_name(field).is_some()
                && parse_number(field).is_none()
        };
        let is_quoted = |text: &str| {
            let text = strip_enclosure(text).unwrap_or(text).trim_start();
            text.starts_with(['\'', '"']) || text.starts_with("b'")
        };
        if self.is_true_for_most_bytes(is_quoted) || fields().any(is_specified_word) {
            return true;
        }
        // One field in four may be a typo, but not a run of one symbol.
        let splits_into_cells = |text: &str| {
            let field_count = layout.split_line(text).count();
            let is_ellipsis = |field: &str| field == "..." && self.is_numeric;
            let is_run = |field: &&str| {
                !is_ellipsis(field) && field.chars().all(|symbol| field.starts_with(symbol))
            };
            let invalid: Vec<&str> =
                layout.split_line(text).filter(|field| !self.is_cell(field, field_count)).collect();
            field_count > 0 && 4 * invalid.len() <= field_count && !invalid.iter().any(is_run)
        };
        if self.table.is_specified(' ') || !self.is_true_for_most_bytes(splits_into_cells) {
            return false;
        }
        // Without a floor symbol, blanks separate only equal rows of numbers or words.
        let count_fields = |row: &LinePreview| layout.split_line(&row.text).count();
        self.has_floor
            || self.rows.iter().all(|row| count_fields(row) == count_fields(self.rows[0]))
                && (self.is_numeric
                    || fields()
                        .any(|field| field.chars().nth(1).is_some() && self.is_cell(field, 2)))
    }

    /// Returns true if one of a row's `field_count` fields can be a cell, unlike `###` or `0110`.
    fn is_cell(&self, field: &str, field_count: usize) -> bool {
        // Without another floor, `11 111` is a row of walls with a blank between them.
        let is_run_of_ones = field.bytes().all(|byte| byte == b'1') && !self.has_floor;
        // Alone on its line, a number needs a sign or a fraction to differ from a row of digits.
        let has_sign_or_fraction = field.starts_with('-')
            || field.find('.').is_some_and(|dot| dot > 0 && dot + 1 < field.len());
        let is_digit_run = is_run_of_ones || field_count == 1 && !has_sign_or_fraction;
        field.chars().nth(1).is_none() && (field != "|" || self.table.is_specified('|'))
            || parse_number(field).is_some() && !is_digit_run
            || field.starts_with("np.")
            || parse_number(field).is_none() && self.table.get_role_by_name(field).is_some()
            || field.chars().skip(1).all(char::is_lowercase) && has_word(field, self.table)
    }

    fn has_blank_cells(&self, layout: Layout) -> bool {
        let get_content = |row: &&'a LinePreview| strip_enclosure(&row.text).unwrap_or(&row.text);
        let shows_blank_cell =
            self.rows.iter().map(get_content).any(|text| match layout.delimiter {
                Delimiter::Char('|') => false,
                Delimiter::Char(delimiter) => text
                    .split_terminator(delimiter)
                    .any(|field| field.trim_matches([' ', '\t', '"', '\'']).is_empty()),
                _ => text.trim().contains(' '),
            });
        let ends_with_delimiter = |text: &str| text.trim_end().ends_with([',', ';']);
        match layout.delimiter {
            Delimiter::Whitespace => false,
            // A row of numbers may end with a delimiter, which makes no cell.
            _ if self.is_numeric => {
                !self.has_floor
                    && (shows_blank_cell
                        || !self.rows.iter().map(get_content).all(ends_with_delimiter))
            }
            _ => !self.has_floor || shows_blank_cell,
        }
    }
}
