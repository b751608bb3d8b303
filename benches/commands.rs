//! Times whole runs of the program: every command and format, on square, tall and wide mazes.

mod common;
#[path = "common/rooms.rs"]
mod rooms;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use maze_bfs::generate::Rng;

use common::{measure_median_ms, print_header, print_row};

const SIZES: [&str; 5] = ["11x11", "1001x1001", "4001x4001", "1000001x17", "17x1000001"];

/// Files are named after their format. A command that ends in `< FILE` gets that file through a pipe.
const COMMANDS: &[&str] = &[
    "solve laby",
    "solve < laby",
    "solve csv",
    "solve ascii",
    "solve < ascii",
    "solve json",
    "solve line-art",
    "solve box",
    "solve underscores",
    "solve hex",
    "solve num",
    "solve png",
    "solve npy",
    "solve tmx --start 1,1 --goal -2,-2",
    "solve ldtk --start 1,1 --goal -2,-2",
    "solve ros --start 1.5,1.5 --goal 3.5,3.5 -f steps",
    "inspect laby",
    "solve laby -f steps",
    "solve laby -f moves",
    "solve laby -f csv",
    "solve laby -f json",
    "solve laby -f picture",
    "solve laby -f png",
    "solve laby -f svg",
    "solve laby --search dfs",
    "solve blocked --explain",
    "solve laby --count",
    "solve laby --via -2,1 --via 1,-2",
    "solve items --collect C",
    "solve blocked --closest",
    "solve laby --diagonal=always",
    "solve digits --weights",
    "solve laby --turn-cost 10",
    "solve laby --break-walls 1",
    "solve laby --radius 0.5",
    "solve laby --animate -f gif",
    "distances laby",
    "distances laby -f csv",
    "distances laby -f png",
    "check laby answer",
    "convert laby -f csv",
    "convert laby -f line-art",
    "convert laby -f box",
    "convert laby -f hex",
    "convert laby -f png --scale 1",
    "convert laby -f svg",
    "convert laby --puzzle -f png --scale 4",
    "convert laby --puzzle -f svg",
    "generate --algorithm backtracker",
    "generate --algorithm prim",
    "generate --algorithm wilson",
    "generate --algorithm scatter",
    "generate -f json",
    "generate -f png",
];

/// These run on a micromouse maze, on 100,000 mazes of 21x21 as grids and as records with a 1.3 KB response, and on
/// a 12-megapixel photo.
const JOBS: [&str; 7] = [
    "solve maz",
    "solve grids -f steps",
    "solve records -f steps",
    "check records",
    "solve photo.jpg -f steps",
    "solve photo.jpg -f png",
    "convert photo.jpg -f hex",
];

fn create_command(directory: &Path, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_maze-bfs"));
    command
        .current_dir(directory)
        .args(args.split(' '))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

/// Writes one maze with a few loops in every format.
fn write_formats(directory: &Path, size: &str) {
    let save = |name: &str, args: &str| {
        assert!(create_command(directory, &format!("{args} -o {name}")).status().unwrap().success())
    };
    for format in ["laby", "ascii", "csv", "json", "line-art", "box", "hex", "png", "npy"] {
        save(format, &format!("generate --size {size} --loops 0.1 --seed 1 -f {format}"));
    }
    save("answer", "solve laby -f moves");
    let read = |name: &str| fs::read_to_string(directory.join(name)).unwrap();

    for (name, bytes) in rooms::convert_hex(&read("hex")) {
        fs::write(directory.join(name), bytes).unwrap();
    }

    let ascii = read("ascii");
    write_maps(directory, &ascii);
    let mut rows: Vec<String> = ascii.lines().map(String::from).collect();
    let (mut items, floor) = (ascii.clone().into_bytes(), ascii.match_indices('.'));
    let spacing = floor.clone().count() / 20;
    floor.step_by(spacing).take(20).for_each(|(index, _)| items[index] = b'C');
    fs::write(directory.join("items"), items).unwrap();
    let middle = rows.len() / 2;
    rows[middle] = rows[middle].replace('.', "#");
    fs::write(directory.join("blocked"), rows.join("\n")).unwrap();
}

/// Writes the maze `ascii` as Tiled, LDtk and ROS maps, and a grid of digit weights of its size.
fn write_maps(directory: &Path, ascii: &str) {
    let write = |name: &str, bytes: &[u8]| fs::write(directory.join(name), bytes).unwrap();
    let (row_count, col_count) = (ascii.lines().count(), ascii.find('\n').unwrap());
    let is_wall = || ascii.lines().flat_map(str::bytes).map(|symbol| symbol == b'#');

    let tiles =
        is_wall().map(|is_wall| if is_wall { "1" } else { "0" }).collect::<Vec<_>>().join(",");
    let size = format!(r#"width="{col_count}" height="{row_count}""#);
    let layer =
        format!(r#"<layer name="walls" {size}><data encoding="csv">{tiles}</data></layer>"#);
    let map = format!(
        r#"<map version="1.10" orientation="orthogonal" {size} tilewidth="8" tileheight="8">{layer}</map>"#
    );
    write("tmx", map.as_bytes());

    let size = format!(r#""__cWid":{col_count},"__cHei":{row_count},"__gridSize":8"#);
    let layer =
        format!(r#"{{"__identifier":"Walls","__type":"IntGrid",{size},"intGridCsv":[{tiles}]}}"#);
    let level = format!(r#"{{"identifier":"Level","layerInstances":[{layer}]}}"#);
    let header = r#""__header__":{"fileType":"LDtk Project JSON"},"jsonVersion":"1.5.3""#;
    write("ldtk", format!(r#"{{{header},"levels":[{level}]}}"#).as_bytes());

    let mut image = format!("P5 {col_count} {row_count} 255\n").into_bytes();
    image.extend(is_wall().map(|is_wall| if is_wall { 0 } else { 254 }));
    write("ros.pgm", &image);
    write("ros", b"image: ros.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n");

    let mut rng = Rng::new(1);
    let to_digit =
        |symbol: u8| if symbol == b'\n' { symbol } else { b'1' + rng.random_index(9) as u8 };
    write("digits", &ascii.bytes().map(to_digit).collect::<Vec<u8>>());
}

fn write_records(directory: &Path) {
    let run = |args: &str| {
        create_command(directory, args).stdout(Stdio::piped()).output().unwrap().stdout
    };
    fs::write(directory.join("mazes"), run("generate --seed 1 -n 100000 -f json")).unwrap();
    fs::write(directory.join("grids"), run("generate --seed 1 -n 100000")).unwrap();
    let moves = String::from_utf8(run("solve mazes -f moves")).unwrap();
    let reasoning =
        "From (1,1) I could go right or down, but that meets a wall, so I go back. ".repeat(18);
    let format_record = |(maze, moves): (&str, &str)| {
        format!(
            "{},\"answer\":\"{reasoning}\\nFinal answer: {moves}\"}}\n",
            maze.trim_end_matches('}')
        )
    };
    let mazes = fs::read_to_string(directory.join("mazes")).unwrap();
    fs::write(
        directory.join("records"),
        mazes.lines().zip(moves.lines()).map(format_record).collect::<String>(),
    )
    .unwrap();
}

/// Writes a photo of a printed puzzle, with noise and uneven illumination.
fn write_photo(directory: &Path) {
    let args = "generate --size 57x77 --seed 1 --puzzle --scale 100 -o puzzle.png";
    assert!(create_command(directory, args).status().unwrap().success());
    let mut photo = image::open(directory.join("puzzle.png")).unwrap().into_rgb8();
    for (x, y, pixel) in photo.enumerate_pixels_mut() {
        let noise = (x.wrapping_mul(2_654_435_761) ^ y.wrapping_mul(40_503)) >> 9 & 15;
        pixel.0 = pixel
            .0
            .map(|intensity| (20 + noise + u32::from(intensity) * (12_000 - x - y) / 15_000) as u8);
    }
    photo.save(directory.join("photo.jpg")).unwrap();
}

fn time_command(directory: &Path, args: &str) -> f64 {
    let (args, piped) = args
        .split_once(" < ")
        .map_or((args, vec![]), |(args, file)| (args, fs::read(directory.join(file)).unwrap()));
    measure_median_ms(|| {
        let mut child = create_command(directory, args).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(&piped).unwrap();
        assert_eq!(
            child.wait().unwrap().code(),
            Some(i32::from(args.contains("blocked"))),
            "{args}"
        );
    })
}

fn main() {
    let directories = SIZES.map(|size| {
        let directory = tempfile::tempdir().unwrap();
        write_formats(directory.path(), size);
        (size, directory)
    });
    print_header(&[&["ms"][..], &SIZES].concat());
    for &args in COMMANDS {
        let add_size = |size| {
            if args.starts_with("generate") {
                format!("{args} --seed 1 --size {size}")
            } else {
                args.into()
            }
        };
        print_row(
            &format!("`{args}`"),
            directories
                .iter()
                .map(|(size, directory)| time_command(directory.path(), &add_size(size))),
        );
    }
    let directory = directories[0].1.path();
    write_formats(directory, "33x33");
    write_records(directory);
    write_photo(directory);
    print_header(&["Job", "ms"]);
    for args in JOBS {
        print_row(&format!("`{args}`"), [time_command(directory, args)]);
    }
    let decode = || _ = image::open(directory.join("photo.jpg")).unwrap();
    print_row("Decoding `photo.jpg` alone", [measure_median_ms(decode)]);
}
