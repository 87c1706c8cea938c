use recast_rs_benches::detour::{CppCorridor, CppQuery, points};
use recast_test_levels::Random;
use waymark::{NavMeshQuery, PathCorridor, PolyFlags, QueryFilter};

use crate::{flat, offset, on_every_mesh};

/// Moves the position, moves the target, or optimises by sight or by search.
fn change_both(
    kind: usize,
    (ours, query): (&mut PathCorridor, &mut NavMeshQuery<'_>),
    (theirs, cpp): (&mut CppCorridor, &CppQuery<'_>),
    filter: &QueryFilter,
    random: &mut Random,
) {
    let (corners, shove) = (ours.find_corners(query, 2).unwrap(), offset(random, 0.7));
    match kind {
        0 => {
            let to =
                ours.position() + flat(corners[0] - ours.position()).clamp_length_max(1.0) + shove;
            ours.move_position(query, to, filter).unwrap();
            theirs.move_position(cpp, to);
        }
        1 => {
            let to = ours.target() + shove;
            ours.move_target(query, to, filter).unwrap();
            theirs.move_target(cpp, to);
        }
        2 => {
            let next = corners[corners.len() - 1] + shove * 0.15;
            // Detour's shortcuts ignore costs, and ours do not.
            let filter = &QueryFilter { area_cost: [1.0; 64], ..*filter };
            ours.optimize_path_visibility(query, next, 12.0, filter).unwrap();
            theirs.optimize_visibility(cpp, next, 12.0);
        }
        _ => {
            ours.optimize_path_topology(query, filter).unwrap();
            theirs.optimize_topology(cpp);
        }
    }
}

/// Each call starts both corridors from the same state, so that one difference does not breed more.
#[test]
fn a_drunken_walk_changes_both_corridors_alike() {
    on_every_mesh(|name, twins, filter| {
        let (mut query, mut cpp) =
            (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, filter));
        let (mut random, mut differing, mut calls) = (Random::new(1), [0; 4], 0);
        for pair in points(&twins.ours, 100, 1).chunks(2) {
            let path = query.find_path(pair[0].0, pair[1].0, pair[0].1, pair[1].1, filter).unwrap();
            let mut ours = PathCorridor::new(pair[0].0, pair[0].1).unwrap();
            ours.set_corridor(
                query.closest_point_on_poly(path[path.len() - 1], pair[1].1).unwrap().0,
                &path,
            )
            .unwrap();
            for step in 0..80 {
                let mut theirs =
                    CppCorridor::new(&cpp, ours.position(), ours.target(), ours.path());
                let (corners, expected) =
                    (ours.find_corners(&query, 3).unwrap(), theirs.corners(&mut cpp, 3));
                // Detour returns fewer corners than asked for when one is underfoot.
                assert!(
                    corners.len() >= expected.len()
                        && corners.iter().zip(&expected).all(|(a, b)| *a == b.0),
                    "{name}"
                );
                if corners.is_empty() {
                    break;
                }
                change_both(
                    step % 4,
                    (&mut ours, &mut query),
                    (&mut theirs, &cpp),
                    filter,
                    &mut random,
                );
                let (position, target, path) = theirs.state(&cpp);
                let same = (flat(position), flat(target), &path[..])
                    == (flat(ours.position()), flat(ours.target()), ours.path());
                differing[step % 4] += usize::from(!same);
                calls += usize::from(step % 4 == 0);
            }
        }
        // On tiles, Detour's topology search is its sliced one, which strays from its plain one.
        let compared = if twins.ours.tile_count() == 1 { 4 } else { 3 };
        assert!(
            calls > 100 && differing[..compared].iter().all(|&count| count * 100 <= calls),
            "{name}: {differing:?} of {calls}"
        );
    });
}

#[test]
fn validity_and_trimming_are_the_same() {
    on_every_mesh(|name, twins, filter| {
        let (mut query, cpp) = (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, filter));
        let careless = QueryFilter::default().with_exclude_flags(PolyFlags::empty());
        for pair in points(&twins.ours, 1_000, 2).chunks(2) {
            let path =
                query.find_path(pair[0].0, pair[1].0, pair[0].1, pair[1].1, &careless).unwrap();
            let (mut ours, mut theirs) = (
                PathCorridor::new(pair[0].0, pair[0].1).unwrap(),
                CppCorridor::new(&cpp, pair[0].1, pair[1].1, &path),
            );
            ours.set_corridor(pair[1].1, &path).unwrap();
            assert_eq!(ours.is_valid(&query, 6, filter), theirs.is_valid(&cpp, 6), "{name}");
            ours.trim_invalid_path(&query, pair[1].0, pair[1].1, filter).unwrap();
            theirs.trim(&cpp, pair[1]);
            assert_eq!(
                (ours.position(), ours.target(), ours.path().to_vec()),
                theirs.state(&cpp),
                "{name}"
            );
        }
    });
}
