//! Reads the mazes of a text, one after another.

use fearless_simd::Level;

use super::annotations::Annotations;
use super::dialect_cache::{DialectCache, skip_empty_lines};
use super::formats::{Body, read_section};
use super::legend::{LegendResult, apply_detected_legend};
use super::margins::detect_crop;
use super::sections::{GridRows, Section};
use super::suggestions::find_suggestions;
use crate::maze::{Cell, CellSet};
use crate::parse::endpoints::EndpointHints;
use crate::parse::grid::{Crop, Layout, ReadContext};
use crate::parse::{
    Delimiter, Error, ErrorKind, Format, Line, LineReader, Location, Note, Options, ParsedGrid,
    Reading, Role, Setting,
};

/// Suggestions read a text about ten more times, so a longer one gets none.
const MAX_RETRIED_LENGTH: usize = 4 << 20;

/// Called with the line of a maze, or `None` if it is the only one. Returns false to stop reading.
pub(crate) type OnMaze<'a> = &'a mut dyn FnMut(Option<usize>, Result<Reading, Error>) -> bool;

/// How a text relates to the rest of its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    /// All of an input.
    Whole,
    /// Some of the mazes of an input that has several.
    Part,
    /// The value of a record's key, whose format no option states.
    Value,
}

/// Keeps the last interpretation between mazes.
#[derive(Debug)]
pub(crate) struct TextReader {
    level: Level,
    dialect_cache: DialectCache,
    makes_suggestions: bool,
}

/// The state of reading one text.
struct Progress<'a> {
    on_maze: OnMaze<'a>,
    extent: Extent,
    maze_count: usize,
    declared_maze_count: usize,
    /// The number of the line before the text.
    line_offset: usize,
}

impl Progress<'_> {
    /// Reports a maze, and returns true if reading should continue.
    #[inline]
    fn report(&mut self, line: usize, is_last: bool, reading: Result<Reading, Error>) -> bool {
        self.maze_count += 1;
        let is_alone = self.extent != Extent::Part && self.maze_count == 1 && is_last;
        if !(self.on_maze)((!is_alone).then_some(line), reading) {
            return false;
        }
        let (declared, found) = (self.declared_maze_count, self.maze_count);
        if is_last && found < declared {
            (self.on_maze)(Some(1), Err(ErrorKind::WrongMazeCount { declared, found }.into()));
        }
        !is_last
    }
}

impl TextReader {
    pub(crate) fn new(level: Level) -> Self {
        Self { level, dialect_cache: DialectCache::new(level), makes_suggestions: true }
    }

    /// Reads the one maze in the value of a record.
    #[inline]
    pub(crate) fn read_value(
        &mut self,
        value: Line<'_>,
        options: &Options,
    ) -> Result<Reading, Error> {
        if self.dialect_cache.supports(options)
            && let Some(parsed) = self.dialect_cache.read_array(value.text, options)
            && let reading @ Ok(_) = parsed.into_reading(options)
        {
            return reading;
        }
        self.read_single(value, Extent::Value, options)
    }

    fn read_single(
        &mut self,
        text: Line<'_>,
        extent: Extent,
        options: &Options,
    ) -> Result<Reading, Error> {
        let mut only = None;
        self.read_text(text, extent, options, &mut |line, reading| {
            only = line.is_none().then_some(reading);
            false
        });
        only.ok_or(ErrorKind::SeveralMazes)?
    }

    /// Reads each maze of a `text` in memory.
    pub(crate) fn read_text(
        &mut self,
        mut text: Line<'_>,
        extent: Extent,
        options: &Options,
        on_maze: OnMaze<'_>,
    ) {
        let whole_text = text;
        text.text = remove_footer(text.text, options.skip_footer.unwrap_or(0));
        self.read_mazes(
            LineReader::from_text(text),
            Some((whole_text, text.text.len())),
            extent,
            options,
            on_maze,
        );
    }

    /// Reads each maze of a stream.
    pub(crate) fn read_stream(
        &mut self,
        lines: LineReader<'_>,
        extent: Extent,
        options: &Options,
        on_maze: OnMaze<'_>,
    ) {
        if options.skip_footer.unwrap_or(0) == 0 {
            return self.read_mazes(lines, None, extent, options, on_maze);
        }
        match lines.read_all() {
            Ok(text) => self.read_text(text.line(), extent, options, on_maze),
            Err(error) => _ = on_maze(None, Err(error)),
        }
    }

    /// `retained` is the text of `lines` with its footer, and its length without, if it is in memory.
    fn read_mazes(
        &mut self,
        mut lines: LineReader<'_>,
        retained: Option<(Line<'_>, usize)>,
        extent: Extent,
        options: &Options,
        on_maze: OnMaze<'_>,
    ) {
        let line_offset = lines.line_number();
        let mut progress =
            Progress { on_maze, extent, maze_count: 0, declared_maze_count: 0, line_offset };
        while self.read_cached_dialect_mazes(&mut lines, options, &mut progress) {
            let (unread_length, first_line) = (lines.buffered().len(), lines.line_number() + 1);
            let (line, is_last, mut reading) = match self
                .read_next_section(&mut lines, options, &progress)
            {
                Ok(section) => {
                    (section.line, section.is_last, self.interpret(section, options, &mut progress))
                }
                // Text after the mazes of an earlier part is their footer.
                Err(error)
                    if extent == Extent::Part
                        && matches!(error.kind(), ErrorKind::Empty | ErrorKind::NoRows) =>
                {
                    return;
                }
                Err(error) => (
                    error.location().map_or(first_line, |location| location.line),
                    true,
                    Err(error),
                ),
            };
            if let (Err(error), Some((text, length)), true) =
                (&mut reading, retained, self.makes_suggestions)
            {
                let end = if is_last { text.text.len() } else { length - lines.buffered().len() };
                let start = length - unread_length;
                let column = if start == 0 { text.column } else { 1 };
                self.add_suggestions(
                    error,
                    Line { text: &text.text[start..end], number: first_line, column },
                    extent,
                    options,
                );
            }
            if !progress.report(line, is_last, reading) {
                return;
            }
        }
    }

    /// Reads mazes in the last dialect for as long as they fit it. Returns true if any text remains.
    fn read_cached_dialect_mazes(
        &self,
        lines: &mut LineReader<'_>,
        options: &Options,
        progress: &mut Progress<'_>,
    ) -> bool {
        if !self.dialect_cache.supports(options) {
            return true;
        }
        let (is_complete, first_line) = (lines.is_exhausted(), lines.line_number() + 1);
        let text = lines.buffered();
        let (mut byte_count, mut line_count) = (0, 0);
        let mut next = self.dialect_cache.read_block(text, is_complete, options);
        while let Some(maze) = next {
            // A block is a whole maze only if the end of the input or another marked maze follows.
            let rest = &text[byte_count + maze.byte_count..];
            let is_last = is_complete && skip_empty_lines(rest).1 == rest.len();
            next = if is_last {
                None
            } else {
                self.dialect_cache.read_block(rest, is_complete, options)
            };
            if next.is_none() && !is_last {
                break;
            }
            let line = first_line + line_count + maze.leading_line_count;
            let end = (byte_count + maze.byte_count, line_count + maze.line_count());
            let reading = maze.into_parsed_grid(self.dialect_cache.dialect()).into_reading(options);
            // Detection repeats an error, with suggestions.
            if reading.is_err() {
                break;
            }
            (byte_count, line_count) = end;
            if !progress.report(line, is_last, reading) {
                return false;
            }
        }
        lines.consume(byte_count, line_count);
        true
    }

    fn read_next_section(
        &self,
        lines: &mut LineReader<'_>,
        options: &Options,
        progress: &Progress<'_>,
    ) -> Result<Section<Body>, Error> {
        let context = ReadContext {
            is_first_maze: progress.maze_count == 0,
            ..ReadContext::new(options, self.level)?
        };
        if context.is_first_maze {
            lines.skip_lines(options.skip_lines.unwrap_or(0))?;
        }
        let detects_format =
            !options.strict || options.format.is_some() || progress.extent == Extent::Value;
        read_section(lines, &context, detects_format)
    }

    #[cold]
    fn add_suggestions(
        &self,
        error: &mut Error,
        text: Line<'_>,
        extent: Extent,
        options: &Options,
    ) {
        if text.text.len() > MAX_RETRIED_LENGTH || error.kind().is_fatal() {
            return;
        }
        let extent = if extent == Extent::Value { extent } else { Extent::Whole };
        let read = |options: &Options| {
            Self { makes_suggestions: false, ..Self::new(self.level) }
                .read_single(text, extent, options)
        };
        error.set_suggestions(find_suggestions(text, error, options, read));
    }

    /// Applies the lines around a maze and the legend, and resolves the endpoints.
    fn interpret(
        &mut self,
        section: Section<Body>,
        options: &Options,
        progress: &mut Progress<'_>,
    ) -> Result<Reading, Error> {
        let Section { body, header, footer, is_last, .. } = section;
        let all_annotations = Annotations { header: &header, footer: &footer };
        let annotations = if options.strict {
            &Annotations { header: &[], footer: &[] }
        } else {
            &all_annotations
        };
        let is_first = progress.maze_count == 0 && progress.extent != Extent::Part;
        let mut apply_annotations = |size: (usize, usize), hints: &mut EndpointHints| {
            let is_count = |count: isize| is_first && (count == 1 || !is_last);
            let maze_count = annotations.apply(size, hints, is_count, options)?;
            progress.declared_maze_count = maze_count.unwrap_or(progress.declared_maze_count);
            Ok::<(), Error>(())
        };

        let (mut parsed, layout_settings) = match body? {
            Body::Rooms(mut parsed, format) => {
                apply_annotations((parsed.grid.rows(), parsed.grid.cols()), &mut parsed.hints)?;
                (*parsed, list_format_settings(options.format.unwrap_or(format), options))
            }
            Body::Cells(mut rows) => {
                let (crop, mut hints) = crop_rows(&mut rows, options)?;
                let GridRows {
                    text_grid,
                    format,
                    line_range,
                    ambiguous_gap,
                    notes,
                    has_overhang,
                    ..
                } = *rows;
                let mut layout = text_grid.layout;
                layout.column_count =
                    layout.column_count.or(has_overhang.then(|| text_grid.symbols.col_count()));
                apply_annotations(
                    (text_grid.symbols.row_count(), text_grid.symbols.col_count()),
                    &mut hints,
                )?;
                let declared_roles = annotations.list_roles();
                let LegendResult { mut parsed, histogram } =
                    apply_detected_legend(text_grid, &declared_roles, hints, options)?;
                if let Some(line) = ambiguous_gap
                    .filter(|_| parsed.hints.starts.is_empty() && parsed.hints.goals.is_empty())
                {
                    return Err(ErrorKind::AmbiguousEmptyLine.at(Location::blank(line, 1)));
                }
                if parsed.notes.is_empty()
                    && declared_roles.is_empty()
                    && format != Format::MovingAi
                {
                    self.dialect_cache.learn(layout, &histogram, options);
                }
                parsed.notes.splice(..0, notes);

                let mut settings = list_format_settings(format, options);
                if options.describe && format == Format::Grid {
                    let first_line = line_range[0] + crop.rows.start;
                    let last_line = if layout.has_blank_cells {
                        line_range[0] + crop.rows.end - 1
                    } else {
                        line_range[1]
                    };
                    let last_footer_line = footer
                        .iter()
                        .rfind(|line| !line.text.is_empty())
                        .map_or(0, |line| line.number);
                    let footer_length = last_footer_line.saturating_sub(last_line)
                        + options.skip_footer.unwrap_or(0);
                    let header_length = first_line - 1 - progress.line_offset;
                    settings.truncate(1);
                    settings
                        .extend((header_length > 0).then_some(Setting::SkipLines(header_length)));
                    settings
                        .extend((footer_length > 0).then_some(Setting::SkipFooter(footer_length)));
                }
                if options.describe && format != Format::MovingAi {
                    settings.extend(list_layout_settings(layout, &crop, &parsed));
                }
                (parsed, settings)
            }
        };
        if options.describe {
            let interpretation = parsed.interpretation.get_or_insert_default();
            interpretation.layout = layout_settings;
            interpretation.skipped_lines = all_annotations.list_skipped_lines();
        }
        parsed.into_reading(options)
    }
}

/// Removes the margins of `rows`. Returns the crop, and the endpoints that labels point at.
fn crop_rows(rows: &mut GridRows, options: &Options) -> Result<(Crop, EndpointHints), Error> {
    let mut crop = detect_crop(&rows.text_grid, rows.line_range[0], options)?;
    let (row_count, col_count) =
        (crop.rows.len().div_ceil(crop.row_step), crop.cols.len().div_ceil(crop.col_step));
    options.check_size(row_count, col_count)?;
    crop.cols.end = crop.cols.end.max(crop.cols.start + 1);
    rows.text_grid.symbols.crop(&crop)?;
    if crop.is_repeated {
        rows.notes.push(Note::CellWidth(crop.col_step));
    }
    let mut hints = EndpointHints { fallback: rows.fallback, ..EndpointHints::default() };
    for label in &rows.side_labels {
        let row = label.row.saturating_sub(crop.rows.start) / crop.row_step;
        let cell =
            CellSet::from_cell(Cell::new(row, if label.is_left { 0 } else { col_count - 1 }));
        let cells = if label.role == Role::Start { &mut hints.starts } else { &mut hints.goals };
        *cells = std::mem::take(cells).union(cell)?;
    }
    Ok((crop, hints))
}

/// The setting for `format`, and those for the lines that `options` skip.
fn list_format_settings(format: Format, options: &Options) -> Vec<Setting> {
    let skipped =
        [options.skip_lines.map(Setting::SkipLines), options.skip_footer.map(Setting::SkipFooter)];
    [Setting::Format(format)].into_iter().chain(skipped.into_iter().flatten()).collect()
}

/// The settings that split rows as `layout` does and then apply `crop`.
fn list_layout_settings(layout: Layout, crop: &Crop, parsed: &ParsedGrid) -> Vec<Setting> {
    let cell_width = layout.cell_width * crop.col_step;
    let skip_columns = layout.skip_columns + layout.cell_width * crop.cols.start;
    let states_width = layout.has_blank_cells || layout.column_count.is_some();
    let settings = [
        Some(Setting::Delimiter(layout.delimiter)),
        (cell_width > 1 && layout.delimiter == Delimiter::None)
            .then_some(Setting::CellWidth(cell_width)),
        (skip_columns > 0).then_some(Setting::SkipColumns(skip_columns)),
        states_width.then(|| Setting::ColumnCount(parsed.grid.cols())),
    ];
    settings.into_iter().flatten().collect()
}

/// Removes the last `line_count` lines of `text`. Empty lines at its very end are not counted.
fn remove_footer(mut text: &[u8], line_count: usize) -> &[u8] {
    if line_count > 0 {
        text = &text
            [..text.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1)];
    }
    for _ in 0..line_count {
        let Some(ending) = memchr::memrchr2(b'\n', b'\r', text) else { return &[] };
        text = &text[..ending - usize::from(text[..=ending].ends_with(b"\r\n"))];
    }
    text
}
