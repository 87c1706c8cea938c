//! What a cut mesh must be, worked out point by point from the uncut one.

use landmark_common::geometry::{convex_hull_xz, polygon_area_xz, upward_area2};
use waymark::{Cut, Effect, NavMesh, NavMeshQuery, Poly, QueryFilter, Vec3};

use crate::support::{flat, rng, tolerance};

/// How far straight sides may stand outside an arc.
const ARC: f32 = 0.03;

#[derive(Debug, Clone)]
pub(super) struct Prism {
    pub points: Vec<Vec3>,
    pub radius: f32,
    pub heights: [f32; 2],
    /// It blocks without one. The highest wins.
    pub area: Option<u8>,
}

impl Prism {
    pub(super) fn cuts(prisms: &[Self]) -> Vec<Cut> {
        let cut = |(prism, item): (&Self, u64)| {
            let mark = |area| Effect::Mark { area: Some(area), flags: None, priority: area.into() };
            Cut::around(&prism.points, prism.radius, ARC)
                .unwrap()
                .between(prism.heights[0], prism.heights[1])
                .with_effect(prism.area.map_or(Effect::Block, mark))
                .with_item(item)
        };
        prisms.iter().zip(0..).map(cut).collect()
    }

    /// How far a point is outside its outline in plan view; negative inside.
    fn distance(&self, point: Vec3) -> f32 {
        let hull = convex_hull_xz(self.points.iter().map(|&corner| flat(corner - point)));
        let edges = || hull.iter().zip(hull.iter().cycle().skip(1));
        let to_edge = |(&a, &b): (&Vec3, &Vec3)| {
            let share = (-a.dot(b - a) / (b - a).length_squared().max(1e-20)).clamp(0.0, 1.0);
            a.lerp(b, share).length()
        };
        let is_inside =
            hull.len() > 2 && edges().all(|(&a, &b)| upward_area2([a, b, Vec3::ZERO]) > 0.0);
        edges().map(to_edge).fold(f32::MAX, f32::min) * if is_inside { -1.0 } else { 1.0 }
            - self.radius
    }

    /// Whether it acts on a point of `poly`; `None` where either is right.
    fn covers(&self, point: Vec3, poly: Poly<'_>) -> Option<bool> {
        let (distance, blur) = (self.distance(point), 3.0 * tolerance(point));
        let [low, high] = self.heights;
        let heights = || poly.detail_triangles().flatten().map(|corner| corner.y);
        if distance > ARC + blur || heights().all(|y| y < low) || heights().all(|y| y > high) {
            return Some(false);
        }
        (distance < -blur && (low + 0.05..high - 0.05).contains(&point.y)).then_some(true)
    }
}

pub(super) fn cut_mesh(mesh: &NavMesh, cuts: &[Cut]) -> NavMesh {
    let mut cut = NavMesh::new(*mesh.params()).unwrap();
    cut.add_tiles(mesh.tiles().filter_map(|tile| tile.data().cut(cuts).unwrap())).unwrap();
    cut
}

pub(super) fn plan_area<'a>(polys: impl Iterator<Item = Poly<'a>>) -> f32 {
    polys.map(|poly| f64::from(polygon_area_xz(&poly.corners()))).sum::<f64>() as f32
}

pub(super) fn assert_true_to(cut: &NavMesh, base: &NavMesh, prisms: &[Prism], seed: u64) {
    cut.polys().for_each(|piece| assert_sound(piece, cut, base, prisms, seed));
    let (mut query, mut random) = (NavMeshQuery::new(base), rng(seed));
    for _ in 0..600 {
        let (poly, point) = query.find_random_point(&QueryFilter::all(), &mut random).unwrap();
        let poly = base.poly(poly).unwrap();
        let verdicts: Option<Vec<bool>> =
            prisms.iter().map(|prism| prism.covers(point, poly)).collect();
        let Some(verdicts) = verdicts.filter(|_| depth(poly, point) > 3.0 * tolerance(point))
        else {
            continue;
        };
        let acting =
            || prisms.iter().zip(&verdicts).filter(|(_, acts)| **acts).map(|(p, _)| p.area);
        let expected = acting()
            .all(|area| area.is_some())
            .then(|| acting().flatten().max().unwrap_or(poly.area()));
        let over: Vec<_> =
            pieces_of(poly, cut).filter(|&piece| depth(piece, point) >= 0.0).collect();
        assert_eq!(over.first().map(Poly::area), expected, "seed {seed}: {point}");
        assert!(over.iter().filter(|&&piece| depth(piece, point) > tolerance(point)).count() <= 1);
        for piece in over {
            let height =
                NavMeshQuery::new(cut).closest_point_on_poly(piece.reference(), point).unwrap().0.y;
            assert!(
                (height - point.y).abs() <= 3.0 * tolerance(point),
                "seed {seed}: {point} is at {height}"
            );
            assert_eq!(piece.flags(), poly.flags());
        }
    }
}

fn pieces_of<'a>(poly: Poly<'_>, cut: &'a NavMesh) -> impl Iterator<Item = Poly<'a>> {
    let tile = poly.tile().unwrap();
    let index = tile.polys().position(|other| other.reference() == poly.reference()).unwrap();
    let tile = cut.tile_at(tile.header().x, tile.header().z, tile.header().layer);
    tile.into_iter().flat_map(move |tile| {
        let pieces = tile.polys().enumerate();
        pieces.filter(move |&(at, _)| tile.data().base_polygon(at) == index).map(|(_, piece)| piece)
    })
}

/// How far a point is inside a polygon; negative outside.
fn depth(poly: Poly<'_>, point: Vec3) -> f32 {
    let corners = poly.corners();
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let depths = edges.map(|(&a, &b)| upward_area2([a, b, point]) as f32 / flat(b - a).length());
    depths.fold(f32::MAX, f32::min)
}

/// It is convex and faces up, and each of its walls is a wall of the base or lies on an obstacle.
fn assert_sound(piece: Poly<'_>, cut: &NavMesh, base: &NavMesh, prisms: &[Prism], seed: u64) {
    let (corners, tile) = (piece.corners(), piece.tile().unwrap());
    let index = tile.polys().position(|other| other.reference() == piece.reference()).unwrap();
    let base_tile = base.tile_at(tile.header().x, tile.header().z, tile.header().layer).unwrap();
    let whole = base_tile.polys().nth(tile.data().base_polygon(index)).unwrap();
    if *corners == *whole.corners() || polygon_area_xz(&whole.corners()) <= 0.0 {
        return;
    }
    let blur = tolerance(corners[0]);
    assert!(polygon_area_xz(&corners) > -blur * blur, "seed {seed}: {piece:?}");
    for (edge, &corner) in corners.iter().enumerate() {
        assert!(depth(piece, corner) >= -blur / 4.0, "seed {seed}: {piece:?}");
        assert!(depth(whole, corner) >= -blur, "seed {seed}: {piece:?} leaves {whole:?}");
        let end = corners[(edge + 1) % corners.len()];
        assert_ne!(flat(corner), flat(end), "seed {seed}: {piece:?}");
        let links = piece.links().iter().filter(|link| link.edge() == Some(edge));
        for other in links.clone().map(|link| cut.poly(link.target()).unwrap()) {
            assert!(other.links().iter().any(|back| back.target() == piece.reference()));
        }
        let middle = corner.midpoint(end);
        match piece.blocked_by(edge) {
            Some(item) => assert!(prisms[item as usize].distance(middle) <= ARC + 4.0 * blur),
            None if links.count() == 0 => {
                assert!(depth(whole, middle) <= blur, "seed {seed}: {piece:?}");
            }
            None => (),
        }
    }
}
