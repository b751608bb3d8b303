//! The last rule: endpoints that only the layout of the walls suggests.

use super::{EndpointHints, EndpointRule, Fallback, ResolveError};
use crate::maze::{Cell, Grid, Move};
use crate::parse::ErrorKind;

/// Completes `hints` from the outer wall of `grid`. Markers that it cannot pair are left as they are.
pub(super) fn infer_endpoints(grid: &Grid, hints: &mut EndpointHints) -> Result<(), ErrorKind> {
    let markers = hints.get_marked_cells();
    let (top_left, bottom_right) = (Cell::default(), Cell::new(grid.rows() - 1, grid.cols() - 1));
    let has_open_corners = is_floor(grid, top_left) && is_floor(grid, bottom_right);
    let openings = match hints.fallback {
        Fallback::Layout => find_openings(grid, &markers),
        _ if !markers.is_empty() => return Ok(()),
        Fallback::Corners => {
            hints.set(top_left, bottom_right, EndpointRule::Corners);
            return Ok(());
        }
        Fallback::None(reason) => return Err(ResolveError::NotFound { reason }.into()),
    };
    match (&markers[..], &openings[..]) {
        (&[marker], &[opening]) => {
            let is_start = !hints.starts.is_empty() || hints.goals.is_empty() && marker < opening;
            let (start, goal) = if is_start { (marker, opening) } else { (opening, marker) };
            hints.set(start, goal, EndpointRule::MarkerAndOpening);
            hints.unpaired_marker = None;
        }
        ([_, ..], _) => {}
        ([], &[start, goal]) => hints.set(start, goal, EndpointRule::Openings),
        ([], []) if grid.has_rooms() && is_micromouse_maze(grid) => hints.set_micromouse(grid)?,
        ([], _) if has_open_corners && (openings.is_empty() || !grid.has_rooms()) => {
            hints.set(top_left, bottom_right, EndpointRule::Corners);
        }
        ([], _) => {
            let reason =
                "no markers, and neither exactly two openings in the outer wall nor open corners";
            return Err(ResolveError::NotFound { reason }.into());
        }
    }
    Ok(())
}

/// Returns true if the input has `cell` open. A radius must not change which endpoints are inferred.
pub(super) fn is_floor(grid: &Grid, cell: Cell) -> bool {
    grid.is_open(cell) || grid.is_near_wall(cell)
}

/// The four cells at the center of `grid`, in row-major order. They coincide along an odd side.
pub(super) fn get_center_cells(grid: &Grid) -> [Cell; 4] {
    [(1, 1), (1, 0), (0, 1), (0, 0)]
        .map(|(up, left)| Cell::new((grid.rows() - up) / 2, (grid.cols() - left) / 2))
}

/// The first three cells at an opening in the outer wall, other than `markers`, in row-major order.
fn find_openings(grid: &Grid, markers: &[Cell]) -> Vec<Cell> {
    let tiles = grid.open_tiles();
    let is_opening = |tile: &Cell| tiles.get(*tile) || grid.is_near_wall(*tile);
    let cells = tiles.border_cells().filter(is_opening).map(|tile| grid.tile_to_cell(tile));
    let mut openings: Vec<Cell> = cells.filter(|cell| !markers.contains(cell)).take(3).collect();
    openings.sort_unstable();
    openings
}

/// Returns true if `grid` has a contest's size, a start that opens only north, and an open center.
fn is_micromouse_maze(grid: &Grid) -> bool {
    let start = Cell::new(grid.rows() - 1, 0);
    let [center_top_left, _, _, center_bottom_right] = get_center_cells(grid);
    let can_move = |room: Cell, moves: [Move; 2]| moves.map(|step| grid.step(room, step).is_some());
    matches!((grid.rows(), grid.cols()), (16, 16) | (32, 32))
        && can_move(start, [Move::Up, Move::Right]) == [true, false]
        && can_move(center_top_left, [Move::Right, Move::Down]) == [true; 2]
        && can_move(center_bottom_right, [Move::Left, Move::Up]) == [true; 2]
}
