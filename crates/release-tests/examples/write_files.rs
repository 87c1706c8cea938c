//! Writes one file of every stored format into the folder that is given, which must hold the
//! manual's scene as `manual-scene.toml` with the files that it names.
//!
//! All but the scene and the grid are of two banks, 20 deep, on x from 0 to 20 and from 26 to 40.

use std::path::Path;
use std::{env, fs};

use landmark::{ConvexVolume, RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use waymark::binary_format::RefWidth;
use waymark::{NavMesh, NavMeshQuery, OffMeshConnection, PolyFlags, QueryFilter};
use waymark_dynamic::{DynamicNavMesh, DynamicNavMeshConfig};
use waymark_grid::{Compact2D, Gradient};
use waymark_scene::Scene;
use waymark_tilecache::{Obstacle, TileCacheBuilder};

type Outcome = Result<(), Box<dyn std::error::Error>>;

const POND: [[f32; 3]; 4] =
    [[3.0, 0.0, 12.0], [9.0, 0.0, 12.0], [9.0, 0.0, 18.0], [3.0, 0.0, 18.0]];

fn main() -> Outcome {
    let folder = env::args().nth(1).ok_or("give the folder")?;
    env::set_current_dir(Path::new(&folder))?;
    let banks = recast_test_levels::Scene::new()
        .floor([0.0, 0.0], [20.0, 20.0], 0.0)
        .floor([26.0, 0.0], [40.0, 20.0], 0.0)
        .build();
    meshes(&banks)?;
    tile_cache(&banks)?;
    voxels(&banks)?;

    let scene = Scene::load("manual-scene.toml")?;
    scene.bake("human")?.save("artifact.nav")?;
    fs::write("scene.toml", scene.to_toml()?)?;

    let grid = Compact2D::from_text(".3#\n...")?.with_corner_cutting(true);
    let mut field = Gradient::from_mesh(&grid);
    field.set_distance(0, 0.5);
    field.spread(&grid);
    fs::write("grid.json", serde_json::to_vec(&grid)?)?;
    Ok(fs::write("gradient.json", serde_json::to_vec(&field)?)?)
}

fn leap() -> OffMeshConnection {
    OffMeshConnection::new([18.0, 0.0, 5.0], [28.0, 0.0, 5.0])
        .with_id(7)
        .with_radius(1.0)
        .with_area(9)
        .with_bidirectional(false)
}

fn flags_of(area: u8) -> PolyFlags {
    if area == 5 { PolyFlags::WALK | PolyFlags::SWIM } else { PolyFlags::WALK }
}

fn meshes(banks: &TriMesh) -> Outcome {
    let builder = RecastBuilder::new(RecastConfig::default().with_tile_size(48))
        .with_volumes(&[ConvexVolume::new(POND, -1.0, 1.0, 5)?]);
    let bake = || builder.tiled(&banks.vertices, &banks.indices);
    for shard in [1, 2] {
        NavMesh::from_tiled_bake(&bake()?.shard(shard, 2))?
            .save_to_binary(format!("shard-{shard}.bin"))?;
    }
    let mut mesh = NavMesh::from_tiled_bake_with(&bake()?, flags_of)?;
    // The first tile gets a second life, and so a salt of 2.
    let first = mesh.tile_at(0, 0, 0).ok_or("no tile")?.data().clone();
    fs::write("tile.bin", first.to_bytes(RefWidth::Bits32)?)?;
    let first = mesh.replace_tiles([], [first])?[0];
    let (door, _) = NavMeshQuery::new(&mesh).snap([3.0, 0.0, 3.0], &QueryFilter::default())?;
    mesh.set_poly_flags(door, PolyFlags::from_bits_retain(0x8005))?;
    mesh.add_off_mesh_connection(leap())?;
    fs::write("tile-state.bin", mesh.store_tile_state(first)?)?;
    fs::write("set-32.bin", mesh.to_binary_bytes_with(RefWidth::Bits32)?)?;
    fs::write("set-64.bin", mesh.to_binary_bytes_with(RefWidth::Bits64)?)?;
    fs::write("mesh.postcard", mesh.to_postcard_bytes()?)?;
    Ok(mesh.save_to_json("mesh.json")?)
}

fn tile_cache(banks: &TriMesh) -> Outcome {
    let builder = TileCacheBuilder::new(RecastConfig::default()).with_area_flags(flags_of);
    let mut cache = builder.build(&banks.vertices, &banks.indices)?;
    cache.add_obstacle([12.0, 0.0, 10.0], 1.5, 2.0)?;
    cache.add_oriented_box_obstacle([34.0, 1.0, 14.0], [2.0, 1.0, 1.0], 0.5)?;
    cache.insert_obstacle(Obstacle::prism(POND, -1.0, 1.0).with_area(5))?;
    cache.nav_mesh_mut().add_off_mesh_connection(leap().with_cost(2.0))?;
    cache.save_to_json("cache.json")?;
    cache.save_to_postcard("cache.postcard")?;
    Ok(fs::write("cache-layer.bin", cache.remove_tile(0, 0)?[0].to_bytes())?)
}

fn voxels(banks: &TriMesh) -> Outcome {
    let config = DynamicNavMeshConfig::default()
        .with_bounds([0.0, -2.0, 0.0], [40.0, 6.0, 20.0])
        .with_cell_size(1.0)
        .with_walkable_radius(1.0)
        .with_walkable_height(1.6);
    let file =
        DynamicNavMesh::from_triangles(config, &banks.vertices, &banks.indices)?.to_voxel_file();
    fs::write("plain.voxels", file.to_uncompressed_bytes()?)?;
    Ok(file.save("lz4.voxels")?)
}
