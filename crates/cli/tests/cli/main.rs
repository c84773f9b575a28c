//! The real binary, run in scratch folders.

mod corpus;
mod dice;
mod failures;
mod import;
mod layout;
mod output;
mod pack;
mod properties;
mod scratch;
mod stored;
