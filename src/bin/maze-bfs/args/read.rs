//! The options that say how to read a maze.

use std::num::NonZeroUsize;

use anyhow::{Context, Result, ensure};
use clap::Args;

use maze_bfs::parse::{Delimiter, Endpoint, Format, Needs, Options};
use maze_bfs::{MAX_CELLS, Notation, Weight};

#[derive(Args)]
pub(crate) struct ReadArgs {
    /// A start: ROW,COL, a symbol or a side; may be repeated
    ///
    /// Rows and columns count from 0 at the top left, or back from -1 at the bottom right. This
    /// overrides a start marker in the maze. A side is top, bottom, left, right or border, and
    /// stands for all open cells there. Of several starts, the nearest to a goal wins.
    #[arg(long, value_name = "CELL", allow_hyphen_values = true)]
    start: Vec<Endpoint>,

    /// A goal: ROW,COL, a symbol or a side; may be repeated
    ///
    /// The nearest goal wins. This overrides goal markers in the maze. A side excludes the starts.
    #[arg(long, value_name = "CELL", allow_hyphen_values = true)]
    goal: Vec<Endpoint>,

    /// A symbol or range that is wall; may be repeated
    ///
    /// Without --open, every other symbol that is not a marker is then open. A range of numbers,
    /// such as 54-83, is inclusive. For an image, say `light` or `dark`.
    #[arg(long, value_name = "SYMBOL", allow_hyphen_values = true)]
    wall: Vec<String>,

    /// A symbol or range that is open; may be repeated
    ///
    /// Without --wall, every other symbol that is not a marker is then wall.
    #[arg(long, value_name = "SYMBOL", allow_hyphen_values = true)]
    open: Vec<String>,

    /// Read each number as the cost of entering its cell
    ///
    /// --wall names impassable values. 0 and negative values need --wall or --weight. No digit is a
    /// marker unless --start or --goal names it, and the default endpoints are the corners.
    #[arg(long)]
    weights: bool,

    /// The cost of entering a symbol; may be repeated
    ///
    /// The symbol is case-sensitive, and loses its usual role. Other open cells cost 1.
    #[arg(long, value_name = "SYMBOL=COST", allow_hyphen_values = true, value_parser = parse_symbol_weight)]
    weight: Vec<(String, Weight)>,

    /// Infer nothing about the input
    ///
    /// What the flags do not state is as in laby.txt: whitespace between cells, 0 open, 1 wall, 5 the
    /// start, 8 a goal, and no header. `inspect --format flags` prints the flags for a file.
    #[arg(long)]
    strict: bool,

    /// What separates cells: CHAR, space, tab or none
    #[arg(long, value_name = "CHAR", allow_hyphen_values = true)]
    delimiter: Option<Delimiter>,

    /// Read each cell as N characters, as in `##`
    #[arg(long, value_name = "N")]
    cell_width: Option<NonZeroUsize>,

    /// Ignore N lines above the first row
    #[arg(long, value_name = "N")]
    skip_lines: Option<usize>,

    /// Ignore N lines below the last row
    ///
    /// Empty lines at the end of the input do not count.
    #[arg(long, value_name = "N")]
    skip_footer: Option<usize>,

    /// Ignore N columns left of the grid
    ///
    /// A column is a field or, without a delimiter, a character.
    #[arg(long, value_name = "N")]
    skip_columns: Option<usize>,

    /// Read N cells of each row, and ignore the rest
    #[arg(long, value_name = "N")]
    columns: Option<NonZeroUsize>,

    /// A Tiled or LDtk layer of walls; may be repeated
    ///
    /// Its non-empty tiles are walls, unless --wall or --open name tile IDs. A map with one layer
    /// needs no name. Write GROUP/NAME where names repeat.
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,

    /// The level of an LDtk project
    ///
    /// Without this, each level gets a result.
    #[arg(long, value_name = "NAME")]
    level: Option<String>,

    /// Keep the path farther than R from every wall
    ///
    /// A cell is blocked if its center is at most R from the center of a wall cell. The unit is
    /// cells, or meters on a ROS map. The outside of the grid is not a wall.
    #[arg(long, value_name = "R", allow_hyphen_values = true, value_parser = super::costs::parse_radius)]
    radius: Option<f64>,

    /// Skip detection, and read this format
    #[arg(long, value_name = "FORMAT")]
    from: Option<Format>,

    /// The key of a JSON record that holds the maze
    #[arg(long, value_name = "KEY")]
    maze_key: Option<String>,

    #[command(flatten)]
    limit: LimitArgs,
}

#[derive(Args)]
pub(crate) struct LimitArgs {
    /// Refuse a maze with more cells than this
    #[arg(long, value_name = "COUNT", default_value_t = MAX_CELLS, hide_short_help = true)]
    pub(crate) max_cells: u64,
}

#[derive(Args)]
pub(crate) struct KeepArgs {
    /// Copy this key of a record into its json result; may be repeated
    #[arg(long, value_name = "KEY")]
    keep: Vec<String>,
}

impl KeepArgs {
    pub(crate) fn keys(&self, is_json: bool) -> Result<&[String]> {
        const OWN: &str = "source line error verdict reason move cell shortest shortest_length valid_as rows cols start goal solved steps length broken_walls moves path paths explored explain";
        ensure!(is_json || self.keep.is_empty(), "--keep is for json results; add --format json");
        for (index, key) in self.keep.iter().enumerate() {
            let is_taken = OWN.split(' ').any(|own| own == key) || self.keep[..index].contains(key);
            ensure!(
                !is_taken,
                "--keep {key} would give a result two members of that name; rename it in the records"
            );
        }
        Ok(&self.keep)
    }
}

fn parse_symbol_weight(text: &str) -> Result<(String, Weight)> {
    let (symbol, cost) = text.rsplit_once('=').context("expected SYMBOL=COST, as in ~=3")?;
    Ok((symbol.into(), cost.parse()?))
}

impl ReadArgs {
    pub(crate) fn options(&self, needs: Needs, notation: Notation) -> Options {
        Options {
            format: self.from,
            strict: self.strict,
            delimiter: self.delimiter,
            cell_width: self.cell_width,
            skip_lines: self.skip_lines,
            skip_footer: self.skip_footer,
            skip_columns: self.skip_columns,
            column_count: self.columns,
            numeric_weights: self.weights,
            symbol_weights: self.weight.clone(),
            maze_key: self.maze_key.clone(),
            walls: self.wall.clone(),
            opens: self.open.clone(),
            starts: self.start.clone(),
            goals: self.goal.clone(),
            layers: self.layer.clone(),
            level: self.level.clone(),
            radius: self.radius,
            needs,
            notation,
            max_cells: self.limit.max_cells,
            ..Options::default()
        }
    }
}
