//! The deterministic reader of grids. It applies a [`Layout`] and a [`Legend`], and infers nothing.
//!
//! | Step | From | To | File |
//! |---|---|---|---|
//! | Split | A line and a [`Layout`] | One code of the [`SymbolTable`] for each cell | `splitter.rs` |
//! | Store | Rows of codes | A [`SymbolGrid`], at about a bit a cell | `builder.rs`, `parallel_rows.rs` |
//! | Resolve | A [`SymbolGrid`] and a [`Legend`] | Walls, weights and marked cells | `legend.rs`, `weights.rs` |

mod builder;
mod context;
mod layout;
mod legend;
mod parallel_rows;
mod splitter;
mod symbol_grid;
mod symbol_table;
mod weights;

pub(super) use builder::{GridBuilder, TextGrid};
pub(super) use context::ReadContext;
pub(super) use layout::{Layout, strip_enclosure};
pub(super) use legend::Legend;
pub(super) use splitter::Splitter;
pub(super) use symbol_grid::{Crop, SymbolGrid};
pub(super) use symbol_table::{EMPTY_FIELD, MINUS_ONE, SymbolTable, parse_number};
