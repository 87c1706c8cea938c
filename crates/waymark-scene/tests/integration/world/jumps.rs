//! Generated links and the forms of links, by every route: items, scene files, artifacts and saves.

use recast_test_levels::Random;
use waymark::OffMeshConnection;

use super::*;

const SIXTH_VERSION: &str = include_str!("../../samples/scene-v6.toml");
/// It was baked from that, and must never be written again.
const SIXTH_SCHEMA: &[u8] = include_bytes!("../../samples/human-v6.nav");

fn athlete() -> AgentProfile {
    human().with_jump_distance(3.0).with_drop_height(4.0).with_climb_height(1.5)
}

/// Two slabs with a gap from x = 10 to 12.5, and a lower one after them.
fn slabs() -> [Geometry; 3] {
    [[0.0, 10.0, 0.0], [12.5, 25.0, 0.0], [25.0, 40.0, -3.0]]
        .map(|[from, to, top]| Geometry::cuboid([from, -9.0, 0.0], [to, top, 30.0]))
}

fn course() -> Scene {
    slabs().into_iter().fold(Scene::new(), Scene::with_geometry)
}

fn course_world() -> World {
    World::from_scene(&course().with_bounds(Bounds::everywhere("athlete").with_agent(athlete())))
        .unwrap()
}

fn generated(navigator: &Navigator) -> Vec<OffMeshConnection> {
    let profile = navigator.profiles()[0].clone();
    let all = profile.nav_mesh().off_mesh_connections().map(|(_, link)| *link);
    let mut links: Vec<_> = all.filter(|link| link.id == OffMeshConnection::GENERATED).collect();
    links.sort_by(|a, b| a.start.to_array().partial_cmp(&b.start.to_array()).unwrap());
    links
}

/// The kind of each, and its width to a tenth.
fn kinds_and_widths(navigator: &Navigator) -> Vec<(LinkKind, f32)> {
    let width = |link: &OffMeshConnection| (link.spans[0].length() * 10.0).round() / 10.0;
    let mut all: Vec<_> =
        generated(navigator).iter().map(|link| (link.kind, width(link))).collect();
    all.sort_by(|a, b| a.partial_cmp(b).unwrap());
    all
}

const BOTH_WHOLE: [(LinkKind, f32); 2] = [(LinkKind::Jump, 29.2), (LinkKind::Drop, 29.2)];

#[test]
fn whatever_comes_into_the_gap_splits_the_link_until_it_goes() {
    let mut world = course_world();
    assert_eq!(kinds_and_widths(world.navigator()), BOTH_WHOLE);
    // It touches no polygon of the mesh.
    let (min, max) = ([11.2, 1.0, 10.0], [11.3, 1.5, 12.0]);
    let items: [Item; 4] = [
        Obstacle::new(min, max).into(),
        Geometry::cuboid(min, max).into(),
        Area::new("fire", min, max).with_blocked(true).into(),
        Area::new("ward", min, max).with_key("rune").into(),
    ];
    for item in items {
        let item = world.add(item).unwrap();
        world.update().unwrap();
        let split = [(LinkKind::Jump, 9.2), (LinkKind::Jump, 17.2), (LinkKind::Drop, 29.2)];
        assert_eq!(kinds_and_widths(world.navigator()), split);
        world.remove(item).unwrap();
        world.step(FRAME).unwrap();
        settle(&mut world, |_| ());
        assert_eq!(kinds_and_widths(world.navigator()), BOTH_WHOLE);
    }
}

#[test]
fn a_link_appears_when_an_obstacle_closes_the_way_round() {
    let bridge = |from: f32, to: f32| Geometry::cuboid([10.0, -1.0, from], [12.5, 0.0, to]);
    let scene = course().with_geometry(bridge(0.0, 14.0)).with_geometry(bridge(15.5, 30.0));
    let mut world =
        World::from_scene(&scene.with_bounds(Bounds::everywhere("athlete").with_agent(athlete())))
            .unwrap();
    assert_eq!(kinds_and_widths(world.navigator()), [(LinkKind::Drop, 29.2)]);
    for [from, to] in [[0.0, 13.5], [16.0, 30.0]] {
        world.add(Obstacle::new([11.0, 0.0, from], [11.5, 3.0, to])).unwrap();
    }
    world.update().unwrap();
    assert!(connects(&world, "athlete", at(5.0, 5.0), at(20.0, 5.0)));
}

#[test]
fn after_any_edits_and_after_a_save_they_are_those_of_a_fresh_bake() {
    let (mut world, mut random, mut items) =
        (course_world(), Random::new(5), Vec::<(ItemId, Item)>::new());
    let mut outcomes = std::collections::BTreeSet::new();
    for round in 0..24 {
        let corner = Vec3::new(
            [8.0, 22.0][round % 2] + random.range(0.0, 4.0),
            -3.0,
            random.range(0.0, 28.0),
        );
        let far = corner
            + Vec3::new(random.range(0.2, 5.0), random.range(2.0, 7.0), random.range(0.2, 5.0));
        if round % 4 == 3 {
            world.remove(items.swap_remove(random.below(items.len())).0).unwrap();
        } else {
            let item: Item = if random.chance(0.5) {
                Obstacle::new(corner, far).into()
            } else {
                Geometry::cuboid(corner, far).into()
            };
            items.push((world.add(item.clone()).unwrap(), item));
        }
        settle(&mut world, |_| ());
        let mut fresh = course_world();
        items.iter().for_each(|(_, item)| _ = fresh.add(item.clone()).unwrap());
        fresh.update().unwrap();
        assert_eq!(generated(world.navigator()), generated(fresh.navigator()), "in round {round}");
        outcomes.insert(format!("{:?}", generated(world.navigator())));
        if round % 6 == 5 {
            let loaded = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
            let handles = |world: &World| world.navigator().profiles()[0].nav_mesh().handles();
            assert!(handles(&loaded) == handles(&world));
            world = loaded;
        }
    }
    assert!(outcomes.len() > 5, "the edits must bear on the links");
}

#[test]
fn artifacts_that_were_baked_apart_get_the_links_between_them() {
    let bounds =
        [strip("west", -1.0, 10.5), strip("east", 12.0, 41.0)].map(|one| one.with_agent(athlete()));
    let scene = bounds.into_iter().fold(course(), Scene::with_bounds);
    let load = |scene: &Scene| {
        let navigator = Navigator::new();
        for name in ["east", "west"] {
            navigator.load(&Artifact::from_bytes(&bytes(scene, name)).unwrap()).unwrap();
        }
        navigator
    };
    let navigator = load(&scene);
    assert_eq!(kinds_and_widths(&navigator), BOTH_WHOLE);
    assert_eq!(generated(&navigator), generated(&baked(&scene)));
    navigator.add(Obstacle::new([11.2, 1.0, -1.0], [11.3, 1.5, 31.0])).unwrap();
    navigator.update().unwrap();
    assert_eq!(kinds_and_widths(&navigator), [(LinkKind::Drop, 29.2)]);

    // This beam is in neither bounds, and far above the ground of both.
    let with_beam =
        scene.clone().with_geometry(Geometry::cuboid([11.2, 2.1, -1.0], [11.3, 2.2, 31.0]));
    assert_eq!(scene.bake("west").unwrap().freshness(&with_beam).unwrap(), Freshness::Stale);
    assert_eq!(kinds_and_widths(&load(&with_beam)), [(LinkKind::Drop, 29.2)]);
}

#[track_caller]
fn assert_shows_the_sample(navigator: &Navigator) {
    assert_eq!(kinds_and_widths(navigator), [(LinkKind::Drop, 58.8)]);
    let profile = navigator.profiles()[0].clone();
    let named = |name: &str| {
        let mut links = profile.nav_mesh().off_mesh_connections().map(|(_, link)| *link);
        links.find(|link| profile.link_name(link.id).is_some_and(|id| id.ends_with(name))).unwrap()
    };
    let (vault, rope) = (named("vault"), named("rope"));
    assert_eq!((vault.kind, rope.kind), (LinkKind::Jump, LinkKind::Custom(7)));
    assert_eq!(
        [0.0, 1.0].map(|share| vault.lane(share)),
        [2.0, 6.0].map(|z| [at(2.0, z), at(5.0, z)])
    );
    assert!(
        vault
            .arc_between(at(2.0, 3.0), at(5.0, 3.0))
            .point_at(0.5)
            .abs_diff_eq(Vec3::new(3.5, 1.25, 3.0), 1e-5)
    );
}

#[test]
fn a_scene_file_holds_them_from_its_sixth_version_on() {
    let scene = read(SIXTH_VERSION, &[]).unwrap();
    assert_shows_the_sample(&baked(&scene));
    let written = scene.to_toml().unwrap();
    assert!(written.starts_with("version = 6"));
    assert_eq!(read(written, &[]).unwrap(), scene);
    let world = World::from_scene(&scene).unwrap();
    assert_shows_the_sample(World::from_bytes(&world.to_bytes().unwrap()).unwrap().navigator());
}

#[test]
fn values_that_cannot_work_are_refused_with_their_lines() {
    let mistakes = [
        ("jump_distance = 2.5", "jump_distance = -1", "jump distance"),
        ("drop_height = 3.5", "drop_height = inf", "drop height"),
        ("kind = 7", "kind = 'hop'", "\"jump\""),
        ("kind = 7", "kind = -7", "from 0 up"),
        ("height = 1.25", "height = -1", "0 or more"),
        ("height = 1.25", "hight = 1", "hight"),
        ("[[2, 0, 2], [2, 0, 6]]", "[[2, 0, 2]]", "two points"),
        ("[[2, 0, 2], [2, 0, 6]]", "[[2, 0, 2], [2, 0, 6,5]]", "write decimals as 1.5"),
        ("[[2, 0, 2], [2, 0, 6]]", "[[5, 0, 2], [5, 0, 6]]", "move one"),
    ];
    for (old, new, cause) in mistakes {
        assert_says(read(SIXTH_VERSION.replacen(old, new, 1), &[]), &["main.toml, line", cause]);
    }
}

#[test]
fn an_artifact_keeps_them_and_is_stale_when_one_changes() {
    let scene = read(SIXTH_VERSION, &[]).unwrap();
    let stored = Artifact::from_bytes(SIXTH_SCHEMA).unwrap();
    assert_eq!(stored.to_bytes().unwrap(), SIXTH_SCHEMA);
    let navigator = Navigator::new();
    navigator.load(&stored).unwrap();
    assert_shows_the_sample(&navigator);

    let artifact = Artifact::from_bytes(&bytes(&scene, "human")).unwrap();
    assert_eq!(artifact.freshness(&scene).unwrap(), Freshness::Fresh);
    let edits: [fn(&mut Scene); 6] = [
        |scene| scene.bounds[0].agent.jump_distance = 2.0,
        |scene| scene.bounds[0].agent.drop_height = 2.0,
        |scene| scene.bounds[0].agent.climb_height = 2.0,
        |scene| scene.links[0].last_lane = None,
        |scene| scene.links[0].arc = None,
        |scene| scene.links[1].kind = LinkKind::Custom(8),
    ];
    for edit in edits {
        let mut edited = scene.clone();
        edit(&mut edited);
        assert_eq!(artifact.freshness(&edited).unwrap(), Freshness::Stale);
    }
}

#[test]
fn a_wide_link_turns_with_its_item_and_with_its_include() {
    let (mut world, turn) = (yard(20.0, 20.0), Transform::at([10.0, 0.0, 10.0]).with_yaw(90.0));
    let link =
        Link::between_edges("vault", [at(1.0, 0.0), at(1.0, 4.0)], [at(3.0, 0.0), at(3.0, 4.0)]);
    let expected = link.edges().map(|edge| edge.map(|end| turn.apply(end)));
    let item = world.add(link.clone()).unwrap();
    let mut world = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
    world.set_transform(item, turn).unwrap();
    let ItemKind::Link(moved) = world.navigator().item(item).unwrap().kind else {
        panic!("it is a link")
    };
    assert_eq!(moved.edges(), expected);

    let include = Include::new("prefab", Scene::new().with_link(link)).with_transform(turn);
    let artifact = scene_of(floor(20.0, 20.0)).with_include(include).bake("all").unwrap();
    assert!(artifact.links().map(|link| link.edges()).eq([expected]));
}

#[test]
fn a_crate_that_slides_along_the_ledge_throws_no_jumper_back() {
    let mut world = course_world();
    let jumper = world.add_agent("athlete", at(5.0, 3.0)).unwrap();
    world.crowd_mut().move_to(jumper, at(18.0, 3.0)).unwrap();
    let cargo = world.add(Obstacle::new([9.0, 0.0, 25.0], [10.0, 1.0, 26.0])).unwrap();
    for frame in 0..360 {
        let before = position(&world, jumper).x;
        world.set_transform(cargo, Transform::at(at(0.0, -0.01 * frame as f32))).unwrap();
        world.step(FRAME).unwrap();
        assert!(position(&world, jumper).x > before - 0.05, "in frame {frame}");
    }
    assert_near(position(&world, jumper).x, 18.0, 0.5);
}

#[test]
fn nobody_drops_through_a_gate() {
    let mut world = course_world();
    world.add(Area::new("net", [24.0, -1.2, -5.0], [35.0, -0.8, 35.0]).with_key("knife")).unwrap();
    world.update().unwrap();
    assert_eq!(kinds_and_widths(world.navigator()), [(LinkKind::Jump, 29.2)]);
}

#[test]
fn a_save_with_jumps_or_a_wide_link_is_of_the_second_version() {
    let version = |world: &World| world.to_bytes().unwrap()[4];
    let mut plain = yard(20.0, 20.0);
    assert_eq!([version(&plain), version(&course_world())], [1, 2]);
    plain.add(Link::new("hop", at(2.0, 2.0), at(5.0, 2.0)).with_kind(LinkKind::Jump)).unwrap();
    assert_eq!(version(&plain), 2);
}

#[test]
fn a_jump_on_a_deck_is_told_in_the_coordinates_of_the_world() {
    let mut world = course_world();
    let halves = Shapes::new()
        .cuboid([0.0, -1.0, 0.0], [5.0, 0.0, 5.0])
        .cuboid([7.0, -1.0, 0.0], [12.0, 0.0, 5.0]);
    world
        .add(Platform::new("raft", geometry(halves)).with_transform(Transform::at(at(100.0, 0.0))))
        .unwrap();
    world.update().unwrap();
    let jumper = world.add_agent("athlete", at(102.0, 2.5)).unwrap();
    world.crowd_mut().move_to(jumper, at(110.0, 2.5)).unwrap();
    let entered = (0..300).find_map(|_| {
        world.step(FRAME).unwrap();
        world.crowd().get_agent(jumper).unwrap().link()
    });
    let link = entered.unwrap();
    assert_near(link.start.x, 104.6, 0.05);
    assert_near(link.arc().end.x, 107.4, 0.05);
}
