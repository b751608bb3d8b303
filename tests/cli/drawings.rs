//! Known mazes, drawn in many styles and degraded like photos, must give their known path.

use std::collections::HashSet;

use image::codecs::jpeg::JpegEncoder;
use image::{Rgb, RgbImage};
use maze_bfs::generate::{Algorithm, Recipe};
use maze_bfs::{Cell, Maze};

use crate::support::run;

/// Pairs of wall and floor colors.
const COLOR_SCHEMES: [[[f64; 3]; 2]; 5] = [
    [[0.0; 3], [255.0; 3]],
    [[130.0; 3], [250.0; 3]],
    [[20.0, 60.0, 170.0], [255.0, 250.0, 225.0]],
    [[235.0; 3], [15.0, 20.0, 35.0]],
    [[150.0, 30.0, 30.0], [235.0; 3]],
];

/// A row and column of the maze's cells, which may be outside it.
type Tile = (isize, isize);

struct Drawing {
    maze: Maze,
    /// The distance in pixels between consecutive walls.
    period: f64,
    /// The fraction of `period` that is wall.
    wall_fraction: f64,
    /// The rotation in radians.
    angle: f64,
    side: u32,
    seed: u64,
    /// Tiles of the outer wall that are floor.
    openings: Vec<Tile>,
    /// Tiles outside the maze that are wall.
    extra_walls: Vec<Tile>,
}

impl Drawing {
    fn new(seed: u64) -> Self {
        let cell_count = 13 + 2 * (seed as usize % 5);
        let recipe = Recipe::new(cell_count, cell_count, Algorithm::Wilson { loops: 0.0 }).unwrap();
        let (period, last) = (20.0 + (seed * 5 % 17) as f64, cell_count as isize - 1);
        Self {
            maze: recipe.make(seed).unwrap(),
            period,
            wall_fraction: [0.1, 0.2, 0.35][seed as usize % 3],
            angle: (seed % 4) as f64 * 0.07,
            side: (period * cell_count as f64 * 0.8) as u32,
            seed,
            openings: vec![(0, 1), (last, last - 1)],
            extra_walls: Vec::new(),
        }
    }

    fn find_tile(&self, x: f64, y: f64) -> Tile {
        let (x, y) = (x - f64::from(self.side) / 2.0, y - f64::from(self.side) / 2.0);
        let (sin, cos) = self.angle.sin_cos();
        let to_index = |offset: f64| {
            let rooms = offset / self.period + (self.maze.grid().rows() / 2) as f64 / 2.0;
            2 * rooms.floor() as isize + isize::from(rooms - rooms.floor() > self.wall_fraction)
        };
        (to_index(y * cos - x * sin), to_index(x * cos + y * sin))
    }

    /// Returns the center pixel of `cell`.
    fn find_pixel(&self, cell: Cell) -> Cell {
        let pixels = (0..self.side).flat_map(|y| (0..self.side).map(move |x| (y, x)));
        let tile = (cell.row as isize, cell.col as isize);
        let inside: Vec<_> =
            pixels.filter(|&(y, x)| self.find_tile(x.into(), y.into()) == tile).collect();
        let (first, last) = (inside[0], inside[inside.len() - 1]);
        Cell::new(first.0.midpoint(last.0) as usize, first.1.midpoint(last.1) as usize)
    }

    fn is_foreground(&self, x: f64, y: f64) -> bool {
        let tile = self.find_tile(x, y);
        let cell = Cell::new(tile.0 as usize, tile.1 as usize);
        let is_caption = (4.0..11.0).contains(&y) && (8.0..60.0).contains(&x) && x % 7.0 < 3.0;
        let is_wall = self.maze.grid().contains(cell) && !self.maze.grid().is_open(cell);
        is_caption || self.extra_walls.contains(&tile) || is_wall && !self.openings.contains(&tile)
    }

    /// Renders with antialiasing, noise, and illumination that decreases to the right.
    fn render(&self) -> RgbImage {
        let [wall, floor] = COLOR_SCHEMES[self.seed as usize / 2 % 5];
        RgbImage::from_fn(self.side, self.side, |x, y| {
            let noise =
                f64::from((x.wrapping_mul(2_654_435_761) ^ y.wrapping_mul(40_503)) >> 7 & 15);
            let (x, y) = (f64::from(x), f64::from(y));
            let samples = [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)];
            let covered = samples.iter().filter(|(dx, dy)| self.is_foreground(x + dx, y + dy));
            let coverage = covered.count() as f64 / 4.0;
            let illumination = 1.0 - 0.2 * (self.seed % 3) as f64 * x / f64::from(self.side);
            Rgb([0, 1, 2].map(|channel| {
                let value = wall[channel] * coverage + floor[channel] * (1.0 - coverage);
                (value * illumination - noise) as u8
            }))
        })
    }

    /// Renders a closed maze, with a disk of `radius` pixels in each of `colors` on the start and goal.
    fn render_with_markers(&mut self, colors: [[u8; 3]; 2], radius: usize) -> RgbImage {
        self.openings.clear();
        let mut image = self.render();
        for (cell, color) in [self.maze.start()].into_iter().chain(self.maze.goals()).zip(colors) {
            let center = self.find_pixel(cell);
            for (x, y, pixel) in image.enumerate_pixels_mut() {
                let offsets = [center.col.abs_diff(x as usize), center.row.abs_diff(y as usize)];
                if offsets[0].pow(2) + offsets[1].pow(2) <= radius.pow(2) {
                    *pixel = Rgb(color);
                }
            }
        }
        image
    }

    /// Asserts that the path in the image file `bytes` passes every passage of the known path.
    #[track_caller]
    fn assert_solved(&self, bytes: &[u8], flags: &str) {
        let output = run(&format!("solve -f json {flags}"), bytes);
        assert_eq!(output.code, 0, "seed {}: {}", self.seed, output.stderr);
        let path: Vec<(f64, f64)> =
            serde_json::from_value(output.parse_json_lines()[0]["path"].clone()).unwrap();
        let tiles = path.iter().map(|&(y, x)| self.find_tile(x + 0.5, y + 0.5));
        let visited: HashSet<Tile> = tiles.collect();
        // A path that hugs a corner may miss a room, but never a passage.
        let route = self.maze.solve().unwrap().unwrap();
        let mut passages = route.cells().filter(|cell| (cell.row + cell.col) % 2 == 1);
        let missed =
            passages.find(|cell| !visited.contains(&(cell.row as isize, cell.col as isize)));
        assert_eq!(missed, None, "seed {}", self.seed);
    }
}

fn encode_jpeg(image: &RgbImage, quality: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, quality).encode_image(image).unwrap();
    bytes
}

#[test]
fn degraded_drawings_give_the_known_path() {
    for drawing in (0..40).map(Drawing::new) {
        drawing.assert_solved(&encode_jpeg(&drawing.render(), 50 + drawing.seed as u8), "");
    }
}

#[test]
fn tiny_pale_and_black_markers_are_endpoints() {
    let styles = [
        ([[0, 220, 0], [255, 0, 0]], 1),
        ([[150, 200, 150], [220, 160, 160]], 6),
        ([[0; 3]; 2], 5),
    ];
    for (colors, radius) in styles {
        let mut drawing = Drawing::new(0);
        let image = drawing.render_with_markers(colors, radius);
        drawing.assert_solved(&encode_jpeg(&image, 95), "");
    }
}

#[test]
fn an_endpoint_that_is_specified_on_a_sprite_does_not_move() {
    let mut drawing = Drawing::new(0);
    let bytes = encode_jpeg(&drawing.render_with_markers([[0; 3]; 2], 6), 95);
    let start = drawing.find_pixel(drawing.maze.start());
    let result =
        run(&format!("solve -f json --start {start}"), &bytes).parse_json_lines().remove(0);
    assert_eq!(result["start"], serde_json::json!(start));
    drawing.assert_solved(&bytes, &format!("--start {start}"));
}

#[test]
fn capped_openings_are_endpoints() {
    let mut drawing = Drawing::new(0);
    for (&(row, col), outward) in drawing.openings.iter().zip([-1, 1]) {
        let cap = [(1, -1), (1, 1), (2, -1), (2, 0), (2, 1)];
        drawing
            .extra_walls
            .extend(cap.map(|(depth, offset)| (row + outward * depth, col + offset)));
    }
    drawing.assert_solved(&encode_jpeg(&drawing.render(), 80), "");
}

#[test]
fn a_blocked_drawing_is_never_solved_along_its_walls() {
    for seed in 0..12 {
        let mut drawing = Drawing::new(seed);
        let route = drawing.maze.solve().unwrap().unwrap();
        let passage = route.cells().nth((route.steps() / 2) | 1).unwrap();
        drawing.extra_walls.push((passage.row as isize, passage.col as isize));
        let image = drawing.render_with_markers([[0, 220, 0], [255, 0, 0]], 5);
        let output = run("solve", encode_jpeg(&image, 85));
        output.assert_rejected("--show-walls");
        assert!(!output.stderr.contains("--wall"), "seed {seed}: {}", output.stderr);
    }
}

#[test]
fn the_suggested_endpoints_give_a_path_in_any_notation() {
    let mut drawing = Drawing::new(0);
    drawing.openings.push((0, 5));
    let bytes = encode_jpeg(&drawing.render(), 80);
    for notation in ["", "--xy"] {
        let output = run(&format!("solve {notation}"), &bytes);
        output.assert_rejected("its start and goal are unclear");
        let flags = output.stderr.split('`').find(|quoted| quoted.starts_with("--start")).unwrap();
        let to_row_col = |word: &str| match word.split_once(',') {
            Some((x, y)) if notation == "--xy" => format!("{y},{x}"),
            _ => word.to_owned(),
        };
        drawing
            .assert_solved(&bytes, &flags.split(' ').map(to_row_col).collect::<Vec<_>>().join(" "));
    }
    assert!(run("solve --show-walls -f png", &bytes).stdout_bytes.starts_with(b"\x89PNG"));
}

#[test]
fn a_video_after_a_jpeg_is_ignored() {
    let drawing = Drawing::new(1);
    let bytes =
        [&encode_jpeg(&drawing.render(), 80)[..], b"\0\0\0\x18ftypmp42", &[7; 5000]].concat();
    drawing.assert_solved(&bytes, "");
}

#[test]
fn exif_orientation_is_applied_to_a_png() {
    let drawing = Drawing::new(2);
    let (mut info, mut bytes) = (png::Info::with_size(drawing.side, drawing.side), Vec::new());
    info.color_type = png::ColorType::Rgb;
    info.exif_metadata =
        Some(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".into());
    let mut writer = png::Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap();
    writer.write_image_data(&image::imageops::rotate270(&drawing.render())).unwrap();
    writer.finish().unwrap();
    drawing.assert_solved(&bytes, "");
}

#[test]
fn convert_gives_the_rooms_of_an_upright_drawing() {
    for seed in [0, 4] {
        let mut drawing = Drawing::new(seed);
        let image = drawing.render_with_markers([[0, 220, 0], [255, 0, 0]], 5);
        let output = run("convert -f ascii", encode_jpeg(&image, 90));
        let actual: Maze = output.stdout.parse().expect(&output.stderr);
        assert_eq!(actual, drawing.maze, "seed {seed}");
    }
}
