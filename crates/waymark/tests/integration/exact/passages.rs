//! Doors, steps and ceilings are open or shut by their true size, wherever the cells fall.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use landmark::{AgentProfile, RecastConfig};
use recast_test_levels::{Random, Scene};
use waymark::Vec3;

use super::oracle::Surface;
use super::{assert_none, placed, seeds};
use crate::support::bake_mesh;

/// A level within 6 of the origin, which is crossed along x from -4 to 4.
pub(super) struct Passage {
    pub(super) name: String,
    pub(super) scene: Scene,
    pub(super) agent: AgentProfile,
    /// How much higher the far side is.
    pub(super) rise: f32,
    pub(super) is_open: bool,
}

/// Where a passage is put. Tiles of 32 meet on the axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
    radians: f32,
    offset: Vec3,
    tile_size: i32,
}

impl Passage {
    fn failure(&self, pose: Pose) -> Option<String> {
        let level =
            Scene::new().place(self.scene.clone(), pose.radians, pose.offset.into()).build();
        let (low, high) = level.calculate_bounds();
        let config = RecastConfig::for_agent(self.agent)
            .with_tile_size(pose.tile_size)
            .with_bounds([-9.6, low.y, -9.6], [9.6, high.y, 9.6]);
        let mesh = Surface::new(&bake_mesh(&level, config), 1.0);
        let [from, to] = [Vec3::new(-4.0, 0.0, 0.0), Vec3::new(4.0, self.rise, 0.0)]
            .map(|end| placed(end, pose.radians, pose.offset).as_dvec3());
        let islands = [from, to].map(|end| Some(mesh.locate(end, 0.01, 0.45)?.island));
        let fault = match islands {
            [Some(a), Some(b)] if (a == b) == self.is_open => return None,
            [Some(_), Some(_)] if self.is_open => "is shut",
            [Some(_), Some(_)] => "is open",
            _ => "lacks ground at an end",
        };
        Some(format!("{} {fault}, from {from:.3} to {to:.3}, {pose:?}", self.name))
    }
}

/// Seeded angles, offsets and floor heights, in one tile and in four. One in four is square to
/// the grid or diagonal.
pub(super) fn poses(count: u64) -> Vec<Pose> {
    let pose = |seed| {
        let mut random = Random::new(seed);
        let any = random.range(0.0, TAU);
        let radians = if seed % 4 == 0 { random.below(8) as f32 * FRAC_PI_4 } else { any };
        let offset = Vec3::from([0.6, 3.0, 0.6].map(|reach| random.range(-reach, reach)));
        Pose { radians, offset, tile_size: [0, 32][random.below(2)] }
    };
    let plain = Pose { radians: 0.0, offset: Vec3::ZERO, tile_size: 0 };
    seeds(count).map(pose).chain([plain]).collect()
}

#[track_caller]
pub(super) fn assert_passages(passages: &[Passage], poses: &[Pose]) {
    assert_none(passages.iter().flat_map(|each| poses.iter().filter_map(|&at| each.failure(at))));
}

fn doors() -> Vec<Passage> {
    let door = |width: f32, thickness: f32| {
        let part = |scene: Scene, [z0, z1]: [f32; 2]| match thickness {
            0.0 => scene.wall([0.0, 0.0, z0], [0.0, 0.0, z1], 3.0),
            _ => scene.cuboid([0.0, 0.0, z0], [thickness, 3.0, z1]),
        };
        let floor = Scene::new().floor([-6.0, -4.0], [6.0, 4.0], 0.0);
        Passage {
            name: format!("a door of {width} in a wall of {thickness}"),
            scene: [[-4.0, -width / 2.0], [width / 2.0, 4.0]].into_iter().fold(floor, part),
            agent: AgentProfile::default(),
            rise: 0.0,
            is_open: width >= 1.3,
        }
    };
    [0.9, 1.19, 1.3, 1.5]
        .iter()
        .flat_map(|&width| [0.0, 0.1, 1.0].map(|t| door(width, t)))
        .collect()
}

#[test]
fn a_door_is_open_from_1_3_and_shut_below_1_2_at_any_angle() {
    assert_passages(&doors(), &poses(24));
}

#[test]
fn so_is_a_door_on_a_seam_of_tiles() {
    // The wall's face lies on one seam. The other runs through the door, its jamb, or the border.
    let pose = |turns: u8, aside: f32| {
        let radians = f32::from(turns) * FRAC_PI_2;
        Pose { radians, offset: placed(Vec3::Z * aside, radians, Vec3::ZERO), tile_size: 32 }
    };
    let poses = [0, 1, 2, 3].map(|turns| [0.0, 0.05, 0.65, 1.0].map(|aside| pose(turns, aside)));
    assert_passages(&doors(), poses.as_flattened());
}

#[test]
fn a_step_is_climbed_at_the_climb_and_refused_from_3_cm_above_it() {
    let mut steps = Vec::new();
    for climb in [0.2, 0.45, 0.9] {
        for (rise, has_riser) in [climb, climb + 0.03].map(|r| [(r, true), (r, false)]).concat() {
            let floors = Scene::new().floor([-6.0, -3.0], [0.0, 3.0], 0.0);
            let mut scene = floors.floor([0.0, -3.0], [6.0, 3.0], rise);
            if has_riser {
                scene = scene.wall([0.0, 0.0, -3.0], [0.0, 0.0, 3.0], rise);
            }
            let name = format!("a step of {rise} (riser: {has_riser}) for a climb of {climb}");
            let agent = AgentProfile::default().with_max_climb(climb);
            steps.push(Passage { name, scene, agent, rise, is_open: rise <= climb });
        }
    }
    assert_passages(&steps, &poses(20));
}

#[test]
fn a_ceiling_is_passed_at_the_height_and_shut_from_3_cm_below_it() {
    let mut ceilings = Vec::new();
    for height in [1.75, 2.0] {
        for (room, depth) in [height, height - 0.03].map(|r| [(r, 0.1), (r, 2.0)]).concat() {
            let floor = Scene::new().floor([-6.0, -3.0], [6.0, 3.0], 0.0);
            ceilings.push(Passage {
                name: format!("a lintel {depth} deep at {room} for a height of {height}"),
                scene: floor.cuboid([-depth / 2.0, room, -3.0], [depth / 2.0, room + 0.5, 3.0]),
                agent: AgentProfile::default().with_height(height),
                rise: 0.0,
                is_open: room >= height,
            });
        }
    }
    assert_passages(&ceilings, &poses(20));
}

#[test]
fn stairs_are_climbed_and_a_ladder_of_narrow_high_steps_is_refused() {
    let flight = |(rise, run, is_open): (f32, f32, bool)| {
        let step = |scene: Scene, i: u8| {
            let (x, y) = (f32::from(i) * run - 2.0, f32::from(i + 1) * rise);
            scene.cuboid([x, 0.0, -3.0], [if i == 4 { 6.0 } else { x + run }, y, 3.0])
        };
        Passage {
            name: format!("five steps {rise} high and {run} deep"),
            scene: (0..5).fold(Scene::new().floor([-6.0, -3.0], [6.0, 3.0], 0.0), step),
            agent: AgentProfile::default(),
            rise: 5.0 * rise,
            is_open,
        }
    };
    let stairs = [(0.2, 0.25, true), (0.8, 1.0, true)];
    let ladders = [(0.8, 0.3, false), (0.8, 0.15, false), (0.5, 0.1, false)];
    assert_passages(&stairs.into_iter().chain(ladders).map(flight).collect::<Vec<_>>(), &poses(12));
}
