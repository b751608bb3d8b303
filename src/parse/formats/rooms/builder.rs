//! Builds the grid of a room maze: R by C rooms are 2R+1 by 2C+1 tiles (see [`Grid`](crate::Grid)).

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::{EAST, NORTH, RoomError, SOUTH, WEST};
use crate::maze::{Bitmap, Cell, CellSet, set_bit_indices};

use crate::parse::{Error, Location, Options};

/// A tile is one byte: one of these two, or the code of a symbol on an open tile.
pub(super) const WALL: u8 = b'|';
pub(super) const OPEN: u8 = b' ';

#[inline]
pub(super) fn to_tile(is_wall: bool) -> u8 {
    std::hint::select_unpredictable(is_wall, WALL, OPEN)
}

/// The walls of a room maze, and its symbols, which have no roles yet.
#[derive(Debug)]
pub(crate) struct ParsedRooms {
    /// The tiles that are no wall, including those of `symbols`.
    pub(crate) open_tiles: Bitmap,
    pub(crate) symbols: Vec<RoomSymbol>,
}

/// A symbol that is drawn in rooms or in passages.
#[derive(Debug, Default)]
pub(crate) struct RoomSymbol {
    pub(crate) name: String,
    pub(crate) tiles: CellSet,
    /// Where its first two tiles are in the input.
    pub(crate) locations: Vec<Location>,
}

/// Gives each symbol a one-byte code. An ASCII character is its own code.
#[derive(Default)]
pub(crate) struct SymbolCodes {
    non_ascii: Vec<char>,
}

impl SymbolCodes {
    pub(super) fn encode(&mut self, symbol: char) -> Result<u8, RoomError> {
        if symbol.is_ascii() {
            return Ok(symbol as u8);
        }
        let index = self.non_ascii.iter().position(|&other| other == symbol).unwrap_or_else(|| {
            self.non_ascii.push(symbol);
            self.non_ascii.len() - 1
        });
        u8::try_from(128 + index).or(Err(RoomError::TooManySymbols { max_count: 128 }))
    }

    fn decode(&self, code: u8) -> char {
        code.checked_sub(128).map_or(code.into(), |index| self.non_ascii[usize::from(index)])
    }
}

/// Accepts rows of tiles or rows of wall masks, from the top down. All must have the same length.
pub(crate) struct RoomGridBuilder<'a> {
    options: &'a Options,
    level: Level,
    open_tiles: Bitmap,
    pub(super) codes: SymbolCodes,
    symbols: Vec<RoomSymbol>,
    /// The last row of [`Self::push_masks`].
    previous_masks: Vec<u8>,
    tile_buffer: Vec<u8>,
}

impl<'a> RoomGridBuilder<'a> {
    pub(crate) fn new(options: &'a Options) -> Self {
        Self {
            options,
            level: Level::new(),
            open_tiles: Bitmap::default(),
            codes: SymbolCodes::default(),
            symbols: Vec::new(),
            previous_masks: Vec::new(),
            tile_buffer: Vec::new(),
        }
    }

    pub(super) fn tile_row_count(&self) -> usize {
        self.open_tiles.rows()
    }

    /// Adds a row of `tiles`. `locate` gives the location of the tile in a column.
    pub(super) fn push_tiles(
        &mut self,
        tiles: &[u8],
        locate: impl Fn(usize) -> Option<Location>,
    ) -> Result<(), Error> {
        let row = self.open_tiles.rows();
        let size_check = self.options.check_size(row.div_ceil(2), tiles.len() / 2);
        size_check.map_err(|kind| kind.at(locate(0)))?;
        if row == 0 {
            self.open_tiles = Bitmap::new(0, tiles.len())?;
        }
        let words = self.open_tiles.push_row()?;
        if !pack_open_tiles(self.level, tiles, words) {
            return Ok(());
        }
        for (word_index, block) in tiles.chunks(64).enumerate() {
            let mut symbol_bits =
                !match_tile(self.level, block, WALL) & !match_tile(self.level, block, OPEN);
            while symbol_bits != 0 {
                let code = block[symbol_bits.trailing_zeros() as usize];
                let bits = match_tile(self.level, block, code);
                symbol_bits &= !bits;
                let symbol = self.get_or_insert_symbol(code);
                let first_bits =
                    set_bit_indices(bits).take(2_usize.saturating_sub(symbol.tiles.len()));
                symbol.locations.extend(first_bits.filter_map(|bit| locate(64 * word_index + bit)));
                symbol.tiles.push_word(row, word_index, bits)?;
            }
        }
        Ok(())
    }

    /// Adds a row of rooms as wall `masks`. Neighbors must agree on the wall between them.
    /// `locate` gives the location of the room in a column.
    pub(crate) fn push_masks(
        &mut self,
        masks: &[u8],
        locate: impl Fn(usize) -> Option<Location>,
    ) -> Result<(), Error> {
        let row = self.open_tiles.rows() / 2;
        let right_neighbors = masks.get(1..).unwrap_or_default();
        if let Some(col) = find_disagreement((masks, EAST), (right_neighbors, WEST)) {
            let (first, second) = (Cell::new(row, col), Cell::new(row, col + 1));
            return Err(RoomError::InconsistentWall { first, second }.at(locate(col + 1)));
        }
        if let Some(col) = find_disagreement((&self.previous_masks, SOUTH), (masks, NORTH)) {
            let (first, second) = (Cell::new(row - 1, col), Cell::new(row, col));
            return Err(RoomError::InconsistentWall { first, second }.at(locate(col)));
        }

        let mut tiles = std::mem::take(&mut self.tile_buffer);
        tiles.resize(2 * masks.len() + 1, WALL);
        if row == 0 {
            fill_tiles(&mut tiles, masks, WALL, |mask| [to_tile(mask & NORTH != 0), WALL]);
            self.push_tiles(&tiles, |_| None)?;
        }
        let west_tile = to_tile(masks.first().is_some_and(|mask| mask & WEST != 0));
        fill_tiles(&mut tiles, masks, west_tile, |mask| [OPEN, to_tile(mask & EAST != 0)]);
        self.push_tiles(&tiles, |_| None)?;
        fill_tiles(&mut tiles, masks, WALL, |mask| [to_tile(mask & SOUTH != 0), WALL]);
        self.push_tiles(&tiles, |_| None)?;
        self.tile_buffer = tiles;
        masks.clone_into(&mut self.previous_masks);
        Ok(())
    }

    pub(crate) fn finish(self) -> ParsedRooms {
        ParsedRooms { open_tiles: self.open_tiles, symbols: self.symbols }
    }

    fn get_or_insert_symbol(&mut self, code: u8) -> &mut RoomSymbol {
        let character = self.codes.decode(code);
        let index = self.symbols.iter().position(|symbol| symbol.name.starts_with(character));
        let index = index.unwrap_or_else(|| {
            self.symbols.push(RoomSymbol { name: character.into(), ..RoomSymbol::default() });
            self.symbols.len() - 1
        });
        &mut self.symbols[index]
    }
}

/// Writes `first_tile`, then two tiles for each of `masks`.
#[inline]
fn fill_tiles(tiles: &mut [u8], masks: &[u8], first_tile: u8, to_pair: impl Fn(u8) -> [u8; 2]) {
    tiles[0] = first_tile;
    for (pair, &mask) in tiles[1..].as_chunks_mut().0.iter_mut().zip(masks) {
        *pair = to_pair(mask);
    }
}

/// Returns the first index at which one row of masks has its wall and the other lacks the opposite.
fn find_disagreement(
    (masks, wall): (&[u8], u8),
    (neighbors, opposite_wall): (&[u8], u8),
) -> Option<usize> {
    let pairs = masks.iter().zip(neighbors);
    let mut disagreements =
        pairs.map(|(mask, neighbor)| (mask & wall == 0) != (neighbor & opposite_wall == 0));
    // A fold has no early exit, so it vectorizes.
    let has_disagreement = disagreements.clone().fold(false, |any, disagrees| any | disagrees);
    if has_disagreement { disagreements.position(|disagrees| disagrees) } else { None }
}

/// Sets the bit in `words` of each tile that is no wall. Returns true if any tile is a symbol.
fn pack_open_tiles(level: Level, tiles: &[u8], words: &mut [u64]) -> bool {
    let mut symbol_bits = 0;
    dispatch!(level, simd => for (word, block) in words.iter_mut().zip(tiles.chunks(64)) {
        let block = load_padded(simd, block, WALL);
        *word = !block.simd_eq(WALL).to_bitmask();
        symbol_bits |= *word & !block.simd_eq(OPEN).to_bitmask();
    });
    symbol_bits != 0
}

/// Returns a bit for each of up to 64 tiles that equals `code`. Bits past the end count as walls.
fn match_tile(level: Level, block: &[u8], code: u8) -> u64 {
    dispatch!(level, simd => load_padded(simd, block, WALL).simd_eq(code).to_bitmask())
}

/// Loads the first 64 of `bytes`, filled up with `padding`.
#[inline(always)]
pub(super) fn load_padded<S: Simd>(simd: S, bytes: &[u8], padding: u8) -> u8x64<S> {
    let block = bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut block = [padding; 64];
        block[..bytes.len()].copy_from_slice(bytes);
        block
    });
    u8x64::load_array(simd, block)
}
