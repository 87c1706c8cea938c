//! All the libraries, used from outside as a game uses them.

mod features;
mod first_program;
mod no_threads;
mod routes;
