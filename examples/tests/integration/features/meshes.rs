//! `waymark`: meshes and their files.

use std::path::Path;

use waymark::*;

use super::{Outcome, baked_floor, floor_mesh, is_owned};

#[test]
fn tiles_are_added_changed_and_removed() -> Outcome {
    let (polygons, detail) = baked_floor()?;
    let tile: NavMeshCreateParams =
        NavMeshCreateParamsBuilder::from_recast(&polygons, &detail).build()?;
    let mut mesh = NavMesh::new(NavMeshParams {
        origin: [0.0; 3],
        tile_width: 20.1,
        tile_height: 20.1,
        max_tiles: 4_i32,
        max_polys_per_tile: 256_i32,
    })?;
    let tile = mesh.add_tile(tile)?;
    let whole: &MeshTile = mesh.tile(tile)?;
    let poly: Poly = whole.polys().next().ok_or("no polygon")?;
    let (header, links, tree): (&TileHeader, &[Link], &[BVNode]) =
        (whole.header(), poly.links(), whole.data().bv_nodes());
    assert_eq!((header.walkable_height, tree.len()), (2.0, 2 * whole.poly_count() - 1));
    assert!(links.iter().all(|link| link.target().tile() == tile));
    assert_eq!(poly.off_mesh_connection(), None::<&OffMeshConnection>);
    assert_eq!((poly.area(), poly.flags()), (0, PolyFlags::WALK));

    let poly: PolyRef = poly.reference();
    let (salt, tile_index, poly_index): (u32, u32, u32) = decode_poly_ref(poly);
    assert_eq!(encode_poly_ref(salt, tile_index, poly_index), poly);
    let state: Vec<u8> = mesh.store_tile_state(tile)?;
    mesh.set_poly_flags(poly, PolyFlags::DOOR)?;
    mesh.set_poly_area(poly, 7)?;
    mesh.restore_tile_state(tile, &state)?;
    assert_eq!((mesh.poly(poly)?.area(), mesh.poly(poly)?.flags()), (0, PolyFlags::WALK));
    mesh.remove_tile(tile)?;
    assert_eq!(mesh.poly_count(), 0);
    is_owned(&mesh);
    Ok(())
}

#[test]
fn meshes_come_back_from_each_format() -> Outcome {
    let (mesh, folder) = (floor_mesh()?, Path::new(env!("CARGO_TARGET_TMPDIR")));
    let (binary, json) = (folder.join("floor.bin"), folder.join("floor.json"));
    mesh.save_to_binary(&binary)?;
    mesh.save_to_json(&json)?;
    let bytes: Vec<u8> = mesh.to_binary_bytes()?;
    assert_eq!(binary_format::detect(&bytes)?, binary_format::FileFormat::Set32);
    for copy in [
        NavMesh::load_from_binary(&binary)?,
        NavMesh::load_from_json(&json)?,
        NavMesh::from_binary_bytes(&bytes)?,
        NavMesh::from_json_bytes(&mesh.to_json_bytes()?)?,
        NavMesh::from_postcard_bytes(&mesh.to_postcard_bytes()?)?,
        NavMesh::from_binary_bytes(&mesh.to_postcard_bytes()?)?,
    ] {
        assert_eq!(copy.poly_count(), mesh.poly_count());
    }
    Ok(())
}

#[test]
fn flags_filters_and_errors_have_their_values() {
    use DetourError as E;
    use PolyFlags as F;
    let flags = [F::WALK, F::SWIM, F::DOOR, F::JUMP, F::DISABLED, F::CLIMB];
    assert_eq!(flags.map(|flag| flag.bits()), [1_u16, 2, 4, 8, 16, 32]);
    let QueryFilter { include_flags, exclude_flags, area_cost } = QueryFilter::default();
    assert_eq!((include_flags, exclude_flags, area_cost), (F::all(), F::DISABLED, [1.0_f32; 64]));
    assert!(matches!(
        [&b"a level"[..], b"TESM", b"WAYM\x09\0\0\0 and more"].map(NavMesh::from_bytes),
        [
            Err(E::WrongMagic { found: [b'a', ..], .. }),
            Err(E::BufferTooSmall { available: 0, .. }),
            Err(E::WrongVersion { found: 9, .. }),
        ]
    ));
}
