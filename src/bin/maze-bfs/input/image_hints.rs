//! Hints for images that cannot be read.

use maze_bfs::image::{AmbiguityReason, ImageError};
use maze_bfs::parse::Options;

/// Names only options that were tried on the image, or endpoints that are not yet specified.
pub(super) fn get_hint(error: &ImageError, options: &Options) -> Option<String> {
    let ImageError::Ambiguous(ambiguity) = error else { return None };
    let mut hints = Vec::new();
    let suggestions: Vec<String> =
        ambiguity.suggestions.iter().map(|suggestion| format!("`{suggestion}`")).collect();
    if !suggestions.is_empty() {
        hints.push(format!("{} gives a path", suggestions.join(" or ")));
    } else if ambiguity.reason == AmbiguityReason::UnclearEndpoints {
        let flags = [("--start", &options.starts), ("--goal", &options.goals)];
        let missing: Vec<String> = (flags.into_iter())
            .filter(|(_, endpoints)| endpoints.is_empty())
            .map(|(flag, _)| format!("{flag} {}", options.notation.axis_names().to_uppercase()))
            .collect();
        hints.extend((!missing.is_empty()).then(|| format!("specify {}", missing.join(" "))));
    }
    if ambiguity.reason != AmbiguityReason::NoWalls {
        hints.push("`--show-walls -o walls.png` shows what was read as wall".into());
    }
    (!hints.is_empty()).then(|| hints.join("; "))
}
