//! The four sides of the walls' bounding box, and the openings in them.

use crate::image::rectangle::Rectangle;
use crate::maze::{Bitmap, Cell, OutOfMemory};

/// An outer wall with more openings than this is only a row of inner walls.
const MAX_OPENING_COUNT: usize = 4;

struct Side {
    /// The pixels of each gap.
    gaps: Vec<Vec<Cell>>,
    is_wall: bool,
}

impl Side {
    fn new(walls: &Bitmap, pixels: Vec<Cell>) -> Self {
        let open: Vec<Cell> = pixels.iter().copied().filter(|&pixel| !walls.get(pixel)).collect();
        let gaps: Vec<Vec<Cell>> = open
            .chunk_by(|first, second| first.manhattan_distance(*second) == 1)
            .map(<[Cell]>::to_vec)
            .collect();
        // In a maze of one or two rooms across, the openings are most of a side.
        let has_corners = walls.get(pixels[0]) && walls.get(pixels[pixels.len() - 1]);
        let is_wall = 2 * open.len() < pixels.len() || has_corners && gaps.len() <= 2;
        Self { gaps, is_wall }
    }

    fn openings(&self) -> impl Iterator<Item = Cell> {
        self.gaps.iter().map(|gap| gap[(gap.len() - 1) / 2])
    }
}

pub(super) struct Boundary {
    pub(super) bounds: Rectangle,
    /// Top, bottom, left and right.
    sides: [Side; 4],
}

impl Boundary {
    /// Returns `None` if there are no walls.
    pub(super) fn from_walls(walls: &Bitmap) -> Option<Self> {
        let bounds = Rectangle::from_mask(walls)?;
        Some(Self { bounds, sides: bounds.list_sides().map(|pixels| Side::new(walls, pixels)) })
    }

    /// Returns true if every side is mostly wall.
    pub(super) fn is_walled(&self) -> bool {
        self.sides.iter().all(|side| side.is_wall)
    }

    /// Returns true if every side is wall, apart from a few openings.
    pub(super) fn is_outer_wall(&self) -> bool {
        self.is_walled() && self.list_openings().len() <= MAX_OPENING_COUNT
    }

    /// Returns the center of each gap in a side that is mostly wall, in row-major order.
    pub(super) fn list_openings(&self) -> Vec<Cell> {
        let walls = self.sides.iter().filter(|side| side.is_wall);
        let mut openings: Vec<Cell> = walls.flat_map(Side::openings).collect();
        openings.sort_unstable();
        openings.dedup();
        openings
    }

    /// Returns the only two openings of a complete wall, or else the single opening of the top wall
    /// and of the bottom wall. The left and right walls qualify if another side is missing.
    pub(super) fn find_opening_pair(&self) -> Option<[Cell; 2]> {
        if let (true, &[first, second]) = (self.is_walled(), &self.list_openings()[..]) {
            return Some([first, second]);
        }
        let find_pair = |sides: [&Side; 2]| {
            let [first, second] = sides.map(|side| {
                side.openings().next().filter(|_| side.is_wall && side.gaps.len() == 1)
            });
            Some([first?.min(second?), first?.max(second?)])
        };
        let [top, bottom, left, right] = &self.sides;
        find_pair([top, bottom]).or_else(|| find_pair([left, right]).filter(|_| !self.is_walled()))
    }

    /// Returns the pixels outside the bounding box, and those of the openings, at the size of `image`.
    pub(super) fn build_masks(&self, image: &Bitmap) -> Result<[Bitmap; 2], OutOfMemory> {
        let mut outside = Bitmap::new(image.rows(), image.cols())?;
        let mut opening_pixels = outside.try_clone()?;
        self.bounds.rows().for_each(|row| outside.fill_range(row, self.bounds.cols()));
        outside.invert();
        for &pixel in self.sides.iter().flat_map(|side| &side.gaps).flatten() {
            opening_pixels.set(pixel, true);
        }
        Ok([outside, opening_pixels])
    }
}
