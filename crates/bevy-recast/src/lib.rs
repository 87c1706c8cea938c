//! Navigation meshes, paths and crowds for Bevy.
