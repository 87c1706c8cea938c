//! A route that the mesh has changed under in, one between the same ends out.

use std::borrow::Cow;

use waymark::{PathCorridor, PolyRef, Snap};

use crate::navigator::{Ground, Worker};
use crate::{PathStatus, Request, Result, SceneError, Vec3};

/// The polygons that the search across one gap may expand. Beyond this, the way round is so long that
/// another route altogether may be shorter.
const GAP_SEARCH: usize = 128;

/// `route` on the worker's mesh. It was whole when the profile had the version `checked`.
pub(super) fn current<'a>(
    route: &'a PathCorridor,
    checked: u64,
    request: &Request,
    worker: &mut Worker,
) -> Result<Cow<'a, PathCorridor>> {
    if checked == worker.version
        || route.is_valid(&worker.query, usize::MAX, &worker.profile.filter_for(request))
    {
        return Ok(Cow::Borrowed(route));
    }
    mended(route.clone(), request, worker)?.map(Cow::Owned).ok_or(SceneError::CorridorInvalid)
}

/// `None` if no way leads to the target.
fn mended(
    mut route: PathCorridor,
    request: &Request,
    worker: &mut Worker,
) -> Result<Option<PathCorridor>> {
    let start = ground_now((route.first_poly(), route.position()), request, worker)?;
    let end = ground_now((route.last_poly(), route.target()), request, worker)?;
    let snap = Snap::from(request.snap_extents);
    let end = end.filter(|&end| snap.reaches(worker.profile.nav_mesh(), end, route.target()));
    let Some((start, end)) = start.zip(end) else { return Ok(None) };
    if end.0 != route.last_poly() {
        route.fix_path_end(end.0, end.1)?;
    }
    if start.0 != route.first_poly() {
        route.fix_path_start(start.0, start.1)?;
    }
    if route.mend(&mut worker.query, usize::MAX, GAP_SEARCH, &worker.profile.filter_for(request))? {
        return Ok(Some(route));
    }
    let found = worker.route(start, end.1, request)?;
    let Some(found) = found.filter(|found| found.status == PathStatus::Full) else {
        return Ok(None);
    };
    route.reset(start.0, start.1)?;
    route.set_corridor(found.end, worker.polygons(&found))?;
    Ok(Some(route))
}

/// Where an end of the route is now.
pub(super) fn ground_now(
    (poly, point): (PolyRef, Vec3),
    request: &Request,
    worker: &Worker,
) -> Result<Option<Ground>> {
    match worker.query.is_valid_poly_ref(poly, &worker.profile.filter_for(request)) {
        true => Ok(Some((poly, point))),
        false => worker.snap(point, request),
    }
}
