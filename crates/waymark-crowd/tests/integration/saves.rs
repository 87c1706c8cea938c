//! A saved crowd goes on as the original does, and `state_hash` tells when two would not.

use recast_test_levels::Random;
use waymark::{Cut, NavMesh, OffMeshConnection, QueryFilter};
use waymark_crowd::{
    AgentId, AgentParams, AgentState, Crowd, CrowdConfig, CrowdEventKind, Flock, Follow, Formation,
    FormationShape, MoveState, SavedBehavior, SteeringBehavior, SteeringContext, Vec3, Wander,
};

use crate::support::*;

#[derive(Debug)]
struct Wind(f32);

impl SteeringBehavior for Wind {
    fn steer(&self, _: &SteeringContext<'_>) -> Vec3 {
        Vec3::Z * self.0
    }

    fn save(&self) -> Option<SavedBehavior> {
        Some(SavedBehavior { name: "wind".into(), data: self.0.to_le_bytes().into() })
    }
}

#[derive(Debug)]
struct Unsaved(f32);

impl SteeringBehavior for Unsaved {
    fn steer(&self, _: &SteeringContext<'_>) -> Vec3 {
        Vec3::X * self.0
    }
}

fn load(bytes: &[u8], meshes: &[NavMesh]) -> waymark_crowd::Result<Crowd> {
    Crowd::from_bytes_with(bytes, meshes, |saved| {
        let speed = f32::from_le_bytes(saved.data[..].try_into().ok()?);
        (saved.name == "wind").then(|| Box::new(Wind(speed)) as _)
    })
}

/// Two rooms, joined by a narrow door and, on the first mesh, by a link.
fn meshes() -> [NavMesh; 2] {
    let plain = bake(two_rooms(2.4), 32);
    let mut linked = plain.clone();
    linked.add_off_mesh_connection(OffMeshConnection::new(at(26.0, 4.0), at(34.0, 4.0))).unwrap();
    [linked, plain]
}

/// Something of everything, with so small a budget that routes are always waited for.
fn busy_crowd(meshes: &[NavMesh; 2]) -> (Crowd, Vec<AgentId>) {
    let mut crowd = empty_crowd(&meshes[0]);
    crowd
        .set_config(CrowdConfig::default().with_plan_budget(1).with_plan_budget_per_agent(0.0))
        .unwrap();
    let small = AgentParams::builder().radius(0.4).mesh(crowd.add_nav_mesh(&meshes[1]));
    let filter = crowd.add_filter(QueryFilter::default().with_area_cost(3, 2.0).unwrap()).unwrap();
    let sizes = [AgentParams::default(), small.filter(filter).priority(1).build().unwrap()];
    let trip = |i: usize| {
        let (x, z) = (22.0 - (i / 10) as f32 * 2.0, 3.0 + (i % 10) as f32 * 2.5);
        if i % 3 == 2 { [at(60.0 - x, z), at(x - 10.0, z)] } else { [at(x, z), at(x + 30.0, z)] }
    };
    let mut ids: Vec<_> =
        (0..30).map(|i| send_with(&mut crowd, trip(i)[0], trip(i)[1], sizes[i % 2])).collect();
    let wedge = Formation::new().with_shape(FormationShape::Wedge);
    ids[..4].iter().for_each(|&id| crowd.assign_formation(id, &wedge).unwrap());
    crowd.add_behavior(ids[5], Wind(0.5), 1.0).unwrap();
    crowd.add_behavior(ids[6], Wander::new(7), 0.3).unwrap();
    crowd.add_behavior(ids[6], Flock::default(), 0.2).unwrap();
    crowd.add_behavior(ids[7], Follow::new(ids[8], 2.0), 0.5).unwrap();
    crowd.request_move_velocity(ids[9], at(-0.5, 0.0)).unwrap();
    ids.push(crowd.add_agent(at(24.0, 13.0), AgentParams::default().with_pinned(true)).unwrap());
    crowd.remove_agent(ids[10]).unwrap();
    (crowd, ids)
}

#[test]
fn a_crowd_that_is_loaded_before_every_step_goes_on_bit_for_bit() {
    let (base, mut meshes, mut random) = (meshes(), meshes(), Random::new(1));
    let (mut original, ids) = busy_crowd(&meshes);
    let mut copy = original.clone();
    let (mut was_on_link, mut was_waiting) = (false, false);
    for step in 0..900 {
        let reloaded = meshes
            .each_ref()
            .map(|mesh| NavMesh::from_bytes(&mesh.to_postcard_bytes().unwrap()).unwrap());
        copy = load(&copy.to_bytes().unwrap(), &reloaded).unwrap();
        assert_eq!(copy.state_hash(), original.state_hash(), "step {step}");
        if step % 40 == 20 {
            let tile = base[0].tiles().nth(random.below(base[0].tile_count())).unwrap();
            let hole = Cut::around([tile.polys().next().unwrap().center()], 1.0, 0.1).unwrap();
            meshes[0].replace_ground([], tile.data().cut(&[hole]).unwrap()).unwrap();
        }
        let newcomers = [&mut original, &mut copy].map(|crowd| {
            crowd.set_nav_mesh(&meshes[0]);
            if step % 7 < 3 {
                _ = crowd.move_agent(ids[30], at(24.0, 13.0 + 0.02 * (step % 7) as f32));
            }
            let newcomer = (step % 300 == 99).then(|| send(crowd, at(3.0, 27.0), at(57.0, 3.0)));
            crowd.update(if step % 50 == 49 { 0.0 } else { 1.0 / 40.0 }).unwrap();
            newcomer
        });
        assert!(newcomers[0] == newcomers[1] && copy.events() == original.events(), "step {step}");
        let motions = |crowd: &Crowd| {
            crowd.agents().map(|one| (one.id(), one.get_pos(), one.get_vel())).collect::<Vec<_>>()
        };
        assert_eq!(motions(&copy), motions(&original), "step {step}");
        was_on_link |= copy.agents().any(|agent| agent.link().is_some());
        was_waiting |=
            step > 1 && copy.agents().any(|agent| agent.move_state() == MoveState::WaitingForPath);
    }
    assert!(was_on_link && was_waiting);
    assert_eq!(copy.formation_members(&copy.formation_of(ids[2]).unwrap()), &ids[..4]);
}

#[test]
fn on_a_patched_level_agents_keep_their_ids_and_orders_and_plan_again() {
    let mut crowd = empty_crowd(&bake(floor(60.0, 30.0), 32));
    let [walker, buried] = [5.0, 44.0].map(|x| send(&mut crowd, at(x, 5.0), at(55.0, 5.0)));
    crowd.teleport_agent(buried, at(44.0, 24.0)).unwrap();
    crowd.reset_move_target(buried).unwrap();
    run(&mut crowd, 2.0);
    let patched = bake(floor(60.0, 18.0).cuboid([29.0, 0.0, 0.0], [31.0, 1.5, 12.0]), 24);
    let mut loaded = Crowd::from_bytes(&crowd.to_bytes().unwrap(), [&patched]).unwrap();
    assert_at(&loaded, walker, position(&crowd, walker), 0.01);
    assert_eq!(loaded.get_agent(buried).unwrap().get_state(), AgentState::Invalid);
    assert_eq!(run(&mut loaded, 20.0), [CrowdEventKind::LostGround, CrowdEventKind::Arrived]);
    assert_at(&loaded, walker, at(55.0, 5.0), 0.2);
}

#[test]
fn a_save_without_routes_is_smaller_and_its_agents_plan_again() {
    let meshes = meshes();
    let (mut crowd, ids) = busy_crowd(&meshes);
    assert!(crowd.set_max_agent_radius(f32::NAN).is_err());
    crowd.set_max_agent_radius(3.0).unwrap();
    run(&mut crowd, 0.5);
    let bytes = crowd.to_bytes_without_routes().unwrap();
    assert!(bytes.len() < crowd.to_bytes().unwrap().len());
    let mut loaded = load(&bytes, &meshes).unwrap();
    assert!(
        loaded.nav_meshes().zip(&meshes).all(|((_, ours), given)| ours.is_same_snapshot(given))
    );
    assert_at(&loaded, ids[12], position(&crowd, ids[12]), 1e-3);
    assert_eq!(state(&loaded, ids[12]), MoveState::WaitingForPath);
    run(&mut loaded, 60.0);
    assert_at(&loaded, ids[12], at(50.0, 8.0), 1.2);
    let far_too_small = load(&bytes, &[rectangle(1.0, 1.0), rectangle(1.0, 1.0)]).unwrap();
    assert_eq!(far_too_small.get_agent(ids[12]).unwrap().get_state(), AgentState::Invalid);
}

/// The sample is the `busy_crowd` after two seconds, as version 1 wrote it. It must never be written again.
#[test]
fn the_sample_of_version_1_opens() {
    let meshes = meshes();
    let (fresh, ids) = busy_crowd(&meshes);
    let mut crowd = load(include_bytes!("../samples/crowd-v1.bin"), &meshes).unwrap();
    assert_eq!((crowd.config(), crowd.agent_count()), (fresh.config(), 30));
    for (agent, as_given) in crowd.agents().zip(fresh.agents()) {
        assert_eq!((agent.id(), agent.params()), (as_given.id(), as_given.params()));
        // One who was on the link is put down where that ends.
        let has_landed = [26.0, 34.0].iter().any(|&x| gap(agent.get_pos(), at(x, 4.0)) < 0.01);
        assert!(has_landed || gap(agent.get_pos(), as_given.get_pos()) <= 2.0 * 3.5);
        assert!(agent.target() == as_given.target() || ids[1..4].contains(&agent.id()));
    }
    assert_eq!(crowd.formation_members(&crowd.formation_of(ids[0]).unwrap()), &ids[..4]);
    run(&mut crowd, 60.0);
    assert_at(&crowd, ids[12], at(50.0, 8.0), 1.2);
}

#[test]
fn a_behaviour_that_cannot_be_saved_or_loaded_is_named() {
    let meshes = meshes();
    let (mut crowd, ids) = busy_crowd(&meshes);
    let bytes = crowd.to_bytes().unwrap();
    assert!(Crowd::from_bytes(&bytes, &meshes).unwrap_err().to_string().contains("\"wind\""));
    assert!(load(&bytes, &meshes[..1]).unwrap_err().to_string().contains("saved with 2"));
    crowd.add_behavior(ids[0], Unsaved(1.0), 1.0).unwrap();
    assert!(crowd.to_bytes().unwrap_err().to_string().contains("Unsaved(1.0)"));
}

#[test]
fn damage_is_an_error_and_never_a_panic() {
    let (meshes, mut random) = (meshes(), Random::new(2));
    let mut crowd = busy_crowd(&meshes).0;
    run(&mut crowd, 3.0);
    let bytes = crowd.to_bytes().unwrap();
    let mut later = bytes.clone();
    later[4] = 3;
    assert!(load(&later, &meshes).unwrap_err().to_string().contains("version"));
    let rounds = std::env::var("RECAST_SEEDS").map_or(1, |rounds| rounds.parse().unwrap());
    let mut loaded = 0;
    for _ in 0..600 * rounds {
        let (at, mut damaged) = (random.below(bytes.len() - 8), bytes.clone());
        assert!(load(&bytes[..at], &meshes).is_err());
        damaged[at] ^= 1 + random.below(255) as u8;
        assert!(load(&damaged, &meshes).is_err());
        // With its checksum put right it may load, and must then be safe to run.
        let (body, checksum) = damaged.split_last_chunk_mut().unwrap();
        *checksum = crc::Crc::<u64>::new(&crc::CRC_64_XZ).checksum(body).to_le_bytes();
        if let Ok(mut crowd) = load(&damaged, &meshes) {
            (0..4).for_each(|_| _ = crowd.update(0.05));
            loaded += 1;
        }
    }
    assert!(loaded > 100, "{loaded}");
}

#[test]
fn the_hash_tells_apart_crowds_that_look_alike_but_would_part() {
    let mut crowd = empty_crowd(&bake(floor(30.0, 30.0), 0));
    let [id, other] = [5.0, 9.0].map(|z| send(&mut crowd, at(5.0, z), at(25.0, z)));
    let changes: [&dyn Fn(&mut Crowd); 11] = [
        &|_| {},
        &|crowd| crowd.set_agent_params(id, AgentParams::default().with_max_speed(1.0)).unwrap(),
        &|crowd| crowd.add_behavior(id, Wander::new(1), 1.0).unwrap(),
        &|crowd| crowd.add_behavior(id, Wander::new(2), 1.0).unwrap(),
        &|crowd| crowd.add_behavior(id, Unsaved(1.0), 1.0).unwrap(),
        &|crowd| crowd.add_behavior(id, Unsaved(2.0), 1.0).unwrap(),
        &|crowd| crowd.enable_rvo(),
        &|crowd| crowd.update(0.0).unwrap(),
        &|crowd| crowd.assign_formation(other, &Formation::new()).unwrap(),
        &|crowd| _ = crowd.add_filter(QueryFilter::default()),
        &|crowd| crowd.set_nav_mesh(&bake(floor(30.0, 31.0), 0)),
    ];
    let hashes = changes.map(|change| {
        let mut changed = crowd.clone();
        change(&mut changed);
        changed.state_hash()
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), hashes.len());
}
