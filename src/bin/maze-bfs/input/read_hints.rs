//! What to do about an input that was rejected. Flags in backticks were tried on that input.

use maze_bfs::parse::{self, ErrorKind, Options, RecordError, ResolveError, Setting, Suggestion};

use super::{endpoint_hints, image_hints};

pub(super) fn get_hint(error: &parse::Error, options: &Options) -> Option<String> {
    if !error.suggestions().is_empty() {
        let alternatives: Vec<String> = error.suggestions().iter().map(format_suggestion).collect();
        let other_hint = match error.kind() {
            ErrorKind::Endpoints(
                error @ (ResolveError::NotFound { .. } | ResolveError::OnWall { .. }),
            ) => endpoint_hints::get_hint(error, options),
            _ => None,
        };
        let other_hint = other_hint.as_deref().unwrap_or("correct the file");
        return Some(format!("{other_hint}, or pass {}", alternatives.join(", or ")));
    }
    let cell = options.notation.axis_names().to_uppercase();
    Some(match error.kind() {
        ErrorKind::Image(error) => return image_hints::get_hint(error, options),
        ErrorKind::Endpoints(error) => return endpoint_hints::get_hint(error, options),
        ErrorKind::Record(RecordError::NoMaze { candidates, .. }) if !candidates.is_empty() => {
            let format_flag = |key: &String| format!("`{}`", Setting::MazeKey(key.clone()));
            format!(
                "read one with {}",
                candidates.iter().map(format_flag).collect::<Vec<_>>().join(" or ")
            )
        }
        ErrorKind::TooManyCells(_) => "--max-cells raises that limit".into(),
        ErrorKind::NoRows => "if this one is, name its symbols with --wall and --open".into(),
        ErrorKind::UnknownSymbols { .. } | ErrorKind::TooManySymbols(_) => {
            "correct the file, or give every symbol a role with --wall, --open, --start and --goal"
                .into()
        }
        ErrorKind::AmbiguousWall { .. } => "name the wall with --wall".into(),
        ErrorKind::ConflictingMarkers { .. } => {
            "name the symbols with --start, --goal and --wall".into()
        }
        ErrorKind::AmbiguousLine => {
            "remove it, or say where the rows are with --skip-lines or --skip-footer".into()
        }
        ErrorKind::AmbiguousColumn => "say which with --skip-columns".into(),
        ErrorKind::AmbiguousMargin => "remove it, or make all rows equally long".into(),
        ErrorKind::UnexplainedNumbers(_) => {
            format!("correct them, or override them with --start {cell} --goal {cell}")
        }
        ErrorKind::InvalidWeight(_) => {
            "correct it, or give it a role with --wall or --weight".into()
        }
        ErrorKind::ConflictingRoles(symbol) if options.item.as_ref() == Some(symbol) => {
            "give it to --wall or to --collect, but not to both".into()
        }
        ErrorKind::ConflictingRoles(_) => {
            "give it to only one of --wall, --open, --weight, --start and --goal".into()
        }
        ErrorKind::NoWeights => "remove --weights, or give symbols a cost with --weight".into(),
        ErrorKind::SymbolNotFound(symbol)
            if options.walls.contains(symbol) || options.opens.contains(symbol) =>
        {
            "check the spelling; `maze-bfs inspect` lists the symbols".into()
        }
        ErrorKind::SymbolNotFound(symbol) if options.item.as_ref() == Some(symbol) => {
            "give --collect a symbol from the maze, or specify waypoints with --via".into()
        }
        ErrorKind::SymbolNotFound(_) => "give a symbol from the maze".into(),
        _ => return None,
    })
}

fn format_suggestion(suggestion: &Suggestion) -> String {
    let flags: Vec<String> = suggestion.settings.iter().map(Setting::to_string).collect();
    format!("`{}` if {}", flags.join(" "), suggestion.assumption)
}
