//! Feeds arbitrary bytes to the Tiled, LDtk, ROS and NumPy readers. `mazes/` is a good seed corpus.
//!
//! The input has no path, so no file that it names is opened. The `read` target covers ROS images.

#![no_main]

use maze_bfs::parse::{self, Format, Needs, Options};
use maze_bfs::{Grid, Weight};

const MAX_CELLS: u64 = 1 << 14;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for format in [Format::Tiled, Format::Ldtk, Format::Ros, Format::Npy] {
        let mut options =
            Options { format: Some(format), max_cells: MAX_CELLS, ..Options::default() };
        match input.len() % 4 {
            0 => options.numeric_weights = true,
            1 => options.symbol_weights.push(("2-3".into(), Weight::from(7))),
            2 => options.layers = vec!["floor".into(), "walls".into()],
            _ => options.starts.extend("player".parse()),
        }
        read_grids(input, &options);

        // Naming the walls and naming the open cells give the same grids.
        let options = Options {
            needs: Needs::NoEnds,
            format: Some(format),
            max_cells: MAX_CELLS,
            ..Options::default()
        };
        let by_walls = Options { walls: vec!["1-inf".into()], ..options.clone() };
        let by_opens = Options { opens: vec!["-inf-0.9999".into()], ..options };
        if format != Format::Npy {
            for grids in read_grids(input, &by_walls).into_iter().zip(read_grids(input, &by_opens))
            {
                if let (Some(first), Some(second)) = grids {
                    assert_eq!(first, second);
                }
            }
        }
    }
});

/// The grid of each level, or `None` for an error.
fn read_grids(input: &[u8], options: &Options) -> Vec<Option<Grid>> {
    let mut grids = Vec::new();
    parse::read_each(input, options, |reading| match reading {
        Ok(reading) => {
            assert!(reading.maze.grid().cell_count() as u64 <= MAX_CELLS);
            grids.push(Some(reading.maze.grid().clone()));
        }
        Err(error) => {
            assert!(!error.to_string().contains('\x1b'), "a message has an escape sequence");
            grids.push(None);
        }
    });
    grids
}
