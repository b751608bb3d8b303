//! Gives every symbol of a grid a role.
//!
//! *Every symbol is accounted for*, by the first of these that applies: the options, a legend line,
//! a conventional pair of markers, the wall and the floor, and unique symbols as markers. Any other
//! symbol is an error. *Every flag takes effect*, or that is an error too.

use super::histogram::{Entry, Histogram};
use super::markers::{self, UniqueMarkers};
use super::walls::{WallAndFloor, assign_wall_and_floor};
use crate::maze::Cell;
use crate::parse::endpoints::{EndpointHints, Fallback, UnpairedMarker};
use crate::parse::formats::rooms::ParsedRooms;
use crate::parse::grid::{SymbolTable, TextGrid};
use crate::parse::{
    EndpointRule, Error, ErrorKind, Interpretation, Note, Options, ParsedGrid, Role,
};

/// A grid with its legend applied.
pub(super) struct LegendResult {
    pub(super) parsed: ParsedGrid,
    pub(super) histogram: Histogram,
}

/// Detects the legend of `text_grid` and applies it. `declared_roles` are those of legend lines,
/// and `hints` hold what the other lines around the grid say.
pub(super) fn apply_detected_legend(
    text_grid: TextGrid,
    declared_roles: &[(String, Role)],
    mut hints: EndpointHints,
    options: &Options,
) -> Result<LegendResult, Error> {
    let mut histogram = Histogram::new(&text_grid)?;
    let (wall_and_floor, unique_markers) = match options.strict && !text_grid.has_rooms {
        true => assign_laby_roles(&mut histogram, &text_grid.table, options),
        false => assign_detected_roles(&mut histogram, &text_grid, declared_roles, options)?,
    };
    let unpaired_code = unique_markers.unpaired.as_ref().map(|entry| entry.code);
    let is_unknown = |entry: &Entry| entry.role.is_none() && Some(entry.code) != unpaired_code;
    check_rules_take_effect(&histogram, &text_grid.table)?;
    if let Some(role) = text_grid.table.fallback_role {
        histogram.assign_all(role, is_unknown);
    }
    if histogram.iter().any(is_unknown) {
        return Err(histogram.create_unknown_error(|entry| entry.role.is_none()));
    }

    if let Some(Entry { code, name, location, .. }) = unique_markers.unpaired {
        let cell = text_grid.get_cells(code)?.iter().next().unwrap_or_default();
        hints.unpaired_marker = Some(UnpairedMarker { cell, symbol: name, location });
    }
    hints.unexplained = hints.unexplained.or(unique_markers.unexplained);
    if unique_markers.is_pair {
        hints.rule = EndpointRule::UniqueSymbols;
        check_pair_is_no_header(&histogram, &text_grid)?;
    }
    if options.numeric_weights || wall_and_floor.as_ref().is_some_and(WallAndFloor::is_dante) {
        hints.fallback = Fallback::Corners;
    }
    let item_symbols = list_item_symbols(&histogram, &text_grid.table);
    let collectibles = match (&options.item, &item_symbols[..]) {
        (None, [symbol]) if symbol == "C" => Some(text_grid.get_cells(b'C')?),
        _ => None,
    };
    let table = options.describe.then(|| text_grid.table.clone());
    let mut parsed = histogram.to_legend().apply(text_grid, hints, options)?;
    parsed.items = collectibles.unwrap_or(parsed.items);
    parsed.item_symbols = item_symbols;

    if let Some(pair) = wall_and_floor {
        let (mut wall, mut floor) = (pair.wall.name.clone(), pair.floor.name.clone());
        let is_inverted = pair.select_polarity(&mut parsed, &histogram, options)?;
        if is_inverted {
            histogram.invert(&wall, &floor);
            std::mem::swap(&mut wall, &mut floor);
        }

        if is_inverted || !pair.is_conventional() {
            parsed.notes.push(Note::Legend { wall, floor });
        }
    }
    let has_only = |role: Role, names: &[&str]| {
        histogram.iter_role(role).all(|entry| !entry.is_specified && names.contains(&&*entry.name))
    };
    parsed.is_zero_one = has_only(Role::Wall, &["1", "-1"])
        && has_only(Role::Open, &["0"])
        && options.walls.is_empty()
        && options.opens.is_empty();
    if options.numeric_weights && options.starts.is_empty() != options.goals.is_empty() {
        set_default_corners(&mut parsed);
    }
    if let Some(table) = table {
        let symbols = histogram.list_uses(&table);
        parsed.interpretation =
            Some(Box::new(Interpretation { symbols, ..Interpretation::default() }));
    }
    Ok(LegendResult { parsed, histogram })
}

/// In a matrix of weights, each endpoint that nothing marks defaults to its corner.
fn set_default_corners(ParsedGrid { grid, hints, .. }: &mut ParsedGrid) {
    if hints.starts.is_empty() && hints.goals.is_empty() {
        hints.set(
            Cell::new(0, 0),
            Cell::new(grid.rows() - 1, grid.cols() - 1),
            EndpointRule::Corners,
        );
    }
}

/// Applies the legend to the symbols that a room format found.
pub(crate) fn read_room_symbols(
    ParsedRooms { open_tiles: tiles, symbols }: ParsedRooms,
    options: &Options,
) -> Result<ParsedGrid, Error> {
    if let Some(flag) = options.find_cell_flag() {
        return Err(ErrorKind::UnsupportedSetting { flag, format: "a maze of rooms" }.into());
    }
    if let Some(symbol) =
        options.walls.iter().chain(&options.opens).next().filter(|_| symbols.is_empty())
    {
        return Err(ErrorKind::SymbolNotFound(symbol.clone()).into());
    }
    let symbols = symbols.into_iter().map(|symbol| (symbol.name, symbol.tiles, symbol.locations));
    let text_grid = TextGrid::from_rooms(tiles, symbols, options)?;
    let mut parsed =
        apply_detected_legend(text_grid, &[], EndpointHints::default(), options)?.parsed;
    if let Some(interpretation) = &mut parsed.interpretation {
        interpretation.symbols.retain(|symbol| !symbol.is_group);
    }
    Ok(parsed)
}

/// Assigns the roles that symbols have in laby.txt, where the options state no other.
fn assign_laby_roles(
    histogram: &mut Histogram,
    table: &SymbolTable,
    options: &Options,
) -> (Option<WallAndFloor>, UniqueMarkers) {
    for (marker, role, specified) in
        [("5", Role::Start, &options.starts), ("8", Role::Goal, &options.goals)]
    {
        if specified.is_empty() || table.fallback_role.is_none() {
            histogram.assign(marker, role);
        }
    }
    if table.fallback_role.is_none() {
        histogram.assign("0", Role::Open);
        histogram.assign("1", Role::Wall);
    }
    (None, UniqueMarkers::default())
}

fn assign_detected_roles(
    histogram: &mut Histogram,
    text_grid: &TextGrid,
    declared_roles: &[(String, Role)],
    options: &Options,
) -> Result<(Option<WallAndFloor>, UniqueMarkers), Error> {
    let fallback_role = text_grid.table.fallback_role;
    // A legend line never overrides an option.
    for (symbol, role) in
        declared_roles.iter().filter(|(_, role)| role.is_marker() || fallback_role.is_none())
    {
        histogram.assign(symbol, *role).into_iter().for_each(|entry| entry.is_specified = true);
    }
    let mut endpoint_codes = markers::list_codes_at(&options.starts, text_grid, options);
    let has_pair = markers::assign_conventional_pair(histogram, &endpoint_codes, options)?;
    endpoint_codes.extend(markers::list_codes_at(&options.goals, text_grid, options));

    let wall_and_floor = match text_grid.table.states_legend || text_grid.has_rooms {
        true => None,
        false => assign_wall_and_floor(histogram, text_grid, has_pair, options),
    };
    if has_pair
        && fallback_role.is_none()
        && histogram.iter_role(Role::Goal).any(|goal| goal.name == "E")
    {
        // The collectibles of so_long
        let has_floor = histogram.iter_role(Role::Open).next().is_some();
        let is_so_long = histogram.iter_role(Role::Start).any(|start| start.name == "P");
        if is_so_long
            || has_floor
                && histogram.iter_role(Role::Wall).next().is_some()
                && histogram.get(".").is_some()
        {
            histogram.assign("C", Role::Open);
        }
    }
    let unique_markers = match has_pair || text_grid.table.has_assumed_roles() {
        true => UniqueMarkers::default(),
        false => markers::assign_unique_markers(histogram, &endpoint_codes, fallback_role, options),
    };
    Ok((wall_and_floor, unique_markers))
}

/// Rejects a symbol or range that matches no cell, unless the legend is unambiguous without it.
fn check_rules_take_effect(histogram: &Histogram, table: &SymbolTable) -> Result<(), ErrorKind> {
    if table.has_numeric_weights
        && !histogram.iter().any(|entry| table.is_numeric_weight(entry.code))
    {
        return Err(ErrorKind::NoWeights);
    }
    let codes: Vec<u8> = histogram.iter().map(|entry| entry.code).collect();
    let others: Vec<&Entry> = histogram.iter_unassigned().collect();
    let wall_or_floor_count =
        histogram.iter().filter(|entry| !entry.role.is_some_and(Role::is_marker)).count();
    for rule in table.find_unmatched_rules(&codes) {
        // A misspelled symbol would get the fallback role, which matters if it is not its own.
        let may_be_meant = |entry: &&Entry| match entry.conventional_role {
            _ if table.fallback_role.is_none() => false,
            role if role == table.fallback_role => false,
            Some(Role::Wall | Role::Open) => {
                !matches!([&*rule.text, &*entry.name], ["0", "1"] | ["1", "0"])
            }
            _ => wall_or_floor_count > 1 || table.fallback_role == Some(Role::Wall),
        };
        let has_weighted_cell =
            || histogram.iter().any(|entry| table.get_weight(entry.code).is_some());
        if others.iter().any(may_be_meant)
            || rule.has_weight() && !table.has_numeric_weights && !has_weighted_cell()
        {
            return Err(ErrorKind::SymbolNotFound(rule.text.clone()));
        }
    }
    Ok(())
}

/// Rejects two unique symbols that fill the first row, as the header `x,y` does.
fn check_pair_is_no_header(histogram: &Histogram, text_grid: &TextGrid) -> Result<(), Error> {
    let is_guessed = |entry: &Entry| entry.role.is_some_and(Role::is_marker) && !entry.is_specified;
    let first_two_are_guessed =
        histogram.iter().filter(|entry| entry.name != " ").take(2).all(is_guessed);
    if text_grid.symbols.col_count() == 2 && first_two_are_guessed {
        return Err(histogram.create_unknown_error(is_guessed));
    }
    Ok(())
}

/// The open symbols other than the most frequent one, which a writer of two symbols would lose.
fn list_item_symbols(histogram: &Histogram, table: &SymbolTable) -> Vec<String> {
    let open =
        histogram.iter_role(Role::Open).filter(|entry| table.get_weight(entry.code).is_none());
    let is_floor_like = |entry: &&Entry| {
        (
            entry.conventional_role == Some(Role::Open) || SymbolTable::is_shared(entry.code),
            entry.count,
        )
    };
    let floor = open.clone().max_by_key(is_floor_like).map(|entry| entry.code);
    let items =
        open.filter(|entry| Some(entry.code) != floor && !SymbolTable::is_shared(entry.code));
    items.map(|entry| entry.name.clone()).collect()
}
