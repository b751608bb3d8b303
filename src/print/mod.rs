//! Writers for paths, mazes, distances and images. [`path`] prints the default output.
//!
//! Writers take zero-based cells, and convert them to the requested [`Coordinates`]. They make many
//! small writes, so a file needs a [`BufWriter`](std::io::BufWriter).
//!
//! ```
//! use maze_bfs::{Maze, Order, bfs, print};
//!
//! let maze: Maze = "5 0 1\n1 0 8".parse()?;
//! let route = bfs::solve(&maze, Order::default())?;
//! let mut out = Vec::new();
//! print::path::text(&mut out, route.as_ref())?;
//! assert_eq!(out, b"Path:\n(0,1) (1,1) (1,2) \ntotal steps:3\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod buffer;
mod coordinates;
pub mod csv;
pub mod distances;
pub mod explanation;
pub mod grid;
pub mod json;
mod json_object;
mod long_path;
pub mod moves;
pub mod npy;
pub mod path;
#[cfg(feature = "pictures")]
pub mod picture;
pub mod rooms;

pub use coordinates::{Coordinates, Decimal, Point};
pub use rooms::Error;
