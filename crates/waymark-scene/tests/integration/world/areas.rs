//! Events on entering and leaving areas, against where the agents are.

use std::collections::BTreeSet;

use recast_test_levels::Random;

use super::*;

fn band(name: &str, from: f32, to: f32) -> Area {
    Area::new(name, [from, -1.0, -1.0], [to, 1.0, 31.0])
}

/// Of the last step, such as `+mud` and `-mud`.
fn told(world: &World) -> Vec<String> {
    let short = |event| match event {
        WorldEvent::EnteredArea { name, .. } => Some(format!("+{name}")),
        WorldEvent::LeftArea { name, .. } => Some(format!("-{name}")),
        WorldEvent::Crowd(CrowdEvent { kind: CrowdEventKind::EnteredArea(_), .. }) => {
            Some("an area id".into())
        }
        _ => None,
    };
    world.events().filter_map(short).collect()
}

fn told_within(world: &mut World, steps: usize, dt: f32) -> String {
    let all = (0..steps).flat_map(|_| world.step(dt).map(|()| told(world)).unwrap());
    Vec::from_iter(all).join(" ")
}

#[test]
fn a_walk_tells_every_area_in_order_however_long_its_steps_are() {
    let level = Scene::new()
        .with_geometry(slab(60.0, 30.0))
        .with_bounds(strip("human", 0.0, 12.0).with_agent(human()))
        .with_bounds(strip("east", 12.0, 60.0).with_agent(human()))
        .with_area(band("a", 10.0, 14.0).with_cost(2.0))
        .with_area(band("b", 14.0, 18.0).with_cost(2.0))
        .with_area(Area::new("loft", [20.0, 1.0, 0.0], [24.0, 3.0, 30.0]))
        .with_area(band("wire", 40.0, 40.02));
    for (dt, far) in [(FRAME, false), (1.0, false), (30.0, false), (FRAME, true)] {
        let mut world = World::new();
        for name in ["human", "east"] {
            world.navigator().load(&Artifact::from_bytes(&bytes(&level, name)).unwrap()).unwrap();
        }
        world.add(band("c", 12.0, 16.0).with_cost(2.0)).and(world.update()).unwrap();
        let params = AgentParams { far, ..world.agent_params("human").unwrap() };
        let agent = world.crowd_mut().add_agent(at(2.0, 15.0), params).unwrap();
        world.crowd_mut().move_to(agent, at(58.0, 15.0)).unwrap();
        assert_eq!(
            told_within(&mut world, (30.0 / dt) as usize, dt),
            "+a +c -a +b -c -b +wire -wire",
            "{dt}"
        );
        world.crowd_mut().teleport_agent(agent, at(11.0, 15.0)).unwrap();
        assert_eq!(told_within(&mut world, 1, FRAME), "+a");
        world.navigator().clear("east").unwrap();
        assert_eq!(told_within(&mut world, 1, FRAME), "");
    }
}

#[test]
fn an_area_that_comes_moves_or_goes_tells_those_who_stand_still() {
    let mut world = yard(60.0, 30.0);
    let params = AgentParams { far: true, ..world.agent_params("human").unwrap() };
    let agent = world.crowd_mut().add_agent(at(30.0, 15.0), params).unwrap();
    run(&mut world, 1);
    let aura = world.add(Area::cylinder("aura", at(30.0, 15.0), 2.0, 1.0)).unwrap();
    world.step(FRAME).unwrap();
    let entered = WorldEvent::EnteredArea { agent, name: "aura".into(), item: Some(aura) };
    assert!(world.events().any(|event| event == entered));
    for (x, expected) in [(1.9, ""), (2.1, "-aura"), (-25.0, ""), (-1.0, "+aura")] {
        world.set_transform(aura, Transform::at(at(x, 0.0))).unwrap();
        assert_eq!(told_within(&mut world, 1, FRAME), expected);
    }
    world.remove(aura).and(world.update()).unwrap();
    assert_eq!(told_within(&mut world, 2, FRAME), "-aura");
}

#[test]
fn one_who_waits_at_a_locked_gate_has_not_entered_it() {
    let mut world = yard(60.0, 30.0);
    let gate =
        band("gate", 20.0, 22.0).with_key("red").with_transform(Transform::default().with_yaw(0.7));
    world.add(gate).and(world.update()).unwrap();
    for z in 0..8_u8 {
        let agent = world.add_agent("human", at(15.0, 12.0 + f32::from(z))).unwrap();
        world.crowd_mut().move_to(agent, at(25.0, 15.0)).unwrap();
    }
    assert_eq!(told_within(&mut world, 400, FRAME), "");
}

/// A circle or a square on the floor.
#[derive(Clone, Copy)]
struct Patch {
    item: ItemId,
    center: Vec3,
    size: f32,
    is_round: bool,
}

impl Patch {
    fn depth_of(&self, point: Vec3) -> f32 {
        let offset = (point - self.center).with_y(0.0);
        self.size - if self.is_round { offset.length() } else { offset.abs().max_element() }
    }
}

/// What a game knows of its world.
#[derive(Clone, Default)]
struct Game {
    patches: Vec<Patch>,
    agents: Vec<AgentId>,
}

impl Game {
    /// Agents walk, are put elsewhere, come and go, and areas do the like.
    fn act(&mut self, world: &mut World, random: &mut Random) {
        let center = at(random.range(2.0, 88.0), random.range(2.0, 28.0));
        let (size, is_round, pick) =
            (random.range(0.5, 9.0), random.chance(0.5), random.below(1000));
        let [patch, agent] =
            [self.patches.len(), self.agents.len()].map(|count| pick.checked_rem(count));
        match (random.below(12), patch, agent) {
            (0 | 1, ..) => {
                let area = match is_round {
                    true => Area::cylinder("round", -Vec3::Y, size, 2.0),
                    false => Area::new("square", Vec3::splat(-size), Vec3::splat(size)),
                };
                let item = world.add(area.with_transform(Transform::at(center))).unwrap();
                self.patches.push(Patch { item, center, size, is_round });
            }
            (2, Some(patch), _) => {
                self.patches[patch].center = center;
                world.set_transform(self.patches[patch].item, Transform::at(center)).unwrap();
            }
            (3, Some(patch), _) => world.remove(self.patches.remove(patch).item).unwrap(),
            (4 | 5, ..) => {
                let params =
                    AgentParams { far: random.chance(0.5), ..world.agent_params("human").unwrap() };
                self.agents.push(world.crowd_mut().add_agent(center, params).unwrap());
            }
            (6, _, Some(agent)) => {
                world.crowd_mut().remove_agent(self.agents.remove(agent)).unwrap();
            }
            (7, _, Some(agent)) => {
                world.crowd_mut().teleport_agent(self.agents[agent], center).unwrap();
            }
            (_, _, Some(agent)) => world.crowd_mut().move_to(self.agents[agent], center).unwrap(),
            _ => {}
        }
        world.update().unwrap();
    }
}

#[test]
fn the_events_add_up_to_where_the_agents_are_and_are_the_same_after_a_load() {
    let (mut game, mut world, mut copy) = (Game::default(), yard(90.0, 30.0), yard(90.0, 30.0));
    let (mut inside, mut count) = (BTreeSet::new(), 0);
    for frame in 0..500 {
        game.clone().act(&mut copy, &mut Random::new(frame));
        game.act(&mut world, &mut Random::new(frame));
        if frame % 11 == 0 {
            copy = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
        }
        world.step(0.1).and(copy.step(0.1)).unwrap();
        assert!(copy.events().eq(world.events()), "frame {frame}");
        for event in world.events() {
            let is_news = match event {
                WorldEvent::EnteredArea { agent, item, .. } => inside.insert((agent, item)),
                WorldEvent::LeftArea { agent, item, .. } => inside.remove(&(agent, item)),
                _ => continue,
            };
            assert!(is_news, "frame {frame}");
            count += 1;
        }
        inside.retain(|(agent, _)| game.agents.contains(agent));
        assert!(
            inside.iter().all(|&(_, item)| game.patches.iter().any(|one| Some(one.item) == item))
        );
        for &agent in &game.agents {
            for patch in &game.patches {
                let depth = patch.depth_of(position(&world, agent));
                let is_inside = inside.contains(&(agent, Some(patch.item)));
                assert!(
                    if is_inside { depth > -1e-4 } else { depth < 0.005 },
                    "frame {frame}: {depth}"
                );
            }
        }
    }
    assert!(count > 500, "only {count} events");
}
