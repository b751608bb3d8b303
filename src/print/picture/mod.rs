//! Image output. A [`Scene`] describes what to show. [`terminal()`], [`png()`], [`jpeg()`] and
//! [`svg()`] render it, and [`gif()`] animates a search over it. A [`Sheet`] is a maze alone, in
//! black and white.
//!
//! ```
//! use maze_bfs::print::picture::{self, Scene};
//! use maze_bfs::{Maze, Order, bfs};
//!
//! let maze: Maze = "5 0 1\n1 0 8".parse()?;
//! let route = bfs::solve(&maze, Order::default())?;
//! let mut out = Vec::new();
//! picture::terminal(&mut out, &Scene { route: route.as_ref(), ..Scene::new(&maze) }, 80, false)?;
//! assert_eq!(String::from_utf8(out)?, "S ↓ ██\n██→ G\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod gif;
mod jpeg;
mod layout;
mod overlay;
mod palette;
mod png;
mod raster;
mod scene;
mod sheet;
mod style;
mod svg;
mod terminal;

pub use self::error::Error;
pub use self::gif::gif;
pub use self::jpeg::jpeg;
pub use self::png::png;
pub use self::scene::{Scene, Shading};
pub use self::sheet::Sheet;
pub use self::svg::svg;
pub use self::terminal::{count_terminal_lines, terminal};
