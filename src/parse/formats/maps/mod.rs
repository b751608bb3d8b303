//! The maps of game and robot developers: Tiled, LDtk, ROS and NumPy.
//!
//! ```text
//! tiled ─┬─ level ─ layer ─ chunk ─┐
//! ldtk ──┘                         ├─ rows of numbers ─ grid ─ ParsedGrid
//! ros, npy ────────────────────────┘
//! ```

mod chunk;
mod detect;
mod error;
mod files;
mod grid;
mod json;
mod layer;
mod ldtk;
mod level;
mod names;
mod npy;
mod numbers;
mod ros;
mod tiled;

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

pub(crate) use detect::detect_map;
pub use error::MapError;

use crate::maze::Cell;
use crate::parse::{
    Coordinates, Error, ErrorKind, Format, Options, ParsedGrid, Reading, ResolveError,
};
use json::read_map_text;
use ldtk::Project;

/// Calls `on_maze` with each maze of a map in `format`, until it returns false. Its first argument
/// is the level's name if there are several results. The files that the map names are resolved
/// against `directory`, and are never opened if that is `None`.
pub(crate) fn read_each(
    format: Format,
    input: impl Read,
    directory: Option<&Path>,
    options: &Options,
    mut on_maze: impl FnMut(Option<&str>, Result<Reading, Error>) -> bool,
) {
    let mut on_grid = |level: Option<&str>, parsed: Result<ParsedGrid, Error>| {
        on_maze(level, parsed.and_then(|parsed| finish_reading(parsed, options)))
    };
    let result = match format {
        Format::Ldtk => match read_ldtk(input, directory, options, &mut on_grid) {
            Ok(()) => return,
            Err(error) => Err(error),
        },
        Format::Tiled => {
            read_map_text(input).and_then(|text| tiled::parse(&text, directory)?.read_grid(options))
        }
        Format::Ros => ros::read(input, directory, options),
        _ => npy::read(input, options),
    };
    on_grid(None, result);
}

/// Returns the errors of the project as a whole. Those of one level go to `on_grid`.
fn read_ldtk(
    input: impl Read,
    directory: Option<&Path>,
    options: &Options,
    mut on_grid: impl FnMut(Option<&str>, Result<ParsedGrid, Error>) -> bool,
) -> Result<(), Error> {
    let text = read_map_text(input)?;
    let project = Project::parse(&text, directory)?;
    let levels = project.select_levels(options)?;
    for (index, name) in &levels {
        let parsed = project.read_level(*index, |level| level.read_grid(options));
        if !on_grid((levels.len() > 1).then_some(name), parsed) {
            break;
        }
    }
    Ok(())
}

/// Resolves the items and the endpoints, with errors that say what a map accepts for them.
fn finish_reading(mut parsed: ParsedGrid, options: &Options) -> Result<Reading, Error> {
    let hints = &parsed.hints;
    let (has_objects, frame) = (hints.lists_all_names, hints.frame);
    let names: Vec<String> = hints.named.iter().map(|(name, _)| name.clone()).collect();
    if let Some(item) = &options.item {
        match hints.named.iter().find(|(name, _)| name == item) {
            Some((_, cells)) => parsed.items = cells.clone(),
            None if has_objects => {
                return Err(ResolveError::UnknownObject { name: item.clone(), names }.into());
            }
            None => {}
        }
    }
    let objects = if has_objects { parsed.hints.named.clone() } else { Vec::new() };
    let reading = parsed.into_reading(options).map(|reading| Reading { objects, ..reading });
    reading.map_err(|error| match error.kind() {
        ErrorKind::Endpoints(ResolveError::NotFound { .. } | ResolveError::Missing { .. }) => {
            match frame {
                Some(_) => MapError::PointsRequired.into(),
                None if has_objects => MapError::EndpointsRequired { names }.into(),
                None => error,
            }
        }
        &ErrorKind::Endpoints(ResolveError::Outside { kind, position, rows, cols })
            if let Some(frame) = frame =>
        {
            let corner_cells = [Cell::new(rows - 1, 0), Cell::new(0, cols - 1)];
            let corners = corner_cells.map(|cell| Coordinates::Point(frame.to_point(cell)));
            MapError::PointOutside { kind, position, corners }.into()
        }
        _ => error,
    })
}

impl Reading {
    /// The cell of the Tiled object or LDtk entity called `name`.
    ///
    /// # Errors
    ///
    /// If no object within the grid has that name, or if several in different cells do.
    pub fn find_object(&self, name: &str) -> Result<Cell, MapError> {
        let Some((_, cells)) = self.objects.iter().find(|(other_name, _)| other_name == name)
        else {
            let names = self.objects.iter().map(|(name, _)| name.clone()).collect();
            return Err(MapError::UnknownPosition { name: name.into(), names });
        };
        match (cells.iter().next(), cells.len()) {
            (Some(cell), 1) => Ok(cell),
            (_, cell_count) => Err(MapError::AmbiguousObject { name: name.into(), cell_count }),
        }
    }
}

/// Rejects the options that select a part of a map, if the input's `format` has no such part.
pub(crate) fn check_options(format: Option<Format>, options: &Options) -> Result<(), MapError> {
    let (flag, formats) = match format {
        Some(Format::Ldtk) => return Ok(()),
        _ if options.level.is_some() => ("--level", "an LDtk project"),
        Some(Format::Tiled) => return Ok(()),
        _ if !options.layers.is_empty() => ("--layer", "a Tiled map or an LDtk project"),
        Some(Format::Ros) if options.notation.one_based => {
            ("--one-based", "a map whose positions are cells")
        }
        _ => return Ok(()),
    };
    Err(MapError::InapplicableFlag { flag, formats })
}

/// The other files that the map at `path` names: a ROS image, LDtk levels, and Tiled templates,
/// tilesets and images. The list is empty if `path` is not a valid map in a regular file.
pub fn list_referenced_files(path: &Path) -> Vec<PathBuf> {
    let list_files = |directory: &Path| -> Result<Vec<PathBuf>, Error> {
        let mut file = File::open(path)?;
        let (format, prefix) = detect_map(&mut file, &Options::default())?;
        let input = Cursor::new(prefix).chain(file);
        match format {
            Some(Format::Tiled) => tiled::list_referenced_files(&read_map_text(input)?, directory),
            Some(Format::Ldtk) => {
                let text = read_map_text(input)?;
                let project = Project::parse(&text, Some(directory))?;
                Ok(project.list_file_names().map(|name| directory.join(name)).collect())
            }
            Some(Format::Ros) => Ok(vec![directory.join(ros::Metadata::read(input)?.image)]),
            _ => Ok(Vec::new()),
        }
    };
    find_directory(path).and_then(|directory| list_files(directory).ok()).unwrap_or_default()
}

/// The directory for the files that the map at `path` names. A pipe or a device has none.
pub(crate) fn find_directory(path: &Path) -> Option<&Path> {
    path.parent().filter(|_| path.is_file())
}
