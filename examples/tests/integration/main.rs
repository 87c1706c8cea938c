//! All the libraries, used from outside as a game uses them.

mod first_program;
mod promised_api;
