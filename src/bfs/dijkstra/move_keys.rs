//! The key of a move, from the weight of a cell.

use super::label::Key;
use super::metric::Metric;
use crate::maze::{Cell, Grid, Weight, WeightStorage, Weights};

#[derive(Debug)]
pub(super) struct MoveKeys<'a, K> {
    grid: &'a Grid,
    metric: &'a Metric,
    storage: Option<&'a WeightStorage>,
    /// The keys of a straight and a diagonal move of weight 1.
    unit_keys: [K; 2],
    /// The same for each code of indexed weights.
    code_keys: Vec<[K; 2]>,
}

impl<'a, K: Key> MoveKeys<'a, K> {
    pub(super) fn new(grid: &'a Grid, metric: &'a Metric) -> Self {
        let compute_keys =
            |weight| [metric.straight_key(weight), metric.diagonal_key(weight)].map(K::from_u128);
        let (storage, unit_keys) =
            (grid.weights().map(Weights::storage), compute_keys(Weight::ONE));
        let get_keys =
            |&weight| if weight == Weight::ONE { unit_keys } else { compute_keys(weight) };
        let code_keys = match storage {
            Some(WeightStorage::Indexed { table, .. }) => table.iter().map(get_keys).collect(),
            _ => Vec::new(),
        };
        Self { grid, metric, storage, unit_keys, code_keys }
    }

    /// Loads the weights around each of `cells`. The loads are independent, so their cache misses
    /// overlap. Stable Rust has no safe prefetch instruction.
    #[inline(never)]
    pub(super) fn prefetch_weights(&self, cells: impl Iterator<Item = Cell>) {
        let (stride, last_index) = (self.grid.cols(), self.grid.cell_count() - 1);
        let indices = cells.map(|cell| self.grid.cell_to_index(cell)).flat_map(|index| {
            [index.saturating_sub(stride), index, (index + stride).min(last_index)]
        });
        std::hint::black_box(match self.storage {
            Some(WeightStorage::Indexed { codes, .. }) => {
                indices.fold(0, |sum, index| sum ^ u64::from(codes[index]))
            }
            Some(WeightStorage::Dense(weights)) => {
                indices.fold(0, |sum, index| sum ^ weights[index].get().to_bits())
            }
            None => 0,
        });
    }

    /// The key of a move that is charged for a wall cell.
    #[inline(always)]
    pub(super) fn get_wall_key(&self, is_diagonal: bool) -> K {
        self.unit_keys[usize::from(is_diagonal)]
    }

    /// The key of a move that is charged for the open cell at the row-major `index`.
    #[inline(always)]
    pub(super) fn get_key(&self, index: usize, is_diagonal: bool) -> K {
        match self.storage {
            None => self.unit_keys[usize::from(is_diagonal)],
            Some(WeightStorage::Indexed { codes, .. }) => {
                self.code_keys[usize::from(codes[index])][usize::from(is_diagonal)]
            }
            Some(WeightStorage::Dense(weights)) => K::from_u128(match is_diagonal {
                true => self.metric.diagonal_key(weights[index]),
                false => self.metric.straight_key(weights[index]),
            }),
        }
    }
}
