//! The cells of a grid that a line crosses, in order (Amanatides and Woo, "A Fast Voxel Traversal
//! Algorithm for Ray Tracing", 1987).

/// A stretch of a line's parameter.
pub(super) type Interval = [f64; 2];

/// Narrows `within` to where `start + t * step` lies between `low` and `high`.
pub(super) fn clip(
    [from, to]: Interval,
    start: f64,
    step: f64,
    [low, high]: [f64; 2],
) -> Option<Interval> {
    if step == 0.0 {
        return (low..=high).contains(&start).then_some([from, to]);
    }
    let (a, b) = ((low - start) / step, (high - start) / step);
    let (from, to) = (from.max(a.min(b)), to.min(a.max(b)));
    (from <= to).then_some([from, to])
}

/// Each cell from `first` to `last` that the line is in, and when. Cells are 1 wide.
pub(super) fn cells(
    start: [f64; 2],
    step: [f64; 2],
    within: Interval,
    [first, last]: [[i32; 2]; 2],
) -> impl Iterator<Item = ([i32; 2], Interval)> {
    let side = |axis: usize| [f64::from(first[axis]), f64::from(last[axis]) + 1.0];
    let within =
        (0..2).try_fold(within, |within, axis| clip(within, start[axis], step[axis], side(axis)));
    let mut next = within.map(|[from, to]| {
        let cell = |axis: usize| libm::floor(start[axis] + from * step[axis]) as i32;
        ([0, 1].map(|axis| cell(axis).max(first[axis]).min(last[axis])), from, to)
    });
    core::iter::from_fn(move || {
        let (cell, from, to) = next.take()?;
        let exits = [0, 1].map(|axis| match step[axis] {
            0.0 => f64::INFINITY,
            step => (f64::from(cell[axis]) + f64::from(u8::from(step > 0.0)) - start[axis]) / step,
        });
        let axis = usize::from(exits[1] < exits[0]);
        let (until, is_up) = (exits[axis].max(from), step[axis] > 0.0);
        if until <= to && cell[axis] != if is_up { last[axis] } else { first[axis] } {
            let mut beyond = cell;
            beyond[axis] += if is_up { 1 } else { -1 };
            next = Some((beyond, until, to));
        }
        Some((cell, [from, until.min(to)]))
    })
}
