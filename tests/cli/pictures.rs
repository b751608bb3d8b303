//! Image and terminal output.

use std::collections::HashSet;
use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};

use crate::support::{BINARY, BLOCKED, ROOMS, SMALL, TestDirectory, run, run_with_stdin};

const PATH: u32 = 0x0072b2;
const START: u32 = 0x009e73;
const GOAL: u32 = 0xd55e00;
const HIGHLIGHT: u32 = 0xcc79a7;
const REACHABLE: u32 = 0xf7ef8a;
const NEAR_WALL: u32 = 0xb5d4ea;
const WALL: u32 = 0x22272e;
const FLOOR: u32 = 0xffffff;
/// The colors of a path over a source image.
const RED: u32 = 0xe62e4d;
const BLUE: u32 = 0x005ff0;

type Cell = (usize, usize);

/// Returns the rows of an image, with each pixel as `0xRRGGBB`.
fn decode_image(bytes: &[u8]) -> Vec<Vec<u32>> {
    let to_integer = |&Rgb([red, green, blue]): &Rgb<u8>| u32::from_be_bytes([0, red, green, blue]);
    let image = image::load_from_memory(bytes).unwrap().to_rgb8();
    image.rows().map(|row| row.map(to_integer).collect()).collect()
}

#[track_caller]
fn render_png(args: &str, maze: impl AsRef<[u8]>) -> Vec<Vec<u32>> {
    let output = run(&format!("{args} -f png"), maze);
    assert!(output.code < 2, "{args}: {}", output.stderr);
    decode_image(&output.stdout_bytes)
}

fn find_pixels(pixels: &[Vec<u32>], color: u32) -> Vec<Cell> {
    let cells = (0..pixels.len()).flat_map(|row| (0..pixels[0].len()).map(move |col| (row, col)));
    cells.filter(|&(row, col)| pixels[row][col] == color).collect()
}

/// Returns the height and the width of the bounding box of the pixels that have `color`.
fn measure_extent(pixels: &[Vec<u32>], color: u32) -> (usize, usize) {
    let (rows, columns): (HashSet<_>, HashSet<_>) = find_pixels(pixels, color).into_iter().unzip();
    (rows.len(), columns.len())
}

fn compute_brightness(pixel: &u32) -> u32 {
    2 * (pixel >> 16) + 5 * (pixel >> 8 & 255) + (pixel & 255)
}

fn solve_path(maze: &[u8]) -> Vec<Cell> {
    serde_json::from_value(run("solve -f json", maze).parse_json_lines()[0]["path"].clone())
        .unwrap()
}

fn generate_maze(size: &str, format: &str) -> Vec<u8> {
    run(&format!("generate --size {size} --loops 0.1 --seed 2 -f {format}"), "").stdout_bytes
}

/// Draws 6 by 6 rooms with no margin, and with openings at the top left and the bottom right.
fn draw_maze_image(corridor_width: u32, wall_color: [u8; 3]) -> Vec<u8> {
    const WALL_WIDTH: u32 = 3;
    let maze = generate_maze("13x13", "ascii");
    let rows: Vec<&[u8]> = maze.split(|&byte| byte == b'\n').collect();
    let spacing = corridor_width + WALL_WIDTH;
    let to_tile =
        |pixel: u32| (pixel / spacing * 2) as usize + usize::from(pixel % spacing >= WALL_WIDTH);
    let side = 6 * spacing + WALL_WIDTH;
    let image = RgbImage::from_fn(side, side, |x, y| {
        let tile = (to_tile(y), to_tile(x));
        let is_wall = rows[tile.0][tile.1] == b'#' && tile != (0, 1) && tile != (12, 11);
        Rgb(if is_wall { wall_color } else { [255; 3] })
    });
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Returns the cells that the strokes of `color` cross, in order.
fn parse_svg_strokes(svg: &str, color: u32) -> Vec<Cell> {
    const COMMANDS: [char; 3] = ['M', 'h', 'v'];
    let elements = svg.lines().filter(|line| line.contains(&format!("stroke=\"#{color:06x}\"")));
    let data: String =
        elements.map(|line| line.split(" d=\"").nth(1).unwrap().trim_end_matches("\"/>")).collect();
    let mut cells: Vec<Cell> = Vec::new();
    for (command, arguments) in data.matches(COMMANDS).zip(data.split(COMMANDS).skip(1)) {
        let numbers: Vec<isize> = arguments.split(' ').map(|text| text.parse().unwrap()).collect();
        if let [col, row] = numbers[..] {
            cells.push((row as usize, col as usize));
            continue;
        }
        let (dy, dx) =
            if command == "h" { (0, numbers[0].signum()) } else { (numbers[0].signum(), 0) };
        for _ in 0..numbers[0].abs() {
            let (row, col) = cells[cells.len() - 1];
            cells.push((row.wrapping_add_signed(dy), col.wrapping_add_signed(dx)));
        }
    }
    cells
}

#[test]
fn a_png_shows_the_path_of_the_json_result() {
    let maze = generate_maze("15x21", "ascii");
    let path = solve_path(&maze);
    for scale in [1, 2, 5, 30] {
        let pixels = render_png(&format!("solve --scale {scale}"), &maze);
        assert_eq!((pixels.len(), pixels[0].len()), (15 * scale, 21 * scale));
        for (row, line) in maze.split(|&byte| byte == b'\n').enumerate() {
            for (col, symbol) in line.iter().enumerate() {
                let expected = match symbol {
                    b'#' => WALL,
                    b'S' => START,
                    b'E' => GOAL,
                    _ if path.contains(&(row, col)) => PATH,
                    _ => FLOOR,
                };
                let center = pixels[row * scale + scale / 2][col * scale + scale / 2];
                assert_eq!(center, expected, "{row},{col} at scale {scale}");
            }
        }
    }
}

#[test]
fn a_large_pixel_grid_keeps_its_size_and_gets_a_halo_and_whole_markers() {
    let maze = generate_maze("601x401", "png");
    let (pixels, path) = (render_png("solve", &maze), solve_path(&maze));
    assert_eq!((pixels.len(), pixels[0].len()), (601, 401));
    // The markers cover both ends of the path.
    for &(row, col) in path.iter().filter(|&&(row, col)| (80..920).contains(&(row + col))) {
        assert_eq!(pixels[row][col], PATH);
        assert!(![WALL, FLOOR].contains(&pixels[row + 1][col + 1]));
    }
    assert_eq!([START, GOAL].map(|color| measure_extent(&pixels, color)), [(35, 35); 2]);
}

#[test]
fn line_art_has_thin_walls() {
    let pixels = render_png("solve --scale 40", ROOMS);
    assert_eq!(pixels.iter().filter(|row| row[22] == WALL).count(), 15);
    assert_eq!((pixels[22][22], pixels[42][62], pixels[62][22]), (START, PATH, GOAL));
}

#[test]
fn no_path_shows_the_reachable_cells_and_the_walls_to_open() {
    assert_eq!(
        render_png("solve --scale 1 --explain", "5 0 1 0 8"),
        [[START, REACHABLE, HIGHLIGHT, FLOOR, GOAL]]
    );
    let output = run("solve -f picture --explain", BLOCKED);
    assert_eq!((output.code, output.stdout.lines().next()), (1, Some("S · X X G")));
}

#[test]
fn the_gradient_darkens_with_distance_and_with_visit_order() {
    for command in ["distances", "solve --explored", "solve --explored --search dfs"] {
        let row = &render_png(&format!("{command} --scale 1"), "5 0 0 0 0 0 1 8")[0];
        assert!(
            row[1..6].iter().map(compute_brightness).is_sorted_by(|near, far| near > far),
            "{command}"
        );
    }
}

#[test]
fn the_gradient_darkens_with_weight() {
    let row = &render_png("solve --weights --goal 0,4 --scale 1", "1 1 1 1 1\n2 3 5 8 9\n")[1];
    assert!(row.iter().map(compute_brightness).is_sorted_by(|light, heavy| light > heavy));
    run("solve --weights --goal 0,2 -f picture", "1 1 1\n4 7 9\n")
        .assert_output(0, "S → G\n4 7 9\ntotal steps:2\ntotal cost:2\n");
}

#[test]
fn broken_walls_and_every_start_are_marked() {
    let pixels = render_png("solve --start S --break-walls 1 --scale 1", "S.#E#..S");
    assert_eq!(pixels, [[START, PATH, HIGHLIGHT, GOAL, WALL, FLOOR, FLOOR, START]]);
}

#[test]
fn cells_within_the_radius_of_a_wall_are_tinted() {
    let pixels = render_png("solve --radius 1 --scale 1", "S.E..#");
    assert_eq!(pixels, [[START, PATH, GOAL, FLOOR, NEAR_WALL, WALL]]);
}

#[test]
fn a_path_over_a_drawing_follows_the_corridor_width_and_touches_no_wall() {
    for corridor_width in [16, 40] {
        let image = draw_maze_image(corridor_width, [0; 3]);
        let (source, pixels) = (decode_image(&image), render_png("solve --scale 1", &image));
        let path_pixels = find_pixels(&pixels, RED);
        for &(row, col) in &path_pixels {
            let neighbors = [(row - 2, col), (row + 2, col), (row, col - 2), (row, col + 2)];
            assert!(neighbors.iter().all(|&(row, col)| source[row][col] == FLOOR), "{row},{col}");
        }
        // The path crosses the middle row of pixels, and is at most 2% of the image wide.
        let runs = pixels[pixels.len() / 2].chunk_by(|left, right| left == right);
        let path_width = runs.filter(|run| run[0] == RED).map(<[u32]>::len).min().unwrap();
        assert!(path_width.abs_diff(pixels.len() / 50) <= 1, "{path_width}");
    }
}

#[test]
fn markers_at_the_edge_of_a_drawing_are_not_clipped() {
    let pixels = render_png("solve --scale 3", draw_maze_image(30, [0; 3]));
    for color in [START, GOAL] {
        let (height, width) = measure_extent(&pixels, color);
        assert!(width > 15 && height.abs_diff(width) <= 1, "{height}x{width}");
    }
}

#[test]
fn the_path_contrasts_with_red_walls() {
    let pixels = render_png("solve --scale 1", draw_maze_image(30, [200, 20, 60]));
    assert_eq!(find_pixels(&pixels, RED), []);
    assert!(find_pixels(&pixels, BLUE).len() > 500);
}

#[test]
fn a_jpeg_has_the_content_of_the_png() {
    for maze in [draw_maze_image(30, [0; 3]), SMALL.into()] {
        let directory = TestDirectory::with_files(&[]);
        directory.run("solve --scale 2 -o solved.jpg", &maze).assert_output(0, "");
        let jpeg = directory.read("solved.jpg");
        assert_eq!(image::guess_format(&jpeg).unwrap(), ImageFormat::Jpeg);
        let (actual, expected) =
            (decode_image(&jpeg).concat(), render_png("solve --scale 2", &maze).concat());
        let differences = actual
            .iter()
            .zip(&expected)
            .map(|(left, right)| compute_brightness(left).abs_diff(compute_brightness(right)));
        assert_eq!(actual.len(), expected.len());
        assert!(differences.sum::<u32>() < 80 * expected.len() as u32);
    }
}

#[test]
fn an_svg_has_the_walls_and_the_path() {
    let maze = generate_maze("15x21", "ascii");
    let svg = run("solve -f svg", &maze).stdout;
    assert_eq!(parse_svg_strokes(&svg, PATH), solve_path(&maze));
    let wall_indices = (0..maze.len()).filter(|&index| maze[index] == b'#');
    let expected_walls: HashSet<Cell> =
        wall_indices.map(|index| (index / 22, index % 22)).collect();
    assert_eq!(HashSet::from_iter(parse_svg_strokes(&svg, WALL)), expected_walls);
    assert!(svg.len() < 2000);
}

#[test]
fn the_terminal_picture_gets_denser_to_fit_80_columns() {
    run("solve -f picture", SMALL).assert_output(0, "S ↓ ██\n██→ G\ntotal steps:3\n");
    for (size, expected_line_count, expected_width, wall, arrow) in [
        ("21x40", 21, 80, '█', '→'),
        ("21x41", 11, 41, '▀', '→'),
        ("21x80", 11, 80, '▀', '→'),
        ("21x81", 6, 41, '⡇', '►'),
        ("101x161", 17, 54, '▒', '►'),
        ("301x901", 13, 76, '░', '►'),
    ] {
        let stdout = run("solve -f picture", generate_maze(size, "laby")).stdout;
        let (picture, _) = stdout.split_once("total steps:").unwrap();
        let width = picture.lines().map(|line| line.chars().count()).max();
        assert_eq!(
            (picture.lines().count(), width),
            (expected_line_count, Some(expected_width)),
            "{size}"
        );
        assert_eq!(['S', 'G'].map(|marker| picture.matches(marker).count()), [1, 1], "{size}");
        assert!(picture.contains(wall) && picture.contains(arrow), "{size}");
    }
}

#[test]
fn a_pipe_gets_color_only_on_request() {
    let run_with_variable = |args: &str, variable: &str| {
        let directory = TestDirectory::with_files(&[]);
        let mut command = directory.create_command(BINARY);
        command.args(args.split(' ')).env(variable, "1");
        run_with_stdin(command, b"SE")
    };
    let uncolored = "S G\ntotal steps:1\n";
    let colored = "\x1b[1m\x1b[38;5;231m\x1b[48;5;36mS \x1b[0m\x1b[1m\x1b[38;5;231m\x1b[48;5;166mG \x1b[0m\ntotal steps:1\n";
    run_with_variable("solve -f picture", "UNRELATED").assert_output(0, uncolored);
    run_with_variable("solve -f picture --color always", "NO_COLOR").assert_output(0, colored);
    run_with_variable("solve -f picture --color never", "CLICOLOR_FORCE")
        .assert_output(0, uncolored);
}

#[test]
fn oversized_images_and_several_mazes_are_rejected() {
    run("solve -f png --scale 9000", SMALL).assert_rejected("--scale 6688 or less");
    run("solve -f jpeg", format!("S{}E", ".".repeat(66_000)))
        .assert_rejected("at most 65500 on a side; use --format png");
    run("solve a b -f svg", "").assert_rejected("one path through one maze");
    run("solve -f png", "[[5,8]]\n[[5,8]]").assert_rejected("several mazes");
    run("solve -o out.webp", SMALL).assert_rejected("cannot write a .webp file");
}
