use landmark_common::Vec3;
use recast_test_levels::{Scene, TriMesh, mesh_path, town};

use crate::workshop::{Workshop, floor};

fn changed(mut mesh: TriMesh, flip: bool, place: fn(Vec3) -> Vec3) -> Workshop {
    mesh.transform(place);
    if flip {
        mesh.flip();
    }
    Workshop::with_mesh(&mesh)
}

fn z_up(p: Vec3) -> Vec3 {
    Vec3::new(p.x, -p.z, p.y)
}

#[test]
fn the_flag_that_an_empty_bake_names_mends_it() {
    let square = || floor(20.0, 20.0).build();
    let steep = Scene::new().ramp([0.0; 3], [20.0, 11.0, 0.0], 20.0);
    let cases = [
        (changed(square(), true, |p| p), "", "(--flip)", "--flip"),
        (changed(square(), false, z_up), "", "(--up z)", "--up z"),
        (changed(square(), true, z_up), "", "(--up z and --flip)", "--up z --flip"),
        (changed(square(), false, |p| p), "--flip", "(no --flip)", ""),
        (changed(square(), false, |p| p), "--up z", "--up z stands the ground on its side", ""),
        (changed(square(), false, |p| p / 20.0), "", "(--scale)", "--scale 20"),
        (
            Workshop::with(steep),
            "--walkable-slope-angle 20",
            "angle 29)",
            "--walkable-slope-angle 29",
        ),
        (Workshop::with(floor(30.0, 1.1)), "", "(--agent-radius)", "--agent-radius 0.2"),
        (Workshop::with(floor(9.0, 9.0)), "--min-region-area 900", "--min-region-area", ""),
    ];
    for (shop, flags, advice, mended) in cases {
        shop.build(flags).refuses(&["level.obj", "nothing is walkable", advice]);
        assert!(!shop.path("mesh.bin").exists());
        shop.build(mended).succeeds();
    }
}

#[test]
fn a_level_on_its_side_that_bakes_all_the_same_gets_a_warning() {
    let village = TriMesh::from_obj(mesh_path("two_storeys.obj")).unwrap();
    changed(village, false, |p| z_up(p) * 2.0).build("").succeeds().says(&["warning:", "(--up z)"]);
}

#[test]
fn a_level_in_small_units_is_named_whether_or_not_it_bakes() {
    let shop = changed(floor(20.0, 20.0).build(), false, |p| p * 100.0);
    shop.build("--cs 10").succeeds().says(&["warning:", "centimetres", "--scale"]);
    shop.build("--scale 0.01").succeeds().says_nothing();
    shop.build("--scale 10").exits(1).says(&["millimetres", "--scale", "--max-level-cells"]);
}

#[test]
fn a_level_with_no_walkable_face_is_refused_before_any_tile_is_baked() {
    let shop = changed(floor(15_000.0, 15_000.0).build(), true, |p| p);
    for flags in ["", "--shard 1/2"] {
        let run = shop.build(flags);
        assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
        run.refuses(&["(--flip)"]);
    }
}

#[test]
fn sound_levels_get_no_warning() {
    for name in ["stairs.obj", "bridge.obj", "two_storeys.obj", "hill.obj", "village.obj"] {
        Workshop::with_file(name).build("").succeeds().says_nothing();
    }
    Workshop::with_mesh(&town(64.0, 1)).build("").succeeds().says_nothing();
}
