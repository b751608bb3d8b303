//! Draws a scene over the image that its maze was read from. One cell is one source pixel.

mod centerline;
mod contrast;
mod nearest_wall;

use std::sync::OnceLock;

use resvg::tiny_skia::{
    FillRule, IntSize, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Point, Rect, Stroke,
    Transform,
};

use self::centerline::{Centerline, Vertex};
use super::palette::{self, PaletteIndex, Rgb};
use super::scene::{Scene, Shading};
use crate::maze::{Cell, OutOfMemory, allocate_zeroed};
use crate::parallel;

/// The path's width as a fraction of the corridor's.
const PATH_WIDTH_RATIO: f32 = 0.45;
/// The limits on the path's width, as fractions of the image's longer side. The minimum applies
/// only to an image without corridors.
const MIN_RELATIVE_PATH_WIDTH: f32 = 1.0 / 250.0;
const MAX_RELATIVE_PATH_WIDTH: f32 = 1.0 / 50.0;
/// The minimum width of the path, in output pixels.
const MIN_PATH_WIDTH: f32 = 1.5;
/// The minimum radius of a marker, as a fraction of the image's longer side.
const MIN_RELATIVE_MARKER_RADIUS: f32 = 1.0 / 110.0;
/// The width of a marker's white outline, as a fraction of its radius.
const OUTLINE_RATIO: f32 = 0.25;
/// Rasterizing many short paths is much faster than one path that crosses every row many times.
const MAX_CURVES_PER_PATH: usize = 32;

/// Renders `scene` at `scale` output pixels per cell. Returns `None` if it has no source pixels.
pub(super) fn render_overlay(
    scene: &Scene<'_>,
    scale: usize,
) -> Result<Option<Pixmap>, OutOfMemory> {
    let Some(image) = scene.source_image else { return Ok(None) };
    let Some(rgb_bytes) = image.to_rgb()? else { return Ok(None) };
    let tiles = scene.tiles();
    let (pixmap, centerline) = run_concurrently(
        || render_background(scene, rgb_bytes.as_chunks().0, scale),
        || scene.route.map(|route| Centerline::new(route, tiles, image.corridor_width())),
    );
    let mut canvas = Canvas { pixmap: pixmap?, scale: scale as f32 };

    let longer_side = tiles.rows().max(tiles.cols()) as f32;
    // Without a measured corridor, the line is sized as if the corridor were one cell wide.
    let mut path_width = (longer_side * MIN_RELATIVE_PATH_WIDTH)
        .max(PATH_WIDTH_RATIO)
        .max(MIN_PATH_WIDTH / canvas.scale);
    if let Some(centerline) = centerline {
        if let Some(corridor_width) = centerline.corridor_width {
            path_width = (corridor_width * PATH_WIDTH_RATIO)
                .min(longer_side * MAX_RELATIVE_PATH_WIDTH)
                .max(MIN_PATH_WIDTH / canvas.scale);
        }
        let color =
            contrast::select_path_color(scene, &centerline.vertices, |cell| canvas.get_color(cell));
        canvas.draw_path(&centerline.vertices, path_width, color);
    }
    canvas.draw_markers(scene, (1.1 * path_width).max(longer_side * MIN_RELATIVE_MARKER_RADIUS));
    Ok(Some(canvas.pixmap))
}

/// Calls `first` and `second`, on two threads if there are two cores.
fn run_concurrently<A: Send + Sync, B: Send + Sync>(
    first: impl Fn() -> A + Sync,
    second: impl Fn() -> B + Sync,
) -> (A, B) {
    let (first_result, second_result) = (OnceLock::new(), OnceLock::new());
    parallel::for_each_index(2, |index| match index {
        0 => _ = first_result.set(first()),
        _ => _ = second_result.set(second()),
    });
    (
        first_result.into_inner().unwrap_or_else(first),
        second_result.into_inner().unwrap_or_else(second),
    )
}

/// Enlarges `source_pixels` by `scale`, and blends the scene's shading into them.
fn render_background(
    scene: &Scene<'_>,
    source_pixels: &[Rgb],
    scale: usize,
) -> Result<Pixmap, OutOfMemory> {
    let tiles = scene.tiles();
    let (width, height) = (tiles.cols() * scale, tiles.rows() * scale);
    let mut pixels: Vec<[u8; 4]> = allocate_zeroed(width * height)?;
    let tints_walls = matches!(scene.shading, Shading::Walls);
    let mut tints: Vec<_> =
        (0..palette::COLOR_COUNT).map(|index| Some(palette::get_color(index))).collect();
    tints[usize::from(palette::FLOOR)] = None;
    tints[usize::from(palette::WALL)] = tints_walls.then(|| palette::get_color(palette::PATH));

    let mut indices = vec![0; tiles.cols()];
    let bands = pixels.chunks_mut(width * scale);
    for (row, (band, source_row)) in bands.zip(source_pixels.chunks(tiles.cols())).enumerate() {
        for (pixel, &[red, green, blue]) in band.iter_mut().zip(source_row) {
            *pixel = [red, green, blue, u8::MAX];
        }
        if tints_walls || scene.is_shaded() {
            scene.fill_shaded_row(row, &mut indices);
            for (pixel, &index) in band.iter_mut().zip(&indices) {
                if let Some(tint) = tints[usize::from(index)] {
                    // Three parts tint to one part source.
                    for (channel, tint) in pixel.iter_mut().zip(tint) {
                        *channel = tint.midpoint(tint.midpoint(*channel));
                    }
                }
            }
        }
        if scale > 1 {
            // From right to left, so that no pixel is overwritten before it is read.
            for col in (0..tiles.cols()).rev() {
                let pixel = band[col];
                band[col * scale..][..scale].fill(pixel);
            }
            (1..scale).for_each(|y| band.copy_within(..width, y * width));
        }
    }
    let size = IntSize::from_wh(width as u32, height as u32).ok_or(OutOfMemory)?;
    Pixmap::from_vec(pixels.into_flattened(), size).ok_or(OutOfMemory)
}

/// The output image. Its methods take positions and sizes in cells.
struct Canvas {
    pixmap: Pixmap,
    scale: f32,
}

impl Canvas {
    fn get_color(&self, cell: Cell) -> Rgb {
        let [x, y] = [cell.col, cell.row].map(|index| index as u32 * self.scale as u32);
        self.pixmap.pixel(x, y).map_or([0; 3], |pixel| [pixel.red(), pixel.green(), pixel.blue()])
    }

    fn stroke_path(&mut self, path: &Path, width: f32, color: Rgb) {
        let stroke = Stroke {
            width,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        let transform = Transform::from_scale(self.scale, self.scale);
        self.pixmap.stroke_path(path, &create_paint(color), &stroke, transform, None);
    }

    /// Draws the quadratic B-spline of `vertices`. Where the walls are closer than `max_width`
    /// allows, the line narrows by up to half.
    fn draw_path(&mut self, vertices: &[Vertex], max_width: f32, color: Rgb) {
        const WIDTH_LEVEL_COUNT: f32 = 8.0;
        let compute_width = |vertex: &Vertex| {
            let fraction = (1.6 * vertex.clearance / max_width).clamp(0.5, 1.0);
            (fraction * WIDTH_LEVEL_COUNT).floor() / WIDTH_LEVEL_COUNT * max_width
        };
        // The curve of a vertex runs between the midpoints of its two segments.
        let get_midpoint = |next_index: usize| {
            let first = vertices[next_index.saturating_sub(1)].position;
            let second = vertices[next_index.min(vertices.len() - 1)].position;
            Point::from_xy(first.x.midpoint(second.x), first.y.midpoint(second.y))
        };
        let sections =
            vertices.chunk_by(|first, second| compute_width(first) == compute_width(second));
        let mut index = 0;
        for section in sections.flat_map(|section| section.chunks(MAX_CURVES_PER_PATH)) {
            let mut builder = PathBuilder::new();
            let start = get_midpoint(index);
            builder.move_to(start.x, start.y);
            for Vertex { position, .. } in section {
                index += 1;
                let end = get_midpoint(index);
                builder.quad_to(position.x, position.y, end.x, end.y);
            }
            if let Some(path) = builder.finish() {
                self.stroke_path(&path, compute_width(&section[0]), color);
            }
        }
    }

    fn draw_markers(&mut self, scene: &Scene<'_>, radius: f32) {
        let [width, height] = [scene.tiles().cols(), scene.tiles().rows()].map(|side| side as f32);
        let outer_radius = (radius * (1.0 + OUTLINE_RATIO)).min(width.min(height) / 2.0);
        let radius = outer_radius / (1.0 + OUTLINE_RATIO);
        // A marker near the edge moves inward, so that the edge does not clip it.
        let to_center = |index: usize, side: f32| {
            (index as f32 + 0.5).min(side - outer_radius).max(outer_radius)
        };
        let mut previous: Option<(Point, PaletteIndex)> = None;
        for marker in scene.markers() {
            let center = Point::from_xy(
                to_center(marker.tile.col, width),
                to_center(marker.tile.row, height),
            );
            // A set of endpoints, such as a side of the image, needs no marker for every pixel.
            let is_covered = previous.is_some_and(|(previous_center, color)| {
                color == marker.color && previous_center.distance(center) < radius
            });
            if !is_covered && let Some(shape) = create_marker_shape(marker.color, center, radius) {
                let transform = Transform::from_scale(self.scale, self.scale);
                let paint = create_paint(palette::get_color(marker.color));
                self.stroke_path(&shape, 2.0 * OUTLINE_RATIO * radius, [u8::MAX; 3]);
                self.pixmap.fill_path(&shape, &paint, FillRule::Winding, transform, None);
                previous = Some((center, marker.color));
            }
        }
    }
}

fn create_paint([red, green, blue]: Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

fn create_marker_shape(color: PaletteIndex, Point { x, y }: Point, radius: f32) -> Option<Path> {
    let create_square = |half_side: f32| {
        Rect::from_ltrb(x - half_side, y - half_side, x + half_side, y + half_side)
            .map(PathBuilder::from_rect)
    };
    match color {
        palette::START => PathBuilder::from_circle(x, y, radius),
        palette::GOAL => create_square(0.9 * radius),
        _ => create_square(0.7 * radius)?.transform(Transform::from_rotate_at(45.0, x, y)),
    }
}
