//! Links from an edge to an edge, in reports, pictures and C++ sets.

use serde_json::json;
use waymark::{LinkKind, NavMesh, OffMeshConnection};

use crate::workshop::{Workshop, assert_near, floor};

const ACROSS: &str = "find-path --mesh mesh.postcard --start 5,0,6 --end 18,0,6";

/// Two floors and a jump of 4.2 between their meshes.
fn shop(id: u32) -> Workshop {
    let shop = Workshop::with(floor(10.0, 20.0).floor([13.0, 0.0], [23.0, 20.0], 0.0));
    shop.run("build --input level.obj --output mesh.postcard").succeeds();
    let mut mesh = NavMesh::from_bytes(&shop.read("mesh.postcard")).unwrap();
    let [near, far] = [9.39, 13.61].map(|x| [[x, 0.0, 2.0], [x, 0.0, 18.0]]);
    let jump = OffMeshConnection::between_edges(near, far).with_kind(LinkKind::Jump);
    mesh.add_off_mesh_connection(jump.with_id(id)).unwrap();
    mesh.set_connection_name(7, "gap");
    shop.write("mesh.postcard", mesh.to_postcard_bytes().unwrap());
    shop
}

#[test]
fn a_path_reports_its_crossing_and_info_counts_the_link_once() {
    for (id, name) in [(7, json!("gap")), (OffMeshConnection::GENERATED, json!(null))] {
        let shop = shop(id);
        let found = shop.run(&format!("{ACROSS} --json")).succeeds().json();
        let crossing = &found["crossings"][0];
        assert_near(&found["length"], 13.0, 0.01);
        assert_eq!((&crossing["name"], &crossing["generated"]), (&name, &json!(id != 7)));
        assert_eq!((&crossing["waypoint"], &crossing["kind"]), (&json!(1), &json!("jump")));
        assert_near(&crossing["arc"]["height"], 4.22 / 4.0, 0.01);
        let info = shop.run("info --mesh mesh.postcard --json").json();
        assert_eq!([&info["links"], &info["wide_links"], &info["link_kinds"]["jump"]], [1; 3]);
    }
}

#[test]
fn a_set_gets_links_between_points_only_on_request() {
    let convert = "convert --input mesh.postcard --output mesh.bin";
    for (id, warning) in [(7, "connection 7"), (OffMeshConnection::GENERATED, "1 generated link")] {
        let shop = shop(id);
        shop.run(convert).refuses(&["is wide"]);
        shop.run(&format!("{convert} --lossy")).succeeds().says(&["warning:", warning]);
        let across = ACROSS.replace("mesh.postcard", "mesh.bin --json");
        assert_near(&shop.run(&across).succeeds().json()["length"], 13.1, 0.11);
    }
}

#[test]
fn a_picture_has_the_colour_of_the_kind() {
    let shop = shop(7);
    shop.run("render --mesh mesh.postcard --output mesh.svg").succeeds();
    let has = |kind: LinkKind| {
        let [r, g, b, _] = kind.color().to_array();
        shop.text("mesh.svg").contains(&format!("#{r:02x}{g:02x}{b:02x}"))
    };
    assert_eq!([LinkKind::Jump, LinkKind::Drop].map(has), [true, false]);
}

#[test]
fn build_generates_the_links_that_its_flags_allow() {
    let level = floor(10.0, 20.0).floor([13.0, 0.0], [23.0, 20.0], 0.0);
    let shop = Workshop::with(level.floor([23.0, 0.0], [33.0, 20.0], -2.0));
    let build = |flags: &str| shop.run(&format!("build --input level.obj {flags}"));
    for (flags, kinds) in [
        ("--jump-distance 3", json!({ "jump": 1 })),
        ("--jump-distance 2.9 --drop-height 2", json!({ "drop": 1 })),
        ("--drop-height 2 --climb-height 2", json!({ "climb": 1 })),
    ] {
        build(&format!("--output mesh.json {flags}")).succeeds();
        assert_eq!(shop.run("info --mesh mesh.json --json").json()["link_kinds"], kinds);
    }
    build("--output mesh.json --drop-height -1").refuses(&["--drop-height is -1"]);
    build("--output mesh.bin --jump-distance 3").refuses(&["--lossy"]);
    build("--output mesh.bin --jump-distance 3 --lossy").succeeds();
    shop.run(&ACROSS.replace("mesh.postcard", "mesh.bin")).succeeds();
}
