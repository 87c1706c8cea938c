//! The async drivers.

use std::pin::pin;

use futures_lite::future::{block_on, poll_once, zip};
use waymark_dynamic::{DynamicNavMesh, SharedNavMesh};

use crate::support::*;

/// With three tiles pending.
fn edited() -> DynamicNavMesh {
    let mut world = banks();
    for x in [7.0, 25.0, 35.0] {
        world.add_collider(block(x, 7.0)).unwrap();
    }
    world
}

fn expected() -> Vec<waymark::TileData> {
    let mut world = edited();
    world.update().unwrap();
    polygons(world.nav_mesh())
}

#[test]
fn dropping_a_future_loses_no_edit_and_no_report() {
    let (mut owned, shared) = (edited(), SharedNavMesh::new(edited()));
    assert!(block_on(poll_once(owned.update_async())).is_none());
    assert!(block_on(poll_once(shared.update())).is_none());
    assert_eq!([owned.pending_tiles(), block_on(shared.lock()).pending_tiles()], [2; 2]);
    for changes in [block_on(owned.update_async()), block_on(shared.update())] {
        assert_eq!(changes.unwrap().tiles(), [[0, 0], [1, 0], [2, 0]]);
    }
    assert!(
        polygons(owned.nav_mesh()) == expected()
            && polygons(&block_on(shared.nav_mesh())) == expected()
    );
}

#[test]
fn queries_edits_and_newer_updates_go_on_during_an_update() {
    let shared = SharedNavMesh::new(edited());
    let mut slow = pin!(shared.update());
    block_on(async {
        assert!(poll_once(&mut slow).await.is_none());
        let midway = shared.nav_mesh().await;
        assert_eq!([7.0, 35.0].map(|x| area_at(&midway, [x, 0.0, 7.0]).is_some()), [false, true]);

        shared.lock().await.add_collider(block(35.0, 11.0)).unwrap();
        shared.lock().await.update().unwrap();
        assert!(zip(slow, shared.update()).await.0.unwrap().tiles().is_empty());
        assert_eq!(area_at(&shared.nav_mesh().await, [35.0, 0.0, 11.0]), None);
    });
}

#[test]
#[cfg(feature = "tokio")]
fn tokio_gives_the_same_mesh_and_its_absence_is_named() {
    let shared = SharedNavMesh::new(edited());
    assert!(block_on(shared.update_on_tokio()).unwrap_err().to_string().contains("tokio"));
    let (runtime, handle) =
        (tokio::runtime::Builder::new_current_thread().build().unwrap(), shared.clone());
    let task = runtime.spawn(async move { handle.update_on_tokio().await });
    assert_eq!(runtime.block_on(task).unwrap().unwrap().tiles().len(), 3);
    assert!(polygons(&block_on(shared.nav_mesh())) == expected());
}
