//! Decodes, trims, bleeds and encodes the images of a texture atlas.
