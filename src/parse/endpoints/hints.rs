//! What an input says about its endpoints. Readers fill this in, and never apply the options.

use super::EndpointRule;
use crate::frame::MapFrame;
use crate::maze::{Cell, CellSet, Grid, OutOfMemory};
use crate::notation::Notation;
use crate::parse::labels::parse_labels;
use crate::parse::{Location, Position};

/// The facts from which [`resolve_endpoints`](super::resolve_endpoints) chooses.
#[derive(Clone, Debug, Default)]
pub(crate) struct EndpointHints {
    /// The cells of each symbol that the options name, or of each map object. Names may repeat.
    pub(crate) named: Vec<(String, CellSet)>,
    /// Whether `named` is every name in the input, so that an error can list them.
    pub(crate) lists_all_names: bool,
    /// The marked starts. More than one is an error, unless the options specify the starts.
    pub(crate) starts: CellSet,
    pub(crate) goals: CellSet,
    /// How `starts` and `goals` were found.
    pub(crate) rule: EndpointRule,

    pub(crate) second_start: Option<Location>,
    pub(crate) unpaired_marker: Option<UnpairedMarker>,
    /// Coordinates in the text around the grid.
    pub(crate) declared_starts: Vec<(Position, Location)>,
    pub(crate) declared_goals: Vec<(Position, Location)>,
    /// The notation of the declared coordinates, if the format defines it.
    pub(crate) declared_notation: Option<Notation>,
    /// Text that could declare an endpoint but was not understood. It disables `fallback`.
    pub(crate) unexplained: Option<Location>,
    pub(crate) fallback: Fallback,
    /// An endpoint on a wall moves to the nearest open cell within this many rows and columns.
    pub(crate) snap_radius: usize,
    /// If set, the positions in the options are meters in this frame.
    pub(crate) frame: Option<MapFrame>,
}

/// A unique symbol that could mark either endpoint. It is an error unless a rule pairs it.
#[derive(Clone, Debug)]
pub(crate) struct UnpairedMarker {
    pub(crate) cell: Cell,
    pub(crate) symbol: String,
    pub(crate) location: Option<Location>,
}

/// The endpoints of a grid that neither marks nor declares them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Fallback {
    /// The openings in the outer wall, or else the corners.
    #[default]
    Layout,
    /// The top left and bottom right corners.
    Corners,
    /// None, for this reason.
    None(&'static str),
}

impl EndpointHints {
    pub(crate) fn has_both(&self) -> bool {
        !self.starts.is_empty() && !self.goals.is_empty()
    }

    pub(crate) fn set(&mut self, start: Cell, goal: Cell, rule: EndpointRule) {
        (self.starts, self.goals) = (CellSet::from_cell(start), CellSet::from_cell(goal));
        self.rule = rule;
    }

    /// Sets the endpoints of a micromouse contest: the bottom left room, and the center rooms.
    pub(crate) fn set_micromouse(&mut self, grid: &Grid) -> Result<(), OutOfMemory> {
        self.starts = CellSet::from_cell(Cell::new(grid.rows() - 1, 0));
        self.goals = CellSet::from_cells(super::layout::get_center_cells(grid).into())?;
        self.rule = EndpointRule::Micromouse;
        Ok(())
    }

    /// Adds the endpoints that a line of `text` around the grid declares, as in `start: 0,0`.
    pub(crate) fn declare_line(&mut self, text: &str, location: &Location) {
        let labels = parse_labels(text);
        let locate = |position: Position| (position, location.clone());
        self.declared_starts.extend(labels.starts.into_iter().map(locate));
        self.declared_goals.extend(labels.goals.into_iter().map(locate));
        if labels.has_unexplained {
            self.unexplained.get_or_insert_with(|| location.clone());
        }
    }

    /// Adds four bare numbers around the grid: the start, then the goal.
    pub(crate) fn declare_numbers(&mut self, numbers: [isize; 4], location: &Location) {
        self.declared_starts.push((Position([numbers[0], numbers[1]]), location.clone()));
        self.declared_goals.push((Position([numbers[2], numbers[3]]), location.clone()));
    }

    /// The marked cells, with at most two of each kind: a third would change no decision.
    pub(super) fn get_marked_cells(&self) -> Vec<Cell> {
        let unpaired = self.unpaired_marker.iter().map(|marker| marker.cell);
        self.starts.iter().take(2).chain(self.goals.iter().take(2)).chain(unpaired).collect()
    }
}
