//! Turns a shortest path, which touches the walls, into a smooth line down the corridors' middle.
//!
//! This is an elastic band. In each iteration, every vertex moves toward the midpoint of its
//! neighbors and away from its nearest wall. It stays inside the wall-free disc around its old
//! position, and consecutive discs overlap, so the line never crosses a wall.

use std::iter;

use resvg::tiny_skia::Point;

use super::nearest_wall::find_nearest_wall;
use crate::maze::{Bitmap, Cell, Route};

/// In narrower corridors, the route is drawn as it is.
const MIN_CORRIDOR_WIDTH: usize = 3;
/// The strength of the walls' repulsion in the last iterations. It decays, so that smoothing
/// removes the oscillation between irregular walls.
const FINAL_GAINS: [f32; 6] = [0.6, 0.5, 0.4, 0.35, 0.3, 0.25];
/// The distance between vertices, as a fraction of their clearance.
const SPACING_RATIO: f32 = 0.7;
/// The maximum displacement in one iteration, as a fraction of the clearance.
const MAX_STEP_RATIO: f32 = 0.9;
/// The number of points at which the corridor's width is measured.
const WIDTH_SAMPLE_COUNT: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    /// The position in pixels, where 0,0 is the top left corner of the image.
    pub(super) position: Point,
    /// The approximate distance to the nearest wall.
    pub(super) clearance: f32,
}

pub(super) struct Centerline {
    /// From the center of the route's first pixel to that of its last.
    pub(super) vertices: Vec<Vertex>,
    /// The median width of the corridors along the route. `None` if the route was not moved.
    pub(super) corridor_width: Option<f32>,
}

impl Centerline {
    /// `estimated_width` is the typical corridor width of the whole image.
    pub(super) fn new(route: &Route, open: &Bitmap, estimated_width: usize) -> Self {
        let to_vertex = |cell: Cell| Vertex {
            position: Point::from_xy(cell.col as f32 + 0.5, cell.row as f32 + 0.5),
            clearance: f32::INFINITY,
        };
        let mut vertices: Vec<Vertex> = route.cells().map(to_vertex).collect();
        if estimated_width < MIN_CORRIDOR_WIDTH {
            return Self { vertices, corridor_width: None };
        }
        let half_width = measure_half_width(&vertices, open, estimated_width as f32);
        // A larger target would make the line bulge into side openings.
        let target_clearance = 1.1 * half_width;
        let centering_gains = iter::repeat_n(1.0, count_centering_iterations(target_clearance));
        for gain in centering_gains.chain(FINAL_GAINS) {
            relax_vertices(&mut vertices, open, target_clearance, gain);
            vertices = resample_vertices(&vertices);
        }
        // A clearance is measured to the center of a wall pixel.
        Self { vertices, corridor_width: Some(2.0 * half_width - 1.0) }
    }
}

/// Returns the iterations that raise a clearance of 1 to `target_clearance`.
fn count_centering_iterations(target_clearance: f32) -> usize {
    target_clearance.log(1.0 + MAX_STEP_RATIO).ceil() as usize + 1
}

/// Moves a sample of `vertices` to the middle of their corridors, and returns their median
/// clearance, which is at most `max_half_width`.
fn measure_half_width(vertices: &[Vertex], open: &Bitmap, max_half_width: f32) -> f32 {
    let measure_clearance = |&(mut vertex): &Vertex| {
        for _ in 0..count_centering_iterations(max_half_width) {
            vertex = move_vertex(vertex.position, Point::zero(), open, max_half_width, 1.0);
        }
        vertex.clearance
    };
    let stride = vertices.len().div_ceil(WIDTH_SAMPLE_COUNT);
    let mut clearances: Vec<f32> = vertices.iter().step_by(stride).map(measure_clearance).collect();
    clearances.sort_by(f32::total_cmp);
    clearances[clearances.len() / 2].max(1.0)
}

/// Moves every vertex except the endpoints.
fn relax_vertices(vertices: &mut [Vertex], open: &Bitmap, target_clearance: f32, gain: f32) {
    let (start, end) = (vertices[0].position, vertices[vertices.len() - 1].position);
    let mut previous = start;
    for index in 1..vertices.len() - 1 {
        let (position, next) = (vertices[index].position, vertices[index + 1].position);
        let smoothing = scale((previous - position) + (next - position), 0.25);
        // An endpoint may touch a wall, so the line approaches the middle gradually.
        let endpoint_distance = position.distance(start).min(position.distance(end));
        let target = target_clearance.min(1.0 + 0.7 * endpoint_distance);
        vertices[index] = move_vertex(position, smoothing, open, target, gain);
        previous = position;
    }
}

/// Moves `position` by `smoothing`, and away from the nearest wall by the fraction `gain` of the
/// distance to `target_clearance`, but not past the middle of the corridor.
fn move_vertex(
    position: Point,
    smoothing: Point,
    open: &Bitmap,
    target_clearance: f32,
    gain: f32,
) -> Vertex {
    let Some(wall) = find_nearest_wall(open, position, target_clearance + smoothing.length())
    else {
        return Vertex { position: position + smoothing, clearance: target_clearance };
    };
    let clearance = position.distance(wall).max(f32::EPSILON);
    let normal = scale(position - wall, 1.0 / clearance);
    let push = gain * (target_clearance - clearance - normal.dot(smoothing)).clamp(0.0, clearance);
    let step = smoothing + scale(normal, push);
    let step_fraction = (MAX_STEP_RATIO * clearance / step.length()).min(1.0);
    let position = position + scale(step, step_fraction);

    let clearance = position.distance(wall);
    let Some(other_wall) = find_nearest_wall(open, position, clearance) else {
        return Vertex { position, clearance };
    };
    let other_clearance = position.distance(other_wall);
    // The rate at which the push approaches `other_wall`: 1 if that is directly opposite.
    let approach_rate = normal.dot(other_wall - position) / other_clearance.max(f32::EPSILON);
    if approach_rate <= 0.0 {
        return Vertex { position, clearance: other_clearance };
    }
    let overshoot =
        ((clearance - other_clearance) / (1.0 + approach_rate)).min(push * step_fraction);
    Vertex {
        position: position - scale(normal, overshoot),
        clearance: other_clearance + approach_rate * overshoot,
    }
}

/// Returns points along `vertices`, at distances proportional to their clearance.
fn resample_vertices(vertices: &[Vertex]) -> Vec<Vertex> {
    let mut resampled = vec![vertices[0]];
    // The distance from the last resampled vertex, in units of the local spacing.
    let mut progress = 0.0;
    for [from, to] in vertices.array_windows() {
        let clearance = from.clearance.min(to.clearance);
        let segment = to.position - from.position;
        let spacing_count = segment.length() / (SPACING_RATIO * clearance).max(1.0);
        progress += spacing_count;
        while progress >= 1.0 {
            progress -= 1.0;
            let position = to.position - scale(segment, progress / spacing_count);
            resampled.push(Vertex { position, clearance });
        }
    }
    if progress < 0.5 && resampled.len() > 1 {
        resampled.pop();
    }
    resampled.push(vertices[vertices.len() - 1]);
    resampled
}

fn scale(vector: Point, factor: f32) -> Point {
    Point::from_xy(vector.x * factor, vector.y * factor)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::{Algorithm, Recipe};
    use crate::maze::Maze;

    /// Draws a generated maze with walls of `wall_width` pixels and corridors of `corridor_width`.
    fn draw_maze(seed: u64, wall_width: usize, corridor_width: usize) -> Maze {
        let tiles =
            Recipe::new(9, 9, Algorithm::Wilson { loops: 0.1 }).unwrap().make(seed).unwrap();
        let spacing = wall_width + corridor_width;
        let to_tile =
            |pixel: usize| pixel / spacing * 2 + usize::from(pixel % spacing >= wall_width);
        let (side, first_center) = (4 * spacing + wall_width, wall_width + corridor_width / 2);
        let last_center = first_center + 3 * spacing;
        Maze::from_fn(
            side,
            side,
            (first_center, first_center),
            (last_center, last_center),
            |pixel| tiles.grid().is_open(Cell::new(to_tile(pixel.row), to_tile(pixel.col))),
        )
        .unwrap()
    }

    #[test]
    fn the_line_is_smooth_and_stays_in_the_middle_of_the_corridors() {
        for (seed, (wall_width, corridor_width)) in (0..).zip([(1, 9), (1, 40), (6, 20), (25, 25)])
        {
            let maze = draw_maze(seed, wall_width, corridor_width);
            let (route, open) = (maze.solve().unwrap().unwrap(), maze.grid().open_tiles());
            // The estimate need not be accurate.
            let centerline = Centerline::new(&route, open, corridor_width * 3 / 4);
            let corridor_width = corridor_width as f32;
            let measured_width = centerline.corridor_width.unwrap();
            assert!((measured_width / corridor_width - 1.0).abs() < 0.15, "{measured_width}");
            let positions: Vec<Point> =
                centerline.vertices.iter().map(|vertex| vertex.position).collect();
            for &[previous, position, next] in positions.array_windows() {
                let wall = find_nearest_wall(open, position, 0.33 * corridor_width);
                assert_eq!(wall, None, "seed {seed} at {position:?}");
                let (incoming, outgoing) = (position - previous, next - position);
                let cosine = incoming.dot(outgoing) / incoming.length() / outgoing.length();
                assert!(cosine > 0.5, "seed {seed} turns by over 60° at {position:?}");
            }
        }
    }
}
