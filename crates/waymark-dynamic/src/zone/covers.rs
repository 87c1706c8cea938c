//! The shares of a zone's tiles in, the closed pieces that are only covers out.
//!
//! A closed piece that holds a whole piece of another geometry is not solid, as a sky box is not. The two
//! then have a tile in common, so each tile lists the covers that it can tell, and an edit costs only
//! its own tiles and those of a piece that starts or ceases to be a cover.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark::{Extremes, Shell};
use once_cell::race::OnceBox;

use super::instance::{Instance, Share};
use crate::Vec3;
use crate::geometry::Identity;
use crate::mesh::Place;
use crate::shared_map::SharedMap;

/// A geometry, and the number of one of its pieces.
type Cover = (Identity, usize);

#[derive(Clone, Debug, Default)]
pub(super) struct Covers {
    by_tile: SharedMap<Place, Arc<[Cover]>>,
    /// For each piece of a geometry that is a cover, how many tiles list it.
    by_geometry: SharedMap<Identity, Arc<BTreeMap<usize, usize>>>,
}

/// The shells of an instance's solid pieces, each made when it is first needed.
#[derive(Debug, Default)]
pub(super) struct Shells(BTreeMap<usize, OnceBox<Shell>>);

impl Shells {
    pub(super) fn of(pieces: impl Iterator<Item = usize>) -> Self {
        Self(pieces.map(|piece| (piece, OnceBox::new())).collect())
    }
}

impl Covers {
    /// Looks at these tiles anew, and returns the geometries whose covers have changed.
    pub(super) fn update(&mut self, tiles: &BTreeMap<Place, Vec<Share>>) -> Vec<Identity> {
        let mut counts = BTreeMap::<Identity, BTreeMap<usize, usize>>::new();
        for (&place, shares) in tiles {
            let (old, new) =
                (self.by_tile.get(place).cloned().unwrap_or_default(), covers_among(shares));
            for (covers, step) in [(&*old, -1), (&*new, 1)] {
                for &(identity, piece) in covers {
                    let counts =
                        counts.entry(identity).or_insert_with(|| (*self.of(identity)).clone());
                    let count = counts.entry(piece).or_default();
                    *count = count.saturating_add_signed(step);
                }
            }
            if *old != *new {
                self.by_tile.set(place, (!new.is_empty()).then(|| new.into()));
            }
        }
        let mut changed = Vec::new();
        for (identity, mut counts) in counts {
            counts.retain(|_, count| *count > 0);
            changed.extend(counts.keys().ne(self.of(identity).keys()).then_some(identity));
            self.by_geometry.set(identity, (!counts.is_empty()).then(|| Arc::new(counts)));
        }
        changed
    }

    /// The same share, told which of its pieces are covers.
    pub(super) fn marked(&self, share: &Share) -> Share {
        let Instance { geometry, shells, .. } = &*share.instance;
        let covers = (!shells.0.is_empty()).then(|| self.by_geometry.get(geometry.identity()));
        Share { covers: covers.flatten().cloned(), ..share.clone() }
    }

    fn of(&self, identity: Identity) -> Arc<BTreeMap<usize, usize>> {
        self.by_geometry.get(identity).cloned().unwrap_or_default()
    }
}

/// A piece that some share has triangles of.
struct Guest<'a> {
    instance: &'a Arc<Instance>,
    extremes: Extremes,
    bounds: (Vec3, Vec3),
}

fn covers_among(shares: &[Share]) -> Vec<Cover> {
    let hosts = shares.iter().filter(|share| !share.instance.shells.0.is_empty());
    if shares.len() < 2 || hosts.clone().next().is_none() {
        return Vec::new();
    }
    let (guests, mut covers) = (guests_from_west(shares), Vec::new());
    for host in hosts {
        let Instance { geometry, shells, .. } = &*host.instance;
        for piece in pieces_of(host) {
            let Some((shell, (min, max))) = shells.0.get(&piece).zip(geometry.solid_bounds(piece))
            else {
                continue;
            };
            let is_held = |guest: &Guest| {
                guest.bounds.0.cmpge(min).all()
                    && guest.bounds.1.cmple(max).all()
                    && !Arc::ptr_eq(guest.instance, &host.instance)
                    && shell.get_or_init(|| Box::new(geometry.shell(piece))).holds(&guest.extremes)
            };
            let first = guests.partition_point(|guest| guest.bounds.0.x < min.x);
            if guests[first..].iter().take_while(|guest| guest.bounds.0.x <= max.x).any(is_held) {
                covers.push((geometry.identity(), piece));
            }
        }
    }
    covers
}

fn guests_from_west(shares: &[Share]) -> Vec<Guest<'_>> {
    let mut guests = Vec::new();
    for share in shares {
        let extremes = pieces_of(share).into_iter().map(share.instance.geometry.extremes());
        guests.extend(extremes.map(|extremes| Guest {
            instance: &share.instance,
            bounds: extremes.bounds(),
            extremes,
        }));
    }
    guests.sort_unstable_by(|a, b| a.bounds.0.x.total_cmp(&b.bounds.0.x));
    guests
}

fn pieces_of(share: &Share) -> BTreeSet<usize> {
    let piece_of = |&triangle: &u32| share.instance.geometry.piece_of(triangle);
    let mut pieces: Vec<_> = share.triangles.iter().filter_map(piece_of).collect();
    pieces.dedup();
    pieces.into_iter().collect()
}
