//! A way across its polygons in, what it costs and where it meets each breakable out.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::Breach;
use crate::{NavMesh, Poly, PolyFilter, PolyRef, Result, Step, Vec3, plan};

/// The straight move across one polygon.
pub(super) struct Leg<'a> {
    pub poly: Poly<'a>,
    pub from: Vec3,
    pub to: Vec3,
}

/// Each leg starts where the one before it ends.
pub(super) struct Way<'a>(pub Vec<Leg<'a>>);

impl Way<'_> {
    pub(super) fn breaches(&self, mesh: &NavMesh, filter: &impl PolyFilter) -> Result<Vec<Breach>> {
        let (mut breaches, mut broken, mut total) = (Vec::new(), BTreeSet::new(), 0.0);
        for (index, &Leg { poly, from, to }) in self.0.iter().enumerate() {
            for (gate, toll) in mesh.breakables_over(poly).filter(|&(gate, _)| broken.insert(gate))
            {
                let ground_before = self.0[..index].iter().rfind(|leg| leg.poly.tile().is_some());
                let (poly, point) = ground_before.map_or((poly, from), Leg::just_before_its_end);
                breaches.push(Breach { gate, poly: poly.reference(), point, cost: 0.0 });
                total += f64::from(toll);
            }
            let [previous, next] = [index.wrapping_sub(1), index + 1]
                .map(|other| self.0.get(other).map_or(PolyRef::NULL, |leg| leg.poly.reference()));
            let step = Step { from, to, poly: poly.info(), previous, next };
            total += f64::from(mesh.0.cost(filter, poly, &step)?);
        }
        breaches.iter_mut().for_each(|breach| breach.cost = total as f32);
        Ok(breaches)
    }
}

impl<'a> Leg<'a> {
    /// A point on the very edge could be taken for one of the polygon beyond it.
    fn just_before_its_end(&self) -> (Poly<'a>, Vec3) {
        let margin = 4.0 * plan::slack(self.to) + 0.005;
        let inside = self.to.move_towards(self.poly.center(), margin);
        (self.poly, self.poly.on_surface(inside))
    }
}
