//! JSON and postcard.

use landmark::{AgentProfile, ConvexVolume, Partition, Precision, RecastConfig};
use recast_test_levels::Random;
use waymark::{OffMeshConnection, PolyFlags};
use waymark_tilecache::{Obstacle, TileCache, TileCacheBuilder, TileCacheLayer};

use crate::support::*;

fn sample() -> TileCache {
    sample_with(Precision::Exact)
}

fn sample_with(precision: Precision) -> TileCache {
    let (level, config) =
        (floor_with_deck().build(), RecastConfig::default().with_precision(precision));
    let config = config.with_max_edge_len(20).with_true_climb(None).with_true_radius(None);
    let builder = TileCacheBuilder::new(config).with_area_flags(|area| {
        if area == 3 { PolyFlags::WALK | PolyFlags::DOOR } else { PolyFlags::WALK }
    });
    let mut cache = builder.build(&level.vertices, &level.indices).unwrap();
    let gone = cache.add_obstacle([1.0; 3], 1.0, 1.0).unwrap();
    cache.add_obstacle([8.0, 4.0, 6.0], 1.0, 2.0).unwrap();
    cache.add_oriented_box_obstacle([20.0, 1.0, 20.0], [3.0, 1.0, 0.5], 0.5).unwrap();
    let pond = [[30.0, 0.0, 20.0], [36.0, 0.0, 20.0], [33.0, 0.0, 26.0]];
    cache.insert_obstacle(Obstacle::prism(pond, 0.0, 1.0).with_area(3)).unwrap();
    cache.remove_obstacle(gone).unwrap();
    let link = OffMeshConnection::new([5.0, 4.0, 11.0], [5.0, 0.0, 14.0]).with_id(7).with_cost(2.0);
    cache.nav_mesh_mut().add_off_mesh_connection(link).unwrap();
    cache
}

/// Its base tiles were baked with this precision.
fn assert_is_sample(loaded: TileCache, precision: Precision) {
    let [loaded, sample] = edited_beside_the_sample(loaded, precision);
    assert!(polygons(loaded.nav_mesh()) == polygons(sample.nav_mesh()));
}

/// The samples of version 1 have their floors a cell above the level's, and keep them there. That moves the
/// foot of the ramp, so their polygons are not quite those of a fresh bake.
fn assert_is_stored_sample(loaded: TileCache) {
    let [loaded, sample] = edited_beside_the_sample(loaded, Precision::Voxel);
    let areas = [&loaded, &sample].map(|cache| cache.nav_mesh().summary().area);
    assert!((areas[0] - areas[1]).abs() < 0.01 * areas[1], "{areas:?}");
    // Plain floor, the deck, the pond, and each obstacle.
    for spot in
        [[3.0, 0.0, 25.0], [3.0, 4.0, 3.0], [33.0, 0.0, 22.0], [8.0, 4.0, 6.0], [20.0, 0.0, 20.0]]
    {
        let ground = |cache: &TileCache, lift: f32| {
            ground_at(cache.nav_mesh(), spot)
                .map(|(poly, y)| (poly.flags(), ((y - lift) * 1e3).round()))
        };
        assert_eq!(ground(&loaded, 0.2), ground(&sample, 0.0), "{spot:?}");
    }
}

/// Compares all but the polygons, and gives both the same edit.
fn edited_beside_the_sample(mut loaded: TileCache, precision: Precision) -> [TileCache; 2] {
    let mut sample = sample_with(precision);
    assert!(loaded.obstacles().eq(sample.obstacles()));
    assert_eq!(
        (loaded.params(), loaded.settings().config()),
        (sample.params(), &sample.settings().config().clone().with_precision(Precision::Exact))
    );
    assert!(loaded.nav_mesh().off_mesh_connections().eq(sample.nav_mesh().off_mesh_connections()));
    let added = [&mut loaded, &mut sample].map(|cache| {
        (cache.add_obstacle([14.0, 0.0, 14.0], 2.0, 2.0).unwrap(), cache.update().is_ok())
    });
    assert_eq!(added[0], added[1]);
    [loaded, sample]
}

#[test]
fn a_saved_cache_comes_back_with_its_obstacles_links_and_flags() {
    for bytes in [sample().to_postcard_bytes().unwrap(), sample().to_json_bytes().unwrap()] {
        assert_is_sample(TileCache::from_bytes(&bytes).unwrap(), Precision::Exact);
    }
}

#[test]
fn files_of_version_1_still_load() {
    assert_is_stored_sample(
        TileCache::from_json_bytes(include_bytes!("../samples/v1.json")).unwrap(),
    );
    assert_is_stored_sample(
        TileCache::from_postcard_bytes(include_bytes!("../samples/v1.postcard")).unwrap(),
    );
}

#[test]
fn files_of_version_2_still_load() {
    for bytes in
        [&include_bytes!("../samples/v2.json")[..], include_bytes!("../samples/v2.postcard")]
    {
        let mut loaded = TileCache::from_bytes(bytes).unwrap();
        let (poly, _) = ground_at(loaded.nav_mesh(), [3.0, 0.0, 25.0]).unwrap();
        assert_eq!((poly.area(), loaded.nav_mesh().area_costs()[3]), (6, 7.5));
        let poly = poly.reference();
        loaded.nav_mesh_mut().set_poly_area(poly, 0).unwrap();
        assert_is_sample(loaded, Precision::Voxel);
    }
    let layer = TileCacheLayer::from_bytes(include_bytes!("../samples/v2.layer")).unwrap();
    let [mut cache, mut sample] = [Precision::Voxel; 2].map(sample_with);
    cache.remove_tile(0, 0).and(cache.add_tiles([layer])).unwrap();
    cache.update().and(sample.update()).unwrap();
    assert!(polygons(cache.nav_mesh()) == polygons(sample.nav_mesh()));
}

#[test]
fn version_4_keeps_the_precision_and_the_agents_true_size() {
    let agent = AgentProfile::default().with_height(1.7).with_max_climb(0.45);
    let config = RecastConfig::for_agent(agent.with_precision(Precision::Voxel)).with_tile_size(48);
    let level = floor(9.0, 9.0).build();
    let cache = TileCacheBuilder::new(config.clone()).build(&level.vertices, &level.indices);
    let cache = cache.unwrap();
    for bytes in [
        &cache.to_postcard_bytes().unwrap()[..],
        &cache.to_json_bytes().unwrap(),
        include_bytes!("../samples/v4.json"),
        include_bytes!("../samples/v4.postcard"),
    ] {
        assert_eq!(TileCache::from_bytes(bytes).unwrap().settings().config(), &config);
    }
}

#[test]
fn links_keep_their_handles_and_the_settings_their_volumes() {
    let pond = ConvexVolume::new([[2.0, 0.0, 2.0], [9.0, 0.0, 2.0], [5.0, 0.0, 9.0]], -1.0, 1.0, 4);
    let (level, config) =
        (floor(30.0, 12.0).build(), RecastConfig::default().with_partition(Partition::Monotone));
    let builder = TileCacheBuilder::new(config).with_volumes(&[pond.unwrap()]);
    let mut cache = builder.build(&level.vertices, &level.indices).unwrap();
    let link =
        |id: u32| OffMeshConnection::new([3.0, 0.0, 3.0], [20.0, 0.0, id as f32]).with_id(id);
    let links = cache.nav_mesh_mut().add_off_mesh_connections([1, 2, 3].map(link)).unwrap();
    cache.nav_mesh_mut().remove_off_mesh_connection(links[0]).unwrap();
    for bytes in [cache.to_json_bytes(), cache.to_postcard_bytes()] {
        let mut loaded = TileCache::from_bytes(&bytes.unwrap()).unwrap();
        assert!(
            loaded.nav_mesh().off_mesh_connections().eq(cache.nav_mesh().off_mesh_connections())
        );
        assert_eq!(loaded.settings().config(), cache.settings().config());
        let layers = loaded.build_layers(&level.vertices, &level.indices).unwrap();
        loaded.add_tiles(layers).and(loaded.update()).unwrap();
        assert_eq!(ground_at(loaded.nav_mesh(), [5.0, 0.0, 4.0]).unwrap().0.area(), 4);
    }
}

#[test]
fn json_loads_as_editors_save_it() {
    let text = String::from_utf8(sample().to_json_bytes().unwrap()).unwrap();
    let text = format!("\u{feff}\r\n {}\r\n", text.replace(",\"", ",\r\n\t\""));
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [text.as_bytes(), &wide]
        .map(|bytes| TileCache::from_bytes(bytes).unwrap())
        .into_iter()
        .for_each(|cache| assert_is_sample(cache, Precision::Exact));
}

#[test]
fn other_kinds_versions_and_damage_are_named() {
    let json = String::from_utf8(sample().to_json_bytes().unwrap()).unwrap();
    let mut flipped = sample().to_postcard_bytes().unwrap();
    flipped[300] ^= 1;
    let cases = [
        (json.replace("\"version\":2", "\"version\":6").into_bytes(), "version 6 is not supported"),
        (json.replace("\"handle\":3", "\"handle\":2").into_bytes(), "twice"),
        (json.replace("\"radius\":1.0", "\"radius\":-1.0").into_bytes(), "radius"),
        (sample().nav_mesh().to_json_bytes().unwrap(), "waymark-navmesh"),
        (flipped, "checksum"),
        (b"v 0 0 0".into(), "not a tile cache"),
    ];
    for (bytes, words) in cases {
        let message = TileCache::from_bytes(&bytes).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let mut random = Random::new(1);
    for bytes in [sample().to_postcard_bytes().unwrap(), sample().to_json_bytes().unwrap()] {
        assert!(
            (0..100).all(|_| TileCache::from_bytes(&bytes[..random.below(bytes.len())]).is_err())
        );
    }
}

#[test]
#[cfg(feature = "std")]
fn files_on_disk_load_and_a_missing_one_is_named() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("tile-cache");
    sample().save_to_postcard(&path).unwrap();
    assert_is_sample(TileCache::load(&path).unwrap(), Precision::Exact);
    sample().save_to_json(&path).unwrap();
    assert_is_sample(TileCache::load(&path).unwrap(), Precision::Exact);
    let error = TileCache::load("no-such-cache").unwrap_err();
    assert!(matches!(error, waymark_tilecache::TileCacheError::Io { .. }));
    assert!(error.to_string().contains("no-such-cache"));
}

/// Adds, moves or removes an obstacle, streams a tile through its layers' bytes, or updates.
fn edit(cache: &mut TileCache, random: &mut Random, through_bytes: bool) {
    let handles: Vec<_> = cache.obstacles().map(|(handle, _)| handle).collect();
    match (random.below(6), handles.get(random.below(handles.len().max(1)))) {
        (0, Some(&handle)) => cache.remove_obstacle(handle).unwrap(),
        (1, Some(&handle)) => cache.move_obstacle(handle, random_spot(random, 0.0)).unwrap(),
        (2, _) => {
            let layers = cache.remove_tile(random.below(3) as i32, random.below(2) as i32).unwrap();
            let stored = |layer: TileCacheLayer| match through_bytes {
                true => TileCacheLayer::from_bytes(&layer.to_bytes()).unwrap(),
                false => layer,
            };
            cache.add_tiles(layers.into_iter().map(stored)).unwrap();
        }
        (3, _) => drop(cache.update().unwrap()),
        _ => {
            let obstacle = random_obstacle(random, 0.0).with_area([0, 0, 3][random.below(3)]);
            cache.insert_obstacle(obstacle).unwrap();
        }
    }
}

#[test]
fn a_save_changes_nothing_that_later_edits_give() {
    for seed in 0..16 {
        let (mut unsaved, mut random) = (sample(), Random::new(seed));
        (0..10).for_each(|_| edit(&mut unsaved, &mut random, false));
        let save = [TileCache::to_json_bytes, TileCache::to_postcard_bytes][seed as usize % 2];
        let saved = TileCache::from_bytes(&save(&unsaved).unwrap()).unwrap();
        let [saved, unsaved] =
            [(saved, true), (unsaved, false)].map(|(mut cache, through_bytes)| {
                let mut random = Random::new(1000 + seed);
                (0..10).for_each(|_| edit(&mut cache, &mut random, through_bytes));
                cache.update().unwrap();
                cache
            });
        assert!(saved.obstacles().eq(unsaved.obstacles()), "seed {seed}");
        assert!(polygons(saved.nav_mesh()) == polygons(unsaved.nav_mesh()), "seed {seed}");
    }
}

#[test]
fn a_wide_link_keeps_its_edges_its_kind_and_its_arc() {
    let mut cache = sample();
    let edges = [[[3.0, 4.0, 11.0], [9.0, 4.0, 11.0]], [[3.0, 0.0, 14.0], [9.0, 0.0, 14.0]]];
    let link =
        OffMeshConnection::between_edges(edges[0], edges[1]).with_kind(waymark::LinkKind::Drop);
    let link = link.with_arc(waymark::ArcShape { height: 0.5, lead: 1.0 });
    let handle = cache.nav_mesh_mut().add_off_mesh_connection(link).unwrap();
    for bytes in [cache.to_json_bytes(), cache.to_postcard_bytes()] {
        let loaded = TileCache::from_bytes(&bytes.unwrap()).unwrap();
        let poly = loaded.nav_mesh().poly(handle).unwrap();
        assert!(poly.off_mesh_connection() == Some(&link) && !poly.links().is_empty());
    }
}
