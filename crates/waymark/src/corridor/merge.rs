//! Splices a short run of polygons into a corridor, where the two last meet.

use alloc::vec::Vec;

use crate::PolyRef;

/// The furthest polygon of `path` that is in `run`: its index in each.
pub(super) fn furthest_common(path: &[PolyRef], run: &[PolyRef]) -> Option<(usize, usize)> {
    // A move of one frame nearly always stays in the first polygon.
    if run.len() == 1 && path.first() == run.first() {
        return Some((0, 0));
    }
    path.iter()
        .enumerate()
        .rev()
        .find_map(|(at, poly)| Some((at, run.iter().position(|p| p == poly)?)))
}

/// The first polygon of `path` that is in `run`: its index in each.
fn first_common(path: &[PolyRef], run: &[PolyRef]) -> Option<(usize, usize)> {
    path.iter().enumerate().find_map(|(at, poly)| Some((at, run.iter().position(|p| p == poly)?)))
}

/// `run` leads from a polygon before `gap` to one after it: take it from where it first meets the
/// corridor to where it last does. Returns the new index of the latter.
pub(super) fn bridge(path: &mut Vec<PolyRef>, gap: usize, run: &[PolyRef]) -> Option<usize> {
    let (leave, first) = first_common(&path[..gap], run)?;
    let (rejoin, len) = furthest_common(&path[gap..], &run[first..])?;
    path.splice(leave..gap + rejoin, run[first..first + len].iter().copied());
    Some(leave + len)
}

/// The start moved over `run`: walk back along it to the corridor, and go on from there.
pub(super) fn start_moved(path: &mut Vec<PolyRef>, run: &[PolyRef]) {
    if let Some((in_path, in_run)) = furthest_common(path, run) {
        path.splice(..=in_path, run[in_run..].iter().rev().copied());
    }
}

/// The end moved over `run`: leave the corridor where it first meets that.
pub(super) fn end_moved(path: &mut Vec<PolyRef>, run: &[PolyRef]) {
    if let Some((in_path, in_run)) = first_common(path, run) {
        path.splice(in_path.., run[in_run..].iter().copied());
    }
}

/// `run` starts where the corridor does: take it as far as the two meet. Whether that changed anything.
pub(super) fn shortcut(path: &mut Vec<PolyRef>, run: &[PolyRef]) -> bool {
    let Some((in_path, in_run)) = furthest_common(path, run) else { return false };
    let differs = in_run > 0 && path[..in_path] != run[..in_run];
    if differs {
        path.splice(..in_path, run[..in_run].iter().copied());
    }
    differs
}
