//! Finds the wall and the floor, where the options do not name them.

use super::histogram::{Entry, Histogram};
use crate::bfs;
use crate::maze::{Cell, Grid, Maze, Move};
use crate::parse::conventions::{FLOORS, WALLS, is_never_a_marker};
use crate::parse::endpoints::resolve_endpoints;
use crate::parse::grid::{SymbolGrid, TextGrid};
use crate::parse::{EndpointRule, Error, ErrorKind, Needs, Options, ParsedGrid, Role};

/// The characters of a drawing whose walls are on no lattice.
const STROKES: [&str; 3] = ["|", "-", "+"];

/// The two symbols that make up most of a grid.
pub(super) struct WallAndFloor {
    pub(super) wall: Entry,
    pub(super) floor: Entry,
    border: Border,
    /// Whether only a path can confirm that the two are not the other way around.
    needs_path: bool,
    /// Whether a convention or a legend line rules out the other way around.
    is_certain: bool,
}

/// Which symbol holds over three quarters of the border.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Border {
    Wall,
    Floor,
    Neither,
}

fn fills_border(entry: &Entry, symbols: &SymbolGrid) -> bool {
    let (mut cell_count, mut match_count) = (0, 0);
    for cell in symbols.border_cells() {
        cell_count += 1;
        match_count += usize::from(symbols.get_code(cell) == Some(entry.code));
    }
    4 * match_count > 3 * cell_count
}

/// Assigns the wall and the floor. Returns them if there is one of each.
pub(super) fn assign_wall_and_floor(
    histogram: &mut Histogram,
    text_grid: &TextGrid,
    has_markers: bool,
    options: &Options,
) -> Option<WallAndFloor> {
    let TextGrid { symbols, table, .. } = text_grid;
    let is_frequent = |name: &str| histogram.get(name).is_some_and(|entry| !entry.is_unique());
    if is_frequent("|") && is_frequent("-") && is_frequent(" ") {
        histogram.assign_all(Role::Wall, |entry| STROKES.contains(&entry.name.as_str()));
    }
    let frequent: Vec<Entry> =
        histogram.iter_unassigned().filter(|entry| !entry.is_unique()).cloned().collect();
    let is_unconventional =
        |entry: &&Entry| entry.conventional_role.is_none() && entry.name.chars().count() == 1;
    // Among weighted symbols, an unconventional one is more likely a terrain without its weight.
    let unconventional: Vec<&Entry> =
        frequent.iter().filter(is_unconventional).filter(|_| !table.has_weights()).collect();
    // An `x` or `o` that occurs once may be a marker instead.
    let is_no_marker = |entry: &Entry| {
        !entry.is_unique()
            || is_never_a_marker(&entry.name)
            || unconventional.is_empty()
            || has_markers
    };
    let find_conventional = |role: Role, order: &[&str]| {
        let entries = histogram
            .iter_unassigned()
            .filter(|entry| entry.conventional_role == Some(role) && is_no_marker(entry));
        entries
            .min_by_key(|entry| {
                (entry.is_unique(), order.iter().position(|name| *name == entry.name))
            })
            .cloned()
    };
    let find_assigned = |role: Role| {
        histogram.iter_role(role).find(|_| !table.has_weights() && options.item.is_none()).cloned()
    };
    let (specified_wall, specified_floor) = (find_assigned(Role::Wall), find_assigned(Role::Open));
    let is_specified = specified_wall.is_some() || specified_floor.is_some();

    let is_wall_or_floor = |entry: &&Entry| !entry.is_unique() || is_never_a_marker(&entry.name);
    let wall_floor_entries: Vec<&Entry> =
        histogram.iter_unassigned().filter(is_wall_or_floor).collect();
    let mut needs_path = false;
    let (wall, floor) = match (specified_wall, specified_floor, &wall_floor_entries[..]) {
        // A legend line that names one of two symbols makes the other the opposite.
        (wall @ Some(_), None, &[floor]) if !["#", "█"].contains(&&*floor.name) => {
            (wall, Some(floor.clone()))
        }
        (None, floor @ Some(_), &[wall]) if ![".", " "].contains(&&*wall.name) => {
            (Some(wall.clone()), floor)
        }
        _ => match (
            find_conventional(Role::Wall, &WALLS),
            find_conventional(Role::Open, &FLOORS),
            &unconventional[..],
        ) {
            (None, floor @ Some(_), &[wall]) => (Some(wall.clone()), floor),
            (wall @ Some(_), None, &[floor]) => (wall, Some(floor.clone())),
            (Some(_), None, [])
                if let Some([wall, floor]) = find_dante_symbols(histogram, symbols) =>
            {
                (Some(wall), Some(floor))
            }
            (None, None, [_, _]) | (Some(_), None, []) | (None, Some(_), [])
                if let [first, second] = &frequent[..]
                    && can_be_wall_and_floor(first, second) =>
            {
                needs_path = true;
                let mut orders = [[first, second], [second, first]].into_iter();
                orders
                    .find(|[wall, floor]| can_be_wall(wall, floor) && fills_border(wall, symbols))
                    .map(|[wall, floor]| (wall.clone(), floor.clone()))
                    .unzip()
            }
            (wall, floor, _) => (wall, floor),
        },
    };
    if let Some(wall) = &wall {
        histogram.assign(&wall.name, Role::Wall);
        // 1 and -1 are one wall, but a unique 1 among the other may be the marker before a 2.
        let is_marker = |entry: &Entry| entry.name == "1" && entry.is_unique() && !has_markers;
        let is_one = |name: &str| ["1", "-1"].contains(&name);
        histogram.assign_all(Role::Wall, |entry| {
            is_one(&wall.name) && is_one(&entry.name) && !is_marker(entry)
        });
    }
    floor.as_ref().map(|floor| histogram.assign(&floor.name, Role::Open));

    let (wall, floor) = wall.zip(floor)?;
    let is_laby = histogram.iter_role(Role::Start).any(|entry| entry.name == "5");
    let is_certain = !needs_path
        && (is_specified
            || is_laby
            || [".", " "].contains(&&*floor.name)
            || table.has_weights()
            || floor.conventional_role == Some(Role::Wall));
    let border = match is_certain {
        false if fills_border(&wall, symbols) => Border::Wall,
        false if fills_border(&floor, symbols) => Border::Floor,
        _ => Border::Neither,
    };
    Some(WallAndFloor { wall, floor, border, needs_path, is_certain })
}

/// Returns true if two repeated characters are alike in convention: both walls, both floors, or
/// both without a role.
fn can_be_wall_and_floor(first: &Entry, second: &Entry) -> bool {
    first.conventional_role == second.conventional_role
        && !first.conventional_role.is_some_and(Role::is_marker)
        && [first, second].iter().all(|entry| entry.name.chars().count() == 1)
}

/// Returns false for the symbols that nobody uses in that role.
fn can_be_wall(wall: &Entry, floor: &Entry) -> bool {
    let is_floor_only = wall.name == " " || wall.name == "." && floor.name != " ";
    !is_floor_only && !["#", "█"].contains(&&*floor.name)
}

/// In Epitech's Dante format, `X` is wall and `*` is floor. The corners are `*`, and there is no
/// marker and no outer wall.
fn find_dante_symbols(histogram: &Histogram, symbols: &SymbolGrid) -> Option<[Entry; 2]> {
    let (wall, floor) = (histogram.get("X")?, histogram.get("*")?);
    let corners = [Cell::new(0, 0), Cell::new(symbols.row_count() - 1, symbols.col_count() - 1)];
    let has_open_corners =
        corners.iter().all(|&corner| symbols.get_code(corner) == Some(floor.code));
    let has_outer_wall =
        symbols.border_cells().filter(|&cell| symbols.get_code(cell) != Some(floor.code)).count()
            == 2
            && fills_border(floor, symbols);
    (histogram.iter().count() == 2 && has_open_corners && !has_outer_wall)
        .then(|| [wall.clone(), floor.clone()])
}

impl WallAndFloor {
    pub(super) fn is_dante(&self) -> bool {
        self.wall.name == "X" && self.floor.name == "*"
    }

    pub(super) fn is_conventional(&self) -> bool {
        self.wall.conventional_role == Some(Role::Wall)
            && self.floor.conventional_role == Some(Role::Open)
    }

    /// Chooses between `parsed` and the grid with wall and floor exchanged, and returns true after
    /// exchanging them.
    ///
    /// The inverted grid is a candidate only if it has a path, and there is evidence against the
    /// convention: the floor fills the border, or the conventional grid has no path although
    /// nothing else confirms it.
    pub(super) fn select_polarity(
        &self,
        parsed: &mut ParsedGrid,
        histogram: &Histogram,
        options: &Options,
    ) -> Result<bool, Error> {
        if self.is_certain
            || options.starts.iter().any(|start| start.position().is_some()) && !self.needs_path
        {
            return Ok(false);
        }
        let options = &Options { needs: Needs::BothEnds, ..options.clone() };
        let resolve = |grid: &Grid| resolve_endpoints(grid, parsed.hints.clone(), options).ok();
        let Some(endpoints) = resolve(&parsed.grid) else { return Ok(false) };
        let create_maze = || {
            Maze::from_endpoint_sets(
                parsed.grid.clone(),
                endpoints.starts.clone(),
                endpoints.goals.clone(),
            )
        };
        if self.needs_path && bfs::steps(&create_maze())?.is_none() {
            return Err(histogram.create_unknown_error(|entry| {
                [self.wall.code, self.floor.code].contains(&entry.code)
            }));
        }
        if self.needs_path
            || self.border != Border::Floor && endpoints.start_rule == EndpointRule::Corners
        {
            return Ok(false);
        }
        let is_enclosed =
            |cell: Cell| Move::STRAIGHT.iter().all(|&step| parsed.grid.step(cell, step).is_none());
        let are_enclosed = endpoints.starts.iter().chain(endpoints.goals.iter()).all(is_enclosed);
        // Conventional markers inside solid walls are a common way to write a maze without a path.
        let is_unusual = endpoints.start_rule != EndpointRule::Markers;
        if self.border == Border::Wall && !(are_enclosed && is_unusual)
            || parsed.grid.rows().min(parsed.grid.cols()) < 3
        {
            return Ok(false);
        }

        let inverted_grid = invert_grid(parsed)?;
        let Some(inverted) = resolve(&inverted_grid) else { return Ok(false) };
        let inverted = Maze::from_endpoint_sets(inverted_grid, inverted.starts, inverted.goals);
        let Some(inverted_steps) = bfs::steps(&inverted)? else { return Ok(false) };
        let has_path = bfs::steps(&create_maze())?.is_some();
        // A straight wall between the endpoints is an obstacle and not a corridor.
        let is_straight = |goal: Cell| {
            inverted_steps
                <= goal
                    .row
                    .abs_diff(inverted.start().row)
                    .max(goal.col.abs_diff(inverted.start().col))
        };
        let is_corridor =
            !inverted.goals().any(is_straight) && parsed.grid.rows().min(parsed.grid.cols()) >= 4;
        match (self.border, has_path) {
            (Border::Floor, false) => {
                parsed.grid = inverted.grid().clone();
                Ok(true)
            }
            (_, true) if self.border != Border::Floor || !is_corridor => Ok(false),
            _ => Err(ErrorKind::AmbiguousWall {
                wall: self.wall.name.clone(),
                floor: self.floor.name.clone(),
            }
            .into()),
        }
    }
}

/// The grid of `parsed` with walls and floor exchanged. Marked cells stay open.
fn invert_grid(parsed: &ParsedGrid) -> Result<Grid, Error> {
    let (mut open, hints) = (parsed.grid.open_tiles().try_clone()?, &parsed.hints);
    open.invert();
    for cells in [&hints.starts, &hints.goals, &parsed.items] {
        open.set_all(cells, true);
    }
    hints.unpaired_marker.iter().for_each(|marker| open.set(marker.cell, true));
    Ok(Grid::from_cells(open))
}
