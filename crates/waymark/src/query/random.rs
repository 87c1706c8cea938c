//! Random points, spread evenly by area in plan view.
//!
//! Both calls draw from a cheap superset and reject what falls outside, which keeps the spread exact.

use alloc::vec::Vec;

use rand_core::Rng;

use super::walls::ByDistance;
use crate::nav_mesh::World;
use crate::search::Flood;
use crate::{
    DetourError, IntoVec3, NavMeshQuery, Poly, PolyFilter, PolyRef, Result, TileRef, Vec3, check,
    plan,
};

/// Rejections in a row before a call takes its slow and certain way.
const TRIES: usize = 64;

/// Lists to draw from, each entry with the running sum of the areas.
#[derive(Debug, Clone, Default)]
pub(super) struct Sampler {
    tiles: Vec<(f64, TileRef)>,
    triangles: Vec<(f64, (PolyRef, [Vec3; 3]))>,
}

impl NavMeshQuery<'_> {
    /// A point anywhere on the polygons that pass the filter, each place as likely as any other.
    /// With no such polygon it fails with [`DetourError::NotFound`].
    #[doc(alias = "findRandomPoint")]
    pub fn find_random_point(
        &mut self,
        filter: &impl PolyFilter,
        rng: &mut (impl Rng + ?Sized),
    ) -> Result<(PolyRef, Vec3)> {
        let (world, sampler) = (&*self.mesh.0, &mut self.sampler);
        if sampler.tiles.is_empty() {
            world
                .tiles
                .iter()
                .for_each(|tile| push(&mut sampler.tiles, tile.geometry().area(), tile.reference));
        }
        sampler.triangles.clear();
        let passes = |poly: &Poly<'_>| filter.admits(poly.info());
        match (0..TRIES).map_while(|_| sampler.any_poly(world, rng)).find(passes) {
            Some(poly) => sampler.push_fan(poly.reference(), &poly.corners()),
            None => self
                .mesh
                .polys()
                .filter(passes)
                .for_each(|poly| sampler.push_fan(poly.reference(), &poly.corners())),
        }
        let (poly, point) = sampler.any_point(rng).ok_or(DetourError::NotFound)?;
        Ok((poly, self.mesh.poly(poly)?.on_surface(point)))
    }

    /// A point within `radius` of `center` in plan view, on the polygons that
    /// [`find_polys_around_circle`](Self::find_polys_around_circle) finds, each place as likely as
    /// any other. If the circle misses them it fails with [`DetourError::NotFound`].
    #[doc(alias = "findRandomPointAroundCircle")]
    pub fn find_random_point_around_circle(
        &mut self,
        start_ref: PolyRef,
        center: impl IntoVec3,
        radius: f32,
        filter: &impl PolyFilter,
        rng: &mut (impl Rng + ?Sized),
    ) -> Result<(PolyRef, Vec3)> {
        let (world, sampler) = (&*self.mesh.0, &mut self.sampler);
        let (center, radius) = (
            check::position("center", center.into_vec3())?,
            check::non_negative("radius", radius)?,
        );
        let start = world.argument("start_ref", start_ref)?;
        if !filter.admits(start.info()) {
            return Err(DetourError::invalid(
                "start_ref",
                format_args!("names {start_ref:?}, which the filter refuses"),
            ));
        }
        sampler.triangles.clear();
        let mut flood = Flood::new(world, &mut self.nodes, start, center);
        while let Some(current @ (_, poly)) = flood.pop() {
            let (corners, len) = clip_to_square(&poly.corners(), center, radius);
            sampler.push_fan(poly.reference(), &corners[..len]);
            flood.spread(current, &ByDistance(filter), |_, a, b| {
                plan::to_segment(center, a, b).0 <= radius * radius
            })?;
        }
        let within =
            |point: Vec3, radius: f32| plan::distance_squared(center, point) <= radius * radius;
        let drawn = (0..TRIES)
            .map_while(|_| sampler.any_point(rng))
            .find(|&(_, point)| within(point, radius));
        let nearest = || {
            Some((start_ref, start.closest_point(center).0))
                .filter(|&(_, p)| within(p, radius + plan::slack(center)))
        };
        let (poly, point) = drawn.or_else(nearest).ok_or(DetourError::NotFound)?;
        Ok((poly, self.mesh.poly(poly)?.on_surface(point)))
    }
}

impl Sampler {
    pub(super) fn forget_mesh(&mut self) {
        self.tiles.clear();
    }

    fn any_poly<'a>(&self, world: &'a World, rng: &mut (impl Rng + ?Sized)) -> Option<Poly<'a>> {
        let tile = world.tile(draw(&self.tiles, rng)?)?;
        let (sums, at) = (&tile.geometry().area_sums, unit(rng) * tile.geometry().area());
        Some(Poly::ground(
            tile,
            sums.partition_point(|&sum| sum <= at).min(sums.len().checked_sub(1)?),
        ))
    }

    fn push_fan(&mut self, poly: PolyRef, corners: &[Vec3]) {
        for pair in corners.windows(2).skip(1) {
            let triangle = [corners[0], pair[0], pair[1]];
            push(&mut self.triangles, plan::area(&triangle).abs().into(), (poly, triangle));
        }
    }

    fn any_point(&self, rng: &mut (impl Rng + ?Sized)) -> Option<(PolyRef, Vec3)> {
        let (poly, [a, b, c]) = draw(&self.triangles, rng)?;
        let (u, v) = (unit(rng) as f32, unit(rng) as f32);
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        Some((poly, a + ((b - a) * u + (c - a) * v)))
    }
}

fn push<T>(list: &mut Vec<(f64, T)>, area: f64, item: T) {
    if area > 0.0 {
        list.push((list.last().map_or(0.0, |last| last.0) + area, item));
    }
}

fn draw<T: Copy>(list: &[(f64, T)], rng: &mut (impl Rng + ?Sized)) -> Option<T> {
    let (last, rest) = list.split_last()?;
    let at = unit(rng) * last.0;
    Some(list[rest.partition_point(|entry| entry.0 <= at)].1)
}

/// From 0 up to, but not including, 1.
fn unit(rng: &mut (impl Rng + ?Sized)) -> f64 {
    (rng.next_u64() >> 11) as f64 / (1u64 << 53) as f64
}

/// Each of the four cuts adds at most one corner to a convex polygon.
const CLIPPED_CORNERS: usize = 10;

fn clip_to_square(
    corners: &[Vec3],
    center: Vec3,
    half_size: f32,
) -> ([Vec3; CLIPPED_CORNERS], usize) {
    let (mut ring, mut len) = ([Vec3::ZERO; CLIPPED_CORNERS], corners.len());
    ring[..len].copy_from_slice(corners);
    for outward in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        let (source, excess) = (ring, |p: Vec3| (p - center).dot(outward) - half_size);
        let kept = plan::edges(&source[..len]).flat_map(|(a, b)| {
            let (from, to) = (excess(a), excess(b));
            let cut = ((from > 0.0) != (to > 0.0)).then(|| plan::lerp(a, b, from / (from - to)));
            cut.into_iter().chain((to <= 0.0).then_some(b))
        });
        len = ring.iter_mut().zip(kept).map(|(slot, point)| *slot = point).count();
    }
    (ring, len)
}
