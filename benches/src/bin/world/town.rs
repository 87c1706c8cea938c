//! A generated town as a world, with agents who keep walking and carts that keep moving.

use std::time::Duration;

use recast_test_levels::Random;
use waymark_scene::{
    AgentId, AgentProfile, Bounds, CrowdEvent, CrowdEventKind, Geometry, ItemId, Obstacle,
    PathStatus, Request, Scene, Transform, Vec3, World, WorldEvent,
};

pub const DT: f32 = 1.0 / 60.0;

/// Each one's name, radius and height. The first is the default agent.
const PROFILES: [(&str, f32, f32); 3] =
    [("person", 0.6, 2.0), ("child", 0.4, 1.2), ("ogre", 1.0, 3.0)];

/// Trips are no longer than this in any size of town, so that routes are alike.
const TRIP: f32 = 150.0;

/// Bakes it once. Each round loads its own world from the result.
pub fn baked(side: f32, profiles: usize) -> Vec<u8> {
    let mut scene = Scene::new().with_geometry(Geometry::new(recast_test_levels::town(side, 1)));
    scene.bounds.extend(PROFILES[..profiles].iter().map(|&(name, radius, height)| {
        Bounds::everywhere(name)
            .with_agent(AgentProfile::default().with_radius(radius).with_height(height))
    }));
    World::from_scene(&scene).and_then(|world| world.to_bytes()).expect("the town bakes")
}

pub struct Town {
    pub world: World,
    random: Random,
    /// Each with the two places between which it walks, the one that it heads for first.
    walkers: Vec<(AgentId, [Vec3; 2])>,
    /// Each with the middle of its circle.
    pub carts: Vec<(ItemId, Vec3)>,
    pub frame: usize,
}

impl Town {
    pub fn new(baked: &[u8], agents: usize) -> Self {
        let world = World::from_bytes(baked).expect("it was just saved");
        let profiles = world.navigator().profiles().len();
        let mut town = Self {
            world,
            random: Random::new(1),
            walkers: Vec::new(),
            carts: Vec::new(),
            frame: 0,
        };
        for &(name, ..) in PROFILES[..profiles].iter().cycle().take(agents) {
            let [from, to] = town.trip(name, TRIP);
            let agent = town.world.add_agent(name, from).expect("it is on the mesh");
            town.world.crowd_mut().move_to(agent, to).expect("it is on the mesh");
            town.walkers.push((agent, [to, from]));
        }
        town
    }

    /// Two places in the streets, between half of `length` and all of it apart.
    pub fn trip(&mut self, profile: &str, length: f32) -> [Vec3; 2] {
        let (navigator, request) = (self.world.navigator(), Request::for_profile(profile));
        loop {
            let from =
                navigator.random_point(self.random.next_u64(), &request).expect("it has ground");
            let (sin, cos) = self.random.range(0.0, std::f32::consts::TAU).sin_cos();
            let aim = from + Vec3::new(sin, 0.0, cos) * length * self.random.range(0.5, 1.0);
            let path = navigator.find_path(from, aim, &request).expect("it is valid");
            if let (PathStatus::Full, Some(&to)) = (path.status, path.points.last()) {
                return [from, to];
            }
        }
    }

    pub fn add_cart(&mut self, center: Vec3) {
        let cart = Obstacle::new([-1.0, -0.5, -0.6], [1.0, 1.5, 0.6])
            .with_transform(Transform::at(center));
        self.carts.push((self.world.add(cart).expect("it is valid"), center));
    }

    /// Each cart goes round a circle of 5 m at 2.5 m/s, and whoever arrives turns back.
    pub fn frame(&mut self) {
        self.frame += 1;
        for (&(cart, center), phase) in self.carts.iter().zip(0..) {
            let angle = 0.5 * self.frame as f32 * DT + phase as f32;
            let place = center + Vec3::new(angle.sin(), 0.0, angle.cos()) * 5.0;
            let transform = Transform::at(place).with_yaw(angle.to_degrees());
            self.world.set_transform(cart, transform).expect("it is valid");
        }
        self.world.step(DT).expect("it is valid");
        for event in self.world.events() {
            if let WorldEvent::Crowd(CrowdEvent { agent, kind: CrowdEventKind::Arrived, .. }) =
                event
            {
                let (agent, ends) = &mut self.walkers[agent.index()];
                ends.reverse();
                // A wall may stand on the place by now.
                _ = self.world.crowd_mut().move_to(*agent, ends[0]);
            }
        }
    }

    pub fn agents(&self) -> Vec<AgentId> {
        self.walkers.iter().map(|&(agent, _)| agent).collect()
    }
}

/// The time of each frame in milliseconds. Rounds replay the same frames, so each keeps its best.
#[derive(Default)]
pub struct Frames(Vec<f64>);

impl Frames {
    pub fn add_round(&mut self, times: impl Iterator<Item = Duration>) {
        for (frame, time) in times.map(|time| time.as_secs_f64() * 1e3).enumerate() {
            match self.0.get_mut(frame) {
                Some(best) => *best = best.min(time),
                None => self.0.push(time),
            }
        }
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    pub fn median(&self) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[sorted.len() / 2]
    }

    pub fn worst(&self) -> f64 {
        self.0.iter().copied().fold(0.0, f64::max)
    }
}
