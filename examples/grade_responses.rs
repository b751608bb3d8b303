//! Generates a maze and grades three responses to it.
//!
//! Run with `cargo run --example grade_responses`.

use std::error::Error;

use maze_bfs::check::Grader;
use maze_bfs::generate::{Algorithm, Recipe};

fn main() -> Result<(), Box<dyn Error>> {
    let seed = 7;
    let maze = Recipe::new(9, 9, Algorithm::Wilson { loops: 0.1 })?.make(seed)?;
    let route = maze.solve()?.ok_or("a generated maze has a path")?;

    let grader = Grader::new(&maze)?;
    let tagged = format!("<answer>{route}</answer>\nIt avoids every wall.");
    for response in [tagged.as_str(), "up, up, right", "I cannot solve this."] {
        println!("{}", grader.grade(response));
    }
    Ok(())
}
