//! With `compat`, every stage equals Recast 1.6.0's bit for bit. A mismatch names the first stage.

use landmark::{MeshMerger, Partition, RecastBuilder, RecastConfig, RecastContext};
use landmark_common::TriMesh;
use recast_rs_benches::levels::{self, DEMO_LEVELS};
use recast_rs_benches::recast::{Job, Layout, bake_tile, merge};
use recast_rs_benches::stages::{self, Marks, Stage};
use recast_test_levels::{Random, Scene, town};

const PARTITIONS: [Partition; 3] = [Partition::Watershed, Partition::Monotone, Partition::Layers];

fn compat() -> RecastConfig {
    RecastConfig::default().with_compat(true)
}

fn assert_same(ours: &[Stage], theirs: &[Stage], what: &dyn Fn() -> String) {
    assert_eq!(ours.len(), theirs.len(), "{}", what());
    for ((name, ours), (their_name, theirs)) in ours.iter().zip(theirs) {
        assert_eq!(name, their_name);
        if ours != theirs {
            let at = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
            let near =
                |words: &[u32]| words[at.saturating_sub(6)..words.len().min(at + 6)].to_vec();
            panic!(
                "stage `{name}` differs at word {at}:\nours {:?}\nC++  {:?}\n{}",
                near(ours),
                near(theirs),
                what()
            );
        }
    }
}

fn job_config(config: &RecastConfig, job: &Job) -> RecastConfig {
    let [width, height] = job.size;
    RecastConfig {
        width,
        height,
        ..config.clone().with_bounds(job.bmin, job.bmax).with_border_size(job.border)
    }
}

/// Compares the stages called one by one, then the builder's tiles. Returns the polygon count.
fn compare(name: &str, mesh: &TriMesh, config: &RecastConfig, marks: Option<&Marks>) -> i32 {
    let (mut expected, mut polygons) = (Vec::new(), 0);
    for job in &Layout::new(mesh, config).jobs {
        let mut theirs = Vec::new();
        let baked =
            bake_tile(&mesh.vertices, job, config, marks, &mut theirs).expect("C++ bakes it");
        let ours = stages::run(&mesh.vertices, &job.indices, &job_config(config, job), marks);
        assert_same(&ours, &theirs, &|| format!("{name}, tile {:?}, {config:?}", job.tile));
        if baked.polygons.npolys > 0 {
            expected.extend(theirs.drain(theirs.len() - 2..));
            polygons += baked.polygons.npolys;
        }
    }
    if marks.is_none() {
        let builder = RecastBuilder::new(config.clone());
        let tiles = builder.tiled(&mesh.vertices, &mesh.indices).unwrap().build_all().unwrap();
        let ours: Vec<Stage> = tiles
            .iter()
            .map(|tile| tile.voxel_meshes().unwrap())
            .flat_map(|(mesh, detail)| stages::meshes(mesh, detail))
            .collect();
        assert_same(&ours, &expected, &|| format!("{name}, through the builder, {config:?}"));
    }
    polygons
}

fn compare_all_ways(name: &str, mesh: &TriMesh) {
    let marks = Marks::within(mesh.calculate_bounds());
    for (partition, tile_size) in
        PARTITIONS.into_iter().flat_map(|partition| [(partition, 0), (partition, 32)])
    {
        let config = compat().with_partition(partition).with_tile_size(tile_size);
        assert!(compare(name, mesh, &config, None) > 0);
        compare(name, mesh, &config, Some(&marks));
    }
}

fn random_config(random: &mut Random) -> RecastConfig {
    let mut whole = |low: i32, high: i32| low + random.below((high - low + 1) as usize) as i32;
    let config = RecastConfig {
        walkable_height: whole(3, 14),
        walkable_climb: whole(0, 8),
        walkable_radius: whole(0, 4),
        max_edge_len: [0, 8, 40, 90][whole(0, 3) as usize],
        min_region_area: whole(0, 12).pow(2),
        merge_region_area: whole(0, 40).pow(2),
        max_vertices_per_polygon: [3, 4, 5, 6, 6, 6, 9, 12][whole(0, 7) as usize],
        partition: PARTITIONS[whole(0, 2) as usize],
        tile_size: [0, 0, 16, 31, 48, 100][whole(0, 5) as usize],
        ..compat()
    };
    RecastConfig {
        cs: random.range(0.15, 0.7),
        ch: random.range(0.08, 0.4),
        walkable_slope_angle: random.range(20.0, 75.0),
        max_simplification_error: random.range(0.3, 3.0),
        detail_sample_dist: random.range(1.5, 12.0),
        detail_sample_max_error: random.range(0.2, 3.0),
        ..config
    }
}

fn compare_random_settings(levels: &[(&str, TriMesh)], seeds: std::ops::Range<u64>) {
    let mut polygons = 0;
    for (seed, (name, mesh)) in seeds.zip(levels.iter().cycle()) {
        let mut random = Random::new(seed);
        let marks = random.chance(0.3).then(|| Marks::within(mesh.calculate_bounds()));
        polygons += compare(
            &format!("{name}, seed {seed}"),
            mesh,
            &random_config(&mut random),
            marks.as_ref(),
        );
    }
    assert!(polygons > 0);
}

/// `RECAST_SEEDS` multiplies the number of random cases.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count
        * std::env::var("RECAST_SEEDS").map_or(1, |factor| factor.parse().expect("a whole number"))
}

#[test]
fn demo_levels_equal_recast() {
    DEMO_LEVELS.into_iter().for_each(|name| compare_all_ways(name, &levels::demo(name)));
}

#[test]
fn our_levels_equal_recast() {
    for name in ["stairs", "bridge", "two_storeys", "hill", "village"] {
        compare_all_ways(name, &levels::own(name));
    }
}

#[test]
fn towns_equal_recast() {
    compare_all_ways("small town", &town(60.0, 4));
    compare_all_ways("town", &town(100.0, 2));
    // Layers in one tile are left out at this size: C++ merges polygons in cubic time.
    let (large, [watershed, monotone, layers]) = (town(320.0, 1), PARTITIONS);
    for (partition, tile_size) in [(watershed, 0), (watershed, 64), (monotone, 0), (layers, 64)] {
        let config = compat().with_partition(partition).with_tile_size(tile_size);
        assert!(compare("large town", &large, &config, None) > 0);
    }
}

#[test]
fn random_settings_equal_recast() {
    let mut levels: Vec<_> =
        DEMO_LEVELS.into_iter().map(|name| (name, levels::demo(name))).collect();
    levels.extend([("village", levels::own("village")), ("town", town(60.0, 3))]);
    compare_random_settings(&levels, seeds(100));
}

#[test]
#[ignore = "needs RECAST_DATA"]
fn third_party_levels_equal_recast() {
    let levels = ["house", "bridge", "zdm2"].map(|name| (name, levels::external(name)));
    levels.iter().for_each(|(name, mesh)| compare_all_ways(name, mesh));
    compare_random_settings(&levels, seeds(50));
}

/// Corners on the sides of cells, and cuts far from the origin, leave the rasterizer's fast paths.
#[test]
fn triangles_on_cell_sides_and_far_away_equal_recast() {
    for seed in seeds(200) {
        let mut random = Random::new(seed);
        let (cs, origin) =
            ([0.25, 0.3, 0.5][random.below(3)], [0.0, -7.0, 30_000.0, 500_000.0][random.below(4)]);
        let mut scene = Scene::new().floor([origin; 2], [origin + 12.0; 2], 0.0);
        for _ in 0..60 {
            let (centre, reach) =
                ([random.below(56), random.below(56)], [2, 6, 40][random.below(3)]);
            let mut along =
                |centre: usize| origin + ((centre + random.below(reach)) as f32 - 12.0) * cs;
            let corners =
                [0; 3].map(|_| [along(centre[0]), (along(12) - origin) * 0.25, along(centre[1])]);
            scene = scene.face(&corners);
        }
        let config = compat().with_cell_size(cs).with_tile_size([0, 16][random.below(2)]);
        let config = config.with_bounds([origin, 0.0, origin], [origin + 12.0, 3.0, origin + 12.0]);
        compare(&format!("seed {seed}"), &scene.build(), &config.with_walkable_radius(0), None);
    }
}

#[test]
fn the_capacities_of_recast_are_kept() {
    let tower = (0..70)
        .fold(Scene::new(), |scene, floor| scene.floor([0.0; 2], [6.0; 2], floor as f32 * 3.0));
    assert!(compare("70 floors", &tower.build(), &compat(), None) > 0);
    let sky =
        Scene::new().floor([0.0; 2], [50.0; 2], 0.0).floor([10.0; 2], [20.0; 2], 4000.0).build();
    assert!(compare("a platform above 13 bits", &sky, &compat(), None) > 0);
    let plain = Scene::new().floor([0.0; 2], [50.0; 2], 0.0).build();
    assert!(
        compare("a radius above 7 bits", &plain, &compat().with_walkable_radius(130), None) > 0
    );
}

#[test]
fn merged_tiles_equal_recast() {
    for name in DEMO_LEVELS {
        let (mesh, config) = (levels::demo(name), compat().with_tile_size(48));
        let bake = |job| bake_tile(&mesh.vertices, job, &config, None, &mut ()).unwrap();
        let layout = Layout::new(&mesh, &config);
        let theirs: Vec<_> =
            layout.jobs.iter().map(bake).filter(|tile| tile.polygons.npolys > 0).collect();
        let builder = RecastBuilder::new(config.clone());
        let tiles = builder.tiled(&mesh.vertices, &mesh.indices).unwrap().build_all().unwrap();
        let tiles = tiles.iter().map(|tile| tile.voxel_meshes().unwrap());
        let (polygons, detail) = MeshMerger::default().merge(&RecastContext::new(), tiles).unwrap();
        assert_same(&stages::meshes(&polygons, &detail), &merge(&theirs), &|| name.to_owned());
    }
}
