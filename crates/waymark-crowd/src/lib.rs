//! Crowds of agents that steer round each other on a navigation mesh.
