//! The library's messages in the tool's terms: where they name a field, the user needs a flag.

use std::fmt::Display;

use clap::Args as _;
use landmark::{BuildError, ConfigError, Diagnosis};
use waymark::DetourError;

use super::Args;
use crate::level::{LevelArgs, Up};

/// Replaces the names of settings, such as `tile_size` and `(cs)`, with their flags.
pub(super) fn with_flags(message: impl Display) -> String {
    let command = Args::augment_args(clap::Command::new("build"));
    let names = command.get_arguments().map(|argument| argument.get_id().as_str());
    let phrases = [
        ("(cs)", "(--cs)"),
        ("(ch)", "(--ch)"),
        ("the agent's radius is", "--agent-radius is"),
        ("the agent's height is", "--agent-height is"),
        ("the agent's climb is", "--agent-climb is"),
        ("the agent's jump distance is", "--jump-distance is"),
        ("the agent's drop height is", "--drop-height is"),
        ("the agent's climb height is", "--climb-height is"),
        ("turn compat off", "leave out --compat"),
        (", set bounds,", ""),
    ];
    let text = phrases.iter().fold(message.to_string(), |text, (from, to)| text.replace(from, to));
    let flag = |name: &str| format!("--{}", name.replace('_', "-"));
    names.filter(|name| name.contains('_')).fold(text, |text, name| text.replace(name, &flag(name)))
}

pub(super) fn for_error(error: &DetourError) -> String {
    let flags = match error {
        DetourError::Build(BuildError::Config(ConfigError::GridTooLarge { .. })) => {
            " (--max-axis-cells, --max-cells)"
        }
        DetourError::Build(BuildError::Config(ConfigError::LevelTooLarge { .. })) => {
            " (--max-level-cells)"
        }
        _ => "",
    };
    with_flags(error) + flags
}

/// A diagnosis, with the change to the flags that were given.
pub(super) fn for_diagnosis(diagnosis: &Diagnosis, given: &LevelArgs) -> String {
    let flip = if given.flip { "no --flip" } else { "--flip" };
    let up = if given.up == Up::Z { "--up y" } else { "--up z" };
    let flags = match *diagnosis {
        Diagnosis::WoundTheOtherWay => flip.into(),
        Diagnosis::ZUp { flipped } if given.up == Up::Z && flipped => {
            return "--up z stands the ground on its side; leave it out".into();
        }
        Diagnosis::ZUp { flipped: false } => up.into(),
        Diagnosis::ZUp { flipped: true } => format!("{up} and {flip}"),
        Diagnosis::LevelTooLarge { .. } | Diagnosis::LevelTooSmall { .. } => "--scale".into(),
        Diagnosis::TooSteep { needed, .. } => format!("--walkable-slope-angle {needed}"),
        Diagnosis::AgentTooWide { .. } => "--agent-radius".into(),
        Diagnosis::AgentTooTall { .. } => "--agent-height".into(),
        Diagnosis::GroundTooRough { .. } => "--agent-climb".into(),
        _ => return with_flags(diagnosis),
    };
    format!("{} ({flags})", with_flags(diagnosis))
}
