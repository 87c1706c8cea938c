//! `completions`: the script with which a shell completes the tool's commands and flags.

use anyhow::Result;
use clap_complete::Shell;
use serde_json::json;

use crate::output::print;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell to write it for
    #[arg(value_enum, ignore_case = true)]
    shell: Shell,
}

pub(crate) fn run(args: &Args, mut tool: clap::Command, json: bool) -> Result<()> {
    // The generator panics if it cannot write, so it is kept away from the pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut tool, env!("CARGO_BIN_NAME"), &mut script);
    // For bash it spells the hyphen in the tool's name in two ways, and then completes no flag.
    let script = String::from_utf8(script)?.replace("landmark__subcmd__cli", "landmark__cli");
    if json {
        return print(json!({ "shell": args.shell.to_string(), "script": script }));
    }
    print(script.trim_end())
}
