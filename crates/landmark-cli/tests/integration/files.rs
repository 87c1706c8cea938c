use std::io::pipe;

use crate::workshop::{Run, Workshop, floor};

#[test]
fn a_failed_run_leaves_the_old_output_and_no_other_file() {
    let shop = Workshop::with(floor(20.0, 20.0)).baked("");
    shop.write("old.png", "precious");
    shop.write("bad.csv", "1,2,3,4,5,6\n1,2,3\n");
    for command in [
        "build --input level.obj --flip",
        "build --input level.obj --cs 1e-6",
        "convert --input level.obj",
        "find-path --mesh mesh.bin --batch bad.csv",
        "find-path --mesh mesh.bin --start 99,0,0 --end 5,0,5",
        "render --mesh mesh.bin --input bad.csv",
    ] {
        assert_ne!(shop.run(&format!("{command} --output old.png")).code, 0, "{command}");
        assert_eq!(
            (shop.text("old.png").as_str(), shop.file_count()),
            ("precious", 4),
            "{command}"
        );
    }
}

#[test]
fn an_output_that_cannot_be_written_or_is_an_input_is_refused() {
    let shop = Workshop::with(floor(20.0, 20.0)).baked("");
    let level = shop.read("level.obj");
    shop.run("build --input level.obj --output ./level.obj").refuses(&["also an input"]);
    shop.run("render --mesh mesh.bin --input level.obj --output level.obj")
        .refuses(&["also an input"]);
    shop.run("build --input level.obj --output new/mesh.bin").refuses(&["no folder new"]);
    shop.run("build --input level.obj --output .").refuses(&["is a folder"]);
    assert_eq!(shop.read("level.obj"), level);
}

#[test]
fn files_are_read_by_content_whatever_their_names() {
    let shop = Workshop::with(floor(20.0, 20.0));
    shop.write("level.glb", shop.read("level.obj"));
    shop.run("build --input level.glb --output mesh.JSON").succeeds();
    assert!(shop.text("mesh.JSON").starts_with('{'));
    shop.write("mesh.postcard", shop.read("mesh.JSON"));
    shop.run("find-path --mesh mesh.postcard --start 5,0,5 --end 9,0,9").succeeds();
}

#[test]
fn a_closed_pipe_changes_neither_the_work_nor_the_exit_code() {
    let shop = Workshop::with(floor(20.0, 20.0));
    for (line, code) in [
        ("build --input level.obj --output mesh.bin --walkable-slope-angle 80", 0),
        ("info --mesh mesh.bin --json", 0),
        ("find-path --mesh mesh.bin --start 5,0,5 --end 99,0,9", 3),
        ("info --mesh lost.bin", 1),
        ("--help", 0),
    ] {
        let (_, closed) = pipe().unwrap();
        let mut command = shop.command(line);
        Run::of(command.stdout(closed.try_clone().unwrap()).stderr(closed)).exits(code);
    }
}

#[test]
#[cfg(unix)]
fn an_output_keeps_its_permissions_and_its_link() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let shop = Workshop::with(floor(20.0, 20.0)).baked("");
    let mode = |name| fs::metadata(shop.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(mode("mesh.bin"), mode("level.obj"));
    shop.write("real.bin", "old");
    fs::set_permissions(shop.path("real.bin"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.bin", shop.path("link.bin")).unwrap();
    shop.run("build --input level.obj --output link.bin").succeeds();
    assert!(shop.path("link.bin").is_symlink() && shop.read("real.bin") == shop.read("mesh.bin"));
    assert_eq!(mode("real.bin"), 0o640);
}

#[test]
fn with_json_every_failure_prints_one_object() {
    let shop = Workshop::new();
    for (line, code, cause) in [
        ("build --input lost.obj --output a.bin", 1, "lost.obj"),
        ("info --mesh lost.bin", 1, "lost.bin"),
        ("bake lost.toml", 1, "lost.toml"),
        ("validate lost.nav", 1, "lost.nav"),
        ("find-path --mesh a.bin --start 1,2", 2, "--start"),
    ] {
        let object = shop.run(&format!("{line} --json")).exits(code).says(&[cause]).json();
        assert!(object["error"].as_str().unwrap().contains(cause), "{object}");
    }
}

#[test]
#[cfg(unix)]
fn data_on_standard_output_is_whole_and_the_summary_goes_beside_it() {
    let shop = Workshop::with(floor(20.0, 20.0)).baked("");
    shop.write("pairs.csv", "2,0,2,5,0,6\n".repeat(9));
    for line in [
        "build --input level.obj",
        "convert --input mesh.bin --json",
        "find-path --mesh mesh.bin --batch pairs.csv",
        "find-path --mesh mesh.bin --start 2,0,2 --end 5,0,6",
        "crowd --mesh mesh.bin --batch pairs.csv --steps 12",
    ] {
        shop.run(&format!("{line} --output expected --force")).succeeds();
        for output in ["/dev/stdout", "/dev/fd/1", "caught"] {
            let caught = std::fs::File::create(shop.path("caught")).unwrap();
            let run = Run::of(shop.command(&format!("{line} --output {output}")).stdout(caught));
            assert!(!run.succeeds().stderr.is_empty(), "{line}");
            assert!(shop.read("caught") == shop.read("expected"), "{line} to {output}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_trace_is_written_as_it_grows_and_a_killed_run_leaves_no_draft() {
    use std::io::Read;
    use std::process::Stdio;

    let shop = Workshop::with(floor(20.0, 20.0)).baked("");
    shop.write("pairs.csv", "2,0,2,5,0,6\n");
    shop.write("trace.csv", "old");
    let endless = "crowd --mesh mesh.bin --batch pairs.csv --steps 1000000000 --every 1 --output";
    let mut piped =
        shop.command(endless).arg("/dev/stdout").stdout(Stdio::piped()).spawn().unwrap();
    let mut start = [0; 20];
    piped.stdout.as_mut().unwrap().read_exact(&mut start).unwrap();
    piped.kill().and(piped.wait()).unwrap();
    assert_eq!(&start, b"step,agent,x,y,z\n1,0");

    let mut filing = shop.command(endless).arg("trace.csv").spawn().unwrap();
    let is_drafting = |pid: u32| {
        let open = std::fs::read_dir(format!("/proc/{pid}/fd")).unwrap().flatten();
        open.flat_map(|file| file.path().metadata()).any(|file| {
            file.len() > 100_000 && {
                use std::os::unix::fs::MetadataExt;
                file.nlink() == 0
            }
        })
    };
    while !is_drafting(filing.id()) {
        assert!(filing.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    filing.kill().and(filing.wait()).unwrap();
    assert_eq!((shop.text("trace.csv").as_str(), shop.file_count()), ("old", 4));
}
