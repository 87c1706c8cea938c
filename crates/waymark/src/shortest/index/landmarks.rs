//! The table of distances, and how its landmarks are chosen and measured.
//!
//! A landmark helps a path that points at it, so landmarks belong on the rim of the map. Each new one is the
//! corner with the greatest product of distances to the earlier ones. Such Leja points spread evenly along
//! the rim of a shape, and in a maze they find the far ends of its passages.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::visibility::{Arc, VisibilityGraph};
use crate::prefetch::prefetch;
use crate::ranked::Ranked;

pub(in crate::shortest) const COLUMNS: usize = 32;

/// A corner's distance from each landmark in whole units, to within one. The highest stands for any longer.
pub(in crate::shortest) type Row = [u16; COLUMNS];

/// A row in a cache line of its own.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct StoredRow(pub Row);

#[derive(Default)]
pub(in crate::shortest) struct Landmarks {
    /// By corner: its distances from the landmarks. It is empty if the mesh is too open for an index.
    pub(super) from: Vec<StoredRow>,
    /// Its distances to them. It is empty if they are the same, as they are without one-way connections.
    pub(super) to: Vec<StoredRow>,
    pub unit: f32,
}

impl Landmarks {
    pub(super) fn new(corners: usize, is_directed: bool) -> Self {
        let table = |rows: usize| vec![StoredRow([u16::MAX; COLUMNS]); rows];
        Self { from: table(corners), to: table(if is_directed { corners } else { 0 }), unit: 1.0 }
    }

    /// A corner's distances from the landmarks, and to them.
    #[inline(always)]
    pub(super) fn rows(&self, corner: u32) -> Option<[&Row; 2]> {
        let from = self.from.get(corner as usize)?;
        Some([&from.0, &self.to.get(corner as usize).unwrap_or(from).0])
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, corner: u32) {
        prefetch(self.from.get(corner as usize));
        prefetch(self.to.get(corner as usize));
    }

    pub(super) fn store(&mut self, column: usize, measurement: &Measurement) {
        let table = if measurement.is_reversed { &mut self.to } else { &mut self.from };
        for (row, &distance) in table.iter_mut().zip(&measurement.distances) {
            row.0[column] = (distance / self.unit) as u16;
        }
    }

    /// Lets the ways between the landmarks and one corner go on to another.
    pub(super) fn extend(&mut self, corner: usize, arc: Arc) {
        // Rounding up keeps a chain of these from falling further and further below the truth.
        let units = ((arc.length / self.unit) as u16).saturating_add(1);
        for table in [&mut self.from, &mut self.to] {
            let Some(&StoredRow(known)) = table.get(corner) else { continue };
            for (distance, known) in table[arc.to() as usize].0.iter_mut().zip(known) {
                *distance = known.saturating_add(units).min(*distance);
            }
        }
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&*self.from) + size_of_val(&*self.to)
    }
}

/// Dijkstra's search from one landmark in each part of the mesh, which can be done a little at a time.
#[derive(Default)]
pub(super) struct Measurement {
    pub distances: Vec<f32>,
    open: BinaryHeap<Reverse<Ranked>>,
    pub is_reversed: bool,
}

impl Measurement {
    /// `seeds` are the arcs of the landmarks, in all directions.
    pub(super) fn begin(&mut self, rows: usize, seeds: &[Arc], is_reversed: bool) {
        self.distances.clear();
        self.distances.resize(rows, f32::INFINITY);
        self.is_reversed = is_reversed;
        seeds.iter().for_each(|&arc| self.relax(0.0, arc));
    }

    pub(super) fn is_complete(&self) -> bool {
        self.open.is_empty()
    }

    /// Settles up to `budget` corners, and returns how many it did.
    pub(super) fn advance(&mut self, graph: &VisibilityGraph, budget: usize) -> usize {
        let mut settled = 0;
        while settled < budget
            && let Some(Reverse(entry)) = self.open.pop()
        {
            let (distance, row) = (entry.rank(), entry.number() as usize);
            if distance > self.distances[row] {
                continue;
            }
            settled += 1;
            graph.for_each_arc(row as u32, self.is_reversed, |arc| self.relax(distance, arc));
        }
        settled
    }

    #[inline(always)]
    fn relax(&mut self, from: f32, arc: Arc) {
        let (distance, known) = (from + arc.length, &mut self.distances[arc.to() as usize]);
        if distance < *known {
            *known = distance;
            self.open.push(Reverse(Ranked::new(distance, arc.to())));
        }
    }
}

/// The choice of landmarks.
#[derive(Default)]
pub(super) struct LejaPoints {
    /// For each corner, the part whose landmark it may be.
    parts: Vec<u32>,
    part_count: usize,
    products: Vec<f64>,
}

impl LejaPoints {
    pub(super) fn new((parts, part_count): (Vec<u32>, usize)) -> Self {
        Self { products: vec![1.0; parts.len()], parts, part_count }
    }

    /// The row of each part's next landmark.
    pub(super) fn next(&self) -> impl Iterator<Item = usize> + use<> {
        let mut best = vec![None; self.part_count];
        for (row, (&part, &product)) in self.parts.iter().zip(&self.products).enumerate() {
            if let Some(best) = best.get_mut(part as usize)
                && best.is_none_or(|other: usize| product > self.products[other])
            {
                *best = Some(row);
            }
        }
        best.into_iter().flatten()
    }

    /// Takes in the distances from the last landmarks. Dividing by `extent` keeps the products finite.
    pub(super) fn add(&mut self, distances: &[f32], extent: f32) {
        for (product, &distance) in self.products.iter_mut().zip(distances) {
            *product *= if distance.is_finite() { f64::from(distance / extent) } else { 0.0 };
        }
    }
}
