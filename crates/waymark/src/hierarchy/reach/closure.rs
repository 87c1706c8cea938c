//! Which open components lead to which.
//!
//! The one-way edges between them go in. Islands are the strongly connected parts of that graph, by
//! Kosaraju's algorithm, and each island that an edge touches gets a row of bits for those that it
//! leads to.

use alloc::vec;
use alloc::vec::Vec;

use super::labels::Label;

/// The rows take the square of this in bits, which is 128 MB. More islands go without rows.
const MOST_ROWS: usize = 1 << 15;

pub(super) struct Closure {
    /// By the number of a label: its island, if an edge touches it.
    islands: Vec<Option<u32>>,
    /// By island: its lowest label.
    firsts: Vec<Label>,
    /// All other labels of islands, in order.
    merged: Vec<Label>,
    rows: Option<Vec<u64>>,
}

/// The source and the target of each edge, sorted.
struct Edges(Vec<[usize; 2]>);

impl Edges {
    fn new(edges: impl Iterator<Item = [usize; 2]>) -> Self {
        let mut edges: Vec<_> = edges.collect();
        edges.sort_unstable();
        edges.dedup();
        Self(edges)
    }

    fn targets(&self, source: usize) -> impl Iterator<Item = usize> {
        let rest = self.0[self.0.partition_point(|edge| edge[0] < source)..].iter();
        rest.take_while(move |edge| edge[0] == source).map(|edge| edge[1])
    }
}

impl Closure {
    pub(super) fn new(edges: Vec<[Label; 2]>) -> Self {
        let mut labels = edges.concat();
        labels.sort_unstable();
        labels.dedup();
        let len = labels.last().map_or(0, |last| last.number() as usize + 1);
        let numbered = edges.iter().map(|edge| edge.map(|label| label.number() as usize));
        let forward = Edges::new(numbered.clone());
        let backward = Edges::new(numbered.clone().map(|[from, to]| [to, from]));
        let (islands, count) = strong_components(&forward, &backward, len);

        let (mut firsts, mut merged) = (vec![Label::NONE; count], Vec::new());
        let island_of = |number: usize| islands[number].unwrap_or(0) as usize;
        for label in labels {
            match &mut firsts[island_of(label.number() as usize)] {
                first @ &mut Label::NONE => *first = label,
                _ => merged.push(label),
            }
        }
        let between = Edges::new(numbered.map(|edge| edge.map(island_of)));
        let rows = (count <= MOST_ROWS).then(|| rows_of(&between, count));
        Self { islands, firsts, merged, rows }
    }

    #[inline]
    fn island_of(&self, label: Label) -> Option<usize> {
        Some((*self.islands.get(label.number() as usize)?)? as usize)
    }

    /// Whether one open component leads to another; `None` if there are no rows to say.
    #[inline]
    pub(super) fn leads(&self, from: Label, to: Label) -> Option<bool> {
        let Some((row, column)) = self.island_of(from).zip(self.island_of(to)) else {
            return Some(false);
        };
        let word = row * self.firsts.len().div_ceil(64) + column / 64;
        Some(row == column || self.rows.as_ref()?[word] >> (column % 64) & 1 == 1)
    }

    pub(super) fn first_of_island(&self, label: Label) -> Label {
        self.island_of(label).map_or(label, |island| self.firsts[island])
    }

    /// How many components are not the first of their island.
    pub(super) fn merged_count(&self) -> usize {
        self.merged.len()
    }

    /// How many of those come before `label`.
    pub(super) fn merged_below(&self, label: Label) -> usize {
        self.merged.partition_point(|&other| other < label)
    }
}

fn rows_of(between: &Edges, islands: usize) -> Vec<u64> {
    let len = islands.div_ceil(64);
    let mut bits = vec![0; islands * len];
    // Edges lead to higher numbers, so going backwards finds each target's row complete.
    for &[from, to] in between.0.iter().rev() {
        (0..len).for_each(|word| bits[from * len + word] |= bits[to * len + word]);
        bits[from * len + to / 64] |= 1 << (to % 64);
    }
    bits
}

/// The island of each of `len` nodes, numbered so that edges lead upwards, and the count.
fn strong_components(forward: &Edges, backward: &Edges, len: usize) -> (Vec<Option<u32>>, usize) {
    let (mut islands, mut count, mut stack) = (vec![None; len], 0, Vec::new());
    for first in finishing_order(forward, len).into_iter().rev() {
        if islands[first].is_some() {
            continue;
        }
        stack.push(first);
        while let Some(node) = stack.pop() {
            if islands[node].is_none() {
                islands[node] = Some(count);
                stack.extend(backward.targets(node));
            }
        }
        count += 1;
    }
    (islands, count as usize)
}

/// The nodes that have an edge, in the order in which a depth-first search leaves them.
fn finishing_order(edges: &Edges, len: usize) -> Vec<usize> {
    let (mut seen, mut order, mut stack) = (vec![false; len], Vec::new(), Vec::new());
    let mut is_new = |node: usize| !core::mem::replace(&mut seen[node], true);
    for &[first, _] in &edges.0 {
        stack.extend(is_new(first).then(|| (first, edges.targets(first))));
        while let Some((node, targets)) = stack.last_mut() {
            match targets.find(|&next| is_new(next)) {
                Some(next) => stack.push((next, edges.targets(next))),
                None => {
                    order.push(*node);
                    stack.pop();
                }
            }
        }
    }
    order
}
