//! Counts the cells of each value, for `inspect`.

use super::Role;

/// The most distinct values that are counted one by one.
const MAX_VALUE_COUNT: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Histogram {
    /// Each value, its role and its number of cells, in ascending order.
    entries: Vec<(f64, Role, u64)>,
    /// The number of cells with any other value.
    other_count: u64,
    /// The current row of the current layer, and of the layer below it.
    pub(super) values: Vec<f64>,
    values_below: Vec<f64>,
}

impl Histogram {
    /// Prepares `self.values` for a row of `length` values from the layer at `layer_index`.
    pub(super) fn begin_row(&mut self, layer_index: usize, length: usize) {
        std::mem::swap(&mut self.values, &mut self.values_below);
        self.values.resize(length, 0.0);
        if layer_index == 0 {
            self.values_below.clear();
        }
    }

    /// Counts the cells at `indices` of the current row, unless they repeat the layer below.
    pub(super) fn count_cells(&mut self, indices: impl Iterator<Item = usize>, role: Role) {
        for index in indices {
            let value = self.values[index];
            if self.values_below.get(index) == Some(&value) {
                continue;
            }
            match self.entries.binary_search_by(|(entry, ..)| entry.total_cmp(&value)) {
                Ok(position) => self.entries[position].2 += 1,
                Err(_) if self.entries.len() == MAX_VALUE_COUNT => self.other_count += 1,
                Err(position) => self.entries.insert(position, (value, role, 1)),
            }
        }
    }

    pub(super) fn list_facts(&self) -> Vec<(&'static str, String)> {
        let format_entry = |&(value, role, count): &(f64, Role, u64)| {
            let role = match role {
                Role::Wall => "wall".into(),
                Role::Open => "open".into(),
                Role::Weighted(weight) => format!("cost {weight}"),
                Role::Marker => "marker".into(),
            };
            ("value", format!("{value} ({role}, count {count})"))
        };
        let others = (self.other_count > 0)
            .then(|| ("value", format!("others (count {})", self.other_count)));
        self.entries.iter().map(format_entry).chain(others).collect()
    }
}
