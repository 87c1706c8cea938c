//! Navigation meshes that follow colliders, rebuilt from stored voxels.
