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

#[test]
fn no_route_saves_more_than_the_limits_of_the_openings() {
    let (base, mut random, mut gains) = (squares(), Random::new(5), 0);
    for _ in 0..150 {
        // A plank across the gap between two others leaves two chains of walls when it goes.
        let [x, z, half] =
            [(25.0, 35.0), (25.0, 35.0), (2.0, 9.0)].map(|(a, b)| random.range(a, b));
        let posts =
            [block([x - half, z], [x - 1.0, z + 1.0]), block([x + 1.0, z], [x + half, z + 1.0])];
        let plank = |x: f32| block([x - 1.5, z + 0.2], [x + 1.5, z + 0.8]);
        let [before, after] = [x, x + random.range(-4.0, 4.0)]
            .map(|x| with_cuts(&base, &[posts[0].clone(), posts[1].clone(), plank(x)]));
        let limit: f32 = savings(&before, &after).iter().sum();
        assert!(limit < 200.0, "the way round is near");
        let [from, to] = [-0.1, 1.1].map(|side| at(x + random.range(-1.0, 1.0), z + side));
        let [old, new] = [&before, &after].map(|mesh| {
            let [(from, start), (to, end)] = [from, to].map(|point| snap(mesh, point));
            let (mut query, filter) = (waymark::NavMeshQuery::new(mesh), QueryFilter::default());
            plan_length(query.find_shortest_path(from, to, start, end, &filter).unwrap().straight())
        });
        assert!(old - new <= limit + 0.01, "{old} became {new}, and the limit was {limit}");
        gains += usize::from(old - new > 2.0);
    }
    assert!(gains > 100, "{gains}");
}

#[test]
fn a_stretch_of_a_corridor_is_mended_alone() {
    let (mut mesh, filter) = (NavMesh::new(Default::default()).unwrap(), QueryFilter::default());
    mesh.add_tiles((0..40).map(|i| square_tile(i % 20, i / 20, 0, 0.0))).unwrap();
    let row: Vec<_> = (0..20).map(|x| snap(&mesh, at(32.0 * x as f32 + 16.0, 16.0))).collect();
    let mut corridor = waymark::PathCorridor::new(row[0].0, row[0].1).unwrap();
    corridor.set_corridor(row[19].1, &Vec::from_iter(row.iter().map(|spot| spot.0))).unwrap();
    mesh.replace_tiles([3, 8, 12, 17].map(|x| [x, 0]), []).unwrap();
    let mut query = waymark::NavMeshQuery::new(&mesh);
    let added = corridor.mend_stretch(&mut query, 7..14, 100, &filter).unwrap().unwrap();
    assert!(added > 0.0);
    let stale = corridor.path().iter().filter(|&&poly| !mesh.is_valid_poly_ref(poly));
    assert!(stale.eq([&row[3].0, &row[17].0]));
    assert!(query.is_valid_path(&corridor.path()[4..corridor.path().len() - 3], &filter));
}
