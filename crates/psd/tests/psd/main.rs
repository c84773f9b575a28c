//! The reader on files that are built in code, and on the corpus.

mod blending;
mod build;
mod comps;
mod corpus;
mod damage;
mod exercise;
mod reading;
