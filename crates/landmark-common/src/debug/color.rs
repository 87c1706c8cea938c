//! The colours that all pictures share, so that a colour means the same in each.

/// An sRGB colour with straight (not premultiplied) alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[doc(alias = "duRGBA")]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity; 255 is opaque.
    pub a: u8,
}

impl Color {
    /// Black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// White.
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// Input geometry.
    pub const LEVEL: Self = Self::rgb(186, 178, 165);
    /// Plain walkable ground.
    pub const GROUND: Self = Self::rgb(72, 178, 186);
    /// What cannot be walked on, or is switched off.
    pub const BLOCKED: Self = Self::rgb(96, 96, 100);
    /// The rim of a mesh.
    pub const WALL: Self = Self::rgb(12, 48, 60);
    /// An edge between two polygons.
    pub const EDGE: Self = Self::WALL.with_alpha(70);
    /// An off-mesh link.
    pub const LINK: Self = Self::rgb(150, 50, 200);
    /// A path.
    pub const PATH: Self = Self::rgb(240, 84, 30);

    /// An agent that has nowhere to go.
    pub const AGENT_IDLE: Self = Self::rgb(220, 220, 220);
    /// An agent that waits for its route.
    pub const AGENT_WAITING: Self = Self::rgb(245, 200, 60);
    /// An agent on its way.
    pub const AGENT_WALKING: Self = Self::rgb(80, 190, 90);
    /// An agent on an off-mesh link.
    pub const AGENT_OFF_MESH: Self = Self::LINK;
    /// An agent that has lost the mesh.
    pub const AGENT_INVALID: Self = Self::rgb(215, 40, 50);

    /// An opaque colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// The same colour with another opacity.
    #[must_use]
    pub const fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    /// Red, green, blue and alpha.
    pub const fn to_array(self) -> [u8; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// This colour at `t` = 0, the other at 1, and a blend between.
    #[must_use]
    pub fn mix(self, other: Self, t: f32) -> Self {
        let t = t.clamp(0.0, 1.0);
        let mix = |a: u8, b: u8| (f32::from(a) + (f32::from(b) - f32::from(a)) * t + 0.5) as u8;
        let (r, g, b) = (mix(self.r, other.r), mix(self.g, other.g), mix(self.b, other.b));
        Self { r, g, b, a: mix(self.a, other.a) }
    }

    /// A colour for a region, an island or a tile. Ids that are close get hues far apart, and 0 gets
    /// [`GROUND`](Self::GROUND).
    #[doc(alias = "duIntToCol")]
    pub fn for_id(id: u32) -> Self {
        if id == 0 {
            return Self::GROUND;
        }
        // Steps of the golden ratio round the colour wheel never return to a hue.
        let hue = id.wrapping_mul(0x9E37_79B9).wrapping_add(1 << 31) as f32 / u32::MAX as f32;
        let channel = |phase: f32| {
            let wave = libm::cosf(core::f32::consts::TAU * (hue - phase));
            (f32::from([160_u8, 140, 175][id as usize % 3]) + 75.0 * wave) as u8
        };
        Self::rgb(channel(0.0), channel(1.0 / 3.0), channel(2.0 / 3.0))
    }

    /// A colour for an area id. Plain ground is 63 in a bake and 0 in a navigation mesh.
    #[doc(alias = "areaToCol")]
    pub fn for_area(area: u8) -> Self {
        Self::for_id(if area == 63 { 0 } else { area.into() })
    }

    /// A colour for the bits of a polygon's flags. The first of disabled, swim, door, jump and climb
    /// that is set decides; no flag at all counts as disabled.
    pub fn for_poly_flags(flags: u16) -> Self {
        const BY_BIT: [(u16, Color); 5] = [
            (16, Color::BLOCKED),
            (2, Color::rgb(60, 110, 225)),
            (4, Color::rgb(230, 160, 60)),
            (8, Color::LINK),
            (32, Color::rgb(140, 185, 70)),
        ];
        let plain = if flags == 0 { Self::BLOCKED } else { Self::GROUND };
        BY_BIT.iter().find(|(bit, _)| flags & bit != 0).map_or(plain, |&(_, color)| color)
    }

    /// A colour for the members of a formation. Its leader is darker than the rest.
    pub fn for_formation(formation: u32, leader: bool) -> Self {
        let color = Self::for_id(formation.saturating_add(1));
        if leader { color.mix(Self::BLACK, 0.4) } else { color }
    }
}
