//! Feeds arbitrary bytes to every reader, and solves, draws and converts whatever they accept.

#![no_main]

use std::io::sink;

use maze_bfs::parse::{self, Endpoint, Format, Needs, Options, Reading, Side};
use maze_bfs::print::picture::{self, Scene};
use maze_bfs::{Order, bfs, print};

const FORMATS: [Format; 9] = {
    use Format::*;
    [Grid, Literal, LineArt, Hex, Micromouse, Pyamaze, School21, MovingAi, Records]
};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let options = select_options(input.len());
    parse::read_each(input, &options, |reading| {
        if let Ok(reading) = reading {
            check_reading(&reading, input.len());
        }
    });
});

/// Derives the options from `selector`, so that every input stays a valid file.
fn select_options(selector: usize) -> Options {
    let mut options = Options { max_cells: 1 << 14, ..Options::default() };
    match selector % 13 {
        0 => options.walls.push("#".into()),
        1 => options.opens.extend(["0".into(), "é".into(), "100-200".into()]),
        2 => {
            options.starts.extend("0,0".parse::<Endpoint>());
            options.goals.extend("-1,-1".parse::<Endpoint>());
        }
        3 => options.format = Some(FORMATS[selector % FORMATS.len()]),
        4 => options.needs = Needs::BothOrNone,
        5 => options.item = Some("C".into()),
        6 => options.strict = true,
        7 => options.describe = true,
        8 => options.goals.push(Endpoint::Side(Side::Border)),
        _ => {}
    }
    options
}

fn check_reading(reading: &Reading, selector: usize) {
    let (maze, order) = (&reading.maze, Order::default());
    assert!(maze.starts().chain(maze.goals()).all(|cell| maze.grid().is_open(cell)));
    let route = bfs::breadth_first(maze, order, |_| ()).unwrap();
    assert_eq!(bfs::solve(maze, order).unwrap(), route);

    let scene = Scene { route: route.as_ref(), ..Scene::new(maze) };
    picture::terminal(&mut sink(), &scene, 1 + selector % 40, true).unwrap();
    picture::png(&mut sink(), &scene, 1 + selector % 3).unwrap();
    picture::svg(&mut sink(), &scene, 1).unwrap();
    _ = print::rooms::write_box_drawing(&mut sink(), maze);
    reading.drawn_maze().unwrap();
}
