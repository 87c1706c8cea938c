//! Our own formats keep a link's width, kind and arc, and a C++ set gets links between points.

use waymark::binary_format::{ExportLoss, RefWidth};
use waymark::{ArcShape, LinkKind};

use super::*;

fn sample() -> NavMesh {
    let vault = bridge(4.0, 40.0)
        .with_kind(LinkKind::Custom(9))
        .with_arc(ArcShape { height: 1.5, lead: 0.25 });
    let hop = OffMeshConnection::new(at(19.0, 60.0), at(25.0, 60.0));
    with_links(
        banks(),
        [vault.with_id(3), hop, hop.with_kind(LinkKind::Jump).with_bidirectional(false)],
    )
}

/// The samples must never be written again.
#[test]
#[cfg(feature = "serialization")]
fn json_and_postcard_keep_them_in_version_5() {
    let mesh = sample();
    let (json, postcard) = (mesh.to_json_bytes().unwrap(), mesh.to_postcard_bytes().unwrap());
    assert_eq!(postcard[4], 5);
    let samples =
        [&include_bytes!("../../samples/v5.json")[..], include_bytes!("../../samples/v5.postcard")];
    for bytes in [&json[..], &postcard].into_iter().chain(samples) {
        let loaded = NavMesh::from_bytes(bytes).unwrap();
        assert!(loaded.off_mesh_connections().eq(mesh.off_mesh_connections()));
        assert_near(route(&loaded, at(18.0, 37.0), at(26.0, 37.0)).1.length(), 8.0, 1e-3);
    }
    assert!(NavMesh::from_bytes(&postcard).unwrap().changes_since(&mesh).is_empty());
    let plain = with_links(banks(), [OffMeshConnection::new(at(19.0, 60.0), at(25.0, 60.0))]);
    assert!(plain.to_postcard_bytes().unwrap()[4] < 5);
    let damaged = String::from_utf8(json).unwrap().replace("\"height\":1.5", "\"height\":-1.5");
    assert!(
        NavMesh::from_bytes(damaged.as_bytes()).unwrap_err().to_string().contains("arc.height")
    );
}

#[test]
fn a_set_is_refused_or_has_a_row_of_links_between_points() {
    let mesh = sample();
    assert!(
        mesh.to_binary_bytes()
            .unwrap_err()
            .to_string()
            .contains("connection 3 from [20, 0, 22] to [24, 0, 22] is wide")
    );
    let (bytes, losses) = mesh.to_binary_bytes_lossy(RefWidth::Auto).unwrap();
    let links = Vec::from_iter(mesh.off_mesh_connections().map(|(_, link)| *link));
    assert_eq!(
        losses,
        [ExportLoss::Wide(links[0]), ExportLoss::Kind(links[0]), ExportLoss::Kind(links[2])]
    );
    let loaded = NavMesh::from_bytes(&bytes).unwrap();
    assert_eq!(loaded.summary().unattached_connections, 0);
    let row = loaded.off_mesh_connections().map(|(_, link)| link).filter(|link| link.id == 3);
    let mut places = Vec::from_iter(
        row.map(|link| {
            assert!(
                !link.is_wide() && (link.end - link.start).distance(at(4.0, 0.0)) < 0.01,
                "{link:?}"
            );
            link.start.z
        })
        .chain([4.0, 40.0]),
    );
    places.sort_by(f32::total_cmp);
    let spacing = waymark::Snap::ForAgent.extents(&mesh).x;
    assert!(places.windows(2).all(|pair| pair[1] - pair[0] <= spacing + 1e-3), "{places:?}");
}

#[test]
fn a_lossy_set_joins_all_that_the_wide_links_did() {
    for seed in 0..8 {
        let (ground, links) = random_strips(seed);
        let mesh = with_links(ground, links);
        let loaded =
            NavMesh::from_bytes(&mesh.to_binary_bytes_lossy(RefWidth::Auto).unwrap().0).unwrap();
        for pair in spots(&mesh, 40, seed).chunks(2) {
            let [ours, theirs] =
                [&mesh, &loaded].map(|mesh| route(mesh, pair[0].1, pair[1].1).0.is_partial());
            assert_eq!(ours, theirs);
        }
    }
}

#[test]
#[cfg(feature = "serialization")]
fn shards_that_repeat_a_link_merge_into_one_and_others_with_its_middle_stay() {
    let ground = banks();
    let shard = |z: i32, links: &[OffMeshConnection]| {
        let mut mesh = NavMesh::default();
        mesh.add_tiles(
            ground.tiles().filter(|tile| tile.header().z == z).map(|tile| tile.data().clone()),
        )
        .unwrap();
        with_links(mesh, links.iter().copied()).to_postcard_bytes().unwrap()
    };
    let links =
        [bridge(4.0, 60.0).with_kind(LinkKind::Jump), bridge(30.0, 34.0).with_kind(LinkKind::Jump)];
    let merged = NavMesh::from_files(&[shard(0, &links[..1]), shard(1, &links)]).unwrap();
    assert!(merged.off_mesh_connections().map(|(_, link)| link).eq(&links));
    assert_eq!(graph(&merged), graph(&with_links(ground, links)));
}
