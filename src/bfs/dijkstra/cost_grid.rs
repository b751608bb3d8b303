//! The least cost of reaching every cell.

use std::sync::Arc;

use super::Problem;
use super::generic::Search;
use super::label::{Edge, Key};
use super::metric::Metric;
use super::model::Model;
use super::tiled_grid::TiledLayout;
use super::zeroed_buffer::ZeroedBuffer;
use crate::maze::{Cell, OutOfMemory, TotalCost};

#[derive(Clone, Debug)]
pub(in crate::bfs) struct CostGrid {
    metric: Metric,
    layout: TiledLayout,
    keys: Keys,
    max_key: u128,
}

/// Each cell's key plus 1, or 0 if it is unreachable.
#[derive(Clone, Debug)]
enum Keys {
    Narrow(Arc<ZeroedBuffer<u64>>),
    Wide(Arc<ZeroedBuffer<u128>>),
}

impl CostGrid {
    /// Returns `None` if `cell`, which must be in the grid, is unreachable.
    #[inline]
    pub(in crate::bfs) fn get(&self, cell: Cell) -> Option<TotalCost> {
        let index = self.layout.cell_index(cell);
        let value = match &self.keys {
            Keys::Narrow(keys) => keys[index].into(),
            Keys::Wide(keys) => keys[index],
        };
        Some(self.metric.decode_key(value.checked_sub(1)?))
    }

    /// The largest cost of a reachable cell.
    pub(in crate::bfs) fn max(&self) -> TotalCost {
        self.metric.decode_key(self.max_key)
    }
}

/// Returns the least cost from any start to each cell. With a wall budget, wall cells have a cost
/// too. The goals are ignored.
pub(in crate::bfs) fn compute_costs(problem: Problem<'_>) -> Result<CostGrid, OutOfMemory> {
    let run_model = |model: Model<'_>| match model.metric.fits_u64() {
        true => fill_costs(&model, Keys::Narrow),
        false => fill_costs(&model, Keys::Wide),
    };
    if let Some(relaxed_model) = Model::without_wall_limit(problem, 1)
        && let Some(costs) = run_model(relaxed_model)?
    {
        return Ok(costs);
    }
    Ok(run_model(Model::new(problem, 1))?.expect("the model enforces the wall budget"))
}

/// Returns `None` if the cheapest path to some cell exceeds the wall budget.
fn fill_costs<K: Key>(
    model: &Model<'_>,
    wrap_keys: fn(Arc<ZeroedBuffer<K>>) -> Keys,
) -> Result<Option<CostGrid>, OutOfMemory> {
    let Problem { grid, rules, .. } = model.problem;
    let layout = TiledLayout::new(grid);
    let (mut keys, mut max_key) = (ZeroedBuffer::new(layout.element_count())?, 0);
    let mut search = Search::<K>::from_starts(model)?;
    search.disable_tracing();
    for _ in 0..grid.cell_count() {
        let Some(label) = search.settle_next_cell()? else { break };
        if label.broken_wall_count as usize > rules.wall_budget {
            return Ok(None);
        }
        // A source's key may include a turn from a diagonal `facing`, which an empty path omits.
        let key = if label.arrival().edge() == Edge::Source { 0 } else { label.key.into() };
        keys[layout.cell_index(label.cell())] = K::from_u128(key + 1);
        max_key = max_key.max(key);
    }
    Ok(Some(CostGrid { metric: model.metric, layout, keys: wrap_keys(Arc::new(keys)), max_key }))
}
