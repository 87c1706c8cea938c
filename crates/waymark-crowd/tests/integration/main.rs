//! Crowds, driven as a game drives them.

mod avoidance;
mod behaviors;
mod changing_mesh;
mod formations;
mod goals;
mod links;
mod meetings;
mod orders;
mod refusals;
mod scale;
mod sizes;
mod support;
