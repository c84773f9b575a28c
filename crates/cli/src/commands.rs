//! What each command does.

use std::io::{self, Write};

use anyhow::{Result, anyhow};
use clap::CommandFactory;
use marquetry_compiler::{self as compiler, Inspected, StoredAtlas};
use marquetry_layout::{self as layout, Item};
use serde::Serialize;

use crate::{
    args::{AcceptLoss, Bake, Cli, Command, Completions, Inspect, Layout, Pack, Unpack},
    bar::Bar,
    build, model_report,
    report::{self, count},
    sizes, verify,
};

/// How tall a strip may grow when nothing else limits it.
const STRIP_HEIGHT: u32 = 1 << 20;

pub(crate) fn run(cli: Cli) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(cli.threads.map_or(0, usize::from)).build_global()?;
    match cli.command {
        Command::Pack(args) => pack(&args),
        Command::Bake(args) => bake(&args),
        Command::Build(args) => build::build(&args),
        Command::Init(args) => build::init(&args),
        Command::AcceptLoss(args) => accept_loss(&args),
        Command::Verify(args) => verify::verify(&args),
        Command::Unpack(args) => unpack(&args),
        Command::Inspect(args) => inspect(&args),
        Command::Layout(args) => lay_out(&args),
        Command::Completions(args) => completions(&args),
    }
}

fn pack(args: &Pack) -> Result<()> {
    let summary = compiler::pack_with(&args.inputs, &args.output, &args.settings, args.force.overwrite(), &Bar::new())?;
    tell_notes(&summary.notes);
    if args.json {
        return print_json(&summary);
    }
    tell(&report::summary(&summary));
    Ok(())
}

fn bake(args: &Bake) -> Result<()> {
    let (output, settings, overwrite) = (&args.output, &args.settings, args.force.overwrite());
    let summary = match args.lone_model() {
        Some(model) => compiler::bake_with(model, output, settings, overwrite, &Bar::new())?,
        None => compiler::bake_kit(&args.models, output, settings, overwrite, &Bar::new())?,
    };
    tell_notes(&summary.notes);
    if args.json {
        return print_json(&summary);
    }
    tell(&model_report::baked(&args.output, &summary));
    Ok(())
}

fn accept_loss(args: &AcceptLoss) -> Result<()> {
    let accepted = compiler::accept_loss(&args.file, args.source.as_deref(), args.cell)?;
    let path = accepted.path.display();
    if accepted.path != args.file {
        tell(&format!("Renamed {} to {path}\n", args.file.display()));
    }
    tell(&match accepted.unplaced.len() {
        0 => format!("{path} has lost no marks\n"),
        frames => format!("{path} keeps the marks of {} under \"unplaced\"\n", count(frames, "frame")),
    });
    Ok(())
}

fn unpack(args: &Unpack) -> Result<()> {
    let stored = StoredAtlas::open(&args.atlas)?;
    let stored = args.texture.iter().try_fold(stored, |stored, texture| stored.in_encoding(texture))?;
    tell_notes(stored.notes());
    stored.unpack_map(&args.map, &args.output, args.force.overwrite(), &Bar::new())?;
    let maps = stored.atlas().pages.iter().take(1).flat_map(|page| page.images.keys());
    tell_notes(
        &maps
            .filter(|map| **map != args.map)
            .map(|map| format!("--map {map} writes that map instead"))
            .collect::<Vec<_>>(),
    );
    tell(&format!("Wrote {} to {}\n", count(stored.atlas().sprites.len(), "sprite"), args.output.display()));
    Ok(())
}

fn inspect(args: &Inspect) -> Result<()> {
    match compiler::inspect(&args.file, &args.layers)? {
        Inspected::Atlas(stored) => inspect_atlas(args, &stored),
        Inspected::Source(summary) if args.picture.is_none() => {
            tell_notes(&summary.notes);
            if args.json { print_json(&summary) } else { print(&report::source(&args.file, &summary, args.list)) }
        }
        Inspected::Model(summary) if args.picture.is_none() => {
            tell_notes(&summary.notes);
            if args.json { print_json(&summary) } else { print(&model_report::model(&args.file, &summary, args.list)) }
        }
        _ => Err(compiler::Error::Settings(
            String::from("--picture draws an atlas of sprites, which this file is not").into(),
        )
        .into()),
    }
}

fn inspect_atlas(args: &Inspect, stored: &StoredAtlas) -> Result<()> {
    tell_notes(stored.notes());
    if let Some(picture) = &args.picture {
        stored.write_picture(picture, args.force.overwrite())?;
    }
    if args.json {
        return print_json(&stored.summary());
    }
    print(&report::summary(&stored.summary()))?;
    if args.list { print(&report::contents(stored.atlas(), stored.is_timed())) } else { Ok(()) }
}

fn lay_out(args: &Layout) -> Result<()> {
    let mut options = args.pages.layout_options(u32::from(args.padding) + 2 * u32::from(args.extrude));
    options.width = args.width;
    if args.width.is_some() && args.pages.max_size.is_none() {
        options.max_size.height = STRIP_HEIGHT;
    }
    options.largest_page().map_err(|error| compiler::Error::Settings(error.to_string().into()))?;

    let file = args.sizes.display();
    let sizes = sizes::read(&args.sizes).map_err(|error| anyhow!("{file}: {error}"))?;
    let items: Vec<Item> = sizes.iter().map(|line| Item::new(line.size)).collect();
    let placed = layout::pack(&items, &options).map_err(|error| match error {
        layout::Error::TooLarge { items, page, .. } => {
            let lines: String =
                items.iter().map(|&i| format!("\n  line {}: {}", sizes[i].number, sizes[i].size)).collect();
            anyhow!("{file}: too large for a page of {page}; raise --max-size or --width{lines}")
        }
        other => anyhow!("{file}: {other}"),
    })?;
    if args.json { print_json(&report::LayoutJson::of(&placed)) } else { print(&report::layout(&items, &placed)) }
}

fn completions(args: &Completions) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "marquetry", &mut script);
    print(&String::from_utf8(script)?)
}

pub(crate) fn print(data: &str) -> Result<()> {
    Ok(io::stdout().write_all(data.as_bytes())?)
}

pub(crate) fn print_json(data: &impl Serialize) -> Result<()> {
    print(&(serde_json::to_string(data)? + "\n"))
}

pub(crate) fn tell_notes(notes: &[impl std::fmt::Display]) {
    notes.iter().for_each(|note| tell(&format!("note: {note}\n")));
}

/// A message that nobody hears is no failure.
pub(crate) fn tell(message: &str) {
    let _ = io::stderr().write_all(message.as_bytes());
}
