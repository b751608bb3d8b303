//! Every image that `convert` writes reads back as the same maze.

use maze_bfs::generate::Rng;

use super::encode_png;
use crate::support::run;

fn choose<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.random_index(choices.len())]
}

/// Returns the flags and ASCII text of random mazes. Flags that no maze satisfies are skipped.
fn generate_mazes(rng: &mut Rng, algorithms: &[&str]) -> Vec<(String, String)> {
    let mut mazes = Vec::new();
    while mazes.len() < 40 {
        let sides = ["3", "4", "5", "9", "12", "21", "41"];
        let flags = format!(
            "--size {}x{} --algorithm {} --seed {}{}{}",
            choose(rng, &sides),
            choose(rng, &sides),
            choose(rng, algorithms),
            rng.random_index(1000),
            choose(rng, &["", " --ends random"]),
            choose(rng, &["", "", " --unsolvable 1"]),
        );
        let output = run(&format!("generate -f ascii {flags}"), "");
        mazes.extend((output.code == 0).then_some((flags, output.stdout)));
    }
    mazes
}

#[track_caller]
fn convert(flags: &str, input: impl AsRef<[u8]>) -> Vec<u8> {
    let output = run(&format!("convert {flags}"), input);
    assert_eq!(output.code, 0, "{flags}: {}", output.stderr);
    output.stdout_bytes
}

fn convert_to_ascii(input: impl AsRef<[u8]>) -> String {
    String::from_utf8(convert("-f ascii", input)).unwrap()
}

#[test]
fn cells_read_back_at_every_scale() {
    let mut rng = Rng::new(1);
    for (flags, maze) in generate_mazes(&mut rng, &["scatter", "wilson", "prim --loops 0.8"]) {
        let scale = choose(&mut rng, &["1", "2", "3", "8", "13"]);
        let png = convert(&format!("-f png --scale {scale}"), &maze);
        let svg = convert(&format!("-f svg --scale {scale}"), &maze);
        // An image editor saves the same pixels without the palette.
        let rgba = encode_png(&image::load_from_memory(&png).unwrap().into_rgba8());
        for (name, bytes) in [("png", png), ("svg", svg), ("rgba", rgba)] {
            assert_eq!(convert_to_ascii(bytes), maze, "{flags}, {name} at scale {scale}");
        }
    }
}

#[test]
fn puzzles_read_back_at_every_scale() {
    // A puzzle has openings in its outer wall.
    let remove_outer_wall = |ascii: String| -> Vec<String> {
        let rows: Vec<&str> = ascii.lines().collect();
        rows[1..rows.len() - 1].iter().map(|row| row[1..row.len() - 1].to_owned()).collect()
    };
    let mut rng = Rng::new(2);
    for (flags, maze) in generate_mazes(&mut rng, &["wilson", "prim --loops 1"]) {
        let rooms = run("convert -f line-art", &maze);
        if rooms.code != 0 {
            rooms.assert_rejected("rooms");
            continue;
        }
        let expected = remove_outer_wall(convert_to_ascii(rooms.stdout));
        let scale = choose(&mut rng, &["4", "9", "10", "11", "20", "23"]);
        for format in ["png", "svg"] {
            let puzzle = convert(&format!("--puzzle -f {format} --scale {scale}"), &maze);
            let actual = remove_outer_wall(convert_to_ascii(puzzle));
            assert_eq!(actual, expected, "{flags}, {format} at scale {scale}");
        }
    }
}

#[test]
fn a_long_svg_puzzle_keeps_every_wall() {
    let maze = run("generate --size 5x1201 --seed 1 -f line-art", "").stdout;
    let puzzle = convert("--puzzle -f svg --scale 9", &maze);
    let expected = run("solve -f moves", &maze).stdout;
    run("solve -f moves", convert("-f line-art", puzzle)).assert_output(0, &expected);
}

#[test]
fn adjacent_goals_and_an_open_border_read_back() {
    for maze in ["#####\n#S.E#\n#.EE#\n#####\n", "S......\n.##.##.\n.#...#.\n.##.##.\n......E\n"] {
        for scale in [1, 6] {
            assert_eq!(convert_to_ascii(convert(&format!("-f png --scale {scale}"), maze)), maze);
        }
    }
}

#[test]
fn svg_files_of_version_0_2_read_back() {
    let cells = r##"<svg xmlns="http://www.w3.org/2000/svg" data-cols="3" width="30" height="20" viewBox="0 0 30 20" shape-rendering="crispEdges">
<rect width="30" height="20" fill="white"/>
<path stroke="#000000" stroke-width="10" d="M0 5m10 0h10"/>
<path stroke="#00ff00" stroke-width="10" d="M0 5m0 0h10"/>
<path stroke="#ff0000" stroke-width="10" d="M0 5m20 0h10"/>
</svg>"##;
    assert_eq!(convert_to_ascii(cells), "S#E\n...\n");
    let puzzle = r##"<svg xmlns="http://www.w3.org/2000/svg" width="41" height="41" viewBox="0 0 41 41" shape-rendering="crispEdges">
<rect width="41" height="41" fill="white"/>
<path stroke="#000000" stroke-width="1" d="M0 10.5m10 0h1m9 0h11"/>
<path stroke="#000000" stroke-width="9" d="M0 15.5m10 0h1m19 0h1"/>
<path stroke="#000000" stroke-width="1" d="M0 20.5m10 0h11m9 0h1"/>
<path stroke="#000000" stroke-width="9" d="M0 25.5m10 0h1m19 0h1"/>
<path stroke="#000000" stroke-width="1" d="M0 30.5m10 0h1m9 0h11"/>
</svg>"##;
    assert_eq!(convert_to_ascii(puzzle), "#.###\n#S..#\n###.#\n#E..#\n#.###\n");
}
