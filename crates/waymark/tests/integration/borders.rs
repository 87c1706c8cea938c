//! Walls and drops, on levels whose every edge is known. The default agent has a radius of 0.6, a height
//! of 2 and a climb of 0.9.

use landmark::{Precision, RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use recast_test_levels::Scene;
use waymark::{Border, NavMesh, NavMeshQuery, PolyRef, QueryFilter, Solids, Vec3};

use crate::support::{assert_names, assert_near, at, bake_mesh, floor, quad, snap};

struct Triangles(TriMesh);

impl Solids for Triangles {
    fn first_hit(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        self.0.raycast(from, to).map(|hit| hit.position)
    }
}

struct Unknown;

impl Solids for Unknown {
    fn first_hit(&self, _: Vec3, _: Vec3) -> Option<Vec3> {
        None
    }

    fn is_known_at(&self, _: Vec3) -> bool {
        false
    }
}

/// A platform of this height over x below 10, on a floor that goes on to 30.
fn platform(height: f32) -> Scene {
    floor(30.0, 20.0).cuboid([0.0, 0.0, 0.0], [10.0, height, 20.0])
}

/// The border that a walk from `start` towards +x meets, with solids and without.
fn judge(mesh: &NavMesh, level: TriMesh, start: Vec3) -> [Border; 2] {
    let (poly, start) = snap(mesh, start);
    let goal = start + at(50.0, 0.0);
    let hit = NavMeshQuery::new(mesh).raycast(poly, start, goal, &QueryFilter::default()).unwrap();
    let (poly, outward) = (*hit.path().last().unwrap(), -hit.normal().unwrap());
    let ask = |solids| mesh.border_at(poly, hit.position(), outward, solids).unwrap();
    let triangles = Triangles(level);
    assert_eq!(ask(Some(&Unknown)), ask(None));
    [ask(Some(&triangles)), ask(None)]
}

/// The same for both kinds of bake, at the origin and far from it.
fn borders(scene: Scene, height: f32) -> Vec<[Border; 2]> {
    let cases = [(Precision::Exact, 0.0), (Precision::Voxel, 0.0), (Precision::Exact, 20_000.0)];
    let case = |(precision, shift): (Precision, f32)| {
        let level = Scene::new().place(scene.clone(), 0.0, [shift, 0.0, shift]).build();
        let mesh = bake_mesh(&level, RecastConfig { precision, ..Default::default() });
        judge(&mesh, level, Vec3::new(5.0 + shift, height, 10.0 + shift))
    };
    cases.map(case).into()
}

#[track_caller]
fn assert_drop(border: Border, expected: f32) {
    let Border::Drop { height: Some(height) } = border else { panic!("{border:?}") };
    // A voxel mesh floats up to two cells over its triangles.
    assert_near(height, expected, 0.41);
}

#[test]
fn an_open_ledge_is_a_drop_of_its_height() {
    for height in [1.5, 6.0] {
        borders(platform(height), height).concat().iter().for_each(|&b| assert_drop(b, height));
    }
}

#[test]
fn the_foot_of_a_wall_is_a_wall() {
    for height in [1.3, 5.0] {
        let scene = floor(30.0, 20.0).cuboid([10.0, 0.0, 0.0], [20.0, height, 20.0]);
        assert_eq!(borders(scene, 0.0).concat(), [Border::Wall; 6]);
    }
}

#[test]
fn the_rim_of_the_world_is_a_drop_only_if_the_solids_say_so() {
    let expected = [Border::Drop { height: None }, Border::Wall];
    assert_eq!(borders(floor(10.0, 20.0), 0.0), [expected; 3]);
}

#[test]
fn parapets_rails_and_bars_guard_a_ledge() {
    let parapet = platform(4.0).cuboid([9.0, 4.0, 0.0], [10.0, 5.4, 20.0]);
    assert_eq!(borders(parapet, 4.0).concat(), [Border::Wall; 6]);
    let rail = platform(4.0).cuboid([9.9, 5.3, 0.0], [9.95, 5.35, 20.0]);
    let bar = |scene: Scene, bar: u8| {
        let z = f32::from(bar) * 0.4;
        scene.cuboid([9.9, 4.0, z], [9.95, 6.5, z + 0.04])
    };
    for scene in [rail, (0..50).fold(platform(4.0), bar)] {
        assert!(borders(scene, 4.0).iter().all(|[by_solids, _]| *by_solids == Border::Wall));
    }
}

#[test]
fn a_kerb_guards_nothing() {
    let scene = platform(4.0).cuboid([9.8, 4.0, 0.0], [10.0, 4.3, 20.0]);
    borders(scene, 4.0).iter().for_each(|&[by_solids, _]| assert_drop(by_solids, 4.0));
}

#[test]
fn a_gap_is_a_drop_only_if_the_body_fits_into_it() {
    let with_gap = |gap: f32| platform(4.0).cuboid([10.0 + gap, 0.0, 0.0], [20.0, 4.0, 20.0]);
    assert_eq!(borders(with_gap(0.8), 4.0).concat(), [Border::Wall; 6]);
    borders(with_gap(3.0), 4.0).iter().for_each(|&[by_solids, _]| assert_drop(by_solids, 4.0));
}

#[test]
fn the_end_of_the_mesh_on_level_ground_or_a_hillside_is_a_wall() {
    for fall in [0.0, 0.8, -0.8] {
        let hillside = |length: f32| {
            let low = -fall * length;
            let corners =
                [[0.0, 0.0, 0.0], [0.0, 0.0, 20.0], [length, low, 20.0], [length, low, 0.0]];
            Scene::new().face(&corners).build()
        };
        // The mesh is baked from a part of what the rays meet.
        let (baker, part) = (RecastBuilder::new(RecastConfig::default()), hillside(10.0));
        let mesh = NavMesh::bake(&baker, &part.vertices, &part.indices).unwrap();
        let start = Vec3::new(5.0, -5.0 * fall, 10.0);
        assert_eq!(judge(&mesh, hillside(30.0), start), [Border::Wall; 2], "{fall}");
    }
}

#[test]
fn bad_arguments_are_named() {
    let mesh = quad(4.0, 4.0);
    let (poly, point) = (snap(&mesh, at(2.0, 2.0)).0, at(4.0, 2.0));
    assert_eq!(mesh.border_at(poly, point, Vec3::X, None).unwrap(), Border::Wall);
    assert_names(mesh.border_at(PolyRef::default(), point, Vec3::X, None), "poly");
    assert_names(mesh.border_at(poly, Vec3::NAN, Vec3::X, None), "point");
    assert_names(mesh.border_at(poly, point, Vec3::Y, None), "outward");
}
