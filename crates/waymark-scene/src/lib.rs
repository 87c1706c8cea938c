//! From a level file to a path: scenes, baked artifacts and a navigator.
