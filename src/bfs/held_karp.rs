//! The Held-Karp dynamic program: the cheapest order in which to visit a set of items.
//!
//! Let `rest(item, set)` be the least cost from `item` through all of `set` to the goal. Sets are bit
//! masks, and are computed in increasing order, in blocks: the 16 sets that differ only in their
//! four low items are the lanes of one vector. A block of `rest(item, ...)` is read exactly once, a
//! fixed number of blocks later, so each item needs only a ring buffer, and all fit in the cache.

use std::collections::HashMap;
use std::ops::Add;

use fearless_simd::{Level, dispatch};

use super::error::MAX_ITEMS;
use crate::maze::set_bit_indices;

/// The ring buffers lose the information to reconstruct the order. So one run saves enough for this
/// many leading items, and the next run, which is 2^4 times as fast, orders the others.
const ITEMS_PER_RUN: usize = 4;
const LOW_ITEM_COUNT: usize = 4;
const LANE_COUNT: usize = 1 << LOW_ITEM_COUNT;
/// The offset between ring buffers that keeps them in different cache sets.
const RING_PADDING: usize = 2;

/// `rest(item, set)` for one item and one block of sets.
type Block<T> = [T; LANE_COUNT];

/// The costs of the legs of a route, by item index.
pub(super) struct LegCosts<T> {
    pub(super) from_start: Vec<T>,
    /// `between[from][to]`.
    pub(super) between: Vec<Vec<T>>,
    pub(super) to_goal: Vec<T>,
}

impl<T: Copy> LegCosts<T> {
    pub(super) fn iter(&self) -> impl Iterator<Item = T> {
        self.from_start.iter().chain(self.between.iter().flatten()).chain(&self.to_goal).copied()
    }

    pub(super) fn map<U>(&self, convert: impl Fn(T) -> U) -> LegCosts<U> {
        let convert_all = |costs: &Vec<T>| costs.iter().copied().map(&convert).collect();
        LegCosts {
            from_start: convert_all(&self.from_start),
            between: self.between.iter().map(convert_all).collect(),
            to_goal: convert_all(&self.to_goal),
        }
    }
}

/// Returns the item indices in a cheapest order: of several, the lexicographically first.
pub(super) fn find_best_order<T>(costs: &LegCosts<T>) -> Vec<usize>
where
    T: Copy + Default + Ord + Add<Output = T>,
{
    let mut remaining: Vec<usize> = (0..costs.from_start.len()).collect();
    let (mut order, mut next_leg_costs) = (Vec::new(), &costs.from_start);
    while !remaining.is_empty() {
        let rest_costs = dispatch!(Level::new(), _ => compute_rest_costs(costs, &remaining));
        let mut unvisited = (1_u64 << remaining.len()) - 1;
        for _ in 0..ITEMS_PER_RUN {
            let get_total = |&bit: &usize| {
                let set = unvisited ^ 1 << bit;
                next_leg_costs[remaining[bit]]
                    + rest_costs[&(set >> LOW_ITEM_COUNT)][bit][set as usize % LANE_COUNT]
            };
            let Some(best_bit) = set_bit_indices(unvisited).min_by_key(get_total) else { break };
            order.push(remaining[best_bit]);
            next_leg_costs = &costs.between[remaining[best_bit]];
            unvisited ^= 1 << best_bit;
        }
        remaining = set_bit_indices(unvisited).map(|bit| remaining[bit]).collect();
    }
    order
}

/// Returns `rest(item, set)` by the high items of the set and then by item, for the sets that lack at
/// most [`ITEMS_PER_RUN`] high items. Items and bits are indices into `items`.
#[inline(always)]
fn compute_rest_costs<T>(
    costs: &LegCosts<T>,
    items: &[usize],
) -> HashMap<u64, [Block<T>; MAX_ITEMS]>
where
    T: Copy + Default + Ord + Add<Output = T>,
{
    let max_cost = costs.iter().max().unwrap_or_default();
    let infinity = items.iter().fold(max_cost, |sum, _| sum + max_cost);
    let mut between = [[T::default(); MAX_ITEMS]; MAX_ITEMS];
    for (row, &from) in between.iter_mut().zip(items) {
        row.iter_mut().zip(items).for_each(|(cost, &to)| *cost = costs.between[from][to]);
    }

    let all_items = (1_u64 << items.len()) - 1;
    let (all_high_items, low_item_count) =
        (all_items >> LOW_ITEM_COUNT, items.len().min(LOW_ITEM_COUNT));
    let mut rings =
        vec![[infinity; LANE_COUNT]; all_high_items as usize + 1 + RING_PADDING * items.len()];
    let get_slot = |high_item: usize, high_set: u64| {
        (high_set as usize & ((1 << high_item) - 1) | 1 << high_item) + RING_PADDING * high_item
    };
    let (mut rest, mut successors) = ([[infinity; LANE_COUNT]; MAX_ITEMS], Vec::new());
    let mut saved_blocks = HashMap::new();
    for high_set in 0..=all_high_items {
        successors.clear();
        for high_item in set_bit_indices(high_set) {
            successors.push((high_item + LOW_ITEM_COUNT, rings[get_slot(high_item, high_set)]));
        }
        let get_initial_block = |item: usize| {
            let mut block = [infinity; LANE_COUNT];
            block[0] = if high_set == 0 { costs.to_goal[items[item]] } else { infinity };
            block
        };

        // The low items depend on each other within the block, through at most three more of them.
        for item in 0..low_item_count {
            rest[item] = minimize_block(get_initial_block(item), &between[item], &successors);
        }
        for _ in 1..LOW_ITEM_COUNT {
            let low_successors = list_low_successors(&rest, infinity);
            for item in 0..low_item_count {
                rest[item] =
                    minimize_block(rest[item], &between[item], &low_successors[..low_item_count]);
            }
        }
        successors.extend_from_slice(&list_low_successors(&rest, infinity));

        for high_item in set_bit_indices(all_high_items ^ high_set) {
            let item = high_item + LOW_ITEM_COUNT;
            rest[item] = minimize_block(get_initial_block(item), &between[item], &successors);
            rings[get_slot(high_item, high_set)] = rest[item];
        }
        if (all_high_items ^ high_set).count_ones() as usize <= ITEMS_PER_RUN {
            saved_blocks.insert(high_set, rest);
        }
    }
    saved_blocks
}

/// Returns each low item with the cost from it through the rest of each set, in the lanes of the
/// sets that contain it.
#[inline(always)]
fn list_low_successors<T: Copy>(
    rest: &[Block<T>],
    infinity: T,
) -> [(usize, Block<T>); LOW_ITEM_COUNT] {
    let mut successors = [(0, [infinity; LANE_COUNT]); LOW_ITEM_COUNT];
    for (item, (index, block)) in successors.iter_mut().enumerate() {
        *index = item;
        for (lane, cost) in block.iter_mut().enumerate() {
            *cost = if lane >> item & 1 == 1 { rest[item][lane ^ 1 << item] } else { infinity };
        }
    }
    successors
}

/// Lowers each lane of `block` to the least cost of a leg to one of `successors` plus its rest.
#[inline(always)]
fn minimize_block<T>(
    mut block: Block<T>,
    leg_costs: &[T; MAX_ITEMS],
    successors: &[(usize, Block<T>)],
) -> Block<T>
where
    T: Copy + Ord + Add<Output = T>,
{
    for (next, rest_costs) in successors {
        let leg_cost = leg_costs[*next];
        for (cost, &rest_cost) in block.iter_mut().zip(rest_costs) {
            *cost = (*cost).min(leg_cost + rest_cost);
        }
    }
    block
}
