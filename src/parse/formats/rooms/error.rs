use crate::maze::Cell;
use crate::parse::{Error, ErrorKind, Location};

/// Input that breaks the rules of a room format. Rooms are `row,col`, counted from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum RoomError {
    #[error("line art must begin with its top wall, from post to post; correct or add it")]
    NoTopWall,
    #[error("the line art has no bottom wall; the file may be truncated")]
    NoBottomWall,
    #[error("this does not fit the line art's lattice, which has a post every {spacing} columns")]
    OffLattice { spacing: usize },
    #[error("the rooms hold more than {max_count} distinct non-ASCII symbols")]
    TooManySymbols { max_count: usize },
    #[error(
        "the rooms {first} and {second} disagree about the wall between them; set it in both or in neither"
    )]
    InconsistentWall { first: Cell, second: Cell },
    #[error("the room {room} is missing; each room needs one line")]
    MissingRoom { room: Cell },
    #[error("a room is listed twice; each room needs one line")]
    DuplicateRoom,
    #[error("expected {expected}")]
    UnexpectedText { expected: &'static str },
    #[error("this row has {found} rooms but the maze has {expected} columns")]
    RowLength { found: usize, expected: usize },
    #[error("the size line calls for {expected} rows of walls, but there are {found}")]
    RowCount { found: usize, expected: usize },
}

impl RoomError {
    pub(crate) fn at(self, location: impl Into<Option<Location>>) -> Error {
        ErrorKind::from(self).at(location)
    }
}
