//! The crate as its users see it.

mod accessors;
mod corpus;
mod draco;
mod draft;
mod engine;
mod exercise;
mod files;
mod grammar;
mod materials;
mod mutation;
mod refusals;
mod sample;
