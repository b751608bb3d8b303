//! Groups options by job in `--help` and man pages, and selects those that `-h` shows.

use clap::Arg;

/// Each heading with the ids of its options, in display order. Any other option has no heading.
/// Headings appear in the order in which a command declares its first option of each.
const GROUPS: [(&str, &[&str]); 6] = [
    ("Path queries", &["via", "collect", "explain", "queries", "closest", "count"]),
    (
        "Moves and costs",
        &["diagonal", "cost", "weights", "weight", "turn_cost", "facing", "break_walls", "radius"],
    ),
    (
        "Reading",
        &[
            "open",
            "from",
            "strict",
            "delimiter",
            "cell_width",
            "skip_lines",
            "skip_footer",
            "skip_columns",
            "columns",
            "maze_key",
            "answer_key",
            "max_cells",
            "show_walls",
        ],
    ),
    ("Tile maps", &["layer", "level"]),
    ("Search", &["order", "search", "explored", "animate"]),
    ("Output", &["quiet", "echo", "keep", "scale"]),
];

/// The options under a heading that `-h` shows. With these, `solve -h` has 24 lines.
const SHORT_HELP_IDS: [&str; 6] = ["via", "collect", "explain", "queries", "diagonal", "weights"];

/// Sets the heading, position and `-h` visibility of `arg`. Pass it to clap's `mut_args`.
pub(crate) fn group_option(arg: Arg) -> Arg {
    let id = arg.get_id().as_str();
    let group = GROUPS.iter().find_map(|&(heading, ids)| {
        ids.iter().position(|&grouped_id| grouped_id == id).map(|index| (heading, index))
    });
    let Some((heading, index)) = group else { return arg };
    let is_in_short_help = SHORT_HELP_IDS.contains(&id);
    arg.help_heading(heading).display_order(index).hide_short_help(!is_in_short_help)
}
