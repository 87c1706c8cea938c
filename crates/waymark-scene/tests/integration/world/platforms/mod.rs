//! Moving platforms, played frame by frame under a watch for what must never happen.

mod carrying;
mod crossings;
mod levels;
mod mishaps;
mod orders;
mod random_calls;
mod saves;

use std::collections::BTreeMap;

use super::*;

const DT: f32 = 0.05;

/// Half the length and the width of the ferry's deck.
const HALF_DECK: Vec3 = Vec3::new(4.0, 0.0, 2.5);

fn deck(half: Vec3) -> Geometry {
    Geometry::cuboid(-half.with_y(0.3), half)
}

/// A quay 20 by 20 from `x` on.
fn quay(x: f32) -> Geometry {
    Geometry::cuboid([x, -1.0, 0.0], [x + 20.0, 0.0, 20.0])
}

/// It plies the 30 units of water that begin at `x`, and lies at the first dock.
fn ferry_from(name: &str, x: f32, half: Vec3) -> Platform {
    let (inset, head) = (half.x + 0.2, at(half.x - 0.5, 0.0));
    let west = Dock::new(Transform::at(at(x + inset, 10.0)), -head, at(x - 0.5, 10.0));
    let east = Dock::new(Transform::at(at(x + 30.0 - inset, 10.0)), head, at(x + 30.5, 10.0));
    Platform::new(name, deck(half)).with_dock(west).with_dock(east).with_transform(west.pose)
}

fn ferry() -> Platform {
    ferry_from("ferry", 20.0, HALF_DECK)
}

/// Three floors, 4 apart, that end at x = 20.
fn tower() -> (Vec<Geometry>, Platform) {
    let floors = [0.0, 4.0, 8.0];
    let dock = |y| Dock::new(Transform::at([22.1, y, 10.0]), at(-1.5, 0.0), [19.5, y, 10.0]);
    let lift = Platform::new("lift", deck(at(2.0, 2.0))).with_transform(dock(0.0).pose);
    let ground = floors.map(|y| quay(0.0).with_transform(Transform::at([0.0, y, 0.0])));
    (ground.into(), floors.map(dock).into_iter().fold(lift, Platform::with_dock))
}

/// A platform that calls at its docks in turn, there and back. Its pose follows from the time alone.
#[derive(Clone)]
struct Service {
    platform: ItemId,
    poses: Vec<Transform>,
    dwell: f32,
    travel: f32,
    /// The degrees that it turns on each trip.
    spin: f32,
    /// The seconds by which it is ahead of the clock.
    lead: f32,
}

impl Service {
    fn pose_at(&self, time: f32) -> Transform {
        let (trips, period) = (2 * (self.poses.len() - 1), self.dwell + self.travel);
        let (trip, into) = (((time + self.lead) / period) as usize, (time + self.lead) % period);
        let call = |trip: usize| self.poses[(trip % trips).min(trips - trip % trips)].translation;
        let share = ((into - self.dwell) / self.travel).max(0.0);
        // It turns only in the open water.
        let yaw = self.spin * (2.0 * share - 0.5).clamp(0.0, 1.0);
        Transform::at(call(trip).lerp(call(trip + 1), share)).with_yaw(yaw)
    }
}

struct Harbour {
    world: World,
    services: Vec<Service>,
    frame: u32,
    events: Vec<WorldEvent>,
    /// The deepest that two who walk have been in each other, in their joint radius.
    worst_overlap: f32,
}

impl Harbour {
    fn of(ground: impl IntoIterator<Item = Geometry>, platforms: Vec<Platform>) -> Self {
        let mut world = World::new();
        world.add(Bounds::everywhere("human").with_agent(human())).unwrap();
        world.add(Bounds::everywhere("ogre").with_agent(ogre())).unwrap();
        ground.into_iter().for_each(|one| _ = world.add(one).unwrap());
        platforms.into_iter().for_each(|one| _ = world.add(one).unwrap());
        world.update().unwrap();
        Self::around(world)
    }

    fn around(world: World) -> Self {
        let service = |platform| {
            let ItemKind::Platform(it) = world.navigator().item(platform).unwrap().kind else {
                panic!()
            };
            let poses = it.docks.iter().map(|dock| dock.pose).collect();
            Service { platform, poses, dwell: 8.0, travel: 6.0, spin: 0.0, lead: 0.0 }
        };
        let services = world.navigator().platforms().into_iter().map(service).collect();
        Self { world, services, frame: 0, events: Vec::new(), worst_overlap: 0.0 }
    }

    fn with(platform: Platform) -> Self {
        Self::of([quay(0.0), quay(50.0)], vec![platform])
    }

    fn new() -> Self {
        Self::with(ferry())
    }

    /// From now on the test moves the first platform.
    fn take_the_helm(&mut self) -> Service {
        self.services.remove(0)
    }

    fn ferry(&self) -> ItemId {
        self.world.navigator().platforms()[0]
    }

    fn pose(&self, platform: ItemId) -> Transform {
        let ItemKind::Platform(it) = self.world.navigator().item(platform).unwrap().kind else {
            panic!()
        };
        it.transform
    }

    fn agent(&self, id: AgentId) -> &CrowdAgent {
        self.world.crowd().get_agent(id).unwrap()
    }

    fn send(&mut self, profile: &str, from: Vec3, to: Vec3) -> AgentId {
        let id = self.world.add_agent(profile, from).unwrap();
        self.world.crowd_mut().move_to(id, to).unwrap();
        id
    }

    /// `count` humans from a block at one corner to a block at another. Returns them with their goals.
    fn send_many(&mut self, count: usize, from: Vec3, to: Vec3) -> Vec<(AgentId, Vec3)> {
        let offsets = (0..count).map(|index| at((index / 8) as f32, (index % 8) as f32) * 2.0);
        offsets
            .map(|offset| (self.send("human", from + offset, to + offset), to + offset))
            .collect()
    }

    #[track_caller]
    fn step(&mut self) {
        let before: BTreeMap<_, _> =
            self.world.crowd().agents().map(|agent| (agent.id(), agent.get_pos())).collect();
        self.frame += 1;
        let mut carried = 0.0_f32;
        for service in &self.services {
            let (from, to) = (self.pose(service.platform), service.pose_at(self.frame as f32 * DT));
            let corners = [HALF_DECK, -HALF_DECK].map(|at| from.apply(at).distance(to.apply(at)));
            carried = carried.max(corners[0] + corners[1]);
            self.world.set_transform(service.platform, to).unwrap();
        }
        self.world.step(DT).unwrap();
        self.events.extend(self.world.events());
        let walkers =
            || self.world.crowd().agents().filter(|it| it.get_state() == AgentState::Walking);
        for agent in self.world.crowd().agents().filter(|agent| !agent.params().far) {
            // A push can be twice as fast as a walk, and one who comes off a link can walk on at once.
            let way = agent.get_pos().distance(before[&agent.id()]);
            assert!(
                way <= carried + 3.0 * 3.5 * DT,
                "{:?} jumped {way} in frame {}",
                agent.id(),
                self.frame
            );
        }
        let mut worst = self.worst_overlap;
        for (index, a) in walkers().enumerate() {
            for b in walkers().take(index) {
                let joint = a.params().radius + b.params().radius;
                worst = worst.max(1.0 - a.get_pos().distance(b.get_pos()) / joint);
            }
        }
        self.worst_overlap = worst;
    }

    #[track_caller]
    fn run(&mut self, seconds: f32) {
        (0..(seconds / DT) as u32).for_each(|_| self.step());
    }

    #[track_caller]
    fn run_until(&mut self, most_seconds: f32, mut is_done: impl FnMut(&Self) -> bool) {
        for _ in 0..(most_seconds / DT) as u32 {
            if is_done(self) {
                return;
            }
            self.step();
        }
        let states =
            self.world.crowd().agents().map(|it| (it.move_state(), it.get_pos(), it.platform()));
        panic!("not done after {most_seconds} s: {:.2?}", Vec::from_iter(states));
    }

    #[track_caller]
    fn run_until_state(&mut self, id: AgentId, state: MoveState) {
        self.run_until(90.0, |now| now.agent(id).move_state() == state);
    }

    #[track_caller]
    fn assert_all_arrive(&mut self, travellers: &[(AgentId, Vec3)], most_seconds: f32) {
        self.run_until(most_seconds, |now| {
            travellers.iter().all(|&(id, goal)| {
                let agent = now.agent(id);
                agent.move_state() == MoveState::Arrived && agent.get_pos().distance(goal) < 1.0
            })
        });
    }

    /// What has been told of an agent, in a word each.
    fn story(&self, id: AgentId) -> Vec<String> {
        let word = |event: &WorldEvent| match *event {
            WorldEvent::WaitingForPlatform { agent, dock, .. } if agent == id => {
                Some(format!("waits {dock}"))
            }
            WorldEvent::BoardedPlatform { agent, .. } if agent == id => Some("boards".into()),
            WorldEvent::LeftPlatform { agent, .. } if agent == id => Some("leaves".into()),
            WorldEvent::Crowd(event) if event.agent == id => Some(format!("{:?}", event.kind)),
            _ => None,
        };
        self.events.iter().filter_map(word).collect()
    }

    fn count(&self, id: AgentId, word: &str) -> usize {
        self.story(id).iter().filter(|told| *told == word).count()
    }

    /// Each has had one ride and has arrived once, and nobody was stuck.
    #[track_caller]
    fn assert_smooth(&self, travellers: &[(AgentId, Vec3)]) {
        for &(id, _) in travellers {
            let story =
                Vec::from_iter(self.story(id).into_iter().filter(|it| !it.starts_with("waits")));
            assert_eq!(story, ["boards", "leaves", "Arrived"], "{id:?}");
        }
    }
}
