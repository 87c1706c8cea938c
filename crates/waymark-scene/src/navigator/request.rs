//! The options of a query.

use std::fmt;

use crate::{AgentProfile, IntoVec3, Keys, Precision, Vec3};

/// Names a profile. A `&str` or an [`AgentProfile`] converts into it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Profile {
    /// That of the bounds with this name. The query is not confined to that bounds.
    OfBounds(String),
    /// The one with exactly these settings.
    Agent(AgentProfile),
    /// Every one, and the best answer counts. Where only one will do, it is the default request's.
    Any,
}

impl From<&str> for Profile {
    fn from(bounds: &str) -> Self {
        Self::OfBounds(bounds.into())
    }
}

impl From<String> for Profile {
    fn from(bounds: String) -> Self {
        Self::OfBounds(bounds)
    }
}

impl From<AgentProfile> for Profile {
    fn from(agent: AgentProfile) -> Self {
        Self::Agent(agent)
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let agent = match self {
            Self::OfBounds(name) => return write!(f, "{name:?}"),
            Self::Any => return f.write_str("any profile"),
            Self::Agent(agent) => agent,
        };
        let AgentProfile { radius, height, max_climb, max_slope, cell_size, cell_height, .. } =
            agent;
        write!(f, "radius {radius}, height {height}, max_climb {max_climb}, ")?;
        write!(f, "max_slope {max_slope}, cells {cell_size} x {cell_height}")?;
        for (key, value) in [
            ("jump_distance", agent.jump_distance),
            ("drop_height", agent.drop_height),
            ("climb_height", agent.climb_height),
        ] {
            if value != 0.0 {
                write!(f, ", {key} {value}")?;
            }
        }
        match agent.precision {
            Precision::Exact => Ok(()),
            Precision::Voxel => f.write_str(", voxel precision"),
        }
    }
}

/// The options of a query. Make one for each kind of agent, and use it again and again.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// Whose mesh to ask. Default: the only profile's, or else that of the bounds named `default`.
    pub profile: Option<Profile>,
    /// Half the size of the box in which a point looks for the mesh; whatever a goal finds there
    /// counts as that goal. Default: the [profile's](crate::BakedProfile::snap_extents), and a goal
    /// further than the agent's radius and two cells from the mesh gets a partial path.
    pub snap_extents: Option<Vec3>,
    /// The most points of a path, 1 or more. A longer path is cut there, and is partial. Default: any.
    pub max_points: Option<usize>,
    /// Whether paths are the shortest. Otherwise the hierarchical search finds them, up to 15% and a unit
    /// longer. That is several times as quick on a large mesh, and far quicker where areas differ in cost.
    /// Default: true.
    pub always_shortest: bool,
    /// The keys that open locked gates. Any other gate is closed ground. Default: none.
    pub keys: Keys,
    /// Whether [`find_path`](crate::Navigator::find_path) leads through obstacles that
    /// [can be broken](crate::Obstacle::with_break_cost), where that is cheaper. Among such obstacles its
    /// paths are always the shortest. Other queries, and corridors, keep out of them all the same. Default: false.
    pub may_break: bool,
    #[doc(hidden)]
    pub _more: (),
}

impl Default for Request {
    fn default() -> Self {
        let (profile, snap_extents, max_points, keys) = Default::default();
        Self {
            profile,
            snap_extents,
            max_points,
            always_shortest: true,
            keys,
            may_break: false,
            _more: (),
        }
    }
}

impl Request {
    /// The defaults, for one profile.
    pub fn for_profile(profile: impl Into<Profile>) -> Self {
        Self { profile: Some(profile.into()), ..Self::default() }
    }

    /// The defaults, for every profile: the best answer counts, whoever it is for.
    pub fn any_profile() -> Self {
        Self::for_profile(Profile::Any)
    }

    /// Sets [`snap_extents`](Self::snap_extents).
    #[must_use]
    pub fn with_snap_extents(self, half_extents: impl IntoVec3) -> Self {
        Self { snap_extents: Some(half_extents.into_vec3()), ..self }
    }

    /// Sets [`keys`](Self::keys).
    #[must_use]
    pub fn with_keys(self, keys: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { keys: keys.into_iter().collect(), ..self }
    }

    landmark_common::setters! {
        with_max_points => max_points: usize,
        with_always_shortest => always_shortest: bool,
        with_may_break => may_break: bool,
    }
}
