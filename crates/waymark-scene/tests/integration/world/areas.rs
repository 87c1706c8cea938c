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

/// Agents walk, are put elsewhere, come and go among areas that do the same. A copy is loaded now and then.
#[test]
fn the_events_add_up_to_where_the_agents_are_and_are_the_same_after_a_load() {
    let (mut random, mut world) = (Random::new(5), yard(90.0, 30.0));
    let (mut areas, mut agents) = (Vec::<(ItemId, Vec3, f32, bool)>::new(), Vec::new());
    let (mut inside, mut copy, mut count) = (BTreeSet::new(), None::<World>, 0);
    for frame in 0..500 {
        let (spot, size) =
            (at(random.range(2.0, 88.0), random.range(2.0, 28.0)), random.range(0.5, 9.0));
        let (action, pick, is_round) = (random.below(12), random.below(1000), random.chance(0.5));
        let [mut new_area, mut new_agent] = [None; 2];
        for world in copy.iter_mut().chain([&mut world]) {
            let (area, agent) =
                (areas.get(pick % areas.len().max(1)), agents.get(pick % agents.len().max(1)));
            match (action, area, agent) {
                (0 | 1, ..) => {
                    let shape = match is_round {
                        true => Area::cylinder("round", -Vec3::Y, size, 2.0),
                        false => Area::new("square", Vec3::splat(-size), Vec3::splat(size)),
                    };
                    new_area = Some(
                        world.add(shape.with_transform(Transform::at(spot))).unwrap().to_bits(),
                    );
                }
                (2, Some(area), _) => world.set_transform(area.0, Transform::at(spot)).unwrap(),
                (3, Some(area), _) => world.remove(area.0).unwrap(),
                (4 | 5, ..) => {
                    let params =
                        AgentParams { far: is_round, ..world.agent_params("human").unwrap() };
                    new_agent = Some(world.crowd_mut().add_agent(spot, params).unwrap().to_bits());
                }
                (6, _, Some(&agent)) => world.crowd_mut().remove_agent(agent).unwrap(),
                (7, _, Some(&agent)) => world.crowd_mut().teleport_agent(agent, spot).unwrap(),
                (_, _, Some(&agent)) => world.crowd_mut().move_to(agent, spot).unwrap(),
                _ => {}
            }
        }
        let [area, agent] = [areas.len(), agents.len()].map(|count| pick.checked_rem(count));
        match (action, area, agent) {
            (2, Some(area), _) => areas[area].1 = spot,
            (3, Some(area), _) => _ = areas.remove(area),
            (6, _, Some(agent)) => _ = agents.remove(agent),
            _ => {}
        }
        areas.extend(new_area.map(|bits| (ItemId::from_bits(bits), spot, size, is_round)));
        agents.extend(new_agent.map(AgentId::from_bits));
        copy.iter_mut().chain([&mut world]).for_each(|world| world.update().unwrap());
        if frame % 23 == 0 {
            copy = Some(World::from_bytes(&world.to_bytes().unwrap()).unwrap());
        }
        copy.iter_mut().chain([&mut world]).for_each(|world| world.step(0.1).unwrap());
        assert!(copy.as_ref().unwrap().events().eq(world.events()), "frame {frame}");
        for event in world.events() {
            match event {
                WorldEvent::EnteredArea { agent, item, .. } => {
                    assert!(inside.insert((agent, item)))
                }
                WorldEvent::LeftArea { agent, item, .. } => assert!(inside.remove(&(agent, item))),
                _ => continue,
            }
            count += 1;
        }
        inside.retain(|(agent, _)| agents.contains(agent));
        assert!(inside.iter().all(|(_, item)| areas.iter().any(|area| Some(area.0) == *item)));
        for &agent in &agents {
            for &(item, center, size, is_round) in &areas {
                let offset = (position(&world, agent) - center).with_y(0.0);
                let depth =
                    size - if is_round { offset.length() } else { offset.abs().max_element() };
                let is_inside = inside.contains(&(agent, Some(item)));
                assert!(
                    if is_inside { depth > -1e-4 } else { depth < 0.005 },
                    "frame {frame}: {depth}"
                );
            }
        }
    }
    assert!(count > 500, "only {count} events");
}
