//! Flow fields on 2D, layered and 3D grids.
