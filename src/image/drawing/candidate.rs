//! Solves the maze at one threshold, and checks that the results of several thresholds agree.

use super::infer::infer_endpoints;
use super::layout::Layout;
use super::markers::Marker;
use crate::bfs;
use crate::image::components::{Components, Connectivity};
use crate::image::endpoints::get_snap_radius;
use crate::image::morphology::Kernel;
use crate::image::{AmbiguityReason, Endpoints, Requirement, SpecifiedEndpoints, margin};
use crate::maze::{Bitmap, Cell, CellSet, Grid, Maze, OutOfMemory, Route};

/// What is being solved, apart from the walls.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub(super) markers: &'a [Marker],
    pub(super) specified: &'a SpecifiedEndpoints,
    pub(super) requirement: Requirement,
}

/// The maze at one threshold.
pub(super) struct Candidate {
    pub(super) grid: Grid,
    pub(super) margin: Option<Bitmap>,
    pub(super) endpoints: Endpoints,

    pub(super) endpoint_candidates: Vec<Cell>,
    pub(super) corridor_width: usize,
    /// The length of a reliable path, or `Ok(None)` if no search was needed or possible.
    pub(super) step_count: Result<Option<usize>, AmbiguityReason>,
    /// The length of the shortest path, reliable or not.
    shortest_step_count: Option<usize>,
}

impl Candidate {
    pub(super) fn new(layout: &Layout, query: Query<'_>) -> Result<Self, OutOfMemory> {
        let Query { markers, specified, requirement } = query;
        let corridor_width = layout.corridor_width;
        let (inferred, endpoint_candidates) = infer_endpoints(layout, markers)?;
        let mut endpoints = inferred.override_with(specified);

        let mut walls = layout.walls.try_clone()?;

        if endpoints.iter().any(|endpoint| walls.get(endpoint)) {
            walls = erase_sprites_under(walls, &endpoints, corridor_width)?;
            endpoints.snap_to_floor(&walls, get_snap_radius(corridor_width))?;
        }
        let margin = (layout.has_outer_wall && !layout.openings.is_empty())
            .then(|| {
                margin::find_margin(
                    &walls,
                    &layout.outside,
                    &layout.opening_pixels,
                    endpoints.iter(),
                )
            })
            .transpose()?;
        let mut wide_floor = walls.dilate(Kernel::Disk(corridor_width / 6))?;
        wide_floor.invert();
        let grid = margin::build_grid(walls, margin.as_ref());

        let mut shortest_step_count = None;
        let blocked = endpoints.iter().find(|&endpoint| !grid.is_open(endpoint));
        let step_count = match (blocked, endpoints.starts.first()) {
            // The caller reports a specified endpoint that is not on the floor.
            (Some(blocked), _) if specified.iter().any(|endpoint| endpoint == blocked) => Ok(None),
            (Some(_), _) => Err(AmbiguityReason::UnclearEndpoints),
            _ if requirement == Requirement::BothOrNone
                && endpoint_candidates.is_empty()
                && specified.iter().next().is_none() =>
            {
                Ok(None)
            }
            _ if endpoints.is_incomplete(requirement) => Err(AmbiguityReason::UnclearEndpoints),
            (None, Some(&start)) if !endpoints.goals.is_empty() => {
                let goals = CellSet::from_cells(endpoints.goals.clone())?;
                let route = Maze::from_parts(grid.clone(), start, goals).solve()?;
                shortest_step_count = route.as_ref().map(Route::steps);
                match route {
                    None => Err(AmbiguityReason::NoPath),
                    Some(route) if is_route_wide(&route, &grid, wide_floor, corridor_width)? => {
                        Ok(Some(route.steps()))
                    }
                    Some(_) => Err(AmbiguityReason::NarrowGap),
                }
            }
            _ => Ok(None),
        };
        Ok(Self {
            grid,
            margin,
            endpoints,
            endpoint_candidates,
            corridor_width,
            step_count,
            shortest_step_count,
        })
    }

    /// Returns the first of `candidates` that has a path, provided that another one has that path
    /// too and none has a different one. A single candidate needs no confirmation.
    pub(super) fn select_consistent(mut candidates: Vec<Self>, is_bilevel: bool) -> Option<Self> {
        candidates.sort_by_key(|candidate| match candidate.step_count {
            Ok(Some(_)) => 0,
            Ok(None) => 1,
            Err(_) => 2,
        });
        let mut candidates = candidates.into_iter();
        let mut best = candidates.next()?;
        let (agreeing, dissenting): (Vec<Self>, Vec<Self>) = candidates
            .partition(|other| best.has_same_endpoints(other) && best.has_same_length(other));
        // Three thresholds outweigh a fourth that misplaces an endpoint, but not one that shows
        // another path.
        let is_contradicted = (dissenting.iter()).any(|other| {
            other.has_path() && (agreeing.len() < 2 || best.has_same_endpoints(other))
        });
        let is_confirmed = !agreeing.is_empty() && !is_contradicted;
        if best.has_path() && !is_bilevel && !is_confirmed {
            best.step_count = Err(AmbiguityReason::FaintLines);
        }
        Some(best)
    }

    pub(super) fn has_path(&self) -> bool {
        matches!(self.step_count, Ok(Some(_)))
    }

    fn has_same_endpoints(&self, other: &Self) -> bool {
        let mut pairs = self.endpoints.iter().zip(other.endpoints.iter());
        pairs.all(|(first, second)| first.manhattan_distance(second) <= 2 * self.corridor_width)
    }

    fn has_same_length(&self, other: &Self) -> bool {
        let step_counts = self.shortest_step_count.zip(other.shortest_step_count);
        step_counts.is_some_and(|(first, second)| {
            first.abs_diff(second) <= first / 16 + self.corridor_width
        })
    }
}

/// Removes from `walls` each compact, detached shape that has one of `endpoints` on it.
fn erase_sprites_under(
    walls: Bitmap,
    endpoints: &Endpoints,
    corridor_width: usize,
) -> Result<Bitmap, OutOfMemory> {
    let sprites = Components::new(&walls, Connectivity::Eight)?.build_mask(|component| {
        let bounds = component.bounds;
        bounds.long_side() < corridor_width.min(3 * bounds.short_side())
            && endpoints.iter().any(|endpoint| bounds.contains(endpoint))
    })?;
    Ok(walls.subtract(&sprites))
}

/// Returns true if a path near `route` stays on `wide_floor`, except near its endpoints.
fn is_route_wide(
    route: &Route,
    grid: &Grid,
    wide_floor: Bitmap,
    corridor_width: usize,
) -> Result<bool, OutOfMemory> {
    let build_neighborhood = |pixels: &mut dyn Iterator<Item = Cell>| {
        let mut mask = Bitmap::new(grid.rows(), grid.cols())?;
        pixels.for_each(|pixel| mask.set(pixel, true));
        mask.dilate(Kernel::Disk(corridor_width / 2 + 1))
    };
    let near_route = build_neighborhood(&mut route.cells())?;
    let near_endpoints = build_neighborhood(&mut [route.start(), route.end()].into_iter())?;
    let open =
        wide_floor.intersect(&near_route).union(&near_endpoints.intersect(grid.open_tiles()));
    let maze = Maze::from_endpoints(Grid::from_cells(open), route.start(), route.end());
    Ok(bfs::steps(&maze)?.is_some())
}
