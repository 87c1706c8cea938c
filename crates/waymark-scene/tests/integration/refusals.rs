//! What a scene may not say. Each message names the place and the cause.

use crate::worlds::*;

#[track_caller]
fn assert_refused(old: &str, new: &str, parts: &[&str]) {
    assert!(SAMPLE.contains(old));
    assert_says(read_sample(SAMPLE.replacen(old, new, 1)), parts);
}

#[test]
fn an_unknown_key_is_named_with_its_line() {
    assert_refused("radius", "raduis", &["main.toml, line 16", "`raduis`", "`radius`"]);
    assert_refused("cost = 5.0", "cots = 5.0", &["line 27", "`cots`"]);
    assert_refused("[[links]]", "[[link]]", &["line 29", "`link`"]);
    assert_refused("version = 1", "version = 7", &["line 1", "version"]);
    let inner = read(SAMPLE, &[("gatehouse.toml", "\n\ncolour = 1")]);
    assert_says(inner, &["gatehouse.toml, line 3", "`colour`"]);
}

#[test]
fn what_is_not_toml_gets_its_line_its_column_and_its_cause() {
    let cases: [(&str, &[&str]); 12] = [
        ("cost = .5", &["column 8:", "0.5"]),
        ("cost = 5.", &["5.0"]),
        ("enabled = True", &["column 11:", "`true`"]),
        ("id = \u{201C}a\u{201D}", &["column 6:", "U+201C", "plain quote"]),
        ("id = \u{2018}a b\u{2019}", &["U+2018"]),
        ("cost =\u{A0}5", &["column 7:", "U+00A0"]),
        ("cost\u{A0}= 5", &["U+00A0"]),
        ("start = [0, \u{2212}5, 0]", &["column 13:", "U+2212"]),
        ("cost = 5\rid = 'a'", &["LF or CRLF"]),
        ("\u{1A}", &["U+001A"]),
        ("id = 'é' x", &["column 10:"]),
        ("cost = 'high'", &["column 8:", "expected a number"]),
    ];
    for (line, parts) in cases {
        for ending in ["\n", "\r\n"] {
            let toml = format!("[[links]]{ending}{line}{ending}");
            assert_says(read(toml, &[]), &[&["main.toml, line 2, column"], parts].concat());
        }
    }
}

#[test]
fn a_path_with_backslashes_between_double_quotes_is_told_the_two_remedies() {
    for path in [r"levels\a.obj", r"levels\new.obj", r"C:\Users\a", r"\tower", r"levels\"] {
        for entry in ["[[geometry]]\nfile", "[[include]]\nfile", "[[bounds]]\noutput"] {
            let refused = read(format!("{entry} = \"{path}\"\n"), &[]);
            assert_says(refused, &["line 2, column", "backslash", "`/`", "single quotes"]);
        }
    }
}

#[test]
fn a_file_in_another_encoding_is_told_to_be_utf8() {
    assert_says(read(b"[[links]]\nid = 'caf\xE9'", &[]), &["line 2, column 10:", "as UTF-8"]);
    let marked = format!("\u{FEFF}{SAMPLE}");
    let files: [Vec<u8>; 4] = [
        SAMPLE.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        SAMPLE.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        marked.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
    ];
    for bytes in files {
        assert_says(read_sample(bytes), &["line 1, column", "UTF-32", "UTF-16", "as UTF-8"]);
    }
}

#[test]
fn a_missing_or_broken_file_is_named_with_the_line_that_wants_it() {
    assert_refused("floor.obj", "flor.obj", &["line 3", "flor.obj"]);
    let broken = read("[[geometry]]\nfile = 'a.obj'", &[("a.obj", "v 0 0 0\nf 1 2 3")]);
    assert_says(broken, &["main.toml, line 1", "a.obj", "line 2"]);
}

#[test]
fn two_bounds_cannot_share_an_output_or_a_name() {
    let second = |rest| format!("[[bounds]]\n{rest}\n[[obstacles]]");
    let same_output = second("name = 'b'\noutput = './Generated/x/../human.nav'");
    assert_refused("[[obstacles]]", &same_output, &["\"b\"", "\"human\"", "output"]);
    assert_refused("[[obstacles]]", &second("name = 'human'"), &["two bounds"]);
}

#[test]
fn an_output_stays_in_the_scenes_folder() {
    for output in
        ["../a.nav", "a/../../a.nav", "/tmp/a.nav", "C:\\a.nav", "..\\a.nav", "\\\\host\\a"]
    {
        assert_refused("\"generated/human.nav\"", &format!("'{output}'"), &["line 11", "outside"]);
    }
    assert_refused("generated/human.nav", "generated/", &["folder"]);
}

#[test]
fn bad_extents_are_refused() {
    assert_refused("[60, 20, 10]", "[60, 20, -10]", &["line 11", "\"human\"", "on z"]);
    assert_refused("[60, 20, 10]", "[60, -5, 10]", &["height"]);
    assert_refused("[60, 20, 10]", "[0.1, 20, 10]", &["narrower than a cell"]);
    assert_refused("[60, 20, 10]", "[inf, 20, 10]", &["max is [inf"]);
    assert_refused("[60, 20, 10]", "[60, 20, 10,5]", &["line 14", "4 numbers"]);
    assert_refused("max = [60, 20, 10]", "", &["both min and max"]);
    assert_refused("[5, 3, 2]", "[3, 3, 2]", &["line 19", "obstacle", "on x"]);
    assert_refused("[54, 1, 4]", "[54, -2, 4]", &["\"mud\"", "on y"]);
    assert_refused("rotation = 30", "rotation = [0, 30, 0, 0]", &["quaternion"]);
}

#[test]
fn bad_profiles_are_refused() {
    assert_refused("radius = 0.6", "radius = -1", &["radius", "-1"]);
    assert_refused("height = 2.0", "height = 0", &["height"]);
    assert_refused("max_climb = 0.9", "max_climb = nan", &["climb", "NaN"]);
    assert_refused("max_slope = 45", "max_slope = 120", &["max_slope is 120"]);
    assert_refused("cell_size = 0.3", "cell_size = 0", &["cell_size is 0"]);
}

#[test]
fn bad_costs_and_links_are_refused() {
    for cost in ["-1", "nan", "inf"] {
        assert_refused("5.0", cost, &["area \"mud\"", "cost"]);
        assert_refused("cost = 0.5", &format!("cost = {cost}"), &["link \"zipline\"", "cost"]);
    }
    assert_refused("cost = 5.0", "", &["cost, or blocked"]);
    assert_refused("cost = 5.0", "cost = 5.0\nblocked = true", &["one of the two"]);
    assert_refused("[55, 0, 5]", "[5, 0, 5]", &["line 29", "start and end"]);
    assert_refused("[55, 0, 5]", "[55, nan, 5]", &["end is [55, NaN"]);
    assert_refused("zipline", "gatehouse/ladder", &["two links"]);
}

#[test]
fn a_grid_over_budget_is_refused() {
    assert_refused("[60, 20, 10]", "[20000, 20, 20000]", &["budget", "max_cells"]);
    assert_refused("[60, 20, 10]", "[1e8, 20, 10]", &["budget"]);
    assert_refused("cell_size = 0.3", "cell_size = 0.001", &["budget", "cell_size"]);
    assert_says(scene_of(floor(20_000.0, 20_000.0)).bake("all"), &["budget"]);
}

#[test]
fn a_scene_made_in_code_is_checked_too() {
    let mut mesh = floor(9.0, 9.0).build();
    mesh.vertices[4] = f32::NAN;
    assert_says(
        three_islands().with_geometry(Geometry::new(mesh)).bake("all"),
        &["geometry \"2\"", "NaN"],
    );
    let area = |cost: u8| Area::new("", Vec3::ZERO, Vec3::ONE).with_cost(cost.into());
    assert_says(Scene { areas: (0..63).map(area).collect(), ..Scene::new() }.validate(), &["63"]);
}

#[test]
fn a_wall_of_any_length_blocks_the_way_or_is_refused() {
    let walled = |reach: f32, yaw: f32| {
        let wall = Obstacle::new([-0.1, 0.0, -reach], [0.1, 3.0, reach])
            .with_transform(Transform::at([10.0, 0.0, 5.0]).with_yaw(yaw));
        Navigator::from_scene(&scene_of(floor(20.0, 10.0)).with_obstacle(wall))
    };
    for (reach, yaw) in [(1e2, 30.0), (1e4, 30.0), (1e6, 30.0), (1e9, 0.0)] {
        let across = path(&walled(reach, yaw).unwrap(), at(3.0, 5.0), at(17.0, 5.0));
        assert_eq!(across.status, PathStatus::Partial, "{reach}");
    }
    for reach in [1e7, 1e9] {
        assert_says(walled(reach, 30.0), &["too far from the origin", "shorten"]);
    }
}
