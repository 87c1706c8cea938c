//! Sends villagers to the far side of a village, with a patrol in formation among them.

use landmark::RecastBuilder;
use landmark_common::TriMesh;
use waymark::NavMesh;
use waymark_crowd::{AgentParams, Crowd, CrowdEventKind, Formation, FormationShape};

const LEVEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-data/meshes/village.obj");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = TriMesh::from_obj(LEVEL)?;
    let mesh = NavMesh::bake(&RecastBuilder::default(), &level.vertices, &level.indices)?;
    let (west, east) = ([10.0, 0.0, 32.0], [80.0, 6.0, 15.0]);
    let mut crowd = Crowd::new(&mesh, 100, 0.6);

    for _ in 0..12 {
        let villager = crowd.add_agent(east, AgentParams::default())?;
        crowd.move_to(villager, west)?;
    }
    // Villagers make way for the guards.
    let (patrol, guard) = (
        Formation::new().with_shape(FormationShape::Wedge),
        AgentParams::default().with_priority(1),
    );
    for _ in 0..5 {
        let id = crowd.add_agent(west, guard)?;
        crowd.assign_formation(id, &patrol)?;
    }
    crowd.move_formation_to(&patrol, east)?;

    let mut under_way = crowd.agent_count();
    for frame in 0..120 * 60 {
        crowd.update(1.0 / 60.0)?;
        for event in crowd.events() {
            println!(
                "{:5.1} s: agent {} {:?}",
                frame as f32 / 60.0,
                event.agent.index(),
                event.kind
            );
            under_way -= usize::from(event.kind == CrowdEventKind::Arrived);
        }
        if under_way == 0 {
            return Ok(());
        }
    }
    Err(format!("{under_way} agents have not arrived").into())
}

#[test]
fn runs() {
    main().unwrap();
}
