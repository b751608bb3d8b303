//! Images. [`crate::image`] does the analysis, and this translates its options, result and errors.

use std::io::Read;

use crate::image::{
    self, Encoding, EndpointSource, ImageError, ImageMaze, ImageOptions, ImageReport, Polarity,
    Requirement, SpecifiedEndpoints,
};
use crate::maze::CellSet;
use crate::parse::endpoints::Fallback;
use crate::parse::{Endpoint, EndpointRule, Error, Needs, Note, Options, ParsedGrid, Reading};

const NO_ENDPOINTS: &str = "no green and red markers, and no two clear openings in an outer wall";

pub(in crate::parse) fn read(
    encoding: Encoding,
    input: impl Read,
    options: &Options,
) -> Result<Reading, Error> {
    let locate_endpoints = |row_count: usize, col_count: usize| {
        let [starts, goals] = [&options.starts, &options.goals].map(|endpoints| {
            let positions = endpoints.iter().filter_map(Endpoint::position);
            positions
                .map(|position| position.in_size(row_count, col_count, options.notation))
                .collect()
        });
        SpecifiedEndpoints { starts, goals }
    };
    let image_options = ImageOptions {
        polarity: parse_polarity(options)?,
        max_pixel_count: options.max_cells,
        requirement: select_requirement(options),
        locate_endpoints: &locate_endpoints,
    };
    let ImageMaze { grid, endpoints, snap_radius, mut source } =
        image::read(encoding, input, &image_options)
            .map_err(|error| convert_error(error, options))?;

    let mut parsed = ParsedGrid::new(grid);
    if options.starts.is_empty() {
        parsed.hints.starts = CellSet::from_cells(endpoints.starts)?;
    }
    if options.goals.is_empty() {
        parsed.hints.goals = CellSet::from_cells(endpoints.goals)?;
    }
    parsed.hints.rule = match endpoints.source {
        EndpointSource::Explicit => EndpointRule::Markers,
        EndpointSource::TwoMarkers => EndpointRule::Colors,
        EndpointSource::TwoOpenings => EndpointRule::Openings,
        EndpointSource::MarkerAndOpening => EndpointRule::MarkerAndOpening,
        EndpointSource::OpeningAndCenter => EndpointRule::Center,
    };
    parsed.hints.fallback = Fallback::None(NO_ENDPOINTS);
    parsed.hints.snap_radius = snap_radius;
    if source.report.polarity == Polarity::Light && image_options.polarity.is_none() {
        parsed.notes.push(Note::LightWalls);
    }
    apply_notation(&mut source.report, options);
    parsed.source_image = Some(source);
    parsed.into_reading(options)
}

/// The only symbol of an image is a wall of `dark` or `light`.
fn parse_polarity(options: &Options) -> Result<Option<Polarity>, ImageError> {
    let polarity = match options.walls.first().map(String::as_str) {
        Some("dark") => Some(Polarity::Dark),
        Some("light") => Some(Polarity::Light),
        _ => None,
    };
    let other_walls = options.walls.iter().skip(usize::from(polarity.is_some()));
    let mut symbols =
        other_walls.chain(&options.opens).map(String::as_str).chain(options.endpoint_symbols());
    symbols.next().map_or(Ok(polarity), |symbol| Err(ImageError::Symbol(symbol.into())))
}

fn select_requirement(options: &Options) -> Requirement {
    let mut endpoints = options.starts.iter().chain(&options.goals);
    match options.needs {
        // A side has no position until the grid is known.
        _ if endpoints.any(|endpoint| endpoint.position().is_none()) => Requirement::None,
        Needs::BothEnds => Requirement::StartAndGoal,
        Needs::BothOrNone => Requirement::BothOrNone,
        Needs::Start => Requirement::Start,
        Needs::NoEnds => Requirement::None,
    }
}

fn convert_error(mut error: ImageError, options: &Options) -> Error {
    match &mut error {
        &mut ImageError::TooManyCells { row_count, col_count }
            if let Err(limit_error) = options.check_size(row_count, col_count) =>
        {
            return limit_error.into();
        }
        ImageError::Ambiguous(ambiguity) => {
            apply_notation(&mut ambiguity.report, options);
            for suggestion in &mut ambiguity.suggestions {
                for cell in suggestion.start.iter_mut().chain(&mut suggestion.goal) {
                    *cell = options.notation.show(*cell);
                }
            }
        }
        _ => {}
    }
    error.into()
}

fn apply_notation(report: &mut ImageReport, options: &Options) {
    report.candidates.iter_mut().for_each(|cell| *cell = options.notation.show(*cell));
}
