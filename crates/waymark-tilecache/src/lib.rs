//! Obstacles carved from a navigation mesh at run time.
