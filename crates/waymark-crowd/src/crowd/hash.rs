//! A fingerprint of a crowd, by 64-bit FNV-1a.

use crate::Crowd;

impl Crowd {
    /// A hash of every agent's id, position, velocity, states and target.
    ///
    /// The same calls on the same mesh give the same hash on every platform and for any number of
    /// threads, so peers in a lockstep game can compare it. It may differ between releases.
    pub fn state_hash(&self) -> u64 {
        let words = self.agents().flat_map(|agent| {
            let states = agent.state as u32 | (agent.move_state as u32) << 8;
            let vectors = [agent.position, agent.get_vel(), agent.target().unwrap_or_default()];
            // Adding zero turns a negative zero into a plain one.
            let numbers = vectors.into_iter().flat_map(|vector| (vector + 0.0).to_array());
            [agent.id.index, agent.id.generation, states]
                .into_iter()
                .chain(numbers.map(f32::to_bits))
        });
        words.flat_map(u32::to_le_bytes).fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
        })
    }
}
