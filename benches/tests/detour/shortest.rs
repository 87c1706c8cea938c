use recast_rs_benches::detour::aurora::Scenario;
use waymark::NavMeshQuery;

#[test]
#[ignore = "needs RECAST_DATA"]
fn shortest_paths_are_as_long_as_the_polyanya_crates() {
    for (name, expected) in [("arena", 4_852.6), ("aurora", 1_690_433.6)] {
        let scenario = Scenario::load(name);
        let (mut query, mut path, mut total) =
            (NavMeshQuery::new(&scenario.ours), Default::default(), 0.0);
        for &pair in &scenario.pairs {
            let (ours, peer) =
                (Scenario::our_length(&mut query, pair, &mut path), scenario.peer_length(pair));
            assert!(
                !path.is_partial() && (ours - peer).abs() <= 1e-5 * peer + 1e-3,
                "{pair:?}: {ours} against {peer}"
            );
            total += f64::from(ours);
        }
        assert!((total - expected).abs() < 0.2, "{name}: {total}");
    }
}
