//! Packs rectangles and nests shapes onto the smallest pages.
//!
//! Give [`pack`] the sizes and the rules that a page must keep. It chooses the pages' sizes itself.
//!
//! ```
//! use marquetry_layout::{Item, Options, Size, pack};
//!
//! let items = [(64, 32), (32, 32), (32, 32)].map(|(width, height)| Item::new(Size::new(width, height)));
//! let mut options = Options::default();
//! options.power_of_two = true;
//!
//! let layout = pack(&items, &options)?;
//! assert_eq!(layout.pages, [Size::new(64, 64)]);
//! for (item, place) in items.iter().zip(&layout.places) {
//!     println!("{} lies at {}, {} on page {}", item.size, place.x, place.y, place.page);
//! }
//! # Ok::<(), marquetry_layout::Error>(())
//! ```
//!
//! [`nest()`] does the same for shapes, whose boxes may overlap, and [`amend`] keeps them where an earlier layout had
//! them. [`online`] is for rectangles that come and go.
//!
//! The work runs on rayon's current pool and is counted in steps, so the result depends on neither the number of
//! threads nor the machine's speed. Allowing rotation or raising the [`Effort`] never gives a larger total area.

mod error;
mod free_space;
mod grid;
mod nest;
pub mod online;
mod options;
mod pack;
mod paging;
mod rules;
mod search;
mod sheet;
mod size;
mod tree;

pub use error::Error;
pub use nest::{Cover, Nest, Pose, Shape, Wish, amend, nest, nest_with};
pub use options::{Algorithm, Effort, Options};
pub use pack::{Item, Layout, Place, pack};
pub use size::Size;
