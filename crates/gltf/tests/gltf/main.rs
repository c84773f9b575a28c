//! The crate as its users see it.

mod accessors;
mod corpus;
mod draft;
mod engine;
mod exercise;
mod files;
mod materials;
mod mutation;
mod refusals;
mod sample;
