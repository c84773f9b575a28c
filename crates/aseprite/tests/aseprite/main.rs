//! Tests of the reader, mostly on small files built in code.

mod build;
mod colors;
mod compose;
mod corpus;
mod damage;
mod exercise;
mod limits;
mod metadata;
mod tiles;
