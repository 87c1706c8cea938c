//! A rat and an ogre cross the same yard: from one baked volume into the next, and over two links.
//! The rat slips through a crack in the wall; the ogre goes round by the gate.
//!
//! ```text
//!  west           | east
//!  +-------  -----|------+        +--------+        +--------+
//!  |      gate    |      |        |        |        |        |
//!  |       #      |      |        |        |        |        |
//!  | start crack  |      | bridge |        | ladder |  goal  |
//!  +-------#------|------+        +--------+        +--------+
//! ```

use waymark_scene::{
    AgentProfile, Bounds, Geometry, Link, NavCorridor, Navigator, Obstacle, PathStatus, Request,
    Scene, SceneError, Transform, TriMesh, Vec3,
};

const START: Vec3 = Vec3::new(4.0, 0.0, 5.0);
const GOAL: Vec3 = Vec3::new(74.0, 4.0, 5.0);
const STEP: f32 = 3.5 / 60.0;

fn yard() -> Result<Scene, SceneError> {
    let square =
        Geometry::new(TriMesh::from_obj_str("v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4")?);
    let floor = |x: f32, y: f32, width: f32| {
        square
            .clone()
            .with_scale(Vec3::new(width, 1.0, 24.0))
            .with_transform(Transform::at([x, y, 0.0]))
    };
    let mut scene = Scene::new()
        .with_geometry(floor(0.0, 0.0, 40.0))
        .with_geometry(floor(48.0, 0.0, 14.0))
        .with_geometry(floor(64.0, 4.0, 14.0))
        .with_obstacle(Obstacle::new([14.0, 0.0, 0.0], [16.0, 3.0, 4.4]))
        .with_obstacle(Obstacle::new([14.0, 0.0, 5.6], [16.0, 3.0, 18.0]))
        .with_link(Link::new("bridge", [39.5, 0.0, 5.0], [48.5, 0.0, 5.0]))
        .with_link(Link::new("ladder", [61.5, 0.0, 5.0], [64.5, 4.0, 5.0]));

    let rat = AgentProfile::default().with_radius(0.2).with_height(0.6).with_cell_size(0.1);
    let ogre = AgentProfile::default().with_radius(1.2).with_height(3.0);
    for (name, agent) in [("rat", rat), ("ogre", ogre)] {
        for (side, from, to) in [("west", 0.0, 30.0), ("east", 30.0, 80.0)] {
            let bounds = Bounds::new(format!("{name} {side}"), [from, -1.0, 0.0], [to, 9.0, 24.0]);
            scene.bounds.push(bounds.with_agent(agent));
        }
    }
    Ok(scene)
}

#[derive(Debug, Default)]
struct Walk {
    frames: usize,
    links: Vec<String>,
    /// Where on z it passed the wall.
    passed_wall_at: f32,
    end: Vec3,
}

/// The name of either bounds names the profile, and the profile's mesh covers both.
fn walk(navigator: &Navigator, bounds: &str) -> Result<Walk, SceneError> {
    let mut corridor = NavCorridor::new(navigator, START, &Request::for_profile(bounds))?;
    assert_eq!(corridor.find_path(GOAL)?, PathStatus::Full);
    let mut walk = Walk::default();
    while let Some(corner) = corridor.corners(1)?.first().map(|corner| corner.position) {
        let step = (corner - corridor.position()).clamp_length_max(STEP);
        walk.end = corridor.move_position(corridor.position() + step)?;
        walk.links.extend(corridor.cross_link()?);
        walk.frames += 1;
        if walk.end.x < 15.0 {
            walk.passed_wall_at = walk.end.z;
        }
    }
    Ok(walk)
}

fn main() -> Result<(), SceneError> {
    let navigator = Navigator::from_scene(&yard()?)?;
    for name in ["rat", "ogre"] {
        let Walk { frames, links, passed_wall_at, end } =
            walk(&navigator, &format!("{name} west"))?;
        println!(
            "the {name} passed the wall at z = {passed_wall_at:.1}, took {links:?} and was at \
             {end:.1} after {frames} frames"
        );
    }
    Ok(())
}

#[test]
fn both_arrive_over_both_links_by_different_routes() {
    let navigator = Navigator::from_scene(&yard().unwrap()).unwrap();
    let [rat, ogre] = ["rat west", "ogre east"].map(|bounds| walk(&navigator, bounds).unwrap());
    for walk in [&rat, &ogre] {
        assert!(walk.links == ["bridge", "ladder"] && walk.end.distance(GOAL) < 0.02, "{walk:?}");
    }
    assert!((4.4..5.6).contains(&rat.passed_wall_at) && ogre.passed_wall_at > 18.0);
}
