//! Finds the symbols that mark the start and the goals.

use super::histogram::{Entry, Histogram};
use crate::maze::Cell;
use crate::parse::conventions::{MARKER_PAIRS, is_never_a_marker};
use crate::parse::grid::{TextGrid, parse_number};
use crate::parse::{Endpoint, ErrorKind, Location, Options, Role};

/// The codes in the cells that `endpoints` give by position.
pub(super) fn list_codes_at(
    endpoints: &[Endpoint],
    text_grid: &TextGrid,
    options: &Options,
) -> Vec<u8> {
    let TextGrid { symbols, has_rooms, .. } = text_grid;
    let shift = usize::from(*has_rooms);
    let (rows, cols) = (symbols.row_count() >> shift, symbols.col_count() >> shift);
    let cells = endpoints
        .iter()
        .filter_map(Endpoint::position)
        .map(|position| position.in_size(rows, cols, options.notation));
    let cells = cells.filter(|cell| cell.row < rows && cell.col < cols);
    let to_tile = |cell: Cell| Cell::new((cell.row << shift) + shift, (cell.col << shift) + shift);
    cells.filter_map(|cell| symbols.get_code(to_tile(cell))).collect()
}

/// Assigns a conventional pair of markers, and returns whether there is one. Each pair that occurs
/// is a candidate, and those whose start is unique must agree. `start_codes` are the codes at the
/// starts that the options give.
pub(super) fn assign_conventional_pair(
    histogram: &mut Histogram,
    start_codes: &[u8],
    options: &Options,
) -> Result<bool, ErrorKind> {
    let find = |name: &str| {
        let entries = histogram.iter().filter(|entry| entry.name.eq_ignore_ascii_case(name));
        entries
            .filter(|entry| entry.role.is_none_or(Role::is_marker))
            .min_by_key(|entry| entry.name != name)
    };
    let is_pac_man = histogram.get("%").is_some();
    let pairs = MARKER_PAIRS.iter().filter(|[_, goal]| *goal != "." || is_pac_man);
    let candidates = pairs.filter_map(|[start, goal]| Some([find(start)?, find(goal)?]));
    let (unique, repeated): (Vec<_>, Vec<_>) = candidates.partition(|[start, _]| start.is_unique());
    // A second start is reported later, unless the options pick one. If they put the start
    // elsewhere, the symbol is no marker.
    let needs_start = !options.overrides_endpoints() && options.starts.is_empty();
    let repeated = repeated
        .iter()
        .find(|[start, _]| needs_start || start.is_specified || start_codes.contains(&start.code));
    let Some(&pair) = unique.first().or(repeated) else { return Ok(false) };

    let needed =
        [(0, Role::Start, options.starts.is_empty()), (1, Role::Goal, options.goals.is_empty())];
    for other in
        unique.iter().filter(|[_, goal]| goal.name != "." && !options.overrides_endpoints())
    {
        if let Some(&(index, role, _)) = needed
            .iter()
            .find(|&&(index, _, is_needed)| is_needed && other[index].code != pair[index].code)
        {
            let symbols = vec![pair[index].name.clone(), other[index].name.clone()];
            return Err(ErrorKind::ConflictingMarkers { role, symbols });
        }
    }
    let [start, goal] = pair.map(|entry| entry.name.clone());
    histogram.assign(&start, Role::Start);
    histogram.assign(&goal, Role::Goal);
    Ok(true)
}

/// What [`assign_unique_markers`] found.
#[derive(Default)]
pub(super) struct UniqueMarkers {
    /// Whether two symbols are the endpoints only because each occurs once.
    pub(super) is_pair: bool,
    /// A symbol that may mark either endpoint.
    pub(super) unpaired: Option<Entry>,
    /// One of several symbols that could be markers, but get the role of all other symbols.
    pub(super) unexplained: Option<Location>,
}

/// Assigns symbols that occur once as markers. Such a symbol must be one character or number, and
/// its endpoint must have no other source. `endpoint_codes` are the codes at the endpoints that the
/// options give.
pub(super) fn assign_unique_markers(
    histogram: &mut Histogram,
    endpoint_codes: &[u8],
    fallback_role: Option<Role>,
    options: &Options,
) -> UniqueMarkers {
    let is_conventional = |entry: &Entry| entry.conventional_role.is_some_and(Role::is_marker);
    if !options.starts.is_empty() && !options.goals.is_empty() {
        // A marker that the options override is floor, but under `--open` it may be a wall tile.
        let is_overridden = |entry: &Entry| is_conventional(entry) && fallback_role.is_none();
        let is_at_endpoint =
            |entry: &Entry| endpoint_codes.contains(&entry.code) && !is_never_a_marker(&entry.name);
        histogram.assign_all(Role::Open, |entry| {
            entry.is_unique() && (is_overridden(entry) || is_at_endpoint(entry))
        });
        return UniqueMarkers::default();
    }
    let has_floor_or_wall = histogram.iter().any(|entry| !entry.is_unique());
    let can_mark = |entry: &&Entry| {
        let is_one_symbol = entry.name.chars().count() == 1 || parse_number(&entry.name).is_some();
        // If `--wall` names another wall, a unique `#` is no wall and may be a marker.
        let is_free_hash = entry.name == "#" && fallback_role == Some(Role::Open);
        let is_excluded =
            fallback_role.is_some() && is_never_a_marker(&entry.name) && !is_free_hash;
        entry.is_unique()
            && !is_excluded
            && (is_conventional(entry) || is_one_symbol && has_floor_or_wall)
    };
    let mut candidates: Vec<Entry> =
        histogram.iter_unassigned().filter(can_mark).cloned().collect();
    let has_marker = |role: Role| histogram.iter_role(role).next().is_some();
    let (has_start, has_goal) = (has_marker(Role::Start), has_marker(Role::Goal));
    let is_partner =
        candidates.len() == 1 && has_start != has_goal && !options.overrides_endpoints();
    // If the options give all other symbols a role, only a pair or a convention is an exception.
    let mut result = UniqueMarkers::default();
    if fallback_role.is_some() && candidates.len() != 2 && !is_partner {
        // Under `--open`, a unique number is a wall tile like the others.
        candidates.retain(|entry| {
            is_conventional(entry)
                || fallback_role == Some(Role::Open)
                || parse_number(&entry.name).is_none()
        });
        let needs_both =
            options.starts.is_empty() && options.goals.is_empty() && !options.overrides_endpoints();
        if !needs_both || candidates.len() > 1 {
            let unexplained = candidates.iter().find(|entry| !is_conventional(entry));
            result.unexplained = unexplained.and_then(|entry| entry.location.clone());
            candidates.retain(is_conventional);
        }
    }
    candidates.sort_by_key(|entry| match entry.conventional_role {
        // A unique 1 is a marker only beside a 2, which then is the goal.
        _ if entry.name == "1" => 0,
        Some(Role::Start) => 1,
        Some(Role::Goal) => 3,
        _ => 2,
    });
    // If the options give the start, a conventional goal may repeat.
    if !options.starts.is_empty() && !has_goal {
        let goal = histogram
            .iter_unassigned()
            .find(|entry| entry.conventional_role == Some(Role::Goal) && !entry.is_unique());
        goal.map(|entry| entry.name.clone()).map(|name| histogram.assign(&name, Role::Goal));
    }

    match &candidates[..] {
        [start, goal] if !has_start && !has_goal => {
            histogram.assign(&start.name, Role::Start);
            histogram.assign(&goal.name, Role::Goal);
            result.is_pair = true;
        }
        [partner] if is_partner => {
            _ = histogram.assign(&partner.name, if has_start { Role::Goal } else { Role::Start })
        }
        [marker] if let Some(role @ (Role::Start | Role::Goal)) = marker.conventional_role => {
            _ = histogram.assign(&marker.name, role)
        }
        [marker] if endpoint_codes.contains(&marker.code) => {
            _ = histogram.assign(&marker.name, Role::Open)
        }
        [marker] if !has_start && !has_goal => result.unpaired = Some(marker.clone()),
        _ => {}
    }
    result
}
