//! Separates the walls of the maze from frames, table tops, captions and other foreground.

use crate::image::components::{Component, Components, Connectivity};
use crate::image::rectangle::Rectangle;
use crate::maze::{Bitmap, OutOfMemory};

/// The maximum number of nested frames that are removed.
const MAX_FRAME_COUNT: usize = 3;

/// Returns the components of `foreground` that are inside its frames. If `is_bilevel`, a frame within
/// a corridor's width of its content is an outer wall, and is kept.
pub(super) fn remove_frames(
    foreground: &Bitmap,
    is_bilevel: bool,
) -> Result<Components, OutOfMemory> {
    let mut components = Components::new(foreground, Connectivity::Eight)?;
    for _ in 0..MAX_FRAME_COUNT {
        let Some((hole_bounds, hole)) = find_frame_hole(&components, foreground)? else { break };
        let content = hole.intersect(foreground);
        if is_bilevel
            && let Some(content_bounds) = Rectangle::from_mask(&content)
            && let Some(corridor_width) = foreground.estimate_gap_width()?
            && measure_clearance(hole_bounds, content_bounds) <= corridor_width + 1
        {
            break;
        }
        components = Components::new(&content, Connectivity::Eight)?;
    }
    Ok(components)
}

/// Returns the area inside the largest component, if it is one simple hole with a large component in it.
fn find_frame_hole(
    components: &Components,
    foreground: &Bitmap,
) -> Result<Option<(Rectangle, Bitmap)>, OutOfMemory> {
    let frame = components.list.iter().max_by_key(|component| component.bounds.area());
    let Some(frame) = frame else { return Ok(None) };
    let mut background = components.isolate_component(frame)?;
    background.invert();
    let holes = Components::new(&background, Connectivity::Four)?;
    let enclosed = holes.list.iter().filter(|hole| hole.bounds.count_touched_edges(foreground) < 2);
    let Some(hole) = enclosed.max_by_key(|hole| hole.area) else { return Ok(None) };
    let is_content = |component: &Component| {
        component.label != frame.label
            && 2 * component.bounds.long_side() > hole.bounds.long_side()
            && hole.bounds.encloses(component.bounds)
    };
    let is_frame = 2 * hole.run_count < 3 * hole.bounds.height()
        && 12 * hole.area > frame.bounds.area()
        && components.list.iter().any(is_content);
    is_frame.then(|| Ok((hole.bounds, holes.isolate_component(hole)?))).transpose()
}

/// Returns the smallest distance between corresponding sides of `outer` and `inner`.
fn measure_clearance(outer: Rectangle, inner: Rectangle) -> usize {
    let corners = [(outer.top_left, inner.top_left), (inner.bottom_right, outer.bottom_right)];
    let [first, second] = corners.map(|(from, to)| (to.row - from.row).min(to.col - from.col));
    first.min(second)
}

/// Returns the most complex large component, and the large ones that interlock with it.
pub(super) fn select_maze_walls(components: &Components) -> Result<Option<Bitmap>, OutOfMemory> {
    let sides = components.list.iter().map(|component| component.bounds.long_side());
    let max_side = sides.max().unwrap_or(0);
    let mut remaining: Vec<&Component> = components
        .list
        .iter()
        .filter(|component| 6 * component.bounds.long_side() > max_side)
        .collect();
    remaining.sort_by_key(|component| {
        (component.run_count + component.bounds.width()).isqrt() * component.bounds.area()
    });
    let Some(first) = remaining.pop() else { return Ok(None) };
    let corridor_width =
        components.isolate_component(first)?.estimate_gap_width()?.unwrap_or(max_side);
    let (mut labels, mut bounds) = (vec![first.label], first.bounds);
    while let Some(index) =
        remaining.iter().position(|other| are_interlocked(bounds, other.bounds, corridor_width))
    {
        let component = remaining.swap_remove(index);
        bounds = bounds.union(component.bounds);
        labels.push(component.label);
    }
    labels.sort_unstable();
    components.build_mask(|component| labels.binary_search(&component.label).is_ok()).map(Some)
}

/// Two parts of a maze overlap, or are aligned on either side of a straight corridor.
fn are_interlocked(first: Rectangle, second: Rectangle, corridor_width: usize) -> bool {
    let [shared_rows, shared_cols] = first.measure_overlap(second);
    let is_aligned = |first: std::ops::Range<usize>, second: std::ops::Range<usize>| {
        2 * first.start.abs_diff(second.start).max(first.end.abs_diff(second.end)) < corridor_width
    };
    let max_gap = 2 * corridor_width as isize;
    let is_overlapping = 8 * shared_rows > first.height().min(second.height()) as isize
        && 8 * shared_cols > first.width().min(second.width()) as isize;
    is_overlapping
        || -shared_cols < max_gap && is_aligned(first.rows(), second.rows())
        || -shared_rows < max_gap && is_aligned(first.cols(), second.cols())
}
