//! Reads mazes, finds their shortest paths, and prints them. This is the library behind the
//! `maze-bfs` command.
//!
//! ```
//! use maze_bfs::Maze;
//!
//! let maze = Maze::from_rows([[5, 0, 1], [1, 0, 8]])?;
//! if let Some(route) = maze.solve()? {
//!     assert_eq!(route.to_string(), "RDR");
//!     for cell in &route {
//!         println!("{},{}", cell.row, cell.col);
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A maze without a path is an answer (`None`), not an error.
//!
//! Data flows one way: [`parse`] makes a [`Maze`], [`bfs`] finds a [`Route`], and [`mod@print`] writes
//! it. [`check`] grades other people's routes, and [`generate`] makes new mazes.
//!
//! ```
//! use maze_bfs::{Maze, Order, bfs, print};
//!
//! let maze: Maze = "\
//!     5 0 1
//!     1 0 8".parse()?;
//! let route = bfs::solve(&maze, Order::default())?;
//! assert_eq!(route.as_ref().map(|route| route.steps()), Some(3));
//! print::path::text(&mut std::io::stdout(), route.as_ref())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! All are on by default. With `default-features = false` the library has few dependencies.
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` | The program, and all of the below |
//! | `count` | Counting shortest paths, in numbers of any size |
//! | `maps` | Reading Tiled, LDtk, ROS and NumPy maps, and `pictures` |
//! | `pictures` | Reading and drawing images |
//! | `utf16` | Text that begins with a byte order mark |

pub mod bfs;
pub mod check;
mod frame;
pub mod generate;
#[cfg(feature = "pictures")]
pub mod image;
mod maze;
mod notation;
mod parallel;
pub mod parse;
pub mod print;
#[cfg(test)]
mod testing;

pub use frame::MapFrame;
pub use maze::{
    Cell, Corners, Cost, Diagonals, EndpointError, Grid, Length, MAX_CELLS, MAX_SIDE, Maze,
    MazeError, Move, MoveRules, NoRooms, Order, OrderError, OutOfMemory, RadiusError, Route,
    RouteCost, SetCellError, TotalCost, Wall, Weight, WeightCountError, WeightError, Weights,
};
pub use notation::Notation;
