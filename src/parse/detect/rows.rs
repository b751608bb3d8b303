//! Decides whether a line is a row.
//!
//! *Every line is accounted for*: a line is skipped only if it has a recognized role, or is unlike
//! a row in both width and symbols. Any other line is a row, and is an error if it does not fit.

use super::annotations::is_declaration;
use super::layout::{Sample, detect_layout};
use super::table;
use crate::parse::conventions::get_conventional_role;
use crate::parse::grid::ReadContext;
use crate::parse::grid::{EMPTY_FIELD, Layout, Splitter, SymbolTable};
use crate::parse::position::split_fields;
use crate::parse::preview::{LineKind, LinePreview, split_words};
use crate::parse::{Delimiter, Error, ErrorKind, Line, Role};

/// The number of rows that must begin with their own number for it to be no cell.
const MIN_NUMBERED_ROWS: usize = 4;

/// What a row of one grid looks like.
pub(super) struct RowModel {
    splitter: Splitter,
    /// The number of cells in a typical row. `None` if it is too long for a preview.
    pub(super) width: Option<usize>,
    /// Whether the sampled rows hold each code.
    is_sampled: [bool; 256],
    /// The line that names the columns.
    pub(super) column_names: Option<String>,
    pub(super) has_row_numbers: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CellKind {
    Blank,
    /// A symbol of the sampled rows, or one that the options name.
    Known,
    Unknown,
}

/// How far a line resembles the rows.
struct Similarity {
    has_row_width: bool,
    cells: Vec<CellKind>,
}

impl Similarity {
    fn count(&self, kind: CellKind) -> usize {
        self.cells.iter().filter(|&&cell| cell == kind).count()
    }

    fn has_mostly_known_symbols(&self) -> bool {
        self.count(CellKind::Known) > self.count(CellKind::Unknown)
    }

    /// Returns true if the line holds a run of `width` known cells: a row with a label or a remark.
    fn contains_row(&self, width: usize) -> bool {
        let min_length = width.min(self.cells.len() - self.count(CellKind::Blank)).max(2);
        let count_known =
            |run: &[CellKind]| run.iter().filter(|&&cell| cell == CellKind::Known).count();
        self.cells
            .split(|&cell| cell == CellKind::Unknown)
            .any(|run| count_known(run) >= min_length)
    }

    /// Returns true if the line is a row of `width` cells in which other text replaces one cell.
    fn is_row_with_one_bad_cell(&self, width: usize) -> bool {
        let is_valid = |cell: &&CellKind| **cell != CellKind::Unknown;
        let valid_count = self.cells.iter().take_while(is_valid).count()
            + self.cells.iter().rev().take_while(is_valid).count();
        valid_count + 1 >= width && self.count(CellKind::Known) >= 2
    }
}

impl RowModel {
    /// Learns from the first lines of a maze. Returns `None` if none of them can be a row.
    pub(super) fn detect(
        previews: &[LinePreview],
        context: &ReadContext<'_>,
    ) -> Result<Option<Self>, Error> {
        if context.options.strict {
            let layout = Layout::new(Delimiter::Whitespace, context.options);
            return Ok(Some(Self::new(layout, None, context)));
        }
        if context.options.skip_lines.is_none()
            && let Some(index) = table::find_column_names(previews)
            && let header = &previews[index]
            && let Some(model) = Self::learn(&previews[index + 1..], Some(header), context)?
            && model.is_headed_by(header)
        {
            if !model.has_row_numbers
                && model.is_ambiguous_label(header.text.split_terminator(' ').next())
            {
                return Err(ErrorKind::AmbiguousLine.at(header.location()));
            }
            return Ok(Some(Self { column_names: Some(header.text.clone()), ..model }));
        }
        Self::learn(previews, None, context)
    }

    fn new(layout: Layout, sample: Option<&Sample<'_>>, context: &ReadContext<'_>) -> Self {
        let mut splitter = Splitter::new(layout, context.table.clone(), context.level);
        let mut is_sampled = [false; 256];
        for row in sample.iter().flat_map(|sample| &sample.rows) {
            let codes = splitter.split_lossy(row.line());
            codes.iter().for_each(|&code| is_sampled[usize::from(code)] = true);
        }
        let model = sample.map(|sample| sample.model).filter(|model| model.is_complete());
        let width = model.map(|model| splitter.split_lossy(model.line()).len());
        Self { splitter, width, is_sampled, column_names: None, has_row_numbers: false }
    }

    fn learn(
        previews: &[LinePreview],
        header: Option<&LinePreview>,
        context: &ReadContext<'_>,
    ) -> Result<Option<Self>, Error> {
        let ReadContext { options, table, .. } = context;
        // If the options describe the rows, those may look like text.
        let select_all = || {
            let rows: Vec<&LinePreview> = previews.iter().filter(|line| !line.is_blank()).collect();
            let is_described = options.find_layout_flag().is_some()
                || table.fallback_role.is_some() && rows.len() > 1;
            Some(Sample { model: rows.get(rows.len() / 2).filter(|_| is_described)?, rows })
        };
        let Some(sample) = Sample::select(previews, table).or_else(select_all) else {
            return Ok(None);
        };
        let mut layout = detect_layout(&sample.rows, context);

        let has_corner =
            header.filter(|header| table::has_empty_corner(header)).is_some_and(|header| {
                layout.delimiter != Delimiter::Whitespace
                    || header.field_count != sample.model.field_count
            });
        let rows: Vec<&LinePreview> =
            previews.iter().filter(|line| !line.is_blank_or_text()).collect();
        let rows = &rows[..rows.len().min(MIN_NUMBERED_ROWS + 1)];
        let has_row_numbers = layout.delimiter != Delimiter::None
            && options.skip_columns.is_none()
            && table::has_row_numbers(rows)
            && (has_corner
                || rows.len() >= MIN_NUMBERED_ROWS
                    && !table::has_specified_label(table::get_first_fields(rows), table));
        if has_row_numbers && !has_corner && table.fallback_role == Some(Role::Wall) {
            return Err(ErrorKind::AmbiguousColumn.at(rows[0].location()));
        }
        layout.skip_columns += usize::from(has_row_numbers);
        Ok(Some(Self { has_row_numbers, ..Self::new(layout, Some(&sample), context) }))
    }

    pub(super) fn layout(&self) -> Layout {
        self.splitter.layout
    }

    fn table(&self) -> &SymbolTable {
        &self.splitter.table
    }

    fn is_headed_by(&self, header: &LinePreview) -> bool {
        let layout = self.layout();
        if self.has_row_numbers {
            return true;
        }
        let has_row_width = match layout.delimiter {
            Delimiter::None => layout.has_blank_cells && self.width == Some(header.length),
            _ => {
                !header.is_complete()
                    || header.field_count > 2 && self.width == Some(header.field_count)
            }
        };
        has_row_width && !table::has_specified_label(split_fields(&header.text), self.table())
    }

    /// If the options make every other symbol a wall, numbers that count up may be such walls.
    fn is_ambiguous_label(&self, label: Option<&str>) -> bool {
        self.table().fallback_role == Some(Role::Wall)
            && label.is_some_and(|label| label.starts_with(|first: char| first.is_ascii_digit()))
    }

    pub(super) fn is_column_names(&self, line: &LinePreview) -> bool {
        self.column_names.as_ref() == Some(&line.text)
    }

    /// The distinct symbols of `line`, read as a row.
    pub(super) fn list_symbols(&self, line: Line<'_>) -> Vec<String> {
        let mut splitter = self.splitter.clone();
        let mut codes = splitter.split_lossy(line).to_vec();
        codes.sort_unstable();
        codes.dedup();
        codes.into_iter().map(|code| splitter.table.get_name(code)).collect()
    }

    fn is_known(&self, code: u8) -> bool {
        self.is_sampled[usize::from(code)] || self.table().is_named(code)
    }

    fn compare(&self, line: &LinePreview) -> Similarity {
        let (layout, mut table) = (self.layout(), self.table().clone());
        let mut fields: Vec<&str> = layout.split_line(&line.text).collect();
        while fields.pop_if(|last| last.is_empty() && !layout.has_blank_cells).is_some() {}
        let mut classify = |field: &str| match table.intern(field) {
            Ok(b' ' | EMPTY_FIELD) if layout.has_blank_cells => CellKind::Blank,
            Ok(code) if self.is_sampled[usize::from(code)] || table.is_named(code) => {
                CellKind::Known
            }
            _ => CellKind::Unknown,
        };
        Similarity {
            has_row_width: line.is_complete().then_some(fields.len()) == self.width,
            cells: fields.into_iter().map(&mut classify).collect(),
        }
    }

    /// # Errors
    ///
    /// Fails if `line` is as likely to be a row as not.
    pub(super) fn is_row(&self, line: &LinePreview) -> Result<bool, Error> {
        let is_fence = line.kind == LineKind::Text && line.line().is_fence();
        match line.kind {
            _ if is_fence || self.is_column_names(line) => return Ok(false),
            LineKind::Blank => return Ok(self.layout().has_blank_cells && !line.is_complete()),
            LineKind::Mixed
                if !line.has_many_unknown_symbols(self.table()) && !is_declaration(line) =>
            {
                return Ok(true);
            }
            _ => {}
        }
        let similarity = self.compare(line);
        let is_ambiguous = match line.kind {
            LineKind::Integers(_) => return Ok(self.are_integers_a_row(line, &similarity)),
            // `start 0 1` above rows of three cells
            _ if is_declaration(line) => {
                let is_row = similarity.has_row_width && similarity.has_mostly_known_symbols();
                let starts_with_cell = similarity.cells.first() == Some(&CellKind::Known);
                if !is_row || starts_with_cell {
                    return Ok(is_row);
                }
                self.layout().delimiter != Delimiter::None
            }
            // Where every symbol has a role, nothing would reject a title that is read as a row.
            _ if similarity.has_row_width && self.table().fallback_role.is_some() => {
                let has_only_digits =
                    line.symbols.iter().all(|(symbol, _)| symbol.is_ascii_digit());
                let words: Vec<&str> = split_words(&line.text).collect();
                let repeats_word = words.len() == similarity.cells.len()
                    && words.len() > 1
                    && words.iter().all(|word| *word == words[0]);
                self.is_title(line, &similarity)
                    || similarity.count(CellKind::Known) == 0 && !has_only_digits && !repeats_word
            }
            _ => false,
        };
        if is_ambiguous {
            return Err(ErrorKind::AmbiguousLine.at(line.location()));
        }
        Ok(!is_declaration(line) && self.resembles_row(line, &similarity))
    }

    fn resembles_row(&self, line: &LinePreview, similarity: &Similarity) -> bool {
        let width = self.width.unwrap_or(usize::MAX);
        let has_known_symbols = similarity.has_mostly_known_symbols();
        match line.kind {
            LineKind::Text if similarity.contains_row(width) => true,
            LineKind::Text if self.is_title(line, similarity) => false,
            LineKind::Text | LineKind::Mixed if similarity.is_row_with_one_bad_cell(width) => true,
            LineKind::Text => {
                similarity.has_row_width
                    || has_known_symbols
                        && (similarity.cells.len() + 1 >= width || !line.is_complete())
            }
            LineKind::Identifiers => similarity.has_row_width,
            // A trimmed row may be one marker, or all that shows of the wall.
            LineKind::Uniform if self.layout().has_blank_cells && is_marker_or_wall(line) => true,
            _ => {
                // A row that lacks its delimiters has no known cell, but only known characters.
                let has_row_characters = line
                    .symbols
                    .iter()
                    .all(|&(symbol, _)| symbol.is_ascii() && self.is_sampled[symbol as usize]);
                similarity.has_row_width
                    || has_known_symbols
                    || has_row_characters
                    || similarity.contains_row(width)
            }
        }
    }

    /// Returns true for a comment, or for prose that shares no punctuation with the rows.
    fn is_title(&self, line: &LinePreview, similarity: &Similarity) -> bool {
        let text = line.text.trim();
        if line.kind != LineKind::Text {
            return false;
        }
        let is_comment = text.starts_with("//")
            || text.strip_prefix("# ").is_some_and(|rest| {
                rest.starts_with(char::is_alphanumeric) && !rest.ends_with('#')
            });
        let is_framed = text.starts_with("## ") || text.starts_with("### ");
        if is_comment && !(similarity.has_row_width && similarity.has_mostly_known_symbols())
            || is_framed && !similarity.has_row_width
        {
            return true;
        }
        let words: Vec<&str> = split_words(text).collect();
        let has_marker_word = words.iter().any(|word| get_conventional_role(word).is_some());
        let has_several_words = words.iter().any(|word| *word != words[0]) && text.contains(' ');
        let is_capitalized = text.trim_start_matches('[').starts_with(|first: char| {
            first.is_alphabetic() && !first.is_lowercase() || first == char::REPLACEMENT_CHARACTER
        });
        let is_row_punctuation = |&(symbol, _): &(char, usize)| {
            symbol.is_ascii_punctuation() && self.is_sampled[symbol as usize]
        };
        let is_prose = match self.layout().delimiter {
            Delimiter::None => {
                has_several_words || is_capitalized && !line.symbols.iter().any(is_row_punctuation)
            }
            Delimiter::Whitespace => has_several_words && !has_marker_word,
            Delimiter::Char(_) => false,
        };
        is_prose && !similarity.has_mostly_known_symbols()
    }

    /// A few integers are a size or endpoints, unless they have a row's width or its symbols.
    fn are_integers_a_row(&self, line: &LinePreview, similarity: &Similarity) -> bool {
        let (integers, layout) = (line.integers(), self.layout());
        let width = self.width.unwrap_or(usize::MAX);
        let is_undelimited =
            integers.len() == 1 || layout.has_blank_cells && similarity.count(CellKind::Known) > 0;
        let is_short_row = is_undelimited
            && similarity.has_mostly_known_symbols()
            && 2 * similarity.cells.len() > width.max(4);
        if is_short_row
            || similarity.has_row_width && (is_undelimited || layout.delimiter != Delimiter::None)
        {
            return true;
        }
        let is_known = |integer: &&isize| {
            let code = self.table().find_code(&integer.to_string());
            code.is_some_and(|code| self.is_known(code))
        };
        match integers {
            // Four may be two endpoints. They are a row only if all are known, and in a grid of
            // more than twice their width, 0 or 1.
            [_, _, _, _] => {
                integers.iter().all(|integer| is_known(&integer) && (*integer < 2 || width <= 8))
            }
            [_, _, _, ..] => 2 * integers.iter().filter(is_known).count() > integers.len(),
            _ => false,
        }
    }
}

fn is_marker_or_wall(line: &LinePreview) -> bool {
    matches!(line.symbols[..], [(symbol, count)]
        if count == 1 || get_conventional_role(symbol.encode_utf8(&mut [0; 4])) == Some(Role::Wall))
}
