//! The endpoints of an exact image: its markers, completed by its openings.

use super::boundary::Boundary;
use super::legend::Legend;
use crate::image::components::{Component, Components, Connectivity};
use crate::image::lattice::Lattice;
use crate::image::{EndpointSource, Endpoints};
use crate::maze::{Bitmap, Cell, OutOfMemory};

pub(super) struct Markers {
    pub(super) endpoints: Endpoints,
    /// Whether the start is exactly one block. Then each red block is a goal, even if they touch.
    pub(super) are_blocks: bool,
    blobs: Vec<Component>,
}

impl Markers {
    pub(super) fn find(legend: &Legend, lattice: &Lattice) -> Result<Self, OutOfMemory> {
        let block_area = lattice.room_width.pow(2);
        let are_blocks = !lattice.has_rooms() && legend.starts.count_ones() == block_area;
        let start_blobs = Components::new(&legend.starts, Connectivity::Eight)?;
        let goal_blobs = Components::new(&legend.goals, Connectivity::Eight)?;
        let list_centers = |blobs: &Components| -> Vec<Cell> {
            blobs.list.iter().map(|blob| blobs.find_center(blob)).collect()
        };
        let goals = if are_blocks && goal_blobs.list.iter().any(|blob| blob.area > block_area) {
            list_tile_centers(lattice, &legend.goals)?
        } else {
            list_centers(&goal_blobs)
        };
        let source = if legend.has_unconventional_markers {
            EndpointSource::TwoMarkers
        } else {
            EndpointSource::Explicit
        };
        let endpoints = Endpoints { starts: list_centers(&start_blobs), goals, source };
        Ok(Self { endpoints, are_blocks, blobs: [start_blobs.list, goal_blobs.list].concat() })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.blobs.is_empty()
    }

    /// Returns true if each marker is a solid blob inside `boundary`, and not an arrow or a word.
    pub(super) fn are_solid_blobs(&self, boundary: Option<&Boundary>) -> bool {
        let is_solid_blob = |blob: &Component| {
            blob.is_solid() && boundary.is_none_or(|boundary| boundary.bounds.encloses(blob.bounds))
        };
        self.endpoints.starts.len() <= 1
            && (self.are_blocks || self.blobs.iter().all(is_solid_blob))
    }
}

fn list_tile_centers(lattice: &Lattice, mask: &Bitmap) -> Result<Vec<Cell>, OutOfMemory> {
    let tiles = lattice.sample_mask(mask)?.to_cell_set()?;
    Ok(tiles.iter().map(|tile| lattice.tile_to_pixel(tile)).collect())
}

/// Completes `markers` with the openings of `boundary`. A marker within `radius` pixels of one of two
/// openings is paired with the other.
pub(super) fn add_openings(
    mut markers: Endpoints,
    boundary: &Boundary,
    radius: usize,
) -> Endpoints {
    let pair = boundary.find_opening_pair();
    let marker = match (markers.starts.first(), markers.goals.first()) {
        (Some(_), Some(_)) => return markers,
        (Some(&marker), None) | (None, Some(&marker)) => marker,
        (None, None) => {
            let to_endpoints = |[start, goal]: [Cell; 2]| {
                Endpoints::from_pair(start, goal, EndpointSource::TwoOpenings)
            };
            return pair.map_or(markers, to_endpoints);
        }
    };
    let distance = |opening: Cell| opening.manhattan_distance(marker);
    let opening = match (pair, &boundary.list_openings()[..]) {
        (Some(mut pair), _) => {
            pair.sort_by_key(|&opening| distance(opening));
            (distance(pair[0]) <= radius).then_some(pair[1])
        }
        (None, &[opening]) if boundary.is_walled() => {
            (2 * distance(opening) > radius).then_some(opening)
        }
        _ => None,
    };
    if let Some(opening) = opening {
        let missing =
            if markers.starts.is_empty() { &mut markers.starts } else { &mut markers.goals };
        missing.push(opening);
        markers.source = EndpointSource::MarkerAndOpening;
    }
    markers
}
