//! A 2-D JSON array with an object per cell, or per room. True is a wall.
//!
//! ```text
//! [[{"wall": false, "start": true}, {"wall": true}], ...]
//! [[{"north": true, "east": false, "south": true, "west": true}, ...], ...]
//! ```

use serde_json::value::RawValue;

use super::record::values::parse_array;
use super::record::{Record, RecordError, locate_value, to_syntax_error};
use super::rooms::{ALL_SIDES, EAST, NORTH, RoomGridBuilder, SOUTH, WEST};
use crate::maze::{Cell, CellSet, Grid};
use crate::parse::labels::{classify_label, contains_word, split_words};
use crate::parse::position::parse_integer;
use crate::parse::{EndpointKind, Error, Line, Location, Options, ParsedGrid};

const SIDE_WORDS: [(u8, &[&str]); 4] = [
    (NORTH, &["north", "n", "top", "up"]),
    (EAST, &["east", "e", "right"]),
    (SOUTH, &["south", "s", "bottom", "down"]),
    (WEST, &["west", "w", "left"]),
];
const WALL_WORDS: [&str; 4] = ["wall", "obstacle", "blocked", "solid"];
const OPEN_WORDS: [&str; 3] = ["walkable", "passable", "traversable"];
/// Words of a key that do not change its meaning.
const FILLER_WORDS: [&str; 6] = ["is", "has", "point", "node", "cell", "walls"];

/// What a boolean key says about its object.
#[derive(Clone, Copy)]
enum Property {
    Wall,
    Open,
    Side(u8),
    Endpoint(EndpointKind),
}

/// The properties of one object.
#[derive(Default)]
struct Object {
    is_wall: Option<bool>,
    /// The sides that have a key, and those of them that are walls.
    known_sides: u8,
    wall_mask: u8,
    is_start: bool,
    is_goal: bool,
}

/// Reads the array `maze`. Its first object decides whether the objects are rooms or cells.
pub(crate) fn read(maze: Line<'_>, options: &Options) -> Result<ParsedGrid, Error> {
    if !options.walls.is_empty() || !options.opens.is_empty() || options.numeric_weights {
        return Err(RecordError::NoSymbols.at(maze));
    }
    let rows: Vec<&RawValue> =
        serde_json::from_slice(maze.text).map_err(|error| to_syntax_error(&error, maze))?;
    let error_at = |value: &RawValue, error: RecordError| error.at(locate_value(value.get(), maze));
    let mut builder = RoomGridBuilder::new(options);
    let (mut col_count, mut has_rooms) = (None, None);
    // The wall mask of each room, or 1 for each cell that is a wall, in row-major order.
    let mut walls = Vec::new();
    let (mut starts, mut goals) = (Vec::new(), Vec::new());

    for (row, row_value) in rows.iter().enumerate() {
        let values = parse_array(row_value.get())
            .ok_or_else(|| error_at(row_value, RecordError::NotAnObjectGrid))?;
        let (found, expected) = (values.len(), *col_count.get_or_insert(values.len()));
        if found != expected {
            return Err(error_at(row_value, RecordError::RowLength { found, expected }));
        }
        options.check_size(row + 1, found)?;
        for (col, value) in values.iter().enumerate() {
            let cell = Cell::new(row, col);
            let record = Record::parse_text(value.get())
                .map_err(|_| error_at(value, RecordError::NotAnObjectGrid))?;
            check_coordinates(&record, cell).map_err(|error| error_at(value, error))?;
            let mut object = Object::default();
            object.add_properties(&record);
            let is_room = object.known_sides == ALL_SIDES;
            walls.push(match (*has_rooms.get_or_insert(is_room), object.is_wall) {
                (true, None | Some(false)) if is_room => object.wall_mask,
                (false, Some(is_wall)) if object.known_sides == 0 => u8::from(is_wall),
                _ => {
                    let keys = record.get_keys();
                    return Err(error_at(value, RecordError::UnknownSchema { keys }));
                }
            });
            starts.extend(object.is_start.then_some(cell));
            goals.extend(object.is_goal.then_some(cell));
        }
        if has_rooms == Some(true) {
            let locate =
                |col: usize| Some(Location::from_line(locate_value(values[col].get(), maze)));
            builder.push_masks(&walls[row * found..], locate)?;
        }
    }

    let col_count = col_count.unwrap_or(0);
    let mut parsed = if has_rooms == Some(true) {
        let grid = Grid::from_rooms(builder.finish().open_tiles);
        if has_open_boundary(&grid) {
            return Err(RecordError::InvertedSides.at(maze));
        }
        ParsedGrid::new(grid)
    } else {
        let is_open = |cell: Cell| walls[cell.row * col_count + cell.col] == 0;
        ParsedGrid::new(Grid::from_fn(rows.len(), col_count, is_open)?)
    };
    parsed.hints.starts = CellSet::from_sorted_cells(starts)?;
    parsed.hints.goals = CellSet::from_sorted_cells(goals)?;
    Ok(parsed)
}

impl Object {
    /// Adds the boolean fields of `record`, and those of its `walls` object.
    fn add_properties(&mut self, record: &Record<'_>) {
        let walls = record.get("walls").and_then(|walls| Record::parse_text(walls.get()).ok());
        for field in record.fields.iter().chain(walls.iter().flat_map(|walls| &walls.fields)) {
            let value = match field.value.get() {
                "true" | "1" => true,
                "false" | "0" => false,
                _ => continue,
            };
            match classify_key(&field.key) {
                Some(Property::Wall) => self.is_wall = Some(value || self.is_wall == Some(true)),
                Some(Property::Open) => self.is_wall = Some(!value || self.is_wall == Some(true)),
                Some(Property::Side(side)) => {
                    self.known_sides |= side;
                    self.wall_mask |= side * u8::from(value);
                }
                Some(Property::Endpoint(EndpointKind::Start)) => self.is_start |= value,
                Some(Property::Endpoint(EndpointKind::Goal)) => self.is_goal |= value,
                None => {}
            }
        }
    }
}

/// Classifies keys such as `isWall`, `north`, `top_wall` and `startPoint`.
fn classify_key(key: &str) -> Option<Property> {
    let mut property = None;
    for word in split_words(key).filter(|word| !contains_word(&FILLER_WORDS, word)) {
        let side = SIDE_WORDS.iter().find(|(_, words)| contains_word(words, word));
        property = match (property, side) {
            (None | Some(Property::Wall), Some(&(side, _))) => Some(Property::Side(side)),
            _ if contains_word(&WALL_WORDS, word) => property.or(Some(Property::Wall)),
            (None, None) if contains_word(&OPEN_WORDS, word) => Some(Property::Open),
            (None, None) => Some(Property::Endpoint(classify_label(word)?)),
            _ => return None,
        };
    }
    property
}

/// Checks that an object's own coordinates do not contradict its `cell`, as those of a column-major
/// array do. They may count from 1, and `x` and `y` may be pixels.
fn check_coordinates(record: &Record<'_>, cell: Cell) -> Result<(), RecordError> {
    let get_index = |key: &str| usize::try_from(parse_integer(record.get(key)?.get())?).ok();
    let misplaced = |key: &str| Err(RecordError::MisplacedObject { cell, key: key.into() });
    for (key, expected) in [("row", cell.row), ("col", cell.col)] {
        if get_index(key).is_some_and(|index| index != expected && index != expected + 1) {
            return misplaced(key);
        }
    }
    let is_transposed = (get_index("x"), get_index("y")) == (Some(cell.row), Some(cell.col));
    if is_transposed && cell.row != cell.col { misplaced("x") } else { Ok(()) }
}

/// Returns true if more than half of the outer wall of a room `grid` is missing.
fn has_open_boundary(grid: &Grid) -> bool {
    let tiles = grid.open_tiles();
    tiles.border_cells().filter(|&tile| tiles.get(tile)).count() > grid.rows() + grid.cols()
}
