//! The only statement of endpoint precedence. For the starts, and again for the goals, the first
//! of these that gives a cell wins:
//!
//! 1. The options
//! 2. The keys of a JSON record
//! 3. Markers, or the convention of the format
//! 4. Coordinates that the text around the grid declares
//! 5. The layout: a marker and an opening, two openings, or the corners

mod declared;
mod error;
mod hints;
mod layout;
mod locator;
mod spec;

pub use error::{Coordinates, ResolveError};
pub(crate) use hints::{EndpointHints, Fallback, UnpairedMarker};
pub use spec::{Endpoint, EndpointKind, EndpointRule, Side};

use super::{Error, ErrorKind, Needs, Note, Options, Reading};
use crate::maze::{CellSet, Grid};
use EndpointKind::{Goal, Start};
use locator::Locator;

/// The starts and goals of a maze, and the rule that gave each.
#[derive(Debug)]
pub(crate) struct Endpoints {
    /// Never empty.
    pub(crate) starts: CellSet,
    pub(crate) goals: CellSet,
    pub(crate) start_rule: EndpointRule,
    pub(crate) goal_rule: EndpointRule,
    /// What was inferred or moved.
    pub(crate) notes: Vec<Note>,
}

/// Chooses the endpoints of `grid` from `options` and `hints`, and validates them.
pub(crate) fn resolve_endpoints(
    grid: &Grid,
    mut hints: EndpointHints,
    options: &Options,
) -> Result<Endpoints, Error> {
    let is_optional = match complete_hints(grid, &mut hints, options) {
        Ok(()) => options.needs == Needs::NoEnds,
        Err(error) if options.needs == Needs::BothOrNone && is_not_found(&error) => true,
        Err(error) => return Err(error),
    };
    if let Some(UnpairedMarker { symbol, location, .. }) = hints.unpaired_marker.take() {
        return Err(ResolveError::UnpairedMarker { symbol }.at(location));
    }

    let (found_starts, found_goals) =
        (std::mem::take(&mut hints.starts), std::mem::take(&mut hints.goals));
    let mut locator = Locator::new(grid, &hints, options);
    let specified_starts = locator.locate(Start, &options.starts)?;
    let specified_goals = locator.locate(Goal, &options.goals)?;
    if let [Endpoint::Side(side), ..] = options.starts[..]
        && specified_starts.is_empty()
    {
        if options.needs != Needs::BothEnds {
            return Err(ResolveError::ClosedSide { side }.into());
        }
        // No path begins on a closed side. A maze needs a start, so it gets no goal instead.
        let starts = locator.find_any_start(&specified_starts)?;
        let (goals, rule) = (CellSet::default(), EndpointRule::Options);
        return Ok(Endpoints {
            starts,
            goals,
            start_rule: rule,
            goal_rule: rule,
            notes: Vec::new(),
        });
    }
    let (starts, start_rule) = if !options.starts.is_empty() {
        (specified_starts, EndpointRule::Options)
    } else if is_optional {
        (locator.find_any_start(&found_starts)?, EndpointRule::NotRequired)
    } else {
        check_single_start(&found_starts, &hints, options)?;
        (locator.validate(Start, found_starts)?, hints.rule)
    };
    let (mut goals, goal_rule) = if !options.goals.is_empty() {
        (specified_goals, EndpointRule::Options)
    } else if is_optional || options.needs == Needs::Start {
        (locator.retain_open(found_goals)?, EndpointRule::NotRequired)
    } else if found_goals.is_empty() {
        return Err(ResolveError::Missing { kind: Goal }.into());
    } else {
        (locator.validate(Goal, found_goals)?, hints.rule)
    };
    goals = goals.union(locator.locate_goal_sides(&starts)?)?;
    let mut endpoints = Endpoints { starts, goals, start_rule, goal_rule, notes: locator.notes };
    endpoints.notes.extend(endpoints.describe_inference(options));
    Ok(endpoints)
}

impl Endpoints {
    /// Returns the note on the endpoints that were inferred, if any were.
    fn describe_inference(&self, options: &Options) -> Option<Note> {
        let get_first =
            |cells: &CellSet| cells.iter().next().map(|cell| options.notation.show(cell));
        match (self.start_rule.is_explicit(), self.goal_rule.is_explicit()) {
            (true, true) => None,
            (false, false) => Some(Note::Endpoints {
                start: get_first(&self.starts)?,
                goal: get_first(&self.goals)?,
                rule: self.start_rule,
            }),
            (false, true) => Some(Note::Endpoint {
                kind: Start,
                cell: get_first(&self.starts)?,
                rule: self.start_rule,
            }),
            (true, false) => Some(Note::Endpoint {
                kind: Goal,
                cell: get_first(&self.goals)?,
                rule: self.goal_rule,
            }),
        }
    }
}

/// Applies rules 1 and 2: sets the endpoints of `merged` to those of `options`, or else to those that
/// `parse_field` appends. A reader then treats both alike, which matters because a symbol among them
/// changes the legend.
pub(crate) fn merge_record_endpoints(
    options: &Options,
    merged: &mut Options,
    mut parse_field: impl FnMut(EndpointKind, &mut Vec<Endpoint>) -> Result<(), Error>,
) -> Result<(), Error> {
    let kinds =
        [(Start, &options.starts, &mut merged.starts), (Goal, &options.goals, &mut merged.goals)];
    for (kind, specified, endpoints) in kinds {
        endpoints.clear();
        let parsed = parse_field(kind, endpoints);
        if specified.is_empty() {
            parsed?;
        } else {
            endpoints.clone_from(specified);
        }
    }
    Ok(())
}

/// Returns true if `reading` depends on rule 5, which holds only if nothing else in the input could
/// specify an endpoint.
pub(crate) fn depends_on_layout(reading: &Result<Reading, Error>) -> bool {
    use EndpointRule::{Corners, MarkerAndOpening, Micromouse, Openings};
    match reading {
        Ok(reading) => {
            matches!(reading.start_rule, Corners | MarkerAndOpening | Micromouse | Openings)
        }
        Err(error) => is_not_found(error),
    }
}

/// Applies rules 4 and 5, where the options and the markers leave an endpoint open.
fn complete_hints(grid: &Grid, hints: &mut EndpointHints, options: &Options) -> Result<(), Error> {
    if options.overrides_endpoints() {
        return Ok(());
    }
    let is_specified = !options.starts.is_empty() || !options.goals.is_empty();
    let has_start = !options.starts.is_empty() || !hints.starts.is_empty();
    let has_goal = !options.goals.is_empty() || !hints.goals.is_empty();
    if is_specified && has_start && has_goal {
        return Ok(());
    }
    declared::apply_pair(grid, hints, options.notation)?;
    // An endpoint that the options specify is paired with a format's default, but never with a guess.
    if hints.has_both() || is_specified && hints.fallback != Fallback::Corners {
        return Ok(());
    }
    if let Some(location) = hints.unexplained.take() {
        let is_complete = options.needs == Needs::Start && has_start;
        return if is_complete { Ok(()) } else { Err(ResolveError::Unexplained.at(location)) };
    }
    if options.strict && hints.fallback == Fallback::Layout {
        hints.fallback = Fallback::None("no markers, and a strict reading infers no endpoints");
    }
    let inferred = layout::infer_endpoints(grid, hints);
    declared::check_unpaired(hints)?;
    Ok(inferred?)
}

fn is_not_found(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Endpoints(ResolveError::NotFound { .. }))
}

/// Only the options can ask for several starts; a second start marker is more likely a typo.
fn check_single_start(
    starts: &CellSet,
    hints: &EndpointHints,
    options: &Options,
) -> Result<(), Error> {
    let mut cells = starts.iter().map(|cell| options.notation.show(cell));
    match (cells.next(), cells.next()) {
        (None, _) => Err(ResolveError::Missing { kind: Start }.into()),
        (Some(_), None) => Ok(()),
        (Some(first), Some(second)) => {
            Err(ResolveError::SecondStart { first, second }.at(hints.second_start.clone()))
        }
    }
}
