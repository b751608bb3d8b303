//! Infers the endpoints of a drawing from its markers, openings, sprites and shape.

use super::layout::Layout;
use super::markers::Marker;
use crate::image::components::{Components, Connectivity};
use crate::image::morphology::Kernel;
use crate::image::rectangle::Rectangle;
use crate::image::report::MAX_CANDIDATE_COUNT;
use crate::image::{EndpointSource, Endpoints};
use crate::maze::{Bitmap, Cell, OutOfMemory};

/// A position that a marker or sprite indicates.
#[derive(Clone, Copy)]
struct MarkedCell {
    cell: Cell,
    is_red: bool,
    /// The long side in pixels.
    size: usize,
}

/// Returns the endpoints, which may be incomplete, and every candidate for one.
pub(super) fn infer_endpoints(
    layout: &Layout,
    markers: &[Marker],
) -> Result<(Endpoints, Vec<Cell>), OutOfMemory> {
    let mut openings = if layout.has_outer_wall { layout.openings.clone() } else { Vec::new() };

    let mut marked = locate_markers(layout, markers, &openings);
    if layout.has_outer_wall && marked.len() + openings.len() < 2 {
        let sprites =
            layout.sprites.iter().map(|&cell| MarkedCell { cell, is_red: false, size: 0 });
        marked.extend(sprites);
    }
    let has_faint_markers = markers.iter().any(|marker| marker.is_faint);
    let mut endpoints = select_endpoints(layout, &marked, &openings, has_faint_markers)?;
    if layout.has_outer_wall && openings.len() < 2 && endpoints.iter().count() < 2 {
        openings.extend(find_capped_openings(layout)?);
        openings.sort_unstable();
        if layout.sprites.is_empty() {
            marked = locate_markers(layout, markers, &openings);
        }
        endpoints = select_endpoints(layout, &marked, &openings, has_faint_markers)?;
    }

    let marked_cells = marked.iter().map(|marked| marked.cell);
    let cells = marked_cells.chain(openings).chain(endpoints.iter()).chain(layout.sprites.clone());
    let mut candidates = remove_nearby_cells(cells, layout.corridor_width);
    candidates.truncate(MAX_CANDIDATE_COUNT);
    Ok((endpoints, candidates))
}

/// Keeps each of `cells` that is at least `min_distance` from all that were kept before it.
fn remove_nearby_cells(cells: impl IntoIterator<Item = Cell>, min_distance: usize) -> Vec<Cell> {
    let mut kept: Vec<Cell> = Vec::new();
    for cell in cells {
        if kept.iter().all(|other| other.manhattan_distance(cell) >= min_distance) {
            kept.push(cell);
        }
    }
    kept
}

/// A marker outside the maze indicates the opening beside it, or nothing. Markers that touch are one,
/// unless they are the only candidates.
fn locate_markers(layout: &Layout, markers: &[Marker], openings: &[Cell]) -> Vec<MarkedCell> {
    let long_side = layout.walls.rows().max(layout.walls.cols());
    let max_distance = 4 * layout.corridor_width + long_side / 12;
    let mut marked = Vec::new();
    for (index, marker) in markers.iter().enumerate() {
        let distance = |opening: &Cell| opening.manhattan_distance(marker.center);
        let is_touching = |other: &Marker| {
            other.bounds.measure_overlap(marker.bounds).iter().all(|&overlap| overlap >= 0)
        };
        let has_other_candidates = markers.len() > 2
            || openings.iter().any(|opening| distance(opening) > 3 * layout.corridor_width);
        if has_other_candidates && markers[..index].iter().any(is_touching) {
            continue;
        }
        let cell = if layout.has_outer_wall && layout.outside.get(marker.center) {
            openings
                .iter()
                .copied()
                .filter(|opening| distance(opening) < max_distance)
                .min_by_key(distance)
        } else {
            Some(marker.center)
        };
        marked.extend(cell.map(|cell| MarkedCell {
            cell,
            is_red: marker.is_red,
            size: marker.bounds.long_side(),
        }));
    }
    marked
}

/// The precedence is markers, two openings, a marker and an opening, and an opening and the center.
fn select_endpoints(
    layout: &Layout,
    marked: &[MarkedCell],
    openings: &[Cell],
    has_faint_markers: bool,
) -> Result<Endpoints, OutOfMemory> {
    let is_near =
        |first: Cell, second: Cell| first.manhattan_distance(second) < 2 * layout.corridor_width;
    let are_markers_at_openings =
        marked.iter().all(|marker| openings.iter().any(|&opening| is_near(marker.cell, opening)));
    let (goals, starts): (Vec<MarkedCell>, Vec<MarkedCell>) =
        marked.iter().partition(|marker| marker.is_red);
    let list_cells = |marked: &[MarkedCell]| marked.iter().map(|marker| marker.cell).collect();
    let by_color = Endpoints {
        starts: list_cells(&starts),
        goals: list_cells(&goals),
        source: EndpointSource::Explicit,
    };
    // Several red markers are all goals only if they look alike.
    let are_goals_similar =
        goals.iter().all(|goal| 4 * goal.size.abs_diff(goals[0].size) <= goals[0].size);
    Ok(match (marked, openings) {
        // Either pair could be the endpoints.
        ([_, _], [_, _]) if has_faint_markers && !are_markers_at_openings => Endpoints::default(),
        _ if starts.len() == 1
            && !goals.is_empty()
            && are_goals_similar
            && !by_color.goals.contains(&starts[0].cell) =>
        {
            by_color
        }
        ([start, goal], _) if !is_near(start.cell, goal.cell) => {
            Endpoints::from_pair(start.cell, goal.cell, EndpointSource::TwoMarkers)
        }
        (_, &[first, second]) if layout.is_connected && are_markers_at_openings => {
            let is_reversed =
                marked.first().is_some_and(|marker| is_near(marker.cell, first) == marker.is_red);
            let (start, goal) = if is_reversed { (second, first) } else { (first, second) };
            Endpoints::from_pair(start, goal, EndpointSource::TwoOpenings)
        }
        (&[marker], &[opening]) if layout.is_connected && !is_near(marker.cell, opening) => {
            let (start, goal) =
                if marker.is_red { (opening, marker.cell) } else { (marker.cell, opening) };
            Endpoints::from_pair(start, goal, EndpointSource::MarkerAndOpening)
        }
        ([] | [_], &[opening])
            if layout.is_connected
                && let Some(center) = find_central_room(layout)? =>
        {
            Endpoints::from_pair(opening, center, EndpointSource::OpeningAndCenter)
        }
        // A specified endpoint may complete a single marker.
        ([_], _) => by_color,
        _ => Endpoints::default(),
    })
}

/// Returns the center of a room in the middle of the maze that is clearly wider than a corridor.
fn find_central_room(layout: &Layout) -> Result<Option<Cell>, OutOfMemory> {
    let inside = layout.outside.complement()?;
    let Some((centroid, bounds)) = inside.compute_centroid().zip(Rectangle::from_mask(&inside))
    else {
        return Ok(None);
    };
    let room_centers = layout.main_floor.erode(Kernel::Disk(layout.corridor_width * 3 / 4))?;
    Ok(room_centers
        .find_nearest(centroid, (bounds.long_side() / 20).max(layout.corridor_width / 2)))
}

/// Returns the dead ends that protrude from the body of the maze: openings that were closed by a
/// cap, or that end at the frame of a screenshot.
fn find_capped_openings(layout: &Layout) -> Result<Vec<Cell>, OutOfMemory> {
    let corridor_width = layout.corridor_width;
    let wall_width = layout.main_floor.estimate_gap_width()?.unwrap_or(0);
    let radius = corridor_width.max(wall_width);
    let padding = 2 * radius as isize + 2;
    let floor = layout.main_floor.pad(padding)?;
    let filled = floor.dilate(Kernel::Square(radius))?.erode(Kernel::Square(radius))?;
    // The square keeps the corners of an upright maze, and the disk its curves.
    let body: Bitmap = (filled.remove_narrow_parts(Kernel::Square(3 * radius / 2))?)
        .union(&filled.remove_narrow_parts(Kernel::Disk(3 * radius / 2))?);
    let tolerance = (corridor_width / 5).max(1);
    let protruding = floor.subtract(&body.dilate(Kernel::Disk(tolerance))?).pad(-padding)?;
    let protrusions = Components::new(&protruding, Connectivity::Eight)?;
    let is_opening_sized = |side: usize| (corridor_width / 2..=3 * corridor_width).contains(&side);
    Ok((protrusions.list.iter())
        .filter(|protrusion| is_opening_sized(protrusion.bounds.long_side()))
        .filter(|protrusion| 10 * protrusion.area >= corridor_width.pow(2))
        // A sharp corner of the outline tapers.
        .filter(|protrusion| 5 * protrusion.area > 3 * protrusion.bounds.area())
        .map(|protrusion| protrusions.find_center(protrusion))
        .filter(|&center| {
            layout
                .openings
                .iter()
                .all(|opening| opening.manhattan_distance(center) > 2 * corridor_width)
        })
        .collect())
}
