//! A 0-1 BFS in which entering a wall costs 1: layer `n` is the set of tiles that need `n` walls
//! opened. Each layer is one flood fill, from the walls beside the layer before it.

use crate::bfs::flood_fill::FloodFill;
use crate::maze::{Bitmap, Cell, Grid, Move, OutOfMemory};

pub(super) struct WallLayers<'a> {
    open: &'a Bitmap,
    /// The tiles by their layer modulo 3. That tells the layer of a neighbor, which differs by at
    /// most 1.
    layers: [Bitmap; 3],
    /// The last layer that was filled.
    pub(super) last_layer: usize,
    /// The row and word column of the words that hold the last layer.
    last_words: Vec<(usize, usize)>,
    /// The walls that may be opened and are in no layer yet.
    unopened_walls: Bitmap,
    flood_fill: FloodFill,
}

impl<'a> WallLayers<'a> {
    /// Fills layer 0 from the tiles `starts`.
    pub(super) fn new(
        grid: &'a Grid,
        starts: impl Iterator<Item = Cell>,
    ) -> Result<Self, OutOfMemory> {
        let open = grid.open_tiles();
        let create_bitmap = || Bitmap::new(open.rows(), open.cols());
        let mut flood_fill = FloodFill::new(open)?;
        flood_fill.add_start_tiles(starts)?;
        let mut layers = Self {
            open,
            layers: [create_bitmap()?, create_bitmap()?, create_bitmap()?],
            last_layer: 0,
            last_words: Vec::new(),
            unopened_walls: find_openable_walls(grid)?,
            flood_fill,
        };
        layers.fill_last_layer()?;
        Ok(layers)
    }

    /// The tiles of `layer`, and of the layers that are a multiple of 3 away from it.
    pub(super) fn get_layer(&self, layer: usize) -> &Bitmap {
        &self.layers[layer % 3]
    }

    /// Whether the last layer contains any of `tiles`, none of which is in an earlier layer.
    pub(super) fn has_reached(&self, tiles: &Bitmap) -> bool {
        let layer = self.get_layer(self.last_layer);
        self.last_words
            .iter()
            .any(|&(row, column)| layer.row(row)[column] & tiles.row(row)[column] != 0)
    }

    /// Fills the next layer. Returns false if it is empty.
    pub(super) fn fill_next_layer(&mut self) -> Result<bool, OutOfMemory> {
        let (row_count, stride) = (self.open.rows(), self.open.stride());
        for &(row, column) in &self.last_words {
            let tiles = self.layers[self.last_layer % 3].row(row)[column];
            let neighbors = [
                (row, column, tiles << 1 | tiles >> 1),
                (row, column.wrapping_sub(1), tiles << 63),
                (row, column + 1, tiles >> 63),
                (row.wrapping_sub(1), column, tiles),
                (row + 1, column, tiles),
            ];
            for (row, column, neighbors) in neighbors {
                if row < row_count && column < stride {
                    let walls = &mut self.unopened_walls.row_mut(row)[column];
                    self.flood_fill.add_starts(row, column, *walls & neighbors)?;
                    *walls &= !neighbors;
                }
            }
        }
        self.last_layer += 1;
        self.fill_last_layer()?;
        Ok(!self.last_words.is_empty())
    }

    fn fill_last_layer(&mut self) -> Result<(), OutOfMemory> {
        let (layer, last_words) = (&mut self.layers[self.last_layer % 3], &mut self.last_words);
        last_words.clear();
        self.flood_fill.run(|row, column, tiles| {
            let word = &mut layer.row_mut(row)[column];
            // In the first three layers, a word that is not 0 is already in the list.
            if *word == 0 || self.last_layer >= 3 {
                last_words.push((row, column));
            }
            *word |= tiles;
        })
    }

    /// Runs a BFS from `sources` through the tiles that `is_passable` accepts, and adds them to
    /// `visited`. Returns the walls of `wall_layer` in the first level that has any, in BFS order.
    pub(super) fn find_nearest_walls(
        &self,
        sources: &[Cell],
        wall_layer: usize,
        visited: &mut Bitmap,
        is_passable: impl Fn(Cell) -> bool,
    ) -> Vec<Cell> {
        let is_target = |tile: &Cell| !self.open.get(*tile) & self.get_layer(wall_layer).get(*tile);
        let (mut level, mut next_level) = (sources.to_vec(), Vec::new());
        level.iter().for_each(|&tile| visited.set(tile, true));
        while !level.is_empty() && !level.iter().any(is_target) {
            // The stores are unconditional to avoid branch mispredictions.
            next_level.resize(Move::STRAIGHT.len() * level.len(), Cell::default());
            let mut count = 0;
            for tile in &level {
                for direction in Move::STRAIGHT {
                    let neighbor = tile.neighbor(direction);
                    if visited.in_bounds(neighbor) {
                        let word = &mut visited.row_mut(neighbor.row)[neighbor.col / 64];
                        let new_bit =
                            u64::from(is_passable(neighbor)) << (neighbor.col % 64) & !*word;
                        *word |= new_bit;
                        next_level[count] = neighbor;
                        count += usize::from(new_bit != 0);
                    }
                }
            }
            next_level.truncate(count);
            std::mem::swap(&mut level, &mut next_level);
        }
        level.retain(is_target);
        level
    }
}

/// In a maze of rooms, the posts and the outer wall cannot be opened.
fn find_openable_walls(grid: &Grid) -> Result<Bitmap, OutOfMemory> {
    let open = grid.open_tiles();
    if grid.has_rooms() {
        let is_openable = |tile: Cell| !open.get(tile) && grid.tile_to_wall(tile).is_some();
        return Bitmap::from_fn(open.rows(), open.cols(), is_openable);
    }
    let mut walls = open.try_clone()?;
    walls.invert();
    Ok(walls)
}
