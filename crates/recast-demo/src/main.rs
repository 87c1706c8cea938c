//! Try recast-rs on your own level, in a window or in a browser.

fn main() -> std::process::ExitCode {
    recast_demo::shell::main()
}
