//! Chooses a path color that contrasts with an image's walls and floor.

use super::centerline::Vertex;
use crate::image::SourceImage;
use crate::maze::Cell;
use crate::print::picture::palette::Rgb;
use crate::print::picture::scene::Scene;

/// Red, blue, yellow and cyan, in order of preference.
const PATH_COLORS: [Rgb; 4] =
    [[0xe6, 0x2e, 0x4d], [0x00, 0x5f, 0xf0], [0xff, 0xd6, 0x00], [0x00, 0xe5, 0xff]];
/// The [`compute_distance`] that is clearly visible. Red and middle gray are 244 apart.
const SUFFICIENT_DISTANCE: f32 = 240.0;
/// The approximate number of pixels that are sampled for the walls' color.
const WALL_SAMPLE_COUNT: usize = 4096;

/// Returns the first of [`PATH_COLORS`] that differs enough from the mean colors of the walls and
/// of the floor under `vertices`, or else the one that differs most.
pub(super) fn select_path_color(
    scene: &Scene<'_>,
    vertices: &[Vertex],
    get_color: impl Fn(Cell) -> Rgb,
) -> Rgb {
    let floor_cells = vertices
        .iter()
        .map(|vertex| Cell::new(vertex.position.y as usize, vertex.position.x as usize));
    let floor_color = compute_mean(floor_cells.map(&get_color));
    let wall_color = compute_mean(sample_wall_cells(scene).map(&get_color));
    let compute_contrast = |color: Rgb| {
        let distances = [floor_color, wall_color]
            .into_iter()
            .flatten()
            .map(|mean| compute_distance(color, mean));
        distances.fold(SUFFICIENT_DISTANCE, f32::min)
    };
    let keep_better =
        |best, color| if compute_contrast(color) > compute_contrast(best) { color } else { best };
    PATH_COLORS.into_iter().fold(PATH_COLORS[0], keep_better)
}

fn sample_wall_cells(scene: &Scene<'_>) -> impl Iterator<Item = Cell> {
    let (open, margin) = (scene.tiles(), scene.source_image.and_then(SourceImage::margin));
    // Multiples of irrational numbers cover the image evenly, and cannot align with its lattice.
    let get_coordinate = |index: usize, factor: f64, side: usize| {
        ((index as f64 * factor).fract() * side as f64) as usize
    };
    (0..WALL_SAMPLE_COUNT)
        .map(move |index| {
            let row = get_coordinate(index, std::f64::consts::SQRT_2, open.rows());
            Cell::new(row, get_coordinate(index, std::f64::consts::GOLDEN_RATIO, open.cols()))
        })
        .filter(move |&cell| !open.get(cell) && !margin.is_some_and(|margin| margin.get(cell)))
}

fn compute_mean(colors: impl Iterator<Item = Rgb>) -> Option<Rgb> {
    let (mut sums, mut count) = ([0_u64; 3], 0);
    for color in colors {
        sums = [0, 1, 2].map(|channel| sums[channel] + u64::from(color[channel]));
        count += 1;
    }
    (count > 0).then(|| sums.map(|sum| (sum / count) as u8))
}

/// Returns the Euclidean distance of two colors, with more weight on green as in human vision.
fn compute_distance(first: Rgb, second: Rgb) -> f32 {
    let [red, green, blue] =
        [0, 1, 2].map(|channel| f32::from(first[channel].abs_diff(second[channel])));
    (2.5 * red * red + 4.0 * green * green + 2.5 * blue * blue).sqrt()
}
