use landmark::{ConvexVolume, RecastBuilder, RecastConfig};
use waymark::{
    Crossings, NavMesh, NavMeshQuery, PolyFilter, PolyFlags, PolyInfo, QueryFilter, Step,
};

use crate::support::*;

/// A floor of 60 by 30 with area 1 along its far side.
pub(crate) fn floor_with_road() -> NavMesh {
    let level = floor(60.0, 30.0).build();
    let road = ConvexVolume::new(
        [at(0.0, 24.0), at(0.0, 30.0), at(60.0, 30.0), at(60.0, 24.0)],
        -1.0,
        1.0,
        1,
    )
    .unwrap();
    let builder = RecastBuilder::new(RecastConfig { tile_size: 32, ..Default::default() })
        .with_volumes(&[road]);
    NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap()
}

#[test]
fn a_cost_below_one_attracts_the_path() {
    let (mesh, filter) =
        (floor_with_road(), QueryFilter::default().with_area_cost(1, 0.1).unwrap());
    let (path, straight) = route_with(&mesh, at(3.0, 10.0), at(57.0, 10.0), &filter);
    let legs = NavMeshQuery::new(&mesh)
        .find_straight_path_with(straight[0], straight[straight.len() - 1], &path, Crossings::Areas)
        .unwrap();
    let cost = |(leg, &poly): (&[waymark::Vec3], _)| {
        leg[0].distance(leg[1]) * filter.area_cost[usize::from(mesh.poly(poly).unwrap().area())]
    };
    // Straight to the road and back is 28, and along it 5.4.
    assert_near(legs.windows(2).zip(legs.polygons()).map(cost).sum(), 33.4, 1.5);
}

#[test]
fn costs_that_could_hang_a_search_or_overflow_are_refused_and_zero_is_not() {
    let mesh = floor_with_road();
    let ((from, start), (to, end)) = (snap(&mesh, at(3.0, 10.0)), snap(&mesh, at(57.0, 10.0)));
    let mut query = NavMeshQuery::new(&mesh);
    for cost in [-1.0, f32::NAN, f32::INFINITY, f32::MAX, 1.1e9] {
        let mut filter = QueryFilter::default();
        filter.area_cost[1] = cost;
        let error = query.find_path(from, to, start, end, &filter).unwrap_err();
        assert!(error.to_string().contains("area_cost[1]"), "{error}");
        assert_names(query.find_polys_around_circle(from, start, 9.0, &filter), "filter");
    }
    for cost in [0.0, waymark::MAX_COST] {
        let filter = QueryFilter { area_cost: [cost; 64], ..Default::default() };
        assert!(!query.find_path(from, to, start, end, &filter).unwrap().is_partial());
    }
}

#[test]
fn flags_include_and_exclude() {
    let mut mesh = bake(floor(30.0, 4.0), 16);
    let door = snap(&mesh, at(15.0, 2.0)).0;
    let is_open = |mesh: &NavMesh, filter: QueryFilter| {
        !route_with(mesh, at(2.0, 2.0), at(28.0, 2.0), &filter).0.is_partial()
    };
    mesh.set_poly_flags(door, PolyFlags::DOOR).unwrap();
    let walker = QueryFilter::default().with_include_flags(PolyFlags::WALK);
    assert!(is_open(&mesh, QueryFilter::default()) && !is_open(&mesh, walker));
    mesh.set_poly_flags(door, PolyFlags::WALK | PolyFlags::DISABLED).unwrap();
    assert!(!is_open(&mesh, QueryFilter::default()));
    mesh.set_poly_flags(door, PolyFlags::from_bits_truncate(0x4000)).unwrap();
    assert!(is_open(&mesh, QueryFilter::default()));
}

/// Charges a fixed price for each unit of distance off the road.
struct Driver(f32);

impl PolyFilter for Driver {
    fn passes(&self, _: PolyInfo) -> bool {
        true
    }

    fn cost(&self, step: &Step) -> f32 {
        step.from.distance(step.to) * if step.poly.area == 1 { 1.0 } else { self.0 }
    }
}

#[test]
fn a_filter_of_ones_own_steers_like_the_standard_one() {
    let (mesh, standard) =
        (floor_with_road(), QueryFilter::default().with_area_cost(0, 9.0).unwrap());
    let own = route_with(&mesh, at(3.0, 10.0), at(57.0, 10.0), &Driver(9.0));
    assert!(own.1.iter().any(|point| point.z > 23.0));
    assert_eq!(own, route_with(&mesh, at(3.0, 10.0), at(57.0, 10.0), &standard));

    let ((from, start), (to, end)) = (snap(&mesh, at(3.0, 10.0)), snap(&mesh, at(57.0, 10.0)));
    for price in [-1.0, f32::NAN] {
        let filter: &dyn PolyFilter = &Driver(price);
        assert_names(NavMeshQuery::new(&mesh).find_path(from, to, start, end, &filter), "filter");
    }
}

/// Charges by distance, but claims another price for all ground but the road.
struct Boaster(f32);

impl PolyFilter for Boaster {
    fn passes(&self, _: PolyInfo) -> bool {
        true
    }

    fn cost(&self, step: &Step) -> f32 {
        step.from.distance(step.to)
    }

    fn cost_range(&self, area: u8) -> (f32, f32) {
        if area == 1 { (1.0, 1.0) } else { (self.0, self.0) }
    }
}

#[test]
fn a_false_cost_range_gives_a_way_or_an_error_that_names_the_filter() {
    let mesh = floor_with_road();
    let ((from, start), (to, end)) = (snap(&mesh, at(3.0, 10.0)), snap(&mesh, at(57.0, 27.0)));
    for price in [-1.0, f32::NAN, f32::INFINITY] {
        let (mut query, filter) = (NavMeshQuery::new(&mesh), Boaster(price));
        match query.find_shortest_path(from, to, start, end, &filter) {
            Ok(path) => assert_eq!(path.corridor().first(), Some(&from)),
            refused => assert_names(refused, "filter"),
        }
        match query.find_path_costs(from, start, &[(to, end)], &filter) {
            Ok(costs) => assert!(!costs[0].is_some_and(f32::is_nan), "{price}: {costs:?}"),
            refused => assert_names(refused, "filter"),
        }
    }
}
