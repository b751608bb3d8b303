//! The model: cells, moves, the grid of walls and weights, and routes.

mod bitmap;
mod cell;
mod cell_set;
mod dilation;
mod grid;
mod length;
mod memory;
mod model;
mod move_rules;
mod moves;
mod predecessor_grid;
mod rooms;
mod route;
mod total_cost;
mod weights;

pub(crate) use bitmap::{Bitmap, EVEN_COLUMNS, set_bit_indices};
pub use cell::Cell;
pub(crate) use cell::gcd;
pub(crate) use cell_set::CellSet;
pub use grid::{EndpointError, Grid, MAX_CELLS, MAX_SIDE, RadiusError, SetCellError, Wall};
pub use length::{Corners, Cost, Diagonals, Length};
pub use memory::OutOfMemory;
pub(crate) use memory::allocate_zeroed;
pub use model::{Maze, MazeError};
pub use move_rules::{MoveRules, RouteCost};
pub use moves::{Move, Order, OrderError};
pub(crate) use predecessor_grid::PredecessorGrid;
pub use rooms::NoRooms;
pub(crate) use route::ReversedMoves;
pub use route::Route;
pub use total_cost::TotalCost;
pub(crate) use total_cost::{CostScale, multiply_by_sqrt_2};
pub(crate) use weights::WeightStorage;
pub use weights::{Weight, WeightCountError, WeightError, Weights};
