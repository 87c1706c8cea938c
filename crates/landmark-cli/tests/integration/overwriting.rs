//! What a command may replace.

use crate::bake::SCENE;
use crate::workshop::{Workshop, floor};

/// A triangle of floor as `level.gltf`, with its corners in `level.bin`.
fn with_gltf() -> Workshop {
    let shop = Workshop::with(floor(60.0, 10.0));
    let corners = [0f32, 0.0, 0.0, 0.0, 0.0, 30.0, 30.0, 0.0, 0.0];
    shop.write("level.bin", corners.map(f32::to_le_bytes).concat());
    let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
            "min": [0, 0, 0], "max": [30, 0, 30]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "level.bin", "byteLength": 36}]}"#;
    shop.write("level.gltf", gltf);
    shop
}

#[test]
fn no_command_replaces_a_file_that_it_has_read_even_by_force() {
    let shop = with_gltf().baked("");
    shop.write("level.gset", "f level.obj\n");
    shop.write("deep.gset", "f level.gltf\n");
    shop.write("pairs.csv", "2,0,2,5,0,6\n");
    let scene = |level, output| {
        format!("[[include]]\nfile = '{level}.toml'\n[[bounds]]\nname = 'a'\noutput = '{output}'")
    };
    for (level, output) in [("level.gltf", "level.bin"), ("level.gset", "level.obj")] {
        shop.write(&format!("{level}.toml"), format!("[[geometry]]\nfile = '{level}'"));
        shop.write(&format!("over-{output}.toml"), scene(level, output));
    }
    let files = ["level.bin", "level.obj", "mesh.bin", "pairs.csv"];
    let before = files.map(|name| shop.read(name));
    for line in [
        "build --input level.gltf --output level.bin",
        "build --input level.gset --output level.obj",
        "build --input deep.gset --output ./level.bin",
        "bake over-level.bin.toml",
        "bake over-level.obj.toml",
        "render --mesh mesh.bin --input level.gset --output level.obj",
        "convert --input mesh.bin --output mesh.bin --refs 64",
        "find-path --mesh mesh.bin --batch pairs.csv --output pairs.csv",
        "crowd --mesh mesh.bin --batch pairs.csv --steps 1 --output mesh.bin",
    ] {
        shop.run(&format!("{line} --force")).refuses(&["also an input"]);
    }
    assert_eq!(files.map(|name| shop.read(name)), before);
}

#[test]
fn a_file_of_another_kind_is_replaced_only_by_force() {
    for (line, victim, kind) in [
        ("bake notes.toml", "notes.txt", "did not write"),
        ("render --mesh mesh.bin --output level.obj", "level.obj", "a model"),
        ("render --mesh mesh.bin --output level.glb", "level.glb", "a model"),
        ("build --input level.obj --output level.bin", "level.bin", "buffer"),
        ("build --input level.obj --output human.nav", "human.nav", "an artifact"),
        (
            "find-path --mesh human.nav --start 2,0,2 --end 5,0,5 --output mesh.bin",
            "mesh.bin",
            "a navmesh",
        ),
        ("convert --input 000.mmap --output mesh.bin", "mesh.bin", "no polygons"),
    ] {
        let shop = with_gltf().baked("");
        shop.write("scene.toml", SCENE.replace("generated/", ""));
        shop.run("bake scene.toml").succeeds();
        shop.write("notes.toml", SCENE.replace("generated/human.nav", "notes.txt"));
        shop.write("notes.txt", "buy milk");
        shop.write("level.glb", "glTF, and a week's work");
        shop.write(
            "000.mmap",
            include_bytes!("../../../../test-data/foreign/emulators/cmangos/000.mmap"),
        );
        let before = shop.read(victim);
        shop.run(line).refuses(&[victim, kind, "--force"]);
        assert_eq!(shop.read(victim), before);
        shop.run(&format!("{line} --force")).succeeds();
        assert_ne!(shop.read(victim), before);
    }
}

#[test]
fn a_command_replaces_what_it_wrote_before() {
    let shop = Workshop::with_file("village.obj").baked("").baked("--cs 0.4");
    for output in ["a.obj", "a.glb", "a.svg"] {
        for flags in ["--start 10,0,32 --end 80,6,15", "--color tile"] {
            shop.run(&format!("render --mesh mesh.bin --output {output} {flags}")).succeeds();
        }
    }
    for output in ["a.json", "a.postcard", "a.json", "a.postcard"] {
        shop.run(&format!("convert --input mesh.bin --output {output}")).succeeds();
    }
}

#[cfg(unix)]
#[test]
fn an_artifact_cannot_leave_the_folder_through_a_link_to_nothing() {
    let (shop, outside) = (Workshop::with(floor(60.0, 10.0)), Workshop::new());
    shop.write("scene.toml", SCENE.replace("generated/", ""));
    std::os::unix::fs::symlink(outside.path("new.nav"), shop.path("human.nav")).unwrap();
    shop.run("bake scene.toml").refuses(&["outside"]);
    assert_eq!(outside.file_count(), 0);
}
