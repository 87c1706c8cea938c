//! Thirty agents of all kinds in a corner of a town get random calls. After each update they are on
//! their meshes, and when the calls stop they all come to rest.

use std::collections::BTreeSet;

use recast_test_levels::Random;
use waymark::OffMeshConnection;
use waymark_crowd::{
    AgentId, AgentParams, Crowd, CrowdEventKind, Formation, MeshId, MoveState, Vec3, Wander,
};

use crate::edits::{Level, block};
use crate::support::*;

struct Game {
    random: Random,
    level: Level,
    crowd: Crowd,
    second_mesh: MeshId,
    places: Vec<Vec3>,
    agents: Vec<AgentId>,
    formations: [Formation; 2],
    on_links: BTreeSet<AgentId>,
}

fn pick<T: Copy>(random: &mut Random, all: &[T]) -> T {
    all[random.below(all.len())]
}

impl Game {
    fn new(seed: u64, town: &[Vec3]) -> Self {
        let (mut random, mut level) = (Random::new(seed), Level::new(small_town().clone(), &[]));
        let center = pick(&mut random, town);
        let places: Vec<_> =
            town.iter().copied().filter(|&place| gap(place, center) < 16.0).collect();
        for _ in 0..6 {
            let link =
                OffMeshConnection::new(pick(&mut random, &places), pick(&mut random, &places));
            let link = link
                .with_bidirectional(random.chance(0.5))
                .with_cost(pick(&mut random, &[0.0, 1.0]));
            level.mesh.add_off_mesh_connection(link).unwrap();
        }
        let mut crowd = empty_crowd(&level.mesh);
        let second_mesh = crowd.add_nav_mesh(small_town());
        seed.is_multiple_of(2).then(|| crowd.enable_rvo());
        let (agents, formations, on_links) = Default::default();
        Self { random, level, crowd, second_mesh, places, agents, formations, on_links }
    }

    fn params(&mut self) -> AgentParams {
        let random = &mut self.random;
        sized(pick(random, &[0.2, 0.6, 0.6, 1.0]))
            .with_max_speed(pick(random, &[1.4, 3.5, 3.5, 10.0]))
            .with_priority(pick(random, &[0, 0, 0, 1, 255]))
            .with_pinned(random.chance(0.1))
            .with_manual_links(random.chance(0.15))
            .with_mesh(if random.chance(0.2) { self.second_mesh } else { MeshId::DEFAULT })
    }

    /// A call may be refused, as for a place under an obstacle.
    fn call(&mut self) {
        let (params, place) = (self.params(), pick(&mut self.random, &self.places));
        if self.agents.len() < 30 {
            return self.agents.extend(self.crowd.add_agent(place, params));
        }
        let Self { random, crowd, .. } = self;
        let (id, nudge) =
            (pick(random, &self.agents), at(random.range(-2.0, 2.0), random.range(-2.0, 2.0)));
        _ = match random.below(32) {
            0..=4 => crowd.move_to(id, place),
            5 => crowd.move_to(id, self.places[0]),
            6 => crowd.remove_agent(id).map(|()| self.agents.retain(|&other| other != id)),
            7 => crowd.teleport_agent(id, place),
            8 => crowd.set_agent_params(id, params),
            9 => crowd.request_move_velocity(id, nudge),
            10 => crowd.reset_move_target(id),
            11 => crowd.move_agent(id, position(crowd, id) + nudge).map(drop),
            12 => crowd.assign_formation(id, &self.formations[random.below(2)]),
            13 => crowd.leave_formation(id),
            14 if random.chance(0.3) => crowd.add_behavior(id, Wander::new(1), 1.0),
            15 if random.chance(0.3) => {
                return self.level.show(
                    crowd,
                    &[block([place.x - 2.0, place.z - 2.0], [place.x + 2.0, place.z + 2.0])],
                );
            }
            _ => crowd.finish_link(id),
        };
    }

    fn update(&mut self) {
        self.crowd.update(pick(&mut self.random, &[0.05, 0.05, 0.016, 0.0, 0.12])).unwrap();
        for event in self.crowd.events() {
            match event.kind {
                CrowdEventKind::EnteredLink(_) => assert!(self.on_links.insert(event.agent)),
                CrowdEventKind::LeftLink(_) => assert!(self.on_links.remove(&event.agent)),
                _ => {}
            }
        }
        assert!(
            self.crowd
                .agents()
                .all(|agent| self.on_links.contains(&agent.id()) == agent.link().is_some())
        );
        assert_on_mesh(&self.crowd);
    }

    /// Takes away all that could rightly keep somebody on its way for ever.
    fn wind_down(&mut self) {
        self.level.show(&mut self.crowd, &[]);
        for &id in &self.agents {
            let params = self
                .crowd
                .get_agent(id)
                .unwrap()
                .params()
                .with_pinned(false)
                .with_manual_links(false);
            self.crowd
                .set_agent_params(id, params)
                .and_then(|()| self.crowd.clear_behaviors(id))
                .unwrap();
            if state(&self.crowd, id) == MoveState::Velocity {
                self.crowd.reset_move_target(id).unwrap();
            }
        }
    }
}

#[test]
fn after_any_calls_everybody_is_on_its_mesh_and_comes_to_rest() {
    let town = trips(small_town(), 400, 0.0).concat();
    let rounds = std::env::var("RECAST_SEEDS").map_or(1, |rounds| rounds.parse().unwrap());
    // In 123, an agent strays just beside its target, to which a link that costs nothing also leads.
    for seed in (0..16 * rounds).chain([123]) {
        println!("seed {seed}");
        let mut game = Game::new(seed, &town);
        for _ in 0..1_000 {
            game.call();
            game.update();
        }
        game.wind_down();
        run_until_at_rest(&mut game.crowd, 400.0);
    }
}
