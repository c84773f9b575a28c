//! The commands and their flags. Those that shape an atlas are defined with the compiler's settings.

use std::path::{self, Path, PathBuf};

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueHint, value_parser};
use marquetry_compiler::{BakeSettings, ImportSettings, LayerSettings, Overwrite, PageSettings, Project, Settings};
use marquetry_layout::Size;

/// Bakes sprites and models into the fewest texels and draw calls, and proves that nothing changed on screen
#[derive(Parser)]
#[command(version, max_term_width = 110, args_override_self = true)]
#[command(after_help = "\
Examples:
  marquetry pack art -o out/atlas.json
  marquetry verify out/atlas.json art
  marquetry inspect out/atlas.json --picture atlas.png
  marquetry bake avatar.vrm -o small.vrm
  marquetry init && marquetry build --watch

Exit codes: 0 done, 1 bad input or a failed verify or check, 2 wrong usage.")]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,

    /// How many threads to use. It never changes the output [default: all cores]
    #[arg(long, global = true, value_name = "N", help_heading = "Machine", value_parser = value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
}

impl Cli {
    /// Parses the command line, or exits with its usage.
    pub(crate) fn read() -> Self {
        let matches = Self::command().get_matches();
        let mut cli = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if let (Command::Pack(pack), Some((_, flags))) = (&mut cli.command, matches.subcommand()) {
            pack.settings.imply_format(flags, &pack.output);
        }
        cli
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    Pack(Box<Pack>),
    Bake(Bake),
    Build(Build),
    Init(Init),
    AcceptLoss(AcceptLoss),
    Verify(Verify),
    Unpack(Unpack),
    Inspect(Inspect),
    Layout(Layout),
    Completions(Completions),
}

#[derive(Args)]
pub(crate) struct Force {
    /// Replace files in the way that are no earlier output of Marquetry. An input is never replaced
    #[arg(long)]
    force: bool,
}

impl Force {
    pub(crate) fn overwrite(&self) -> Overwrite {
        Overwrite::forced_if(self.force)
    }
}

/// Pack images into an atlas
#[derive(Args)]
#[command(after_help = "\
A flag that takes [GLOB=] may be repeated. The glob is matched against names, and the last match counts.

Examples:
  marquetry pack art -o out/atlas.json
  marquetry pack art \"extra/**/*.png\" -o game.marq --effort best --max-size 2048
  marquetry pack art -o out/atlas.json --format pixi
  marquetry pack art -o out/atlas.json --mode polygon --vertices 24
  marquetry pack hero.aseprite -o hero.marq
  marquetry pack hero.psd -o hero.json --mode dice
  marquetry pack portraits -o portraits.marq --mode dice --hit-mask
  marquetry pack hero.png --cell 32x48 --fps 10 --pivot bottom -o hero.json
  marquetry pack art -o out/atlas.json --borders \"ui/button*=8,6,8,10\"")]
pub(crate) struct Pack {
    /// Folders, files or globs of PNG, JPEG, WebP, GIF, BMP, TGA, Aseprite, PSD and SVG files
    #[arg(required = true, value_name = "INPUT")]
    pub(crate) inputs: Vec<PathBuf>,

    /// OUT.json, with OUT-0.png, OUT-1.png ... beside it, or OUT.marq for all of it in one file
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    pub(crate) output: PathBuf,

    /// Print the summary as JSON
    #[arg(long)]
    pub(crate) json: bool,

    #[command(flatten)]
    pub(crate) force: Force,

    #[command(flatten)]
    pub(crate) settings: Settings,
}

/// Atlas the materials of a model, or of a kit of models, and merge their draw calls
#[derive(Args)]
#[command(after_help = "\
Examples:
  marquetry bake avatar.vrm -o small.vrm
  marquetry bake car.gltf -o car.glb --keep-node \"wheel*\" --keep-material paint
  marquetry bake room.glb -o mobile/room.glb --max-size 2048
  marquetry bake props \"trees/*.gltf\" well.glb -o out/village")]
pub(crate) struct Bake {
    /// A glTF, GLB or VRM file. Several files, folders or globs make a kit, whose models share one atlas
    #[arg(required = true, value_name = "MODEL")]
    pub(crate) models: Vec<PathBuf>,

    /// OUT.glb or OUT.vrm, or the folder for a kit
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::AnyPath)]
    pub(crate) output: PathBuf,

    /// Print the report as JSON
    #[arg(long)]
    pub(crate) json: bool,

    #[command(flatten)]
    pub(crate) force: Force,

    #[command(flatten)]
    pub(crate) settings: BakeSettings,
}

impl Bake {
    /// The model, unless this is a kit. One file makes a kit too if the output is named as a folder is.
    pub(crate) fn lone_model(&self) -> Option<&Path> {
        let [model] = &self.models[..] else { return None };
        let is_glob = !model.exists() && model.to_string_lossy().contains(['*', '?', '[', '{']);
        let names_file = self.output.extension().is_some_and(|kind| {
            let is_model = ["glb", "gltf", "vrm"].iter().any(|model| kind.eq_ignore_ascii_case(model));
            is_model || !self.output.is_dir() && !self.output.to_string_lossy().ends_with(path::is_separator)
        });
        (names_file && !model.is_dir() && !is_glob).then_some(model)
    }
}

/// Build all that a project file lists, redoing only what changed
#[derive(Args)]
#[command(after_help = "\
Examples:
  marquetry build
  marquetry build --watch
  marquetry build art/game.tps
  marquetry build game/marquetry.toml --check
  marquetry build --only build/ui.json --depfile build/ui.d")]
pub(crate) struct Build {
    /// The project file or its folder, or a .tps file of TexturePacker, or a pack.json of libGDX's packer
    #[arg(default_value = Project::FILE_NAME, value_hint = ValueHint::FilePath)]
    pub(crate) project: PathBuf,

    /// Build again whenever a source or the project file changes
    #[arg(long)]
    pub(crate) watch: bool,

    /// Write nothing, and fail if a build would change any output
    #[arg(long, conflicts_with_all = ["watch", "depfile", "force"])]
    pub(crate) check: bool,

    /// Take only the table with this output, as the project file has it. It may be repeated
    #[arg(long, value_name = "OUTPUT")]
    pub(crate) only: Vec<PathBuf>,

    /// Also write what each output depends on, as Make and Ninja read it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) depfile: Option<PathBuf>,

    /// Build only the atlas of this folder or file, into --output. It has the keys of the table with this input or
    /// output, or else the project's defaults. The project file need not exist
    #[arg(long, value_name = "PATH", requires = "output", conflicts_with = "only")]
    pub(crate) source: Option<PathBuf>,

    /// Where the atlas of --source goes
    #[arg(short, long, value_name = "OUT", requires = "source", conflicts_with = "watch", value_hint = ValueHint::FilePath)]
    pub(crate) output: Option<PathBuf>,

    /// Print a line of JSON for each table: its inputs, and its files and names or its error
    #[arg(long)]
    pub(crate) json: bool,

    #[command(flatten)]
    pub(crate) force: Force,
}

/// Write a commented project file for the art and the models in a folder
#[derive(Args)]
#[command(after_help = "\
Examples:
  marquetry init
  marquetry init --from art/game.tps
  marquetry init --from raw/pack.json
  marquetry init --schema > marquetry.schema.json")]
pub(crate) struct Init {
    /// The folder [default: the current one]
    #[arg(value_hint = ValueHint::DirPath)]
    pub(crate) folder: Option<PathBuf>,

    /// Take the settings from a .tps file of TexturePacker, or from a pack.json of libGDX's packer
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) from: Option<PathBuf>,

    /// Print the JSON Schema of project files instead, for an editor's completion
    #[arg(long, conflicts_with_all = ["folder", "from"])]
    pub(crate) schema: bool,
}

/// Keep a markup file's lost marks under "unplaced", where they fail no build
#[derive(Args)]
#[command(after_help = "\
A build that fails over lost marks prints the whole command to run.

Example:
  marquetry accept-loss art/hero.aseprite.markup.json")]
pub(crate) struct AcceptLoss {
    /// The markup file. The marks that still have their frame stay on it
    #[arg(value_hint = ValueHint::FilePath)]
    pub(crate) file: PathBuf,

    /// Its source, if that has been renamed. The markup file is renamed after it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) source: Option<PathBuf>,

    /// The size of the cells, if the source is a sheet
    #[arg(long, value_name = "WxH", value_parser = ImportSettings::parse_cell)]
    pub(crate) cell: Option<Size>,
}

/// Compare an atlas, a baked model, or all of a project's, with their sources
#[derive(Args)]
#[command(after_help = "\
Examples:
  marquetry verify
  marquetry verify game/marquetry.toml
  marquetry verify out/atlas.json art
  marquetry verify small.vrm avatar.vrm
  marquetry verify out/town models/town")]
pub(crate) struct Verify {
    /// A bundle or a manifest in any format, a baked model or a kit's folder, or else a project file or its folder
    #[arg(default_value = Project::FILE_NAME, value_hint = ValueHint::FilePath)]
    pub(crate) file: PathBuf,

    /// The inputs that it was packed or baked from
    #[arg(value_name = "INPUT")]
    pub(crate) inputs: Vec<PathBuf>,

    /// Let a .gltf file read buffers and images outside its own folder
    #[arg(long)]
    pub(crate) allow_outside: bool,

    /// Print the result as JSON
    #[arg(long)]
    pub(crate) json: bool,
}

/// Write each sprite of an atlas as a PNG file, at its canvas size
#[derive(Args)]
#[command(after_help = "Example:\n  marquetry unpack game.marq -o sprites")]
pub(crate) struct Unpack {
    /// A bundle or a manifest in any format, from any packer
    pub(crate) atlas: PathBuf,

    /// The folder for DIR/NAME.png, and for the markup files that keep pivots, borders and animations
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) output: PathBuf,

    /// The map to write, such as normal
    #[arg(long, value_name = "NAME", default_value = "color")]
    pub(crate) map: String,

    /// The encoding to read, if the atlas has several [default: its main one]
    #[arg(long, value_name = "KIND")]
    pub(crate) texture: Option<String>,

    #[command(flatten)]
    pub(crate) force: Force,
}

/// Show what an atlas, a layered source or a model holds and costs
#[derive(Args)]
#[command(after_help = "\
Examples:
  marquetry inspect game.marq --list
  marquetry inspect hero.aseprite
  marquetry inspect out/atlas.json --picture atlas.png")]
pub(crate) struct Inspect {
    /// A bundle, a manifest in any format, an Aseprite, PSD or SVG file, a folder of layers, or a glTF, GLB or VRM file
    pub(crate) file: PathBuf,

    /// Also draw the pages, with upright pieces outlined in blue and turned ones in orange
    #[arg(long, value_name = "FILE.png")]
    pub(crate) picture: Option<PathBuf>,

    /// Also list every sprite and animation, every look, or every material and node
    #[arg(long, conflicts_with = "json")]
    pub(crate) list: bool,

    /// Print the summary as JSON
    #[arg(long)]
    pub(crate) json: bool,

    #[command(flatten)]
    pub(crate) force: Force,

    #[command(flatten, next_help_heading = "Layers and maps, as in pack")]
    pub(crate) layers: LayerSettings,
}

/// Place bare sizes, with no images
#[derive(Args)]
#[command(after_help = "\
Examples:
  marquetry layout sizes.txt --padding 2 --json
  marquetry layout sizes.txt --width 200 --no-rotate --effort best")]
pub(crate) struct Layout {
    /// A text file with a "w h" a line, where # starts a comment, or - for standard input
    pub(crate) sizes: PathBuf,

    /// Fix the width and minimise the height, which only --max-size then limits
    #[arg(long, value_name = "W", value_parser = value_parser!(u32).range(1..))]
    pub(crate) width: Option<u32>,

    /// The gap between rectangles
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) padding: u16,

    /// Widen the gap by twice this, as in pack
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) extrude: u16,

    /// Print the pages and places as JSON
    #[arg(long)]
    pub(crate) json: bool,

    #[command(flatten, next_help_heading = "Pages")]
    pub(crate) pages: PageSettings,
}

/// Print a shell's completion script
#[derive(Args)]
#[command(after_help = "\
Examples:
  marquetry completions bash > ~/.local/share/bash-completion/completions/marquetry
  marquetry completions fish > ~/.config/fish/completions/marquetry.fish")]
pub(crate) struct Completions {
    /// The shell
    pub(crate) shell: clap_complete::Shell,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_defaults_are_the_librarys() {
        let Command::Pack(pack) = Cli::parse_from(["marquetry", "pack", "art", "-o", "a.json"]).command else {
            panic!("not parsed as pack");
        };
        assert_eq!(pack.settings, Settings::default());
        let Command::Bake(bake) = Cli::parse_from(["marquetry", "bake", "a.glb", "-o", "b.glb"]).command else {
            panic!("not parsed as bake");
        };
        assert_eq!(bake.settings, BakeSettings::default());
    }
}
