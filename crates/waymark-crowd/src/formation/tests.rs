use alloc::vec::Vec;

use recast_test_levels::Scene;
use waymark::NavMesh;

use super::squads::WorkingState;
use super::{Formation, FormationShape, Squads};
use crate::{AgentId, AgentParams, Crowd, CrowdAgent, MoveState, Result};

/// A line that is too wide for the floor and a wedge, with a vacant number between them.
fn two_marches() -> (Crowd, Vec<AgentId>) {
    let level = Scene::new().floor([0.0, 0.0], [40.0, 12.0], 0.0).build();
    let mesh = NavMesh::bake(&landmark::RecastBuilder::default(), &level.vertices, &level.indices);
    let mut crowd = Crowd::new(&mesh.unwrap(), 100, 0.6);
    let shapes = [FormationShape::Line, FormationShape::Column, FormationShape::Wedge];
    let formations = shapes.map(|shape| Formation::new().with_shape(shape));
    let mut ids = Vec::new();
    for (i, squad) in [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 2, 2].into_iter().enumerate() {
        let start = [14.0 - (i / 3) as f32 * 2.5, 0.0, [6.0, 8.0, 4.0][i % 3]];
        ids.push(crowd.add_agent(start, AgentParams::default()).unwrap());
        crowd.assign_formation(ids[i], &formations[squad]).unwrap();
    }
    crowd.remove_agent(ids[9]).unwrap();
    crowd.move_formation_to(&formations[0], [34.0, 0.0, 6.0]).unwrap();
    crowd.move_formation_to(&formations[2], [18.0, 0.0, 6.0]).unwrap();
    (crowd, ids)
}

fn through_bytes<T: serde::Serialize + serde::de::DeserializeOwned>(value: &mut T) {
    *value = postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).unwrap();
}

fn reload(crowd: &mut Crowd, change: impl Fn(&mut Squads, &mut [CrowdAgent])) -> Result<()> {
    let (squads, agents) = (&mut crowd.squads, &mut crowd.agents);
    through_bytes(squads);
    agents.iter_mut().for_each(|agent| through_bytes(&mut agent.membership));
    change(squads, agents);
    squads.restore(agents)
}

#[test]
fn squads_that_are_reloaded_at_every_step_go_on_bit_for_bit() {
    let (mut original, ids) = two_marches();
    let mut reloaded = original.clone();
    for step in 0..700 {
        reload(&mut reloaded, |_, _| {}).unwrap();
        for crowd in [&mut original, &mut reloaded] {
            match step {
                100 | 500 => crowd.squads.forget_polygons(),
                120 => crowd.leave_formation(ids[3]).unwrap(),
                140 => crowd.assign_formation(ids[3], &Formation::new()).unwrap(),
                160 => {
                    crowd.assign_formation(ids[4], &crowd.formation_of(ids[3]).unwrap()).unwrap();
                }
                _ => {}
            }
            crowd.update(0.05).unwrap();
        }
        assert_eq!(reloaded.state_hash(), original.state_hash());
    }
    let [old, new] = [&original, &reloaded].map(|crowd| crowd.formation_of(ids[0]).unwrap());
    assert_eq!(reloaded.formation_members(&new), original.formation_members(&old));
    assert_eq!(reloaded.formation_members(&old), []);
}

#[test]
fn the_rosters_alone_are_enough_to_go_on() {
    let (mut crowd, _) = two_marches();
    crowd.update(3.0).unwrap();
    let forget = |squads: &mut Squads, agents: &mut [CrowdAgent]| {
        squads.working_state = WorkingState::default();
        agents.iter_mut().for_each(|agent| agent.membership = None);
    };
    reload(&mut crowd, forget).unwrap();
    crowd.update(40.0).unwrap();
    assert!(crowd.agents().all(|agent| agent.move_state() == MoveState::Arrived));
    assert!(crowd.agents().take(9).all(|agent| agent.get_pos().x > 26.0));
}

#[test]
fn squads_that_contradict_their_agents_or_their_limits_are_refused() {
    let (mut crowd, _) = two_marches();
    crowd.update(3.0).unwrap();
    let damages: [fn(&mut Squads, &mut [CrowdAgent]); 9] = [
        |squads, _| squads.rosters[0].members[1] = AgentId::from_bits(1 << 32 | 99),
        |squads, agents| squads.rosters[1].members.push_back(agents[9].id),
        |squads, agents| squads.rosters[0].members.push_back(agents[1].id),
        |squads, _| squads.rosters[0].members.truncate(3),
        |squads, _| squads.rosters.swap(0, 2),
        |squads, _| squads.rosters[0].layout.spacing = f32::NAN,
        |squads, _| squads.rosters[0].layout.shape = FormationShape::Custom(Vec::new()),
        |squads, _| squads.working_state.marches.truncate(1),
        |_, agents| agents[0].membership.as_mut().unwrap().pace = f32::NAN,
    ];
    for damage in damages {
        assert!(reload(&mut crowd.clone(), damage).is_err());
    }
}

#[test]
fn a_squad_at_rest_does_not_look_at_its_followers() {
    let (mut crowd, _) = two_marches();
    crowd.update(40.0).unwrap();
    // To look at any of these would be to index out of bounds.
    for roster in &mut crowd.squads.rosters {
        roster.members.iter_mut().skip(1).for_each(|id| *id = AgentId::from_bits(u64::MAX));
    }
    crowd.update(5.0).unwrap();
}
