//! The program on a machine without a display.

use std::process::{Command, Output};

fn run(arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_recast-demo"));
    command.args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap()
}

#[test]
fn help_needs_no_display() {
    let output = run(&["--help"]);
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stdout).contains("--screenshot")
    );
}

#[test]
fn a_screenshot_of_a_missing_level_is_an_error() {
    let output = run(&["absent.obj", "--screenshot", "never.png"]);
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("absent.obj")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_display_is_an_error_with_a_remedy() {
    let output = run(&[]);
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("xvfb-run")
    );
}
