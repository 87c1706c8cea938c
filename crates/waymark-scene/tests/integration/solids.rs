//! Closed pieces in a scene: which are solid, whatever geometry they come in and after any edit.

use crate::worlds::*;

fn floor() -> Shapes {
    Shapes::new().floor([0.0; 2], [90.0, 30.0], 0.0)
}

/// Some tiles lie wholly within it.
fn with_hall(shapes: Shapes) -> Shapes {
    shapes.cuboid([10.0, 0.0, 10.0], [80.0, 5.0, 20.0])
}

/// Whether there is ground beside the hall, at its far end within, and on top.
fn ground(navigator: &Navigator) -> [bool; 3] {
    [at(5.0, 5.0), at(75.0, 15.0), Vec3::new(75.0, 5.0, 15.0)]
        .map(|point| is_on_mesh(navigator, point))
}

#[test]
fn a_closed_piece_is_solid_in_its_floors_geometry_or_in_its_own_and_mirrored() {
    let mirrored = geometry(with_hall(Shapes::new()))
        .with_scale(Vec3::new(-1.0, 1.0, 1.0))
        .with_transform(Transform::at(at(90.0, 0.0)));
    for scene in [scene_of(with_hall(floor())), scene_of(floor()).with_geometry(mirrored)] {
        assert_eq!(ground(&baked(&scene)), [true, false, true]);
    }
}

#[test]
fn a_sky_box_of_another_geometry_is_hollow() {
    let sky = geometry(Shapes::new().cuboid([-9.0; 3], [99.0, 40.0, 39.0]));
    assert_eq!(
        ground(&baked(&scene_of(with_hall(floor())).with_geometry(sky))),
        [true, false, true]
    );
}

#[test]
fn an_edit_that_furnishes_or_empties_a_shell_changes_all_its_tiles() {
    let empty = scene_of(with_hall(floor()));
    let table = geometry(Shapes::new().cuboid([12.0, 0.0, 12.0], [13.0, 1.0, 13.0]));
    let furnished = empty.clone().with_geometry(table);
    let navigator = baked(&empty);
    for (scene, is_hollow) in [(&furnished, true), (&empty, false), (&furnished, true)] {
        navigator.bake(scene, "all").into_result().unwrap();
        assert_eq!(ground(&navigator), [true, is_hollow, true]);
        assert_eq!(ground(&baked(scene)), [true, is_hollow, true]);
    }
}
