//! The generator parameters that determine a maze's walls.

use super::algorithms::{run_backtracker, run_prim, run_wilson};
use super::rng::Rng;
use super::scatter::generate_scatter;
use super::spanning_tree::SpanningTree;
use crate::maze::{MAX_SIDE, Maze, OutOfMemory};

/// A generation algorithm and its parameter.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(tag = "algorithm", rename_all = "lowercase")]
pub enum Algorithm {
    /// Randomized depth-first search: long, winding corridors.
    Backtracker {
        /// The fraction of the remaining inner walls to open.
        loops: f64,
    },
    /// Randomized Prim's algorithm: many short dead ends.
    Prim {
        /// The fraction of the remaining inner walls to open.
        loops: f64,
    },
    /// Wilson's algorithm: every perfect maze is equally likely.
    Wilson {
        /// The fraction of the remaining inner walls to open.
        loops: f64,
    },
    /// Independent random obstacles.
    Scatter {
        /// The probability that a cell is a wall.
        density: f64,
    },
}

/// Invalid generator parameters.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum RecipeError {
    #[error(
        "the size {row_count}x{column_count} is too small: a maze needs at least 1 row and 3 columns, or 3 rows and 1 column"
    )]
    TooSmall { row_count: usize, column_count: usize },
    #[error(
        "the size {row_count}x{column_count} is too large: a maze may have at most {MAX_SIDE} rows and as many columns"
    )]
    TooLarge { row_count: usize, column_count: usize },
    #[error("`loops` and `density` must be from 0 to 1, found {0}")]
    InvalidFraction(f64),
}

/// Generator parameters: a size and an algorithm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    row_count: usize,
    column_count: usize,
    algorithm: Algorithm,
}

impl Recipe {
    /// Creates the parameters for mazes of `row_count` by `column_count` cells, walls included.
    ///
    /// # Errors
    ///
    /// Fails if the size is below 1 by 3 or above [`MAX_SIDE`], or if the parameter of `algorithm`
    /// is not from 0 to 1.
    pub fn new(
        row_count: usize,
        column_count: usize,
        algorithm: Algorithm,
    ) -> Result<Self, RecipeError> {
        use Algorithm::{Backtracker, Prim, Scatter, Wilson};
        let fraction = match algorithm {
            Backtracker { loops } | Prim { loops } | Wilson { loops } => loops,
            Scatter { density } => density,
        };
        if row_count.min(column_count) < 1 || row_count.max(column_count) < 3 {
            Err(RecipeError::TooSmall { row_count, column_count })
        } else if row_count.max(column_count) > MAX_SIDE {
            Err(RecipeError::TooLarge { row_count, column_count })
        } else if !(0.0..=1.0).contains(&fraction) {
            Err(RecipeError::InvalidFraction(fraction))
        } else {
            Ok(Self { row_count, column_count, algorithm })
        }
    }

    /// Returns the algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Returns the number of cells in each maze.
    pub fn cell_count(&self) -> usize {
        self.row_count.saturating_mul(self.column_count)
    }

    /// Generates a solvable maze whose start is at the top left and goal at the bottom right.
    ///
    /// # Errors
    ///
    /// Fails if the maze cannot be allocated.
    pub fn make(&self, seed: u64) -> Result<Maze, OutOfMemory> {
        let rng = &mut Rng::new(seed);
        let create_tree = || SpanningTree::new(self.row_count, self.column_count);
        match self.algorithm {
            Algorithm::Backtracker { loops } => {
                run_backtracker(create_tree()?, rng).into_maze(loops, rng)
            }
            Algorithm::Prim { loops } => run_prim(create_tree()?, rng)?.into_maze(loops, rng),
            Algorithm::Wilson { loops } => run_wilson(create_tree()?, rng).into_maze(loops, rng),
            Algorithm::Scatter { density } => {
                generate_scatter(self.row_count, self.column_count, density, rng)
            }
        }
    }
}
