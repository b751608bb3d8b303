//! Times the library's readers, writers and searches, from memory to memory.

mod common;
#[path = "common/rooms.rs"]
mod rooms;

use common::{measure_median_ms, print_header, print_row};
use maze_bfs::generate::{Algorithm, Recipe};
use maze_bfs::print::picture::Sheet;
use maze_bfs::{Cell, Maze, Order, bfs, parse, print};

/// The last has ten times the cells of the one before.
const SIDES: [usize; 4] = [33, 1001, 4001, 12_651];

type Writer = fn(&mut Vec<u8>, &Maze);
type Search = fn(&Maze);

const WRITERS: [(&str, Writer); 5] = [
    ("laby", |out, maze| print::grid::write_laby(out, maze).unwrap()),
    ("line-art", |out, maze| print::rooms::write_line_art(out, maze).unwrap()),
    ("box", |out, maze| print::rooms::write_box_drawing(out, maze).unwrap()),
    ("hex", |out, maze| print::rooms::write_hex(out, maze, None).unwrap()),
    ("png", |out, maze| Sheet::cells(maze, 1).png(out).unwrap()),
];

const SEARCHES: [(&str, Search); 6] = [
    ("solve", |maze| _ = maze.solve().unwrap()),
    ("distances", |maze| _ = bfs::distances(maze).unwrap()),
    ("count_paths", |maze| _ = bfs::count_paths(maze, None).unwrap()),
    ("via", |maze| {
        _ = bfs::via(maze, &sample_open_cells(maze, 2), None, Order::default()).unwrap()
    }),
    ("collect", |maze| {
        _ = bfs::collect(maze, sample_open_cells(maze, 20), None, Order::default()).unwrap()
    }),
    ("closest", |maze| _ = bfs::closest(maze, [Cell::new(0, 0)], None, Order::default()).unwrap()),
];

/// Returns `count` open cells that are spread over a square maze.
fn sample_open_cells(maze: &Maze, count: usize) -> Vec<Cell> {
    let to_odd_coordinate = |index: usize| ((maze.grid().rows() - 2) * (index % count) / count) | 1;
    (0..count)
        .map(|index| Cell::new(to_odd_coordinate(index), to_odd_coordinate(7 * index + 1)))
        .collect()
}

fn write_to_vec(write: Writer, maze: &Maze) -> Vec<u8> {
    let mut out = Vec::new();
    write(&mut out, maze);
    out
}

fn time_reading(bytes: &[u8]) -> f64 {
    measure_median_ms(|| parse::read(bytes, &parse::Options::default()).unwrap())
}

fn main() {
    let recipe = |side| Recipe::new(side, side, Algorithm::Backtracker { loops: 0.1 }).unwrap();
    let mazes = SIDES.map(|side| recipe(side).make(1).unwrap());
    let sizes = SIDES.map(|side| format!("{side}x{side}"));
    print_header(&["ms"].into_iter().chain(sizes.iter().map(String::as_str)).collect::<Vec<_>>());

    for (name, write) in WRITERS {
        print_row(
            &format!("Read {name}"),
            mazes.iter().map(|maze| time_reading(&write_to_vec(write, maze))),
        );
    }
    let hex = |maze| String::from_utf8(write_to_vec(WRITERS[3].1, maze)).unwrap();
    let converted = mazes.each_ref().map(|maze| rooms::convert_hex(&hex(maze)));
    for index in 0..2 {
        let times = converted.iter().map(|formats| time_reading(&formats[index].1));
        print_row(&format!("Read {}", converted[0][index].0), times);
    }
    for (name, write) in WRITERS {
        print_row(
            &format!("Write {name}"),
            mazes.iter().map(|maze| measure_median_ms(|| write_to_vec(write, maze))),
        );
    }
    for (name, search) in SEARCHES {
        print_row(
            &format!("`{name}`"),
            mazes.iter().map(|maze| measure_median_ms(|| search(maze))),
        );
    }
}
