//! The metric coordinate frame of a ROS map.

use crate::maze::Cell;

/// Absorbs rounding errors, so that a point on the edge between two cells is in the second.
const TOLERANCE: f64 = 1e-9;

/// Converts between cells and `[x, y]` points in meters, where y grows upward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapFrame {
    /// The outer corner of the bottom left cell.
    pub origin: [f64; 2],
    /// The side of a cell, in meters.
    pub resolution: f64,
    /// The counterclockwise rotation of the grid around `origin`, in radians.
    pub yaw: f64,
    /// The height of the grid.
    pub row_count: usize,
}

impl MapFrame {
    /// The cell that contains `point`. It may be outside the grid.
    pub fn to_cell(self, point: [f64; 2]) -> Cell {
        let offset = [point[0] - self.origin[0], point[1] - self.origin[1]];
        let [col, rows_below] = rotate(offset, -self.yaw)
            .map(|meters| (meters / self.resolution + TOLERANCE).floor() as isize as usize);
        Cell::new(self.row_count.wrapping_sub(1).wrapping_sub(rows_below), col)
    }

    /// The center of `cell`.
    pub fn to_point(self, cell: Cell) -> [f64; 2] {
        let center = [cell.col as f64 + 0.5, self.row_count as f64 - cell.row as f64 - 0.5];
        let [x, y] = rotate(center.map(|cells| cells * self.resolution), self.yaw);
        [self.origin[0] + x, self.origin[1] + y]
    }
}

fn rotate([x, y]: [f64; 2], angle: f64) -> [f64; 2] {
    let (sin, cos) = angle.sin_cos();
    [x * cos - y * sin, x * sin + y * cos]
}
