//! Reads an image whose colors change only on a regular lattice: a pixel grid at any integer scale,
//! or a grid of rooms with thinner walls. Every wall pixel is kept.

mod boundary;
mod legend;
mod markers;
mod polarity;
mod scale;

use image::RgbImage;

use super::decode::{MAX_DRAWING_PIXEL_COUNT, has_drawing_size};
use super::endpoints::get_snap_radius;
use super::indexed::{IndexedImage, Provenance};

use super::report::MAX_CANDIDATE_COUNT;
use super::source::Background;
use super::{
    ImageMaze, ImageOptions, ImageReport, Method, Polarity, Requirement, SourceImage, margin,
};
use crate::maze::{Cell, OutOfMemory};
use boundary::Boundary;
use legend::Legend;
use markers::Markers;

/// A pixel grid without a rectangular outer wall may be a round maze, up to this size.
const MAX_ROUND_PIXEL_COUNT: usize = 1 << 20;

pub(super) enum ExactResult {
    Maze(Box<ImageMaze>),
    /// No exact method applies. `is_bilevel` means that walls and floor have one color each.
    Drawing {
        image: RgbImage,
        is_bilevel: bool,
    },
}

pub(super) fn read(
    image: IndexedImage,
    options: &ImageOptions<'_>,
) -> Result<ExactResult, OutOfMemory> {
    let legend = Legend::from_image(&image)?;
    let is_bilevel = legend.is_bilevel;
    let Some(mut maze) = read_lattice(&image, legend, options)? else {
        return Ok(ExactResult::Drawing { image: image.to_rgb()?, is_bilevel });
    };
    let is_scaled = maze.source.lattice.is_some_and(|lattice| lattice.room_width > 1);
    if is_scaled && (image.row_count() * image.col_count()) as u64 <= MAX_DRAWING_PIXEL_COUNT {
        maze.source.background = Some(Background::Indexed(image));
    }
    Ok(ExactResult::Maze(Box::new(maze)))
}

/// Returns `None` if the image must be read as a drawing.
fn read_lattice(
    image: &IndexedImage,
    mut legend: Legend,
    options: &ImageOptions<'_>,
) -> Result<Option<ImageMaze>, OutOfMemory> {
    let (row_count, col_count) = (image.row_count(), image.col_count());
    let is_native = image.provenance == Provenance::Native;
    let selected_polarity = match options.polarity {
        Some(polarity) => Some(polarity),
        None if is_native || legend.is_occupancy_grid => Some(Polarity::Dark),
        None => polarity::select_polarity(&legend)?,
    };
    let polarity = selected_polarity.unwrap_or(Polarity::Dark);
    let walls = match polarity {
        Polarity::Dark => std::mem::take(&mut legend.dark),
        Polarity::Light => legend.build_light_mask()?,
    };
    let boundary = Boundary::from_walls(&walls);
    // Such an image cannot be a drawing.
    let is_final = is_native || legend.is_occupancy_grid || !has_drawing_size(row_count, col_count);
    let start_area = legend.starts.count_ones();
    let lattice = scale::select_lattice(image, &walls, boundary.as_ref(), start_area, is_final);
    let Some(mut lattice) = lattice else { return Ok(None) };

    // Where the floor of an occupancy grid meets its edge, there is no opening.
    let boundary = boundary.filter(|_| !legend.is_occupancy_grid);
    let openings = boundary.as_ref().map(Boundary::list_openings).unwrap_or_default();
    let markers = Markers::find(&legend, &lattice)?;
    let specified = (options.locate_endpoints)(row_count, col_count);
    let mut endpoints = markers.endpoints.clone();
    if let Some(boundary) = &boundary {
        endpoints = markers::add_openings(endpoints, boundary, lattice.period());
    }
    endpoints = endpoints.override_with(&specified);

    let is_scaled = lattice.room_width > 1;
    let is_incomplete = endpoints.is_incomplete(options.requirement);
    let outer_wall = boundary.as_ref().filter(|boundary| boundary.is_walled());
    let has_margin =
        boundary.as_ref().is_some_and(|boundary| boundary.bounds.count_touched_edges(&walls) < 4);
    let is_reliable = if is_final {
        true
    } else if is_scaled {
        // Arrows, captions and irregular outlines need the analysis of a drawing.
        let has_outer_wall = outer_wall.is_some_and(Boundary::is_outer_wall);
        let is_blank = options.requirement == Requirement::BothOrNone && markers.is_empty();
        legend.is_bilevel
            && selected_polarity.is_some()
            && (has_outer_wall || markers.are_blocks || !has_margin && !lattice.has_rooms())
            && (!is_incomplete || is_blank)
            && markers.are_solid_blobs(boundary.as_ref())
    } else {
        let may_be_round = outer_wall.is_none()
            && has_drawing_size(row_count.min(col_count), 1)
            && row_count * col_count <= MAX_ROUND_PIXEL_COUNT;
        !(may_be_round
            && markers.is_empty()
            && specified.starts.is_empty()
            && (is_incomplete || has_margin))
    };
    if !is_reliable {
        return Ok(None);
    }

    // A marker in the top left corner, or a native grid of cells, shows that there is no margin.
    let is_margin_floor = is_native && markers.are_blocks || legend.starts.get(Cell::default());
    let outer_wall = outer_wall.filter(|_| has_margin && !is_margin_floor);
    let snap_radius = if is_scaled { get_snap_radius(lattice.room_width) } else { 0 };
    endpoints.snap_to_floor(&walls, snap_radius)?;
    let margin = match outer_wall.filter(|_| openings.len() > 1) {
        Some(boundary) => {
            let [outside, opening_pixels] = boundary.build_masks(&walls)?;
            Some(margin::find_margin(&walls, &outside, &opening_pixels, endpoints.iter())?)
        }
        None => None,
    };
    if let Some(boundary) = outer_wall.filter(|_| !is_native && (is_scaled || margin.is_some()))
        && endpoints.iter().all(|endpoint| boundary.bounds.contains(endpoint))
    {
        lattice.bounds = boundary.bounds;
    }
    let method = match (legend.is_occupancy_grid, lattice.has_rooms()) {
        (true, _) => Method::OccupancyGrid,
        (false, true) => Method::RoomGrid,
        (false, false) => Method::PixelGrid,
    };
    let candidates = markers.endpoints.iter().chain(openings).take(MAX_CANDIDATE_COUNT).collect();
    let corridor_width = lattice.room_width;
    let report = ImageReport { row_count, col_count, method, polarity, corridor_width, candidates };
    let is_reducible = is_scaled || lattice.bounds.area() < row_count * col_count;
    let grid = margin::build_grid(walls, margin.as_ref());
    let lattice = is_reducible.then_some(lattice);
    let source = SourceImage { background: None, margin, lattice, report };
    Ok(Some(ImageMaze { grid, endpoints, snap_radius, source }))
}
