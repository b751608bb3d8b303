//! Times each map reader through the library and the command line, beside a baseline that only
//! reads the file, or only decompresses its data.
//!
//! `cargo bench --bench maps [-- SIDE...]`, by default at 64x64 and 4001x4001.

use std::fs;
use std::hint::black_box;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use maze_bfs::parse::{self, Needs, Options};
use maze_bfs::print::npy;
use ruzstd::decoding::StreamingDecoder;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

const RUN_COUNT: usize = 5;

fn main() {
    let mut sides: Vec<usize> = std::env::args().filter_map(|arg| arg.parse().ok()).collect();
    if sides.is_empty() {
        sides = vec![64, 4001];
    }
    println!("| Map | Side | Baseline, ms | Library, ms | Command, ms |\n|---|---|---|---|---|");
    for side in sides {
        let directory = tempfile::tempdir().unwrap();
        let walls = generate_walls(side);
        measure_arrays(directory.path(), side, &walls);
        measure_tile_maps(directory.path(), side, &walls);
        measure_ros_maps(directory.path(), side, &walls);
    }
}

/// 1 for a quarter of the cells, at random. The top left cell is 0.
fn generate_walls(side: usize) -> Vec<u8> {
    let mut rng = maze_bfs::generate::Rng::new(1);
    (0..side * side).map(|index| u8::from(index > 0 && rng.random_index(4) == 0)).collect()
}

fn measure_arrays(directory: &Path, side: usize, walls: &[u8]) {
    fn encode_array<T: npy::Element + From<u8>>(side: usize, walls: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let fill_row = |row: usize, values: &mut [T]| {
            values
                .iter_mut()
                .zip(&walls[row * side..])
                .for_each(|(value, &wall)| *value = wall.into());
        };
        npy::write_array(&mut bytes, side, side, fill_row).unwrap();
        bytes
    }
    measure_plain_file(&directory.join("uint8.npy"), side, encode_array::<u8>(side, walls));
    measure_plain_file(&directory.join("float64.npy"), side, encode_array::<f64>(side, walls));
}

fn measure_tile_maps(directory: &Path, side: usize, walls: &[u8]) {
    let format_tmx = |attributes: &str, data: &str| {
        format!(
            r#"<map width="{side}" height="{side}" tilewidth="8" tileheight="8"><layer><data {attributes}>{data}</data></layer></map>"#
        )
    };
    let csv =
        walls.iter().map(|&wall| ["0", "137"][usize::from(wall)]).collect::<Vec<_>>().join(",");
    measure_plain_file(&directory.join("csv.tmx"), side, format_tmx(r#"encoding="csv""#, &csv));
    let tiled_json = format!(
        r#"{{"width":{side},"height":{side},"tilewidth":8,"tileheight":8,"layers":[{{"data":[{csv}]}}]}}"#
    );
    measure_plain_file(&directory.join("array.tmj"), side, tiled_json);
    let ldtk_level = format!(
        r#"{{"layerInstances":[{{"__identifier":"Walls","__type":"IntGrid","__gridSize":8,"__cWid":{side},"__cHei":{side},"intGridCsv":[{}]}}]}}"#,
        csv.replace("137", "1")
    );
    measure_plain_file(&directory.join("level.ldtkl"), side, ldtk_level);

    let bytes: Vec<u8> = walls.iter().flat_map(|&wall| u32::from(wall).to_le_bytes()).collect();
    let format_base64 = |compression: &str, data: &[u8]| {
        format_tmx(
            &format!(r#"encoding="base64" compression="{compression}""#),
            &STANDARD.encode(data),
        )
    };
    measure_plain_file(&directory.join("base64.tmx"), side, format_base64("", &bytes));
    let mut zlib = Vec::new();
    ZlibEncoder::new(&bytes[..], flate2::Compression::new(3)).read_to_end(&mut zlib).unwrap();
    measure_map(&directory.join("zlib.tmx"), side, format_base64("zlib", &zlib), || {
        io::copy(&mut ZlibDecoder::new(&zlib[..]), &mut io::sink()).unwrap();
    });
    let zstd = compress_to_vec(&bytes[..], CompressionLevel::Fastest);
    measure_map(&directory.join("zstd.tmx"), side, format_base64("zstd", &zstd), || {
        io::copy(&mut StreamingDecoder::new(&zstd[..]).unwrap(), &mut io::sink()).unwrap();
    });
}

fn measure_ros_maps(directory: &Path, side: usize, walls: &[u8]) {
    let grays = walls.iter().map(|&wall| [254, 0][usize::from(wall)]).collect();
    let image = image::GrayImage::from_raw(side as u32, side as u32, grays).unwrap();
    for extension in ["pgm", "png"] {
        let image_path = directory.join("map").with_extension(extension);
        image.save(&image_path).unwrap();
        // The origin puts the point 0,0 in the top left cell.
        let yaml = format!(
            "image: map.{extension}\nresolution: 1\norigin: [0, -{}, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n",
            side - 1
        );
        measure_map(&directory.join(extension).with_extension("yaml"), side, yaml, || {
            match extension {
                "png" => drop(black_box(image::open(&image_path).unwrap())),
                _ => drop(black_box(fs::read(&image_path).unwrap())),
            }
        });
    }
}

fn measure_plain_file(path: &Path, side: usize, content: impl AsRef<[u8]>) {
    measure_map(path, side, content, || drop(black_box(fs::read(path).unwrap())));
}

/// Writes `content` to `path`, and prints its row of the table.
fn measure_map(path: &Path, side: usize, content: impl AsRef<[u8]>, run_baseline: impl Fn()) {
    fs::write(path, content).unwrap();
    let options = Options { needs: Needs::NoEnds, ..Options::default() };
    let baseline_time = measure_milliseconds(run_baseline);
    let library_time = measure_milliseconds(|| {
        assert_eq!(parse::read_file(path, &options).unwrap().maze.grid().cell_count(), side * side);
    });
    let command_time = measure_milliseconds(|| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_maze-bfs"));
        command.args(["solve", "--start", "0,0", "--goal", "0,0", "--quiet"]).arg(path);
        assert!(command.stdout(Stdio::null()).status().unwrap().success());
    });
    let name = path.file_name().unwrap().display();
    println!("| {name} | {side} | {baseline_time:.3} | {library_time:.3} | {command_time:.3} |");
}

/// The fastest of [`RUN_COUNT`] runs.
fn measure_milliseconds(run: impl Fn()) -> f64 {
    let measure_once = |_| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..RUN_COUNT).map(measure_once).fold(f64::INFINITY, f64::min)
}
