//! Compiles sprites into texture atlases, and [`bake()`]s models into fewer draw calls.
//!
//! ```text
//! bytes -> import -> prepare -> cut -> place -> paint -> encode -> export -> named bytes
//! ```
//!
//! [`compile`] runs those stages on files in memory, and [`pack`] on files on disk. [`StoredAtlas`] goes the other way,
//! from an atlas back to its sprites. A [`Project`] lists many jobs, and redoes only what has changed. Work runs on
//! rayon's current thread pool, whose size never changes the output.
//!
//! ```no_run
//! use marquetry_compiler::{Settings, StoredAtlas, pack};
//!
//! let mut settings = Settings::default();
//! settings.paint.padding = 2;
//! let summary = pack(&["art"], "out/atlas.json", &settings, &())?;
//! println!("{} sprites on {} texels", summary.sprites, summary.texels);
//!
//! let verdict = StoredAtlas::open("out/atlas.json")?.verify(&["art"], &())?;
//! assert!(verdict.mismatches.is_empty());
//! # Ok::<(), marquetry_compiler::Error>(())
//! ```
//!
//! # Features
//!
//! - `smallest-png`, on by default, is what `--smallest-png` needs. Without it, building needs no C compiler.
//! - `unstable-studio` adds what only Marquetry Studio needs. That may change or go in any release.

mod bake;
mod build;
mod export;
mod files;
mod import;
mod markup;
mod model;
mod pipeline;
mod plan;
mod project;
mod settings;
mod stored;
mod texture;

pub use bake::{BakeSummary, BakedMaterial, BakedModel, ModelCost, ModelSummary, list_names};
pub use build::{
    Accepted, AtlasPreview, AtlasVerdict, BuildOutcome, Built, KitPreview, ModelPreview, Preview, Watch, accept_loss,
    bake, bake_kit, bake_with, pack, pack_with, write_depfile,
};
pub use export::{Format, PageFilter, Template, Wrap};
pub use import::{LookLayer, SourceLooks, TakenLayer};
#[cfg(feature = "unstable-studio")]
pub use markup::Markup;
pub use markup::{Marks, Unplaced};
pub use marquetry_writer::Overwrite;
pub use model::{Error, Fault, MemoryInputs, Note, NoteKind, Progress, SettingsError, Stage};
pub use pipeline::{AlternativeSummary, Cache, Compiled, Cost, MemoryCache, Summary, compile};
pub use plan::Plan;
#[cfg(feature = "unstable-studio")]
pub use project::{Feature, Setting, SettingValue};
pub use project::{Job, JobSettings, Project};
pub use settings::{
    BakeSettings, DiceSettings, FileNameSettings, ImportSettings, LayerSettings, LibgdxSettings, ListedLook, MapName,
    MapSource, Mode, ModelTexture, PageAssignment, PageSettings, PaintSettings, Pivot, Rename, Role, Rule, ScaleFilter,
    Settings, SpriteNameSettings, SpriteSettings, TextureSettings, VariantSettings, WorkFormat,
};
pub use stored::{
    AlphaError, Finding, Inspected, Mismatch, ModelErrors, ModelFinding, ModelMismatch, ModelPart, ModelVerdict,
    SourceSummary, SpritePart, StoredAtlas, Unchecked, Verdict, VerifiedModel, inspect, verify_kit, verify_model,
};
pub use texture::{Container, Texture};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
