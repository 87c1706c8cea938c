//! A scratch folder to run the tool in.

use std::path::PathBuf;
use std::process::Command;

use recast_test_levels::{Scene, TriMesh, mesh_path, to_obj};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Workshop(TempDir);

pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

pub(crate) fn floor(width: f32, depth: f32) -> Scene {
    Scene::new().floor([0.0; 2], [width, depth], 0.0)
}

impl Workshop {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder with this as `level.obj`.
    pub(crate) fn with_mesh(mesh: &TriMesh) -> Self {
        let shop = Self::new();
        shop.write("level.obj", to_obj(mesh));
        shop
    }

    pub(crate) fn with(scene: Scene) -> Self {
        Self::with_mesh(&scene.build())
    }

    pub(crate) fn with_file(name: &str) -> Self {
        Self::with_mesh(&TriMesh::from_obj(mesh_path(name)).unwrap())
    }

    /// The same folder, with the level baked into `mesh.bin`.
    pub(crate) fn baked(self, flags: &str) -> Self {
        self.build(flags).succeeds();
        self
    }

    pub(crate) fn build(&self, flags: &str) -> Run {
        self.run(&format!("build --input level.obj --output mesh.bin {flags}"))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub(crate) fn file_count(&self) -> usize {
        self.0.path().read_dir().unwrap().count()
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_landmark-cli"));
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let (stdout, stderr) = (text(output.stdout), text(output.stderr));
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn succeeds(self) -> Self {
        self.exits(0)
    }

    /// Standard error holds each of these.
    #[track_caller]
    pub(crate) fn says(self, parts: &[&str]) -> Self {
        assert!(parts.iter().all(|p| self.stderr.contains(p)), "{parts:?} in {:?}", self.stderr);
        self
    }

    /// An error, with no result, whose last line holds each of these.
    #[track_caller]
    pub(crate) fn refuses(self, parts: &[&str]) {
        let run = self.exits(1);
        let last = run.stderr.lines().last().unwrap();
        let has_no_result = run.stdout.is_empty() || run.stdout.starts_with(r#"{"error":"#);
        assert!(last.starts_with("error: ") && has_no_result, "{}", run.stderr);
        assert!(parts.iter().all(|part| last.contains(part)), "{parts:?} in {last:?}");
    }

    #[track_caller]
    pub(crate) fn says_nothing(self) -> Self {
        assert_eq!(self.stderr, "");
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}", self.stderr))
    }
}

#[track_caller]
pub(crate) fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= tolerance, "{value} for {expected}");
}
