use landmark_common::{ImportOptions, TriMesh};
use recast_test_levels::Scene;
use tiny_skia::Pixmap;

use crate::workshop::{Run, Workshop, floor};

/// A deck over the middle of a floor, with no way up.
fn decked() -> Workshop {
    Workshop::with(floor(30.0, 15.0).floor([10.0, 3.0], [20.0, 12.0], 5.0)).baked("")
}

/// The colour at these fractions of the width and the height.
fn color_at(shop: &Workshop, flags: &str, places: &[(f32, f32)]) -> Vec<[u8; 3]> {
    shop.run(&format!("render --mesh mesh.bin --output p.png --size 300 {flags}")).succeeds();
    let image = Pixmap::decode_png(&shop.read("p.png")).unwrap();
    assert_eq!(image.width(), 300);
    let pixel =
        |&(x, y): &(f32, f32)| image.pixel((x * 300.0) as u32, (y * image.height() as f32) as u32);
    places
        .iter()
        .map(|place| pixel(place).unwrap())
        .map(|p| [p.red(), p.green(), p.blue()])
        .collect()
}

#[test]
fn a_png_shows_the_top_floor_lighter_and_islands_in_their_own_colours() {
    let (shop, places) = (decked(), [(0.0, 0.0), (0.1, 0.45), (0.52, 0.45)]);
    let [paper, ground, deck] = color_at(&shop, "", &places)[..] else { panic!() };
    assert!((0..3).all(|k| ground[k] < deck[k] && deck[k] < paper[k]));
    let islands = color_at(&shop, "--color island", &places);
    assert!(islands[1] == ground && islands[2] != deck);
}

#[test]
fn a_path_shows_even_under_a_deck_and_the_level_shows_round_the_mesh() {
    let shop = decked();
    let flags = "--start 3,0,7.5 --end 27,0,7.5 --input level.obj";
    let places = [(0.5, 0.5), (0.015, 0.5)];
    let (plain, drawn) = (color_at(&shop, "", &places), color_at(&shop, flags, &places));
    assert!(plain[0][0] < plain[0][2] && drawn[0][0] > 200 && drawn[0][2] < 100);
    assert!(drawn[1][0] < plain[1][0]);
}

#[test]
fn a_failed_path_is_still_drawn_and_explained() {
    let shop = decked();
    let run = shop.run("render --mesh mesh.bin --output p.svg --start 3,0,3 --end 15,5,7");
    run.succeeds().says(&["warning:", "islands"]);
    assert!(shop.text("p.svg").contains(">end</text>"));
}

#[test]
#[cfg(unix)]
fn a_name_full_of_markup_stays_text() {
    let (shop, name) = (decked(), "<script>a & \"b\"]]>\nv 9 9 9\nf 1 1 1\\");
    shop.write(name, shop.read("mesh.bin"));
    for output in ["p.svg", "p.obj", "p.glb"] {
        Run::of(shop.command(&format!("render --output {output} --mesh")).arg(name)).succeeds();
    }
    let svg = shop.text("p.svg");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let title = svg.descendants().find(|node| node.has_tag_name("title")).unwrap();
    assert_eq!(title.text().unwrap(), name.replace('\n', "\u{FFFD}"));
    assert!(!svg.descendants().any(|node| node.has_tag_name("script")));
    assert_eq!(shop.text("p.obj").lines().nth(1), Some("o navmesh"));
    let glb = gltf::Gltf::from_slice(&shop.read("p.glb")).unwrap();
    assert_eq!(glb.scenes().next().unwrap().name(), Some(name));
}

#[test]
fn an_overlay_lies_on_the_level_in_the_levels_own_axes_and_units() {
    let wall = Scene::new().wall([0.0; 3], [900.0, 0.0, 0.0], 900.0);
    let shop = Workshop::with(wall).baked("--up z --scale 0.01");
    for name in ["p.obj", "p.glb"] {
        let flags = "--up z --scale 0.01 --start 2,0,-2 --end 7,0,-7";
        shop.run(&format!("render --mesh mesh.bin --output {name} {flags}"))
            .succeeds()
            .says_nothing();
        let overlay = TriMesh::load(shop.path(name), &ImportOptions::default()).unwrap();
        let (min, max) = overlay.calculate_bounds();
        assert!(min.abs_diff_eq([60.5, 60.5, 0.0].into(), 0.6), "{min}");
        assert!(max.abs_diff_eq([839.5, 839.5, 0.0].into(), 0.6), "{max}");
        assert!((overlay.surface_area().sqrt() - 779.0).abs() < 1.1);
    }
    assert!(shop.text("p.obj").contains("o path\n"));
}

#[test]
fn a_level_read_in_other_units_gets_a_warning_and_an_unknown_format_is_refused() {
    let shop = decked();
    let run = shop.run("render --mesh mesh.bin --input level.obj --scale 0.1 --output p.png");
    run.succeeds().says(&["warning:", "--scale"]);
    shop.run("render --mesh mesh.bin --output p.jpg")
        .refuses(&["p.jpg", ".svg, .png, .obj or .glb"]);
}

#[test]
fn tiles_get_colours_of_their_own_and_plain_ground_one_by_its_flags() {
    let shop = Workshop::with(floor(30.0, 15.0)).baked("--tile-size 50");
    for (mode, differ) in [("area", false), ("flags", false), ("tile", true)] {
        let colors = color_at(&shop, &format!("--color {mode}"), &[(0.2, 0.4), (0.8, 0.4)]);
        assert_eq!(colors[0] != colors[1], differ, "{mode}");
    }
}
