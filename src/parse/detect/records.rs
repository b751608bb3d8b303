//! Recognizes JSON records, and chooses the reader for the maze in each.

use serde_json::Value;

use super::record_keys;
use crate::parse::endpoints::{depends_on_layout, merge_record_endpoints};
use crate::parse::formats::objects;
use crate::parse::formats::record::values::{
    decode_string, parse_array, parse_endpoints, skip_brackets, to_text,
};
use crate::parse::formats::record::{Record, RecordError, is_filler, locate_value};
use crate::parse::formats::rooms::strokes::is_box_glyph;
use crate::parse::{
    Endpoint, EndpointKind, EndpointRule, Error, Format, Interpretation, Line, LineReader,
    Location, Needs, Options, Reading, ResolveError, Setting,
};

/// The number of lines of text, such as a damaged record, that may precede the first key.
const MAX_LINES_BEFORE_KEY: usize = 3;

/// Reads the one maze in an array literal or in any other text.
pub(crate) type ReadText<'a> = &'a mut dyn FnMut(Line<'_>, &Options) -> Result<Reading, Error>;

/// Returns true if an object with a key begins in the first lines, or the first is a 2-D array.
pub(crate) fn contains_records(lines: &mut LineReader<'_>) -> Result<bool, Error> {
    let (mut text_line_count, mut follows_brace) = (0, false);
    while text_line_count <= MAX_LINES_BEFORE_KEY
        && let Some(line) = lines.next_line()?
    {
        let (_, element) = skip_brackets(line.text.trim_ascii());
        let fields = if follows_brace { Some(line.text) } else { element.strip_prefix(b"{") };
        if fields.is_some_and(starts_with_key) || text_line_count == 0 && is_2d_array(line.text) {
            return Ok(true);
        }
        // A long line is a grid row, and so may be many lines that look like comments.
        if line.text.len() > 4096 || line.number > 100 {
            break;
        }
        if !is_filler(line) {
            text_line_count += 1;
            follows_brace = element == b"{";
        }
    }
    Ok(false)
}

/// Returns true if `text` begins with `"key":`, which the inside of a C array never does.
fn starts_with_key(text: &[u8]) -> bool {
    let Some(key) = text.trim_ascii_start().strip_prefix(b"\"") else { return false };
    let end = key.iter().position(|&byte| byte == b'"');
    end.is_some_and(|end| key[end + 1..].trim_ascii_start().starts_with(b":"))
}

/// Returns true if `text` is one complete array of arrays, which is a record with only its maze.
fn is_2d_array(text: &[u8]) -> bool {
    let rows = text.trim_ascii().strip_prefix(b"[").and_then(|rest| rest.strip_suffix(b"]"));
    rows.is_some_and(|rows| matches!(rows.trim_ascii(), [b'[', .., b']']))
}

/// Reads one record after another.
#[derive(Debug)]
pub(crate) struct RecordReader<'a> {
    options: &'a Options,
    /// `options` with the endpoints and the legend of the current record. It is reused, so that a
    /// record allocates nothing for them.
    merged: Options,
}

impl<'a> RecordReader<'a> {
    pub(crate) fn new(options: &'a Options) -> Self {
        let format = options.format.filter(|&format| format != Format::Records);
        Self {
            options,
            merged: Options { format, maze_key: None, answer_key: None, ..options.clone() },
        }
    }

    /// Reads the record `line`. Its fields are returned even if its maze is invalid.
    pub(crate) fn read<'line>(
        &mut self,
        line: Line<'line>,
        read_text: ReadText<'_>,
    ) -> (Record<'line>, Result<Reading, Error>) {
        let mut record = Record::default();
        let reading = if is_2d_array(line.text) && self.options.maze_key.is_none() {
            self.read_bare_maze(line, read_text)
        } else {
            Record::parse(line).and_then(|parsed| {
                record = parsed;
                self.read_fields(&mut record, line, read_text)
            })
        };
        let add_location = |mut error: Error| {
            error.location_mut().get_or_insert_with(|| Location::new(line, 0..1));
            error
        };
        let mut reading = reading.map_err(add_location);
        if let Ok(reading) = &mut reading
            && self.options.describe
        {
            self.describe_layout(&record, reading.interpretation.get_or_insert_default());
        }
        (record, reading)
    }

    /// Replaces the format of the maze with that of its `record`. The format inside a record is
    /// detected even under [`Options::strict`].
    fn describe_layout(&self, record: &Record<'_>, interpretation: &mut Interpretation) {
        let is_format = |setting: &Setting| matches!(setting, Setting::Format(_));
        let maze_index = record_keys::find_maze(record, self.options).ok().flatten();
        let maze_key =
            maze_index.map(|index| &record.fields[index].key).filter(|key| *key != "maze");
        let mut layout = vec![Setting::Format(Format::Records)];
        layout.extend(maze_key.map(|key| Setting::MazeKey(key.to_string())));
        layout.extend(interpretation.layout.drain(..).filter(|setting| !is_format(setting)));
        interpretation.layout = layout;
    }

    fn read_bare_maze(
        &mut self,
        maze: Line<'_>,
        read_text: ReadText<'_>,
    ) -> Result<Reading, Error> {
        self.merged.starts.clone_from(&self.options.starts);
        self.merged.goals.clone_from(&self.options.goals);
        self.merged.walls.clone_from(&self.options.walls);
        read_array(maze, &self.merged, read_text)
    }

    fn read_fields(
        &mut self,
        record: &mut Record<'_>,
        line: Line<'_>,
        read_text: ReadText<'_>,
    ) -> Result<Reading, Error> {
        let options = self.options;
        let Some(maze_index) = record_keys::find_maze(record, options)? else {
            return Err(self.describe_missing_maze(record, line, read_text).into());
        };
        let maze_json = record.fields[maze_index].value.get();
        record.fields[maze_index].defines_maze = true;

        let mut parse_field = |kind: EndpointKind, endpoints: &mut Vec<Endpoint>| {
            let Some(index) = record_keys::find_endpoint(record, kind, maze_json)? else {
                return Ok(());
            };
            let field = &mut record.fields[index];
            field.defines_maze = true;
            parse_endpoints(field.value.get(), options.notation, endpoints).ok_or_else(|| {
                let error = RecordError::InvalidEndpoint { key: field.key.to_string() };
                error.at(locate_value(field.value.get(), line))
            })
        };
        merge_record_endpoints(options, &mut self.merged, &mut parse_field)?;
        self.merged.walls.clone_from(&options.walls);
        if let Some((index, symbol)) = record_keys::find_wall_symbol(record) {
            record.fields[index].defines_maze = true;
            if options.walls.is_empty() && options.opens.is_empty() {
                self.merged.walls.push(symbol);
            }
        }

        let key = &record.fields[maze_index].key;
        let reading = read_maze(key, maze_json, line, &self.merged, read_text);
        let answer_key = options.answer_key.as_deref().unwrap_or("answer");
        if depends_on_layout(&reading) {
            let mut unused =
                record.fields.iter().filter(|field| !field.defines_maze && field.key != answer_key);
            if let Some(field) = unused.find(|field| record_keys::may_specify_endpoint(field)) {
                let location = Location::from_line(locate_value(field.value.get(), line));
                return Err(ResolveError::Unexplained.at(location));
            }
        }

        let mut reading = reading?;
        if options.starts.is_empty() && !self.merged.starts.is_empty() {
            reading.start_rule = EndpointRule::Record;
        }
        if options.goals.is_empty() && !self.merged.goals.is_empty() {
            reading.goal_rule = EndpointRule::Record;
        }
        if let Some(index) = record.find_unique(answer_key)? {
            reading.answer = Some(to_text(record.fields[index].value.get()).into_owned());
        }
        Ok(reading)
    }

    /// The error for a `record` without a maze key, with the keys whose values are readable grids.
    fn describe_missing_maze(
        &self,
        record: &Record<'_>,
        line: Line<'_>,
        read_text: ReadText<'_>,
    ) -> RecordError {
        let options = Options { needs: Needs::NoEnds, ..RecordReader::new(self.options).merged };
        let mut is_maze = |key: &str, json: &str| {
            let reading = read_maze(key, json, line, &options, read_text);
            reading.is_ok_and(|reading| {
                let grid = reading.maze.grid();
                grid.cell_count() > 2 && (grid.rows() > 1 || json.starts_with('['))
            })
        };
        let fields =
            record.other_fields().take(64).filter(|(key, value)| is_maze(key, value.get()));
        RecordError::NoMaze {
            key: self.options.maze_key.as_deref().unwrap_or("maze").into(),
            keys: record.get_keys(),
            candidates: fields.map(|(key, _)| key.into()).collect(),
        }
    }
}

/// Reads the value `json` of `key` in the record `line`.
fn read_maze(
    key: &str,
    json: &str,
    line: Line<'_>,
    options: &Options,
    read_text: ReadText<'_>,
) -> Result<Reading, Error> {
    let value = locate_value(json, line);
    let text = if !json.starts_with('[') {
        let text = decode_string(json);
        let text = text.ok_or_else(|| RecordError::InvalidMaze { key: key.into() }.at(value))?;
        quote_rectangle(&text).map_or(text, Into::into)
    } else if let Some(text) = join_room_lines(json, options) {
        text.into()
    } else {
        return read_array(value, options, read_text);
    };
    read_text(Line { text: text.as_bytes(), number: 1, column: 1 }, options).map_err(|mut error| {
        // The lines of the decoded text are not lines of the file.
        if let Some(location) = error.location_mut() {
            (location.line, location.column) = (value.number, value.column);
        }
        error
    })
}

fn read_array(
    array: Line<'_>,
    options: &Options,
    read_text: ReadText<'_>,
) -> Result<Reading, Error> {
    match skip_brackets(array.text) {
        (1.., [b'{', ..]) => objects::read(array, options)?.into_reading(options),
        _ => read_text(array, options),
    }
}

/// Joins a list of strings that are the lines of a room format or a Moving AI map, and not rows.
fn join_room_lines(json: &str, options: &Options) -> Option<String> {
    let (1, [b'"', first_string @ ..]) = skip_brackets(json.as_bytes()) else { return None };
    if matches!(first_string, [b'#' | b'.' | b'0' | b'1', ..]) && options.format.is_none() {
        return None;
    }
    let lines = parse_array(json)?.into_iter().map(|line| decode_string(line.get()));
    let text = lines.collect::<Option<Vec<_>>>()?.join("\n");
    let line = Line { text: text.as_bytes(), number: 1, column: 1 };
    super::formats::has_format_header(line, options, fearless_simd::Level::new()).then_some(text)
}

/// Converts a rectangle of symbols and spaces to a JSON list of rows. No editor has trimmed or
/// indented a string, so its blank rows and columns are floor, as they are in quoted rows.
fn quote_rectangle(text: &str) -> Option<String> {
    let is_cell = |character: char| match character {
        _ if !character.is_ascii() => !is_box_glyph(character),
        _ => character.is_ascii_alphabetic() || " #%*@._-".contains(character),
    };
    let mut widths = text.lines().map(|row| row.chars().count());
    let is_rectangle = text.contains(' ')
        && text.lines().all(|row| row.chars().all(is_cell))
        && widths.next().is_some_and(|first_width| widths.all(|width| width == first_width));
    is_rectangle.then(|| Value::from_iter(text.lines()).to_string())
}
