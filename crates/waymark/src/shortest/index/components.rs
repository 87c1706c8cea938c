//! Which corners may become landmarks.
//!
//! Each part of the mesh that is cut off from the rest needs landmarks of its own, and all parts share the
//! columns of the table. Within a part, they lie on its largest piece in which every way can also be
//! walked back, since a landmark on a roof that can only be left says nothing about the streets.

use alloc::vec;
use alloc::vec::Vec;

use super::visibility::Corner;
use crate::shortest::graph::{LazyGraph, NONE};
use crate::union_find::UnionFind;

/// A search among fewer corners than this is short anyway.
const LEAST_CORNERS: u32 = 16;

/// For each corner, the number of the part whose landmark it may be, or `NONE`; and how many parts there are.
pub(super) fn candidates(mut graph: LazyGraph<'_>, corners: &[Corner]) -> (Vec<u32>, usize) {
    let count = graph.polygons.len();
    let mut sets = UnionFind::new(count);
    for (polygon, index) in graph.polygons.iter().zip(0..) {
        graph.portals_of(polygon).for_each(|(_, portal)| sets.join(index, portal.behind));
    }
    let mut sets_of_corners = |with_one_way: bool| {
        for index in 0..count {
            for end in graph.polygons[index].link_ends() {
                let end = graph.link_ends[end];
                let is_joining = with_one_way || (end.is_entrance && end.is_exit);
                if let Some(far) = graph.polygon_of(end.far_polygon).filter(|_| is_joining) {
                    sets.join(index as u32, far);
                }
            }
        }
        Vec::from_iter(corners.iter().map(|corner| sets.root(corner.polygon) as usize))
    };
    let (pieces, parts) = (sets_of_corners(false), sets_of_corners(true));

    let (mut sizes, mut largest) = (vec![0; count], vec![None; count]);
    pieces.iter().for_each(|&piece| sizes[piece] += 1);
    for (&piece, &part) in pieces.iter().zip(&parts) {
        if sizes[piece] > largest[part].map_or(LEAST_CORNERS - 1, |other: usize| sizes[other]) {
            largest[part] = Some(piece);
        }
    }
    let (mut numbers, mut part_count) = (vec![NONE; count], 0);
    for piece in largest.into_iter().flatten() {
        numbers[piece] = part_count as u32;
        part_count += 1;
    }
    (pieces.iter().map(|&piece| numbers[piece]).collect(), part_count)
}
