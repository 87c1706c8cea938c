use recast_test_levels::Scene;
use serde_json::json;

use crate::workshop::{Workshop, assert_near, floor};

#[test]
fn a_straight_path_is_printed_and_written_with_negative_coordinates() {
    let shop = Workshop::with(Scene::new().floor([-9.0; 2], [0.0; 2], 0.0)).baked("");
    let line =
        "find-path --mesh mesh.bin --start -7,0,-6 --end -4,0,-2 --method detour --output path.csv";
    let found = shop.run(&format!("{line} --json")).succeeds().says_nothing().json();
    let waypoints = [[-7.0, 0.0, -6.0], [-4.0, 0.0, -2.0]];
    assert_eq!(
        found,
        json!({ "status": "full", "length": 5.0, "waypoints": waypoints, "links": [] })
    );
    assert_eq!(shop.text("path.csv"), "-7,0,-6\n-4,0,-2\n");
    let text = shop.run(line).stdout;
    assert!(
        ["full", "5.000", "-7.000,0.000,-6.000"].iter().all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn the_default_method_goes_straight_where_detour_bends() {
    let shop = Workshop::with(floor(60.0, 60.0)).baked("--tile-size 32 --compat");
    let line = "find-path --mesh mesh.bin --start 7,0,9 --end 42,0,30 --json";
    let length = |flags| shop.run(&format!("{line} {flags}")).succeeds().json()["length"].clone();
    assert_near(&length(""), 35.0_f64.hypot(21.0), 0.01);
    assert_near(&length("--method detour"), 42.81, 0.01);
    assert_near(&length("--method fast"), 43.0, 2.2);
}

#[test]
fn a_path_goes_round_a_wall() {
    let shop =
        Workshop::with(floor(30.0, 30.0).cuboid([14.7, 0.0, 0.0], [15.3, 3.0, 20.0])).baked("");
    let found = shop.run("find-path --mesh mesh.bin --start 5,0,5 --end 25,0,5 --json").json();
    // Two legs to the wall's end, which the agent passes at its radius, and one across it.
    assert_near(&found["length"], 2.0 * 9.1_f64.hypot(15.6) + 1.8, 1.0);
}

#[test]
fn a_partial_path_is_written_says_why_and_stays_on_its_own_floor() {
    let shop = Workshop::with(floor(9.0, 9.0).floor([0.0; 2], [9.0; 2], 10.0)).baked("");
    let run =
        shop.run("find-path --mesh mesh.bin --start 2,0,2 --end 5,10,6 --output path.csv --json");
    let found =
        run.exits(3).says(&["stops at 5.000,0.000,6.000", "10.00 from the end", "islands"]).json();
    assert_eq!((&found["status"], &found["length"]), (&json!("partial"), &json!(5.0)));
    assert_eq!(shop.text("path.csv").lines().count(), 2);
}

#[test]
fn a_point_off_the_mesh_is_told_how_far_and_which_extents_would_do() {
    let shop = Workshop::with(floor(9.0, 9.0)).baked("");
    let line = "find-path --mesh mesh.bin --start 2,0,2 --end 5,12,5 --json";
    let run =
        shop.run(line).exits(3).says(&["--end 5,12,5 is 12.00 from the mesh", "--extents 2,13,2"]);
    assert_eq!(
        run.json(),
        json!({ "status": "none", "length": 0.0, "waypoints": [], "links": [] })
    );
    assert!(!run.stderr.contains("--start"));
    shop.run(&format!("{line} --extents 2,13,2")).succeeds();
}

#[test]
fn points_that_are_not_three_finite_numbers_are_wrong_usage() {
    let shop = Workshop::with(floor(9.0, 9.0)).baked("");
    for flags in [
        "--start 1,2",
        "--start 1,2,3,4",
        "--start 1,nan,3",
        "--start 1e20,0,0",
        "--start 2,0,2 --extents -1,1,1",
        "",
    ] {
        shop.run(&format!("find-path --mesh mesh.bin --end 5,0,5 {flags}")).exits(2);
    }
    let mut command = shop.command("find-path --mesh mesh.bin --end 5,0,5 --start");
    crate::workshop::Run::of(command.arg("(2, 0, 2)")).succeeds();
}

#[test]
fn a_path_follows_the_ground_unless_only_corners_are_asked_for() {
    let height = |x: f32, _| (7.0 - 0.7 * (x - 20.0).abs()).max(0.0);
    let shop = Workshop::with(Scene::new().terrain([0.0; 2], [40.0, 10.0], 1.0, height)).baked("");
    let line = "find-path --mesh mesh.bin --start 7,0,5 --end 33,0,5 --json";
    let length = |flags| shop.run(&format!("{line} {flags}")).succeeds().json()["length"].clone();
    for flags in ["", "--method fast"] {
        assert_near(&length(flags), 6.0 + 2.0 * 10_f64.hypot(7.0), 0.5);
    }
    for flags in ["--corners", "--corners --method fast", "--method detour"] {
        assert_near(&length(flags), 26.0, 0.01);
    }
}

#[test]
fn a_goal_that_no_ground_is_near_enough_to_is_not_reached_without_extents() {
    let level = floor(20.0, 20.0).cuboid([8.0, 0.0, 8.0], [11.0, 3.0, 11.0]);
    let shop = Workshop::with(level.cuboid([14.25, 0.0, 4.25], [15.75, 3.0, 5.75])).baked("");
    for method in ["shortest", "detour", "fast"] {
        for (end, status) in [("9.5,3,9.5", "none"), ("15,0,5", "partial")] {
            let line = format!(
                "find-path --mesh mesh.bin --start 2,0,2 --end {end} --method {method} --json"
            );
            assert_eq!(shop.run(&line).exits(3).says(&["--extents"]).json()["status"], status);
            shop.run(&format!("{line} --extents 3,4,3")).succeeds();
        }
    }
    shop.write("pairs.csv", "2,0,2,15,0,5\n");
    let verdict = shop.run("crowd --mesh mesh.bin --batch pairs.csv --steps 600 --json").json();
    assert_eq!([&verdict["arrived"], &verdict["unreachable"]], [0, 1]);
}
