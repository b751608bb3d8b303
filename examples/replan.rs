//! Builds a grid in code, and searches it again each time a door opens, as a game would.
//!
//! Run with `cargo run --example replan`.

use std::error::Error;

use maze_bfs::bfs::{Query, SearchOptions, Searcher};
use maze_bfs::{Cell, Diagonals, Grid};

const WALL_COLUMN: usize = 10;

fn main() -> Result<(), Box<dyn Error>> {
    let mut grid = Grid::from_fn(20, 20, |cell| cell.col != WALL_COLUMN)?;
    let options =
        SearchOptions { diagonals: Some(Diagonals::default()), ..SearchOptions::default() };
    let (starts, goals) = ([Cell::new(2, 2)], [Cell::new(2, 17)]);

    for door_row in [18, 9, 2] {
        grid.set(Cell::new(door_row, WALL_COLUMN), true)?;
        let mut searcher = Searcher::with_options(&grid, options)?;
        let route = searcher.find_route(Query::new(&starts, &goals))?.ok_or("no path")?;
        println!("door in row {door_row}: {route}");
    }
    Ok(())
}
