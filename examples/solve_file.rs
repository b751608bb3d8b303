//! Reads a maze in any format and prints its shortest path.
//!
//! Run with `cargo run --example solve_file -- mazes/laby.txt`.

use std::error::Error;
use std::fs::File;
use std::{env, io};

use maze_bfs::{Order, bfs, parse, print};

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("usage: solve_file FILE")?;
    let maze = parse::read(File::open(path)?, &parse::Options::default())?;
    let route = bfs::solve(&maze, Order::default())?;
    print::path::text(&mut io::stdout().lock(), route.as_ref())?;
    Ok(())
}
