use crate::maze::{Cell, EndpointError, OutOfMemory};

/// The maximum number of items to collect. Each item doubles the time to order them.
pub const MAX_ITEMS: usize = 20;

/// A query that a [`Searcher`](super::Searcher) cannot answer. "No path" is not an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// An endpoint is outside the grid.
    #[error(transparent)]
    Endpoint(#[from] EndpointError),
    /// The operation cannot honor one of the search options.
    #[error("{operation} does not support {option}")]
    Unsupported {
        /// For example, "counting paths".
        operation: &'static str,
        /// For example, "a turn cost".
        option: &'static str,
    },
    /// An allocation failed.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

/// Why there is no route through a list of waypoints or items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WalkError {
    /// The first waypoint or item that is unreachable from the start, or is a wall.
    #[error("{0} cannot be reached")]
    OutOfReach(Cell),
    /// Every waypoint or item is reachable, but no goal is.
    #[error("no goal can be reached")]
    NoPath,
    /// There are more than [`MAX_ITEMS`] items.
    #[error("there are more than {MAX_ITEMS} items to collect, which is the limit")]
    TooManyItems,
    /// An allocation failed.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    /// A cell is outside the grid, or an option is not supported.
    #[error(transparent)]
    Search(SearchError),
}

impl From<SearchError> for WalkError {
    fn from(error: SearchError) -> Self {
        match error {
            SearchError::OutOfMemory(error) => Self::OutOfMemory(error),
            error => Self::Search(error),
        }
    }
}
