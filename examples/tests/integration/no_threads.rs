//! Where the system lets no thread start, everything runs on the caller's.

use std::process::Command;

use waymark_crowd::{AgentParams, Crowd};
use waymark_scene::{Navigator, QueryFilter, Scene};

const IN_CHILD: &str = "RECAST_TEST_WITHOUT_THREADS";

#[test]
fn bakes_batches_and_crowds_need_no_second_thread() -> Result<(), Box<dyn std::error::Error>> {
    if std::env::var_os(IN_CHILD).is_none() {
        // The test runs itself again, asking for a stack for which no system has room.
        let child = Command::new(std::env::current_exe()?)
            .args(["no_threads", "--test-threads=1"])
            .envs([(IN_CHILD, "1"), ("RUST_MIN_STACK", &(usize::MAX / 2).to_string())])
            .output()?;
        let report = String::from_utf8(child.stdout)?;
        assert!(report.contains("1 passed"), "{report}");
        return Ok(());
    }
    assert!(std::thread::Builder::new().spawn(|| ()).is_err());
    recast_rs_examples::enter_repository();
    let navigator = Navigator::from_scene(&Scene::from_level("test-data/meshes/village.obj")?)?;
    let mesh = navigator.profile("default")?.nav_mesh().clone();
    let (spots, filter) = ([[10.0, 0.0, 32.0]; 600], QueryFilter::default());
    assert_eq!(
        mesh.query_batch(&spots, |query, spot| query.snap(spot, &filter).is_ok()),
        [true; 600]
    );
    let mut crowd = Crowd::new(&mesh, spots.len(), 0.6);
    spots.iter().try_for_each(|spot| crowd.add_agent(spot, AgentParams::default()).map(drop))?;
    crowd.update(0.05)?;
    assert_eq!((waymark::thread_count(), recast_rs_examples::journey().0.tile_count()), (1, 1));
    Ok(())
}
