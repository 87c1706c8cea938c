//! Small scenes, and short ways to ask about them.

pub(crate) use recast_test_levels::Scene as Shapes;
pub(crate) use waymark_scene::*;

pub(crate) const FLOOR_OBJ: &str = include_str!("../samples/floor.obj");

pub(crate) fn geometry(shapes: Shapes) -> Geometry {
    Geometry::new(shapes.build())
}

/// These shapes, with the bounds `all` around them.
pub(crate) fn scene_of(shapes: Shapes) -> Scene {
    Scene::new().with_geometry(geometry(shapes)).with_bounds(Bounds::everywhere("all"))
}

pub(crate) fn floor(width: f32, depth: f32) -> Shapes {
    Shapes::new().floor([0.0; 2], [width, depth], 0.0)
}

/// Floors 10 deep at x 0..10, 20..30 and 40..50.
pub(crate) fn three_islands() -> Scene {
    let island = |shapes: Shapes, x: f32| shapes.floor([x, 0.0], [x + 10.0, 10.0], 0.0);
    scene_of([0.0, 20.0, 40.0].into_iter().fold(Shapes::new(), island))
}

/// A strip of the world from `from` to `to` on x.
pub(crate) fn strip(name: &str, from: f32, to: f32) -> Bounds {
    Bounds::new(name, [from, -5.0, -100.0], [to, 20.0, 100.0])
}

pub(crate) fn small() -> AgentProfile {
    AgentProfile::default().with_radius(0.3).with_height(1.0).with_cell_size(0.15)
}

pub(crate) fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

#[track_caller]
pub(crate) fn baked(scene: &Scene) -> Navigator {
    Navigator::from_scene(scene).unwrap()
}

#[track_caller]
pub(crate) fn path(navigator: &Navigator, start: Vec3, goal: Vec3) -> Path {
    navigator.find_path(start, goal, &Request::default()).unwrap()
}

/// Whether there is mesh within a hand's breadth, and a step above or below.
pub(crate) fn is_on_mesh(navigator: &Navigator, point: Vec3) -> bool {
    let ground = navigator.project_point(point, &Request::default()).unwrap();
    ground.is_some_and(|ground| ((ground - point) / Vec3::new(0.05, 0.5, 0.05)).length() <= 1.0)
}

#[track_caller]
pub(crate) fn bytes(scene: &Scene, bounds: &str) -> Vec<u8> {
    scene.bake(bounds).unwrap().to_bytes().unwrap()
}

/// Reads `main.toml`, with `floor.obj` and these files beside it.
pub(crate) fn read(toml: impl AsRef<[u8]>, files: &[(&str, &str)]) -> Result<Scene> {
    Scene::from_toml("main.toml", toml, |path| {
        let mut files = files.iter().chain([&("floor.obj", FLOOR_OBJ)]);
        files.find(|(name, _)| *name == path).map(|(_, content)| content.as_bytes().into())
    })
}

#[track_caller]
pub(crate) fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} for {expected}");
}

#[track_caller]
pub(crate) fn assert_says<T: std::fmt::Debug>(result: Result<T>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} in {message:?}");
}

/// Each polygon's corners and cost, and each link with its flags. Handles and area ids are left out.
pub(crate) fn described(mesh: &NavMesh) -> Vec<String> {
    let polygons = mesh.polys().map(|poly| {
        let cost = mesh.area_costs()[usize::from(poly.area())];
        format!("{:?} {cost} {}", poly.corners().to_vec(), poly.links().len())
    });
    let links = mesh.off_mesh_connections().map(|(_, link)| {
        let name = mesh.connection_name(link.id);
        format!("{name:?} {} {} {} {:?}", link.start, link.end, link.cost, link.flags)
    });
    let mut all: Vec<_> = polygons.chain(links).collect();
    all.sort();
    all
}

/// That of the polygons with this cost, from above.
pub(crate) fn area_that_costs(navigator: &Navigator, cost: f32) -> f32 {
    let mesh = navigator.profiles()[0].nav_mesh().clone();
    let polygons = mesh.polys().filter(|poly| mesh.area_costs()[usize::from(poly.area())] == cost);
    let outlines = polygons.map(|poly| poly.corners().to_vec());
    outlines.map(|outline| landmark_common::geometry::polygon_area_xz(&outline).abs()).sum()
}

pub(crate) fn cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(9);
    let cases = cases * std::env::var("RECAST_SEEDS").map_or(1, |times| times.parse().unwrap());
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

pub(crate) const SAMPLE: &str = include_str!("../samples/scene-v1.toml");

/// Reads a variant of the sample scene.
pub(crate) fn read_sample(toml: impl AsRef<[u8]>) -> Result<Scene> {
    read(toml, &[("gatehouse.toml", include_str!("../samples/gatehouse.toml"))])
}
