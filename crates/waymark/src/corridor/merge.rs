//! Splices a short run of polygons into a corridor, where the two last meet.

use alloc::vec::Vec;

use crate::PolyRef;

/// The furthest polygon of `path` that is in `run`: its index in each.
pub(super) fn furthest_common(path: &[PolyRef], run: &[PolyRef]) -> Option<(usize, usize)> {
    // A run that has not left the first polygon meets the corridor there.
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

/// The corridor before its first off-mesh connection. A polygon that lies behind the connection too
/// is no sign that the connection can be skipped: it may be the cheap way across that polygon.
pub(super) fn before_connection(path: &[PolyRef]) -> &[PolyRef] {
    &path[..path.iter().skip(1).position(|poly| poly.is_off_mesh()).map_or(path.len(), |at| at + 1)]
}

/// The start moved over `run`: walk back along it to the corridor, and go on from there.
pub(super) fn start_moved(path: &mut Vec<PolyRef>, run: &[PolyRef]) {
    if run.len() > 1
        && let Some((in_path, in_run)) = furthest_common(before_connection(path), run)
    {
        path.splice(..=in_path, run[in_run..].iter().rev().copied());
    }
}

/// The end moved over `run`: leave the corridor where it first meets that, after its last
/// off-mesh connection.
pub(super) fn end_moved(path: &mut Vec<PolyRef>, run: &[PolyRef]) {
    let landing = path
        .iter()
        .rev()
        .skip(1)
        .position(|poly| poly.is_off_mesh())
        .map_or(0, |back| path.len() - 1 - back);
    if let Some((in_path, in_run)) = first_common(&path[landing..], run) {
        path.splice(landing + in_path.., run[in_run..].iter().copied());
    }
}

/// `run` starts where the corridor does: take it as far as the two meet, within the corridor's first
/// `limit` polygons. Whether that changed anything.
pub(super) fn shortcut(path: &mut Vec<PolyRef>, limit: usize, run: &[PolyRef]) -> bool {
    let Some((in_path, in_run)) = furthest_common(&path[..limit], run) else { return false };
    let differs = in_run > 0 && path[..in_path] != run[..in_run];
    if differs {
        path.splice(..in_path, run[..in_run].iter().copied());
    }
    differs
}
