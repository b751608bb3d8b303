//! Coordinates in the text around a grid, whose notation is usually unknown.

use super::EndpointKind::{self, Goal, Start};
use super::layout::is_floor;
use super::{Coordinates, EndpointHints, EndpointRule, ResolveError};
use crate::maze::{Cell, CellSet, Grid};
use crate::notation::Notation;
use crate::parse::{Error, Location, Position};

/// If `hints` declare both endpoints, checks them against the markers and makes them the endpoints.
///
/// Every notation that puts them on open cells and on the markers must give the same cells. A
/// `specified` notation other than the default is the only one that is tried.
pub(super) fn apply_pair(
    grid: &Grid,
    hints: &mut EndpointHints,
    specified: Notation,
) -> Result<(), Error> {
    let start = get_unique(Start, &hints.declared_starts);
    let goal = get_unique(Goal, &hints.declared_goals);
    if hints.has_both() && (start.is_err() || goal.is_err()) {
        return Ok(());
    }
    let (Some((start, location)), Some((goal, goal_location))) = (start?, goal?) else {
        return Ok(());
    };
    let to_cells = |notation: Notation| [start, goal].map(|position| notation.to_cell(position.0));

    if let Some(notation) = hints.declared_notation {
        let [start, goal] = to_cells(notation);
        for (kind, cell, location) in [(Start, start, location), (Goal, goal, goal_location)] {
            if !grid.contains(cell) {
                let (position, rows, cols) =
                    (Coordinates::Cell(notation.show(cell)), grid.rows(), grid.cols());
                return Err(
                    ResolveError::Outside { kind, position, rows, cols }.at(location.clone())
                );
            }
        }
        hints.set(start, goal, hints.rule);
        return Ok(());
    }

    let markers = hints.get_marked_cells();
    let fits = |cells: [Cell; 2]| {
        cells.iter().all(|&cell| is_floor(grid, cell))
            && markers.iter().all(|marker| cells.contains(marker))
    };
    let notations: Vec<Notation> = Notation::all()
        .filter(|&notation| specified == Notation::default() || notation == specified)
        .filter(|&notation| fits(to_cells(notation)))
        .collect();
    let Some(&notation) = notations.first() else {
        return Err(ResolveError::NoNotation { start: *start, goal: *goal }.at(location.clone()));
    };
    if hints.has_both() {
        return Ok(());
    }
    if notations.iter().any(|&other| to_cells(other) != to_cells(notation)) {
        let error = ResolveError::AmbiguousNotation { start: *start, goal: *goal, notations };
        return Err(error.at(location.clone()));
    }
    let [start, goal] = to_cells(notation);
    hints.set(start, goal, EndpointRule::Declared(notation));
    hints.unpaired_marker = None;
    Ok(())
}

/// Checks that an endpoint that is declared without the other is, in some notation, the one that
/// `hints` have by now.
pub(super) fn check_unpaired(hints: &EndpointHints) -> Result<(), Error> {
    let check = |kind: EndpointKind, declared: &[(Position, Location)], cells: &CellSet| {
        let Some((position, location)) = declared.first() else { return Ok(()) };
        if Notation::all().any(|notation| cells.contains(notation.to_cell(position.0))) {
            return Ok(());
        }
        Err(ResolveError::UnpairedDeclaration { kind, position: *position }.at(location.clone()))
    };
    check(Start, &hints.declared_starts, &hints.starts)?;
    check(Goal, &hints.declared_goals, &hints.goals)
}

/// Returns the first declaration, or an error if another gives a different position.
fn get_unique(
    kind: EndpointKind,
    declared: &[(Position, Location)],
) -> Result<Option<&(Position, Location)>, Error> {
    let Some(declaration @ &(first, _)) = declared.first() else { return Ok(None) };
    match declared.iter().find(|(position, _)| *position != first) {
        None => Ok(Some(declaration)),
        Some((second, location)) => {
            let error = ResolveError::ConflictingDeclarations { kind, first, second: *second };
            Err(error.at(location.clone()))
        }
    }
}
