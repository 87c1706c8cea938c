//! What paths and corridors say about wide links, named and generated.

use waymark_scene::{
    AgentProfile, Bounds, Geometry, Link, LinkKind, NavCorridor, Navigator, Request, Scene, Vec3,
};

const START: Vec3 = Vec3::new(4.0, 0.0, 5.0);
const GOAL: Vec3 = Vec3::new(18.0, 0.0, 15.0);

/// Two floors with a gap from x = 10 to 12, and the name of the link over it.
fn gaps() -> [(Navigator, Option<&'static str>); 2] {
    let level = recast_test_levels::Scene::new()
        .floor([0.0; 2], [10.0, 20.0], 0.0)
        .floor([12.0, 0.0], [22.0, 20.0], 0.0)
        .build();
    let scene = |agent| {
        Scene::new()
            .with_geometry(Geometry::new(level.clone()))
            .with_bounds(Bounds::everywhere("all").with_agent(agent))
    };
    let [near, far] = [10.0, 12.0].map(|x| [[x, 0.0, 2.0], [x, 0.0, 18.0]]);
    let link = Link::between_edges("gap", near, far).with_kind(LinkKind::Jump);
    let by_hand = scene(AgentProfile::default()).with_link(link);
    let generated = scene(AgentProfile::default().with_jump_distance(3.0));
    [(by_hand, Some("gap")), (generated, None)]
        .map(|(scene, name)| (Navigator::from_scene(&scene).unwrap(), name))
}

#[test]
fn a_path_reports_where_it_jumps() {
    for (navigator, name) in gaps() {
        for always_shortest in [false, true] {
            let request = Request::default().with_always_shortest(always_shortest);
            let path = navigator.find_path(START, GOAL, &request).unwrap();
            let [jump] = &path.crossings[..] else { panic!("{path:?}") };
            assert_eq!((jump.link.as_deref(), jump.kind), (name, LinkKind::Jump));
            assert_eq!(path.links, Vec::from_iter(name));
            assert_eq!(path.points[jump.point..][..2], [jump.arc.start, jump.arc.end]);
            // Both ends are equally far from the gap, so the best lane is half way.
            assert!(!always_shortest || (jump.arc.start.z - 10.0).abs() < 0.05);
            assert!(path.length < 1.01 * (3.2 + 10.8_f32.hypot(10.0)));
            assert!(jump.arc.point_at(0.5).y > 0.2);

            let request = Request { max_points: Some(jump.point + 1), ..request };
            assert_eq!(navigator.find_path(START, GOAL, &request).unwrap().crossings, []);
        }
    }
}

#[test]
fn a_corridor_crosses_wherever_its_walker_meets_the_edge() {
    for (navigator, name) in gaps() {
        let mut corridor = NavCorridor::new(&navigator, START, &Request::default()).unwrap();
        corridor.find_path(GOAL).unwrap();
        let corner = corridor.corners(3).unwrap()[0].clone();
        assert_eq!(
            (corner.link.as_deref(), corner.kind),
            (name.or(Some("")), Some(LinkKind::Jump))
        );
        assert_eq!(corridor.cross_link().unwrap(), None);
        for _ in 0..60 {
            corridor.move_position(corridor.position() + Vec3::X * 0.1).unwrap();
        }
        assert_eq!(corridor.cross_link().unwrap(), corner.link);
        let landing = Vec3::new(12.6, 0.0, START.z);
        assert!(corridor.position().distance(landing) < 0.05);
        assert_eq!(corridor.last_crossing().map(|jump| jump.end), Some(corridor.position()));
        assert!((corridor.distance_to_goal().unwrap() - landing.distance(GOAL)).abs() < 0.1);
    }
}
