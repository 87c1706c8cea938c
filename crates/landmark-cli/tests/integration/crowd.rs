use crate::workshop::*;

const CROWD: &str = "crowd --mesh mesh.bin --batch pairs.csv";

/// Two who swap places, and one whose goal is on another island.
fn shop() -> Workshop {
    let shop = Workshop::with(floor(30.0, 20.0).floor([40.0, 0.0], [50.0, 10.0], 0.0)).baked("");
    shop.write("pairs.csv", "5,0,10,25,0,10\n25,0,10,5,0,10\n5,0,3,45,0,3\n");
    shop
}

#[test]
fn agents_arrive_by_both_methods_and_leave_a_trace() {
    let shop = shop();
    let hashes = ["sampling", "orca"].map(|method| {
        let flags = format!("--steps 600 --avoidance {method} --output trace.csv --json");
        let json = shop.run(&format!("{CROWD} {flags}")).succeeds().says_nothing().json();
        let counts = ["agents", "steps", "arrived", "waiting_for_path", "unreachable"];
        assert_eq!(counts.map(|key| json[key].as_u64().unwrap()), [3, 600, 2, 0, 1]);
        assert_near(&json["max_overlap"], 0.0, 0.0);
        assert!(json["step_ms"].as_f64().unwrap() <= json["worst_step_ms"].as_f64().unwrap());
        let trace = shop.text("trace.csv");
        let rows: Vec<_> = trace.lines().collect();
        assert_eq!((rows[0], rows.len()), ("step,agent,x,y,z", 301));
        assert!(rows[1].starts_with("6,0,5.0") && rows[300].starts_with("600,2,2"), "{trace}");
        json["state_hash"].clone()
    });
    assert_ne!(hashes[0], hashes[1]);
}

#[test]
fn no_steps_report_the_start() {
    let shop = shop();
    shop.write("pairs.csv", "5,0,10,25,0,10\n5.5,0,10,5,0,10\n");
    let json = shop.run(&format!("{CROWD} --steps 0 --json")).succeeds().json();
    assert_near(&json["max_overlap"], 0.7, 1e-4);
    assert_eq!([&json["arrived"], &json["waiting_for_path"]], [1, 2]);
}

#[test]
fn a_point_off_the_mesh_and_a_trace_too_long_are_refused_and_keep_the_old_file() {
    let shop = shop();
    shop.write("trace.csv", "old");
    shop.run(&format!("{CROWD} --steps 4000000000 --output trace.csv"))
        .refuses(&["rows", "--every"]);
    shop.run(&format!("{CROWD} --steps 6 --every 0")).exits(2);
    shop.write("pairs.csv", "5,0,10,25,0,10\n5,0,3,-9,0,3\n");
    shop.run(&format!("{CROWD} --steps 6 --output trace.csv")).refuses(&[
        "pairs.csv",
        "pair 2",
        "goal",
        "--extents",
    ]);
    assert_eq!(shop.text("trace.csv"), "old");
}

#[test]
fn agents_walk_across_several_files_as_over_one() {
    let shop = shop().baked("--tile-size 32");
    for k in 1..=2 {
        shop.run(&format!("build --input level.obj --tile-size 32 --shard {k}/2 --output {k}.bin"))
            .succeeds();
    }
    let run = shop.run("crowd --mesh 1.bin 2.bin --batch pairs.csv --steps 600 --json");
    assert_eq!(run.succeeds().json()["arrived"], 2);
}
