//! Tests of the reader, mostly on small files built in code.

mod corpus;
