use alloc::vec::Vec;
use std::sync::LazyLock;

use landmark::{RecastBuilder, RecastConfig};
use recast_test_levels::Random;
use waymark::{Cut, NavMesh, QueryFilter};

use super::Planner;
use crate::{AgentParams, Crowd, CrowdConfig, Vec3};

const AGENTS: usize = 200;

static TOWN: LazyLock<NavMesh> = LazyLock::new(|| {
    let builder = RecastBuilder::new(RecastConfig { tile_size: 32, ..Default::default() });
    let level = recast_test_levels::town(120.0, 2);
    NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap()
});

/// Half of the agents share a goal, and the budget is so small that all planning takes long.
fn busy_crowd(random: &mut Random) -> Crowd {
    let places: Vec<Vec3> = TOWN.polys().map(|poly| poly.center()).collect();
    let mut crowd = Crowd::new(&TOWN, AGENTS, 0.6);
    let config = CrowdConfig::default().with_plan_budget(100).with_plan_budget_per_agent(0.0);
    crowd.set_config(config).unwrap();
    for index in 0..AGENTS {
        let [from, to] = [(); 2].map(|()| places[random.below(places.len())]);
        let params = AgentParams::default().with_priority(random.below(3) as u8);
        let id = crowd.add_agent(from, params).unwrap();
        crowd.move_to(id, if index % 2 == 0 { places[places.len() / 2] } else { to }).unwrap();
    }
    crowd
}

/// Cuts a hole into one tile of the town, in place of any that it had.
fn move_an_obstacle(mesh: &mut NavMesh, random: &mut Random) {
    let tile = TOWN.tiles().nth(random.below(12) * TOWN.tile_count() / 12).unwrap();
    let place = tile.polys().nth(random.below(tile.poly_count())).unwrap().center();
    let cut = tile.data().cut(&[Cut::around([place], 3.0, 0.1).unwrap()]).unwrap();
    mesh.replace_tiles([], cut).unwrap();
}

fn saved(planner: &Planner) -> Vec<u8> {
    postcard::to_allocvec(planner).unwrap()
}

#[test]
fn a_planner_that_is_loaded_before_every_step_goes_on_as_the_original() {
    let mut random = Random::new(1);
    let (mut mesh, mut original) = (TOWN.clone(), busy_crowd(&mut random));
    let mut copy = original.clone();
    let (mut has_had_shortcuts, mut has_had_field) = (false, false);
    for step in 0..160 {
        let loaded = NavMesh::from_postcard_bytes(&mesh.to_postcard_bytes().unwrap()).unwrap();
        copy.set_nav_mesh(&loaded);
        let mut planner: Planner = postcard::from_bytes(&saved(&copy.planner)).unwrap();
        planner.restore(&[loaded], &[QueryFilter::default()], AGENTS).unwrap();
        copy.planner = planner;
        if step > 25 && step % 3 == 0 {
            move_an_obstacle(&mut mesh, &mut random);
        }
        for crowd in [&mut original, &mut copy] {
            crowd.set_nav_mesh(&mesh);
            crowd.update(0.05).unwrap();
        }
        assert!(saved(&copy.planner) == saved(&original.planner), "step {step}");
        assert_eq!((copy.state_hash(), copy.events()), (original.state_hash(), original.events()));
        let routes_agree = |(a, b): (&crate::CrowdAgent, &crate::CrowdAgent)| {
            a.corridor.path() == b.corridor.path()
        };
        assert!(copy.agents().zip(original.agents()).all(routes_agree));
        has_had_shortcuts |= copy.planner.optional.len() > 0;
        has_had_field |= copy.planner.fields.is_flooding();
    }
    assert!(has_had_shortcuts && has_had_field);
}

#[test]
fn a_planner_for_another_crowd_is_refused_and_damaged_bytes_do_not_panic() {
    let mut random = Random::new(2);
    let (mut mesh, mut crowd) = (TOWN.clone(), busy_crowd(&mut random));
    move_an_obstacle(&mut mesh, &mut random);
    crowd.set_nav_mesh(&mesh);
    crowd.update(0.05).unwrap();
    let (bytes, meshes, filters) = (saved(&crowd.planner), [mesh], [QueryFilter::default()]);
    let load = || postcard::from_bytes::<Planner>(&bytes).unwrap();
    assert!(load().restore(&meshes, &filters, AGENTS).is_ok());
    assert!(load().restore(&meshes, &filters, AGENTS / 2).is_err());
    assert!(load().restore(&[], &filters, AGENTS).is_err());
    assert!(load().restore(&meshes, &[], AGENTS).is_err());
    for _ in 0..300 {
        let mut damaged = bytes.clone();
        // The queue comes first, and would otherwise take most of the hits.
        let back = random.below(bytes.len()).min(random.below(bytes.len()));
        damaged[bytes.len() - 1 - back] = random.below(256) as u8;
        if let Ok(mut planner) = postcard::from_bytes::<Planner>(&damaged)
            && planner.restore(&meshes, &filters, AGENTS).is_ok()
        {
            let mut crowd = crowd.clone();
            crowd.planner = planner;
            (0..3).for_each(|_| _ = crowd.update(0.05));
        }
    }
}
