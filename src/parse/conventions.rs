//! What symbols mean in most mazes.

use super::Role;
use super::grid::SymbolTable;

/// If several occur, the earliest is the wall.
pub(super) const WALLS: [&str; 11] = ["1", "-1", "#", "█", "⬛", "■", "▓", "%", "*", "X", "x"];
pub(super) const FLOORS: [&str; 11] = ["0", " ", ".", "⬜", "□", "·", "░", "_", "-", "o", "O"];
/// Pairs of start and goal, in either case. `P`/`E` is so_long's, and `P`/`.` is Pac-Man's.
pub(super) const MARKER_PAIRS: [[&str; 2]; 14] = [
    ["5", "8"],
    ["2", "3"],
    ["S", "E"],
    ["S", "G"],
    ["S", "F"],
    ["S", "T"],
    ["A", "B"],
    ["P", "E"],
    ["P", "."],
    ["start", "end"],
    ["start", "goal"],
    ["start", "exit"],
    ["start", "finish"],
    ["entry", "exit"],
];

pub(super) fn get_conventional_role(symbol: &str) -> Option<Role> {
    let is_marker =
        |index: usize| MARKER_PAIRS.iter().any(|pair| pair[index].eq_ignore_ascii_case(symbol));
    if WALLS.contains(&symbol) {
        Some(Role::Wall)
    } else if FLOORS.contains(&symbol) {
        Some(Role::Open)
    } else if is_marker(0) {
        Some(Role::Start)
    } else {
        is_marker(1).then_some(Role::Goal)
    }
}

/// Returns true if `symbol` is a wall or a floor even where it occurs once, unlike `x`, `o` or `*`.
pub(super) fn is_never_a_marker(symbol: &str) -> bool {
    let is_block = !symbol.is_ascii() && get_conventional_role(symbol).is_some();
    is_block || ["0", "1", "-1", "#", ".", " "].contains(&symbol)
}

/// Returns true if the options name `symbol`, or it is a conventional wall or floor.
pub(super) fn is_wall_or_floor(symbol: char, table: &SymbolTable) -> bool {
    let role = get_conventional_role(symbol.encode_utf8(&mut [0; 4]));
    role.is_some_and(|role| !role.is_marker()) || table.is_specified(symbol)
}

/// The role that the options give `symbol`, or else its conventional role.
pub(super) fn get_likely_role(symbol: &str, table: &SymbolTable) -> Option<Role> {
    let conventional = get_conventional_role(symbol);
    let fallback = table.fallback_role.filter(|_| !conventional.is_some_and(Role::is_marker));
    table.get_role_by_name(symbol).or(fallback).or(conventional)
}
