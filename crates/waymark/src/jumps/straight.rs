//! Splits a line of pieces into the straight parts that it has (Douglas and Peucker, 1973).

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

/// Joint `n` lies between pieces `n - 1` and `n`. `deviation` says how far a joint is from the line
/// between two others, where up to 1 is straight.
pub(super) fn straight_parts(
    count: usize,
    deviation: impl Fn(usize, [usize; 2]) -> f32,
) -> Vec<Range<usize>> {
    let worst_joint = |ends @ [first, last]: [usize; 2]| {
        let joints = (first + 1..last).map(|joint| (deviation(joint, ends), joint));
        joints
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|&(worst, _)| worst > 1.0)
            .map(|(_, joint)| joint)
    };
    let (mut parts, mut open) = (Vec::<Range<usize>>::new(), vec![[0, count]]);
    while let Some(ends @ [first, last]) = open.pop() {
        match (worst_joint(ends), parts.last_mut()) {
            (Some(joint), _) => open.extend([[joint, last], [first, joint]]),
            // The bottom of a U is parallel to its chord, so the split can fall anywhere along it.
            (None, Some(before)) if worst_joint([before.start, last]).is_none() => {
                before.end = last;
            }
            (None, _) => parts.push(first..last),
        }
    }
    parts
}

/// Puts each piece at the end of the latest row that it `follows`, or starts a row with it.
pub(super) fn rows_of<T>(pieces: Vec<T>, follows: impl Fn(&T, &T) -> bool) -> Vec<Vec<T>> {
    let mut rows = Vec::<Vec<T>>::new();
    for piece in pieces {
        match rows.iter_mut().rev().find(|row| row.last().is_some_and(|last| follows(last, &piece)))
        {
            Some(row) => row.push(piece),
            None => rows.push(vec![piece]),
        }
    }
    rows
}
