//! Crowds, driven as a game drives them.

mod avoidance;
mod behaviors;
mod changing_mesh;
mod characters;
mod edits;
mod formations;
mod goals;
mod hard;
mod keys;
mod links;
mod meetings;
mod orders;
mod pace;
mod pinned;
mod planning;
mod platforms;
mod random_calls;
mod refusals;
mod saves;
mod scale;
mod sizes;
mod support;
mod surroundings;
mod wide_links;
