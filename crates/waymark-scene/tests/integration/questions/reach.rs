//! `can_reach`, against the layout and against `find_path`.

use super::*;

#[test]
fn links_count_in_their_direction_and_gates_for_those_who_may_pass() {
    let scene = three_islands()
        .with_link(Link::new("drop", at(9.0, 5.0), at(21.0, 5.0)).with_bidirectional(false))
        .with_link(Link::new("ferry", at(29.0, 5.0), at(41.0, 5.0)).with_key("coin"));
    let (navigator, islands) = (baked(&scene), [5.0, 25.0, 45.0].map(|x| at(x, 5.0)));
    let table = |request: Request| {
        islands.map(|a| islands.map(|b| u8::from(navigator.can_reach(a, b, &request).unwrap())))
    };
    assert_eq!(table(Request::default()), [[1, 1, 0], [0, 1, 0], [0, 0, 1]]);
    assert_eq!(table(Request::default().with_keys(["coin"])), [[1, 1, 1], [0, 1, 1], [0, 1, 1]]);
    navigator.set_locked("ferry", false).unwrap();
    assert_eq!(table(Request::default()), [[1, 1, 1], [0, 1, 1], [0, 1, 1]]);
}

#[test]
fn any_profile_reaches_what_the_small_one_does() {
    let shapes = floor(30.0, 10.0).cuboid([14.0, 0.0, 1.0], [16.0, 3.0, 10.0]);
    let navigator =
        baked(&scene_of(shapes).with_bounds(Bounds::everywhere("small").with_agent(small())));
    let (start, goal) = (at(5.0, 0.6), at(25.0, 0.6));
    for (request, arrives) in [(Request::for_profile("all"), false), (Request::any_profile(), true)]
    {
        assert_eq!(navigator.can_reach(start, goal, &request).unwrap(), arrives);
        let cost = navigator.path_costs(start, [goal], &request).unwrap()[0];
        assert_eq!(cost.map(f32::round), arrives.then_some(20.0));
    }
}

#[test]
fn it_agrees_with_find_path_through_random_edits() {
    let (navigator, mut random) = (baked(&town(64.0, 2, 0.0)), Random::new(5));
    let (points, mut items, mut counts) = (spots(&navigator, 0..60), Vec::new(), [0; 2]);
    let requests = [&[][..], &["a"], &["a", "b"]].map(|keys| Request::default().with_keys(keys));
    for round in 0..30 {
        let ([a, b], key) = ([(); 2].map(|()| points[random.below(60)]), ["a", "b"][round % 2]);
        let (min, max) = (Vec3::new(a.x, -20.0, -1.0), Vec3::new(a.x + 1.0, 40.0, 65.0));
        let name = format!("item {round}");
        let item: Item = match round % 5 {
            0 => Obstacle::new(min, max).into(),
            1 => Area::new(name, min, max).with_key(key).into(),
            2 => Link::new(name, a, b).with_key(key).into(),
            _ => Link::new(name, a, b).with_bidirectional(false).into(),
        };
        items.push(navigator.add(item).unwrap());
        if items.len() > 8 {
            navigator.remove(items.swap_remove(random.below(8))).unwrap();
        }
        navigator.update().unwrap();
        for pair in 0..30 {
            // Some points are beside the mesh, where a goal finds ground but is not in reach of it.
            let [start, goal] = [(); 2].map(|()| {
                points[random.below(60)] + point_in(&mut random, -Vec3::ONE, Vec3::ONE) * 1.5
            });
            let request = &requests[pair % 3];
            let is_full =
                navigator.find_path(start, goal, request).unwrap().status == PathStatus::Full;
            assert_eq!(
                navigator.can_reach(start, goal, request).unwrap(),
                is_full,
                "{start} {goal}"
            );
            assert_eq!(navigator.path_costs(start, [goal], request).unwrap()[0].is_some(), is_full);
            counts[usize::from(is_full)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 150), "{counts:?}");
}
