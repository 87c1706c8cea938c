//! The files that a level names stay in its folder, unless the caller allows more.

use std::fs;
use std::path::PathBuf;

use landmark_common::{ImportOptions, Level, MeshError};

use crate::assert_refused;
use crate::gltf::{buffer, square};

const OUTSIDE: [&str; 2] = ["outside the model's folder", "allow_outside_files"];
const TRIANGLE: &str = "v 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\n";

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    fn load(&self, name: &str, content: &str, allow: bool) -> Result<Level, MeshError> {
        let options = ImportOptions::default().with_allow_outside_files(allow);
        Level::load(self.write(name, content), &options)
    }
}

fn model(uri: &str) -> String {
    square().replace(":76", &format!(r#":76,"uri":{uri:?}"#))
}

#[test]
fn a_missing_buffer_is_not_looked_for_anywhere_else() {
    let folder = Folder::new();
    folder.write("scene.bin", buffer());
    folder.write("level/other.bin", buffer());
    for (uri, allow) in [("scene.bin", false), ("scene.bin", true), ("buffers/other.bin", false)] {
        assert_refused(folder.load("level/a.gltf", &model(uri), allow), &[uri, "not found"]);
    }
}

#[test]
fn a_buffer_shorter_than_it_should_be_is_refused_though_it_holds_the_triangles() {
    let folder = Folder::new();
    folder.write("a.bin", &buffer()[..60]);
    let parts = ["a.bin", "too short", "60 of its 76 bytes"];
    assert_refused(folder.load("a.gltf", &model("a.bin"), false), &parts);
}

#[test]
fn a_buffer_outside_the_folder_is_read_only_if_that_is_allowed() {
    let folder = Folder::new();
    let absolute = folder.write("level2/x.bin", buffer());
    folder.write("level/sub/x.bin", buffer());
    folder.write("level/x.bin", buffer());
    for uri in [
        "../level2/x.bin",
        "sub/../../level2/x.bin",
        "%2E%2e%2Flevel2%2fx.bin",
        "..\\level2\\x.bin",
        "..%5Clevel2%5Cx.bin",
        absolute.to_str().unwrap(),
    ] {
        let json = model(uri);
        assert_refused(
            folder.load("level/a.gltf", &json, false),
            &["x.bin", OUTSIDE[0], OUTSIDE[1]],
        );
        assert_eq!(folder.load("level/a.gltf", &json, true).unwrap().mesh.tri_count, 2, "{uri}");

        let never = |path: &str| panic!("{path} was asked for");
        assert_refused(Level::from_bytes(json.as_bytes(), &Default::default(), never), &OUTSIDE);
        let allowed = ImportOptions::default().with_allow_outside_files(true);
        assert!(Level::from_bytes(json.as_bytes(), &allowed, |_| Some(buffer())).is_ok());
    }
    for uri in ["../nothing.bin", "C:/nothing.bin", "file:///nothing.bin"] {
        assert_refused(folder.load("level/a.gltf", &model(uri), false), &OUTSIDE);
    }
}

#[test]
fn any_path_that_ends_inside_the_folder_is_read() {
    let folder = Folder::new();
    let absolute = folder.write("level/sub/x.bin", buffer());
    for uri in ["./sub/x.bin", "sub/../sub/x.bin", "../level/sub/x.bin", absolute.to_str().unwrap()]
    {
        assert_eq!(folder.load("level/a.gltf", &model(uri), false).unwrap().mesh.tri_count, 2);
    }
}

#[test]
#[cfg(unix)]
fn a_link_does_not_lead_out_of_the_folder() {
    let folder = Folder::new();
    let (real, json) = (folder.write("store/x.bin", buffer()), model("x.bin"));
    let real_model = folder.write("store/a.gltf", &json);
    let level = folder.write("level/a.gltf", &json).with_file_name("");
    std::os::unix::fs::symlink(&real, level.join("x.bin")).unwrap();
    std::os::unix::fs::symlink(real.parent().unwrap(), level.join("sub")).unwrap();
    for uri in ["x.bin", "sub/x.bin"] {
        assert_refused(folder.load("level/a.gltf", &model(uri), false), &OUTSIDE);
        assert!(folder.load("level/a.gltf", &model(uri), true).is_ok());
    }
    // A model that is linked together with its buffer has not left its folder.
    std::os::unix::fs::symlink(real_model, level.join("linked.gltf")).unwrap();
    assert!(Level::load(level.join("linked.gltf"), &ImportOptions::default()).is_ok());
}

#[test]
fn a_sets_mesh_keeps_to_the_same_rule() {
    let folder = Folder::new();
    let absolute = folder.write("floor.obj", TRIANGLE);
    for (path, cause) in [
        ("../floor.obj", OUTSIDE[0]),
        (absolute.to_str().unwrap(), OUTSIDE[0]),
        ("floor.obj", "not found"),
    ] {
        assert_refused(folder.load("sets/a.gset", &format!("f {path}"), false), &[path, cause]);
        assert!(folder.load("sets/a.gset", &format!("f {path}"), true).is_ok());
    }
    // A file beside the set stands in for one on another machine, but not for one that is here.
    folder.write("sets/floor.obj", TRIANGLE);
    assert!(folder.load("sets/a.gset", "f Q:\\levels\\floor.obj", false).is_ok());
    assert_refused(folder.load("sets/a.gset", "f ../floor.obj", false), &OUTSIDE);
}

#[test]
fn the_buffers_of_a_sets_mesh_are_beside_that_mesh_and_all_are_listed() {
    let folder = Folder::new();
    let files = [
        folder.write("a.gset", "f Meshes/a.gltf"),
        folder.write("Meshes/a.gltf", model("a.bin")),
        folder.write("Meshes/a.bin", buffer()),
    ];
    folder.write("a.bin", [0; 76]);
    let level = Level::load(&files[0], &ImportOptions::default()).unwrap();
    assert_eq!((level.mesh.surface_area(), level.files()), (1.0, &files[..]));
    folder.write("Meshes/a.gltf", model("../a.bin"));
    assert_refused(Level::load(&files[0], &ImportOptions::default()), &OUTSIDE);
}
