//! A grid as a graph whose nodes are on a square lattice of tiles.
//!
//! In general every tile is a node. A classic maze needs only a quarter of them:
//!
//! ```text
//! # # # # #      p d p d p      A post (p) is always a wall, so a door (d) can only join
//! # . . . #      d r d r d      two rooms (r). The rooms are the nodes, and the open doors
//! # # # . #      p d p d p      are the edges.
//! ```

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use crate::maze::{Bitmap, Cell, EVEN_COLUMNS, Move, Order, OutOfMemory, allocate_zeroed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lattice {
    /// The tile of node 0,0.
    pub(super) origin: Cell,
    /// The distance in tiles between two adjacent nodes: 1 or 2.
    pub(super) spacing: usize,
}

impl Lattice {
    pub(super) const ALL_TILES: Self = Self { origin: Cell::new(0, 0), spacing: 1 };
    /// The lattice of a grid whose cells are rooms.
    pub(super) const ROOMS: Self = Self { origin: Cell::new(1, 1), spacing: 2 };

    /// Returns the lattice of rooms, if every second tile of every second row is a wall.
    #[inline(always)]
    pub(super) fn detect_rooms(open: &Bitmap) -> Option<Self> {
        let has_closed_posts = |origin: &Cell| {
            let post_columns = !EVEN_COLUMNS >> origin.col;
            (1 - origin.row..open.rows()).step_by(2).all(|row| {
                open.row(row).iter().fold(0, |union, word| union | word) & post_columns == 0
            })
        };
        let origins = [(1, 1), (0, 0), (0, 1), (1, 0)].map(Cell::from);
        origins.into_iter().find(has_closed_posts).map(|origin| Self { origin, spacing: 2 })
    }

    /// Whether a closed room of `open` has an open door above or below it.
    pub(super) fn has_door_to_closed_room(self, open: &Bitmap) -> bool {
        let room_columns = EVEN_COLUMNS << self.origin.col;
        (self.origin.row..open.rows()).step_by(2).any(|row| {
            open.row(row).iter().enumerate().any(|(index, word)| {
                let get_doors = |direction: Move| open.neighbor_word(row, index, direction);
                room_columns & !word & (get_doors(Move::Up) | get_doors(Move::Down)) != 0
            })
        })
    }

    pub(super) fn transposed(self) -> Self {
        Self { origin: self.origin.transposed(), ..self }
    }

    /// Returns `None` for a tile between nodes.
    #[inline]
    pub(super) fn tile_to_node(self, tile: Cell) -> Option<Cell> {
        let (row, col) =
            (tile.row.checked_sub(self.origin.row)?, tile.col.checked_sub(self.origin.col)?);
        let shift = self.spacing - 1;
        ((row | col) & shift == 0).then_some(Cell::new(row >> shift, col >> shift))
    }

    pub(super) fn node_to_tile(self, node: Cell) -> Cell {
        Cell::new(
            self.origin.row + node.row * self.spacing,
            self.origin.col + node.col * self.spacing,
        )
    }

    /// Returns the node on `tile`. For a door, returns the rooms that it joins, in `order`, each
    /// with the move from the door into it. Returns nothing for a wall.
    #[inline]
    pub(super) fn get_nodes_at(
        self,
        open: &Bitmap,
        tile: Cell,
        order: Order,
    ) -> impl Iterator<Item = (Cell, Option<Move>)> {
        let get_open_node = move |tile: Cell| self.tile_to_node(tile).filter(|_| open.get(tile));
        let is_door = open.get(tile) && self.tile_to_node(tile).is_none();
        let rooms = order.moves().into_iter().take(if is_door { 4 } else { 0 });
        let rooms = rooms.filter_map(move |direction| {
            Some((get_open_node(tile.neighbor(direction))?, Some(direction)))
        });
        get_open_node(tile).map(|node| (node, None)).into_iter().chain(rooms)
    }
}

/// A search between tiles of `open`, on the nodes of `lattice`. An endpoint in a door is attached to
/// the rooms beside it. No start is a goal, and either there is one start or all starts are nodes.
pub(super) struct LatticeQuery<'a, Tiles> {
    pub(super) open: &'a Bitmap,
    pub(super) lattice: Lattice,
    pub(super) starts: Tiles,
    pub(super) goals: Tiles,
    /// Tests whether a tile is one of `goals`.
    pub(super) is_goal: &'a dyn Fn(Cell) -> bool,
    pub(super) order: Order,
    pub(super) needs_route: bool,
}

impl<Tiles: Iterator<Item = Cell> + Clone> LatticeQuery<'_, Tiles> {
    /// The first nodes of the search, each with the move into it if the start is a door.
    pub(super) fn start_nodes(&self) -> impl Iterator<Item = (Cell, Option<Move>)> {
        self.starts
            .clone()
            .flat_map(|start| self.lattice.get_nodes_at(self.open, start, self.order))
    }

    /// The nodes that are a goal, or are beside a goal in a door.
    pub(super) fn goal_nodes(&self) -> impl Iterator<Item = Cell> {
        let nodes = self
            .goals
            .clone()
            .flat_map(|goal| self.lattice.get_nodes_at(self.open, goal, self.order));
        nodes.map(|(node, _)| node)
    }

    pub(super) fn starts_in_door(&self) -> bool {
        self.starts.clone().any(|start| self.lattice.tile_to_node(start).is_none())
    }

    /// Returns the first move from `goal_node` into a goal, or `None` if it is a goal itself.
    #[cold]
    pub(super) fn find_final_move(&self, goal_node: Cell) -> Option<Move> {
        let tile = self.lattice.node_to_tile(goal_node);
        let enters_goal = |&direction: &Move| {
            let door = tile.neighbor(direction);
            self.open.get(door) && (self.is_goal)(door)
        };
        if (self.is_goal)(tile) { None } else { self.order.moves().into_iter().find(enters_goal) }
    }

    /// The length in tiles of a path of `edge_count` edges and `final_move`.
    pub(super) fn count_steps(&self, edge_count: usize, final_move: Option<Move>) -> usize {
        usize::from(self.starts_in_door())
            + edge_count * self.lattice.spacing
            + usize::from(final_move.is_some())
    }
}

/// The nodes and edges of a [`Lattice`], as bitmaps with one bit for each node. Each bitmap has a
/// row of zeros above and below, and a column of zeros on the right.
pub(super) struct LatticeGraph {
    pub(super) lattice: Lattice,
    pub(super) row_count: usize,
    pub(super) column_count: usize,
    /// The number of words in a row.
    pub(super) stride: usize,
    pub(super) nodes: Vec<u64>,
    /// The nodes with an edge to the right.
    pub(super) right_edges: Vec<u64>,
    /// The nodes with an edge down.
    pub(super) down_edges: Vec<u64>,
}

impl LatticeGraph {
    pub(super) fn new(open: &Bitmap, lattice: Lattice) -> Result<Self, OutOfMemory> {
        let Lattice { origin, spacing } = lattice;
        let row_count = open.rows().saturating_sub(origin.row).div_ceil(spacing);
        let column_count = open.cols().saturating_sub(origin.col).div_ceil(spacing);
        let stride = column_count / 64 + 1;
        let allocate = || allocate_zeroed((row_count + 2) * stride);
        let (nodes, right_edges, down_edges) = (allocate()?, allocate()?, allocate()?);
        let mut graph =
            Self { lattice, row_count, column_count, stride, nodes, right_edges, down_edges };
        dispatch!(Level::new(), _ => {
            for row in 0..row_count {
                graph.load_row(open, row);
            }
            graph.remove_dangling_edges(graph.word_range());
        });
        Ok(graph)
    }

    /// The indices of all words but the padding rows.
    pub(super) fn word_range(&self) -> Range<usize> {
        self.stride..(self.row_count + 1) * self.stride
    }

    /// Returns the index of the word that holds `node`, and its bit.
    pub(super) fn locate(&self, node: Cell) -> (usize, u64) {
        (((node.row + 1) * self.stride + node.col / 64), 1 << (node.col % 64))
    }

    #[inline(always)]
    fn load_row(&mut self, open: &Bitmap, row: usize) {
        let words = (row + 1) * self.stride..(row + 2) * self.stride;
        let Cell { row: tile_row, col: parity } = self.lattice.node_to_tile(Cell::new(row, 0));
        let (nodes, right_edges) =
            (&mut self.nodes[words.clone()], &mut self.right_edges[words.clone()]);
        if self.lattice.spacing == 1 {
            nodes[..open.stride()].copy_from_slice(open.row(row));
            right_edges.fill(u64::MAX);
            self.down_edges[words].fill(u64::MAX);
            return;
        }
        gather_alternate_bits(open.row(tile_row), parity, nodes);
        gather_alternate_bits(open.row(tile_row), 1 - parity, right_edges);
        if parity == 1 {
            // The first door is to the left of the first room.
            for index in 0..right_edges.len() {
                let carry = right_edges.get(index + 1).map_or(0, |next| next << 63);
                right_edges[index] = right_edges[index] >> 1 | carry;
            }
        }
        if tile_row + 1 < open.rows() {
            gather_alternate_bits(open.row(tile_row + 1), parity, &mut self.down_edges[words]);
        }
    }

    /// For each of `words`, the nodes with an edge in each straight direction.
    #[inline(always)]
    pub(super) fn get_edge_words(&self, words: Range<usize>) -> impl Iterator<Item = [u64; 4]> {
        get_edge_words(&self.right_edges, &self.down_edges, self.stride, words)
    }

    /// Removes the edge in `direction` of the node at `bit_index`, and returns whether it existed.
    #[inline(always)]
    pub(super) fn take_edge(&mut self, bit_index: usize, direction: Move) -> bool {
        let edges =
            if (direction as usize) < 2 { &mut self.right_edges } else { &mut self.down_edges };
        let edge_index = bit_index - [0, 1, 64 * self.stride, 0][direction as usize % 4];
        let (word, bit) = (&mut edges[edge_index / 64], 1 << (edge_index % 64));
        std::mem::replace(word, *word & !bit) & bit != 0
    }

    /// Removes the edges in `words` that do not join two of `nodes`.
    #[inline(always)]
    pub(super) fn remove_dangling_edges(&mut self, words: Range<usize>) {
        let get_nodes = |offset: usize| &self.nodes[words.start + offset..][..words.len()];
        let (current, next, below) = (get_nodes(0), get_nodes(1), get_nodes(self.stride));
        let right_edges = &mut self.right_edges[words.start..][..words.len()];
        let down_edges = &mut self.down_edges[words.start..][..words.len()];
        for index in 0..words.len() {
            right_edges[index] &= current[index] & (current[index] >> 1 | next[index] << 63);
            down_edges[index] &= current[index] & below[index];
        }
    }

    /// Returns `open`, from which this graph of rooms was made, without the rooms that were
    /// removed since and without their doors.
    pub(super) fn remove_missing_rooms(&self, open: &Bitmap) -> Result<Bitmap, OutOfMemory> {
        let (mut tiles, parity) = (open.try_clone()?, self.lattice.origin.col);
        let room_columns = EVEN_COLUMNS << parity;
        for row in 0..self.row_count {
            let tile_row = self.lattice.node_to_tile(Cell::new(row, 0)).row;
            let nodes = &self.nodes[(row + 1) * self.stride..][..self.stride];
            for index in 0..open.stride() {
                let kept_rooms =
                    spread_to_even_bits(nodes[index / 2] >> (index % 2 * 32)) << parity;
                let removed = open.row(tile_row)[index] & room_columns & !kept_rooms;
                let mut clear = |row: usize, index: usize, cells: u64| {
                    if row < open.rows() && index < open.stride() {
                        tiles.row_mut(row)[index] &= !cells;
                    }
                };
                clear(tile_row, index, removed | removed << 1 | removed >> 1);
                clear(tile_row, index + 1, removed >> 63);
                clear(tile_row, index.wrapping_sub(1), removed << 63);
                clear(tile_row + 1, index, removed);
                clear(tile_row.wrapping_sub(1), index, removed);
            }
        }
        Ok(tiles)
    }
}

/// [`LatticeGraph::get_edge_words`], for a caller that also borrows the nodes mutably.
#[inline(always)]
pub(super) fn get_edge_words(
    right_edges: &[u64],
    down_edges: &[u64],
    stride: usize,
    words: Range<usize>,
) -> impl Iterator<Item = [u64; 4]> {
    let (first, count) = (words.start, words.len());
    let horizontal = right_edges[first..][..count].iter().zip(&right_edges[first - 1..][..count]);
    let vertical = down_edges[first - stride..][..count].iter().zip(&down_edges[first..][..count]);
    horizontal
        .zip(vertical)
        .map(|((&right, previous), (&up, &down))| [right, right << 1 | previous >> 63, up, down])
}

/// `GROUP_MASKS[n]` has alternating groups of 2^n ones and zeros.
const GROUP_MASKS: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

/// Copies the bits of `source` whose index modulo 2 is `parity` to consecutive bits of `target`.
#[inline(always)]
fn gather_alternate_bits(source: &[u64], parity: usize, target: &mut [u64]) {
    let gather = |word: u64| {
        let even_bits = word >> parity & EVEN_COLUMNS;
        (0..5).fold(even_bits, |bits, n| (bits | bits >> (1 << n)) & GROUP_MASKS[n + 1])
    };
    let (pairs, remainder) = source.as_chunks();
    for (word, &[low, high]) in target.iter_mut().zip(pairs) {
        *word = gather(low) | gather(high) << 32;
    }
    if let (Some(word), [last]) = (target.get_mut(pairs.len()), remainder) {
        *word = gather(*last);
    }
}

/// Moves the low 32 bits of `word` to the even bit positions.
#[inline(always)]
pub(super) fn spread_to_even_bits(word: u64) -> u64 {
    (0..5).rev().fold(word & GROUP_MASKS[5], |bits, n| (bits | bits << (1 << n)) & GROUP_MASKS[n])
}
