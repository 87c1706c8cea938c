//! Labels spans row by row. A run of spans carries on the label below it if the two touch only
//! each other, and starts a new one if not. So no label has a hole or lies over itself.

use alloc::vec::Vec;

use super::{Labels, is_region};
use crate::lattice::{NEG_X, NEG_Z};
use crate::{BuildError, CompactHeightfield, NULL_AREA};

#[derive(Clone, Copy, Default)]
struct Run {
    /// The first label that it touches in the previous row, and on how many spans.
    label: u16,
    contacts: u32,
    touches_several: bool,
}

/// Labels the spans inside `border`. A label stays within one value of `kinds`; 0 gets none.
pub(crate) fn sweep(
    field: &CompactHeightfield,
    border: usize,
    kinds: &[u8],
    labelled: &mut [u16],
    labels: &mut Labels,
) -> Result<(), BuildError> {
    let columns = border..field.width().saturating_sub(border);
    let rows = border..field.height().saturating_sub(border);
    let (mut runs, mut run_of, mut contacts) = (Vec::<Run>::new(), Vec::<usize>::new(), Vec::new());
    for row in rows.filter(|_| !columns.is_empty()).map(|z| field.run(columns.clone(), z)) {
        runs.clear();
        run_of.resize(row.len(), 0);
        contacts.resize(labels.table_len(), 0);
        let walkable = row.clone().filter(|&span| kinds[span] != NULL_AREA);
        for span in walkable.clone() {
            let [west, south] = [NEG_X, NEG_Z].map(|dir| field.spans.links[span][dir] as usize);
            let index = if west >= row.start && kinds[west] == kinds[span] {
                run_of[west - row.start]
            } else {
                runs.len()
            };
            if index == runs.len() {
                runs.push(Run::default());
            }
            run_of[span - row.start] = index;
            if is_region(labelled[south]) && kinds[south] == kinds[span] {
                runs[index].touch(labelled[south], &mut contacts);
            }
        }
        settle(&mut runs, &mut contacts, labels)?;
        walkable.for_each(|span| labelled[span] = runs[run_of[span - row.start]].label);
    }
    Ok(())
}

impl Run {
    #[inline]
    fn touch(&mut self, label: u16, contacts: &mut [u32]) {
        self.touches_several |= self.contacts > 0 && self.label != label;
        if !self.touches_several {
            self.label = label;
            self.contacts += 1;
            contacts[usize::from(label)] += 1;
        }
    }
}

/// Gives each run its final label, and clears `contacts` for the next row.
fn settle(runs: &mut [Run], contacts: &mut [u32], labels: &mut Labels) -> Result<(), BuildError> {
    for run in runs.iter_mut() {
        run.touches_several |= run.contacts != contacts[usize::from(run.label)];
    }
    for run in runs {
        contacts[usize::from(run.label)] = 0;
        if run.touches_several || run.contacts == 0 {
            run.label = labels.take()?;
        }
    }
    Ok(())
}
