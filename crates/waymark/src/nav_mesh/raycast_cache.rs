//! A tile as a ray sees it: one cache line for each polygon, and eight bytes for each way out of
//! the tile. It repeats what outlines and links say, because those are too large to stay in cache.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::Vec4;

use super::World;
use super::connect::NewTarget;
use crate::flags::Tag;
use crate::prefetch::{prefetch, prefetch_small};
use crate::tile::MAX_CORNERS;
use crate::{Link, MeshTile, PolyFlags, TileRef, Vec3};

#[derive(Debug, Clone)]
pub(crate) struct RaycastCache {
    pub reference: TileRef,
    pub faces: Arc<[Face]>,
    pub border_links: Arc<[BorderLink]>,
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
    /// The first of a run of border links.
    BorderLinks(usize),
    Wall,
    /// Its number does not fit; the links know.
    Unknown,
}

/// A link across the tile's border.
#[derive(Debug, Clone, Copy)]
pub(crate) struct BorderLink {
    /// The target's tile slot, with `LAST` set at the end of a run.
    slot: u32,
    pub polygon: u16,
    pub span: [u8; 2],
}

const FIRST_BORDER_LINK: u16 = 0xc000;
const UNKNOWN: u16 = u16::MAX - 1;
const WALL: u16 = u16::MAX;
const LAST: u32 = 1 << 31;

/// A line, spread over lanes.
#[derive(Clone, Copy)]
pub(crate) struct RayLanes {
    origin: [Vec4; 2],
    direction: [Vec4; 2],
    margin: Vec4,
}

impl RayLanes {
    /// A corner nearer than `margin` divided by the length of `direction` counts as touching it.
    #[inline]
    pub(crate) fn new(origin: Vec3, direction: Vec3, margin: f32) -> Self {
        let spread = |p: Vec3| [p.x, p.z].map(Vec4::splat);
        Self { origin: spread(origin), direction: spread(direction), margin: Vec4::splat(margin) }
    }
}

impl World {
    #[inline(always)]
    pub(crate) fn raycast_cache(&self, slot: u32) -> Option<&RaycastCache> {
        self.raycast_caches.get(slot as usize)?.as_ref()
    }

    /// Starts loading a tile that a ray enters, so that it waits once. The tile proper is needed
    /// if the ray ends there.
    #[inline(always)]
    pub(crate) fn prefetch_raycast_cache(&self, cache: &RaycastCache) {
        if self.is_large() {
            let tile = self.tiles.get(cache.reference.slot());
            prefetch(tile.map(|tile| &tile.outlines));
            prefetch(tile.map(|tile| &tile.data.geometry));
            prefetch_small(&cache.faces);
            prefetch_small(&cache.border_links);
        }
    }
}

impl RaycastCache {
    pub(super) fn new(tile: &MeshTile) -> Self {
        let mut border_links = Vec::with_capacity(2 * tile.geometry().border.len());
        let mut faces: Arc<[Face]> = core::iter::repeat_n(Face::BLANK, tile.poly_count()).collect();
        for (polygon, face) in Arc::make_mut(&mut faces).iter_mut().enumerate() {
            let (outline, links) = (&tile.outlines[polygon], tile.links_of(polygon));
            for lane in 0..MAX_CORNERS {
                (face.x[lane], face.z[lane]) = (outline.corner(lane).x, outline.corner(lane).z);
            }
            face.tag = tile.tag(polygon);
            for (at, link) in links.iter().enumerate() {
                let Some(edge) = link.edge() else { continue };
                if !link.crosses_border {
                    let beyond = u16::try_from(link.target.index()).ok();
                    face.behind[edge] =
                        beyond.filter(|&at| at < FIRST_BORDER_LINK).unwrap_or(UNKNOWN);
                } else if face.behind[edge] == WALL {
                    let across = links[at..].iter().filter(|link| link.edge() == Some(edge));
                    face.behind[edge] =
                        push_border_links(across, &mut border_links).unwrap_or(UNKNOWN);
                }
            }
        }
        Self { reference: tile.reference, faces, border_links: border_links.into() }
    }

    /// Follows the `changes` that were made to the links of `tile`; `None` if a number does not fit,
    /// or did not before.
    pub(super) fn retarget(&mut self, tile: &MeshTile, changes: &[NewTarget]) -> Option<()> {
        let border_links = Arc::make_mut(&mut self.border_links);
        for &NewTarget { polygon, index, link, .. } in changes {
            let Behind::BorderLinks(first) = self.faces[polygon as usize].behind(link.edge()?)
            else {
                return None;
            };
            let earlier = &tile.links[tile.link_range(polygon as usize).start..index as usize];
            let rank = earlier.iter().filter(|other| other.edge() == link.edge()).count();
            let exit = &mut border_links[first + rank];
            let polygon = u16::try_from(link.target.index()).ok()?;
            *exit = BorderLink {
                slot: link.target.slot() | exit.slot & LAST,
                polygon,
                span: link.span,
            };
        }
        Some(())
    }
}

/// Returns what is behind the border edge that has these links.
fn push_border_links<'a>(
    links: impl Iterator<Item = &'a Link>,
    border_links: &mut Vec<BorderLink>,
) -> Option<u16> {
    let first = border_links.len();
    for link in links {
        let polygon = u16::try_from(link.target.index()).ok()?;
        border_links.push(BorderLink { slot: link.target.slot(), polygon, span: link.span });
    }
    let Some(last) = border_links[first..].last_mut() else { return Some(WALL) };
    last.slot |= LAST;
    u16::try_from(first + usize::from(FIRST_BORDER_LINK)).ok().filter(|&packed| packed < UNKNOWN)
}

impl Face {
    const BLANK: Self = Self {
        x: [0.0; MAX_CORNERS],
        z: [0.0; MAX_CORNERS],
        behind: [WALL; MAX_CORNERS],
        tag: Tag::new(PolyFlags::empty(), 0),
    };

    /// The edge by which a line leaves; `None` if it misses, or touches a corner.
    #[inline(always)]
    pub(crate) fn exit(&self, line: &RayLanes) -> Option<usize> {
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
            polygon @ ..FIRST_BORDER_LINK => Behind::Face(polygon.into()),
            WALL => Behind::Wall,
            UNKNOWN => Behind::Unknown,
            exit => Behind::BorderLinks((exit - FIRST_BORDER_LINK).into()),
        }
    }
}

impl BorderLink {
    #[inline]
    pub(crate) fn slot(self) -> u32 {
        self.slot & !LAST
    }

    #[inline]
    pub(crate) fn is_last(self) -> bool {
        self.slot & LAST != 0
    }
}
