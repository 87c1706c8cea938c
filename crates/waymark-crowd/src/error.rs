//! The one error type of this crate.

use alloc::string::{String, ToString};
use core::fmt::Display;

use waymark::DetourError;

/// The result of a call into this crate.
pub type Result<T, E = CrowdError> = core::result::Result<T, E>;

/// Why a call failed. A call that refuses its arguments changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CrowdError {
    /// An argument cannot be used.
    #[error("`{argument}` {problem}")]
    InvalidParam {
        /// The argument's name.
        argument: &'static str,
        /// Its value, what is wrong with it and what to do instead.
        problem: String,
    },
    /// The id names no agent of this crowd.
    #[error("agent {index} is not in the crowd; an id stops working when its agent is removed")]
    AgentNotFound {
        /// The id's [`index`](crate::AgentId::index).
        index: usize,
    },
    /// There is no room for another agent.
    #[error("the crowd is full at {max_agents} agents; remove one, or call `set_max_agents`")]
    Full {
        /// The crowd's limit.
        max_agents: usize,
    },
    /// The agent has no ground under it to move along.
    #[error("the agent has no ground under it; restore its tile, or call `teleport_agent`")]
    CorridorFailed,
    /// A query of the mesh failed.
    #[error(transparent)]
    Detour(DetourError),
}

impl CrowdError {
    #[cold]
    pub(crate) fn invalid(argument: &'static str, problem: impl Display) -> Self {
        Self::InvalidParam { argument, problem: problem.to_string() }
    }
}

impl From<DetourError> for CrowdError {
    #[cold]
    fn from(error: DetourError) -> Self {
        match error {
            DetourError::InvalidParam { argument, problem } => {
                Self::InvalidParam { argument, problem }
            }
            other => Self::Detour(other),
        }
    }
}
