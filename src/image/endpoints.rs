//! The endpoints that an image shows.

use super::{Requirement, SpecifiedEndpoints};
use crate::maze::{Bitmap, Cell, OutOfMemory};

/// Returns the distance in pixels within which an endpoint in a wall moves to the floor.
pub(super) fn get_snap_radius(corridor_width: usize) -> usize {
    (corridor_width / 2).max(4)
}

/// What the endpoints of an image were inferred from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum EndpointSource {
    /// Nothing was inferred: they are specified, or are a green or blue start and red goals.
    #[default]
    Explicit,
    /// Two markers of other colors, or two sprites.
    TwoMarkers,
    TwoOpenings,
    MarkerAndOpening,
    OpeningAndCenter,
}

/// Either list may be empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Endpoints {
    pub(crate) starts: Vec<Cell>,
    pub(crate) goals: Vec<Cell>,
    pub(crate) source: EndpointSource,
}

impl Endpoints {
    pub(super) fn from_pair(start: Cell, goal: Cell, source: EndpointSource) -> Self {
        Self { starts: vec![start], goals: vec![goal], source }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Cell> {
        self.starts.iter().chain(&self.goals).copied()
    }

    /// Returns true if `requirement` needs an endpoint that is absent.
    pub(super) fn is_incomplete(&self, requirement: Requirement) -> bool {
        match requirement {
            Requirement::StartAndGoal | Requirement::BothOrNone => {
                self.starts.is_empty() || self.goals.is_empty()
            }
            Requirement::Start => self.starts.is_empty(),
            Requirement::None => false,
        }
    }

    /// Substitutes the `specified` endpoints. The order of an inferred pair is arbitrary, so a
    /// single specified endpoint replaces the nearer of the two.
    pub(super) fn override_with(mut self, specified: &SpecifiedEndpoints) -> Self {
        if let (&[start], &[goal]) = (&self.starts[..], &self.goals[..])
            && self.source != EndpointSource::Explicit
        {
            let is_nearer = |cells: &[Cell], first: Cell, second: Cell| {
                cells.first().is_some_and(|cell| {
                    cell.manhattan_distance(first) < cell.manhattan_distance(second)
                })
            };
            if is_nearer(&specified.starts, goal, start) || is_nearer(&specified.goals, start, goal)
            {
                std::mem::swap(&mut self.starts, &mut self.goals);
            }
        }
        if !specified.starts.is_empty() {
            self.starts.clone_from(&specified.starts);
        }
        if !specified.goals.is_empty() {
            self.goals.clone_from(&specified.goals);
        }
        if !specified.starts.is_empty() && !specified.goals.is_empty() {
            self.source = EndpointSource::Explicit;
        }
        self
    }

    /// Moves each endpoint in `walls` to the nearest floor within `radius` rows and columns.
    pub(super) fn snap_to_floor(
        &mut self,
        walls: &Bitmap,
        radius: usize,
    ) -> Result<(), OutOfMemory> {
        let endpoints = self.starts.iter_mut().chain(&mut self.goals);
        for endpoint in endpoints.filter(|endpoint| walls.get(**endpoint)) {
            *endpoint = walls.complement()?.find_nearest(*endpoint, radius).unwrap_or(*endpoint);
        }
        Ok(())
    }
}
