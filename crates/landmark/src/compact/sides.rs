//! Compares each span with its four neighbours.

use super::NONE;

/// The spans that are tried as one.
const GROUP: usize = 8;

/// Fills `results`, which start at span `first`, with `compare(own value, the neighbours' values,
/// whether all four exist)`.
///
/// In open ground, spans in a row have their neighbours in a row too, all with one value. A few
/// vector comparisons find that out for a whole group.
#[inline(always)]
pub(crate) fn compare_sides<T: Copy + Eq, R: Copy>(
    links: &[[u32; 4]],
    values: &[T],
    first: usize,
    results: &mut [R],
    compare: impl Fn(T, [T; 4], bool) -> R + Copy,
) {
    let (groups, last) = results.as_chunks_mut::<GROUP>();
    let mut next = first;
    for (results, own_links) in groups.iter_mut().zip(links[first..].as_chunks::<GROUP>().0) {
        let own = values[next];
        let is_own = |span: u32| {
            values.get(span as usize..).and_then(<[T]>::first_chunk) == Some(&[own; GROUP])
        };
        if in_step(own_links) && is_own(next as u32) && own_links[0].into_iter().all(is_own) {
            *results = [compare(own, [own; 4], true); GROUP];
        } else {
            one_by_one(links, values, next, results, compare);
        }
        next += GROUP;
    }
    one_by_one(links, values, next, last, compare);
}

#[inline(never)]
fn one_by_one<T: Copy, R>(
    links: &[[u32; 4]],
    values: &[T],
    first: usize,
    results: &mut [R],
    compare: impl Fn(T, [T; 4], bool) -> R,
) {
    for ((result, sides), &own) in results.iter_mut().zip(&links[first..]).zip(&values[first..]) {
        let linked = sides.iter().fold(true, |linked, &side| linked & (side != NONE));
        *result = compare(own, sides.map(|side| values[side as usize]), linked);
    }
}

#[inline(always)]
fn in_step(links: &[[u32; 4]; GROUP]) -> bool {
    let mut strays = links[0].map(|side| u32::from(side == NONE));
    for (step, sides) in (0..).zip(links) {
        for dir in 0..4 {
            strays[dir] |= sides[dir] ^ (links[0][dir] + step);
        }
    }
    strays == [0; 4]
}
