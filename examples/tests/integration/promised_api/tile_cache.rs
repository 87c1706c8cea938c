//! `waymark-tilecache`.

use landmark::RecastConfig;
use waymark::NavMesh;
use waymark_tilecache::*;

use super::{Outcome, floor, is_owned};

#[test]
fn obstacles_come_and_go() -> Outcome {
    use TileCacheError as E;
    let params = TileCacheParams {
        origin: [0.0; 3],
        cs: 0.3,
        ch: 0.2,
        width: 48_i32,
        height: 48_i32,
        max_obstacles: 128_i32,
    };
    assert!(TileCache::new(TileCacheParams::default())?.update()?.tiles().is_empty());
    let (mut cache, level) = (TileCache::new(params)?, floor()?);
    cache.init(TileCacheBuilder::new(RecastConfig::default()))?;
    cache.attach_to_nav_mesh(NavMesh::new(params.nav_mesh_params())?);
    let layers: Vec<TileCacheLayer> = cache.build_layers(&level.vertices, &level.indices)?;
    let _: TileCacheLayerHeader = layers[0].header();
    cache.add_tiles(layers)?;
    cache.update()?;
    let open = cache.nav_mesh().poly_count();

    let obstacles: [ObstacleRef; 3] = [
        cache.add_obstacle(Vec3::new(4.0, 0.0, 4.0), 1.0, 2.0)?,
        cache.add_box_obstacle([8.0, 0.0, 3.0], &[9.0, 2.0, 4.0])?,
        cache.add_oriented_box_obstacle([5.0, 1.0, 9.0], &Vec3::ONE, 0.5)?,
    ];
    assert_eq!(cache.update()?.tiles(), [[0, 0]]);
    assert!(cache.nav_mesh().poly_count() > open);
    obstacles.into_iter().try_for_each(|obstacle| cache.remove_obstacle(obstacle))?;
    cache.update()?;
    assert_eq!(cache.nav_mesh().poly_count(), open);
    is_owned(&cache);

    has_variants!(E:
        E::InvalidParam { .. }, E::OutOfMemory { resource: _ }, E::TileNotFound { x: _, y: _ },
        E::ObstacleNotFound, E::InvalidRegionData(_), E::InvalidAreaData(_), E::Detour(_),
        E::Serialization(_), E::Io { .. },
    );
    Ok(())
}
