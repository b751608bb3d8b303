//! The options for turn costs, a wall budget and a radius.

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use maze_bfs::parse::Reading;
use maze_bfs::{Move, MoveRules, Weight};

#[derive(Args)]
pub(crate) struct CostArgs {
    /// Add this cost for each 90° turn
    ///
    /// A reversal is two turns, and with --diagonal a 45° turn is half of one. A small value such as
    /// 0.001 selects the fewest turns among the shortest paths. On a ROS map the unit is meters.
    #[arg(long, value_name = "COST", allow_hyphen_values = true)]
    turn_cost: Option<Weight>,

    /// The direction before the first move
    ///
    /// Without it, the first move has no turn cost.
    #[arg(long, value_name = "DIRECTION", requires = "turn_cost", ignore_case = true)]
    facing: Option<Direction>,

    /// Let the path pass through up to COUNT walls
    ///
    /// Entering a wall costs 1. In a maze of rooms, the path crosses thin walls. Of the cheapest
    /// paths, one that breaks the fewest walls is chosen.
    #[arg(long, value_name = "COUNT", allow_hyphen_values = true, value_parser = parse_wall_budget)]
    break_walls: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl CostArgs {
    /// The rules for four directions.
    pub(crate) fn to_move_rules(&self) -> MoveRules {
        let facing = self.facing.map(|direction| match direction {
            Direction::Up => Move::Up,
            Direction::Down => Move::Down,
            Direction::Left => Move::Left,
            Direction::Right => Move::Right,
        });
        MoveRules {
            diagonals: None,
            turn_cost: self.turn_cost.unwrap_or_default(),
            facing,
            wall_budget: self.break_walls.unwrap_or(0),
        }
    }
}

/// Converts `turn_cost` from the unit of `reading`, which is meters on a ROS map, to cells.
pub(crate) fn scale_turn_cost(turn_cost: Weight, reading: &Reading) -> Result<Weight> {
    let Some(frame) = reading.frame else { return Ok(turn_cost) };
    // Rounding to 12 significant digits makes 0.15 / 0.05 exactly 3.
    let scaled = format!("{:.11e}", turn_cost.get() / frame.resolution);
    scaled.parse().with_context(|| {
        format!("--turn-cost {turn_cost} is out of range at a resolution of {}", frame.resolution)
    })
}

/// A count beyond `usize::MAX` is as good as unlimited.
fn parse_wall_budget(text: &str) -> Result<usize, &'static str> {
    match text.parse::<usize>() {
        Ok(count) => Ok(count),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => Ok(usize::MAX),
        Err(_) => Err("expected an integer of at least 0"),
    }
}

/// Parses the value of `--radius`.
pub(crate) fn parse_radius(text: &str) -> Result<f64, &'static str> {
    let is_valid = |radius: &f64| (0.0..f64::INFINITY).contains(radius);
    text.parse().ok().filter(is_valid).ok_or("expected a finite number of at least 0")
}
