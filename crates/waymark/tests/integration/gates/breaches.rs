//! Ways through breakables, against geometry and against trying every set of things to break.

use recast_test_levels::Random;
use waymark::{
    Breach, Cut, Effect, Keys, NavMesh, NavMeshQuery, OffMeshConnection, PolyFilter, QueryFilter,
    Vec3, WithKeys,
};

use crate::changes::{block, squares, with_cuts};
use crate::support::*;

const NO_WAY: f32 = f32::INFINITY;

/// The breakables are numbered from 0.
fn with_breakables(base: &NavMesh, others: &[Cut], breakables: &[(Cut, f32)]) -> NavMesh {
    let gates =
        breakables.iter().zip(0..).map(|((cut, _), gate)| cut.clone().with_breakable_gate(gate));
    let mut mesh = with_cuts(base, &Vec::from_iter(gates.chain(others.iter().cloned())));
    breakables
        .iter()
        .zip(0..)
        .for_each(|(&(_, cost), gate)| mesh.set_break_cost(gate, cost).unwrap());
    mesh
}

fn breaches_with(
    mesh: &NavMesh,
    ends: [Vec3; 2],
    filter: &impl PolyFilter,
    without: f32,
) -> Vec<Breach> {
    let (mut query, anywhere) =
        (NavMeshQuery::new(mesh), mesh.filter_after_breaking(filter, |_| true));
    let [(from, start), (to, end)] = ends.map(|end| query.snap(end, &anywhere).unwrap());
    let all = query.find_breaches(from, to, start, end, filter, without).unwrap();
    assert_eq!(
        query.find_breach(from, to, start, end, filter, without).unwrap(),
        all.first().copied()
    );
    all
}

fn breaches(mesh: &NavMesh, ends: [Vec3; 2], without: f32) -> Vec<Breach> {
    breaches_with(mesh, ends, &QueryFilter::default(), without)
}

fn gates(breaches: &[Breach]) -> Vec<u64> {
    breaches.iter().map(|breach| breach.gate).collect()
}

/// A wall across both squares.
fn wall(x: f32) -> Cut {
    block([x, -1.0], [x + 1.0, 65.0])
}

#[test]
fn the_choice_flips_where_the_way_round_costs_as_much() {
    for scale in [0.05, 1.0] {
        let fence = block([20.0, -1.0], [20.0 + scale, 5.0 + 20.0 * scale]);
        let ends = [at(20.0 - 10.0 * scale, 5.0), at(20.0 + 11.0 * scale, 5.0)];
        let (round, through) = ((2.0 * 10.0_f32.hypot(20.0) + 1.0) * scale, 21.0 * scale);
        for without in [round, 10.0 * round, NO_WAY] {
            let mesh = |share: f32| {
                with_breakables(&squares(), &[], &[(fence.clone(), share * (round - through))])
            };
            assert_eq!(breaches(&mesh(1.01), ends, without), []);
            let (mesh, toll) = (mesh(0.99), 0.99 * (round - through));
            let [breach] = breaches(&mesh, ends, without)[..] else {
                panic!("it breaks the fence")
            };
            assert_near(breach.cost, through + toll, 1e-3);
            assert!(breach.point.distance(at(20.0, 5.0)) < 0.02, "{breach:?}");
            assert_eq!(snap(&mesh, breach.point).0, breach.poly);
        }
    }
}

#[test]
fn walls_in_a_row_and_on_top_of_each_other_are_each_paid_once() {
    let walls = [(wall(40.0), 7.0), (wall(10.0), 1e6), (wall(10.5), 2.0), (wall(31.5), 0.0)];
    let mesh = with_breakables(&squares(), &[], &walls);
    let found = breaches(&mesh, [at(2.0, 2.0), at(50.0, 38.0)], NO_WAY);
    assert_eq!(gates(&found), [1, 2, 3, 0]);
    assert_near(found[0].cost, 60.0 + 1e6 + 9.0, 0.1);
    assert!(found[3].point.distance(at(40.0, 30.5)) < 0.02);
    assert_eq!(gates(&breaches(&mesh, [at(60.0, 2.0), at(40.5, 2.0)], NO_WAY)), [0]);
    assert_eq!(breaches(&mesh, [at(60.0, 2.0), at(40.5, 2.0)], 26.0), []);
}

#[test]
fn a_wall_that_must_be_broken_later_is_broken_at_once() {
    // The way leads east below a partition and west above it. Only the lower crossing has a way round.
    let partition = block([-1.0, 30.0], [50.0, 31.0]);
    let mesh =
        with_breakables(&squares(), &[partition], &[(block([20.0, 5.0], [21.0, 65.0]), 100.0)]);
    let [breach] = breaches(&mesh, [at(10.0, 30.0), at(10.0, 31.0)], NO_WAY)[..] else { panic!() };
    assert_near(breach.cost, 81.0 + 100.0, 0.05);
    assert!(breach.point.distance(at(20.0, 30.0)) < 0.05);
}

#[test]
fn other_gates_need_their_keys_and_nothing_leads_through_a_solid_wall() {
    let ends = [at(2.0, 2.0), at(60.0, 2.0)];
    let mut mesh = with_breakables(&squares(), &[wall(10.5).with_gate(9)], &[(wall(10.0), 1.0)]);
    mesh.set_gate(9, "red", true).unwrap();
    let with = |mesh: &NavMesh, key: &str| {
        let keys = Keys::from([key]);
        gates(&breaches_with(
            mesh,
            ends,
            &WithKeys::new(mesh, &keys, QueryFilter::default()),
            NO_WAY,
        ))
    };
    assert_eq!([with(&mesh, "red"), with(&mesh, "blue")], [vec![0], vec![]]);
    mesh.set_gate(9, "red", false).unwrap();
    assert_eq!(gates(&breaches(&mesh, ends, NO_WAY)), [0]);
    assert_eq!(with(&with_cuts(&mesh, &[wall(40.0)]), "red"), [0; 0]);
    let (poly, point) = snap(&mesh, ends[0]);
    let filter = QueryFilter::default();
    assert_names(
        NavMeshQuery::new(&mesh).find_breach(poly, poly, point, point, &filter, f32::NAN),
        "cost_without",
    );
}

#[test]
fn a_one_way_link_leads_to_a_breach_in_its_own_direction_only() {
    let mut mesh = with_breakables(&squares(), &[wall(10.0)], &[(wall(40.0), 5.0)]);
    let link = OffMeshConnection::new(at(5.0, 2.0), at(15.0, 2.0)).with_cost(3.0);
    mesh.add_off_mesh_connection(link.with_bidirectional(false)).unwrap();
    assert_near(
        breaches(&mesh, [at(2.0, 2.0), at(50.0, 2.0)], NO_WAY)[0].cost,
        38.0 + 30.0 + 5.0,
        1e-2,
    );
    assert_eq!(breaches(&mesh, [at(50.0, 2.0), at(2.0, 2.0)], NO_WAY), []);
}

/// A thin bar at any angle.
fn bar(random: &mut Random, near: Vec3, reach: f32) -> Cut {
    let mut point = || near + at(random.range(-reach, reach), random.range(-reach, reach));
    Cut::around([point(), point()], 0.02 * reach, 0.1).unwrap()
}

#[test]
fn no_set_of_things_to_break_is_cheaper() {
    const COUNT: usize = 5;
    let (mut random, filter, mut breached) = (Random::new(7), QueryFilter::default(), 0);
    for round in 0..60 {
        let (mut base, centre, reach) = match round % 3 {
            0 => (squares(), at(32.0, 32.0), 45.0),
            1 => (squares(), at(16.0, 30.0), 5.0),
            _ => (
                towns()[round % towns().len()].clone(),
                spots(&towns()[round % towns().len()], 1, round as u64)[0].1,
                15.0,
            ),
        };
        let mut others = Vec::from_iter((0..2).map(|_| bar(&mut random, centre, reach)));
        if round % 2 == 1 {
            let mud = Effect::Mark { area: Some(5), flags: None, priority: 0 };
            others.push(bar(&mut random, centre, reach).with_effect(mud));
            others.push(Cut::around([centre], reach / 3.0, 0.5).unwrap().with_effect(mud));
            base.set_area_cost(5, random.range(0.5, 6.0)).unwrap();
        }
        let breakables = Vec::from_iter(
            (0..COUNT).map(|_| (bar(&mut random, centre, reach), random.range(0.0, 0.3 * reach))),
        );
        let mesh = with_breakables(&base, &others, &breakables);
        // For each set, the mesh in which those are gone and the others block.
        let is_in = |set: usize, index: usize| set >> index & 1 == 1;
        let oracles = Vec::from_iter((0..1 << COUNT).map(|set| {
            let left = (0..COUNT).filter(|&at| !is_in(set, at)).map(|at| breakables[at].0.clone());
            let toll: f32 =
                (0..COUNT).filter(|&at| is_in(set, at)).map(|at| breakables[at].1).sum();
            (with_cuts(&base, &Vec::from_iter(left.chain(others.iter().cloned()))), toll)
        }));
        for _ in 0..6 {
            let mut point = || {
                let point =
                    centre + at(random.range(-reach, reach), random.range(-reach, reach)) * 0.7;
                let (poly, point) = NavMeshQuery::new(&mesh).snap(point, &filter).ok()?;
                Some(point.move_towards(mesh.poly(poly).ok()?.center(), 0.05))
            };
            let (Some(start), Some(end)) = (point(), point()) else { continue };
            let costs = Vec::from_iter(oracles.iter().map(|(mesh, toll)| {
                let ((from, start), (to, end)) = (snap(mesh, start), snap(mesh, end));
                let path = NavMeshQuery::new(mesh)
                    .find_shortest_path(from, to, start, end, &filter)
                    .unwrap();
                if path.is_partial() { NO_WAY } else { path.corridor().cost() + toll }
            }));
            let best = costs.iter().copied().fold(NO_WAY, f32::min);
            let found = breaches(&mesh, [start, end], costs[0]);
            let chosen = costs[found.iter().map(|breach| 1 << breach.gate).sum::<usize>()];
            let case =
                format!("round {round}, {start} to {end}: {found:?}, {chosen} against {best}");
            assert!(chosen <= 1.03 * best, "{case}");
            assert!(found.iter().all(|breach| (breach.cost / chosen - 1.0).abs() < 0.03), "{case}");
            breached += usize::from(!found.is_empty());
        }
    }
    assert!(breached > 60, "only {breached} ways break anything");
}
