//! `waymark-tilecache`.

use landmark::RecastConfig;
use waymark::NavMesh;
use waymark_tilecache::*;

use super::{Outcome, floor, is_owned};

#[test]
fn obstacles_come_and_go() -> Outcome {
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
    let places =
        layers.iter().map(TileCacheLayer::header).map(|at: TileCacheLayerHeader| [at.x, at.z]);
    assert!(places.eq([[0, 0], [1, 0], [0, 1], [1, 1]]));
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

    assert!(matches!(cache.remove_obstacle(obstacles[0]), Err(TileCacheError::ObstacleNotFound)));
    assert!(matches!(cache.remove_tile(7, 9), Err(TileCacheError::TileNotFound { x: 7, y: 9 })));
    Ok(())
}
