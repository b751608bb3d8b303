//! Maze generators. A [`Recipe`] and a seed give the same maze on every platform and in every
//! release.
//!
//! ```
//! use maze_bfs::generate::{Algorithm, Recipe};
//!
//! let recipe = Recipe::new(11, 21, Algorithm::Wilson { loops: 0.0 })?;
//! let maze = recipe.make(7)?;
//! assert_eq!(maze, recipe.make(7)?);
//! assert!(maze_bfs::bfs::steps(&maze)?.is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod algorithms;
mod recipe;
mod request;
mod rng;
mod scatter;
mod spanning_tree;

pub use recipe::{Algorithm, Recipe, RecipeError};
pub use request::{Ends, GenerateError, Request};
pub use rng::{Rng, nth_seed};
