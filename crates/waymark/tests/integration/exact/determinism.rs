//! A mesh depends on the level alone: not on threads, the order of triangles, or earlier bakes.

use landmark::RecastBuilder;
use recast_test_levels::{Random, Scene};
use waymark::{NavMesh, Vec3};

use super::levels::own_levels;
use super::soups::soup;
use super::{Case, seeds};
use crate::support::{bake_mesh, graph};

fn cases() -> impl Iterator<Item = Case> {
    let levels = own_levels().into_iter().map(|case| case.placed(0.61, [0.0; 3]));
    levels.flat_map(|case| [case.clone(), case.tiled(32)]).chain(seeds(6).map(soup))
}

/// Every polygon by its place, with its links and its heights.
#[track_caller]
fn assert_same_ground(one: &NavMesh, other: &NavMesh, name: &str) {
    let describe = |mesh: &NavMesh| {
        let detail = mesh.polys().flat_map(|poly| poly.detail_triangles());
        let mut detail: Vec<_> = detail.map(|triangle| format!("{triangle:?}")).collect();
        detail.sort();
        [graph(mesh), detail].concat()
    };
    let (one, other) = (describe(one), describe(other));
    one.iter().zip(&other).for_each(|(one, other)| assert_eq!(one, other, "{name}"));
    assert_eq!(one.len(), other.len(), "{name}");
}

#[track_caller]
fn assert_same_bytes(one: &NavMesh, other: &NavMesh, name: &str) {
    if one.to_binary_bytes().unwrap() != other.to_binary_bytes().unwrap() {
        assert_same_ground(one, other, name);
        panic!("{name}: the ground is the same, and the bytes are not");
    }
}

#[test]
#[cfg(all(feature = "parallel", not(target_family = "wasm")))]
fn one_thread_and_three_give_the_same_bytes() {
    let pools = [1, 3].map(|n| rayon::ThreadPoolBuilder::new().num_threads(n).build().unwrap());
    for case in cases() {
        let [one, three] = pools.each_ref().map(|pool| pool.install(|| case.bake()));
        assert_same_bytes(&one, &three, &case.name);
    }
}

#[test]
fn shuffled_triangles_give_the_same_bytes() {
    let mut random = Random::new(1);
    for case in cases() {
        let mut shuffled = case.clone();
        let triangles = shuffled.source.indices.as_chunks_mut::<3>().0;
        (1..triangles.len()).for_each(|i| triangles.swap(i, random.below(i + 1)));
        assert_same_bytes(&case.bake(), &shuffled.bake(), &case.name);
    }
}

#[test]
fn a_local_rebake_equals_a_full_bake() {
    for (seed, case) in (0..).zip(own_levels().into_iter().chain(seeds(8).map(soup))) {
        let (mut random, (min, max)) = (Random::new(seed), case.source.calculate_bounds());
        let place = [random.range(min.x, max.x), 0.0, random.range(min.z, max.z)];
        let block = Scene::new().cuboid([-1.5, min.y, -0.4], [1.5, max.y + 2.0, 0.4]);
        let block = Scene::new().place(block, random.range(0.0, 6.3), place).build();
        let mut with_block = case.source.clone();
        with_block.append(&block);

        let config = case.config().with_tile_size(24).with_bounds_around(min, max + Vec3::Y * 5.0);
        let builder = RecastBuilder::new(config.clone());
        let mut mesh = bake_mesh(&case.source, config.clone());
        let (low, high) = block.calculate_bounds();
        for (level, edit) in [(&with_block, "added"), (&case.source, "removed")] {
            let bake = builder.tiled(&level.vertices, &level.indices).unwrap();
            mesh.rebake(&bake.touching(low, high)).unwrap();
            let name = format!("{}, a block {edit} at {place:?}", case.name);
            assert_same_ground(&mesh, &bake_mesh(level, config.clone()), &name);
        }
    }
}
