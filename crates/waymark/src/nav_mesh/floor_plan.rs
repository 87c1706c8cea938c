//! A tile as a ray sees it: one cache line for each polygon, and eight bytes for each way out of
//! the tile. It repeats what outlines and links say, because those are too large to stay in cache.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::Vec4;

use super::World;
use crate::flags::Tag;
use crate::prefetch::{prefetch, prefetch_small};
use crate::tile::MAX_CORNERS;
use crate::{Link, MeshTile, Poly, TileRef, Vec3};

#[derive(Debug, Clone)]
pub(crate) struct FloorPlan {
    pub reference: TileRef,
    pub faces: Arc<[Face]>,
    pub doors: Arc<[Door]>,
}

/// A polygon. The lanes after its last corner repeat the first.
#[derive(Debug, Clone)]
#[repr(C, align(64))]
pub(crate) struct Face {
    x: [f32; MAX_CORNERS],
    z: [f32; MAX_CORNERS],
    /// By edge, a packed [`Behind`].
    behind: [u16; MAX_CORNERS],
    pub tag: Tag,
}

/// What lies behind an edge.
pub(crate) enum Behind {
    /// A polygon of the same tile.
    Face(usize),
    /// The first of a run of doors.
    Doors(usize),
    Wall,
    /// Its number does not fit; the links know.
    Unknown,
}

/// A link across the tile's border.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Door {
    /// The target's tile slot, with `LAST` set at the end of a run.
    slot: u32,
    pub polygon: u16,
    pub span: [u8; 2],
}

const FIRST_DOOR: u16 = 0xc000;
const UNKNOWN: u16 = u16::MAX - 1;
const WALL: u16 = u16::MAX;
const LAST: u32 = 1 << 31;

/// A line, spread over lanes.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    origin: [Vec4; 2],
    direction: [Vec4; 2],
    margin: Vec4,
}

impl Sight {
    /// A corner nearer than `margin` divided by the length of `direction` counts as touching it.
    #[inline]
    pub(crate) fn new(origin: Vec3, direction: Vec3, margin: f32) -> Self {
        let spread = |p: Vec3| [p.x, p.z].map(Vec4::splat);
        Self { origin: spread(origin), direction: spread(direction), margin: Vec4::splat(margin) }
    }
}

impl World {
    #[inline(always)]
    pub(crate) fn plan(&self, slot: u32) -> Option<&FloorPlan> {
        self.plans.get(slot as usize)?.as_ref()
    }

    /// Starts loading a tile that a ray enters, so that it waits once. The tile proper is needed
    /// if the ray ends there.
    #[inline(always)]
    pub(crate) fn prefetch_plan(&self, plan: &FloorPlan) {
        if self.is_large() {
            let tile = self.tiles.get(plan.reference.slot());
            prefetch(tile.map(|tile| &tile.outlines));
            prefetch(tile.map(|tile| &tile.data.geometry));
            prefetch_small(&plan.faces);
            prefetch_small(&plan.doors);
        }
    }
}

impl FloorPlan {
    /// An `earlier` plan of the same tile supplies all that does not depend on its neighbours.
    pub(super) fn new(tile: &MeshTile, earlier: Option<&Self>) -> Self {
        let mut doors = Vec::with_capacity(2 * tile.geometry().border.len());
        let face = |(index, poly): (usize, Poly<'_>)| {
            let known = earlier.and_then(|plan| plan.faces.get(index));
            let (mut face, links) =
                (known.map_or_else(|| Face::walled(poly), Face::shut), poly.links());
            for (at, link) in links.iter().enumerate() {
                if let Some(edge) = link.edge().filter(|&edge| face.behind[edge] == WALL) {
                    let across = links[at..].iter().filter(|link| link.edge() == Some(edge));
                    face.behind[edge] = pack(across, &mut doors).unwrap_or(UNKNOWN);
                }
            }
            face
        };
        let faces = tile.polys().enumerate().map(face).collect();
        Self { reference: tile.reference, faces, doors: doors.into() }
    }

    /// The plan of `tile`, whose links differ from those of this plan's tile only in where they lead.
    pub(super) fn retargeted(&self, tile: &MeshTile) -> Option<Self> {
        let mut doors: Arc<[Door]> = self.doors[..].into();
        let rewritten = Arc::get_mut(&mut doors)?;
        for border in tile.geometry().border.iter() {
            let (polygon, edge) = (border.polygon as usize, usize::from(border.edge));
            let first = match self.faces[polygon].behind(edge) {
                Behind::Doors(first) => first,
                Behind::Wall => continue,
                _ => return None,
            };
            let links = tile.links_of(polygon).iter().filter(|link| link.edge() == Some(edge));
            for (door, link) in rewritten[first..].iter_mut().zip(links) {
                let polygon = u16::try_from(link.target.index()).ok()?;
                *door =
                    Door { slot: link.target.slot() | door.slot & LAST, polygon, span: link.span };
            }
        }
        Some(Self { reference: self.reference, faces: self.faces.clone(), doors })
    }
}

/// What is behind the edge that has these links.
fn pack<'a>(links: impl Iterator<Item = &'a Link>, doors: &mut Vec<Door>) -> Option<u16> {
    let first = doors.len();
    for link in links {
        let polygon = u16::try_from(link.target.index()).ok()?;
        if !link.crosses_border {
            return Some(polygon).filter(|&polygon| polygon < FIRST_DOOR);
        }
        doors.push(Door { slot: link.target.slot(), polygon, span: link.span });
    }
    let Some(last) = doors[first..].last_mut() else { return Some(WALL) };
    last.slot |= LAST;
    u16::try_from(first + usize::from(FIRST_DOOR)).ok().filter(|&packed| packed < UNKNOWN)
}

impl Face {
    fn walled(poly: Poly<'_>) -> Self {
        let corners: [Vec3; MAX_CORNERS] = core::array::from_fn(|lane| poly.outline().corner(lane));
        let (x, z) = (corners.map(|at| at.x), corners.map(|at| at.z));
        Self { x, z, behind: [WALL; MAX_CORNERS], tag: poly.tag() }
    }

    /// The same with walls for doors.
    fn shut(&self) -> Self {
        let behind = self.behind.map(|packed| if packed < FIRST_DOOR { packed } else { WALL });
        Self { behind, ..*self }
    }

    /// The edge by which a line leaves; `None` if it misses, or touches a corner.
    #[inline(always)]
    pub(crate) fn exit(&self, line: &Sight) -> Option<usize> {
        let offsets = |at: usize| {
            let [x, z] = [&self.x, &self.z].map(|lanes| Vec4::from_slice(&lanes[at..]));
            (x - line.origin[0]) * line.direction[1] - (z - line.origin[1]) * line.direction[0]
        };
        let (low, high) = (offsets(0), offsets(2));
        if !(low.abs().cmpgt(line.margin) & high.abs().cmpgt(line.margin)).all() {
            return None;
        }
        let left = low.is_negative_bitmask() | high.is_negative_bitmask() << 2;
        let exits = left & !(left >> 1 | left << (MAX_CORNERS - 1));
        (exits != 0).then_some(exits.trailing_zeros() as usize)
    }

    /// The ends of an edge, at height 0.
    #[inline]
    pub(crate) fn edge(&self, edge: usize) -> (Vec3, Vec3) {
        let next = if edge + 1 < MAX_CORNERS { edge + 1 } else { 0 };
        [edge, next].map(|lane| Vec3::new(self.x[lane], 0.0, self.z[lane])).into()
    }

    #[inline]
    pub(crate) fn behind(&self, edge: usize) -> Behind {
        match self.behind[edge] {
            polygon @ ..FIRST_DOOR => Behind::Face(polygon.into()),
            WALL => Behind::Wall,
            UNKNOWN => Behind::Unknown,
            door => Behind::Doors((door - FIRST_DOOR).into()),
        }
    }
}

impl Door {
    #[inline]
    pub(crate) fn slot(self) -> u32 {
        self.slot & !LAST
    }

    #[inline]
    pub(crate) fn is_last(self) -> bool {
        self.slot & LAST != 0
    }
}
