//! The options that ask `solve` for more than a shortest path.

use clap::Args;
use maze_bfs::parse::Endpoint;

/// The flags that apply to a single search, and so not to a route through waypoints.
const SINGLE_SEARCH_FLAGS: [&str; 7] =
    ["count", "closest", "animate", "explain", "explored", "queries", "show_walls"];

#[derive(Args)]
pub(crate) struct QuestionArgs {
    /// Pass through the waypoint ROW,COL; may be repeated
    ///
    /// The waypoints are visited in the order given. On a ROS map they are X,Y in meters, and
    /// on a Tiled or LDtk map they may be object names.
    #[arg(long, value_name = "CELL", allow_hyphen_values = true, conflicts_with_all = SINGLE_SEARCH_FLAGS)]
    pub(crate) via: Vec<Endpoint>,

    /// Visit every cell with SYMBOL, in the best order
    ///
    /// The route ends at a goal, and is exactly the shortest. There may be up to 20 such cells.
    #[arg(long, value_name = "SYMBOL", allow_hyphen_values = true, conflicts_with_all = ["via", "turn_cost", "break_walls"], conflicts_with_all = SINGLE_SEARCH_FLAGS)]
    pub(crate) collect: Option<String>,

    /// Also print the exact number of shortest paths
    #[arg(long, conflicts_with_all = ["closest", "show_walls", "turn_cost", "break_walls"])]
    pub(crate) count: bool,

    /// With no path, go to the cell closest to a goal
    ///
    /// A goal may then be a wall, and a start on a wall moves to the nearest open cell. The exit
    /// status is still 1 unless a goal is reached.
    #[arg(long, conflicts_with = "show_walls")]
    pub(crate) closest: bool,

    /// Animate the search in the terminal, or in -o FILE.gif
    #[arg(long, conflicts_with_all = ["queries", "show_walls"])]
    pub(crate) animate: bool,
}
