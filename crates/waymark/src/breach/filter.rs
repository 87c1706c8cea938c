//! A filter in, the same filter for a mesh in which some breakables are gone out.

use crate::{NavMesh, PolyFilter, PolyInfo, Result, Step};

impl NavMesh {
    /// `filter`, as it would be if the [breakables](Self::set_break_cost) for which `is_broken` holds
    /// were gone. Their ground still needs the keys of any other gates that it belongs to.
    pub fn filter_after_breaking<'a>(
        &'a self,
        filter: impl PolyFilter + 'a,
        is_broken: impl Fn(u64) -> bool + 'a,
    ) -> impl PolyFilter + 'a {
        AfterBreaking { mesh: self, filter, is_broken }
    }
}

struct AfterBreaking<'a, F, B> {
    mesh: &'a NavMesh,
    filter: F,
    is_broken: B,
}

impl<F: PolyFilter, B: Fn(u64) -> bool> AfterBreaking<'_, F, B> {
    #[cold]
    fn admits_locked(&self, info: PolyInfo) -> bool {
        let Some(poly) = self.mesh.0.poly(info.reference) else { return false };
        let is_locked = self.mesh.0.gates.keys_once_broken(poly.gates()).next().is_some();
        self.mesh.breakables_over(poly).all(|(gate, _)| (self.is_broken)(gate))
            && self.filter.admits(PolyInfo { is_locked, is_broken_open: true, ..info })
    }
}

impl<F: PolyFilter, B: Fn(u64) -> bool> PolyFilter for AfterBreaking<'_, F, B> {
    #[inline]
    fn passes(&self, poly: PolyInfo) -> bool {
        if poly.is_locked { self.admits_locked(poly) } else { self.filter.admits(poly) }
    }

    #[inline]
    fn admits(&self, poly: PolyInfo) -> bool {
        self.passes(poly)
    }

    #[inline]
    fn cost(&self, step: &Step) -> f32 {
        self.filter.cost(step)
    }

    #[inline]
    fn cost_range(&self, area: u8) -> (f32, f32) {
        self.filter.cost_range(area)
    }

    fn validate(&self) -> Result<()> {
        self.filter.validate()
    }
}
