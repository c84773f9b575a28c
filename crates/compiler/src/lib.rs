//! Compiles folders of sprites into texture atlases.
