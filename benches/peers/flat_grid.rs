//! The grid that the peers search, and the searches that an expert would write for it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use grid_pathfinding::PathingGrid;
use grid_search_cardinal::point_to_point::{Context, expand};
use grid_search_cardinal::{CanEnter, ICoord, Path, UCoord};
use grid_util::{Point, grid::ValueGrid};
use maze_bfs::{Cell, Corners, Grid};

/// Move costs whose ratio is close enough to √2 for paths of these lengths.
const STRAIGHT_COST: u64 = 470_832;
const DIAGONAL_COST: u64 = 665_857;

/// One byte for each cell, inside a border of walls. Each search returns a number of moves.
pub(crate) struct FlatGrid {
    is_open: Vec<bool>,
    width: usize,
}

/// The indices of a start and a goal.
pub(crate) type Endpoints = [usize; 2];

impl CanEnter for FlatGrid {
    fn can_enter(&self, position: ICoord) -> bool {
        self.is_open[position.y as usize * self.width + position.x as usize]
    }
}

impl FlatGrid {
    pub(crate) fn new(grid: &Grid) -> Self {
        let (width, height) = (grid.cols() + 2, grid.rows() + 2);
        let to_cell = |index: usize| {
            Cell::new((index / width).wrapping_sub(1), (index % width).wrapping_sub(1))
        };
        Self {
            is_open: (0..width * height).map(|index| grid.is_open(to_cell(index))).collect(),
            width,
        }
    }

    pub(crate) fn to_endpoints(&self, cells: [Cell; 2]) -> Endpoints {
        cells.map(|cell| (cell.row + 1) * self.width + cell.col + 1)
    }

    fn get_neighbors(&self, index: usize) -> [usize; 4] {
        [index + 1, index - 1, index - self.width, index + self.width]
    }

    fn get_position(&self, index: usize) -> (i32, i32) {
        ((index % self.width) as i32, (index / self.width) as i32)
    }

    pub(crate) fn run_array_bfs(&self, [start, goal]: Endpoints) -> Option<usize> {
        // 0 for a wall, 1 for an unvisited cell, and else 2 plus the move to the predecessor.
        let mut states: Vec<u8> = self.is_open.iter().map(|&is_open| u8::from(is_open)).collect();
        let mut queue = VecDeque::from([start as u32]);
        states[start] = 0;
        while states[goal] == 1 {
            for (direction, neighbor) in
                self.get_neighbors(queue.pop_front()? as usize).into_iter().enumerate()
            {
                if states[neighbor] == 1 {
                    states[neighbor] = 2 + (direction as u8 ^ 1);
                    queue.push_back(neighbor as u32);
                }
            }
        }
        let get_predecessor = |&index: &usize| {
            (index != start).then(|| self.get_neighbors(index)[usize::from(states[index] - 2)])
        };
        Some(std::iter::successors(Some(goal), get_predecessor).count() - 1)
    }

    pub(crate) fn run_pathfinding_bfs(&self, [start, goal]: Endpoints) -> Option<usize> {
        let get_successors = |&index: &usize| {
            self.get_neighbors(index).into_iter().filter(|&neighbor| self.is_open[neighbor])
        };
        pathfinding::prelude::bfs(&start, get_successors, |&index| index == goal)
            .map(|path| path.len() - 1)
    }

    /// The tables of `grid_search_cardinal`, which a game would keep between searches.
    pub(crate) fn create_cardinal_context(&self) -> Context {
        Context::new(UCoord::new(self.width as u32, (self.is_open.len() / self.width) as u32))
    }

    pub(crate) fn run_cardinal_jps(
        &self,
        context: &mut Context,
        endpoints: Endpoints,
    ) -> Option<usize> {
        let [start, goal] =
            endpoints.map(|index| self.get_position(index)).map(|(x, y)| ICoord::new(x, y));
        let mut path = Path::default();
        context.point_to_point_search_path(expand::JumpPoint, self, start, goal, &mut path).ok()?;
        Some(path.len())
    }

    /// `corners` is `Clear` or `Always`.
    fn get_octile_successors(
        &self,
        index: usize,
        corners: Corners,
    ) -> impl Iterator<Item = (usize, u64)> {
        let [right, left, up, down] = self.get_neighbors(index);
        let diagonals = [(right, down), (left, up), (right, up), (left, down)]
            .into_iter()
            .filter(move |&(first, second)| {
                corners == Corners::Always || self.is_open[first] && self.is_open[second]
            })
            .map(move |(first, second)| (first + second - index, DIAGONAL_COST));
        let straight =
            self.get_neighbors(index).into_iter().map(|neighbor| (neighbor, STRAIGHT_COST));
        straight.chain(diagonals).filter(|&(neighbor, _)| self.is_open[neighbor])
    }

    fn get_octile_distance(&self, from: usize, to: usize) -> u64 {
        let dy = (from / self.width).abs_diff(to / self.width) as u64;
        let dx = (from % self.width).abs_diff(to % self.width) as u64;
        dy.min(dx) * DIAGONAL_COST + dy.abs_diff(dx) * STRAIGHT_COST
    }

    pub(crate) fn run_array_a_star(
        &self,
        [start, goal]: Endpoints,
        corners: Corners,
    ) -> Option<usize> {
        // Each cost is stored plus 1, so that 0 means unreached.
        let (mut costs, mut parents) =
            (vec![0; self.is_open.len()], vec![0_u32; self.is_open.len()]);
        let mut heap = BinaryHeap::from([(Reverse(0), 1, start as u32)]);
        costs[start] = 1;
        while let (_, cost, index) = heap.pop()?
            && index as usize != goal
        {
            if cost != costs[index as usize] {
                continue;
            }
            for (neighbor, move_cost) in self.get_octile_successors(index as usize, corners) {
                let next_cost = cost + move_cost;
                if costs[neighbor] == 0 || next_cost < costs[neighbor] {
                    (costs[neighbor], parents[neighbor]) = (next_cost, index);
                    let estimate = next_cost + self.get_octile_distance(neighbor, goal);
                    heap.push((Reverse(estimate), next_cost, neighbor as u32));
                }
            }
        }
        let get_parent = |&index: &usize| (index != start).then(|| parents[index] as usize);
        Some(std::iter::successors(Some(goal), get_parent).count() - 1)
    }

    pub(crate) fn run_pathfinding_a_star(
        &self,
        [start, goal]: Endpoints,
        corners: Corners,
    ) -> Option<usize> {
        let (path, _) = pathfinding::prelude::astar(
            &start,
            |&index| self.get_octile_successors(index, corners),
            |&index| self.get_octile_distance(index, goal),
            |&index| index == goal,
        )?;
        Some(path.len() - 1)
    }

    /// The grid of `grid_pathfinding`, with its connected components labeled.
    pub(crate) fn create_pathing_grid(&self) -> PathingGrid {
        let mut grid = PathingGrid::new(self.width, self.is_open.len() / self.width, false);
        for index in (0..self.is_open.len()).filter(|&index| !self.is_open[index]) {
            let (x, y) = self.get_position(index);
            grid.set_point(Point::new(x, y), true);
        }
        grid.generate_components();
        grid
    }

    /// Returns only whether there is a path. Its diagonal move costs 99/70, so its length may differ.
    pub(crate) fn run_diagonal_jps(&self, grid: &PathingGrid, endpoints: Endpoints) -> bool {
        let [start, goal] =
            endpoints.map(|index| self.get_position(index)).map(|(x, y)| Point::new(x, y));
        grid.get_path_single_goal(start, goal, false).is_some()
    }
}
