//! Packs rectangles onto the smallest pages.
