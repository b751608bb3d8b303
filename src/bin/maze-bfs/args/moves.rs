//! The options that say which moves a path may make.

use anyhow::{Result, ensure};
use clap::Args;

use maze_bfs::bfs::SearchOptions;
use maze_bfs::parse::Reading;
use maze_bfs::{Corners, Cost, Diagonals, Grid, MoveRules};

use super::costs::{CostArgs, scale_turn_cost};

#[derive(Args)]
pub(crate) struct MoveArgs {
    /// Allow diagonal moves: clear, corner or always
    ///
    /// RULE says how many of the two cells adjacent to the move must be open: both for `clear` (the
    /// default), one for `corner`, and none for `always`.
    #[arg(long, value_name = "RULE", num_args = 0..=1, require_equals = true, default_missing_value = "clear", hide_possible_values = true)]
    diagonal: Option<Corners>,

    /// The cost of a diagonal move: octile (√2, the default) or unit (1)
    #[arg(long, value_name = "KIND", requires = "diagonal", hide_possible_values = true)]
    cost: Option<Cost>,

    #[command(flatten)]
    costs: CostArgs,
}

impl MoveArgs {
    pub(crate) fn to_move_rules(&self) -> MoveRules {
        MoveRules { diagonals: self.diagonals(), ..self.costs.to_move_rules() }
    }

    pub(crate) fn to_search_options(&self) -> SearchOptions {
        let MoveRules { diagonals, turn_cost, facing, wall_budget } = self.to_move_rules();
        SearchOptions { diagonals, turn_cost, facing, wall_budget, ..SearchOptions::default() }
    }

    pub(crate) fn diagonals(&self) -> Option<Diagonals> {
        self.diagonal.map(|corners| Diagonals { corners, cost: self.cost.unwrap_or_default() })
    }
}

/// Returns `options` in the units of `reading`, or an error if they do not apply to its grid.
#[inline]
pub(crate) fn scale_search_options(
    options: SearchOptions,
    reading: &Reading,
) -> Result<SearchOptions> {
    check_diagonals_supported(options.diagonals, reading.maze.grid())?;
    Ok(SearchOptions { turn_cost: scale_turn_cost(options.turn_cost, reading)?, ..options })
}

pub(crate) fn check_diagonals_supported(diagonals: Option<Diagonals>, grid: &Grid) -> Result<()> {
    ensure!(
        diagonals.is_none() || !grid.has_rooms(),
        "this maze has rooms, and a post stands at every corner between them, so no move can be diagonal; drop --diagonal"
    );
    Ok(())
}
