//! `solve --show-walls`: draws what was read as wall, and the candidate endpoints.

use anyhow::Result;
use maze_bfs::print::Coordinates;
use maze_bfs::print::picture::{Scene, Shading};

use crate::batch::mazes::{MazeItem, MazeRunner};
use crate::exit_status::ExitStatus;
use crate::input::Input;
use crate::output::Output;
use crate::output::picture::PictureWriter;

const MAX_LISTED_ENDPOINT_COUNT: usize = 12;

pub(super) fn show_walls(
    inputs: &[Input],
    runner: &MazeRunner<'_>,
    pictures: &PictureWriter,
    output: Output,
) -> Result<ExitStatus> {
    runner.run(inputs, output, |MazeItem { reading, label, .. }, out| {
        let maze = &reading.maze;
        if maze.goals().next().is_some() {
            let coordinates = Coordinates::new(runner.options.notation, reading.frame);
            let endpoints = maze.starts().chain(maze.goals()).take(MAX_LISTED_ENDPOINT_COUNT);
            let points: Vec<String> =
                endpoints.map(|cell| coordinates.convert_cell(cell).to_string()).collect();
            out.write_note(format!(
                "{}: the markers are at {}",
                label.format_location(),
                points.join(" ")
            ));
        }
        pictures.draw(out, &Scene { shading: Shading::Walls, ..Scene::new(maze) }, reading)
    })
}
