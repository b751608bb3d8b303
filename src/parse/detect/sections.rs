//! Finds the first and the last row of a grid. An input may hold several.

use super::annotations::count_integers;
use super::layout::count_leading_tabs;
use super::rows::RowModel;
use crate::parse::conventions::{get_conventional_role, get_likely_role, is_never_a_marker};
use crate::parse::endpoints::Fallback;
use crate::parse::grid::ReadContext;
use crate::parse::grid::{GridBuilder, TextGrid};
use crate::parse::preview::{LineKind, LinePreview, SideLabels};
use crate::parse::{
    Delimiter, Error, ErrorKind, Format, Line, LineReader, Location, Note, Role, normalize_text,
};

/// With this many previewed rows, more may follow.
const MIN_TRUNCATED_ROW_COUNT: isize = 12;

/// The rows of one grid, and what detection found out while reading them.
pub(super) struct GridRows {
    pub(super) text_grid: TextGrid,
    pub(super) format: Format,
    pub(super) fallback: Fallback,
    /// The lines of the first and the last row, including blank lines that may be rows.
    pub(super) line_range: [usize; 2],
    pub(super) side_labels: Vec<SideLabel>,
    /// Whether a solid wall was longer than the rows.
    pub(super) has_overhang: bool,
    /// The first row after an empty line that may as well begin another maze.
    pub(super) ambiguous_gap: Option<usize>,
    pub(super) notes: Vec<Note>,
}

/// A label beside a row, which marks the first or the last cell of that row.
pub(super) struct SideLabel {
    pub(super) row: usize,
    pub(super) is_left: bool,
    pub(super) role: Role,
}

impl GridRows {
    pub(super) fn new(text_grid: TextGrid, format: Format, line_range: [usize; 2]) -> Self {
        Self {
            text_grid,
            format,
            fallback: Fallback::default(),
            line_range,
            side_labels: Vec::new(),
            has_overhang: false,
            ambiguous_gap: None,
            notes: Vec::new(),
        }
    }
}

/// One maze of a text, and the lines around it.
pub(super) struct Section<T> {
    /// The line of its first row.
    pub(super) line: usize,
    /// An error here does not affect the other mazes.
    pub(super) body: Result<T, Error>,
    pub(super) header: Vec<LinePreview>,
    pub(super) footer: Vec<LinePreview>,
    pub(super) is_last: bool,
}

/// What follows a run of lines that are not rows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Continuation {
    EndOfInput,
    /// More rows, after rows of blank floor.
    AfterFloor,
    /// More rows, after a break.
    AfterBreak,
    NextMaze,
}

/// A run of lines that are not rows.
struct Gap {
    lines: Vec<LinePreview>,
    continuation: Continuation,
    /// How many of the lines are the footer of the maze above, if it ends here.
    footer_length: usize,
}

struct SectionReader<'a> {
    context: &'a ReadContext<'a>,
    model: RowModel,
    builder: GridBuilder<'a>,
    header_integer_count: usize,
    /// The line after each break between two rows.
    breaks: Vec<usize>,
    /// The number of rows that are not blank.
    row_count: usize,
    last_line: usize,
    has_overhang: bool,
    side_labels: Vec<SideLabel>,
}

/// Reads the first grid of `previews`, and leaves `lines` before the next maze.
pub(super) fn read_grid_section(
    mut previews: Vec<LinePreview>,
    lines: &mut LineReader<'_>,
    context: &ReadContext<'_>,
) -> Result<Section<GridRows>, Error> {
    let create_no_rows_error = || match previews.iter().find(|line| !line.is_blank()) {
        Some(line) => ErrorKind::NoRows.at(line.location()),
        None => ErrorKind::Empty.into(),
    };
    let model = RowModel::detect(&previews, context)?.ok_or_else(create_no_rows_error)?;
    let first_row = find_first_row(&previews, &model, context)?.ok_or_else(create_no_rows_error)?;
    let layout = model.layout();
    // If trailing blanks were trimmed, a row of floor may have become an empty line.
    let is_padded = |[first, second]: &[LinePreview; 2]| {
        first.char_count == second.char_count && second.text.ends_with(' ')
    };
    let is_trimmed =
        layout.has_blank_cells && !previews[first_row..].array_windows().any(is_padded);
    let line = previews[first_row].number;
    previews.truncate(first_row);
    let header_length =
        previews.iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1);
    let leading_blanks = previews.split_off(header_length);
    let column_names = previews.iter().position(|line| model.is_column_names(line));
    column_names.into_iter().for_each(|index| previews[index].kind = LineKind::ColumnNames);

    let mut reader = SectionReader {
        context,
        builder: GridBuilder::new(layout, model.width, context),
        model,
        header_integer_count: count_integers(&previews),
        breaks: Vec::new(),
        row_count: 0,
        last_line: line,
        has_overhang: false,
        side_labels: Vec::new(),
    };
    leading_blanks.iter().try_for_each(|blank| reader.builder.push_blank_line(blank.line()))?;
    let first_line = line - reader.builder.symbols().row_count();
    lines.skip_to(line)?;
    let Gap { lines: mut footer, continuation, footer_length } = reader.read_to_end(lines)?;
    // Blank rows after an empty line belong to the next maze.
    for blank in footer.iter().take_while(|line| line.is_blank() && !line.text.is_empty()) {
        reader.builder.push_blank_line(blank.line())?;
    }
    footer.truncate(footer_length);
    lines.skip_to(footer.last().map_or(0, |line| line.number + 1))?;

    let SectionReader {
        model,
        builder,
        breaks,
        row_count,
        last_line,
        side_labels,
        has_overhang,
        ..
    } = reader;
    let is_double_spaced = breaks.len() + 1 >= row_count;
    let is_explained = is_trimmed
        || is_double_spaced
        || count_integers(&previews) > 0
        || context.states_all_rows();
    let notes =
        [(model.column_names.is_some(), Note::Header), (model.has_row_numbers, Note::RowNumbers)];
    let body = builder.finish().map(|text_grid| GridRows {
        side_labels,
        has_overhang,
        ambiguous_gap: breaks.first().copied().filter(|_| !is_explained),
        notes: notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect(),
        ..GridRows::new(text_grid, Format::Grid, [first_line, last_line])
    });
    Ok(Section {
        line,
        body,
        header: previews,
        footer,
        is_last: continuation == Continuation::EndOfInput,
    })
}

fn find_first_row(
    previews: &[LinePreview],
    model: &RowModel,
    context: &ReadContext<'_>,
) -> Result<Option<usize>, Error> {
    if context.options.strict || context.options.skip_lines.is_some() && context.is_first_maze {
        return Ok(previews.iter().position(|line| !line.is_blank()));
    }
    for (index, line) in previews.iter().enumerate() {
        let following = &previews[index + 1..];
        if !model.is_row(line)? {
            continue;
        }
        if context.table.has_weights() && may_be_size_of_weights(line, following) {
            return Err(ErrorKind::AmbiguousLine.at(line.location()));
        }
        if context.table.has_weights() || !is_size_line(line, following)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Any two integers are a valid row of weights, so one that matches the size of the `following`
/// rows is ambiguous. The previews may end before those rows do.
fn may_be_size_of_weights(line: &LinePreview, following: &[LinePreview]) -> bool {
    let (&[2, declared_count] | &[declared_count, 2]) = line.integers() else { return false };
    let row_count = following.iter().filter(|row| !row.is_blank()).count() as isize;
    declared_count == row_count
        || declared_count > row_count && row_count >= MIN_TRUNCATED_ROW_COUNT
}

/// Above a grid of two columns, a size line is as wide as a row. It is the size if it matches the
/// `following` rows, unless its 2 could be the start for their 3.
fn is_size_line(line: &LinePreview, following: &[LinePreview]) -> Result<bool, Error> {
    let (&[2, other] | &[other, 2]) = line.integers() else { return Ok(false) };
    let rows = following.iter().filter(|row| !row.is_blank());
    let symbols = rows.clone().flat_map(|row| &row.symbols).map(|&(symbol, _)| symbol);
    let markers: String = symbols.filter(|&symbol| !"01-.".contains(symbol)).collect();
    let matches_size = other as usize == rows.count();
    if matches_size && other == 3 && markers.is_empty() {
        return Err(ErrorKind::AmbiguousLine.at(line.location()));
    }
    let has_letter_markers = markers.contains(|symbol: char| !symbol.is_ascii_digit());
    Ok(has_letter_markers || matches_size && markers != "3" || !matches!(other, 0 | 1 | 3))
}

impl SectionReader<'_> {
    /// Reads rows until the maze ends, and returns the gap that ends it.
    fn read_to_end(&mut self, lines: &mut LineReader<'_>) -> Result<Gap, Error> {
        loop {
            self.read_rows(lines)?;
            let gap = lines.look_ahead(|lines| self.scan_gap(lines))?;
            let (Continuation::AfterFloor | Continuation::AfterBreak, Some(last)) =
                (gap.continuation, gap.lines.last())
            else {
                return Ok(gap);
            };
            for line in &gap.lines {
                match line.kind {
                    LineKind::Blank => self.builder.push_blank_line(line.line())?,
                    // These are a row that is too short.
                    LineKind::Integers(_) => self.builder.push_row(line.line())?,
                    _ => {
                        let text = line.text.trim().chars().take(40).collect();
                        self.builder.reject(ErrorKind::TextInsideGrid(text).at(line.location()));
                    }
                }
            }
            lines.skip_to(last.number + 1)?;
            self.breaks
                .extend((gap.continuation == Continuation::AfterBreak).then_some(last.number + 1));
        }
    }

    /// Reads rows until a line is not one.
    fn read_rows(&mut self, lines: &mut LineReader<'_>) -> Result<(), Error> {
        let has_tab_indent = self.model.layout().delimiter == Delimiter::None
            && self.context.options.skip_columns.is_none();
        let tab_count = if has_tab_indent { self.model.layout().skip_columns } else { 0 };
        while let Some(line) = lines.next_line()? {
            let is_double_spaced = self.breaks.len() > 1 && self.breaks.len() + 1 == self.row_count;
            if line.text.is_empty() && is_double_spaced {
                self.breaks.push(line.number + 1);
                self.builder.push_blank_line(line)?;
                continue;
            }
            let previous_count = self.builder.symbols().row_count();
            if !self.builder.try_push_row(line)? {
                let preview = LinePreview::new(line, &self.context.table);
                // The first line was chosen as a row, perhaps by the options.
                match if self.row_count > 0 { self.classify(&preview) } else { Ok(true) } {
                    Ok(true) => {}
                    Ok(false) => {
                        lines.unread_line();
                        break;
                    }
                    Err(error) => self.builder.reject(error),
                }
                match self.find_wall_overhang(&preview) {
                    Some(width) => {
                        self.has_overhang = true;
                        self.builder.push_row(Line { text: &line.text[..width], ..line })?;
                    }
                    None => self.push_labeled_row(line)?,
                }
            }
            // Nothing says how many cells wide a tab is.
            if tab_count > 0 && count_leading_tabs(line.text) < tab_count {
                self.builder
                    .reject(ErrorKind::ControlCharacter('\t').at(Location::from_line(line)));
            }
            lines.reset_skipped_line_count();
            self.builder.push_parallel_rows(lines)?;
            self.row_count += (self.builder.symbols().row_count() - previous_count).max(1);
            self.last_line = lines.line_number();
        }
        Ok(())
    }

    /// If `line` is a solid wall that is drawn longer than the rows, returns their width. No path
    /// can use the surplus.
    fn find_wall_overhang(&self, line: &LinePreview) -> Option<usize> {
        let (layout, table) = (self.model.layout(), &self.context.table);
        let [(symbol, count)] = line.symbols[..] else { return None };
        let is_undelimited = layout.delimiter == Delimiter::None
            && layout.cell_width == 1
            && layout.skip_columns == 0;
        let is_wall = count == line.length
            && !symbol.is_ascii_digit()
            && get_likely_role(&symbol.to_string(), table) == Some(Role::Wall);
        self.model
            .width
            .filter(|&width| is_undelimited && !layout.has_blank_cells && is_wall && count > width)
    }

    fn push_labeled_row(&mut self, line: Line<'_>) -> Result<(), Error> {
        let may_have_labels = self.model.layout().has_blank_cells
            && !self.context.options.strict
            && memchr::memchr2(b'<', b'>', line.text).is_some();
        let Some(labels) =
            may_have_labels.then(|| SideLabels::parse(&normalize_text(line.text))).flatten()
        else {
            return self.builder.push_row(line);
        };
        let row = self.builder.symbols().row_count();
        for (role, is_left) in [(labels.left, true), (labels.right, false)] {
            self.side_labels.extend(role.map(|role| SideLabel { row, is_left, role }));
        }
        self.builder.push_row(Line { text: labels.row.as_bytes(), ..line })
    }

    fn classify(&self, line: &LinePreview) -> Result<bool, Error> {
        if self.context.states_all_rows() { Ok(!line.is_blank()) } else { self.model.is_row(line) }
    }

    /// An ambiguous line counts as a row, so that reading it reports the error.
    fn is_row(&self, line: &LinePreview) -> bool {
        self.classify(line).unwrap_or(true)
    }

    /// Like [`Self::is_row`], for a line that may belong to a narrower maze of digits.
    fn is_row_of_any_maze(&self, line: &LinePreview) -> bool {
        let are_cells = match line.integers() {
            [_] => {
                self.model.layout().delimiter == Delimiter::None
                    && self.header_integer_count == 0
                    && line.length > 2
            }
            integers => integers.len() > 2,
        };
        self.is_row(line) || are_cells && !self.context.options.overrides_endpoints()
    }

    fn is_floor_row(&self, line: &LinePreview) -> bool {
        self.model.layout().has_blank_cells && line.is_blank() && line.text.len() > 1
    }

    /// Reads past a gap until it shows whether another maze begins: by integers or column names in
    /// it, by the same markers again, or by one outer wall below another.
    fn scan_gap(&self, lines: &mut LineReader<'_>) -> Result<Gap, Error> {
        let markers = self.list_markers();
        let is_marked = markers.len() > 1;
        let mut gap = Vec::new();
        let next_row = loop {
            let Some(line) = lines.next_line()? else {
                return Ok(Gap {
                    footer_length: gap.len(),
                    lines: gap,
                    continuation: Continuation::EndOfInput,
                });
            };
            let line = LinePreview::new(line, &self.context.table);
            let may_be_next_maze = is_marked && !gap.is_empty();
            if self.is_row(&line) || may_be_next_maze && self.is_row_of_any_maze(&line) {
                break line;
            }
            gap.push(line);
        };
        lines.unread_line();

        let has_column_names = gap.iter().any(|line| self.model.is_column_names(line));
        let needs_endpoints = !is_marked && !has_column_names && self.header_integer_count < 4;
        let endpoints_end =
            (1..=gap.len().min(8)).find(|&end| needs_endpoints && count_integers(&gap[..end]) >= 4);
        let has_size = self.header_integer_count > 0 && count_integers(&gap) > 0;
        let continuation = if endpoints_end.is_some() || has_size || has_column_names {
            Continuation::NextMaze
        } else if gap.iter().all(|line| self.is_floor_row(line)) {
            Continuation::AfterFloor
        } else if is_marked && self.repeats_markers(&markers, lines)?
            || !is_marked
                && self.breaks.is_empty()
                && !self.context.states_all_rows()
                && self.begins_outer_wall(&next_row)?
        {
            Continuation::NextMaze
        } else {
            Continuation::AfterBreak
        };
        Ok(Gap { lines: gap, continuation, footer_length: endpoints_end.unwrap_or(0) })
    }

    /// The symbols so far that may mark an endpoint, provided that one of them occurs once.
    fn list_markers(&self) -> Vec<String> {
        let (symbols, table) = (self.builder.symbols(), self.builder.table());
        let mut markers = Vec::new();
        let mut has_unique_marker = false;
        for code in symbols.symbols.iter().map(|symbol| symbol.code) {
            let (name, is_unique) =
                (table.get_name(code), symbols.get_sparse_count(code) == Some(1));
            let role = table.get_specified_role(code).or(get_conventional_role(&name));
            let has_non_marker_role =
                table.get_specified_role(code).is_some_and(|role| !role.is_marker());
            if role == Some(Role::Goal)
                || is_unique && !is_never_a_marker(&name) && !has_non_marker_role
            {
                has_unique_marker |= is_unique;
                markers.push(name);
            }
        }
        markers.retain(|_| has_unique_marker);
        markers
    }

    /// Returns true if the rows up to the next gap have the start, or two of the `markers`, again.
    fn repeats_markers(
        &self,
        markers: &[String],
        lines: &mut LineReader<'_>,
    ) -> Result<bool, Error> {
        let mut first_repeated = None;
        while let Some(line) = lines.next_line()? {
            let preview = LinePreview::new(line, &self.context.table);
            // A narrower row of undelimited digits looks like one integer.
            let is_digit_row = preview.integers().len() == 1 && preview.length > 2;
            if !is_digit_row && !self.is_row_of_any_maze(&preview) && !self.is_floor_row(&preview) {
                break;
            }
            for symbol in
                self.model.list_symbols(line).into_iter().filter(|symbol| markers.contains(symbol))
            {
                let is_start = get_likely_role(&symbol, &self.context.table) == Some(Role::Start);
                if is_start || *first_repeated.get_or_insert_with(|| symbol.clone()) != symbol {
                    return Ok(true);
                }
            }
            lines.reset_skipped_line_count();
        }
        Ok(false)
    }

    /// Returns true if `line` is all wall but for two cells, and that wall also encloses the rows
    /// so far but for two openings.
    fn begins_outer_wall(&self, line: &LinePreview) -> Result<bool, Error> {
        let table = self.builder.table();
        let min_count = line.symbols.iter().map(|(_, count)| count).sum::<usize>().max(4) - 2;
        let frequent = line
            .symbols
            .iter()
            .filter(|&&(_, count)| count >= min_count)
            .map(|(symbol, _)| symbol.to_string());
        let mut walls =
            frequent.filter(|symbol| get_likely_role(symbol, table) == Some(Role::Wall));
        let Some(wall) = walls.next().and_then(|wall| table.find_code(&wall)) else {
            return Ok(false);
        };
        let walls = self.builder.symbols().build_mask(|code| code == wall)?;
        let count_walls = |row: usize| walls.columns_in_row(row).count();
        let Some(top) = (0..walls.rows()).find(|&row| count_walls(row) > 0) else {
            return Ok(false);
        };
        let bottom = walls.rows() - 1;
        let side_opening_count =
            (top..=bottom).filter(|&row| walls.row_span(row) != walls.row_span(top)).count();
        let has_interior = (top + 1..bottom)
            .any(|row| count_walls(row) < count_walls(top).max(count_walls(bottom)));
        Ok(has_interior && side_opening_count + count_walls(top).abs_diff(count_walls(bottom)) <= 2)
    }
}
