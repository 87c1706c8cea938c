//! Gates, against the outlines that made them and against a mesh in which they are plain closed ground.

mod breaches;
mod files;
mod traversal;

use landmark::{RecastBuilder, RecastConfig};
use recast_test_levels::Random;
use waymark::{
    Cut, Effect, FlowField, HierarchicalPathfinder, Keys, NavMesh, NavMeshQuery, OffMeshConnection,
    PolyFilter, PolyFlags, PolyInfo, PolyRef, QueryFilter, WithKeys,
};

use crate::changes::{block, squares, with_cuts};
use crate::support::*;

/// Two by two squares of 32. Gate 1 is a band across them from x 20 to 24, and gate 2 a link over that.
fn gatehouse() -> (NavMesh, PolyRef) {
    let mut mesh = with_cuts(&squares(), &[block([20.0, -1.0], [24.0, 65.0]).with_gate(1)]);
    let link = OffMeshConnection::new(at(10.0, 60.0), at(40.0, 60.0)).with_gate(2);
    let link = mesh.add_off_mesh_connection(link).unwrap();
    mesh.set_gate(1, "red", true).and(mesh.set_gate(2, "blue", true)).unwrap();
    (mesh, link)
}

/// How many links the way over the band takes; `None` if there is none.
fn links_taken(mesh: &NavMesh, keys: impl Into<Keys>) -> Option<usize> {
    let keys = keys.into();
    let filter = WithKeys::new(mesh, &keys, QueryFilter::default());
    let (path, straight) = route_with(mesh, at(5.0, 5.0), at(50.0, 5.0), &filter);
    (!path.is_partial()).then_some(straight.links().len())
}

#[test]
fn a_gate_admits_its_key_or_everybody_or_nobody() {
    let (mut mesh, link) = gatehouse();
    let taken = |mesh: &NavMesh| ["red", "blue", "green"].map(|key| links_taken(mesh, [key]));
    assert_eq!(taken(&mesh), [Some(0), Some(1), None]);
    assert!(mesh.is_locked_by("red") && !mesh.is_locked_by("green"));
    mesh.set_gate(1, "red", false).unwrap();
    assert!(taken(&mesh) == [Some(0); 3] && !mesh.is_locked_by("red"));
    assert_eq!(mesh.remove_gate(1).map(|gate| gate.is_locked()), Some(false));
    assert_eq!(taken(&mesh), [None, Some(1), None]);
    assert_names(mesh.set_gate(1, "", false), "key");
    mesh.set_poly_flags(link, PolyFlags::WALK | PolyFlags::DISABLED).unwrap();
    assert_eq!(taken(&mesh), [None; 3]);
    mesh.set_gate(2, "blue", false).unwrap();
    assert_eq!(taken(&mesh), [None; 3]);
}

#[test]
fn filters_that_know_nothing_of_keys_open_no_gate() {
    #[derive(Clone)]
    struct Anywhere;

    impl PolyFilter for Anywhere {
        fn passes(&self, _: PolyInfo) -> bool {
            true
        }
    }

    fn assert_shut_out(mesh: &NavMesh, filter: &(impl PolyFilter + Clone)) {
        let ((from, start), (to, end)) = (snap(mesh, at(5.0, 5.0)), snap(mesh, at(50.0, 5.0)));
        let mut query = NavMeshQuery::new(mesh);
        assert!(query.find_path(from, to, start, end, filter).unwrap().is_partial());
        let shortest = query.find_shortest_path(from, to, start, end, filter).unwrap();
        assert!(shortest.corridor().is_partial());
        assert!(FlowField::new(mesh, &[(to, end)], filter).unwrap().path(from, start).is_err());
        assert_near(query.raycast(from, start, end, filter).unwrap().position().x, 20.0, 1e-3);
        let mut far = HierarchicalPathfinder::new(mesh, filter, Default::default()).unwrap();
        assert!(!far.islands().can_reach(from, to).unwrap());
        assert!(far.find_path(&mut query, from, to, start, end).unwrap().is_partial());
        let opened = mesh
            .changes_since(&with_cuts(mesh, &[block([21.0, 9.0], [23.0, 11.0])]))
            .openings(filter);
        assert_eq!(opened, []);
    }
    let (mesh, _) = gatehouse();
    assert_shut_out(&mesh, &Anywhere);
    assert_shut_out(&mesh, &QueryFilter::default().with_exclude_flags(PolyFlags::SWIM));
}

#[test]
fn ground_is_in_just_the_gates_whose_outlines_hold_it() {
    let mut random = Random::new(1);
    for _ in 0..20 {
        let mut rectangle = |_| {
            let min = [random.range(0.0, 50.0), random.range(0.0, 50.0)];
            (min, min.map(|low| low + random.range(0.1, 30.0)))
        };
        let outlines = Vec::from_iter((0..12).map(&mut rectangle));
        let swamp = Effect::Mark { area: Some(5), flags: Some(PolyFlags::SWIM), priority: 9 };
        let cuts =
            Vec::from_iter(outlines.iter().zip(0..).map(|(&(min, max), number)| match number {
                0..8 => block(min, max).with_gate(number % 6),
                _ => block(min, max).with_effect(swamp),
            }));
        // Half of them are cut into tiles that have gates already.
        let mesh = with_cuts(&with_cuts(&squares(), &cuts[..4]), &cuts[4..]);
        let query = NavMeshQuery::new(&mesh);
        for _ in 0..300 {
            let point = [random.range(0.0, 64.0), random.range(0.0, 64.0)];
            let depth = |&(min, max): &([f32; 2], [f32; 2])| {
                (0..2).map(|i| (point[i] - min[i]).min(max[i] - point[i])).fold(f32::MAX, f32::min)
            };
            if outlines.iter().any(|outline| depth(outline).abs() < 1e-3) {
                continue;
            }
            let is_in =
                |gate: &u64| (0..8).any(|i| i as u64 % 6 == *gate && depth(&outlines[i]) > 0.0);
            let near = query.query_polygons(at(point[0], point[1]), [0.1; 3], &Unlocked).unwrap();
            let is_under =
                |poly: &&PolyRef| distance_from(&mesh, &[**poly], at(point[0], point[1])) == 0.0;
            let poly = mesh.poly(*near.iter().find(is_under).unwrap()).unwrap();
            assert_eq!(poly.gates(), Vec::from_iter((0..6).filter(is_in)));
            assert_eq!(poly.info().is_locked, !poly.gates().is_empty());
        }
        for gate in 0..6 {
            let mut members = Vec::from_iter(
                mesh.polys()
                    .filter(|poly| poly.gates().contains(&gate))
                    .map(|poly| poly.reference()),
            );
            members.sort();
            assert!(mesh.polys_of_gate(gate).eq(members));
        }
    }
}

/// Admits even the gates that nobody has a key to.
struct Unlocked;

impl PolyFilter for Unlocked {
    fn passes(&self, _: PolyInfo) -> bool {
        true
    }

    fn admits(&self, _: PolyInfo) -> bool {
        true
    }
}

#[test]
fn queries_with_keys_answer_as_if_the_other_gates_were_disabled() {
    let (mut random, names) = (Random::new(2), ["a", "b", "c"]);
    for base in towns() {
        let places = spots(base, 60, 3);
        let gate = |(&(_, place), number): (&Spot, u64)| {
            Cut::around([place], random.range(1.0, 7.0), 0.3).unwrap().with_gate(number)
        };
        let mut mesh = with_cuts(base, &Vec::from_iter(places.iter().zip(0..).map(gate)));
        // One query lives through all changes, with whatever it has cached.
        let (mut query, mut table) = (NavMeshQuery::owned(mesh.clone()), [None; 60]);
        for round in 0..12 {
            for _ in 0..20 {
                let (gate, key, is_locked) =
                    (random.below(60), names[random.below(3)], random.below(3) > 0);
                table[gate] = Some((key, is_locked));
                mesh.set_gate(gate as u64, key, is_locked).unwrap();
            }
            let keys: Keys = names.into_iter().filter(|_| random.below(2) == 0).collect();
            let mut plain = mesh.clone();
            (0..60).for_each(|gate| plain.set_gate(gate, "any", false).unwrap());
            let opens = |&gate: &u64| {
                table[gate as usize]
                    .is_some_and(|(key, is_locked)| !is_locked || keys.contains(key))
            };
            for poly in mesh.polys().filter(|poly| !poly.gates().iter().all(opens)) {
                plain.set_poly_flags(poly.reference(), PolyFlags::DISABLED).unwrap();
            }
            query.set_nav_mesh(&mesh);
            let (mut oracle, all) = (NavMeshQuery::new(&plain), QueryFilter::default());
            let keyed = WithKeys::new(&mesh, &keys, &all);
            for trip in spots(&plain, 20, round).chunks(2) {
                let [(from, start), (to, end)] = [trip[0], trip[1]];
                assert_eq!(
                    *query.find_path(from, to, start, end, &keyed).unwrap(),
                    *oracle.find_path(from, to, start, end, &all).unwrap()
                );
                assert_eq!(
                    query.raycast(from, start, end, &keyed).unwrap().position(),
                    oracle.raycast(from, start, end, &all).unwrap().position()
                );
                assert_eq!(
                    **query.find_shortest_path(from, to, start, end, &keyed).unwrap().corridor(),
                    **oracle.find_shortest_path(from, to, start, end, &all).unwrap().corridor()
                );
            }
        }
    }
}

#[test]
fn snapshots_differ_in_just_the_polygons_of_a_gate_that_changed() {
    let (earlier, link) = gatehouse();
    let band = Vec::from_iter(
        earlier
            .polys()
            .filter(|poly| (poly.center().x - 22.0).abs() < 2.0)
            .map(|poly| poly.reference()),
    );
    for (key, is_locked) in [("red", false), ("green", true)] {
        let mut mesh = earlier.clone();
        mesh.set_gate(1, key, is_locked).unwrap();
        let changes = mesh.changes_since(&earlier);
        assert!(
            changes
                .replacements()
                .iter()
                .map(|one| [one.old, one.new])
                .eq(band.iter().map(|&poly| [poly; 2]))
        );
        assert_eq!(changes.openings(&QueryFilter::default()).is_empty(), is_locked);
        assert_eq!(changes.openings_for_keys(&QueryFilter::default(), &[]).is_empty(), !is_locked);
        assert_eq!(mesh.polys_relabelled_since(&earlier).count(), band.len());
        assert_eq!(mesh.tiles_gone_since(&earlier).count(), 0);
        mesh.set_gate(1, "red", true).unwrap();
        assert!(mesh.changes_since(&earlier).is_empty());
        mesh.set_gate(2, "green", is_locked).unwrap();
        assert!(mesh.changes_since(&earlier).replacements().iter().map(|one| one.new).eq([link]));
        assert_eq!(mesh.off_mesh_connections_changed_since(&earlier).count(), 2);
    }
}

#[test]
fn a_tile_that_was_away_or_an_edit_that_failed_leaves_the_locks_right() {
    let (mut mesh, link) = gatehouse();
    let tile = mesh.tile_at(0, 0, 0).unwrap().reference();
    assert!(mesh.exchange_ground([tile], [square_tile(1, 1, 0, 0.0)]).is_err());
    mesh.set_gate(1, "red", false).unwrap();
    assert!(mesh.polys().all(|poly| !poly.info().is_locked));
    let data = mesh.remove_tile(tile).unwrap();
    mesh.set_gate(1, "red", true).unwrap();
    mesh.add_tile(data).and(mesh.remove_off_mesh_connection(link)).unwrap();
    assert_eq!([links_taken(&mesh, []), links_taken(&mesh, ["red"])], [None, Some(0)]);
    mesh.replace_ground([[0, 0], [0, 1]], []).unwrap();
    assert_eq!(mesh.polys_of_gate(1).chain(mesh.polys_of_gate(2)).count(), 0);
}

#[test]
fn a_gate_outlasts_a_rebake_and_pruning() {
    let (level, config) =
        (floor(60.0, 20.0).build(), RecastConfig { tile_size: 32, ..Default::default() });
    let mut mesh = with_cuts(
        &bake_mesh(&level, config.clone()),
        &[block([20.0, -1.0], [24.0, 21.0]).with_gate(1)],
    );
    mesh.set_gate(1, "red", true).unwrap();
    let builder = RecastBuilder::new(config);
    mesh.rebake(&builder.tiled(&level.vertices, &level.indices).unwrap()).unwrap();
    let seed = snap(&mesh, at(5.0, 5.0)).0;
    assert_eq!(mesh.prune_unreachable(&[seed], &QueryFilter::default()).unwrap(), 0);
    assert_eq!([links_taken(&mesh, []), links_taken(&mesh, ["red"])], [None, Some(0)]);
}
