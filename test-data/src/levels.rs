//! The small levels in `meshes/`, as code.

use crate::Scene;
use crate::village::village;

/// Each level's file name, its one-line description and its geometry.
pub fn small_levels() -> [(&'static str, &'static str, Scene); 5] {
    [
        ("stairs.obj", "Two flights of steps and a landing, up to a terrace.", stairs()),
        ("bridge.obj", "A bridge between two banks, over a road that it does not join.", bridge()),
        ("two_storeys.obj", "Two floors of rooms, joined by a ramp.", two_storeys()),
        ("hill.obj", "A bumpy hill, too steep to climb on one side.", hill()),
        ("village.obj", "A village on both sides of a gorge, below a hill fort.", village()),
    ]
    .map(|(name, about, scene)| (name, about, scene.rounded()))
}

/// Solid steps that climb along +x from the origin, centred on z = 0.
pub(crate) fn flight(steps: u8, rise: f32, run: f32, width: f32) -> Scene {
    (0..steps).map(f32::from).fold(Scene::new(), |scene, i| {
        scene.cuboid([i * run, 0.0, -width / 2.0], [(i + 1.0) * run, (i + 1.0) * rise, width / 2.0])
    })
}

fn stairs() -> Scene {
    Scene::new()
        .floor([0.0, 0.0], [24.0, 20.0], 0.0)
        .place(flight(8, 0.2, 0.5, 4.0), 0.0, [6.0, 0.0, 4.0])
        .cuboid([10.0, 0.0, 2.0], [14.0, 1.6, 6.0])
        .cuboid([10.0, 0.0, 6.0], [14.0, 1.6, 10.0])
        .place(flight(8, 0.2, 0.5, 4.0), -std::f32::consts::FRAC_PI_2, [12.0, 1.6, 6.0])
        .cuboid([8.0, 2.9, 10.0], [22.0, 3.2, 18.0])
}

fn bridge() -> Scene {
    let mut scene = Scene::new()
        .floor([0.0, 0.0], [10.0, 20.0], 3.0)
        .floor([10.0, 0.0], [30.0, 20.0], 0.0)
        .floor([30.0, 0.0], [40.0, 20.0], 3.0)
        .wall([10.0, 0.0, 20.0], [10.0, 0.0, 0.0], 3.0)
        .wall([30.0, 0.0, 0.0], [30.0, 0.0, 20.0], 3.0)
        .ramp([10.0, 3.0, 10.0], [16.0, 4.5, 10.0], 5.0)
        .cuboid([16.0, 4.2, 7.5], [24.0, 4.5, 12.5])
        .ramp([24.0, 4.5, 10.0], [30.0, 3.0, 10.0], 5.0);
    for [x, z] in [[16.0, 7.5], [16.0, 11.7], [23.2, 7.5], [23.2, 11.7]] {
        scene = scene.cuboid([x, 0.0, z], [x + 0.8, 4.2, z + 0.8]);
    }
    scene
}

fn two_storeys() -> Scene {
    Scene::new()
        .floor([0.0, 0.0], [30.0, 20.0], 0.0)
        .cuboid([2.0, 3.2, 2.0], [18.0, 3.5, 18.0])
        .ramp([27.0, 0.0, 4.0], [18.0, 3.5, 4.0], 4.0)
        .cuboid([2.0, 0.0, 2.0], [2.3, 6.0, 18.0])
        .cuboid([2.0, 0.0, 17.7], [18.0, 6.0, 18.0])
        .cuboid([9.8, 0.0, 2.0], [10.1, 3.2, 12.0])
        .cuboid([9.8, 0.0, 15.0], [10.1, 3.2, 18.0])
        .cuboid([2.0, 3.5, 9.8], [5.0, 6.0, 10.1])
        .cuboid([8.0, 3.5, 9.8], [18.0, 6.0, 10.1])
}

fn hill() -> Scene {
    Scene::new().terrain([0.0; 2], [40.0; 2], 1.0, |x, z| {
        let (dx, dz) = ((x - 24.0) / if x < 24.0 { 11.0 } else { 3.5 }, (z - 20.0) / 9.0);
        7.0 * libm::expf(-dx * dx - dz * dz) + 0.25 * libm::sinf(x * 0.7) * libm::cosf(z * 0.6)
    })
}
