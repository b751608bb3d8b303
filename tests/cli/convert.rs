//! `convert`, and the writers that `generate` shares with it.

use crate::support::{ROOMS, SMALL, run};

const CELL_FORMATS: [&str; 7] = ["laby", "ascii", "csv", "json", "npy", "png", "svg"];
const ROOM_FORMATS: [&str; 3] = ["line-art", "box", "hex"];
/// Read with `--weights --wall -1`, its cheapest path costs 5.5.
const WEIGHTS: &str = "1 9 -1\n2 0.5 3\n";

/// Returns the stdout of a command that must exit with 0.
#[track_caller]
fn capture_stdout(args: &str, stdin: impl AsRef<[u8]>) -> Vec<u8> {
    let output = run(args, stdin);
    assert_eq!(output.code, 0, "{args}: {}", output.stderr);
    output.stdout_bytes
}

#[test]
fn each_format_has_its_documented_syntax() {
    let assert_converted = |format: &str, maze: &str, expected: &str| {
        run(&format!("convert -f {format}"), maze).assert_output(0, expected);
    };
    assert_converted("csv", SMALL, "5,0,1\n1,0,8\n");
    assert_converted(
        "json",
        SMALL,
        "{\"start\":[0,0],\"goal\":[1,2],\"maze\":[\"S.#\",\"#.E\"]}\n",
    );
    assert_converted("ascii", ROOMS, "#####\n#S..#\n###.#\n#E..#\n#####\n");
    assert_converted("hex", ROOMS, "D3\nD6\n\n0,0\n0,1\nESW\n");
    assert_converted("box", ROOMS, "┌───────┐\n│ S     │\n├───╴   │\n│ E     │\n└───────┘\n");
    assert_converted("line-art", ROOMS, "+---+---+\n| S     |\n+---+   +\n| E     |\n+---+---+\n");
    let npy = capture_stdout("convert -f npy", SMALL);
    assert!(npy.starts_with(b"\x93NUMPY") && npy[128..] == [5, 0, 1, 1, 0, 8]);
}

#[test]
fn every_format_reads_back_as_the_same_maze() {
    for seed in 0..24 {
        let size = format!("{}x{}", (5 + seed * 7 % 19) | 1, (5 + seed * 11 % 70) | 1);
        let algorithm = ["prim", "wilson", "backtracker"][seed % 3];
        let is_unsolvable = seed % 8 == 7;
        let args = format!(
            "generate --size {size} --algorithm {algorithm} --loops 0.{} --seed {seed} --ends random \
             --unsolvable {} -f line-art",
            seed % 4,
            u8::from(is_unsolvable)
        );
        let rooms = capture_stdout(&args, "");
        let cells = capture_stdout("convert", &rooms);

        let room_result = run("solve -f moves", &rooms);
        assert_eq!(room_result.code, i32::from(is_unsolvable), "{args}");
        let doubled_moves: String =
            room_result.stdout.trim_end().chars().flat_map(|letter| [letter; 2]).collect();
        let expected = if is_unsolvable { "no path" } else { &doubled_moves };
        run("solve -f moves", &cells).assert_output(room_result.code, &format!("{expected}\n"));

        for format in CELL_FORMATS.into_iter().chain(ROOM_FORMATS) {
            let source = if ROOM_FORMATS.contains(&format) { &cells } else { &rooms };
            let converted = capture_stdout(&format!("convert -f {format}"), source);
            assert!(capture_stdout("convert", converted) == cells, "{args}: {format}");
        }
    }
}

#[test]
fn wide_and_tall_mazes_read_back() {
    for size in ["9x2501", "2501x41"] {
        let cells = capture_stdout(&format!("generate --size {size} --loops 0.1 --seed 1"), "");
        for format in CELL_FORMATS.into_iter().chain(ROOM_FORMATS) {
            let converted = capture_stdout(&format!("convert -f {format}"), &cells);
            assert!(capture_stdout("convert", converted) == cells, "{size} {format}");
        }
    }
}

#[test]
fn an_image_converts_to_its_rooms_at_any_scale() {
    let rooms = capture_stdout("generate --size 15x23 --seed 3 -f hex", "");
    for args in
        ["--puzzle -f png", "--puzzle -f svg", "--puzzle -f png --scale 7", "-f png --scale 5"]
    {
        let image = capture_stdout(&format!("convert {args}"), &rooms);
        assert!(capture_stdout("convert -f hex", image) == rooms, "{args}");
    }
    let blocks = "######\n#S...#\n##.#.#\n#..#E#\n######\n";
    run("convert -f ascii", capture_stdout("convert -f png --scale 12", blocks))
        .assert_output(0, blocks);
}

#[test]
fn small_mazes_with_loops_read_back_from_images() {
    let sizes = ["5x11", "5x21", "7x9", "9x7", "11x11", "15x15"];
    for (seed, size) in sizes.repeat(3).iter().enumerate() {
        let rooms =
            capture_stdout(&format!("generate --size {size} --loops 0.3 --seed {seed} -f hex"), "");
        for args in ["--puzzle", "--scale 2", "--scale 3", "--scale 10"] {
            let image = capture_stdout(&format!("convert -f png {args}"), &rooms);
            assert!(capture_stdout("convert -f hex", image) == rooms, "{size} {seed} {args}");
        }
    }
}

#[test]
fn a_puzzle_whose_start_is_below_its_goal_keeps_its_direction() {
    let rooms = capture_stdout(
        "convert -f hex --start -1,-1 --goal 0,0",
        capture_stdout("generate --seed 1 -f hex", ""),
    );
    let image = capture_stdout("convert --puzzle -f png", &rooms);
    assert!(capture_stdout("convert -f hex", image) == rooms);
}

#[test]
fn a_grid_without_endpoints_is_written_without_them() {
    run("convert -f csv", "###\n#.#\n###\n").assert_output(0, "1,1,1\n1,0,1\n1,1,1\n");
    run("convert -f json", "###\n#.#\n###\n")
        .assert_output(0, "{\"maze\":[\"###\",\"#.#\",\"###\"]}\n");
    run("convert", "###\n#S#\n###\n").assert_rejected("no goal");
}

#[test]
fn json_keeps_the_other_keys_of_a_record() {
    let records = "{\"id\":7,\"level\":{\"a\":1.50},\"note\":null,\"end\":[0,1],\"maze\":[[5,0]]}\n{\"maze\":[[8,5]]}\n";
    let expected = "{\"id\":7,\"level\":{\"a\":1.50},\"note\":null,\"start\":[0,0],\"goal\":[0,1],\"maze\":[\"SE\"]}\n\
                    {\"start\":[0,1],\"goal\":[0,0],\"maze\":[\"ES\"]}\n";
    run("convert -f json", records).assert_output(0, expected);
    run("convert -f ascii", records)
        .assert_output(0, "SE\n\nES\n")
        .assert_stderr_contains("only --format json keeps the record keys `id`, `level`, `note`");
}

#[test]
fn every_start_and_goal_is_kept() {
    let maze = "#########\n#S.E.S.E#\n#########\n";
    for format in ["laby", "ascii", "json", "npy", "line-art", "box"] {
        let converted = capture_stdout(&format!("convert --start S -f {format}"), maze);
        let start_flag = match format {
            "laby" | "npy" => "--start 5",
            "json" => "",
            _ => "--start S",
        };
        run(&format!("convert -f ascii {start_flag}"), converted).assert_output(0, maze);
    }
    run("convert --start S -f hex", maze)
        .assert_rejected("the maze has 2 starts; choose one with --start");
}

#[test]
fn item_symbols_are_written_or_reported() {
    let level = "1111111\n1P0C0E1\n1011101\n1C00001\n1111111\n";
    let expected = "#######\n#S.C.E#\n#.###.#\n#C....#\n#######\n";
    run("convert -f ascii", level).assert_output(0, expected);
    for format in ["ascii", "json"] {
        let converted = capture_stdout(&format!("convert -f {format}"), level);
        run("solve -f steps", &converted).assert_output(0, "4\n");
        run("solve -f steps --collect C", &converted).assert_output(0, "8\n");
    }
    run("convert -f csv", level)
        .assert_stderr_contains("cells with `C` are written as plain open cells");
}

#[test]
fn weights_are_written_as_numbers() {
    let convert = |args: &str| run(&format!("convert --weights --wall -1 {args}"), WEIGHTS);
    convert("")
        .assert_output(0, WEIGHTS)
        .assert_stderr_contains("read it with --weights --wall -1");
    convert("-f csv").assert_output(0, "1,9,-1\n2,0.5,3\n");
    convert("-f json --start 1,0")
        .assert_output(0, "{\"start\":[1,0],\"goal\":[1,2],\"maze\":[[1,9,-1],[2,0.5,3]]}\n");
    for (format, wall) in [("csv", "-1"), ("json", "-1"), ("npy", "inf")] {
        run(
            &format!("solve --weights --wall {wall} -f length"),
            convert(&format!("-f {format}")).stdout_bytes,
        )
        .assert_output(0, "5.50000000\n");
    }
    run("convert --weights --weight 0=0", "1 0 2\n")
        .assert_stderr_contains("--wall -1 --weight 0=0");
    convert("-f ascii").assert_rejected("the ascii format cannot represent weights");
    convert("-f csv --start 1,0").assert_rejected("cannot mark endpoints other than its corners");
}

#[test]
fn step_limits_count_rooms_in_a_room_format() {
    let rooms =
        capture_stdout("generate --seed 1 --ends random --min-steps 9 --max-steps 9 -f box", "");
    run("solve -f steps", rooms).assert_output(0, "9\n");
}

#[test]
fn a_maze_that_the_format_cannot_represent_is_rejected() {
    run("convert -f hex", SMALL).assert_rejected("no rooms");
    run("convert -f box", "#####\n#.SE#\n#####").assert_rejected("between two rooms");
    run("convert -f hex", "#######\n#E.S.E#\n#######")
        .assert_rejected("2 goals; choose one with --goal");
    run("convert --start 0,0 --goal 0,0", SMALL).assert_rejected("a start is also a goal");
    run("convert --puzzle", ROOMS).assert_rejected("apply only to images");
    run("generate --algorithm scatter -f hex", "").assert_rejected("no rooms");
}
