//! The `marquetry` command. Data goes to standard output, and progress and messages to standard error.

mod args;
mod bar;
mod build;
mod build_json;
mod commands;
mod model_report;
mod report;
mod sizes;
mod verify;
mod verify_model;

use std::{
    io::{self, Write},
    panic,
    process::ExitCode,
    thread,
};

const BAD_INPUT: u8 = 1;
const WRONG_USAGE: u8 = 2;
/// What Linux and macOS give the main thread. Windows gives it an eighth of that.
const STACK_BYTES: usize = 8 << 20;

fn main() -> io::Result<ExitCode> {
    let command = thread::Builder::new().stack_size(STACK_BYTES).spawn(run)?;
    Ok(command.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
}

fn run() -> ExitCode {
    let Err(error) = commands::run(args::Cli::read()) else { return ExitCode::SUCCESS };
    // The reader, `head` say, has all that it wants.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let _ = writeln!(io::stderr(), "error: {error}");
    match error.downcast_ref() {
        Some(marquetry_compiler::Error::Settings(_)) => WRONG_USAGE.into(),
        _ => BAD_INPUT.into(),
    }
}
