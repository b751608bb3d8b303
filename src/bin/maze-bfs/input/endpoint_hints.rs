//! The flags that fix an error about the start or the goal.

use maze_bfs::parse::{Coordinates, Options, ResolveError};

pub(super) fn get_hint(error: &ResolveError, options: &Options) -> Option<String> {
    let cell = options.notation.axis_names().to_uppercase();
    let endpoint_flags = format!("--start {cell} --goal {cell}");
    Some(match error {
        ResolveError::NotFound { .. } | ResolveError::Missing { .. } => {
            format!("mark both endpoints, or pass {endpoint_flags}")
        }
        ResolveError::SecondStart { .. } => {
            "remove one, choose with --start, or repeat --start for the nearest".into()
        }
        ResolveError::UnpairedMarker { .. } => {
            "name it with --start, --goal, --wall or --open".into()
        }
        ResolveError::Unexplained
        | ResolveError::UnpairedDeclaration { .. }
        | ResolveError::ConflictingDeclarations { .. }
        | ResolveError::NoNotation { .. }
        | ResolveError::AmbiguousNotation { .. } => {
            format!("correct it, or override it with {endpoint_flags}")
        }
        ResolveError::Outside { position: Coordinates::Point(_), .. } => {
            "give X,Y in meters".into()
        }
        ResolveError::OnWall { position: Coordinates::Point(_), .. } => {
            "choose a free point, add `--open unknown` if it is unexplored, or solve with --closest"
                .into()
        }
        ResolveError::Outside { .. } => {
            format!("choose an open cell, counting {}", options.notation)
        }
        ResolveError::OnWall { .. } => format!(
            "choose an open cell, counting {}, or solve with --closest to use the nearest one",
            options.notation
        ),
        ResolveError::WithinRadius { .. } => {
            "lower --radius, or solve with --closest to use the nearest cell that fits".into()
        }
        _ => return None,
    })
}
