//! Connected-component labeling, by union-find over horizontal runs of pixels.

use std::ops::Range;

use super::rectangle::Rectangle;
use crate::maze::{Bitmap, Cell, OutOfMemory};

/// Which pixels are adjacent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Connectivity {
    /// Pixels that share a side, as on a path.
    Four,
    /// Pixels that share a side or a corner, as in a thin slanted wall.
    Eight,
}

#[derive(Clone, Copy)]
pub(super) struct Component {
    /// The index in [`Components::list`].
    pub(super) label: u32,
    pub(super) bounds: Rectangle,
    pub(super) area: usize,
    /// The number of horizontal runs, which grows with the complexity of the shape.
    pub(super) run_count: usize,
}

impl Component {
    /// Returns true if the component fills more than two thirds of its bounding box.
    pub(super) fn is_solid(&self) -> bool {
        3 * self.area > 2 * self.bounds.area()
    }
}

struct Run {
    row: u32,
    cols: Range<u32>,
    /// The index of the union-find parent, which is never a later run. After labeling, the label.
    link: u32,
}

impl Run {
    fn col_range(&self) -> Range<usize> {
        self.cols.start as usize..self.cols.end as usize
    }
}

pub(super) struct Components {
    /// In row-major order of their first pixels.
    pub(super) list: Vec<Component>,
    runs: Vec<Run>,
    row_count: usize,
    col_count: usize,
}

impl Components {
    pub(super) fn new(mask: &Bitmap, connectivity: Connectivity) -> Result<Self, OutOfMemory> {
        let mut runs = link_runs(mask, connectivity)?;
        let mut list: Vec<Component> = Vec::new();
        for index in 0..runs.len() {
            let run = &runs[index];
            let (bounds, area) =
                (Rectangle::from_run(run.row as usize, run.col_range()), run.cols.len());
            if run.link as usize == index {
                let label = list.len() as u32;
                runs[index].link = label;
                list.try_reserve(1)?;
                list.push(Component { label, bounds, area, run_count: 1 });
            } else {
                let label = runs[run.link as usize].link;
                runs[index].link = label;
                let component = &mut list[label as usize];
                component.bounds = component.bounds.union(bounds);
                component.area += area;
                component.run_count += 1;
            }
        }
        Ok(Self { list, runs, row_count: mask.rows(), col_count: mask.cols() })
    }

    /// Returns the pixels of the components that satisfy `is_selected`.
    pub(super) fn build_mask(
        &self,
        is_selected: impl FnMut(&Component) -> bool,
    ) -> Result<Bitmap, OutOfMemory> {
        let selection: Vec<bool> = self.list.iter().map(is_selected).collect();
        let mut mask = Bitmap::new(self.row_count, self.col_count)?;
        for run in self.runs.iter().filter(|run| selection[run.link as usize]) {
            mask.fill_range(run.row as usize, run.col_range());
        }
        Ok(mask)
    }

    pub(super) fn isolate_component(&self, component: &Component) -> Result<Bitmap, OutOfMemory> {
        self.build_mask(|other| other.label == component.label)
    }

    /// Returns the pixel of `component` that is nearest to the center of its bounding box.
    pub(super) fn find_center(&self, component: &Component) -> Cell {
        let (center, rows) = (component.bounds.center(), component.bounds.rows());
        if component.area == component.bounds.area() {
            return center;
        }
        let first = self.runs.partition_point(|run| (run.row as usize) < rows.start);
        self.runs[first..]
            .iter()
            .take_while(|run| (run.row as usize) < rows.end)
            .filter(|run| run.link == component.label)
            .map(|run| {
                let cols = run.col_range();
                Cell::new(run.row as usize, center.col.clamp(cols.start, cols.end - 1))
            })
            .min_by_key(|&pixel| (pixel.manhattan_distance(center), pixel))
            .unwrap_or(center)
    }

    pub(super) fn find_largest(&self) -> Option<&Component> {
        self.list.iter().max_by_key(|component| component.area)
    }
}

/// Lists the runs of `mask`, and unites each with the adjacent runs in the row above.
fn link_runs(mask: &Bitmap, connectivity: Connectivity) -> Result<Vec<Run>, OutOfMemory> {
    let corner = u32::from(connectivity == Connectivity::Eight);
    let mut runs: Vec<Run> = Vec::new();
    let mut above = 0..0;
    for row in 0..mask.rows() {
        let first_index = runs.len();
        runs.try_reserve(mask.cols() / 2 + 1)?;
        for cols in mask.runs_in_row(row) {
            let index = u32::try_from(runs.len()).map_err(|_| OutOfMemory)?;
            let cols = cols.start as u32..cols.end as u32;
            while !above.is_empty() && runs[above.start].cols.end + corner <= cols.start {
                above.start += 1;
            }
            runs.push(Run { row: row as u32, cols: cols.clone(), link: index });
            for other in above.clone() {
                if runs[other].cols.start >= cols.end + corner {
                    break;
                }
                let (root, other_root) =
                    (find_root(&mut runs, index), find_root(&mut runs, other as u32));
                runs[root.max(other_root) as usize].link = root.min(other_root);
            }
        }
        above = first_index..runs.len();
    }
    Ok(runs)
}

/// Finds the root of run `index`, with path halving.
fn find_root(runs: &mut [Run], mut index: u32) -> u32 {
    while runs[index as usize].link != index {
        let grandparent = runs[runs[index as usize].link as usize].link;
        runs[index as usize].link = grandparent;
        index = grandparent;
    }
    index
}
