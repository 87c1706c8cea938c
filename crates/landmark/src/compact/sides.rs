//! Compares each span with its four neighbours.

use super::NONE;

/// The spans that are tried as one.
const GROUP: usize = 8;

/// Fills `results`, which start at span `first`, with `compare(own value, the neighbours' values,
/// whether all four exist)`.
///
/// Away from walls, spans in a row have their neighbours in a row too. Their values are then four
/// slices, and the comparisons become vector code.
#[inline(always)]
pub(crate) fn compare_sides<T: Copy, R>(
    links: &[[u32; 4]],
    values: &[T],
    first: usize,
    results: &mut [R],
    compare: impl Fn(T, [T; 4], bool) -> R,
) {
    let one_by_one = |links: &[[u32; 4]], own: &[T], results: &mut [R]| {
        for ((result, sides), &own) in results.iter_mut().zip(links).zip(own) {
            let linked = sides.iter().fold(true, |linked, &side| linked & (side != NONE));
            *result = compare(own, sides.map(|side| values[side as usize]), linked);
        }
    };
    let spans = first..first + results.len();
    let ((links, last_links), (own, last_own)) =
        (links[spans.clone()].as_chunks::<GROUP>(), values[spans].as_chunks::<GROUP>());
    let (results, last_results) = results.as_chunks_mut::<GROUP>();
    for ((results, links), own) in results.iter_mut().zip(links).zip(own) {
        let slice =
            |dir: usize| values.get(links[0][dir] as usize..)?.first_chunk::<GROUP>().copied();
        if in_step(links)
            && let (Some(a), Some(b), Some(c), Some(d)) = (slice(0), slice(1), slice(2), slice(3))
        {
            *results = core::array::from_fn(|i| compare(own[i], [a[i], b[i], c[i], d[i]], true));
        } else {
            one_by_one(links, own, results);
        }
    }
    one_by_one(last_links, last_own, last_results);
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
