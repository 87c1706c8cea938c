//! A mesh in, its border out: in stretches, and those joined into chains that are nearly straight.
//!
//! A chain runs on over polygons and tiles, so a ledge is judged as a whole wherever the tiles fall.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::bits;
use super::limits::Limits;
use super::loose_grid::touch;
use crate::bounds::Bounds;
use crate::nav_mesh::World;
use crate::tile::SEAM_TOLERANCE;
use crate::{MeshTile, Poly, PolyRef, Vec3, plan};

/// Chains end at the sides of blocks of this many tiles, which bounds the work after an edit.
const BLOCK_TILES: i32 = 32;

/// The cosine of the sharpest turn within a chain: 20 degrees.
const LEAST_ALIGNMENT: f32 = 0.94;

/// A part of a polygon's edge that leads nowhere. The walls that obstacles make do not count.
#[derive(Clone, Copy)]
pub(super) struct Stretch<'a> {
    pub start: Vec3,
    pub end: Vec3,
    pub poly: Poly<'a>,
}

pub(super) type StretchKey = [[u32; 3]; 2];

/// Stretches that follow each other with hardly a turn.
pub(super) struct Chain<'a> {
    pub stretches: Vec<Stretch<'a>>,
    /// Where the border goes after the last.
    pub after: Option<Stretch<'a>>,
}

impl Chain<'_> {
    pub(super) fn key(&self) -> StretchKey {
        self.stretches[0].key()
    }
}

impl Stretch<'_> {
    pub(super) fn key(&self) -> StretchKey {
        [self.start, self.end].map(bits)
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of([self.start, self.end])
    }

    /// The horizontal unit normal that points out of the mesh.
    pub(super) fn outward(&self) -> Vec3 {
        -plan::inward_normal(self.start, self.end)
    }

    /// Whether the ground has a corner where this ends and `next` starts. If not, it has a notch.
    pub(super) fn makes_a_corner_with(&self, next: &Self) -> bool {
        plan::dot(next.end - next.start, self.outward()) < 0.0
    }

    fn block(&self) -> Option<[i32; 2]> {
        // No side of a block is at the origin, where many small levels lie.
        let block = |cell: i32| cell.saturating_add(BLOCK_TILES / 4).div_euclid(BLOCK_TILES);
        self.poly.tile().map(|tile| tile.header().cell().map(block))
    }
}

/// Visits the stretches of one edge of a polygon.
pub(super) fn stretches_of<'a>(
    world: &'a World,
    poly: Poly<'a>,
    edge: usize,
    limits: &Limits,
    mut visit: impl FnMut(Stretch<'a>),
) {
    let link = poly.links().iter().find(|link| link.edge() == Some(edge));
    if link.is_some_and(|link| !link.crosses_border) || poly.blocked_by(edge).is_some() {
        return;
    }
    if link.is_none() {
        let (start, end) = poly.outline().edge(edge);
        if plan::distance_squared(start, end) > 0.0 {
            visit(Stretch { start, end, poly });
        }
        return;
    }
    world.closed_parts(
        poly,
        edge,
        |_| true,
        |[start, end]| {
            // Two tiles place a border a little differently, which leaves a jog where it crosses their seam.
            if plan::distance(start, end) > limits.waviness {
                visit(Stretch { start, end, poly });
            }
        },
    );
}

/// The point of a polygon that is nearest to one on its rim or inside, to within rounding. A point just
/// inside is asked for, since the height of one on the rim takes many times as long to find.
pub(super) fn surface_near(poly: Poly<'_>, point: Vec3) -> Vec3 {
    let outline = poly.outline();
    let [bottom, top] = outline.heights;
    if top - bottom <= plan::slack(point) {
        return outline.clamp(point).with_y(top);
    }
    let on_it = outline.clamp(point);
    on_it.with_y(poly.on_surface(plan::lerp(on_it, poly.center(), 1.0 / 512.0)).y)
}

/// Follows the border. It lists each polygon's stretches at most once.
pub(super) struct BorderTracer<'a> {
    world: &'a World,
    limits: &'a Limits,
    by_tile: BTreeMap<PolyRef, Vec<Stretch<'a>>>,
}

impl<'a> BorderTracer<'a> {
    pub(super) fn new(world: &'a World, limits: &'a Limits) -> Self {
        Self { world, limits, by_tile: BTreeMap::new() }
    }

    /// Each chain that has a stretch in one of the areas, once.
    pub(super) fn chains_in(&mut self, areas: impl Iterator<Item = Bounds>) -> Vec<Chain<'a>> {
        let mut seeds = BTreeMap::new();
        for area in areas {
            self.stretches_around(&area, |stretch| {
                if touch(&stretch.bounds(), &area) {
                    seeds.insert(stretch.key(), *stretch);
                }
            });
        }
        let mut chains = Vec::new();
        while let Some((_, seed)) = seeds.pop_first() {
            let chain = self.chain_through(seed);
            chain.stretches.iter().for_each(|stretch| _ = seeds.remove(&stretch.key()));
            chains.push(chain);
        }
        chains
    }

    /// Visits those of the tiles that can have any in `area`.
    fn stretches_around(&mut self, area: &Bounds, mut visit: impl FnMut(&Stretch<'a>)) {
        let Self { world, limits, .. } = *self;
        let _ = world.tiles_within::<()>(area, |tile| {
            let listed = self.by_tile.entry(tile.reference.poly(0));
            let stretches = listed.or_insert_with(|| stretches_of_tile(world, tile, limits));
            stretches.iter().for_each(&mut visit);
            ControlFlow::Continue(())
        });
    }

    fn chain_through(&mut self, seed: Stretch<'a>) -> Chain<'a> {
        let mut stretches = vec![seed];
        let before = self.follow(&mut stretches, Way::Back);
        stretches.reverse();
        if stretches.len() > 1
            && before.is_some_and(|before| {
                before.key() == seed.key() && self.is_straight_on(stretches[0], before, Way::Back)
            })
        {
            // A ring has no first stretch, so it starts at its least.
            let least = (0..stretches.len()).min_by_key(|&at| stretches[at].key());
            stretches.rotate_left(least.unwrap_or(0));
            return Chain { after: stretches.first().copied(), stretches };
        }
        let after = self.follow(&mut stretches, Way::Forward);
        Chain { stretches, after }
    }

    /// Adds stretches for as long as the border goes straight on, and returns the one after those.
    fn follow(&mut self, stretches: &mut Vec<Stretch<'a>>, way: Way) -> Option<Stretch<'a>> {
        loop {
            let last = *stretches.last()?;
            let next = self.neighbor(last, way)?;
            if next.key() == stretches[0].key() || !self.is_straight_on(last, next, way) {
                return Some(next);
            }
            stretches.push(next);
        }
    }

    /// Whether a stretch and its neighbour are in one chain. The two must choose each other, so that no
    /// chain forks.
    fn is_straight_on(&mut self, from: Stretch<'a>, next: Stretch<'a>, way: Way) -> bool {
        let ([first, second], back) = match way {
            Way::Forward => ([from, next], Way::Back),
            Way::Back => ([next, from], Way::Forward),
        };
        let waviness = self.limits.waviness;
        plan::dot(first.outward(), second.outward()) >= LEAST_ALIGNMENT
            && plan::to_segment(first.end, first.start, second.end).0 <= waviness * waviness
            && first.block() == second.block()
            && self.neighbor(next, back).is_some_and(|chosen| chosen.key() == from.key())
    }

    /// The stretch that starts where this one ends, or ends where it starts.
    fn neighbor(&mut self, from: Stretch<'a>, way: Way) -> Option<Stretch<'a>> {
        let [own_end, _] = way.ends_of(from);
        let mut in_its_tile =
            self.by_tile.get(&from.poly.reference().tile().poly(0)).into_iter().flatten();
        if let Some(&joined) = in_its_tile.find(|&&other| way.ends_of(other)[1] == own_end) {
            return Some(joined);
        }
        let sideways = self.limits.waviness.max(SEAM_TOLERANCE) + plan::slack(own_end);
        let area = Bounds::around(own_end, Vec3::splat(sideways).with_y(self.limits.unevenness()));
        let mut nearest: Option<((u32, StretchKey), Stretch<'a>)> = None;
        self.stretches_around(&area, |&other| {
            let [_, their_end] = way.ends_of(other);
            if touch(&Bounds { min: their_end, max: their_end }, &area) && other.key() != from.key()
            {
                let rank = (own_end.distance_squared(their_end).to_bits(), other.key());
                nearest = nearest.filter(|&(best, _)| best < rank).or(Some((rank, other)));
            }
        });
        nearest.map(|(_, stretch)| stretch)
    }
}

#[derive(Clone, Copy)]
enum Way {
    Forward,
    Back,
}

impl Way {
    /// The end at which one leaves a stretch when going this way, and the end at which one enters it.
    fn ends_of(self, stretch: Stretch<'_>) -> [Vec3; 2] {
        match self {
            Self::Forward => [stretch.end, stretch.start],
            Self::Back => [stretch.start, stretch.end],
        }
    }
}

fn stretches_of_tile<'a>(
    world: &'a World,
    tile: &'a MeshTile,
    limits: &Limits,
) -> Vec<Stretch<'a>> {
    let mut stretches = Vec::new();
    for poly in tile.polys() {
        for edge in 0..poly.outline().len() {
            stretches_of(world, poly, edge, limits, |stretch| stretches.push(stretch));
        }
    }
    stretches
}
