//! Reads the texture atlases that Marquetry bakes.
