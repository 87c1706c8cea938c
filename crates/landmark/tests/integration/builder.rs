//! The builder's methods and its settings.

use landmark::*;
use recast_test_levels::Scene;

use crate::geometry::Ground;

#[test]
fn the_default_agent_gives_the_default_config() {
    assert_eq!(RecastConfig::for_agent(AgentProfile::default()), RecastConfig::default());
    assert_eq!(RecastConfig::default().warnings(), []);
}

#[test]
fn sizes_round_to_cells_without_float_noise() {
    for (tenths, cells) in (1..12).flat_map(|tenths| (1..40).map(move |cells| (tenths, cells))) {
        let (cell, exact) = (tenths as f32 / 10.0, (tenths * cells) as f32 / 10.0);
        let in_cells = |size: f32| {
            let agent = AgentProfile {
                radius: size,
                height: size,
                max_climb: size,
                cell_size: cell,
                cell_height: cell,
                ..Default::default()
            };
            let config = RecastConfig::for_agent(agent);
            [config.walkable_radius, config.walkable_height, config.walkable_climb]
        };
        assert_eq!(in_cells(exact), [cells; 3]);
        assert_eq!(in_cells(exact + 0.01), [cells + 1, cells + 1, cells]);
    }
}

#[test]
fn a_new_cell_size_keeps_the_bounds() {
    let config =
        RecastConfig::default().with_bounds([0.0; 3], [30.0, 1.0, 60.0]).with_cell_size(0.1);
    assert_eq!((config.width, config.height), (300, 600));
    let level = Scene::new().floor([0.0; 2], [30.0, 60.0], 0.0).build();
    assert!(Ground::baked(&level, RecastConfig { cs: 0.05, ..config }).covers(29.0, 59.0));
}

#[test]
fn under_compat_a_steep_ramp_warns_of_the_climb_that_it_needs() {
    let (run, rise) = (5.0, 8.66);
    let ramp = Scene::new().floor([0.0; 2], [10.0; 2], 0.0).ramp(
        [10.0, 0.0, 5.0],
        [10.0 + run, rise, 5.0],
        6.0,
    );
    let level = ramp.floor([10.0 + run, 0.0], [25.0, 10.0], rise).build();
    let config = RecastConfig::default().with_walkable_slope_angle(80.0);
    assert!(
        config.warnings().is_empty() && Ground::baked(&level, config.clone()).covers(12.5, 5.0)
    );
    let config = config.with_compat(true);
    let [ConfigWarning::SlopeLimitedByClimb { real_limit, climb_needed, .. }] =
        config.warnings()[..]
    else {
        panic!("{:?}", config.warnings());
    };
    assert!(
        (real_limit - 53.13).abs() < 0.01
            && config.warnings()[0].to_string().contains("walkable_climb")
    );
    assert!(!Ground::baked(&level, config.clone()).covers(12.5, 5.0));
    assert!(Ground::baked(&level, config.with_walkable_climb(climb_needed)).covers(12.5, 5.0));
}

#[test]
fn several_inputs_bake_as_one_level() {
    let [left, right] =
        [0.0, 10.0].map(|x| Scene::new().floor([x, 0.0], [x + 10.0, 10.0], 0.0).build());
    let inputs = [(&left.vertices[..], &left.indices[..]), (&right.vertices, &right.indices)];
    let (mesh, _) = RecastBuilder::default().build_and_merge_from_multiple_inputs(&inputs).unwrap();
    assert!([5.0, 10.0, 15.0].iter().all(|&x| Ground::of([&mesh]).covers(x, 5.0)));
    let broken = RecastBuilder::default()
        .build_and_merge_from_multiple_inputs(&[inputs[0], (&right.vertices, &[0, 1, 4])]);
    assert!(matches!(broken, Err(BuildError::IncompatibleMesh { index: 1, .. })));
}

#[test]
fn two_storeys_give_two_spans_and_two_layers() {
    let level =
        Scene::new().floor([0.0; 2], [12.0; 2], 0.0).floor([0.0; 2], [6.0, 12.0], 4.0).build();
    let field =
        RecastBuilder::default().build_heightfield(&level.vertices, &level.indices).unwrap();
    assert_eq!([10, 30, 40].map(|x| field.column(x, 20).count()), [2, 1, 0]);
    let layers = RecastBuilder::default()
        .build_layered_heightfield(&level.vertices, &level.indices)
        .unwrap();
    // A ledge and a radius of two take three cells off each side.
    assert_eq!(
        layers.iter().map(HeightfieldLayer::used_cells).collect::<Vec<_>>(),
        [[[3, 3], [36, 36]], [[3, 3], [16, 36]]]
    );
    assert!((layers[1].bounds().0.y - 4.0).abs() < 0.21);
}

#[test]
fn a_layer_keeps_the_heights_of_a_tall_slope() {
    let level = Scene::new().ramp([0.0; 3], [100.0, 70.0, 0.0], 6.0).build();
    let layers = RecastBuilder::default()
        .build_layered_heightfield(&level.vertices, &level.indices)
        .unwrap();
    let heights = layers[0].heights().iter().filter(|&&height| height != HeightfieldLayer::EMPTY);
    assert!(heights.max().is_some_and(|&height| (335..350).contains(&height)));
}

#[cfg(feature = "std")]
#[test]
fn the_context_knows_which_stages_ran() {
    let (level, builder) = (recast_test_levels::town(30.0, 1), RecastBuilder::default());
    builder.build_mesh(&level.vertices, &level.indices).unwrap();
    let skipped = || {
        TimerCategory::ALL
            .iter()
            .filter(|&&stage| builder.context().elapsed(stage).is_zero())
            .map(|stage| stage.name())
    };
    assert!(skipped().eq(["mark_areas", "layers", "merge"]));
    builder.context().log(LogLevel::Warning, "note");
    assert_eq!(builder.context().messages(), [(LogLevel::Warning, "note".to_owned())]);
    builder.context().reset();
    assert_eq!(
        (skipped().count(), builder.context().messages().len()),
        (TimerCategory::ALL.len(), 0)
    );
}
