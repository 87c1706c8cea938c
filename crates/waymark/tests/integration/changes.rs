//! The difference between two snapshots, against what the edits between them are known to do.

use recast_test_levels::Random;
use waymark::{Cut, Islands, NavMesh, PolyFlags, QueryFilter, Vec3};

use crate::islands::edit_at_random;
use crate::support::*;

pub(crate) fn block([x0, z0]: [f32; 2], [x1, z1]: [f32; 2]) -> Cut {
    Cut::new([at(x0, z0), at(x0, z1), at(x1, z1), at(x1, z0)]).unwrap()
}

pub(crate) fn with_cuts(base: &NavMesh, cuts: &[Cut]) -> NavMesh {
    let mut mesh = base.clone();
    let tiles = base.tiles().filter_map(|tile| tile.data().cut(cuts).unwrap());
    mesh.exchange_ground(base.tiles().map(|tile| tile.reference()), tiles).unwrap();
    mesh
}

/// Two by two squares of 32.
pub(crate) fn squares() -> NavMesh {
    let mut mesh = NavMesh::new(Default::default()).unwrap();
    mesh.add_tiles((0..4).map(|i| square_tile(i % 2, i / 2, 0, 0.0))).unwrap();
    mesh
}

fn savings(before: &NavMesh, after: &NavMesh) -> Vec<f32> {
    let openings = after.changes_since(before).openings(&QueryFilter::default());
    openings.iter().map(|opening| opening.saving).collect()
}

#[test]
fn a_cut_opens_nothing_and_its_removal_opens_its_place() {
    let (mut random, filter) = (Random::new(1), QueryFilter::default());
    for base in towns() {
        for (_, place) in spots(base, 40, 1) {
            let cut =
                with_cuts(base, &[Cut::around([place], random.range(0.5, 4.0), 0.1).unwrap()]);
            let changes = cut.changes_since(base);
            assert_eq!(changes.openings(&filter), [], "at {place}");
            assert_eq!(changes.replacements().len(), base.poly_count());
            for one in changes.replacements() {
                let old = base.poly(one.old).unwrap().corners();
                let same = cut.polys().find(|poly| *poly.corners() == *old);
                assert_eq!(one.new, same.map(|poly| poly.reference()).unwrap_or_default());
            }
            let openings = base.changes_since(&cut).openings(&filter);
            assert!(
                openings.iter().any(|one| place.clamp(one.min, one.max).distance(place) < 0.05)
            );
        }
    }
}

#[test]
fn a_crate_saves_at_most_its_perimeter_and_a_door_any_amount() {
    let base = squares();
    for corner in [[10.0, 10.0], [31.0, 30.5]] {
        let with_crate = with_cuts(&base, &[block(corner, [corner[0] + 2.0, corner[1] + 3.0])]);
        let [saving] = savings(&with_crate, &base)[..] else { panic!("there is one crate") };
        assert_near(saving, 10.0, 0.05);
    }
    let wall = |end: f32| with_cuts(&base, &[block([20.0, -1.0], [21.0, end])]);
    assert_eq!(savings(&wall(65.0), &wall(62.0)), [f32::INFINITY]);
    // The two squares that are left touch in a corner, and the third joins them.
    let [mut apart, mut joined] = [(); 2].map(|()| base.clone());
    apart.replace_tiles([[0, 1], [1, 0]], []).unwrap();
    joined.replace_tiles([[0, 1]], []).unwrap();
    assert_eq!(savings(&apart, &joined), [f32::INFINITY]);
}

#[test]
fn whatever_joins_islands_is_an_opening_without_a_limit() {
    let (filter, mut random, mut joins) = (QueryFilter::default(), Random::new(4), 0);
    for source in towns() {
        let mut mesh = source.clone();
        let mut shelf = Vec::new();
        for _ in 0..300 {
            let earlier = mesh.clone();
            edit_at_random(&mut mesh, &mut shelf, &mut random);
            // Each edit is also tried backwards, since most of them take something away.
            for [before, after] in [[&earlier, &mesh], [&mesh, &earlier]] {
                let [old, new] = [before, after].map(|mesh| Islands::new(mesh, &filter).unwrap());
                let is_kept = |poly: &_| {
                    [&old, &new].iter().all(|islands| matches!(islands.island(*poly), Ok(Some(_))))
                };
                let mut kept: Vec<_> =
                    before.polys().map(|p| p.reference()).filter(is_kept).collect();
                kept.sort_by_key(|&poly| old.island(poly).unwrap());
                kept.dedup_by_key(|poly| old.island(*poly).unwrap());
                let joins_them =
                    |a, b| new.can_reach(a, b).unwrap() && !old.can_reach(a, b).unwrap();
                if kept.iter().any(|&a| kept.iter().any(|&b| joins_them(a, b))) {
                    assert!(savings(before, after).contains(&f32::INFINITY));
                    joins += 1;
                }
            }
        }
    }
    assert!(joins > 100, "{joins}");
}

#[test]
fn the_way_out_is_the_nearest_ground_on_the_walkers_side_of_a_wall() {
    let (base, filter) = (squares(), QueryFilter::default());
    let wall = block([33.0, -1.0], [33.2, 60.0]);
    let before = with_cuts(&base, std::slice::from_ref(&wall));
    let after = with_cuts(&base, &[wall, block([20.0, 26.0], [33.1, 37.0])]);
    let way_out = |mesh: &NavMesh, from: Vec3, range: f32| {
        let found = mesh.way_out(&filter, (&before, &filter), snap(&before, from), range);
        found.unwrap().map(|(_, point)| point)
    };
    for (from, to) in
        [((32.5, 30.0), (32.5, 26.0)), ((31.0, 31.9), (31.0, 37.0)), ((5.0, 5.0), (5.0, 5.0))]
    {
        assert!(way_out(&after, at(from.0, from.1), 10.0).unwrap().distance(at(to.0, to.1)) < 0.01);
    }
    assert_eq!(way_out(&after, at(32.5, 30.0), 3.9), None);
    let mut locked = before.clone();
    before.polys().for_each(|p| locked.set_poly_flags(p.reference(), PolyFlags::DISABLED).unwrap());
    assert_eq!(way_out(&locked, at(5.0, 5.0), 100.0), None);
}
