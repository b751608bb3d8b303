//! What a reader returns: the maze, and how it was read.

use std::fmt;

use super::escape_control_characters;
use super::{Coordinates, EndpointKind, EndpointRule, Interpretation};
use crate::frame::MapFrame;
use crate::maze::{Cell, CellSet, Maze};

/// A maze, and the other data of its input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// The grid and its endpoints.
    pub maze: Maze,
    /// What was inferred or adjusted.
    pub notes: Vec<Note>,
    /// The answer that a record or a hex file comes with: the content of a string, or any other
    /// value as JSON text.
    pub answer: Option<String>,
    /// The source of the starts.
    pub start_rule: EndpointRule,
    /// The source of the goals.
    pub goal_rule: EndpointRule,
    /// The metric frame of a ROS map.
    pub frame: Option<MapFrame>,
    /// Labeled details of the input's format, such as a map's layers.
    pub facts: Vec<(&'static str, String)>,
    /// How a text was read, if the options ask to [`describe`](super::Options::describe) it.
    pub interpretation: Option<Box<Interpretation>>,
    /// The symbols that were read as open, other than the floor and the markers.
    pub item_symbols: Vec<String>,
    pub(crate) items: CellSet,
    /// The cells of each object name in a Tiled or LDtk map.
    #[cfg(feature = "maps")]
    pub(crate) objects: Vec<(String, CellSet)>,
    /// Whether 1 was read as wall and 0 as open by convention.
    pub is_zero_one: bool,
    /// The image that the maze was read from, at one pixel for each cell.
    #[cfg(feature = "pictures")]
    pub source_image: Option<crate::image::SourceImage>,
}

impl Reading {
    /// For an image of an upright square maze, returns the rooms or blocks that its pixels draw.
    ///
    /// # Errors
    ///
    /// Fails if memory runs out.
    #[cfg(feature = "pictures")]
    pub fn drawn_maze(&self) -> Result<Option<Maze>, crate::OutOfMemory> {
        self.source_image.as_ref().map_or(Ok(None), |image| image.resample_maze(&self.maze))
    }

    /// The cells that hold the [`item`](super::Options::item) symbol, in row-major order. Without
    /// that option, they are the collectibles `C` of a so_long map.
    pub fn items(&self) -> impl Iterator<Item = Cell> + Clone {
        self.items.iter()
    }
}

/// Something that was inferred or adjusted. Cells are in the notation of the options.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Note {
    /// The endpoints were inferred. `goal` is the first goal.
    Endpoints { start: Cell, goal: Cell, rule: EndpointRule },
    /// One endpoint was inferred, and the other is specified or not required.
    Endpoint { kind: EndpointKind, cell: Cell, rule: EndpointRule },
    /// The wall or the floor is not a conventional symbol.
    Legend { wall: String, floor: String },
    /// A first line of column numbers was skipped.
    Header,
    /// A first column of row numbers was skipped.
    RowNumbers,
    /// Each cell is drawn this many characters wide.
    CellWidth(usize),
    /// The light parts of an image are its walls.
    LightWalls,
    /// The top left cell of an infinite Tiled map is the tile at these map coordinates.
    MapOrigin { x: i64, y: i64 },
    /// An endpoint was on a wall, and was replaced with the nearest open cells.
    Moved { from: Coordinates, to: Vec<Coordinates> },
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Endpoints { start, goal, rule } => {
                write!(f, "the start {start} and goal {goal} are {rule}")
            }
            Self::Endpoint { kind, cell, rule } => {
                write!(f, "the {kind} {cell} is inferred from {rule}")
            }
            Self::Legend { wall, floor } => {
                let [wall, floor] = [wall, floor].map(|symbol| escape_control_characters(symbol));
                write!(f, "`{wall}` is read as wall and `{floor}` as floor")
            }
            Self::Header => f.write_str("the first line is read as column numbers"),
            Self::RowNumbers => f.write_str("the first column is read as row numbers"),
            Self::CellWidth(width) => write!(f, "each cell is read as {width} characters wide"),
            Self::LightWalls => f.write_str("light is read as wall"),
            Self::MapOrigin { x, y } => write!(f, "the top left cell is the tile at x={x}, y={y}"),
            Self::Moved { from, to } => {
                let nearest: Vec<String> = to.iter().map(Coordinates::to_string).collect();
                write!(
                    f,
                    "{from} is blocked, so the nearest open cell is used: {}",
                    nearest.join(" or ")
                )
            }
        }
    }
}
