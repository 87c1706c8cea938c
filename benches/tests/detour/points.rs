use recast_rs_benches::detour::{CppQuery, points};
use recast_test_levels::Random;
use waymark::{NavMesh, NavMeshQuery, PolyRef, Vec3};

use crate::{EXTENTS, offset, on_every_mesh};

/// Detour rounds boxes outwards and clamps them to the tile, so it also finds polygons that are
/// outside. Those are the only ones on which the two may differ.
fn touches(mesh: &NavMesh, poly: PolyRef, center: Vec3, extents: Vec3) -> bool {
    let poly = mesh.poly(poly).unwrap();
    let all: Vec<_> =
        poly.detail_triangles().flatten().chain(poly.corners().iter().copied()).collect();
    let (min, max) = (
        all.iter().fold(Vec3::MAX, |a, &b| a.min(b)),
        all.iter().fold(Vec3::MIN, |a, &b| a.max(b)),
    );
    min.cmple(center + extents).all() && max.cmpge(center - extents).all()
}

#[test]
fn the_nearest_polygon_is_the_same_unless_detours_is_outside_the_box() {
    on_every_mesh(|name, twins, filter| {
        let (ours, cpp) = (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, filter));
        let (mut random, mut compared) = (Random::new(1), 0);
        let near = points(&twins.ours, 5_000, 1)
            .into_iter()
            .map(|(_, p)| p + offset(&mut random, 2.0).with_y(random.range(-2.0, 2.0)));
        // Corners are shared, so they show whether ties fall the same way.
        for center in near.chain(twins.ours.polys().map(|poly| poly.corners()[0])) {
            let theirs = cpp.nearest(center, EXTENTS);
            if theirs.is_none_or(|(poly, _)| touches(&twins.ours, poly, center, EXTENTS)) {
                assert_eq!(
                    ours.find_nearest_poly(center, EXTENTS, filter).ok(),
                    theirs,
                    "{name} at {center}"
                );
                compared += 1;
            }
        }
        assert!(compared > 4_500, "{name}: only {compared} compared");
    });
}

#[test]
fn a_box_holds_detours_polygons_less_those_outside_it() {
    on_every_mesh(|name, twins, filter| {
        let (ours, mut cpp) = (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, filter));
        let mut random = Random::new(2);
        for (_, center) in points(&twins.ours, 2_000, 2) {
            let extents = offset(&mut random, 8.0).abs().with_y(random.range(0.5, 5.0));
            let mut seen = std::collections::BTreeSet::new();
            let mut theirs = cpp.polygons_in_box(center, extents);
            theirs.retain(|&poly| touches(&twins.ours, poly, center, extents) && seen.insert(poly));
            assert_eq!(
                ours.query_polygons(center, extents, filter).unwrap(),
                theirs,
                "{name} at {center}"
            );
        }
    });
}

#[test]
fn closest_points_and_heights_are_the_same() {
    on_every_mesh(|name, twins, filter| {
        let (ours, cpp) = (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, filter));
        let mut random = Random::new(3);
        for (poly, point) in points(&twins.ours, 5_000, 3) {
            let point = point + offset(&mut random, 2.0).with_y(1.0);
            let (closest, over, rim) = cpp.closest(poly, point);
            assert_eq!(ours.closest_point_on_poly(poly, point).unwrap(), (closest, over), "{name}");
            assert_eq!(ours.closest_point_on_poly_boundary(poly, point).unwrap(), rim, "{name}");
            // On the rim Detour has a height on two sides only, and we have one all round.
            if over || crate::flat(closest - point).length() > 5e-3 {
                assert_eq!(
                    ours.get_poly_height(poly, point).ok(),
                    cpp.height(poly, point),
                    "{name}"
                );
            }
        }
    });
}
