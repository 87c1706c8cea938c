use waymark::binary_format::{ExportLoss, FileFormat, RefWidth, detect};
use waymark::{DetourError, NavMesh, NavMeshParams, OffMeshConnection, PolyFlags, TileRef};

use crate::connections::{two_islands, zip_line};
use crate::support::*;

/// Three tiles, one of them in its second life, with flags, an area and a short connection.
pub(crate) fn sample() -> NavMesh {
    let mut mesh = NavMesh::new(NavMeshParams::default()).unwrap();
    mesh.add_tiles([
        square_tile(0, 0, 0, 0.0),
        square_tile(1, 0, 0, 0.0),
        square_tile(1, 1, 2, 6.0),
    ])
    .unwrap();
    mesh.replace_tiles([], [square_tile(1, 0, 0, 0.5)]).unwrap();
    let poly = snap(&mesh, at(5.0, 5.0)).0;
    mesh.set_poly_flags(poly, PolyFlags::from_bits_retain(0x8001)).unwrap();
    mesh.set_poly_area(poly, 17).unwrap();
    let ladder = OffMeshConnection::new([40.0, 0.5, 30.0], [40.0, 6.0, 34.0])
        .with_id(1000)
        .with_bidirectional(false)
        .with_area(5);
    mesh.add_off_mesh_connection(ladder).unwrap();
    mesh
}

pub(crate) fn files_of(mesh: &NavMesh) -> Vec<(FileFormat, Vec<u8>)> {
    vec![
        (FileFormat::Set32, mesh.to_binary_bytes().unwrap()),
        (FileFormat::Set64, mesh.to_binary_bytes_with(RefWidth::Bits64).unwrap()),
        #[cfg(feature = "serialization")]
        (FileFormat::Json, mesh.to_json_bytes().unwrap()),
        #[cfg(feature = "serialization")]
        (FileFormat::Postcard, mesh.to_postcard_bytes().unwrap()),
    ]
}

pub(crate) fn assert_same(loaded: &NavMesh, mesh: &NavMesh) {
    assert!(
        loaded
            .tiles()
            .map(|tile| (tile.reference(), tile.data()))
            .eq(mesh.tiles().map(|tile| (tile.reference(), tile.data())))
    );
    assert!(loaded.off_mesh_connections().eq(mesh.off_mesh_connections()));
    assert!(graph(loaded) == graph(mesh));
    assert!(loaded.connection_names().eq(mesh.connection_names()));
    assert_eq!(
        (loaded.shard_label(), loaded.area_costs()),
        (mesh.shard_label(), mesh.area_costs())
    );
}

#[test]
fn every_format_gives_back_the_mesh_and_its_handles() {
    for mesh in towns().iter().chain([&sample(), &NavMesh::new(NavMeshParams::default()).unwrap()])
    {
        for (format, bytes) in files_of(mesh) {
            assert!(detect(&bytes).unwrap() == format || mesh.tile_count() == 0);
            assert_same(&NavMesh::from_binary_bytes(&bytes).unwrap(), mesh);
        }
    }
}

#[test]
fn what_a_set_cannot_hold_is_refused_or_listed() {
    let mut mesh = two_islands();
    let hop = OffMeshConnection::new(at(2.0, 2.0), at(8.0, 8.0)).with_cost(3.0);
    let stray = OffMeshConnection::new(at(30.0, 5.0), at(31.0, 5.0));
    mesh.add_off_mesh_connections([zip_line(), hop, stray]).unwrap();
    assert!(
        matches!(mesh.to_binary_bytes(), Err(DetourError::Unrepresentable(why)) if why.contains("connection 77"))
    );
    let (bytes, losses) = mesh.to_binary_bytes_lossy(RefWidth::Auto).unwrap();
    assert_eq!(
        losses,
        [ExportLoss::TooLong(zip_line()), ExportLoss::Cost(hop), ExportLoss::NoTile(stray)]
    );
    assert!(
        NavMesh::from_bytes(&bytes)
            .unwrap()
            .off_mesh_connections()
            .map(|(_, c)| *c)
            .eq([hop.with_cost(1.0)])
    );
    #[cfg(feature = "serialization")]
    for bytes in [mesh.to_json_bytes().unwrap(), mesh.to_postcard_bytes().unwrap()] {
        assert_same(&NavMesh::from_bytes(&bytes).unwrap(), &mesh);
    }
}

#[test]
fn handles_are_32_bits_wide_whenever_the_mesh_fits() {
    let mut sparse = NavMesh::new(NavMeshParams {
        max_tiles: 1 << 20,
        max_polys_per_tile: 1 << 20,
        ..Default::default()
    })
    .unwrap();
    sparse
        .add_tile_as(
            square_tile(0, 0, 0, 0.0),
            TileRef::from_bits(waymark::encode_poly_ref(9, 1 << 27, 0).to_bits()),
        )
        .unwrap();
    let bytes = sparse.to_binary_bytes().unwrap();
    assert_eq!(
        (detect(&bytes).unwrap(), graph(&NavMesh::from_bytes(&bytes).unwrap())),
        (FileFormat::Set32, graph(&sparse))
    );

    // 13 bits of tiles and 10 of polygons.
    let strip = (0..=600).flat_map(|x| [at(x as f32 / 20.0, -9.0), at(x as f32 / 20.0, -8.0)]);
    let strip = waymark::NavMeshCreateParamsBuilder::from_polygons(
        strip,
        (0..600).map(|i| [2 * i, 2 * i + 1, 2 * i + 3, 2 * i + 2]),
    );
    let mut large = NavMesh::new(NavMeshParams::default()).unwrap();
    large.add_tiles((0..4096).map(|i| square_tile(i % 64, i / 64, 0, 0.0))).unwrap();
    large.add_tile(strip.with_tile(0, -1, 0).build().unwrap()).unwrap();
    assert_eq!(detect(&large.to_binary_bytes().unwrap()).unwrap(), FileFormat::Set64);
    assert!(matches!(
        large.to_binary_bytes_with(RefWidth::Bits32),
        Err(DetourError::Unrepresentable(_))
    ));
}

#[test]
#[cfg(feature = "std")]
fn a_failed_save_keeps_the_old_file() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("kept.navmesh");
    let mut mesh = two_islands();
    mesh.save_to_binary(&path).unwrap();
    mesh.add_off_mesh_connection(zip_line()).unwrap();
    assert!(mesh.save_to_binary(&path).is_err());
    assert_same(&NavMesh::load_from_binary(&path).unwrap(), &two_islands());
    let error = NavMesh::load_from_binary(path.with_extension("absent")).unwrap_err();
    assert!(matches!(error, DetourError::Io { .. }) && error.to_string().contains("kept.absent"));
    #[cfg(feature = "serialization")]
    {
        mesh.save_to_json(&path).unwrap();
        assert_same(&NavMesh::load_from_json(&path).unwrap(), &mesh);
    }
}

/// These files must load for ever. Never write them again: a new version gets new ones.
#[test]
#[cfg(feature = "serialization")]
fn files_of_version_1_still_load() {
    assert_same(
        &NavMesh::from_json_bytes(include_bytes!("../samples/v1.json")).unwrap(),
        &sample(),
    );
    assert_same(
        &NavMesh::from_postcard_bytes(include_bytes!("../samples/v1.postcard")).unwrap(),
        &sample(),
    );
}

/// [`sample`] with a free slot, and all that a set's trailer adds.
fn labelled_sample() -> NavMesh {
    let mut mesh = sample();
    let gone = mesh.add_tile(square_tile(5, 5, 0, 0.0)).unwrap();
    mesh.remove_tile(gone).unwrap();
    mesh.set_connection_name(1000, "ladder");
    let label = waymark::ShardLabel {
        held: [1, 3].into(),
        count: 4,
        level: 5,
        settings: u64::MAX,
        min_island_area: 5.5,
    };
    mesh.set_shard_label(Some(label)).unwrap();
    mesh
}

#[test]
fn a_set_with_labels_still_loads() {
    let loaded = NavMesh::from_bytes(include_bytes!("../samples/labelled-v1.bin")).unwrap();
    assert_same(&loaded, &labelled_sample());
}

#[test]
#[cfg(feature = "serialization")]
fn files_of_version_2_still_load() {
    let mut sample = labelled_sample();
    sample.add_tile(crate::tile_links::tile_with([zip_line()], 1)).unwrap();
    sample.set_area_cost(17, 2.5).unwrap();
    for bytes in
        [&include_bytes!("../samples/v2.json")[..], include_bytes!("../samples/v2.postcard")]
    {
        let mut meshes = [NavMesh::from_bytes(bytes).unwrap(), sample.clone()];
        meshes
            .iter_mut()
            .for_each(|mesh| mesh.add_tile(square_tile(7, 7, 0, 0.0)).map(drop).unwrap());
        assert_same(&meshes[0], &meshes[1]);
        meshes[0].replace_tiles([], [crate::tile_links::tile_with([], 1)]).unwrap();
        assert_eq!(meshes[0].off_mesh_connections().count(), 1);
    }
}

#[test]
#[cfg(feature = "serialization")]
fn a_newer_version_is_named_as_such() {
    let json = br#"{"format": "waymark-navmesh", "version": 6, "mesh": [true]}"#;
    let mut postcard = sample().to_postcard_bytes().unwrap();
    postcard[4] = 6;
    for bytes in [&json[..], &postcard] {
        assert!(matches!(
            NavMesh::from_bytes(bytes),
            Err(DetourError::WrongVersion { found: 6, .. })
        ));
    }
}
